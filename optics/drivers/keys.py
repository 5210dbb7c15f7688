"""Keys by one name on every driver: the web's `KeyboardEvent.key`, with a few more for phones."""

import re
from string import ascii_lowercase, digits

from optics.errors import Code, OpticsError
from optics.words import did_you_mean

ANDROID_CODES: dict[str, int] = {
    "AndroidHome": 3,
    "Back": 4,
    "ArrowUp": 19,
    "ArrowDown": 20,
    "ArrowLeft": 21,
    "ArrowRight": 22,
    "VolumeUp": 24,
    "VolumeDown": 25,
    "Power": 26,
    ",": 55,
    ".": 56,
    "Tab": 61,
    "Space": 62,
    "Enter": 66,
    "Backspace": 67,
    "-": 69,
    "=": 70,
    "/": 76,
    "ContextMenu": 82,
    "Search": 84,
    "PageUp": 92,
    "PageDown": 93,
    "Escape": 111,
    "Delete": 112,
    "Home": 122,
    "End": 123,
    "Insert": 124,
    "AppSwitch": 187,
}
ANDROID_CODES |= {digit: 7 + place for place, digit in enumerate(digits)}
ANDROID_CODES |= {letter: 29 + place for place, letter in enumerate(ascii_lowercase)}
ANDROID_CODES |= {f"F{number}": 130 + number for number in range(1, 13)}

PHONE_KEYS = frozenset({"AndroidHome", "VolumeUp", "VolumeDown", "Power", "Search", "AppSwitch"})
# A code with no name above is passed on to Android as `Android:<code>`.
UNNAMED_CODE = "Android:"

_BY_CODE = {code: key for key, code in ANDROID_CODES.items()} | {23: "Enter", 160: "Enter"}
_ARROWS = {side: f"Arrow{side.title()}" for side in ("up", "down", "left", "right")}
_BY_NAME = {key.lower(): key for key in ANDROID_CODES} | _ARROWS
_BY_NAME |= {"return": "Enter", "esc": "Escape", "del": "Delete", "menu": "ContextMenu"}
# Keys by Android's KEYCODE_ names, some of which differ from the web's: KEYCODE_DEL is Backspace.
_BY_CONSTANT = _BY_NAME | {f"dpad{side}": key for side, key in _ARROWS.items()}
_BY_CONSTANT |= {"home": "AndroidHome", "del": "Backspace", "forwarddel": "Delete", "dpadcenter": "Enter"}
_BY_CONSTANT |= {"movehome": "Home", "moveend": "End"}
_MODIFIERS = {"ctrl": "Control", "control": "Control", "shift": "Shift", "alt": "Alt", "meta": "Meta", "cmd": "Meta"}

# HTML's own tags, such as <del> and <menu>, are left out so that markup can be typed.
_IN_TEXT = "enter|return|tab|backspace|delete|escape|esc|space|up|down|left|right|home|end|page_?up|page_?down|back"
KEY_IN_TEXT = re.compile(f"<({_IN_TEXT})>", re.IGNORECASE)


def parse_key(written: str) -> str:
    """The key that an Android code, a key's name or a chord such as `Ctrl+A` stands for."""
    if written.isdecimal():
        return _BY_CODE.get(int(written), f"{UNNAMED_CODE}{int(written)}")
    chord = written.strip().removeprefix("<").removesuffix(">") or written
    *held, last = re.split(r"\+(?=.)", chord)
    if len(last) != 1:
        key = _key_named(last)
    elif held:
        key = last.lower()
    else:
        key = last
    modifiers = [_MODIFIERS.get(modifier.strip().lower(), "") for modifier in held]
    if key is None or not all(modifiers):
        fix = did_you_mean(last, ANDROID_CODES) or " Use a name such as Enter, or an Android code such as 66."
        raise OpticsError(Code.BAD_PARAMETER, f"unknown key '{written}'.{fix}")
    return "+".join([*modifiers, key])


def _key_named(written: str) -> str | None:
    name = re.sub(r"[\s_]", "", written).lower()
    if name.startswith("keycode"):
        return _BY_CONSTANT.get(name.removeprefix("keycode"))
    return _BY_NAME.get(name)


def split_keys(text: str) -> tuple[str, list[tuple[str, str]]]:
    """The text before the first `<key>`, then each key with the text that follows it."""
    first, *rest = KEY_IN_TEXT.split(text)
    keys = [parse_key(name) for name in rest[::2]]
    texts_after = rest[1::2]
    return first, list(zip(keys, texts_after, strict=True))
