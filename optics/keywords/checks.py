"""Checks. None of them heals, and each fails unless it has seen what it claims."""

from collections.abc import Callable
from typing import Literal
from urllib.parse import unquote

from optics.drivers.activity import Activity
from optics.drivers.protocol import NotDelivered
from optics.errors import Code, Evidence, OpticsError, mismatch
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group, ModelUse, Trait
from optics.keywords.parameters import (
    Alternatives,
    Element,
    Elements,
    ElementToRead,
    Seconds,
)
from optics.keywords.registry import keyword
from optics.keywords.typing import read_text
from optics.keywords.waiting import Proof, looks, wait_until
from optics.locate.deadline import Deadline
from optics.locate.query import Inspection, Interaction, Lookup, Obstacle, Query, Target
from optics.screen import DIALOG_ROLES, Node
from optics.words import tidy

Rule = Literal["any", "all"]
ElementState = Literal["visible", "invisible", "enabled", "disabled", "checked", "unchecked"]
_TIMEOUT_ALIAS = {"timeout": "timeout_str"}
# Absence must last this long, because a page that is redrawing or about to react also shows nothing.
_STEADY_SECONDS = 0.4


@keyword(Group.CHECK, Effect.READ, aliases=_TIMEOUT_ALIAS, model=ModelUse.AUTHORING)
def assert_presence(
    context: Context,
    elements: Elements,
    timeout_str: Seconds = 30,
    rule: Rule = "any",
    event_name: str = "",
    fail: bool = True,
) -> bool:
    """Wait until any or all of the elements (`a|b`) are in the page.

    A text must be visible, and may stand as whole words inside a longer one. With `fail=false` the step only
    returns true or false.
    """
    return _wait_for(context, elements, timeout_str, rule, fail, "present", _unveiled)


@keyword(Group.CHECK, Effect.READ, aliases=_TIMEOUT_ALIAS, model=ModelUse.AUTHORING)
def assert_visibility(
    context: Context,
    elements: Elements,
    timeout_str: Seconds = 30,
    rule: Rule = "any",
    event_name: str = "",
    fail: bool = True,
) -> bool:
    """Wait until any or all of the elements (`a|b`) are on the screen, and not hidden, covered or scrolled away."""

    def on_screen(seen: Inspection) -> list[Node]:
        return [node for node in seen.present if node.on_screen and not node.obscured]

    return _wait_for(context, elements, timeout_str, rule, fail, "on the screen", on_screen)


@keyword(Group.CHECK, Effect.READ, model=ModelUse.AUTHORING)
def validate_element(
    context: Context, element: Elements, timeout: Seconds = 10, rule: Rule = "all", event_name: str = ""
) -> bool:
    """Wait until an element is in the page, as Assert Presence does."""
    return assert_presence(context, element, timeout, rule)


@keyword(Group.CHECK, Effect.READ, traits=Trait.NEVER_FAILS)
def validate_screen(
    context: Context, elements: Elements, timeout: Seconds = 30, rule: Rule = "any", event_name: str = ""
) -> bool:
    """Return whether any or all of the elements (`a|b`) appear. It never fails, so keep the answer with `store_as`."""
    return assert_presence(context, elements, timeout, rule, fail=False)


@keyword(Group.CHECK, Effect.READ, model=ModelUse.AUTHORING, traits=Trait.CHECKS_ABSENCE)
def assert_absence(context: Context, element: Elements, timeout: Seconds = 10) -> None:
    """Wait until Assert Presence would find nothing, after the app has finished what the last action started."""
    queries = [Query(target, Interaction.INSPECT) for target in element]
    _wait_until_gone(context, queries, timeout, "absent", lambda seen: seen.present)


