"""`SortedValues`: values in the order of their keys, in little more memory than their characters take."""

from bisect import bisect_left, bisect_right
from functools import lru_cache

# UTF-8 has neither byte, and sorts as its characters do.
_AFTER_KEY = b"\xfe"
_AFTER_ENTRY = b"\xff"
_BLOCK_ENTRIES = 64

Entry = tuple[str, str]  # A key and its value.


class SortedValues:
    """A column of a data file may hold a million secrets, and each would take 60 bytes more as an object."""

    def __init__(self) -> None:
        self._starts = [""]  # Each block holds the keys from its start up to the next block's.
        self._blocks = [b""]  # Their entries are in the order in which they were added.
        self._unpacked = lru_cache(maxsize=256)(_unpacked)

    def __bool__(self) -> bool:
        return bool(self._blocks[0])

    def add(self, key: str, value: str) -> None:
        """Add the value, unless its key has one."""
        at = bisect_right(self._starts, key) - 1
        start = _encoded(key) + _AFTER_KEY
        if _AFTER_ENTRY + start in _AFTER_ENTRY + self._blocks[at]:
            return
        self._blocks[at] += start + (b"" if value == key else _encoded(value)) + _AFTER_ENTRY
        if self._blocks[at].count(_AFTER_ENTRY) >= _BLOCK_ENTRIES:
            self._split(at)

    def first_from(self, key: str) -> Entry | None:
        """The first key that is not before this one, with its value."""
        at = bisect_right(self._starts, key) - 1
        for block in self._blocks[at : at + 2]:
            entries = self._unpacked(block)
            place = bisect_left(entries, (key, ""))
            if place < len(entries):
                return entries[place]
        return None

    def _split(self, at: int) -> None:
        entries = sorted(self._blocks[at].split(_AFTER_ENTRY)[:-1], key=lambda entry: entry.partition(_AFTER_KEY)[0])
        half = len(entries) // 2
        self._blocks[at : at + 1] = [_AFTER_ENTRY.join([*part, b""]) for part in (entries[:half], entries[half:])]
        self._starts.insert(at + 1, _decoded(entries[half].partition(_AFTER_KEY)[0]))


def _unpacked(block: bytes) -> list[Entry]:
    entries = (entry.split(_AFTER_KEY) for entry in block.split(_AFTER_ENTRY)[:-1])
    return sorted((_decoded(key), _decoded(value or key)) for key, value in entries)


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _decoded(data: bytes) -> str:
    return data.decode(errors="surrogatepass")
