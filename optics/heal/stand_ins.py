"""Whether a locator has found another element than it used to: a path finds whatever has moved into its place."""

from dataclasses import dataclass

from optics.heal.candidate_check import CandidateCheck
from optics.heal.context import HealContext
from optics.heal.memory import RememberedElement
from optics.heal.named_scopes import row_that_was_whole
from optics.heal.records import Snapshot
from optics.heal.request import HealRequest
from optics.locate.query import Interaction, Lookup, Obstacle
from optics.matching.fingerprint import Fingerprint
from optics.matching.matcher import Verdict, is_renamed, relocated
from optics.matching.rows import names_a_record
from optics.screen import Node, Screen

WAY_OUT = "never_heal turns this check off"


@dataclass
class OwnLookup:
    """What the step's own locators found, if that may be used, or else a miss that says why not."""

    lookup: Lookup
    renamed: Node | None = None  # The control that the path finds now, which needs a trial.
    warning: str = ""


class StandInCheck:
    def __init__(self, context: HealContext, request: HealRequest[object], known: RememberedElement) -> None:
        self._context = context
        self._redactor = context.memory.redactor
        self._request = request
        self._known = known

    def is_in_doubt(self, own: Lookup, snapshot: Snapshot | None) -> bool:
        """`snapshot` is the one that the found node still fits. A quick test, without reading the whole screen."""
        if not (own.node and own.locator and own.screen):
            return False
        # `row=Acme` also finds the row of Acme UK, once its own has gone.
        if own.partial_scopes and self._known.expected(own.screen):
            return True
        # Two controls without names look alike until the whole screen shows their icons.
        if snapshot and own.node.wording:
            return False
        expected = self._known.expected(own.screen)
        # A removed button's text may still appear in a heading.
        is_for_press = self._request.query.interaction is Interaction.PRESS
        presses_plain_text = is_for_press and own.locator.is_wording and not own.node.control()
        now_fits_more = own.match_count > 1 and not own.locator.is_wording and not self._request.query.index
        if now_fits_more and not any(each.is_first_of_many for each in expected):
            return bool(expected)
        return (own.locator.is_positional or presses_plain_text) and bool(expected)

    def resolve(self, own: Lookup) -> OwnLookup:
        """Settle a lookup that is in doubt."""
        if not (own.node and own.screen and own.locator):
            return OwnLookup(own)
        whole = self._context.finder.driver.screen()
        screen = self._redactor.screen(whole)
        expected = [snapshot.fingerprint for snapshot in self._known.expected(own.screen)]
        if other_row := row_that_was_whole(own.partial_scopes, expected):
            return OwnLookup(_miss(own.node, f"in the row of '{other_row.text}', and its own row has gone"))
        verdicts = [relocated(fingerprint, own.node, screen) for fingerprint in expected]
        # A path to the first row means whichever row is first, as in a queue that each run takes one item from.
        is_next_in_line = not own.locator.is_scoped and self._is_first_with_name(own.node, expected[0].name, screen)

        def shows_another(verdict: Verdict) -> bool:
            is_elsewhere = verdict.node or verdict.blocked
            return bool(is_elsewhere or (verdict.impostor and not is_next_in_line))

        if all(map(shows_another, verdicts)):
            return OwnLookup(_miss(own.node, f"which is not the {expected[0].describe()}"))
        node = whole.twin(own.node)
        if node and own.ready and self._has_another_name(own, expected, screen):
            return self._with_another_name(own, node, whole, expected[0])
        return OwnLookup(own)

    def _has_another_name(self, own: Lookup, expected: list[Fingerprint], screen: Screen) -> bool:
        node = screen.twin(own.node) if own.node else None
        if node is None or own.locator is None or own.locator.is_wording:
            return False
        if self._request.query.interaction in (Interaction.READ, Interaction.SCROLL):
            return False
        # The first result of a search is whichever record comes first today.
        if all(names_a_record(node, each.role, each.traits.style) for each in expected):
            return False
        return all(is_renamed(fingerprint, node, screen) for fingerprint in expected)

    def _with_another_name(self, own: Lookup, node: Node, whole: Screen, expected: Fingerprint) -> OwnLookup:
        check = CandidateCheck(self._context, self._request, self._known, whole)
        if refusal := check.against_renamed(node, whole):
            return OwnLookup(_miss(node, f"which may not stand in for the {expected.describe()}: {refusal}"))
        if check.has_effect_to_prove(whole):
            return OwnLookup(_miss(node, f"where it used to find the {expected.describe()}"), renamed=node)
        target = self._request.query.target
        return OwnLookup(own, warning=f"'{target}' now finds {node}. It used to find the {expected.describe()}.")

    def _is_first_with_name(self, node: Node, name: str, screen: Screen) -> bool:
        if not name or self._redactor.text(node.wording) != name:
            return False
        namesakes = (other for other in screen.nodes if other.visible and other.is_control and other.wording == name)
        first = next(namesakes, None)
        return first is not None and first.handle == node.handle


def _miss(found: Node, why: str) -> Lookup:
    return Lookup(Obstacle.MISSING, detail=f"its locator now finds {found}, {why} ({WAY_OUT}),")
