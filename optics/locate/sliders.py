"""Setting a slider that a library draws. Only keys reach the app: a value put into its hidden field may not."""

import math

from optics.drivers.protocol import Driver
from optics.errors import Code, OpticsError, mismatch
from optics.locate.deadline import Deadline
from optics.matching.drawn import is_drawn_slider, is_under_its_drawing
from optics.screen import Node

_ANSWER_SECONDS = 0.5
_SECONDS_TO_SET = 60
_FEW_STEPS = 10


def is_set_by_keys(field: Node) -> bool:
    return is_drawn_slider(field) or (field.role == "slider" and is_under_its_drawing(field))


def spoken_number(driver: Driver, slider: Node) -> str:
    """The number that it shows, where it says so. A slider of options counts them, and shows their own numbers."""
    spoken = driver.attribute_of(slider, "aria-valuetext") or ""
    return spoken if _number(spoken) is not None else ""


def set_slider(driver: Driver, slider: Node, text: str) -> None:
    """Move it with the keys, as a person without a mouse does. Raises unless it ends on this very number."""
    wanted = _number(text.replace(",", ".", 1) if "." not in text else text)
    if wanted is None:
        raise OpticsError(Code.BAD_PARAMETER, f"{slider} takes only a number.")
    names = ("min", "max") if slider.editable else ("aria-valuemin", "aria-valuemax")
    low, high = (_number(driver.attribute_of(slider, name)) for name in names)
    is_out_of_range = low is not None and high is not None and not low <= wanted <= high
    if is_out_of_range and not spoken_number(driver, slider):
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
        driver, slider = self._driver, self._slider
        own = driver.text_of(slider) if slider.editable else driver.attribute_of(slider, "aria-valuenow")
        value = _number(spoken_number(driver, slider) or own)
        if value is None:
            raise OpticsError(Code.FAILED, f"{self._slider} does not say its value. Move it with Drag Element.")
        return value


def _number(text: str | None) -> float | None:
    try:
        number = float(text or "")
    except ValueError:
        return None
    return number if math.isfinite(number) else None
