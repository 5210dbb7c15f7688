"""Finding the table on a sheet: its header, and the rows below it."""

from collections.abc import Iterator
from itertools import islice

from optics.errors import Problem, Source
from optics.project.excel.archive import Archive
from optics.project.excel.cells import FaultyCell, RegionalDate, SheetCells, column_letters
from optics.project.excel.merges import MergedRow, merges_of, with_merges
from optics.project.excel.workbook import Workbook
from optics.project.table import DataRow, DataTable, GridHeader, header_index, noting_odd_ends, unreadable

_HEADER_ROWS = 100


def sheet_table(data: bytes, file: str, sheet_name: str) -> DataTable:
    return _SheetReader(Archive(data, file), sheet_name).table()


class _SheetReader:
    def __init__(self, archive: Archive, sheet_name: str) -> None:
        self._file = archive.file
        with archive.reading():
            self._workbook = Workbook(archive)
            self._sheet = self._workbook.sheet(sheet_name)
            self._merges = merges_of(archive, self._sheet.part)
        self._cells = SheetCells(self._workbook, self._sheet)
        self._warnings: list[Problem] = []
        self._has_regional_date = False

    def table(self) -> DataTable:
        titles = self._header_row()
        header = GridHeader(DataRow(titles.line, titles.cells), self._file)
        columns = self._checked(header.titles, header, titles.line)

        def rows() -> Iterator[DataRow]:
            return noting_odd_ends(self._rows_below(titles.line, header), self._file, self._warnings)

        return DataTable(self._file, columns, rows, self._warnings)

    def _filled_rows(self) -> Iterator[MergedRow]:
        return with_merges(self._cells.rows(), self._merges)

    def _header_row(self) -> MergedRow:
        rows = list(islice(self._filled_rows(), _HEADER_ROWS))
        if not rows:
            others = [sheet.name for sheet in self._workbook.sheets if sheet != self._sheet]
            fix = f"Name another, as in {self._file}#{others[0]}." if others else "Give it a header row."
            raise unreadable(f"the sheet '{self._sheet.name}' is empty. {fix}", self._file)
        # One None stands for each gap between the rows.
        spaced: list[MergedRow | None] = []
        for above, row in zip([rows[0], *rows], rows, strict=False):
            spaced += [None, row] if row.line > above.line + 1 else [row]
        widths = [sum(map(bool, row.cells)) if row else 0 for row in spaced]
        is_wide = [bool(row and any(merge.right > merge.left for merge in row.spread)) for row in spaced]
        return spaced[header_index(widths, is_wide) or 0] or rows[0]

    def _rows_below(self, header_line: int, header: GridHeader) -> Iterator[DataRow]:
        for row in self._filled_rows():
            if row.line <= header_line:
                continue
            if any(merge.top <= header_line and header.places[0] <= merge.right for merge in row.spread):
                message = "the header takes more than one row. Unmerge it, and name each column in one row."
                raise unreadable(message, self._file, header_line)
            cells = header.named_cells(row.cells)
            if row.spread:
                cells = [cell or row.shown(place) for cell, place in zip(cells, header.places, strict=True)]
            yield DataRow(row.line, self._checked(cells, header, row.line))

    def _checked(self, cells: list[str], header: GridHeader, line: int) -> list[str]:
        """The cells as plain text. Raises for one that has no value, and warns of the first regional date."""
        for cell, place in zip(cells, header.places, strict=True):
            if isinstance(cell, FaultyCell):
                raise unreadable(f"{self._cell_name(place, line)} {cell}", self._file, line)
            if isinstance(cell, RegionalDate) and not self._has_regional_date:
                self._has_regional_date = True
                message = (
                    f"{self._cell_name(place, line)} has a format that depends on the computer's region or on a "
                    "language, so such dates are read as yyyy-mm-dd and times as hh:mm. "
                    "To choose the form, give the column a custom format, such as dd/mm/yyyy."
                )
                self._warnings.append(Problem(message, Source(self._file, line), warning=True))
        return list(map(str, cells))

    def _cell_name(self, place: int, line: int) -> str:
        return f"the cell {column_letters(place)}{line} of the sheet '{self._sheet.name}'"
