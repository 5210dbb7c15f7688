"""Finds the element that a step is about, when its locator ends on a part, a label or a wrapper of it."""

from itertools import islice

from optics.matching import attributes
from optics.matching.drawn import opens_list
from optics.matching.screen_index import ScreenIndex
from optics.matching.traits import Purpose, is_value
from optics.screen import Node

_HIGHEST_LABEL = 5  # In ancestors above what it holds.


def element_to_match(node: Node, index: ScreenIndex, purpose: Purpose) -> Node:
    """The element that a step on this node is about: a value itself, or else the control that a press reaches."""
    if is_value(node, purpose):
        return node
    if drawn := _control_drawn_by(node, index, purpose):
        return drawn
    control = node.control()
    if control and (control is node or not index.is_backdrop(control)):
        return control
    return _control_filling(node, index) or node


def _control_drawn_by(node: Node, index: ScreenIndex, purpose: Purpose) -> Node | None:
    """The list, checkbox or field of which the node is a part or the label."""
    control = node.control()
    is_own_button = control is not None and control.role in ("button", "link") and not opens_list(control)
    if node in index.drawn_lists and purpose in (Purpose.PRESS, Purpose.SELECT):
        # Only a press on a list's own Clear button is about that button.
        return (
            None
            if is_own_button and control in index.drawn_lists and purpose is Purpose.PRESS
            else index.drawn_lists[node]
        )
    if purpose is Purpose.SELECT and (inside := [each for each in index.list_boxes if index.contains(node, each)]):
        return inside[0] if len(inside) == 1 else None
    if purpose not in (Purpose.PRESS, Purpose.SELECT):
        return None
    label = next((outer for outer in islice(node.lineage(), _HIGHEST_LABEL) if outer.tag == "label"), None)
    if label and not (control and control.role and index.contains(label, control)):
        field = index.field_of_label(label)
        if field and field.visible:
            return index.drawn_lists.get(field, field)
    return index.drawn_toggles.get(control) if control else None


def _control_filling(wrapper: Node, index: ScreenIndex) -> Node | None:
    """The only control inside the wrapper, if it has all of the wrapper's text or, with no text, is at its centre."""
    inside = index.within(index.control_positions, wrapper)
    if len(inside) != 1:
        return None
    control = index.nodes[inside[0]]
    if not control.visible or attributes.holds_value(control) or control.text != wrapper.text:
        return None
    if wrapper.text or control.box.holds(wrapper.box.centre):
        return control
    return None
