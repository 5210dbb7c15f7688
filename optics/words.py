"""How text is compared. `drivers/web/text.js` tidies and folds in the same way."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\W\d_]+|\d+")
# These scripts put no spaces between words, so each character is a boundary.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_LETTER = re.compile(f"[^\\W{_UNSPACED}]")
_INSIDE_NUMBER_BEFORE = re.compile(r"(?<=\d[.,])|(?<=^[-−])|(?<=[\s(][-−])")
_INSIDE_NUMBER_AFTER = re.compile(r"[.,]\d")
_NEGATING = re.compile(r"'t\b")


def tidy(text: str) -> str:
    """The text as a person reads it: one space between words, and nothing invisible."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())


def fold(text: str) -> str:
    """Tidy, with no difference left between cases or between curly and straight quotes."""
    return tidy(text).lower().translate(_STRAIGHT_QUOTES)


def slug(name: str) -> str:
    """The form in which keywords, headers and keys are compared: `Press Element` is `press_element`."""
    return "_".join(name.replace("_", " ").lower().split())


def words_of(text: str) -> list[str]:
    """The lower-case words of a label or an identifier: `signIn_button2` is sign, in, button, 2."""
    return _WORD.findall(_CAMEL_HUMP.sub(" ", text).lower())


def holds_words(text: str, phrase: str) -> bool:
    """Whether the phrase stands in the text as whole words, in any case. `5` is not in `15`, `1.5` or `-5`."""
    text, phrase = fold(text), fold(phrase)
    if not phrase:
        return False
    # Compiling a pattern for each phrase would cost more than the step that checks it.
    start = text.find(phrase)
    while start >= 0 and not (_begins_word(text, start) and _ends_word(text, start + len(phrase))):
        start = text.find(phrase, start + 1)
    return start >= 0


def _begins_word(text: str, start: int) -> bool:
    if start and _LETTER.match(text, start) and _LETTER.match(text, start - 1):
        return False
    return not (text[start].isdigit() and _INSIDE_NUMBER_BEFORE.match(text, start))


def _ends_word(text: str, end: int) -> bool:
    if _LETTER.match(text, end - 1) and (_LETTER.match(text, end) or _NEGATING.match(text, end)):
        return False
    return not (text[end - 1].isdigit() and _INSIDE_NUMBER_AFTER.match(text, end))


def shorten(text: str, limit: int = 80) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, with a leading space, or nothing when no name is near."""
    by_slug = {slug(candidate): candidate for candidate in known}
    near = difflib.get_close_matches(slug(name), by_slug, n=1)
    return f" Did you mean '{by_slug[near[0]]}'?" if near else ""
