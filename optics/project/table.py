"""`DataTable`: the columns and rows of a data file of any kind, and finding them in a grid of cells."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from optics import lexicon
from optics.errors import Code, OpticsError, Problem, Source

# In characters, with one more for each cell. A small file can stand for far more, through empty or shared cells.
LARGEST_TABLE = 60_000_000
_UNIT = re.compile(r"[$€£¥₹%]|\([^\d()]{1,8}\)|\[[^\d\[\]]{1,8}\]")
_TOTAL = re.compile(lexicon.TOTAL_ROW_PATTERN, re.IGNORECASE)


class DataRow(NamedTuple):
    line: int  # The CSV line, the sheet's row, or the number of the JSON item.
    cells: list[str]


@dataclass(frozen=True)
class DataTable:
    file: str
    columns: list[str]
    read: Callable[[], Iterator[DataRow]]
    warnings: list[Problem] = field(default_factory=list)  # These are added as the rows are read.

    def rows(self) -> Iterator[DataRow]:
        """Each row, with a cell for each column. A fault in a row is raised when that row is reached."""
        size = 0
        for row in self.read():
            size += len(row.cells) + sum(map(len, row.cells))
            if size > LARGEST_TABLE:
                raise too_large(self.file)
            yield row


def too_large(file: str) -> OpticsError:
    return unreadable(f"its cells are past the limit of {LARGEST_TABLE:,} characters. Split it into several.", file)


def unreadable(message: str, file: str, line: int = 0) -> OpticsError:
    return OpticsError(Code.UNPARSABLE, message, Source(file, line))


class GridHeader:
    """The row of a grid that names its columns. Columns to the left of the first named one are ignored."""

    def __init__(self, row: DataRow, file: str) -> None:
        self._file = file
        self._line = row.line
        self._width = len(row.cells)
        self.places = [place for place, title in enumerate(row.cells) if title]
        self.titles = [row.cells[place] for place in self.places]
        self._unnamed = [place for place in range(self.places[0], self._width) if not row.cells[place]]
        [(commonest, count)] = Counter(self.titles).most_common(1)
        if count > 1:
            raise unreadable(f"two columns are named '{commonest}'. Rename one.", file, row.line)

    def named_cells(self, cells: list[str]) -> list[str]:
        """Return a row's cell in each named column. Raises for a value in a column with no name."""
        if len(cells) == self._width == len(self.places):
            return cells
        for place in (*self._unnamed, *range(self._width, len(cells))):
            if place < len(cells) and cells[place]:
                message = f"column {place + 1} has no name. Name it or, if this row only groups the columns, remove it."
                raise unreadable(message, self._file, self._line)
        return [cells[place] if place < len(cells) else "" for place in self.places]


def noting_odd_ends(rows: Iterator[DataRow], file: str, warnings: list[Problem]) -> Iterator[DataRow]:
    """Pass a grid's rows on, and warn of a first row of units or a last row of totals, which are read as data."""

    def warn(row: DataRow, kind: str) -> None:
        message = f"this row looks like one of {kind}, and is read as data. Remove it if it is no data."
        warning = Problem(message, Source(file, row.line), warning=True)
        if warning not in warnings:
            warnings.append(warning)

    last = None
    for row in rows:
        if last is None and "" in row.cells and all(map(_UNIT.fullmatch, filter(None, row.cells))):
            warn(row, "units")
        last = row
        yield row
    if last and "" in last.cells and _TOTAL.fullmatch(next(filter(None, last.cells), "")):
        warn(last, "totals")


def header_index(widths: list[int], spans_columns: list[bool]) -> int | None:
    """Return the index of the header's line, past any captions above it, or None for a table of one column.

    A line of one cell that spans columns, with separators or as a merged cell, is always a caption.
    """
    filled = [index for index, width in enumerate(widths) if width]
    for position, index in enumerate(filled):
        widths_below = [widths[other] for other in filled[position + 1 :]]
        if widths[index] == 1:
            if not spans_columns[index] and _is_single_column(widths_below):
                return None
        elif not _is_caption(widths, index, widths_below):
            return index
    return None


def _is_single_column(widths: list[int]) -> bool:
    """Whether the table has one column: so few rows have more cells that none of them can be the header."""
    split_rows = sum(width > 1 for width in widths)
    return split_rows < max(2, len(widths) / 2)


def _is_caption(widths: list[int], index: int, widths_below: list[int]) -> bool:
    """Whether this line is followed by an empty line and then by a wider table."""
    return len(widths_below) > 1 and widths[index + 1] == 0 and widths_below[0] > widths[index]
