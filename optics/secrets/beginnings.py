"""Telling the beginning of a secret from an ordinary word that the secret happens to begin with.

A page sees each key of a typed secret, and may repeat what it has so far. But to mask `Welcome` wherever it stands
would both spoil the report and give away `Welcome123`.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from optics.secrets.index import HEAD_LENGTH, Match, TextIndex, lowered

_SHORTEST_ALONE = 6
_LONGEST_GUESSED_WORD = 8
_RECOGNISABLE = 12  # A beginning of this length is no coincidence.
_SERIES = 4  # This many beginnings, each one key longer than the last, are an echo.
_LONGEST_RUN_TOGETHER = 64
_ENDS_IN_ESCAPE = re.compile(r"(%[0-9a-f]{2}|\\[nrt])$", re.IGNORECASE)
_TRAILING_SIGNS = re.compile(r"[\W_]{1,20}$")

Span = tuple[int, int]


def is_cut_secret(match: Match, text: str) -> bool:
    """Drivers and listings cut long text, and with it a secret at its end."""
    if match.length < _RECOGNISABLE:
        return False
    return text.startswith(("…", "..."), match.end) or (match.end == len(text) and not _may_be_words(match))


class TypedBeginnings:
    """The beginnings of the secrets that have been typed."""

    def __init__(self) -> None:
        self._typed = TextIndex()

    def __bool__(self) -> bool:
        return bool(self._typed)

    def add(self, secret: str) -> None:
        self._typed.add(secret)
        # What a page shows that appends the field's value at each key.
        self._typed.add("".join(accumulate(secret[:_LONGEST_RUN_TOGETHER])))

    def spans(self, texts: Sequence[str]) -> list[list[Span]]:
        """Where each text echoes a secret. A series may run through all of them, as through a console's lines."""
        spans: list[list[Span]] = [[] for _ in texts]
        doubtful: list[tuple[int, Match]] = []
        for place, text in enumerate(texts):
            for match in self._typed.matches(text):
                stands_alone = _stands_alone(match, text)
                shortest = _SHORTEST_ALONE if stands_alone else _RECOGNISABLE
                if match.length >= shortest and not _may_be_words(match):
                    spans[place].append(_span(match, text))
                if stands_alone:
                    doubtful.append((place, match))
        if len(doubtful) > 1:
            doubtful += _first_keys(texts, {match.beginning for _, match in doubtful})
            for place, match in _in_series(texts, doubtful):
                spans[place].append(_span(match, texts[place]))
        return spans


def _span(match: Match, text: str) -> Span:
    """A space at its end may well be the text's own."""
    return match.start, match.start + len(text[match.start : match.end].rstrip())


def _may_be_words(match: Match) -> bool:
    found = _TRAILING_SIGNS.sub("", match.value[: match.length])
    following = match.value[len(found) : len(found) + 1]
    if any(map(str.isdigit, found)):
        return False
    is_one_word = found.isalpha() and (found[1:] == found[1:].lower() or found.isupper())
    ends_with_word = not following.isalpha() or (following.isupper() and found[-1:].islower())
    if ends_with_word:
        return is_one_word or len(found) < _RECOGNISABLE
    # `change` may be a word, though `changeme` goes on. `swordfis` leaves too little of `swordfish` to guess.
    return is_one_word and len(found) <= min(_LONGEST_GUESSED_WORD, len(match.value) * 3 / 4)


def _stands_alone(match: Match, text: str) -> bool:
    cuts_word = text[match.end : match.end + 1].isalnum() and match.value[match.length - 1].isalnum()
    return not cuts_word and not (_sign_before(match, text).isalnum() and match.value[0].isalnum())


def _sign_before(match: Match, text: str) -> str:
    """Empty for white space and at the start."""
    before = text[max(0, match.start - 3) : match.start]
    return "%" if _ENDS_IN_ESCAPE.search(before) else before[-1:].strip()


def _first_keys(texts: Sequence[str], beginnings: set[str]) -> Iterator[tuple[int, Match]]:
    """The beginnings that are too short for the index."""
    heads = {beginning[:length] for beginning in beginnings for length in range(1, HEAD_LENGTH)}
    longest_first = "|".join(map(re.escape, sorted(heads, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![^\W_])(?:{longest_first})(?![^\W_])")
    for place, text in enumerate(texts):
        for found in pattern.finditer(lowered(text)):
            yield place, Match(*found.span(), found[0], len(found[0]))


def _in_series(texts: Sequence[str], matches: list[tuple[int, Match]]) -> Iterator[tuple[int, Match]]:
    """An echo stands in the same kind of place each time, such as after `=`, which spares the same word elsewhere."""
    keys = [(_sign_before(match, texts[place]), match.beginning) for place, match in matches]
    seen = set(keys)
    heads = {
        (sign, beginning[:length])
        for sign, beginning in seen
        if all((sign, beginning[:-fewer]) in seen for fewer in range(1, _SERIES))
        for length in range(1, HEAD_LENGTH + 1)
    }
    for (sign, beginning), found in zip(keys, matches, strict=True):
        if (sign, beginning[:HEAD_LENGTH]) in heads:
            yield found
