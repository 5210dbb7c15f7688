"""Controls as a person sees them. A library draws one checkbox or list from many elements, and hides the real field."""

import re
from itertools import islice, takewhile

from optics.screen import TOGGLE_ROLES, Node

_TOGGLE_CLASS = re.compile(r"check-?box|(?<![a-z])(?:switch|radio)(?![a-z])", re.IGNORECASE)
_MOST_PARTS = 30  # In one drawn control.
_PICKER_CLASS = re.compile(r"picke?r|calendar|date-?(?:editor|input)", re.IGNORECASE)
_HIGHEST_WRAPPER = 5
_ROOM_AROUND_LIST = 40  # In pixels, for its border and a label that floats in it.
_TALLEST_FRAME = 120  # In pixels.
_TOUCHING = 8  # In pixels.


def is_field(node: Node) -> bool:
    return node.editable or node.role in TOGGLE_ROLES or node.role == "combobox" or node.tag == "select"


def is_drawn_slider(node: Node) -> bool:
    return node.role == "slider" and not node.editable


def opens_calendar(field: Node) -> bool:
    """Whether it is a text field under which a library shows a calendar or a clock while it has the focus."""
    is_plain = field.tag == "input" and field.attributes.get("type", "text") == "text"
    near = islice(field.lineage(), 3)
    return is_plain and any(_PICKER_CLASS.search(outer.attributes.get("class", "")) for outer in near)


def is_under_its_drawing(node: Node) -> bool:
    """Whether it is the unseen real field of a list or a slider that a person does see."""
    if node.visible or node.tag != "input" or node.role not in ("combobox", "slider") or not node.laid_out:
        return False
    wrappers = islice(node.ancestors(), 3)
    return any(outer.visible and outer.box.height <= _TALLEST_FRAME for outer in wrappers)


def _parts_of(wrapper: Node) -> list[Node] | None:
    """Its descendants, or None if there are too many for one control. A closed list's options do not count."""
    parts = []
    pending = list(wrapper.children)
    while pending:
        part = pending.pop()
        parts.append(part)
        if len(parts) > _MOST_PARTS:
            return None
        if part.tag not in ("select", "ul") and part.role != "listbox":
            pending += part.children
    return parts


# Checkboxes, radio buttons and switches


def toggle_drawn_by(node: Node) -> Node | None:
    """What stands behind a box or a switch that this node draws: its real field, or else its outermost element."""
    if node.role or not (node.clickable or node.tag == "label"):
        return None
    return _field_behind(node) or _styled_as_toggle(node)


def _styled_as_toggle(node: Node) -> Node | None:
    """The element around it whose class says that it is a checkbox, for a library that has no field behind it."""
    without_text = takewhile(lambda outer: not outer.text and not outer.role, islice(node.lineage(), 3))
    styled = [outer for outer in without_text if _TOGGLE_CLASS.search(outer.attributes.get("class", ""))]
    return styled[-1] if styled else None


def _field_behind(node: Node) -> Node | None:
    if toggle := _only_toggle_in(node):
        parts = _parts_of(node) or []
        has_one_caption = sum(bool(part.own_text) for part in (node, *parts)) <= 1
        # A list item may open when it is pressed, and hold a checkbox that does something else.
        is_all_one = node.tag == "label" or not toggle.visible or node.text in ("", toggle.label)
        return toggle if has_one_caption and is_all_one else None
    toggle = _only_toggle_in(node.parent) if node.parent and not node.text else None
    if toggle and (not toggle.visible or _touch(toggle, node)):
        return toggle
    return None


def _only_toggle_in(wrapper: Node) -> Node | None:
    with_roles = [part for part in _parts_of(wrapper) or () if part.is_control and part.role]
    if len(with_roles) == 1 and with_roles[0].role in TOGGLE_ROLES:
        return with_roles[0]
    return None


def _touch(one: Node, other: Node) -> bool:
    first, second = one.box.centre, other.box.centre
    return abs(first.x - second.x) <= _TOUCHING and abs(first.y - second.y) <= _TOUCHING


# Lists to choose from


def opens_list(node: Node) -> bool:
    """Whether it is the part of a drawn list that says so to a screen reader."""
    if node.tag == "select":
        return False
    if node.role == "combobox" or node.attributes.get("aria-haspopup") == "listbox":
        return True
    # Older libraries only make a field that cannot be typed in, and that looks like something to press.
    return node.tag == "input" and (node.role == "listbox" or (node.editable and node.read_only and node.clickable))


def box_of_list(opener: Node) -> Node:
    """The outermost element of the drawn list, which holds its value and its arrow."""
    box = opener
    for outer in islice(opener.ancestors(), _HIGHEST_WRAPPER):
        parts = _parts_of(outer)
        is_one_line = outer.box.height <= max(opener.box.height, 24) + _ROOM_AROUND_LIST
        if parts is None or not is_one_line or outer.role in ("cell", "row", "form", "group", "toolbar"):
            break
        added = [part for part in parts if part is not box and box not in part.ancestors()]
        if any(_is_outside_list(part, box, outer) for part in added) or (outer.own_text and box.text):
            break
        box = outer
    return box


def _is_outside_list(part: Node, box: Node, outer: Node) -> bool:
    """Whether the part is a control or a caption that only stands beside the list."""
    if not part.visible:
        return False
    if part.is_control and part.role:
        return bool(part.text) or is_field(part)
    if not part.own_text:
        return False
    # A value is drawn over or beside the narrow field in which one may type, inside something that takes presses.
    is_in_frame = any(around.clickable or opens_list(around) for around in (outer, *islice(outer.ancestors(), 2)))
    return not (is_in_frame or part.box.overlaps(box.box))


def shown_choice(box: Node) -> str:
    """What the drawn list shows as chosen."""
    parts = [part for part in (box, *box.descendants()) if part.visible and not is_in_label(part, box)]
    return " ".join(filter(None, (part.value or part.own_text for part in parts)))


def is_in_label(part: Node, box: Node) -> bool:
    for outer in part.lineage():
        if outer.tag in ("label", "legend"):
            return True
        if outer is box:
            break
    return False


# Pressing


def surfaces_of(node: Node) -> list[Node]:
    """Where to press a control, the best first. Its real field may be a speck, or lie under its own drawing."""
    if opens_list(node):
        box = box_of_list(node)
        wrappers = [outer for outer in node.lineage() if outer is box or box in outer.ancestors()]
        frame = next((outer for outer in reversed(wrappers) if outer.clickable), wrappers[min(1, len(wrappers) - 1)])
        wide_enough = [outer for outer in wrappers if 2 * outer.box.width >= frame.box.width and outer.box.height > 4]
        return list(dict.fromkeys([*wide_enough, *wrappers]))
    if node.role in TOGGLE_ROLES or toggle_drawn_by(node):
        return [node, *(outer for outer in islice(node.ancestors(), 2) if not outer.text and _touch(outer, node))]
    return [node]
