"""Parsing a locator into its kind and its value, and writing text as a locator."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache

from optics.errors import Code, OpticsError
from optics.lexicon import TEST_ID_ATTRIBUTES


class Kind(StrEnum):
    TEXT = "text"
    OCR_TEXT = "text_only"
    IMAGE = "image"
    CSS = "css"
    XPATH = "xpath"
    ATTRIBUTE = "attribute"
    LABEL = "label"
    PLACEHOLDER = "placeholder"
    ROLE = "role"
    NATIVE_CLASS = "class"
    ROW = "row"
    SECTION = "in"
    COLUMN = "column"
    NEAR = "near"


IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp")
# The kinds that name a part of the screen by a text in it or beside it.
PLACE_KINDS = (Kind.ROW, Kind.SECTION, Kind.COLUMN, Kind.NEAR)
WHOLE_TEXT = "whole"

_PLACE_PREFIXES = {f"{kind}=": kind for kind in PLACE_KINDS}
_PREFIXES = {
    "css=": Kind.CSS,
    "xpath=": Kind.XPATH,
    "label=": Kind.LABEL,
    "placeholder=": Kind.PLACEHOLDER,
    "role=": Kind.ROLE,
}
_ATTRIBUTE_PREFIXES = {"id=": "id", "id:": "id"} | {f"{name}=": name for name in TEST_ID_ATTRIBUTES}
_ALL_PREFIXES = ("text=", "text_only:", *_PREFIXES, *_ATTRIBUTE_PREFIXES, *_PLACE_PREFIXES)

_TAGS = (
    "a|abbr|address|article|aside|audio|b|blockquote|body|button|canvas|caption|code|dd|details|dialog|div|dl|dt|em|"
    "fieldset|figcaption|figure|footer|form|h[1-6]|header|html|i|iframe|img|input|label|legend|li|main|menu|nav|ol|"
    "optgroup|option|output|p|path|pre|progress|section|select|small|span|strong|summary|svg|table|tbody|td|textarea|"
    "tfoot|th|thead|time|tr|ul|video"
)
_CSS_START = re.compile(rf"[.#][^\W\d]|(?:{_TAGS})(?:\[[\w-]|[#.][^\W\d])")
_ATTRIBUTE_SELECTOR = re.compile(
    r"""\[\s*[a-zA-Z_][\w:-]*\s*(?:[~|^$*]?=\s*(?:"[^"]*"|'[^']*'|[\w-]+)(?:\s+[is])?\s*)?\]"""
)
_COMPOUND = re.compile(rf"(?:\*|{_TAGS}|[a-z]\w*(?:-\w+)+)?(?:[.#][\w-]+|::?[\w-]+(?:\(\))?|\0)*")
_ROLE = re.compile(r"""([a-zA-Z]+)\s*(?:\[\s*name\s*=\s*(".*"|'.*'|[^\]"']*?)(?:(?<=["'])\s*[is])?\s*\])?""", re.DOTALL)
_SURELY_SELECTOR = re.compile(
    r"^\(*\.?//|^/html\b|^android\.(?:widget|view|webkit)\.|^XCUI|\[[\w@-]+[~|^$*]?=|:[a-z-]+\("
)
_POSITION = re.compile(r"\[\s*\d+\s*\]|position\(\)|last\(\)|:(?:nth|first|last)-")
# The end of a path as an inspector copies it where each element is the only one of its kind: `div > p > a.more`.
_BARE_STEPS = re.compile(r"(?:> ?[\w.*-]+ ?){2}$|(?:/[\w*-]+){2}$")

_QUOTED = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_ARROWS = r"(?<!>)>>(?!>)"
# In a selector any quotes may hold arrows. In words only those around the whole value do, since O'Brien opens none.
_SELECTOR_AND_REST = re.compile(rf"""((?:{_QUOTED}|[^"'])+?){_ARROWS}(.+)""", re.DOTALL)
_WORDS_AND_REST = re.compile(rf"([\w-]+=(?:\s*(?:{_QUOTED})\s*(?=>>|$))?+.*?){_ARROWS}(.+)", re.DOTALL)
# What Playwright's own chains have after `css=... >>`, and ours do not.
_PLAYWRIGHT_STEP = re.compile(rf"""(?:nth|visible)=|internal:|\.\.|["']|(?:{_TAGS})(?:$|:\S|\s*>)""")


@dataclass(frozen=True)
class Locator:
    """In a chain such as `row=Acme >> Edit`, the kind, value and qualifier are those of the last part."""

    written: str
    kind: Kind
    value: str
    # The attribute of an ATTRIBUTE locator, the role of a ROLE locator, or WHOLE_TEXT for a place in quotes.
    qualifier: str = ""
    parts: tuple["Locator", ...] = ()  # Empty unless it is a chain.

    @property
    def every_part(self) -> tuple["Locator", ...]:
        return self.parts or (self,)

    @property
    def scopes(self) -> tuple["Locator", ...]:
        return self.parts[:-1]

    @property
    def last(self) -> "Locator":
        return self.every_part[-1]

    @property
    def is_scoped(self) -> bool:
        return bool(self.parts) or self.kind in PLACE_KINDS

    @property
    def is_wording(self) -> bool:
        """Whether `value` is something that a person reads on the screen."""
        return self.kind in (Kind.TEXT, Kind.OCR_TEXT, Kind.LABEL, Kind.PLACEHOLDER, Kind.ROLE)

    @property
    def is_positional(self) -> bool:
        """Whether it names a place in the page, and so finds whatever has moved there."""
        if self.parts:
            return any(part.is_positional for part in self.parts)
        if self.kind not in (Kind.XPATH, Kind.CSS):
            return False
        return _POSITION.search(self.value) is not None or _BARE_STEPS.search(self.value) is not None

    @property
    def is_surely_selector(self) -> bool:
        """Whether it has a selector's prefix, or a form that no page shows as text."""
        return has_locator_prefix(self.written) or _SURELY_SELECTOR.search(self.written) is not None

    def as_text(self) -> "Locator":
        """Return it as a text locator, for a value such as `#A1001` that only looks like a selector."""
        return Locator(self.written, Kind.TEXT, self.written)

    def ending_in_text(self) -> "Locator":
        """Like `as_text`, for the last part of a chain."""
        return replace(chained([*self.scopes, self.last.as_text()]), written=self.written)

    def unchained(self) -> "Locator | None":
        """A chain as one locator, where that makes sense too: a text with arrows in it, or Playwright's selector."""
        if not self.parts:
            return None
        first, second = self.parts[:2]
        is_text = first.kind in (Kind.TEXT, Kind.LABEL, Kind.PLACEHOLDER) and not has_locator_prefix(second.written)
        is_playwrights = first.kind is Kind.CSS and all(map(_is_known_to_playwright, self.parts))
        return _classify(self.written) if is_text or is_playwrights else None

    def __str__(self) -> str:
        return self.written


class InvalidLocator(OpticsError):
    """A selector that the browser or the device cannot read."""


def has_locator_prefix(cell: str) -> bool:
    return cell.startswith(_ALL_PREFIXES)


@lru_cache(maxsize=4096)
def parse_locator(written: str) -> Locator:
    parts = [_classify(part) for part in split_chain(written)]
    for part in parts:
        if not part.value.strip() and part.kind is not Kind.ROLE:
            raise OpticsError(Code.BAD_PARAMETER, f"the locator '{part}' is empty. Write what to look for.")
    if parts[-1].kind in PLACE_KINDS and parts[-1].written.endswith(">>"):
        raise OpticsError(Code.BAD_PARAMETER, f"'{written}' ends in >>. Write what to look for after it.")
    return replace(chained(parts), written=written)


def split_chain(written: str) -> list[str]:
    """The parts of `row=Acme >> Edit`. Arrows divide only after a part with a prefix, so `Home >> Billing` is whole."""
    parts = []
    while has_locator_prefix(written):
        is_selector = written.startswith(("css=", "xpath=", "role="))
        found = (_SELECTOR_AND_REST if is_selector else _WORDS_AND_REST).fullmatch(written)
        rest = found[2].strip() if found else ""
        if not found or not rest or (written.startswith("css=") and _PLAYWRIGHT_STEP.match(rest)):
            break
        parts.append(found[1].strip())
        written = rest
    return [*parts, written]


def chained(locators: Sequence[Locator]) -> Locator:
    """One locator that looks for each of these inside the one before."""
    if len(locators) == 1:
        return locators[0]
    parts = tuple(_as_part(part) for locator in locators for part in locator.every_part)
    last = parts[-1]
    return Locator(" >> ".join(map(str, parts)), last.kind, last.value, last.qualifier, parts)


def _as_part(locator: Locator) -> Locator:
    if locator.kind is Kind.OCR_TEXT:
        raise OpticsError(Code.BAD_PARAMETER, f"'{locator}' is found by sight, which has no scopes. Use text= here.")
    # In a row, `photo.png` is a file's name.
    return locator.as_text() if locator.kind is Kind.IMAGE else locator


def _is_known_to_playwright(part: Locator) -> bool:
    if part.kind is Kind.TEXT:
        return part.written.startswith("text=")
    return part.kind in (Kind.CSS, Kind.XPATH, Kind.ROLE, Kind.ATTRIBUTE)


def _classify(written: str) -> Locator:
    """Return the locator by the first rule that fits. A value that fits none is text."""
    if written.startswith("text="):
        return Locator(written, Kind.TEXT, _unquoted(written.removeprefix("text=")))
    if written.startswith("text_only:"):
        return Locator(written, Kind.OCR_TEXT, written.removeprefix("text_only:").strip())
    if written.startswith(tuple(_PLACE_PREFIXES)):
        return _place(written)
    if written.lower().endswith(IMAGE_SUFFIXES):
        return Locator(written, Kind.IMAGE, written)
    if written.startswith(("/", "(")):
        return Locator(written, Kind.XPATH, written)
    if locator := _by_prefix(written):
        return locator
    if written.startswith(("android.", "XCUI")):
        return Locator(written, Kind.NATIVE_CLASS, written)
    if _CSS_START.match(written) or _is_css_with_attribute(written):
        return Locator(written, Kind.CSS, written)
    return Locator(written, Kind.TEXT, written)


def _place(written: str) -> Locator:
    prefix, _, value = written.partition("=")
    # A word processor or a spreadsheet turns the quotes into curly ones.
    text = _unquoted(re.sub(r"^\s*[“„](.*)[”“]\s*$", r'"\1"', value))
    qualifier = "" if text == value.strip() else WHOLE_TEXT
    return Locator(written, Kind(prefix), text, qualifier)


def _by_prefix(written: str) -> Locator | None:
    """Read a locator such as `css=...`, `label=...` or `id=...`."""
    for prefix, kind in _PREFIXES.items():
        if written.startswith(prefix):
            value = written.removeprefix(prefix).strip()
            if kind is Kind.ROLE:
                return _role(written, value)
            if kind in (Kind.CSS, Kind.XPATH):
                return Locator(written, kind, value)
            return Locator(written, kind, _unquoted(value))
    for prefix, attribute in _ATTRIBUTE_PREFIXES.items():
        if written.startswith(prefix):
            return Locator(written, Kind.ATTRIBUTE, _unquoted(written.removeprefix(prefix)), attribute)
    return None


def _is_css_with_attribute(written: str) -> bool:
    """Whether it is a selector like `form [name=q]`. Only real tags count, so that `Download [PDF]` stays text."""
    # Each `[...]` becomes a NUL and each `(...)` is emptied, so that the spaces inside them split nothing.
    simplified, attribute_count = _ATTRIBUTE_SELECTOR.subn("\0", written)
    if not attribute_count:
        return False
    simplified = re.sub(r"\([^()]*\)", "()", simplified)
    compounds = re.split(r"[\s>+~,]+", simplified.strip())
    return all(_COMPOUND.fullmatch(compound) for compound in compounds)


def _role(written: str, value: str) -> Locator:
    parts = _ROLE.fullmatch(value)
    if not parts:
        message = f"cannot read the locator '{written}'. Write it as role=button or role=button[name=\"Save\"]."
        raise OpticsError(Code.BAD_PARAMETER, message)
    role, name = parts.groups(default="")
    return Locator(written, Kind.ROLE, _unquoted(name), role.lower())


def _unquoted(value: str) -> str:
    value = value.strip()
    inside = re.fullmatch(r"""(["'])((?:\\.|(?!\1)[^\\])*)\1""", value, re.DOTALL)
    if not inside:
        return value
    return re.sub(r"""\\(["'\\])""", r"\1", inside[2])


def quoted(text: str) -> str:
    """Return the text in double quotes, as CSS and `role=` read it back."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def text_locator(text: str) -> str:
    """Return a locator that finds this text, even when it looks like a path, a selector or a file name."""
    if _reads_as_plain_text(text):
        return text
    return f"text={quoted(text)}"


def with_prefix(prefix: str, text: str) -> str:
    """Return a locator such as `row=Acme Ltd`, with quotes only if the text would be misread without them."""
    needs_quotes = re.search(r"""^\s*["'“„]|>>|>$|\|""", text)
    return f"{prefix}={quoted(text) if needs_quotes else text}"


def _reads_as_plain_text(text: str) -> bool:
    # In a step, `@:` marks a secret and `name=` a named parameter.
    # After a scope's arrows, one more would be taken for a part of them.
    if text.startswith(("@:", ">")) or "=" in text:
        return False
    try:
        locator = _classify(text)
    except OpticsError:
        return False
    return locator.kind is Kind.TEXT and locator.value == text


def xpath_string(text: str) -> str:
    """Return the text as an XPath string. XPath has no escapes, so one with both kinds of quote needs `concat`."""
    if "'" not in text:
        return f"'{text}'"
    if '"' not in text:
        return f'"{text}"'
    pieces = [f"'{piece}'" for piece in text.split("'")]
    arguments = """, "'", """.join(pieces)
    return f"concat({arguments})"
