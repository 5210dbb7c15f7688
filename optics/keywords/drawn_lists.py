"""Opening a list that the app draws itself, and finding an option in it."""

import contextlib
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice

from optics.drivers.protocol import Direction, NotDelivered
from optics.errors import Code, Evidence, OpticsError
from optics.keywords.context import Context
from optics.locate.deadline import Deadline
from optics.locate.drawn_values import chosen_in, frame_of, parts_in_frame
from optics.locate.nearness import whole_value
from optics.locate.query import Interaction
from optics.locate.regions import contains
from optics.locate.text_match import TextMatch, worded
from optics.locator import Kind, Locator
from optics.matching.drawn import opens_list
from optics.screen import Node
from optics.words import did_you_mean, shorten, words_of

_OPTION_ROLES = frozenset({"option", "menuitem", "menuitemradio", "menuitemcheckbox", "treeitem"})
_CROSSES = " ×✕"
_SECONDS_TO_OPEN = 0.6
_SECONDS_TO_SUGGEST = 2


class DrawnList:
    def __init__(self, context: Context, pressed: Node) -> None:
        """`pressed` is what opens it: its field, or the frame around that."""
        self._context = context
        self._driver = context.driver
        self._pressed = pressed
        screen = context.finder.screen_around(pressed)
        self._shown_before: set[Hashable] = {node.handle for node in screen.nodes if node.visible}
        self._field = _field_in(screen.twin(pressed) or pressed)
        self._was_open = self._field.attributes.get("aria-expanded") == "true"
        self._labels_seen: dict[str, None] = {}  # An ordered set.
        self._direction: Direction = "down"
        self._last_in_view: list[str] = []
        self._has_typed = False

    @property
    def is_always_open(self) -> bool:
        # Some libraries give the role of the list to the field that opens it.
        return self._field.role == "listbox" and not self._field.editable

    @property
    def _is_closed(self) -> bool:
        return self._field.focused and self._field.attributes.get("aria-expanded") == "false"

    def open(self) -> None:
        if not self._was_open and not self.is_always_open:
            self._driver.press(self._pressed)

    def open_again(self) -> None:
        """Some lists close after each choice."""
        if not self.options():
            self._driver.press(self._context.finder.make_ready(self._pressed, Interaction.PRESS).ready or self._pressed)

    def close(self) -> None:
        # With no list open, Escape would close the dialog that it is in.
        if not self.is_always_open and self.options():
            self._driver.press_key("Escape")

    def options(self) -> list[Node]:
        """The options that it shows now, each by the element with its text."""
        return list(dict.fromkeys(whole_value(node) for node in self._offered() if node.own_text))

    def chosen(self) -> list[str]:
        """What its frame shows."""
        self._offered()
        return chosen_in(self._field) if opens_list(self._field) and not self.is_always_open else []

    def remover_of(self, value: str) -> Node | None:
        """The cross on a value in its frame."""
        parts = parts_in_frame(frame_of(self._field))
        chips = [part for part in parts if part.text.strip(_CROSSES) == value and not contains(part, self._field)]
        inside = (part for chip in chips[:1] for part in chip.descendants() if part.visible)
        return next((part for part in inside if not part.text.strip(_CROSSES) and _is_icon_or_control(part)), None)

    def choose(self, wanted: Sequence[str], deadline: Deadline) -> Node:
        while True:
            option = self.find(wanted, deadline)
            try:
                self._driver.press(option)
            except NotDelivered:
                if not deadline.remaining:
                    raise
            else:
                return option

    def find(self, wanted: Sequence[str], deadline: Deadline) -> Node:
        """The first of the wanted options that it has, ready to be pressed."""
        attempts = self._ways_to_more_options(wanted[0])
        obstacle = None
        self._has_typed = False
        for _ in deadline.polls():
            offered = self._offered()
            self._labels_seen |= dict.fromkeys(whole_value(node).text for node in offered if node.own_text)
            with contextlib.suppress(NotDelivered):
                if option := self._best_option(offered, wanted):
                    lookup = self._context.finder.make_ready(option, Interaction.PRESS)
                    if lookup.ready:
                        return lookup.ready
                    obstacle = lookup.obstacle
                elif not next(attempts, False):
                    self._scroll(offered)
        if obstacle:
            raise OpticsError(Code.FAILED, f"the option '{wanted[0]}' is {obstacle}.")
        raise no_option(wanted, list(self._labels_seen), deadline)

    def _ways_to_more_options(self, text: str) -> Iterator[bool]:
        """Takes one small step for each look that finds no option. When it ends, only scrolling is left."""
        can_search = self._field.editable and not self._field.read_only
        if can_search or not self.options():
            yield from _waiting(_SECONDS_TO_OPEN)
        if self._field.role == "combobox" and self._is_closed:
            # Some lists open only by their arrow, or by the keys that the ARIA pattern gives them.
            self._driver.press_key("Alt+ArrowDown")
            yield from _waiting(_SECONDS_TO_OPEN)
        if can_search:
            self._type(text)
            yield from _waiting(_SECONDS_TO_SUGGEST)
            while self._driver.activity().awaited:
                yield True
            # The list may search by something other than what it shows.
            self._type("")
            yield True

    def _type(self, text: str) -> None:
        self._context.finder.fill(self._field, text)
        self._has_typed = bool(text)
        if not text:
            self.open_again()

    def _best_option(self, offered: list[Node], wanted: Sequence[str]) -> Node | None:
        """The closest match for the first of the wanted texts that has any."""
        for text in wanted:
            matches = worded(offered, Locator(text, Kind.TEXT, text), TextMatch.ANY_CASE)
            if self._has_typed or self._field.value:
                # A search marks what was typed, as in `Papua New <b>Guinea</b>`.
                matches = {node: match for node, match in matches.items() if whole_value(node).text == node.text}
            if matches:
                return min(matches, key=matches.__getitem__)
        return None

    def _scroll(self, offered: list[Node]) -> None:
        in_view = [node for node in offered if node.own_text and node.on_screen]
        if len(in_view) < 2:
            return
        # A list opens at its present choice, so the option may lie above.
        if [node.text for node in in_view] == self._last_in_view:
            self._direction = "up" if self._direction == "down" else "down"
        self._last_in_view = [node.text for node in in_view]
        # Scroll by one row less than is in view, so that no row is skipped in a list that renders only visible rows.
        distance = max(in_view[-1].box.y - in_view[0].box.y, 1)
        self._driver.scroll(self._direction, distance, in_view[len(in_view) // 2])
        self._driver.settle()

    def _offered(self) -> list[Node]:
        """The nodes that may be its options. This leaves out matching text elsewhere on the page."""
        screen = self._context.finder.screen_around(self._pressed)
        field = self._field = screen.twin(self._field) or self._field
        visible = [node for node in screen.nodes if node.visible]
        if opens_list(field) and not self.is_always_open:
            # What shows in its frame is its value, and no option.
            values = set(parts_in_frame(frame_of(field)))
            visible = [node for node in visible if node not in values]
        if in_own_list := _in_own_list(visible, field):
            return in_own_list
        new = [node for node in visible if node.handle not in self._shown_before]
        options = [node for node in (visible if self._was_open else new) if option_around(node)]
        return options or new


def _waiting(seconds: float) -> Iterator[bool]:
    deadline = Deadline(seconds)
    while deadline.remaining:
        yield True


def option_around(node: Node) -> Node | None:
    """Not every library gives its options a role, but most say whether each is chosen."""
    declared = next((outer for outer in node.lineage() if outer.role in _OPTION_ROLES), None)
    near = (outer for outer in islice(node.lineage(), 3) if not outer.role)
    return declared or next((outer for outer in near if "aria-selected" in outer.attributes), None)


def no_option(wanted: Sequence[str], labels: list[str], deadline: Deadline) -> OpticsError:
    message = f"the list has no option '{wanted[0]}' after {deadline.seconds:g} s.{did_you_mean(wanted[0], labels)}"
    actual = shorten(", ".join(labels), 400) or "no options"
    return OpticsError(Code.NOT_FOUND, message, evidence=Evidence(expected=" or ".join(wanted), actual=actual))


def _is_icon_or_control(node: Node) -> bool:
    marks = " ".join([node.name, *(node.attributes.get(name, "") for name in ("class", "title"))])
    return node.role == "button" or not {"remove", "delete", "close", "clear"}.isdisjoint(words_of(marks))


def _field_in(pressed: Node) -> Node:
    fields = [node for node in (pressed, *pressed.descendants()) if opens_list(node)]
    typed_in = [field for field in fields if field.editable]
    return (typed_in or fields or [pressed])[0]


def _in_own_list(nodes: list[Node], field: Node) -> list[Node]:
    """The nodes inside a list that the field names by ARIA, or inside the field if it is a list box itself."""
    list_ids = f"{field.attributes.get('aria-controls', '')} {field.attributes.get('aria-owns', '')}".split()

    def is_own_list(outer: Node) -> bool:
        if outer.attributes.get("id") in list_ids:
            return True
        return outer.handle == field.handle and outer.role == "listbox"

    return [node for node in nodes if any(map(is_own_list, node.ancestors()))]
