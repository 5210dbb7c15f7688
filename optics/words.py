"""Normalising, comparing and shortening text. `drivers/web/text.js` tidies and folds in the same way."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Iterator

# Unicode's default ignorable code points: direction marks, joiners, soft hyphens, variation selectors and the like.
_NO_WIDTH = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_PLAIN_MARKS = str.maketrans("‘’“”‐‑", "''\"\"--") | {ord("…"): "..."}
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\W\d_]+|\d+")


def tidy(text: str) -> str:
    """Return the text as a person reads it: one space between words, and nothing invisible."""
    return " ".join(without_invisible(text).split())


def without_invisible(text: str) -> str:
    """Remove zero-width characters and normalise to NFC."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _NO_WIDTH.sub("", text))


def fold(text: str) -> str:
    """Tidy the text for comparing: also lower case, with straight quotes, plain hyphens and three dots."""
    return tidy(text).lower().translate(_PLAIN_MARKS)


def slug(name: str) -> str:
    """Return the form in which keywords, headers and keys are compared: `Press Element` is `press_element`."""
    return "_".join(name.replace("_", " ").lower().split())


def words_of(text: str) -> list[str]:
    """Split a label or an identifier into lower-case words: `signIn_button2` is sign, in, button, 2."""
    return _WORD.findall(_CAMEL_HUMP.sub(" ", text).lower())


def holds_words(text: str, phrase: str) -> bool:
    """Whether the text contains the phrase as whole words, in any case. `5` is not in `15`, `1.5` or `-5`."""
    return next(_whole_word_spans(fold(phrase), _folded_cells(text)), None) is not None


def holds_unspaced_part(text: str, phrase: str) -> bool:
    """Whether the phrase is found, but only inside a script without spaces, where it may be part of a longer word."""
    from optics.word_edges import is_guessed_edge

    text = _folded_cells(text)
    spans = list(_whole_word_spans(fold(phrase), text))
    return bool(spans) and all(is_guessed_edge(text, start) or is_guessed_edge(text, end) for start, end in spans)


def stands_alone(before: str, text: str, after: str) -> bool:
    """Whether an element's text is whole, and not part of a word, number or address that goes on before or after it."""
    if not before and not after:
        return True
    from optics.word_edges import is_element_edge

    line = before + text + after
    return is_element_edge(line, len(before)) and is_element_edge(line, len(before) + len(text))


def _folded_cells(text: str) -> str:
    """Fold the text but keep the tabs between a row's cells, since the digits of two cells are not one number."""
    cells = map(fold, text.split("\t"))
    return "\t".join(filter(None, cells))


def _whole_word_spans(phrase: str, text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each occurrence of the phrase that begins and ends at a word's edge."""
    if not phrase:
        return
    spaced = text.replace("\t", " ")
    start = spaced.find(phrase)
    while start >= 0:
        # Imported late, since most texts do not hold the phrase at all and the rules take a while to load.
        from optics.word_edges import is_word_edge

        end = start + len(phrase)
        if is_word_edge(text, start) and is_word_edge(text, end):
            yield start, end
        start = spaced.find(phrase, start + 1)


def shorten(text: str, limit: int = 80) -> str:
    if len(text) <= limit:
        return text
    return text[: limit - 1].rstrip() + "…"


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Return " Did you mean 'x'?" to append to an error, or "" when no known name is close."""
    by_slug = {slug(candidate): candidate for candidate in known}
    near = difflib.get_close_matches(slug(name), by_slug, n=1)
    if not near:
        return ""
    return f" Did you mean '{by_slug[near[0]]}'?"
