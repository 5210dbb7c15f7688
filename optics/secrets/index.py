"""`TextIndex`: finding any of many values, or their beginnings, in any case and however their characters are escaped.

The time of a search grows with the length of the text, and hardly with the number of values.
"""

import html
import html.entities
import json
import sys
import threading
from collections.abc import Iterator
from functools import cache
from itertools import compress, count, product
from typing import NamedTuple

from optics.secrets.sorted_values import Entry, SortedValues

HEAD_LENGTH = 3  # A match's first characters are its "head". No shorter value or beginning is found.
_OTHER_SPELLINGS = {" ": {"+", "&nbsp;", "\u00a0"}, "'": {"&apos;", "&#039;"}}
_THIRD_CASE = {"i": "İ", "σ": "ς"}  # A third form of these letters, besides upper and lower case.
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
        self._values = SortedValues()  # By their lowered form, so those with one beginning are neighbours.
        self._beginnings: set[str] = set()  # Those whose heads are known.
        self._heads: set[tuple[str, ...]] = set()  # Every head that a match can have, in every spelling.
        self._lock = threading.Lock()

    def __bool__(self) -> bool:
        return bool(self._values)

    def add(self, value: str) -> None:
        key = lowered(value)
        if len(key) < HEAD_LENGTH:
            return
        with self._lock:
            self._values.add(key, value)
            if key[:HEAD_LENGTH] not in self._beginnings:
                self._beginnings.add(key[:HEAD_LENGTH])
                for spelled in product(*map(_spellings, key[:HEAD_LENGTH])):
                    self._heads.add(tuple("".join(spelled)[:HEAD_LENGTH]))

    def matches(self, text: str) -> list[Match]:
        """Return, for each position in the text, the longest whole value and the longest beginning that start there."""
        if not self._values:
            return []
        text = lowered(text)
        found: list[Match] = []
        last_head = ""
        last_end = 0
        with self._lock:
            for start in self._head_positions(text):
                head = text[start : start + HEAD_LENGTH]
                # In a long run of zeros, `000000` would be found again from each of them.
                if head == last_head and start < last_end:
                    continue
                for match in self._matches_at(text, start):
                    found.append(match)
                    if match.is_whole:
                        last_head = head
                        last_end = match.end
        return found

    def _head_positions(self, text: str) -> Iterator[int]:
        """Return the positions at which a known head starts. Built from iterators, as a Python loop is much slower."""
        shifted_texts = [text[shift:] for shift in range(HEAD_LENGTH)]
        head_at_each_position = zip(*shifted_texts, strict=False)
        is_known = map(self._heads.__contains__, head_at_each_position)
        return compress(count(), is_known)

    def _matches_at(self, text: str, start: int) -> set[Match]:
        """Return the longest whole value and the longest beginning at `start`.

        Every way to read the text is tried, since `%41` may be an escape or a literal part of the value.
        """
        # A reading has found the first `length` characters of an entry, up to `end`. No earlier entry starts so.
        # Each is (length, end, entry), so `max` picks the longest.
        whole = longest = (0, start, self._values.first_from("") or ("", ""))
        readings = [longest]
        followed = set()
        while readings:
            reading = readings.pop()
            if reading in followed:
                continue
            followed.add(reading)
            length, end, entry = reading
            longest = max(longest, reading)
            if len(entry[0]) == length:
                whole = max(whole, reading)
            for width, following in self._continuations(text, end, length, entry):
                readings.append((length + 1, end + width, following))
        return {
            Match(start, end, value, length) for length, end, (_, value) in (whole, longest) if length >= HEAD_LENGTH
        }

    def _continuations(self, text: str, at: int, length: int, entry: Entry) -> Iterator[tuple[int, Entry]]:
        """Yield each way in which the text at `at` spells the next character of a value that starts as `entry` does.

        Each is the width of that spelling in the text, and the first entry that has that character.
        """
        if at == len(text):
            return
        key = entry[0]
        if text[at] not in _ESCAPE_STARTS:
            following = entry if key.startswith(text[at], length) else self._next_after(key[:length], text[at])
            if following and following[0][length] == text[at]:
                yield 1, following
            return
        beginning = key[:length]
        following = entry if len(key) > length else self._next_after(beginning, "\0")
        while following:
            character = following[0][length]
            for spelling in _spellings(character):
                if text.startswith(spelling, at):
                    yield len(spelling), following
            if ord(character) == sys.maxunicode:
                return
            following = self._next_after(beginning, chr(ord(character) + 1))

    def _next_after(self, beginning: str, character: str) -> Entry | None:
        """The first entry with this beginning that goes on with this character, or with a later one."""
        entry = self._values.first_from(beginning + character)
        return entry if entry and entry[0].startswith(beginning) else None


def lowered(text: str) -> str:
    """Return the text in lower case, with the same length. `str.lower` doubles `İ`, and lowers `Σ` by what follows."""
    return text.replace("İ", "i").lower().replace("ς", "σ")


@cache
def _spellings(lower: str) -> frozenset[str]:
    """Return, lowered, each way that a page, an address, JSON or Python may write this character in either case."""
    spellings = {lower}
    for character in {lower, lower.upper(), _THIRD_CASE.get(lower, lower)}:
        is_never_escaped = character.isascii() and character.isalnum()
        if len(character) == 1 and not is_never_escaped:
            spellings.update(map(lowered, _escapes(character)))
    return frozenset(spellings)


def _escapes(character: str) -> set[str]:
    code = ord(character)
    data = character.encode(errors="replace")
    escapes = {html.escape(character), json.dumps(character)[1:-1], ascii(character)[1:-1]}
    escapes |= {"\\" + character, f"\\u{code:04x}", f"\\x{code:02x}", f"&#{code};", f"&#x{code:x};"}
    for percent in ("%", "%25"):  # URL-encoded once, and twice.
        escapes.add("".join(f"{percent}{byte:02x}" for byte in data))
    if entity := html.entities.codepoint2name.get(code):
        escapes.add(f"&{entity};")
    return escapes | _OTHER_SPELLINGS.get(character, set())