@keyword(Group.CHECK, Effect.READ, model=ModelUse.AUTHORING)
def assert_text(
    context: Context, element: ElementToRead, expected: Alternatives, timeout: Seconds = 10, event_name: str = ""
) -> None:
    """Wait until an element's text, or a field's value, is exactly this. Only white space may differ."""
    query, seen, actual = element.query(), Inspection(), None

    def look() -> Proof | None:
        nonlocal seen, actual
        seen = context.finder.inspect(query)
        node = seen.best
        if not node or node.veil or not (node.visible or node.blank):
            actual = None
            return None
        try:
            actual = tidy(read_text(context, node))
        except NotDelivered:
            return None
        if node.password:
            for text in expected:
                context.secrets.add(text)
        return Proof(str(node), [node]) if actual in map(tidy, expected) else None

    if proof := wait_until(context, timeout, look):
        context.matched(proof.description)
        return
    if actual is None:
        raise _not_found(context, query, seen, timeout, " or ".join(expected))
    raise mismatch(f"the text of '{element}'", "' or '".join(expected), actual)


@keyword(Group.CHECK, Effect.READ, model=ModelUse.AUTHORING, traits=Trait.CHECKS_ADDRESS)
def assert_url(context: Context, text: Alternatives, timeout: Seconds = 10) -> None:
    """Wait until the address of the current tab contains the text."""
    if not all(text):
        raise OpticsError(Code.BAD_PARAMETER, "text: every address contains the empty text. Write a part of it.")
    url = ""

    def look() -> Proof | None:
        nonlocal url
        url = context.driver.url()
        return Proof(url) if any(part in url or part in unquote(url) for part in text) else None

    if wait_until(context, timeout, look):
        context.matched(url)
        return
    raise mismatch("the address does not contain the text", "' or '".join(text), url)


@keyword(Group.CHECK, Effect.READ, model=ModelUse.AUTHORING)
def is_element(
    context: Context, element: Element, element_state: ElementState, timeout: Seconds = 10, event_name: str = ""
) -> None:
    """Wait until an element is in a state. An absent element is invisible, and is in no other state."""
    query = Query(element, Interaction.TOGGLE if element_state.endswith("checked") else Interaction.INSPECT)
    if element_state == "invisible":
        _wait_until_gone(context, [query], timeout, "invisible", lambda seen: [n for n in seen.nodes if n.visible])
        return
    seen = Inspection()

    def look() -> Proof | None:
        nonlocal seen
        seen = context.finder.inspect(query)
        if seen.best and _state_of(seen.best, element_state) == element_state:
            return Proof(str(seen.best), [seen.best] if element_state == "visible" else [])
        return None

    if proof := wait_until(context, timeout, look):
        context.matched(proof.description)
        return
    if not seen.best:
        raise _not_found(context, query, seen, timeout, element_state)
    raise mismatch(f"the state of '{element}'", element_state, _state_of(seen.best, element_state))


def _state_of(node: Node, asked: ElementState) -> str:
    if node.by_sight and asked != "visible":
        return f"{node}, whose state a picture does not show"
    if asked.endswith("checked"):
        return {True: "checked", False: "unchecked", None: f"{node}, which cannot be checked"}[node.checked]
    if asked == "visible" and node.visible and node.veil:
        return f"hidden behind {node.veil}"
    if asked == "visible":
        return "visible" if node.visible else "invisible"
    if not node.enabled:
        return "disabled"
    # Plain text is never disabled, so calling it enabled would be a check that cannot fail.
    return "enabled" if node.control() else f"{node}, which is not a control"


def _wait_for(
    context: Context,
    targets: list[Target],
    timeout: float,
    rule: Rule,
    fail: bool,
    state: str,
    qualifying: Callable[[Inspection], list[Node]],
) -> bool:
    lacking: list[tuple[Query, Inspection]] = []
    doubts: list[str] = []

    def shows(seen: Inspection) -> bool:
        return any(node.visible for node in qualifying(seen))

    def look() -> Proof | None:
        found: list[Node] = []
        lacking.clear()
        doubts.clear()
        for query in (Query(target, Interaction.INSPECT) for target in targets):
            seen = context.finder.inspect(query, until=shows)
            if nodes := qualifying(seen):
                found.append(next((node for node in nodes if node.visible), nodes[0]))
                doubts.extend(seen.doubts if found[-1].visible else [_only_hidden(query.target)])
            else:
                lacking.append((query, seen))
            if rule == "any" and found and found[-1].visible:
                break
        if not found or (rule == "all" and lacking):
            return None
        if rule == "any" and found[-1].visible:
            found, doubts[:] = found[-1:], seen.doubts
        return Proof(", ".join(map(str, found)), found)

    if proof := wait_until(context, timeout, look):
        context.matched(proof.description)
        _record_doubts(context, doubts)
        return True
    if not lacking:
        raise OpticsError(Code.FAILED, "the app did not come to rest, so nothing that it showed can be trusted.")
    names = ", ".join(f"'{target}'" for target in targets)
    error = _not_found(context, *lacking[0], timeout, f"{f'{rule} of ' if len(targets) > 1 else ''}{names} {state}")
    if len(lacking) > 1:
        error.message += " So is " + ", and ".join(f"'{query.target}'" for query, _ in lacking[1:]) + "."
    if fail:
        raise error
    context.note(f"False: {error.message}")
    return False


