"""Vetoes for an element that was proposed by something other than the matcher: a text search, a model or a replay."""

from functools import cached_property

from optics.matching import place_vetoes, row_vetoes, value_vetoes
from optics.matching.fingerprint import Fingerprint, capture, page_of
from optics.matching.labels import Likeness
from optics.matching.matcher import Ranking
from optics.matching.rows import Row
from optics.matching.traits import element_to_match
from optics.screen import Node, Screen


class ProposedElementVetoes:
    """Checks one node of a whole screen against one fingerprint. Each method returns a reason to refuse it, or ""."""

    def __init__(self, fingerprint: Fingerprint, node: Node, screen: Screen) -> None:
        self._fingerprint = fingerprint
        self._screen = screen
        self._ranking = Ranking(fingerprint, screen)
        self._node = element_to_match(node, self._ranking.index, fingerprint.purpose)
        candidate = self._ranking.assess(self._node)
        self._new = candidate.traits
        self._comparison = candidate.comparison

    def veto_as_replacement(self) -> str:
        """Veto it as a replacement: any name or position is fine, but not another row, question or subject."""
        fingerprint = self._fingerprint
        # An action may have moved from its row into a menu or a toolbar.
        is_in_row = bool(self._own_row.keys) or self._own_row.repeats
        reason = value_vetoes.struck_out(fingerprint, self._new)
        if not reason and is_in_row:
            reason = self._other_row()
        return (
            reason
            or row_vetoes.other_question(fingerprint, self._new)
            or place_vetoes.contrary_section(fingerprint, self._new)
        )

    def veto_as_same_element(self) -> str:
        """Veto it as the same element. Only its name is evidence, so it must also be in the remembered place."""
        fingerprint = self._fingerprint
        if page_of(self._screen.url) != fingerprint.page:
            return self.veto_as_replacement()
        return (
            self.veto_as_replacement()
            or self._other_row()
            or place_vetoes.out_of_place(fingerprint, self._new, self._comparison, self._ranking.index)
        )

    def veto_as_step_on_the_way(self) -> str:
        """Veto it as something to press first, such as a banner or a menu. It may be anywhere but in another row."""
        if self._comparison.likeness >= Likeness.REWORDED:
            return self.veto_as_replacement()
        # Another row's menu leads to that row's actions.
        if self._own_row.repeats and self._fingerprint.row.keys:
            return self._other_row()
        return ""

    def _other_row(self) -> str:
        row_texts = self._ranking.row_texts(self._node)
        return row_vetoes.other_row(self._fingerprint, self._new, self._comparison, row_texts)

    @cached_property
    def _own_row(self) -> Row:
        return capture(self._node, self._screen, self._fingerprint.purpose).row
