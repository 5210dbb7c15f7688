"""Waiting until elements are there, and the error for one that is not."""

from collections.abc import Callable
from typing import Literal

from optics.errors import Code, Evidence, OpticsError
from optics.keywords.context import Context
from optics.keywords.waiting import Proof, wait_until
from optics.locate.query import Inspection, Interaction, Lookup, Obstacle, Query, Target
from optics.screen import Node

Rule = Literal["any", "all"]
# Picks from an inspection the nodes that count for a check, such as those that are on the screen.
NodeFilter = Callable[[Inspection], list[Node]]
Inspector = Callable[[Query, Callable[[Inspection], object]], Inspection]


def wait_until_present(
    context: Context, targets: list[Target], timeout: float, rule: Rule, fail: bool, state: str, qualifying: NodeFilter
) -> bool:
    """Whether any or all of the targets get a qualifying node in time. With `fail`, it raises in place of False.

    `state` is how the failure words what was expected, such as "on the screen".
    """
    # With `fail=false` a missing element is an answer, and no sign of a broken locator.
    inspect = context.inspect if fail else context.finder.inspect
    search = _Search(context, inspect, targets, rule, qualifying)
    if proof := wait_until(context, timeout, search.look):
        context.matched(proof.description)
        record_doubts(context, search.doubts)
        return True
    if not search.missing:
        raise OpticsError(Code.FAILED, "the app did not come to rest, so nothing that it showed can be trusted.")
    error = search.failure(timeout, state)
    if fail or error.code is not Code.NOT_FOUND:
        raise error
    context.note(f"False: {error.message}")
    return False


class _Search:
    """Looks for the targets of one check. `missing` and `doubts` are those of the latest look."""

    def __init__(
        self, context: Context, inspect: Inspector, targets: list[Target], rule: Rule, qualifying: NodeFilter
    ) -> None:
        self._context = context
        self._inspect = inspect
        self._targets = targets
        self._rule = rule
        self._qualifying = qualifying
        self.missing: list[tuple[Query, Inspection]] = []
        self.doubts: list[str] = []

    def look(self) -> Proof | None:
        found: list[Node] = []
        self.missing = []
        self.doubts = []
        for target in self._targets:
            query = Query(target, Interaction.INSPECT)
            seen = self._inspect(query, self._first_visible)
            visible = self._first_visible(seen)
            if seen.is_undecided:
                self.missing.append((query, seen))
                continue
            if visible and self._rule == "any":
                # One visible element is enough, so hidden ones that came before it do not matter.
                self.doubts = list(seen.doubts)
                return Proof(str(visible), [visible])
            if visible:
                found.append(visible)
                self.doubts += seen.doubts
            elif hidden := self._qualifying(seen):
                found.append(hidden[0])
                self.doubts.append(_only_hidden(target))
            else:
                self.missing.append((query, seen))
        if not found:
            return None
        if self._rule == "all" and self.missing:
            return None
        return Proof(", ".join(map(str, found)), found)

    def failure(self, waited: float, state: str) -> OpticsError:
        """The error for the first missing target, which also names the others."""
        names = ", ".join(f"'{target}'" for target in self._targets)
        expected = f"{names} {state}"
        if len(self._targets) > 1:
            expected = f"{self._rule} of {expected}"
        first_query, first_seen = self.missing[0]
        error = not_found(self._context, first_query, first_seen, waited, expected)
        others = [f"'{query.target}'" for query, _ in self.missing[1:]]
        if others:
            error.message += f" So is {', and '.join(others)}."
        return error

    def _first_visible(self, seen: Inspection) -> Node | None:
        return next((node for node in self._qualifying(seen) if node.visible), None)


def _only_hidden(target: Target) -> str:
    return f"'{target}' is in the page but hidden. Use Assert Visibility to check that a person can see it."


def record_doubts(context: Context, doubts: list[str]) -> None:
    """Put each doubt about a check that passed in the step's notes and in the run's warnings."""
    for doubt in doubts:
        context.note(doubt)
        context.warn(doubt)


def not_found(context: Context, query: Query, seen: Inspection, waited: float, expected: str) -> OpticsError:
    """The error for an element that a check did not find. It says why the best match failed, such as being hidden."""
    lookup = _lookup_of(seen)
    error = context.finder.miss(query, lookup, waited)
    actual = f"{lookup.obstacle} {lookup.detail}".strip()
    evidence = Evidence(expected, actual, error.evidence.tried, error.evidence.closest, notes=seen.doubts)
    return OpticsError(error.code, error.message, evidence=evidence)


def _lookup_of(seen: Inspection) -> Lookup:
    best = seen.best
    if not best and seen.ambiguity:
        return Lookup(Obstacle.AMBIGUOUS, detail=seen.ambiguity)
    if not best:
        return Lookup(Obstacle.MISSING, detail=seen.why_missing)
    if best.visible and best.veil:
        return Lookup(Obstacle.VEILED, best, detail=best.veil)
    if best.on_screen and best.cover:
        return Lookup(Obstacle.COVERED, best, detail=best.cover)
    if best.visible:
        return Lookup(Obstacle.OFF_SCREEN, best)
    return Lookup(Obstacle.HIDDEN, best)
