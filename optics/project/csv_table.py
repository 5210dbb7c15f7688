"""CSV as spreadsheets and people save it: rows of trimmed cells that know their place in the file."""

import csv
import io
import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, islice
from pathlib import Path
from typing import NamedTuple

from optics.errors import Code, OpticsError, Source
from optics.project.encoding import Decoder, composed, read_text
from optics.words import plural

SEPARATORS = ",;\t|"
# A header must be among this many first lines.
HEADER_LINES = 100
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)


class CsvRow(NamedTuple):
    line: int
    cells: list[str]  # Trimmed, with no empty ones trailing.
    start: int
    end: int  # After the line end.
    fault: str = ""

    @property
    def empty(self) -> bool:
        """A code fence, pasted along with the table, holds nothing either."""
        return not self.fault and (not self.cells or self.cells in (["```"], ["```csv"]))


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]  # Each as wide as the header.
    separator: str = ","


def lines_of(text: str) -> list[str]:
    # `splitlines` would also split at form feeds and the like, which a cell may hold.
    return io.StringIO(text, newline="").readlines()


def separators_of(text: str) -> str:
    declared = _DECLARED_SEPARATOR.match(text)
    return declared[1] if declared and declared[1] not in '"\r ' else SEPARATORS


def cells_of(line: str, separator: str) -> list[str]:
    return next(rows_of([line], separator)).cells


def rows_of(lines: list[str], separator: str, first: int = 0) -> Iterator[CsvRow]:
    """Every row from the line with index `first` on, empty ones included."""
    offsets = [0, *accumulate(map(len, lines))]
    reader = csv.reader(islice(lines, first, None), delimiter=separator, skipinitialspace=True)
    start = first
    while start < len(lines):
        try:
            cells = [composed(cell.strip()) for cell in next(reader)]
        except csv.Error:
            fault = (
                f"a quote is never closed, or a cell is longer than the limit of {csv.field_size_limit():,} characters."
            )
            yield CsvRow(start + 1, [], offsets[start], offsets[-1], fault)
            return
        end = first + reader.line_num
        if end - start > 1:
            cells = [re.sub(r"\r\n?", "\n", cell) for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        fault = _quoting_fault("".join(lines[start:end]), separator)
        yield CsvRow(start + 1, cells, offsets[start], offsets[end], fault)
        start = end


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    between = re.escape(separator)
    return re.compile(rf' *+(?:"(?:[^"]++|"")*+"[^\S{between}]*+|(?!")[^{between}]*+)(?={between}|\Z)')


def raw_cells(row: str, separator: str) -> list[str] | None:
    """The cells of a row with their quotes and padding, or None when its quotes are out of order."""
    row, cells, at = row.rstrip("\r\n"), [], 0
    while at <= len(row):
        cell = _cell_pattern(separator).match(row, at)
        if cell is None:
            return None
        cells.append(cell[0])
        at = cell.end() + 1
    return cells


def _quoting_fault(row: str, separator: str) -> str:
    # The csv module either drops stray quotes and swallows the rows after them, or refuses padded cells too.
    if '"' not in row or raw_cells(row, separator) is not None:
        return ""
    return (
        "a cell opens a quote that does not close at its end. "
        'Put the whole cell in quotes and double those inside it: """Save"" button".'
    )


def width_fault(row: CsvRow, header: CsvRow, separator: str) -> str:
    if len(row.cells) <= len(header.cells):
        return ""
    return (
        f"this row has {len(row.cells)} cells, but the header has {plural(len(header.cells), 'column')}. "
        f"If a cell holds {separator!r}, put that cell in double quotes; otherwise add a column to the header."
    )


def read_table(path: Path, name: str | None = None, decoder: Decoder | None = None) -> Table:
    """A data file's header and rows, as text. `name` is what errors call it."""
    name = name or path.name
    text = read_text(path, name, decoder)
    lines = lines_of(text)
    separator, first = _data_layout(lines[:HEADER_LINES], text)
    header, *rows = [row for row in rows_of(lines, separator, first) if not row.empty] or [CsvRow(0, [], 0, 0)]
    named = [index for index, title in enumerate(header.cells) if title]
    titles = [header.cells[index] for index in named]
    if not titles:
        raise OpticsError(Code.UNPARSABLE, header.fault or "the file is empty. Give it a header row.", Source(name))
    if len(set(titles)) < len(titles):
        twice = next(title for title in titles if titles.count(title) > 1)
        raise OpticsError(Code.UNPARSABLE, f"two columns are named '{twice}'. Rename one.", Source(name, header.line))
    for row in (header, *rows):
        if fault := row.fault or width_fault(row, header, separator):
            raise OpticsError(Code.UNPARSABLE, fault, Source(name, row.line))
    padded = [row.cells + [""] * (len(header.cells) - len(row.cells)) for row in rows]
    for column in range(named[0], len(header.cells)):
        if not header.cells[column] and any(cells[column] for cells in padded):
            message = f"column {column + 1} has no name. Name it or, if this row only groups the columns, remove it."
            raise OpticsError(Code.UNPARSABLE, message, Source(name, header.line))
    return Table(titles, [[cells[index] for index in named] for cells in padded], separator)


def _data_layout(lines: list[str], text: str) -> tuple[str, int]:
    """The separator under which most rows fit a header, and the index of that header's line."""
    skipped = 1 if _DECLARED_SEPARATOR.match(text) else 0
    separators = separators_of(text)
    best, layout = (0, 0), (separators[0], skipped)
    for separator in separators:
        widths = [len(cells_of(line, separator)) for line in lines[skipped:]]
        header = _header_index(widths, [separator in line for line in lines[skipped:]])
        if header is not None:
            score = (sum(2 <= width <= widths[header] for width in widths[header:]), widths[header])
            if score > best:
                best, layout = score, (separator, skipped + header)
    return layout


def _header_index(widths: list[int], separated: list[bool]) -> int | None:
    """The first row that is no title, or None for a table of one column."""
    filled = [index for index, width in enumerate(widths) if width]
    for place, index in enumerate(filled):
        below = [widths[other] for other in filled[place + 1 :]]
        if widths[index] == 1:
            # An unpadded word above uneven rows heads a single column, some of whose values hold a separator.
            if not separated[index] and sum(width > 1 for width in below) < max(2, len(below) / 2):
                return None
            continue
        set_apart = len(below) > 1 and widths[index + 1] == 0 and below[0] > widths[index]
        if not set_apart:
            return index
    return None
