"""The keywords that check the app. None of them heals, and each fails unless it has seen what it claims."""

from typing import Literal
from urllib.parse import unquote

from optics.errors import Code, OpticsError, mismatch
from optics.keywords.absence import wait_until_gone
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group, ModelUse, Trait
from optics.keywords.parameters import (
    Alternatives,
    Element,
    Elements,
    Seconds,
)
from optics.keywords.presence import Rule, not_found, wait_until_present
from optics.keywords.registry import keyword
from optics.keywords.waiting import Proof, wait_until
from optics.locate.query import Inspection, Interaction, Query
from optics.screen import Node

ElementState = Literal["visible", "invisible", "enabled", "disabled", "checked", "unchecked"]
_TIMEOUT_ALIAS = {"timeout": "timeout_str"}
_TOGGLE_STATES = ("checked", "unchecked")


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
    return wait_until_present(context, elements, timeout_str, rule, fail, "present", _unveiled_nodes)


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
    return wait_until_present(context, elements, timeout_str, rule, fail, "on the screen", _nodes_on_screen)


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
    """Wait until the element is gone, once the app has finished what the last action started."""
    queries = [Query(target, Interaction.INSPECT) for target in element]
    wait_until_gone(context, queries, timeout, "absent", lambda seen: seen.present)


@keyword(Group.CHECK, Effect.READ, model=ModelUse.AUTHORING, traits=Trait.CHECKS_ADDRESS)
def assert_url(context: Context, text: Alternatives, timeout: Seconds = 10) -> None:
    """Wait until the address of the current tab contains the text."""
    if not all(text):
        raise OpticsError(Code.BAD_PARAMETER, "text: every address contains the empty text. Write a part of it.")
    url = ""

    def look() -> Proof | None:
        nonlocal url
        url = context.driver.url()
        if any(part in url or part in unquote(url) for part in text):
            return Proof(url)
        return None

    if wait_until(context, timeout, look):
        context.matched(url)
        return
    raise mismatch("the address does not contain the text", "' or '".join(text), url)


@keyword(Group.CHECK, Effect.READ, model=ModelUse.AUTHORING)
def is_element(
    context: Context, element: Element, element_state: ElementState, timeout: Seconds = 10, event_name: str = ""
) -> None:
    """Wait until an element is in a state. An absent element is invisible, and is in no other state."""
    interaction = Interaction.TOGGLE if element_state in _TOGGLE_STATES else Interaction.INSPECT
    query = Query(element, interaction)
    if element_state == "invisible":
        wait_until_gone(context, [query], timeout, "invisible", _visible_nodes)
        return
    seen = Inspection()

    def look() -> Proof | None:
        nonlocal seen
        seen = context.inspect(query)
        node = seen.best
        if not node or _state_of(node, element_state) != element_state:
            return None
        # A proof with nodes can pass for a toast that has gone again. Only the state "visible" may pass that way.
        if element_state == "visible":
            return Proof(str(node), [node])
        return Proof(str(node))

    if proof := wait_until(context, timeout, look):
        context.matched(proof.description)
        return
    if not seen.best:
        raise not_found(context, query, seen, timeout, element_state)
    raise mismatch(f"the state of '{element}'", element_state, _state_of(seen.best, element_state))


def _state_of(node: Node, asked: ElementState) -> str:
    """The asked state if the node is in it. Otherwise its opposite, or why the node has neither."""
    if asked == "visible":
        return _visibility_of(node)
    if node.by_sight:
        return f"{node}, whose state a picture does not show"
    if asked in _TOGGLE_STATES:
        if node.checked is None:
            return f"{node}, which cannot be checked"
        return "checked" if node.checked else "unchecked"
    if not node.enabled:
        return "disabled"
    # Plain text is never disabled, so calling it enabled would be a check that cannot fail.
    if not node.control():
        return f"{node}, which is not a control"
    return "enabled"


def _visibility_of(node: Node) -> str:
    if not node.visible:
        return "invisible"
    if node.veil:
        return f"hidden behind {node.veil}"
    return "visible"


def _unveiled_nodes(seen: Inspection) -> list[Node]:
    return [node for node in seen.present if not node.veil]


def _nodes_on_screen(seen: Inspection) -> list[Node]:
    return [node for node in seen.present if node.on_screen and not node.obscured]


def _visible_nodes(seen: Inspection) -> list[Node]:
    return [node for node in seen.nodes if node.visible]
