"""What a press or a drag means: which keyword, and which element."""

from itertools import islice, takewhile

from optics.locate.anchored import LONGEST_NAME, is_plain_text
from optics.locate.query import Interaction
from optics.locate.regions import contains
from optics.locate.rows import row_around
from optics.locate.sections import titles_around
from optics.locator import text_locator, with_prefix
from optics.matching.drawn import toggle_drawn_by
from optics.record.actions import ActionKind, PersonAction
from optics.record.inputs import PersonInput
from optics.record.naming import NamedElement, RecordingNamer
from optics.screen import TOGGLE_ROLES, Node, Point, Screen
from optics.variables import literal
from optics.words import fold

_PARTS_TRIED = 3
_LARGEST_ICON = 48  # In pixels.
# The arrow in one of these does something else than its words do.
_ROLES_WITH_PARTS = ("", "treeitem")


def press_action(press: PersonInput, target: Node, namer: RecordingNamer) -> PersonAction:
    toggle = _toggle_under(press, target)
    if toggle and press.facts.gesture != "right":
        return _toggle_action(press, toggle, target, namer)
    control = target.control()
    element = pressed_element(target, press.screen, namer)
    action = PersonAction(ActionKind.PRESS, press, "Press Element", element, node=target)
    if press.facts.gesture == "right":
        action.become(ActionKind.SPECIAL_PRESS, "Right Press Element")
    elif target.tag == "canvas":
        across, down = press.facts.offset
        action.kind = ActionKind.SPECIAL_PRESS
        action.cells = [f"offset_x={across:.0f}", f"offset_y={down:.0f}"]
    else:
        action.is_doubtful = control is None or control.editable
    return action


def pressed_element(
    target: Node, screen: Screen, namer: RecordingNamer, interaction: Interaction = Interaction.PRESS
) -> NamedElement:
    control = target.control()
    if control and control.editable:
        return namer.name([control], screen, interaction)
    whole = _icon_around(target) if not control or control.role in _ROLES_WITH_PARTS else None
    whole = whole or (control if control and (control.role or not target.own_text) else target)
    # "Issues" outlasts "Issues 3", a card is known by its title, and nobody sees a screen reader's words.
    texts = [part for part in texts_in(whole) if part.control() is control]
    has_other_words = bool(texts) and fold(whole.wording) != fold(texts[0].text)
    parts = [*texts[:_PARTS_TRIED], whole] if has_other_words and control else [whole, *texts[:1], whole]

    def fits(found: Node) -> bool:
        is_its_wrapper = contains(found, whole) and found.text == whole.text != ""
        return (contains(whole, found) or is_its_wrapper) and found.control() is control

    return namer.name(parts, screen, interaction, fits)


def hovered_locator(node: Node, following: PersonInput, namer: RecordingNamer) -> str:
    """The screen has the menu open already, and a menu that is inside the node has added its words to the node's."""
    target = following.target
    if node.own_text and target and contains(node, target):
        return literal(text_locator(node.own_text))
    return pressed_element(node, following.screen, namer, Interaction.HOVER).locator


def texts_in(outer: Node) -> list[Node]:
    parts = (part for part in (outer, *outer.descendants()) if part.visible)
    return [part for part in parts if any(map(str.isalpha, part.own_text))]


def _icon_around(target: Node) -> Node | None:
    """The outermost element of the picture that was pressed, if it was a small one with no words."""

    def is_icon(node: Node) -> bool:
        return not node.text and max(node.box.width, node.box.height) <= _LARGEST_ICON

    layers = list(takewhile(is_icon, target.lineage()))
    with_a_name = (layer for layer in layers if layer.name or layer.clickable)
    return next(with_a_name, layers[-1] if layers else None)


def _toggle_under(press: PersonInput, target: Node) -> Node | None:
    control = target.control()
    nearest = [press.node(press.facts.labelled), control, toggle_drawn_by(control or target)]
    return next((node for node in nearest if node and node.role in TOGGLE_ROLES and node.checked is not None), None)


def _toggle_action(press: PersonInput, toggle: Node, target: Node, namer: RecordingNamer) -> PersonAction:
    label = next((outer for outer in target.lineage() if outer.tag == "label"), target)
    parts = [toggle, *texts_in(label)[:1], toggle if toggle.visible else target]

    def fits(found: Node) -> bool:
        return found is toggle or contains(label, found)

    element = namer.name(parts, press.screen, Interaction.TOGGLE, fits)
    action = PersonAction(ActionKind.TOGGLE, press, "Press Radio Button", element, node=toggle)
    if "radio" not in toggle.role:
        action.keyword = "Set Checkbox"
        action.cells = ["off" if toggle.checked else "on"]
    return action


def confirm_toggle(action: PersonAction, after: Screen) -> None:
    """Set Checkbox fails unless the box stays and changes. One that has not is pressed, as the person pressed it."""
    if action.node is None or action.kind is not ActionKind.TOGGLE or not action.cells:
        return
    twin = after.twin(action.node)
    if twin is None or not twin.visible or twin.checked == action.node.checked:
        action.keyword = "Press Checkbox"
        action.cells = []


def drag_action(press: PersonInput, target: Node, namer: RecordingNamer) -> PersonAction | None:
    """None if it was dropped on nothing that has a name."""
    start = target.box.moved(Point(*press.facts.offset))
    point = start.moved(Point(*press.facts.drop)).centre
    under = [node for node in press.screen.nodes if node.on_screen and node.box.holds(point)]
    dropped_on = next((node for node in reversed(under) if not contains(target, node)), None)
    place = _drop_place(dropped_on, target, press.screen, namer) if dropped_on else None
    if place is None:
        return None
    dragged = _row_named(target, press.screen, namer, Interaction.PRESS) if not _icon_around(target) else None
    element = dragged or pressed_element(target, press.screen, namer)
    return PersonAction(ActionKind.DRAG, press, "Drag Element", element, [place.locator], target, is_doubtful=True)


def _row_named(node: Node, screen: Screen, namer: RecordingNamer, interaction: Interaction) -> NamedElement | None:
    row = row_around(node, may_be_lone=False)
    texts = [text for part in row for text in texts_in(part) if is_plain_text(text)]
    locators = [with_prefix("row", text.text) for text in texts[:_PARTS_TRIED]]
    return next(namer.finding(locators, screen, interaction, lambda found: found in row), None)


def _drop_place(node: Node, dragged: Node, screen: Screen, namer: RecordingNamer) -> NamedElement | None:
    """The row that it was dropped on, or else the column."""
    row = _row_named(node, screen, namer, Interaction.SCROLL)
    if row and contains(row.node, dragged):
        row = None
    # A board's columns repeat as rows do.
    is_column = row is not None and row.node.box.height > row.node.box.width
    if row and not is_column:
        return row
    titles = [*(text.text for text in texts_in(node)[:1]), *islice(titles_around(node), _PARTS_TRIED)]
    sections = [with_prefix("in", title) for title in titles if len(title) <= LONGEST_NAME]

    def is_its_place(found: Node) -> bool:
        return (contains(found, node) or contains(node, found)) and not contains(found, dragged)

    section = next(namer.finding(sections, screen, Interaction.SCROLL, is_its_place), None)
    return section or row or namer.readable_name([node], screen, Interaction.SCROLL)
