"""Writing the presses in a list that the app draws as one choice."""

from collections.abc import Iterable, Sequence
from itertools import islice

from optics.keywords.drawn_lists import option_around
from optics.keywords.several_options import is_checkbox, is_marked
from optics.locate.drawn_values import chosen_in, frame_of, parts_in_frame
from optics.locate.nearness import whole_value
from optics.locate.query import Interaction
from optics.locate.regions import contains
from optics.matching.drawn import opens_list
from optics.record.actions import ActionKind, PersonAction
from optics.record.cells import items_cell, text_cell
from optics.record.inputs import PersonInput
from optics.record.naming import RecordingNamer
from optics.record.presses import texts_in
from optics.screen import Node, Screen
from optics.words import fold

_HIGHEST_FRAME = 5


def list_opened_by(action: PersonAction) -> Node | None:
    """The field of the drawn list that the action pressed or typed into."""
    node = action.node
    if node is None or action.kind not in (ActionKind.PRESS, ActionKind.ENTRY) or action.keys_after:
        return None
    return list_around(node)


def opening_actions(latest_first: Iterable[PersonAction]) -> list[PersonAction]:
    """The press and the typing in one list's field that these actions end with, in their order."""
    opening: list[PersonAction] = []
    for action in latest_first:
        field = list_opened_by(action)
        later = list_opened_by(opening[0]) if opening else field
        if field is None or later is None or field.handle != later.handle:
            break
        opening.insert(0, action)
        if action.kind is ActionKind.PRESS:
            break
    return opening


def list_around(node: Node) -> Node | None:
    """The field of the drawn list whose frame the node is in."""
    for outer in islice(node.lineage(), _HIGHEST_FRAME):
        fields = [part for part in (outer, *outer.descendants()) if opens_list(part)]
        if fields:
            return fields[0] if node in parts_in_frame(frame_of(fields[0])) else None
    return None


def option_pressed(target: Node, screen_before_opening: Screen) -> Node | None:
    """The element with the option's text, if the target is in an option that opening the list has shown."""
    option = _option_of(target)
    texts = [part for part in (option, *option.descendants()) if part.visible and part.own_text]
    earlier = screen_before_opening.twin(option)
    if not texts or option.editable or (earlier and earlier.visible and earlier.on_screen):
        return None
    return whole_value(next(iter(texts_in(option)), texts[0]))


def _option_of(node: Node) -> Node:
    """Some libraries mark their options in no way."""
    return option_around(node) or node.control() or node


def choice_action(
    opening: Sequence[PersonAction], press: PersonInput, target: Node, namer: RecordingNamer
) -> PersonAction | None:
    """One action for the press or typing that opened a list, and the press on an option. None if they are not that."""
    first = opening[0].focused_by or opening[0]
    field = list_opened_by(opening[0])
    field = first.screen.twin(field) if field else None
    option = option_pressed(target, first.screen)
    if field is None or option is None or not _is_only_one_called(option):
        return None
    # A field with suggestions may have led to another page, or to a dialog with controls of its own.
    is_marked_as_option = option_around(target) is not None
    control = target.control()
    if press.screen.twin(field) is None or not (is_marked_as_option or (control and not control.role)):
        return None
    # Select Dropdown Option searches for the option's own text, which another search may not have found.
    searches = [action.text for action in opening if action.kind is ActionKind.ENTRY]
    if not all(fold(search) in fold(option.text) for search in searches[-1:]):
        return None
    frame = frame_of(field)
    fields = [part for part in (frame, *frame.descendants()) if opens_list(part)] or [field]
    element = namer.name(fields, first.screen, Interaction.SELECT, lambda found: contains(frame, found))
    cells = [text_cell(option.text)]
    action = PersonAction(ActionKind.CHOICE, first.input, "Select Dropdown Option", element, cells, field)
    action.text, action.way, action.ended = option.text, first.way, press.facts.ended
    _choose_several(action, press, target)
    return action


def _is_only_one_called(option: Node) -> bool:
    """Two people may share a name, and only the lines under it tell them apart."""
    around = _option_of(option)
    siblings = around.parent.children if around.parent else []
    namesakes = [other for other in siblings if any(text.text == option.text for text in texts_in(other)[:1])]
    return len(namesakes) < 2


def choose_one_more(choice: PersonAction, press: PersonInput, target: Node) -> bool:
    """Whether the press is on a further option of a list that takes several, and has become part of the choice."""
    return choice.open_list is not None and _choose_several(choice, press, target)


def _choose_several(choice: PersonAction, press: PersonInput, target: Node) -> bool:
    """The keyword takes back every other option, so it is used only where all that are chosen can be seen."""
    option = option_around(target)
    box = _list_of_several(option) if option else None
    field = press.screen.twin(choice.node) if choice.node else None
    if box is None or field is None:
        return False
    options = {part: texts_in(part)[0].text for part in box.descendants() if part.role == "option" and texts_in(part)}
    chosen = [text for other, text in options.items() if is_marked(other) != (other is option)]
    shown = {text for value in chosen_in(field) for text in value.split(", ")}
    has_unlisted = choice.open_list is None and shown - {field.value, *options.values()}
    if not chosen or has_unlisted:
        return False
    choice.keyword = "Select Dropdown Options"
    choice.cells = [items_cell(chosen)]
    choice.open_list = box
    return True


def _list_of_several(option: Node) -> Node | None:
    box = next((outer for outer in option.ancestors() if outer.role == "listbox"), None)
    has_checkbox = any(part.visible and is_checkbox(part) for part in option.descendants())
    return box if box and (has_checkbox or box.attributes.get("aria-multiselectable") == "true") else None


def closes_list_of(choice: PersonAction, action: PersonAction) -> bool:
    """Select Dropdown Options closes its list by itself."""
    box = action.screen.twin(choice.open_list) if choice.open_list else None
    if box is None or not box.visible or choice.node is None or choice.module:
        return False
    if action.kind is ActionKind.KEY:
        return action.text == "Escape"
    if action.kind is not ActionKind.PRESS or action.node is None:
        return False
    field = list_opened_by(action)
    return action.node.control() is None if field is None else field.handle == choice.node.handle
