"""Finding again the part of a control that was pressed. A row that takes presses may hold text that does more."""

from optics.matching.labels import Likeness, likeness
from optics.matching.surroundings import LONGEST_TEXT
from optics.screen import TOGGLE_ROLES, Node

_PRESSED_AS_A_WHOLE = TOGGLE_ROLES | {"button", "link", "tab", "menuitem", "option"}


def part_to_press(part: str, control: Node) -> Node | None:
    """The node in the control that has the text `part`, or the control if that is all one. None if it is gone."""
    if node := _descendant_saying(part, control):
        return node
    if control.role in _PRESSED_AS_A_WHOLE or part in control.own_text:
        return control
    return None


def _descendant_saying(text: str, control: Node) -> Node | None:
    """The first visible node inside the control with this text, or else with a rewording of it."""
    inside = [node for node in control.descendants() if node.visible and node.text]
    reworded = []
    for node in inside:
        alike = likeness(text, node.text[:LONGEST_TEXT])
        if alike is Likeness.SAME:
            return node
        # Reworded text counts only while a press on it still reaches this control.
        if alike is Likeness.REWORDED and node.control() is control:
            reworded.append(node)
    return reworded[0] if reworded else None
