"""Finding any of many texts, or their beginnings, in any case and however their characters are escaped.

A search takes time by the length of what is searched, and hardly by the number of texts.
"""

import html
import html.entities
import json
import threading
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator
from functools import cache
from itertools import compress, count, product
from operator import itemgetter
from typing import NamedTuple

HEAD_LENGTH = 3  # No shorter text or beginning is found.
_OTHER_SPELLINGS = {" ": {"+", "&nbsp;", "\u00a0"}, "'": {"&apos;", "&#039;"}}
_ESCAPE_STARTS = frozenset("%&\\+\u00a0")


class Match(NamedTuple):
    start: int
    end: int
    value: str  # As it was added.
    length: int  # How many of its characters were found.

    @property
    def is_whole(self) -> bool:
        return self.length == len(self.value)

    @property
    def beginning(self) -> str:
        return lowered(self.value[: self.length])


class TextIndex:
    def __init__(self) -> None:
        self._values: dict[str, str] = {}  # By their lowered form.
        self._sorted: list[str] = []  # Lowered, so those with one beginning are neighbours.
        self._heads: set[tuple[str, ...]] = set()  # The characters that a match can start with.
        self._lock = threading.Lock()

    def __bool__(self) -> bool:
        return bool(self._values)

    def add(self, value: str) -> None:
        key = lowered(value)
        with self._lock:
            if len(key) >= HEAD_LENGTH and key not in self._values:
                self._values[key] = value
                insort(self._sorted, key)
                for spelled in product(*map(_spellings, key[:HEAD_LENGTH])):
                    self._heads.add(tuple("".join(spelled)[:HEAD_LENGTH]))

    def matches(self, text: str) -> list[Match]:
        """From each place in the text, the longest whole value and the longest beginning that stand there."""
        if not self._values:
            return []
        text = lowered(text)
        heads = zip(*(text[shift:] for shift in range(HEAD_LENGTH)), strict=False)
        found: list[Match] = []
        last_head, last_end = "", 0
        with self._lock:
            for start in compress(count(), map(self._heads.__contains__, heads)):
                head = text[start : start + HEAD_LENGTH]
                # In a long run of zeros, `000000` would be found again from each of them.
                if head == last_head and start < last_end:
                    continue
                for match in self._matches_at(text, start):
                    found.append(match)
                    if match.is_whole:
                        last_head, last_end = head, match.end
        return found

    def _matches_at(self, text: str, start: int) -> set[Match]:
        """Follows every reading of the text, since `%41` may be an escape or a part of the value."""
        whole = longest = (0, start, 0)
        # Each reading has found `length` characters, up to `end`, of the values from `first` to before `last`.
        readings = [(0, start, 0, len(self._sorted))]
        followed = set()
        while readings:
            length, end, first, last = reading = readings.pop()
            if reading in followed:
                continue
            followed.add(reading)
            longest = max(longest, (length, end, first))
            if len(self._sorted[first]) == length:
                whole = max(whole, (length, end, first))
            for width, low, high in self._continuations(text, end, length, first, last):
                readings.append((length + 1, end + width, low, high))
        return {
            Match(start, end, self._values[self._sorted[place]], length)
            for length, end, place in (whole, longest)
            if length >= HEAD_LENGTH
        }

    def _continuations(self, text: str, at: int, length: int, first: int, last: int) -> Iterator[tuple[int, int, int]]:
        """For each next character of these values that the text spells here: its width, and the values that have it."""
        if at == len(text):
            return
        next_character = itemgetter(slice(length, length + 1))
        if text[at] not in _ESCAPE_STARTS:
            low = bisect_left(self._sorted, text[at], first, last, key=next_character)
            high = bisect_right(self._sorted, text[at], low, last, key=next_character)
            if low < high:
                yield 1, low, high
            return
        while first < last:
            character = next_character(self._sorted[first])
            high = bisect_right(self._sorted, character, first, last, key=next_character)
            for spelling in _spellings(character) if character else ():
                if text.startswith(spelling, at):
                    yield len(spelling), first, high
            first = high


def lowered(text: str) -> str:
    """In lower case, with each character in its place. `İ` would become two, and `Σ` depends on what follows."""
    return text.replace("İ", "i").lower().replace("ς", "σ")


@cache
def _spellings(lower: str) -> frozenset[str]:
    """How a page, an address, JSON or Python may write this character, in either case."""
    cases = {lower, lower.upper(), *{"i": "İ", "σ": "ς"}.get(lower, "")}
    escaped = (each for each in cases if len(each) == 1 and not (each.isascii() and each.isalnum()))
    return frozenset({lower, *(lowered(spelling) for each in escaped for spelling in _escapes(each))})


def _escapes(character: str) -> set[str]:
    code, data = ord(character), character.encode(errors="replace")
    escapes = {html.escape(character), json.dumps(character)[1:-1], ascii(character)[1:-1]}
    escapes |= {"\\" + character, f"\\u{code:04x}", f"\\x{code:02x}", f"&#{code};", f"&#x{code:x};"}
    escapes |= {"".join(f"{percent}{byte:02x}" for byte in data) for percent in ("%", "%25")}
    if entity := html.entities.codepoint2name.get(code):
        escapes.add(f"&{entity};")
    return escapes | _OTHER_SPELLINGS.get(character, set())
