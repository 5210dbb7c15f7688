"""Select Dropdown Option, for a native list and for one that the app draws itself."""

from collections.abc import Hashable

from optics.drivers.protocol import NotDelivered, Option
from optics.errors import Code, Evidence, OpticsError
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group, ModelUse
from optics.keywords.parameters import Alternatives, Dropdown, Seconds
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
        """Open the dropdown. Return its node, and the handles of the nodes that were visible before it opened.

        A native list, such as `<select>`, is not opened, and None is returned in place of the handles.
        """
        if driver.options_of(node) is not None:
            return node, None
        already_shown = {other.handle for other in context.finder.screen_around(node).nodes if other.visible}
        # Some libraries give the role of the list to the field that opens it.
        is_the_list = node.role == "listbox" and not node.editable
        if node.attributes.get("aria-expanded") != "true" and not is_the_list:
            driver.press(node)
        return node, already_shown

    query = element.query()
    dropdown, already_shown = context.act(query, open_list, text=option[0])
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
    """The index of the first wanted option: by its exact label, else by its label in any case, else by its value."""
    labels = [option.label for option in options]
    folded_labels = [fold(label) for label in labels]
    values = [option.value for option in options]
    for text in wanted:
        if tidy(text) in labels:
            return labels.index(tidy(text))
        if fold(text) in folded_labels:
            return folded_labels.index(fold(text))
        if text in values:
            return values.index(text)
    return None


def _choose_drawn(
    context: Context, dropdown: Node, already_shown: set[Hashable], wanted: list[str], deadline: Deadline
) -> None:
    labels_seen: dict[str, None] = {}  # An ordered set.
    for _ in deadline.polls():
        offered = _offered(context.finder.screen_around(dropdown).nodes, dropdown, already_shown)
        option = _best_option(offered, wanted)
        rows = [node for node in offered if node.own_text]
        labels_seen |= dict.fromkeys(row.text for row in rows)
        try:
            if not option:
                _scroll_list(context, rows)
            elif ready := context.finder.make_ready(option, Interaction.PRESS).ready:
                context.driver.press(ready)
                context.matched(str(ready))
                return
        except NotDelivered:
            continue
    raise _no_option(wanted, list(labels_seen), deadline)


def _best_option(offered: list[Node], wanted: list[str]) -> Node | None:
    """The closest match for the first of the wanted texts that has any."""
    for text in wanted:
        matches = worded(offered, Locator(text, Kind.TEXT, text), TextMatch.ANY_CASE)
        if matches:
            return min(matches, key=matches.__getitem__)
    return None


def _scroll_list(context: Context, rows: list[Node]) -> None:
    in_view = [row for row in rows if row.on_screen]
    if len(in_view) < 2:
        return
    # Scroll by one row less than is in view, so that no row is skipped in a list that renders only visible rows.
    distance = max(in_view[-1].box.y - in_view[0].box.y, 1)
    context.driver.scroll("down", distance, in_view[-1])
    context.driver.settle()


def _offered(nodes: list[Node], dropdown: Node, already_shown: set[Hashable]) -> list[Node]:
    """The nodes that may be the dropdown's options. This leaves out matching text elsewhere on the page."""
    visible = [node for node in nodes if node.visible]
    if in_own_list := _in_own_list(visible, dropdown):
        return in_own_list
    new = [node for node in visible if node.handle not in already_shown]
    was_open = dropdown.attributes.get("aria-expanded") == "true"
    candidates = visible if was_open else new
    options = [node for node in candidates if _is_in_option(node)]
    return options or new


def _in_own_list(nodes: list[Node], dropdown: Node) -> list[Node]:
    """The nodes inside a list that the dropdown names by ARIA, or inside the dropdown if it is a list box itself."""
    list_ids = f"{dropdown.attributes.get('aria-controls', '')} {dropdown.attributes.get('aria-owns', '')}".split()

    def is_own_list(outer: Node) -> bool:
        if outer.attributes.get("id") in list_ids:
            return True
        return outer.handle == dropdown.handle and outer.role == "listbox"

    return [node for node in nodes if any(map(is_own_list, node.ancestors()))]


def _is_in_option(node: Node) -> bool:
    return any(outer.role in _OPTION_ROLES for outer in node.lineage())


def _no_option(wanted: list[str], labels: list[str], deadline: Deadline) -> OpticsError:
    message = f"the list has no option '{wanted[0]}' after {deadline.seconds:g} s.{did_you_mean(wanted[0], labels)}"
    actual = shorten(", ".join(labels), 400) or "no options"
    return OpticsError(Code.NOT_FOUND, message, evidence=Evidence(expected=" or ".join(wanted), actual=actual))
