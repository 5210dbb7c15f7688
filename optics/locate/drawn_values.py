"""The value of a list or a slider that a library draws, which no field holds."""

import math
from itertools import islice

from optics.drivers.protocol import Driver
from optics.errors import Code, OpticsError, mismatch
from optics.locate.deadline import Deadline
from optics.locate.regions import are_alike, last_words_of_classes
from optics.locate.segmented_fields import is_segmented, text_of_segments
from optics.matching.drawn import box_of_list, is_drawn_slider, is_field, is_in_label, opens_list
from optics.matching.surroundings import CELL_ROLES
from optics.screen import Node

_ANSWER_SECONDS = 0.5
_SECONDS_TO_SET = 60
_FEW_STEPS = 10
_HIGHEST_FRAME = 4  # In ancestors above its field.
_TALLEST_FRAME = 200  # In pixels.


def shown_value(driver: Driver, node: Node) -> str:
    """A field's value or an element's text, and for a drawn control what it shows as chosen."""
    if is_drawn_slider(node):
        return driver.attribute_of(node, "aria-valuenow") or driver.text_of(node)
    if is_segmented(node):
        return text_of_segments(driver, node)
    if node.role in CELL_ROLES and not node.text:
        # A cell that holds only a field says what the field holds.
        fields = [part for part in node.descendants() if part.editable and part.visible and not part.password]
        node = fields[0] if len(fields) == 1 else node
    text = driver.text_of(node)
    if text or not opens_list(node):
        return text
    opener = driver.screen().twin(node)
    return ", ".join(chosen_in(opener)) if opener else text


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
    return not any("placeholder" in last_words_of_classes(outer) for outer in inside)


def set_slider(driver: Driver, slider: Node, text: str) -> None:
    """Move it with the keys, as a person without a mouse does. Raises unless it ends on this very number."""
    wanted = _number(text.replace(",", ".", 1) if "." not in text else text)
    if wanted is None:
        raise OpticsError(Code.BAD_PARAMETER, f"{slider} takes only a number.")
    low, high = (_number(driver.attribute_of(slider, f"aria-value{end}")) for end in ("min", "max"))
    if low is not None and high is not None and not low <= wanted <= high:
        raise OpticsError(Code.FAILED, f"{slider} goes from {low:g} to {high:g}, so it cannot be set to {wanted:g}.")
    driver.focus(slider)
    keys = _SliderKeys(driver, slider, wanted)
    keys.move()
    if not keys.has_arrived:
        raise mismatch(f"{slider} does not stop at this number", f"{wanted:g}", f"{keys.value:g}")


class _SliderKeys:
    def __init__(self, driver: Driver, slider: Node, wanted: float) -> None:
        self._driver = driver
        self._slider = slider
        self._wanted = wanted
        self._deadline = Deadline(_SECONDS_TO_SET)
        self.value = self._read()

    @property
    def has_arrived(self) -> bool:
        return math.isclose(self.value, self._wanted, abs_tol=1e-9)

    def move(self) -> None:
        # Up and down mean the same in a right-to-left page, where left and right do not.
        for arrows in (("ArrowUp", "ArrowDown"), ("ArrowRight", "ArrowLeft")):
            if step := self._press(*arrows):
                if abs(self._wanted - self.value) > _FEW_STEPS * step:
                    self._approach("PageUp", "PageDown")
                self._approach(*arrows)
                break
        self._driver.settle()
        self.value = self._read()

    def _approach(self, more: str, less: str) -> None:
        """Press until the next press would not bring it nearer."""
        while self._deadline.remaining:
            step = self._press(more, less)
            if not step or abs(self._wanted - self.value) <= step / 2:
                return

    def _press(self, more: str, less: str) -> float:
        """How far one press towards the number has moved it."""
        if self.has_arrived:
            return 0
        before = self.value
        self._driver.press_key(more if self._wanted > before else less)
        for _ in Deadline(_ANSWER_SECONDS).polls():
            self.value = self._read()
            if self.value != before:
                break
        return abs(self.value - before)

    def _read(self) -> float:
        value = _number(self._driver.attribute_of(self._slider, "aria-valuenow"))
        if value is None:
            raise OpticsError(Code.FAILED, f"{self._slider} does not say its value. Move it with Drag Element.")
        return value


def _number(text: str | None) -> float | None:
    try:
        number = float(text or "")
    except ValueError:
        return None
    return number if math.isfinite(number) else None
