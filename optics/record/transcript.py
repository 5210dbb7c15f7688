"""Turning a person's inputs into actions. A later input may change, join or drop the actions before it."""

import time
from collections.abc import Callable
from itertools import takewhile

from optics.drivers.keys import parse_key
from optics.errors import OpticsError
from optics.locate.query import Interaction
from optics.locate.regions import contains
from optics.project.model import Step
from optics.record import lists, strays
from optics.record.actions import ActionKind, PersonAction
from optics.record.cells import items_cell, text_cell
from optics.record.entries import entry_action
from optics.record.inputs import PersonInput
from optics.record.naming import RecordingNamer
from optics.record.presses import confirm_toggle, drag_action, hovered_locator, press_action
from optics.screen import Node
from optics.variables import literal

_FOCUS_KEYS = ("Tab", "Shift+Tab")
_KEYS_IN_TEXT = {"Enter": "<enter>", "Tab": "<tab>"}
_SECONDS_TO_SCROLL = "30"
_HAS_NO_NAME = "This {} has no name of its own, so it is found by its place. A label or a test id would last longer."


class Transcript:
    def __init__(self, namer: RecordingNamer, has_written: Callable[[PersonAction], bool]) -> None:
        """`has_written` says whether an action has sent a write to the app's server."""
        self.actions: list[PersonAction] = []
        self.warnings: list[str] = []  # Of what could not be recorded. The caller takes them.
        self._namer = namer
        self._has_written = has_written

    @property
    def last(self) -> PersonAction | None:
        """The action that a new input may still change. One that ends a module stays as it is."""
        return self.actions[-1] if self.actions and not self.actions[-1].module else None

    @property
    def open_action(self) -> PersonAction | None:
        """The action that whatever the app does now is due to."""
        return self.actions[-1] if self.actions and not self.actions[-1].is_over else None

    def end_last(self, following: PersonInput | None) -> None:
        """Call this with each input before it is added, and with None if there will be no more."""
        action = self.open_action
        if action is None:
            return
        action.is_over = True
        action.followed_at = following.facts.began if following else time.time()
        if following and following.tab == action.input.tab and following.screen.nodes:
            action.after = following.screen
            confirm_toggle(action, action.after)

    def drop_stray(self) -> None:
        """Judge the last action, if nothing that followed has made it part of another."""
        action = self.last
        if action is None or not action.is_over:
            return
        is_stray = action.is_doubtful and not (strays.did_something(action) or self._has_written(action))
        earlier = self.actions[-2] if len(self.actions) > 1 else None
        if is_stray or action.opens_chooser or (earlier and lists.closes_list_of(earlier, action)):
            self.actions.pop()
        elif action.is_doubtful and strays.only_closed_something(action):
            strays.as_closing_step(action, self._namer)
        action.is_doubtful = False

    def add(self, action: PersonAction) -> None:
        self.drop_stray()
        if action.element and action.kind is not ActionKind.CHECK:
            self._namer.acted_on(action.element)
            # A screen takes megabytes, and only the latest action's messages are offered as checks.
            for earlier in self.actions:
                earlier.glimpse = None
        if action.element and action.element.is_by_place and not action.is_doubtful:
            self.warnings.append(_HAS_NO_NAME.format(action.element.node))
        action.way = action.way or self._way_to(action)
        self.actions.append(action)

    def _way_to(self, action: PersonAction) -> list[Step]:
        facts = action.input.facts
        hovered = filter(None, map(action.input.node, facts.hovers))
        way = [Step("Hover Element", (hovered_locator(node, action.input, self._namer),)) for node in hovered]
        if facts.scrolled and action.element:
            way.append(
                Step("Scroll Until Element Appears", (action.element.locator, facts.scrolled, _SECONDS_TO_SCROLL))
            )
        return way

    # Each kind of input

    def press(self, press: PersonInput, target: Node) -> None:
        gesture, control = press.facts.gesture, target.control()
        if gesture == "modified" or (control and not control.enabled):
            self._pass_over(press, control)
        elif gesture == "drag":
            self._drag(press, target)
        elif not (self._makes_double(press, target) or self._chooses(press, target)):
            action = press_action(press, target, self._namer)
            if not action.is_doubtful:
                self._drop_moves_of_focus(action, with_arrows=gesture == "key")
            self.add(action)

    def _pass_over(self, press: PersonInput, control: Node | None) -> None:
        self.drop_stray()
        # A link opens in a new tab, which is recorded when it has loaded.
        if control and control.enabled and control.role != "link" and press.facts.has_modifier:
            self.warnings.append("A click with Ctrl, Shift or Alt held has no keyword, and is not recorded.")

    def _drag(self, press: PersonInput, target: Node) -> None:
        if action := drag_action(press, target, self._namer):
            self.add(action)
            return
        self.drop_stray()
        self.warnings.append("That drag is not recorded, because the place where it ended has no name.")

    def _makes_double(self, press: PersonInput, target: Node) -> bool:
        first = self.last
        if press.facts.gesture != "second" or first is None or first.kind is not ActionKind.PRESS:
            return False
        if first.node is None or first.node.handle != target.handle:
            return False
        if not target.editable:
            first.become(ActionKind.SPECIAL_PRESS, "Double Press Element")
        first.reopen(press)
        return True

    def _chooses(self, press: PersonInput, target: Node) -> bool:
        """Whether it is a press on an option, which has become one step with the opening of its list."""
        last = self.last
        if last and last.kind is ActionKind.CHOICE and lists.choose_one_more(last, press, target):
            last.reopen(press)
            return True
        in_this_module = takewhile(lambda action: not action.module, reversed(self.actions))
        opening = lists.opening_actions(in_this_module)
        choice = lists.choice_action(opening, press, target, self._namer) if opening else None
        if choice is None:
            return False
        del self.actions[-len(opening) :]
        self.add(choice)
        return True

    def entry(self, typing: PersonInput, field: Node) -> None:
        action = entry_action(typing, field, self._namer)
        press = self.last
        if press and press.kind is ActionKind.PRESS and strays.only_focused(press, field):
            self.actions.pop()
            action.way = press.way
            action.focused_by = press
        self._drop_moves_of_focus(action)
        self._add_or_correct(action)

    def more_of_entry(self, typing: PersonInput) -> bool:
        """Whether the input is the latest text of the entry that is being typed."""
        action = self.open_action
        if action is None or action.input.facts.screen != typing.facts.screen:
            return False
        action.text, action.ended = typing.facts.text, typing.facts.ended
        return True

    def choice(self, choosing: PersonInput, native_list: Node) -> None:
        options = choosing.facts.options
        if not options:
            self.drop_stray()
            self.warnings.append("A list with nothing chosen has no keyword, and is not recorded.")
            return
        element = self._namer.name([native_list], choosing.screen, Interaction.SELECT)
        takes_several = choosing.facts.takes_several
        keyword = "Select Dropdown Options" if takes_several else "Select Dropdown Option"
        cell = items_cell(options) if takes_several else text_cell(options[0])
        action = PersonAction(ActionKind.CHOICE, choosing, keyword, element, [cell], native_list, options[0])
        self._drop_moves_of_focus(action)
        self._add_or_correct(action)

    def _add_or_correct(self, action: PersonAction) -> None:
        """A field that is filled again at once keeps only its last value."""
        self.drop_stray()
        last = self.last
        is_same_field = last and last.node and action.node and last.node.handle == action.node.handle
        if last and is_same_field and last.kind is action.kind and not (last.keys_after or last.dialog_answer):
            self.actions.pop()
            action.way = action.way or last.way
            # Its name may have gone with its placeholder.
            action.element = last.element
        self.add(action)

    def key(self, keypress: PersonInput, focused: Node) -> None:
        key, last = keypress.facts.key, self.last
        touched = last.node if last else None
        twin = keypress.screen.twin(touched) if touched else None
        is_in_it = twin is not None and contains(twin, focused)
        if last and last.kind is ActionKind.ENTRY and key in _KEYS_IN_TEXT and not last.keys_after:
            last.keys_after = _KEYS_IN_TEXT[key]
            last.reopen(keypress)
            return
        if last and is_in_it and key not in (*_FOCUS_KEYS, "Escape"):
            # The key goes where that press has put the focus.
            last.is_doubtful = False
        if _has_keyword(key):
            action = PersonAction(ActionKind.KEY, keypress, "Press Keycode", cells=[_key_cell(key)], text=key)
            action.is_doubtful = key not in (*_FOCUS_KEYS, "Enter")
            self.add(action)

    def _drop_moves_of_focus(self, action: PersonAction, *, with_arrows: bool = False) -> None:
        """A step names its element, so it needs no keys to get there, unless they have shown or enabled it."""
        while (last := self.last) and action.node:
            earlier = last.screen.twin(action.node)
            if earlier is None or not (earlier.enabled and earlier.laid_out) or last.dialog_answer:
                return
            is_move = last.text in _FOCUS_KEYS or (with_arrows and last.text.startswith("Arrow"))
            if last.kind is not ActionKind.KEY or not is_move:
                last.keys_after = last.keys_after.removesuffix(_KEYS_IN_TEXT["Tab"])
                return
            self.actions.pop()

    def drop_unreadable_keys(self) -> None:
        """Keys that went into a field which cannot be read may be a password."""
        while (last := self.last) and last.kind is ActionKind.KEY and len(last.text) == 1:
            self.actions.pop()
        if last and last.kind is ActionKind.PRESS and last.node and not last.node.control():
            self.actions.pop()
        self.warnings.append("This field cannot be read, so what you type into it is not recorded.")


def _has_keyword(key: str) -> bool:
    try:
        parse_key(_key_cell(key))
    except OpticsError:
        return False
    return True


def _key_cell(key: str) -> str:
    # A bare number is an Android key code.
    return f"<{key}>" if key.isdecimal() else literal(key)
