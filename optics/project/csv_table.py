"""Parsing CSV as spreadsheets and people save it, into rows of trimmed cells that know their position in the file."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, islice
from typing import NamedTuple, TextIO

from optics.errors import Problem
from optics.project.encoding import composed
from optics.project.number_marks import DottedNumber, columns_in_doubt, is_dotted
from optics.project.table import DataRow, DataTable, GridHeader, header_index, noting_odd_ends, unreadable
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


def rows_of(lines: Iterable[str], separator: str, first: int = 0) -> Iterator[CsvRow]:
    """Every row from the line with index `first` on, empty ones included."""
    remaining = iter(lines)
    start = sum(map(len, islice(remaining, first)))
    line = first + 1
    taken: list[str] = []  # The lines of the row that is being read.

    def take(text: str) -> str:
        taken.append(text)
        return text

    try:
        for written in csv.reader(map(take, remaining), delimiter=separator, skipinitialspace=True):
            text = "".join(taken)
            cells = list(map(str.strip, written))
            if not text.isascii():
                cells = list(map(composed, cells))
            if len(taken) > 1:
                cells = [re.sub(r"\r\n?", "\n", cell) for cell in cells]
            while cells and not cells[-1]:
                cells.pop()
            yield CsvRow(line, cells, start, start + len(text), _quoting_fault(text, separator))
            start += len(text)
            line += len(taken)
            taken.clear()
    except csv.Error:
        fault = f"a quote is never closed, or a cell is longer than the limit of {csv.field_size_limit():,} characters."
        yield CsvRow(line, [], start, start + sum(map(len, chain(taken, remaining))), fault)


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


def csv_table(open_text: Callable[[], TextIO], file: str) -> DataTable:
    """A data file's table. A number such as `1.250` is marked where its dot may group thousands."""
    separator, first = _data_layout(list(islice(open_text(), HEADER_LINES)))

    def filled_rows() -> Iterator[CsvRow]:
        return (row for row in rows_of(open_text(), separator, first) if not row.empty)

    titles = next(filled_rows(), None)
    if titles is None:
        raise unreadable("the file is empty. Give it a header row.", file)
    if titles.fault:
        raise unreadable(titles.fault, file, titles.line)
    header = GridHeader(DataRow(titles.line, titles.cells), file)

    @cache
    def in_doubt() -> list[int]:
        """Found only when it is needed, since it takes a pass over the whole file."""
        reader = csv.reader(islice(open_text(), titles.line, None), delimiter=separator, skipinitialspace=True)
        try:
            places = columns_in_doubt(reader, len(titles.cells), separator)
        except csv.Error:
            # The faulty row is reported when it is reached.
            places = set(header.places)
        return [index for index, place in enumerate(header.places) if place in places]

    def rows() -> Iterator[DataRow]:
        for row in islice(filled_rows(), 1, None):
            if fault := row.fault or width_fault(row, titles, separator):
                raise unreadable(fault, file, row.line)
            cells = header.named_cells(row.cells)
            if is_dotted(" ".join(cells)):
                for index in in_doubt():
                    if is_dotted(cells[index]):
                        cells[index] = DottedNumber(cells[index])
            yield DataRow(row.line, cells)

    warnings: list[Problem] = []
    return DataTable(file, header.titles, lambda: noting_odd_ends(rows(), file, warnings), warnings)


def _widths(lines: list[str], separator: str) -> list[int]:
    """The number of cells on each line. Every line of a row that has a line break in a cell counts as that row."""
    widths = [len(cells_of(line, separator)) for line in lines]
    rows = list(rows_of(lines, separator))
    ends = [*(row.line - 1 for row in rows[1:]), len(lines)]
    for row, end in zip(rows, ends, strict=False):
        if end > row.line and not row.fault:
            widths[row.line - 1 : end] = [len(row.cells)] * (end - row.line + 1)
    return widths


def _data_layout(lines: list[str]) -> tuple[str, int]:
    """Return the separator under which most rows fit a header, and the index of that header's line."""
    text = "".join(lines[:1])
    skipped = 1 if _DECLARED_SEPARATOR.match(text) else 0
    lines = lines[skipped:]
    separators = separators_of(text)
    best_score = (0, 0)
    best_layout = (separators[0], skipped)
    for separator in separators:
        widths = _widths(lines, separator)
        header = header_index(widths, [separator in line for line in lines])
        if header is None:
            continue
        fitting_rows = sum(2 <= width <= widths[header] for width in widths[header:])
        score = (fitting_rows, widths[header])
        if score > best_score:
            best_score = score
            best_layout = (separator, skipped + header)
    return best_layout
