"""Vetoes for an element that was proposed by something other than the matcher: a text search, a model or a replay."""

from functools import cached_property

from optics.matching.fingerprint import Fingerprint, capture
from optics.matching.labels import Likeness
from optics.matching.place_vetoes import contrary_section
from optics.matching.ranking import Ranking
from optics.matching.row_vetoes import other_question
from optics.matching.rows import Row
from optics.matching.step_element import element_to_match
from optics.matching.value_vetoes import struck_out
from optics.matching.veto_list import ABOUT_PLACE, ABOUT_ROWS, first_veto
from optics.screen import Node, Screen


class ProposedElementVetoes:
    """Checks one node of a whole screen against one fingerprint. Each method returns a reason to refuse it, or ""."""

    def __init__(self, fingerprint: Fingerprint, node: Node, screen: Screen) -> None:
        self._fingerprint = fingerprint
        self._screen = screen
        ranking = Ranking(fingerprint, screen)
        self._node = element_to_match(node, ranking.index, fingerprint.purpose)
        self._pair = ranking.pair(self._node)

    def veto_as_replacement(self) -> str:
        """Veto it as a replacement: any name or position is fine, but not another row, question or subject."""
        # An action may have moved from its row into a menu or a toolbar.
        is_in_row = bool(self._own_row.keys) or self._own_row.repeats
        about_rows = ABOUT_ROWS if is_in_row else ()
        return first_veto(self._pair, (struck_out, *about_rows, other_question, contrary_section))

    def veto_as_same_element(self) -> str:
        """Veto it as the same element. Only its name is evidence, so it must also be in the remembered place."""
        if self._pair.is_on_other_page:
            return self.veto_as_replacement()
        return self.veto_as_replacement() or first_veto(self._pair, (*ABOUT_ROWS, *ABOUT_PLACE))

    def veto_as_step_on_the_way(self) -> str:
        """Veto it as something to press first, such as a banner or a menu. It may be anywhere but in another row."""
        if self._pair.comparison.likeness >= Likeness.REWORDED:
            return self.veto_as_replacement()
        # Another row's menu leads to that row's actions.
        if self._own_row.repeats and self._fingerprint.row.keys:
            return first_veto(self._pair, ABOUT_ROWS)
        return ""

    @cached_property
    def _own_row(self) -> Row:
        return capture(self._node, self._screen, self._fingerprint.purpose).row
