"""Keys, the mouse and a finger, as the W3C's Perform Actions command takes them."""

import re
from typing import Any

from selenium.webdriver.common.keys import Keys

from optics.screen import Point

InputSource = dict[str, Any]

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

_DOWN, _UP = {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}
_TAP_MS = 50


def chord_parts(key: str) -> list[str]:
    """The modifiers, and then the key, which may itself be `+`."""
    return re.split(r"\+(?=.)", key)


def chord(values: list[str]) -> InputSource:
    strokes = [("keyDown", value) for value in values] + [("keyUp", value) for value in reversed(values)]
    return {"type": "key", "id": "keyboard", "actions": [{"type": kind, "value": value} for kind, value in strokes]}


def typing(text: str) -> InputSource:
    values = text.replace("\r\n", "\n").translate({ord("\n"): Keys.ENTER, ord("\t"): Keys.TAB})
    return chord([]) | {"actions": [stroke for value in values for stroke in chord([value])["actions"]]}


def mouse(point: Point, origin: Any = "viewport", *, click: bool) -> InputSource:
    """With an element as the origin, the point is measured from the middle of its part in view."""
    return _pointer("mouse", [_move(point, 0, origin), *([_DOWN, _UP] if click else [])])


def wheel(point: Point, by: Point) -> InputSource:
    turn = {"type": "scroll", "x": int(point.x), "y": int(point.y), "deltaX": round(by.x), "deltaY": round(by.y)}
    return {"type": "wheel", "id": "wheel", "actions": [turn]}


def tap(point: Point) -> InputSource:
    return _pointer("touch", [_move(point, 0), _DOWN, _pause(_TAP_MS), _UP])


def drag(start: Point, end: Point, milliseconds: int, *, hold_ms: int = 0) -> InputSource:
    """A finger that rests before it lifts leaves the list where it is, and does not fling it."""
    rest = [_pause(hold_ms)] if hold_ms else []
    return _pointer("touch", [_move(start, 0), _DOWN, _move(end, milliseconds), *rest, _UP])


def _pointer(kind: str, actions: list[Any]) -> InputSource:
    return {"type": "pointer", "id": kind, "parameters": {"pointerType": kind}, "actions": actions}


def _move(to: Point, milliseconds: int, origin: Any = "viewport") -> dict[str, Any]:
    return {"type": "pointerMove", "duration": milliseconds, "x": int(to.x), "y": int(to.y), "origin": origin}


def _pause(milliseconds: int) -> dict[str, Any]:
    return {"type": "pause", "duration": milliseconds}
