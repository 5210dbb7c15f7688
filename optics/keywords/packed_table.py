"""Holding a data file's rows in less memory than the file takes on disk."""

import pickle
import zlib
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

from optics.keywords.operators import equality_key
from optics.project.data_tables import DataTable
from optics.secrets import MARK

_BLOCK_SIZE = 20_000
_DIGEST_SIZE = 4

T = TypeVar("T")


class PackedList(Generic[T]):
    """A list in compressed blocks, since a short text takes 60 bytes as an object. It is quick to read in order."""

    def __init__(self, items: Iterable[T], size_of: Callable[[T], int]) -> None:
        self._blocks: list[bytes] = []
        self._starts = [0]  # The position of each block's first item, and then the length.
        self._unpacked: tuple[int, list[T]] = (0, [])  # The block that was read last, after its start.
        block: list[T] = []
        size = 0
        for item in items:
            block.append(item)
            size += size_of(item) + 1
            if size >= _BLOCK_SIZE:
                self._add(block)
                block = []
                size = 0
        self._add(block)

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[T]:
        for number in range(len(self._blocks)):
            yield from self._block(number)

    def __getitem__(self, position: int) -> T:
        start, block = self._unpacked
        if not start <= position < start + len(block):
            number = bisect_right(self._starts, position) - 1
            start, block = self._unpacked = self._starts[number], self._block(number)
        return block[position - start]

    def _add(self, block: list[T]) -> None:
        self._blocks.append(zlib.compress(pickle.dumps(block), level=1))
        self._starts.append(len(self) + len(block))

    def _block(self, number: int) -> list[T]:
        block: list[T] = pickle.loads(zlib.decompress(self._blocks[number]))
        return block


class PackedTable:
    def __init__(self, table: DataTable) -> None:
        self.columns = table.columns
        self.rows = PackedList((row.cells for row in table.rows()), lambda cells: len(cells) + sum(map(len, cells)))
        self._by_column: dict[int, PackedList[str]] = {}
        self._digests: dict[int, bytearray] = {}

    def column(self, place: int) -> PackedList[str]:
        """One column's cells. They are kept, so that a filter does not unpack the other columns each time."""
        if place not in self._by_column:
            self._by_column[place] = PackedList((row[place] for row in self.rows), len)
        return self._by_column[place]

    def rows_like(self, place: int, value: str) -> Iterator[int]:
        """The position of each row whose cell in this column may equal the value, found without reading the others."""
        if place not in self._digests:
            digests = bytearray()
            for row in self.rows:
                digests += _digest(row[place].removeprefix(MARK))
            self._digests[place] = digests
        wanted = _digest(value)
        position = -1
        while (found := self._digests[place].find(wanted, (position + 1) * _DIGEST_SIZE)) >= 0:
            position = found // _DIGEST_SIZE
            yield position


def _digest(text: str) -> bytes:
    return hash(equality_key(text)).to_bytes(8, signed=True)[-_DIGEST_SIZE:]
