"""Which nodes a listing has: each control once, without the parts that draw it, and each text whole."""

from optics.locate.drawn_values import frame_of, parts_in_frame
from optics.locate.nearness import whole_value
from optics.matching.drawn import is_under_its_drawing, opens_list
from optics.screen import ROW_ROLES, Node, Screen

_MOST_LETTERS_IN_UNIT = 3


def listable_nodes(screen: Screen) -> list[Node]:
    shown = [node for node in screen.nodes if node.visible or is_under_its_drawing(node)]
    controls = [node for node in shown if node.is_control]
    drawings = _drawings_of(controls)
    wrappers = _wrappers_of(controls)
    listed = []
    for node in shown:
        if node in drawings:
            continue
        if node.is_control and node not in wrappers:
            listed.append(node)
        elif _has_content(node) and not _is_said_by_control(node, wrappers):
            listed.append(whole_value(node) if _is_piece_of_number(node) else node)
    return list(dict.fromkeys(listed))


def _drawings_of(controls: list[Node]) -> set[Node]:
    """The parts that show a field's value, which its own row gives."""
    drawings: set[Node] = set()
    for field in controls:
        if opens_list(field) and field.tag == "input":
            parts = parts_in_frame(frame_of(field))
            drawings.update(part for part in parts if _is_only_drawing(part))
        elif field.editable:
            drawings.update(part for part in field.descendants() if part.role not in ("button", "link"))
    return drawings


def _is_only_drawing(part: Node) -> bool:
    return part.role == "img" or (bool(part.text) and not part.role and part.tag != "label")


def _wrappers_of(controls: list[Node]) -> set[Node]:
    """What listens for presses around real controls, as a framework's root, a row and a checkbox's label do."""
    with_roles = (control for control in controls if control.role or control.tag == "a")
    around = {outer for control in with_roles for outer in control.ancestors() if outer.clickable}
    cells = {control for control in controls if control.role in ("cell", "gridcell")}
    return cells | {outer for outer in around if not outer.role or outer.role in (*ROW_ROLES, "dialog")}


def _has_content(node: Node) -> bool:
    return bool(node.own_text or (node.role == "img" and node.name))


def _is_said_by_control(node: Node, wrappers: set[Node]) -> bool:
    control = node.control()
    return control is not None and control not in wrappers and node.text in control.wording


def _is_piece_of_number(node: Node) -> bool:
    return bool(node.text) and sum(map(str.isalpha, node.text)) <= _MOST_LETTERS_IN_UNIT
