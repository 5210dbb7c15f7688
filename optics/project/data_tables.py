"""Opening a data file as a table, whether it is CSV, JSON or a workbook."""

import re
from pathlib import Path

from optics.errors import Code, OpticsError
from optics.project.csv_table import csv_table
from optics.project.encoding import LARGEST_DATA_FILE, Decoder, read_bytes
from optics.project.json_table import json_table
from optics.project.table import DataRow, DataTable, unreadable
from optics.project.workbooks import OLD_EXCEL, starts_like_a_workbook

__all__ = ["DataRow", "DataTable", "check_suffix", "open_data", "split_sheet"]

_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".json")
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
_WITH_SHEET = re.compile(r"(.+?\.xls[xm])#(.*)", re.IGNORECASE)
# HTML, XML, JSON or a binary file, any of which could pass for a table of one column.
_NOT_CSV = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe)?\s*[<\[{]|.{0,200}?(?:[\x01\x02]|\0\0\0)", re.DOTALL)


def split_sheet(written: str) -> tuple[str, str]:
    """Split `book.xlsx#Sheet 2` into the file's path and the sheet's name, which is "" if none is named."""
    found = _WITH_SHEET.fullmatch(written)
    return (found[1], found[2].strip()) if found else (written, "")


def check_suffix(written: str) -> None:
    file, _ = split_sheet(written)
    if Path(file).suffix.lower() not in (*_TEXT_SUFFIXES, *_WORKBOOK_SUFFIXES):
        raise OpticsError(Code.BAD_PARAMETER, f"cannot read '{written}'. Save it as .csv, .json or .xlsx.")


def open_data(path: Path, name: str, decoder: Decoder, *, most_rows: int | None = None) -> DataTable:
    """Open the data file at `path`. `name` is its path as the user wrote it, which may end in `#` and a sheet.

    A caller that takes only the first rows names their count as `most_rows`. It spares a pass over a whole JSON file.
    """
    check_suffix(name)
    file, sheet = split_sheet(name)
    suffix = Path(file).suffix.lower()
    data = read_bytes(path, file, LARGEST_DATA_FILE)
    # The content decides, since a renamed file is not converted.
    if starts_like_a_workbook(data):
        return _workbook_table(data, file, sheet)
    if suffix in _WORKBOOK_SUFFIXES and (sheet or _NOT_CSV.match(data)):
        raise unreadable("this is not a workbook, or it is damaged. Open it and save it again as .xlsx.", file)
    if suffix == ".json":
        return json_table(decoder.opener(data, file), file, most_rows)
    return csv_table(decoder.opener(data, file), file)


def _workbook_table(data: bytes, file: str, sheet: str) -> DataTable:
    from optics.project.excel.sheet_table import sheet_table

    if not data.startswith(OLD_EXCEL):
        return sheet_table(data, file, sheet)
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise unreadable("this workbook is protected by a password. Save a copy without one.", file)
    raise unreadable("this is a workbook in the old .xls format. Save it as .xlsx.", file)
