"""Telling the beginning of a secret from an ordinary word that the secret happens to begin with.

A page sees each key of a typed secret, and may show or log what it has so far. But masking `Welcome` everywhere
would both spoil the report and give away `Welcome123`.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from optics.secrets.index import HEAD_LENGTH, Match, TextIndex, lowered

_SHORTEST_ALONE = 6  # A beginning of this length is masked if it is not part of a longer word.
_LONGEST_GUESSED_WORD = 8
_RECOGNISABLE = 12  # A beginning of this length is no coincidence.
_SERIES = 4  # This many beginnings, each one key longer than the last, show that a page is repeating the typing.
_LONGEST_RUN_TOGETHER = 64
_ENDS_IN_ESCAPE = re.compile(r"(%[0-9a-f]{2}|\\[nrt])$", re.IGNORECASE)
_TRAILING_SIGNS = re.compile(r"[\W_]{1,20}$")

Span = tuple[int, int]


def is_cut_secret(match: Match, text: str) -> bool:
    """Whether the match is a secret whose end was cut off, as happens when drivers and listings shorten long text."""
    if match.length < _RECOGNISABLE:
        return False
    if text.startswith(("…", "..."), match.end):
        return True
    return match.end == len(text) and not _may_be_words(match)


class TypedBeginnings:
    """The beginnings of the secrets that have been typed."""

    def __init__(self) -> None:
        self._typed = TextIndex()

    def __bool__(self) -> bool:
        return bool(self._typed)

    def add(self, secret: str) -> None:
        self._typed.add(secret)
        # A page that appends the field's value at each key shows `abc` as `aababc`.
        self._typed.add("".join(accumulate(secret[:_LONGEST_RUN_TOGETHER])))

    def spans(self, texts: Sequence[str]) -> list[list[Span]]:
        """Return, for each text, the spans that show the beginning of a typed secret.

        A series of growing beginnings may run through all the texts, as through a console's lines.
        """
        spans: list[list[Span]] = [[] for _ in texts]
        series_candidates: list[tuple[int, Match]] = []  # With the index of each one's text.
        for index, text in enumerate(texts):
            for match in self._typed.matches(text):
                stands_alone = _stands_alone(match, text)
                shortest = _SHORTEST_ALONE if stands_alone else _RECOGNISABLE
                if match.length >= shortest and not _may_be_words(match):
                    spans[index].append(_span(match, text))
                if stands_alone:
                    series_candidates.append((index, match))
        for index, match in _series_among(texts, series_candidates):
            spans[index].append(_span(match, texts[index]))
        return spans


def _span(match: Match, text: str) -> Span:
    """Return the match's span without trailing spaces, which may well belong to the surrounding text."""
    found = text[match.start : match.end]
    return match.start, match.start + len(found.rstrip())


def _may_be_words(match: Match) -> bool:
    """Whether the part of the secret that was found could be ordinary text."""
    found = _TRAILING_SIGNS.sub("", match.value[: match.length])
    if any(map(str.isdigit, found)):
        return False
    next_in_secret = match.value[len(found) : len(found) + 1]
    is_one_word = found.isalpha() and (found[1:] == found[1:].lower() or found.isupper())
    ends_at_camel_hump = next_in_secret.isupper() and found[-1:].islower()
    if not next_in_secret.isalpha() or ends_at_camel_hump:
        return is_one_word or len(found) < _RECOGNISABLE
    # The match ends inside a word of the secret. `change` from `changeme` may be ordinary text, but `swordfis` gives
    # away nearly all of `swordfish`.
    return is_one_word and len(found) <= min(_LONGEST_GUESSED_WORD, len(match.value) * 3 / 4)


def _stands_alone(match: Match, text: str) -> bool:
    """Whether the match neither starts nor ends in the middle of a word."""
    ends_inside_word = text[match.end : match.end + 1].isalnum() and match.value[match.length - 1].isalnum()
    if ends_inside_word:
        return False
    starts_inside_word = _character_before(match, text).isalnum() and match.value[0].isalnum()
    return not starts_inside_word


def _character_before(match: Match, text: str) -> str:
    """Return the character before the match: "%" for any escape, and "" for white space or the text's start."""
    before = text[max(0, match.start - 3) : match.start]
    if _ENDS_IN_ESCAPE.search(before):
        return "%"
    return before[-1:].strip()


def _short_beginnings(texts: Sequence[str], beginnings: set[str]) -> Iterator[tuple[int, Match]]:
    """Find the first one or two characters of these beginnings, as whole words. `TextIndex` finds nothing so short."""
    prefixes: set[str] = set()
    for beginning in beginnings:
        prefixes.update(beginning[:length] for length in range(1, HEAD_LENGTH))
    longest_first = "|".join(map(re.escape, sorted(prefixes, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![^\W_])(?:{longest_first})(?![^\W_])")
    for index, text in enumerate(texts):
        for found in pattern.finditer(lowered(text)):
            yield index, Match(*found.span(), found[0], len(found[0]))


def _series_among(texts: Sequence[str], candidates: list[tuple[int, Match]]) -> Iterator[tuple[int, Match]]:
    """Yield the matches that belong to a series of beginnings that grow key by key, such as `w`, `we`, `wel`, `welc`.

    Every match in a series must follow the same character, such as `=`, so that the same word elsewhere is not masked.
    """
    if len(candidates) < 2:
        return
    beginnings = {match.beginning for _, match in candidates}
    matches = [*candidates, *_short_beginnings(texts, beginnings)]
    keys = [(_character_before(match, texts[index]), match.beginning) for index, match in matches]
    seen = set(keys)
    series_starts: set[tuple[str, str]] = set()
    for before, beginning in seen:
        if all((before, beginning[:-fewer]) in seen for fewer in range(1, _SERIES)):
            series_starts.update((before, beginning[:length]) for length in range(1, HEAD_LENGTH + 1))
    for (before, beginning), found in zip(keys, matches, strict=True):
        if (before, beginning[:HEAD_LENGTH]) in series_starts:
            yield found