def _record_doubts(context: Context, doubts: list[str]) -> None:
    for doubt in doubts:
        context.note(doubt)
        context.warn(doubt)


def _unveiled(seen: Inspection) -> list[Node]:
    return [node for node in seen.present if not node.veil]


def _only_hidden(target: Target) -> str:
    return f"'{target}' is in the page but hidden. Use Assert Visibility to check that a person can see it."


def _wait_until_gone(
    context: Context, queries: list[Query], timeout: float, state: str, remaining: Callable[[Inspection], list[Node]]
) -> None:
    left: list[Node] = []
    unproven = ""
    came_up: Node | None = None
    steady = Deadline(_STEADY_SECONDS)
    for activity, last in looks(context.driver, timeout, for_absence=True):
        inspections = [context.finder.inspect(query, until=remaining) for query in queries]
        left = [node for seen in inspections for node in remaining(seen)]
        came_up = came_up or next((node for node in left if _is_new_message(node, activity)), None)
        unproven = _why_unproven(activity, inspections)
        if left or unproven:
            steady = Deadline(_STEADY_SECONDS)
        elif last or not (steady.remaining or activity.timer_due):
            _record_doubts(context, [doubt for seen in inspections for doubt in seen.doubts])
            if came_up:
                context.note(f"The last action brought up {came_up}, which has gone again.")
            return
    names = ", ".join(f"'{query.target}'" for query in queries)
    if not left:
        raise mismatch(names, state, unproven)
    hint = "" if left[0].visible else ", hidden but in the page (Is Element with 'invisible' accepts that)"
    raise mismatch(names, state, f"{left[0]}{hint}")


def _is_new_message(node: Node, activity: Activity) -> bool:
    is_in_dialog = any(outer.role in DIALOG_ROLES for outer in node.lineage())
    return node.notice and node.age <= activity.since_action and not is_in_dialog


def _why_unproven(activity: Activity, inspections: list[Inspection]) -> str:
    """Why finding nothing does not yet mean that nothing is there."""
    if activity.awaited or activity.busy:
        return f"an app that is still busy with {activity.awaited or activity.busy}"
    return next((seen.gap or "a page that has not loaded" for seen in inspections if not seen.complete), "")


def _not_found(context: Context, query: Query, seen: Inspection, waited: float, expected: str) -> OpticsError:
    obstacle = Obstacle.MISSING if not seen.best else Obstacle.OFF_SCREEN if seen.best.visible else Obstacle.HIDDEN
    lookup = Lookup(obstacle, seen.best)
    if seen.best and seen.best.visible and seen.best.veil:
        lookup = Lookup(Obstacle.VEILED, seen.best, detail=seen.best.veil)
    elif seen.best and seen.best.on_screen and seen.best.cover:
        lookup = Lookup(Obstacle.COVERED, seen.best, detail=seen.best.cover)
    error = context.finder.miss(query, lookup, waited)
    evidence = Evidence(
        expected,
        f"{lookup.obstacle} {lookup.detail}".strip(),
        error.evidence.tried,
        error.evidence.closest,
        notes=seen.doubts,
    )
    return OpticsError(Code.NOT_FOUND, error.message, evidence=evidence)
