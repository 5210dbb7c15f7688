"""Keys, the mouse and a finger, as the W3C's Perform Actions command takes them."""

import re
from collections.abc import Sequence
from typing import Any

from selenium.webdriver.common.keys import Keys

from optics.drivers.protocol import LONG_PRESS_MS
from optics.drivers.web.pointer import MouseStep
from optics.screen import Point

InputSource = dict[str, Any]
PointerActions = Sequence[dict[str, Any]]

KEY_VALUES: dict[str, str] = {
    "ArrowUp": Keys.ARROW_UP,
    "ArrowDown": Keys.ARROW_DOWN,
    "ArrowLeft": Keys.ARROW_LEFT,
    "ArrowRight": Keys.ARROW_RIGHT,
    "Tab": Keys.TAB,
    "Space": " ",
    "Enter": Keys.ENTER,
    "Backspace": Keys.BACKSPACE,
    "PageUp": Keys.PAGE_UP,
    "PageDown": Keys.PAGE_DOWN,
    "Escape": Keys.ESCAPE,
    "Delete": Keys.DELETE,
    "Home": Keys.HOME,
    "End": Keys.END,
    "Insert": Keys.INSERT,
    "Control": Keys.CONTROL,
    "Shift": Keys.SHIFT,
    "Alt": Keys.ALT,
    "Meta": Keys.META,
} | {f"F{number}": getattr(Keys, f"F{number}") for number in range(1, 13)}

_DOWN = {"type": "pointerDown", "button": 0}
_UP = {"type": "pointerUp", "button": 0}
_TAP_MS = 50
# Android takes taps that are less than 40 ms or more than 300 ms apart for two single ones.
_BETWEEN_TAPS_MS = 80
_FRAME_MS = 20
_CARRYING_MS = 800
_BEFORE_DROP_MS = 400


def _pause(milliseconds: int) -> dict[str, Any]:
    return {"type": "pause", "duration": milliseconds}


_TAP = (_DOWN, _pause(_TAP_MS), _UP)
CLICK: PointerActions = (_DOWN, _UP)
RIGHT_CLICK: PointerActions = (_DOWN | {"button": 2}, _UP | {"button": 2})
DOUBLE_CLICK: PointerActions = (*CLICK, *CLICK)
DOUBLE_TAP: PointerActions = (*_TAP, _pause(_BETWEEN_TAPS_MS), *_TAP)
LONG_PRESS: PointerActions = (_DOWN, _pause(LONG_PRESS_MS), _UP)


def chord_parts(key: str) -> list[str]:
    """The modifiers, and then the key, which may itself be `+`."""
    return re.split(r"\+(?=.)", key)


def chord(values: list[str]) -> InputSource:
    return _keyboard(_strokes(values))


def typing(text: str) -> InputSource:
    values = text.replace("\r\n", "\n").translate({ord("\n"): Keys.ENTER, ord("\t"): Keys.TAB})
    strokes = []
    for value in values:
        strokes += _strokes([value])
    return _keyboard(strokes)


def mouse(point: Point, origin: Any = "viewport", then: PointerActions = (), kind: str = "mouse") -> InputSource:
    """Move the mouse, or a pointer of another kind, and then press as asked.

    If `origin` is an element, `point` is relative to the centre of its visible part.
    """
    return _pointer(kind, [_move(point, 0, origin), *then])


def mouse_steps(steps: Sequence[MouseStep]) -> InputSource:
    """The steps, with time for the page to draw after each."""
    actions = []
    for step in steps:
        if isinstance(step, Point):
            actions.append(_move(Point(max(step.x, 0), max(step.y, 0)), 0))
        elif isinstance(step, int):
            actions.append(_pause(step))
        else:
            actions.append(_DOWN if step == "down" else _UP)
        actions.append(_pause(_FRAME_MS))
    return _pointer("mouse", actions)


def wheel(point: Point, by: Point) -> InputSource:
    turn = {"type": "scroll", "x": int(point.x), "y": int(point.y), "deltaX": round(by.x), "deltaY": round(by.y)}
    return {"type": "wheel", "id": "wheel", "actions": [turn]}


def tap(point: Point, how: PointerActions = _TAP) -> InputSource:
    return _pointer("touch", [_move(point, 0), *how])


def carry(start: Point, end: Point) -> InputSource:
    """Hold a finger down until the app lifts what is under it, move, and rest before letting go."""
    lifting = [_move(start, 0), _DOWN, _pause(LONG_PRESS_MS)]
    return _pointer("touch", [*lifting, _move(end, _CARRYING_MS), _pause(_BEFORE_DROP_MS), _UP])


def drag(start: Point, end: Point, milliseconds: int, *, hold_ms: int = 0) -> InputSource:
    """Drag a finger. `hold_ms` pauses before it lifts, so that a list stops there and does not scroll on."""
    actions = [_move(start, 0), _DOWN, _move(end, milliseconds)]
    if hold_ms:
        actions.append(_pause(hold_ms))
    return _pointer("touch", [*actions, _UP])


def _strokes(values: list[str]) -> list[dict[str, str]]:
    """Press the keys in order, and release them in reverse."""
    presses = [{"type": "keyDown", "value": value} for value in values]
    releases = [{"type": "keyUp", "value": value} for value in reversed(values)]
    return presses + releases


def _keyboard(actions: list[dict[str, str]]) -> InputSource:
    return {"type": "key", "id": "keyboard", "actions": actions}


def _pointer(kind: str, actions: list[Any]) -> InputSource:
    return {"type": "pointer", "id": kind, "parameters": {"pointerType": kind}, "actions": actions}


def _move(to: Point, milliseconds: int, origin: Any = "viewport") -> dict[str, Any]:
    return {"type": "pointerMove", "duration": milliseconds, "x": int(to.x), "y": int(to.y), "origin": origin}
