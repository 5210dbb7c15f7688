"""The value of a list or a slider that a library draws, which no field holds."""

from itertools import islice

from optics.drivers.protocol import Driver
from optics.locate.regions import are_alike
from optics.locate.segmented_fields import is_segmented, text_of_segments
from optics.locate.sliders import spoken_number
from optics.matching.drawn import box_of_list, is_drawn_slider, is_field, is_in_label, opens_list
from optics.matching.surroundings import CELL_ROLES
from optics.screen import Node
from optics.words import words_of

_HIGHEST_FRAME = 4  # In ancestors above its field.
_TALLEST_FRAME = 200  # In pixels.


def shown_value(driver: Driver, node: Node) -> str:
    """A field's value or an element's text, and for a drawn control what it shows as chosen."""
    if node.role == "slider" and (number := spoken_number(driver, node)):
        return number
    if is_drawn_slider(node):
        return driver.text_of(node).strip() or driver.attribute_of(node, "aria-valuenow") or ""
    if is_segmented(node):
        return text_of_segments(driver, node)
    if node.role in CELL_ROLES and not node.text:
        # A cell that holds only a field says what the field holds.
        fields = [part for part in node.descendants() if part.editable and part.visible and not part.password]
        node = fields[0] if len(fields) == 1 else node
    text = driver.text_of(node)
    opener = driver.screen().twin(node) if opens_list(node) and not (node.editable and text) else None
    if opener is None:
        return text
    # A frame's own text may be mixed with its label's, or lack what its field holds.
    is_mixed = any(part.tag == "label" or part.editable for part in opener.descendants())
    return ", ".join(chosen_in(opener)) if is_mixed or not text else text


def frame_of(opener: Node) -> Node:
    """What a person sees as the list's field. With several values in it, that may be several lines high."""
    box = box_of_list(opener)
    bordered = next((outer for outer in islice(opener.lineage(), _HIGHEST_FRAME + 1) if outer.bordered), None)
    if bordered is None or bordered.box.height > _TALLEST_FRAME or box not in bordered.descendants():
        return box
    fields = [part for part in bordered.descendants() if part.visible and is_field(part) and part is not opener]
    return box if any(bordered.box.holds(field.box.centre) for field in fields) else bordered


def parts_in_frame(frame: Node) -> list[Node]:
    """The frame and what it shows. Its open list may be inside it in the page, but is drawn outside."""
    parts = []
    pending = [frame]
    while pending:
        part = pending.pop()
        if not part.box.area or frame.box.holds(part.box.centre):
            parts.append(part)
            pending += reversed(part.children)
    return parts


def chosen_in(opener: Node) -> list[str]:
    """The choice that a drawn list shows, or each of several. `opener` is from a whole screen."""
    box = frame_of(opener)
    pieces = [part for part in parts_in_frame(box) if part.visible and _is_choice(part, box)]
    values = [part for part in pieces if part.own_text] or pieces
    texts = [part.value or part.own_text for part in values]
    if all(are_alike(values[0], other) for other in values[1:]):
        return texts
    return [" ".join(texts)]


def _is_choice(part: Node, box: Node) -> bool:
    if not any(map(str.isalnum, part.value or part.own_text)) or is_in_label(part, box):
        return False
    inside = [outer for outer in part.lineage() if outer is box or box in outer.ancestors()]
    return not any(map(_is_placeholder, inside))


def _is_placeholder(node: Node) -> bool:
    """A library may use one element for both, and make it transparent while nothing is chosen."""
    words = words_of(node.attributes.get("class", ""))
    return "placeholder" in words and ("selected" not in words or "transparent" in words)
