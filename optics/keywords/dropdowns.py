"""Choosing from a native list, or from one that the app draws itself."""

from collections.abc import Hashable

from optics.drivers.protocol import NotDelivered, Option
from optics.errors import Code, Evidence, OpticsError
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group, ModelUse
from optics.keywords.parameters import (
    Alternatives,
    Dropdown,
    Seconds,
)
from optics.keywords.registry import keyword
from optics.locate.deadline import Deadline
from optics.locate.query import Interaction, Query
from optics.locate.text_match import TextMatch, worded
from optics.locator import Kind, Locator
from optics.screen import Node
from optics.words import did_you_mean, fold, shorten, tidy

_OPTION_ROLES = frozenset({"option", "menuitem", "menuitemradio", "menuitemcheckbox", "treeitem"})


@keyword(Group.ACTION, Effect.ENTER_DATA, heals=True, model=ModelUse.AUTHORING)
def select_dropdown_option(
    context: Context, element: Dropdown, option: Alternatives, timeout: Seconds = 30, event_name: str = ""
) -> None:
    """Choose an option by its text, or in a native list by its value.

    A list that the app draws is opened, and scrolled until the option shows. The timeout is for the option.
    """
    driver = context.driver

    def open_list(node: Node) -> tuple[Node, set[Hashable] | None]:
        if driver.options_of(node) is not None:
            return node, None
        already_shown = {other.handle for other in context.finder.screen_around(node).nodes if other.visible}
        if node.attributes.get("aria-expanded") != "true" and node.role != "listbox":
            driver.press(node)
        return node, already_shown

    query = element.query()
    dropdown, already_shown = context.act(query, open_list)
    if already_shown is None:
        _choose_native(context, query, dropdown, option, Deadline(timeout))
    else:
        _choose_drawn(context, dropdown, already_shown, option, Deadline(timeout))


def _choose_native(context: Context, query: Query, dropdown: Node, wanted: list[str], deadline: Deadline) -> None:
    options: list[Option] = []
    position = None
    for _ in deadline.polls():
        try:
            options = context.driver.options_of(dropdown) or []
            position = _position(options, wanted)
            if position is not None and options[position].enabled:
                context.driver.choose(dropdown, position)
                context.matched(f"option '{options[position].label}'")
                return
        except NotDelivered:
            dropdown = context.finder.look(query).ready or dropdown
    if position is not None and not options[position].enabled:
        raise OpticsError(Code.FAILED, f"the option '{options[position].label}' is disabled.")
    raise _no_option(wanted, [option.label for option in options], deadline)


def _position(options: list[Option], wanted: list[str]) -> int | None:
    labels, values = [option.label for option in options], [option.value for option in options]
    for text in wanted:
        for spelling, spellings in ((tidy(text), labels), (fold(text), list(map(fold, labels))), (text, values)):
            if spelling in spellings:
                return spellings.index(spelling)
    return None


def _choose_drawn(
    context: Context, dropdown: Node, already_shown: set[Hashable], wanted: list[str], deadline: Deadline
) -> None:
    driver = context.driver
    seen: dict[str, None] = {}
    for _ in deadline.polls():
        offered = _offered(context.finder.screen_around(dropdown).nodes, dropdown, already_shown)
        fits = (worded(offered, Locator(text, Kind.TEXT, text), TextMatch.ANY_CASE) for text in wanted)
        option = next((min(fit, key=fit.__getitem__) for fit in fits if fit), None)
        entries = [node for node in offered if node.own_text]
        seen |= dict.fromkeys(node.text for node in entries)
        try:
            if option and (ready := context.finder.make_ready(option, Interaction.PRESS).ready):
                driver.press(ready)
                context.matched(str(ready))
                return
            in_view = [node for node in entries if node.on_screen]
            if not option and len(in_view) > 1:
                # Short of what is in view, so that a list which only draws those rows skips none.
                driver.scroll("down", max(in_view[-1].box.y - in_view[0].box.y, 1), in_view[-1])
                driver.settle()
        except NotDelivered:
            continue
    raise _no_option(wanted, list(seen), deadline)


def _offered(nodes: list[Node], dropdown: Node, already_shown: set[Hashable]) -> list[Node]:
    """What opening the list brought up. The same words elsewhere on the page are not an option."""
    visible = [node for node in nodes if node.visible]
    owned = f"{dropdown.attributes.get('aria-controls', '')} {dropdown.attributes.get('aria-owns', '')}".split()

    def is_in_own_list(node: Node) -> bool:
        return any(
            outer.attributes.get("id") in owned or (outer.handle == dropdown.handle and outer.role == "listbox")
            for outer in node.ancestors()
        )

    def is_option(node: Node) -> bool:
        return any(part.role in _OPTION_ROLES for part in node.lineage())

    new = [node for node in visible if node.handle not in already_shown]
    was_open = dropdown.attributes.get("aria-expanded") == "true"
    options = list(filter(is_option, visible if was_open else new))
    return list(filter(is_in_own_list, visible)) or options or new


def _no_option(wanted: list[str], labels: list[str], deadline: Deadline) -> OpticsError:
    message = f"the list has no option '{wanted[0]}' after {deadline.seconds:g} s.{did_you_mean(wanted[0], labels)}"
    actual = shorten(", ".join(labels), 400) or "no options"
    return OpticsError(Code.NOT_FOUND, message, evidence=Evidence(expected=" or ".join(wanted), actual=actual))
