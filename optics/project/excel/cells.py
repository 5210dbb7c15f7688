"""`SheetCells`: the rows of a sheet, with each cell as the text that it shows."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element

from optics.project.encoding import composed
from optics.project.excel.dates import NoSuchDate, days_of
from optics.project.excel.workbook import Sheet, Workbook, text_in, unescaped
from optics.project.table import DataRow

_MOST_COLUMNS = 16_384  # Excel's own limit.
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,20}")
_LINE_END = re.compile(r"\r\n?")
_NOT_CALCULATED = "holds a formula with no saved result. Open the workbook in a spreadsheet, recalculate, and save it."


class FaultyCell(str):
    """Stands for a cell that has no value to read. Its text says why."""


class RegionalDate(str):
    """A date in ISO form, which the spreadsheet shows in a form that depends on the computer or on a language."""


class SheetCells:
    def __init__(self, workbook: Workbook, sheet: Sheet) -> None:
        self._workbook = workbook
        self._part = sheet.part
        self._format_of = lru_cache(maxsize=None)(lambda style: workbook.format_of(int(style)))
        # Dates and amounts repeat, and take most of the time.
        self._number = lru_cache(maxsize=20_000)(self._shown_number)

    def rows(self) -> Iterator[DataRow]:
        """The rows that the file lists, with no empty cells trailing."""
        number = 0
        with self._workbook.archive.reading():
            for row in self._workbook.archive.records(self._part, "sheetData"):
                previous = number
                number = int(row.get("r") or number + 1)
                if number <= previous:
                    raise ValueError("the rows are out of order")
                yield DataRow(number, self._cells(row))

    def _cells(self, row: Element) -> list[str]:
        namespace = row.tag.removesuffix("row")
        cells: list[str] = []
        place = -1
        for cell in row.findall(f"{namespace}c"):
            reference = cell.get("r")
            place = column_place(reference.rstrip("0123456789")) if reference else place + 1
            if len(cell) and (text := self._shown(cell, namespace)):
                cells += [""] * (place + 1 - len(cells))
                cells[place] = text
        return cells

    def _shown(self, cell: Element, namespace: str) -> str:
        kind = cell.get("t", "n")
        style = cell.get("s", "0")
        value = cell.findtext(f"{namespace}v")
        if (inline := cell.find(f"{namespace}is")) is not None:
            return self._shown_text(text_in(inline), style)
        if cell.find(f"{namespace}f") is not None and self._is_no_result(value, kind):
            return FaultyCell(_NOT_CALCULATED)
        if not value:
            return ""
        if kind == "n":
            return self._number(value, style)
        if kind == "s":
            return self._shown_text(self._workbook.texts[int(value)], style)
        if kind == "b":
            return "TRUE" if value.strip() in ("1", "true") else "FALSE"
        if kind == "e":
            return FaultyCell(f"shows the error {value}. Mend its formula, or clear it.")
        if kind == "d" and not self._is_general(style):
            return self._number(repr(days_of(value, self._workbook.from_1904)), style)
        return self._shown_text(unescaped(value), style)

    def _is_no_result(self, value: str | None, kind: str) -> bool:
        """A library that does not calculate leaves a formula's result out, or writes 0 for it."""
        if self._workbook.is_uncalculated:
            return value in (None, "", "0")
        return value is None or (not value and kind != "str")

    def _is_general(self, style: str) -> bool:
        cell_format = self._format_of(style)
        return cell_format is not None and cell_format.is_general

    def _shown_text(self, text: str, style: str) -> str:
        if cell_format := self._format_of(style):
            text = cell_format.text(text)
        if "\r" in text:
            text = _LINE_END.sub("\n", text)
        return composed(text.strip())

    def _shown_number(self, value: str, style: str) -> str:
        cell_format = self._format_of(style)
        if cell_format is None:
            return FaultyCell("has a format that the workbook does not spell out. Give it a custom format.")
        # A long id keeps all its digits.
        if cell_format.is_general and _WHOLE_NUMBER.fullmatch(value):
            return value
        number = float(value)
        if not math.isfinite(number):
            return FaultyCell("holds a number that no spreadsheet can show. Clear it.")
        try:
            text = cell_format.number(number).strip()
        except NoSuchDate:
            return FaultyCell("shows ####, since its number is no date. Correct the number or its format.")
        return RegionalDate(text) if cell_format.is_regional else text


@lru_cache(maxsize=_MOST_COLUMNS)
def column_place(letters: str) -> int:
    """The place of the column `A` is 0, and that of `AA` is 26."""
    number = 0
    for letter in letters[:4]:
        number = number * 26 + int(letter, 36) - 9
    if not 0 < number <= _MOST_COLUMNS:
        raise ValueError(letters)
    return number - 1


def column_letters(place: int) -> str:
    before, last = divmod(place, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)
