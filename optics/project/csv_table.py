"""Parsing CSV as spreadsheets and people save it, into rows of trimmed cells that know their position in the file."""

import csv
import io
import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, islice, zip_longest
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
    start: int  # An offset into the file's text.
    end: int  # After the line end.
    fault: str = ""  # The error message, if the row is malformed.

    @property
    def empty(self) -> bool:
        """Whether the row has no cells, or is a Markdown code fence that was pasted along with the table."""
        if self.fault:
            return False
        return self.cells in ([], ["```"], ["```csv"])


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]  # Each as wide as the header.
    separator: str = ","


def lines_of(text: str) -> list[str]:
    # `splitlines` would also split at form feeds and the like, which a cell may hold.
    return io.StringIO(text, newline="").readlines()


def separators_of(text: str) -> str:
    """Return the separators to try: the one that a `sep=;` first line declares, or else all the usual ones."""
    declared = _DECLARED_SEPARATOR.match(text)
    if declared and declared[1] not in '"\r ':
        return declared[1]
    return SEPARATORS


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
    """Return the cells of a row with their quotes and padding, or None when a quote is misplaced."""
    row = row.rstrip("\r\n")
    cells = []
    at = 0
    while at <= len(row):
        cell = _cell_pattern(separator).match(row, at)
        if cell is None:
            return None
        cells.append(cell[0])
        at = cell.end() + 1
    return cells


def _quoting_fault(row: str, separator: str) -> str:
    """Return an error message for a misplaced quote, and otherwise "".

    The csv module cannot tell: by default it drops stray quotes and swallows the rows after them, and in strict
    mode it refuses padded cells too.
    """
    if '"' not in row or raw_cells(row, separator) is not None:
        return ""
    return (
        "a cell opens a quote that does not close at its end. "
        'Put the whole cell in quotes and double those inside it: """Save"" button".'
    )


def width_fault(row: CsvRow, header: CsvRow, separator: str) -> str:
    """Return an error message if the row has more cells than the header, and otherwise ""."""
    if len(row.cells) <= len(header.cells):
        return ""
    return (
        f"this row has {len(row.cells)} cells, but the header has {plural(len(header.cells), 'column')}. "
        f"If a cell holds {separator!r}, put that cell in double quotes; otherwise add a column to the header."
    )


def read_table(path: Path, name: str | None = None, decoder: Decoder | None = None) -> Table:
    """Read a data file's header and rows, as text. `name` is what errors call it."""
    name = name or path.name
    text = read_text(path, name, decoder)
    lines = lines_of(text)
    separator, first = _data_layout(lines[:HEADER_LINES], text)
    filled_rows = [row for row in rows_of(lines, separator, first) if not row.empty]
    header, *rows = filled_rows or [CsvRow(0, [], 0, 0)]
    titles = _titles(header, name)
    _refuse_faulty_rows(header, rows, separator, name)
    _refuse_unnamed_columns(header, rows, name)
    return Table(titles, [_named_cells(header, row) for row in rows], separator)


def _titles(header: CsvRow, file: str) -> list[str]:
    """Return the names of the columns. Raises if there are none, or one is repeated."""
    titles = [title for title in header.cells if title]
    if not titles:
        raise OpticsError(Code.UNPARSABLE, header.fault or "the file is empty. Give it a header row.", Source(file))
    if len(set(titles)) < len(titles):
        repeated = next(title for title in titles if titles.count(title) > 1)
        message = f"two columns are named '{repeated}'. Rename one."
        raise OpticsError(Code.UNPARSABLE, message, Source(file, header.line))
    return titles


def _refuse_faulty_rows(header: CsvRow, rows: list[CsvRow], separator: str, file: str) -> None:
    for row in (header, *rows):
        fault = row.fault or width_fault(row, header, separator)
        if fault:
            raise OpticsError(Code.UNPARSABLE, fault, Source(file, row.line))


def _refuse_unnamed_columns(header: CsvRow, rows: list[CsvRow], file: str) -> None:
    """Raise for a column that has data but no name. Those to the left of the first named column are ignored."""
    first_named = next(column for column, title in enumerate(header.cells) if title)
    for column in range(first_named, len(header.cells)):
        if header.cells[column]:
            continue
        if any(column < len(row.cells) and row.cells[column] for row in rows):
            message = f"column {column + 1} has no name. Name it or, if this row only groups the columns, remove it."
            raise OpticsError(Code.UNPARSABLE, message, Source(file, header.line))


def _named_cells(header: CsvRow, row: CsvRow) -> list[str]:
    """Return the row's cell in each named column, with "" where the row is too short."""
    return [cell for title, cell in zip_longest(header.cells, row.cells, fillvalue="") if title]


def _data_layout(lines: list[str], text: str) -> tuple[str, int]:
    """Return the separator under which most rows fit a header, and the index of that header's line."""
    skipped = 1 if _DECLARED_SEPARATOR.match(text) else 0
    lines = lines[skipped:]
    separators = separators_of(text)
    best_score = (0, 0)
    best_layout = (separators[0], skipped)
    for separator in separators:
        widths = [len(cells_of(line, separator)) for line in lines]
        header = _header_index(widths, [separator in line for line in lines])
        if header is None:
            continue
        fitting_rows = sum(2 <= width <= widths[header] for width in widths[header:])
        score = (fitting_rows, widths[header])
        if score > best_score:
            best_score = score
            best_layout = (separator, skipped + header)
    return best_layout


def _header_index(widths: list[int], has_separator: list[bool]) -> int | None:
    """Return the index of the header's line, past any captions above it, or None for a table of one column."""
    filled = [index for index, width in enumerate(widths) if width]
    for position, index in enumerate(filled):
        widths_below = [widths[other] for other in filled[position + 1 :]]
        if widths[index] == 1:
            if not has_separator[index] and _is_single_column(widths_below):
                return None
        elif not _is_caption(widths, index, widths_below):
            return index
    return None


def _is_single_column(widths: list[int]) -> bool:
    """Whether the table has one column: so few rows hold the separator that it must be part of their values."""
    split_rows = sum(width > 1 for width in widths)
    return split_rows < max(2, len(widths) / 2)


def _is_caption(widths: list[int], index: int, widths_below: list[int]) -> bool:
    """Whether this line is followed by an empty line and then by a wider table."""
    return len(widths_below) > 1 and widths[index + 1] == 0 and widths_below[0] > widths[index]
