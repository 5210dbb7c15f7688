"""Recognising spreadsheet workbooks. A suite is never read from one, so Optics warns when one may hold a suite."""

import re
import zipfile
import zlib
from pathlib import Path

from optics.project.kinds import ContentKind, key_of, names_a_suite

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers")
SAVE_AS_CSV = "Save each sheet as CSV UTF-8; renaming the file does not convert it."
# The first bytes of each file format.
_ZIP = b"PK\x03\x04"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_TEXT_PART = re.compile(r"content\.xml|xl/sharedStrings\.\w+|xl/worksheets/sheet\d\.xml")
_SAMPLE_BYTES = 256 * 1024


def starts_like_a_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, OLD_EXCEL))


def is_workbook(path: Path) -> bool:
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        return True
    with path.open("rb") as file:
        return starts_like_a_workbook(file.read(len(_ZIP)))


def may_hold_suite(path: Path) -> bool:
    """Whether the workbook is named like a suite, or its text holds the titles of a suite's columns."""
    if names_a_suite(path.name):
        return True
    letters = key_of(_sample(path).decode("ascii", "ignore"))
    return any(key_of(kind.name_column) in letters and key_of(kind.value_column) in letters for kind in ContentKind)


def _sample(path: Path) -> bytes:
    """Return some of the workbook's text: from its parts if it is a zip, and otherwise its first bytes."""
    try:
        with zipfile.ZipFile(path) as archive:
            parts = filter(_TEXT_PART.fullmatch, archive.namelist())
            return b"".join(archive.open(part).read(_SAMPLE_BYTES) for part in parts)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        with path.open("rb") as file:
            return file.read(_SAMPLE_BYTES)
