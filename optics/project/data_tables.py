"""Opening a data file as a table, whether it is CSV, JSON or a workbook."""

import re
from pathlib import Path

from optics.errors import Code, OpticsError
from optics.project.csv_table import csv_table
from optics.project.encoding import LARGEST_DATA_FILE, Decoder, read_bytes
from optics.project.json_table import json_table
from optics.project.table import DataRow, DataTable

__all__ = ["DataRow", "DataTable", "check_suffix", "open_data", "split_sheet"]

_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".json")
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
_WITH_SHEET = re.compile(r"(.+?\.xls[xm])#(.*)", re.IGNORECASE)


def split_sheet(written: str) -> tuple[str, str]:
    """Split `book.xlsx#Sheet 2` into the file's path and the sheet's name, which is "" if none is named."""
    found = _WITH_SHEET.fullmatch(written)
    return (found[1], found[2].strip()) if found else (written, "")


def check_suffix(written: str) -> None:
    file, _ = split_sheet(written)
    if Path(file).suffix.lower() not in (*_TEXT_SUFFIXES, *_WORKBOOK_SUFFIXES):
        raise OpticsError(Code.BAD_PARAMETER, f"cannot read '{written}'. Save it as .csv, .json or .xlsx.")


def open_data(path: Path, name: str, decoder: Decoder) -> DataTable:
    """Open the data file at `path`. `name` is its path as the user wrote it, which may end in `#` and a sheet."""
    check_suffix(name)
    file, _ = split_sheet(name)
    open_text = decoder.opener(read_bytes(path, file, LARGEST_DATA_FILE), file)
    if Path(file).suffix.lower() == ".json":
        return json_table(open_text, file)
    return csv_table(open_text, file)
