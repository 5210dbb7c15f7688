"""What speaks against an element that something other than the matcher has proposed: a text, a model or a replay."""

from functools import cached_property

from optics.matching import row_vetoes, vetoes
from optics.matching.fingerprint import Fingerprint, capture, page_of
from optics.matching.labels import Likeness
from optics.matching.matcher import Ranking
from optics.matching.rows import Row
from optics.matching.traits import is_value, unit_of
from optics.screen import Node, Screen


class ProposedElementVetoes:
    """One node of a whole screen, held against one fingerprint. Each method gives a reason, or none."""

    def __init__(self, fingerprint: Fingerprint, node: Node, screen: Screen) -> None:
        self._fingerprint, self._screen = fingerprint, screen
        self._trial = trial = Ranking(fingerprint, screen)
        self._node = node if is_value(node, fingerprint.purpose) else unit_of(node, trial.screen_index)
        fit = trial.fit(self._node)
        self._new, self._found = fit.traits, fit.found

    def as_stand_in(self) -> str:
        """It may have any name and any place, but it may not be about something else."""
        fingerprint = self._fingerprint
        # An action may have moved from its row into a menu or a toolbar.
        in_row = bool(self._own_row.keys) or self._own_row.repeats
        return (
            vetoes.struck_out(fingerprint, self._new)
            or (self._other_row() if in_row else "")
            or row_vetoes.other_question(fingerprint, self._new)
            or vetoes.contrary_section(fingerprint, self._new)
        )

    def as_the_same(self) -> str:
        """Nothing but its name speaks for it, so it must also stand where the remembered element stood."""
        fingerprint = self._fingerprint
        if page_of(self._screen.url) != fingerprint.page:
            return self.as_stand_in()
        return (
            self.as_stand_in()
            or self._other_row()
            or vetoes.out_of_place(fingerprint, self._new, self._found, self._trial.screen_index)
        )

    def as_step_on_the_way(self) -> str:
        """A banner or a menu may be anywhere. Another row's menu leads to that row's actions."""
        if self._found.likeness >= Likeness.REWORDED:
            return self.as_stand_in()
        return self._other_row() if self._own_row.repeats and self._fingerprint.row.keys else ""

    def _other_row(self) -> str:
        return row_vetoes.other_row(self._fingerprint, self._new, self._found, self._trial.row_wording(self._node))

    @cached_property
    def _own_row(self) -> Row:
        return capture(self._node, self._screen, self._fingerprint.purpose).row
