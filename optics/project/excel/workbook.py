"""`Workbook`: what the sheets of a workbook share, which is their names, the formats and the texts."""

import re
from array import array
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from optics.errors import Code, OpticsError, Source
from optics.project.excel.archive import Archive, local_name
from optics.project.excel.formats import BUILT_IN, CellFormat
from optics.project.table import LARGEST_TABLE, too_large, unreadable
from optics.words import did_you_mean

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_TRUE = ("1", "true")
_LONGEST_FORMAT = 255  # Excel's own limit.


class Sheet(NamedTuple):
    name: str
    part: str
    is_visible: bool


class Workbook:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        is_office_file = "_rels/.rels" in archive
        if "content.xml" in archive or "xl/workbook.bin" in archive:
            raise unreadable("this is a workbook of another kind than .xlsx. Save it as .xlsx.", archive.file)
        main_parts = dict(archive.relations("").values()) if is_office_file else {}
        part = main_parts.get("officeDocument", "xl/workbook.xml")
        relations = archive.relations(part)
        settings = {local_name(element.tag): element.attrib for element in archive.records(part, "workbook")}
        self.from_1904 = settings.get("workbookPr", {}).get("date1904") in _TRUE
        # A library that writes formulas cannot work them out, and leaves that to the program that opens the file.
        self.is_uncalculated = settings.get("calcPr", {}).get("fullCalcOnLoad") in _TRUE
        self.sheets = []
        for element in archive.records(part, "sheets"):
            attributes = {local_name(name): value for name, value in element.items()}
            kind, sheet_part = relations.get(attributes.get("id", ""), ("", ""))
            if kind == "worksheet":
                is_visible = attributes.get("state", "visible") == "visible"
                self.sheets.append(Sheet(attributes["name"], sheet_part, is_visible))
        parts = dict(relations.values())
        self.texts = _SharedTexts(archive, parts.get("sharedStrings"))
        self._format_codes = _format_codes(archive, parts["styles"]) if "styles" in parts else []

    def sheet(self, name: str) -> Sheet:
        """The sheet with this name in any case, or with no name the first that is visible."""
        for sheet in self.sheets:
            if sheet.name.strip().casefold() == name.casefold() or (sheet.is_visible and not name):
                return sheet
        names = [sheet.name for sheet in self.sheets]
        if not name:
            raise unreadable("the workbook has no visible sheet of cells. Add one.", self.archive.file)
        fix = did_you_mean(name, names) or f" It has {', '.join(names)}."
        raise OpticsError(Code.MISSING, f"the workbook has no sheet '{name}'.{fix}", Source(self.archive.file))

    def format_of(self, style: int) -> CellFormat | None:
        """The format of a cell with this style, or None if the workbook does not spell it out."""
        code = self._format_codes[style] if style or self._format_codes else "General"
        return None if code is None or len(code) > _LONGEST_FORMAT else _cell_format(code, self.from_1904)


_cell_format = lru_cache(maxsize=1024)(CellFormat)


def _format_codes(archive: Archive, part: str) -> list[str | None]:
    """The format code of each style."""
    codes = dict(BUILT_IN)
    for element in archive.records(part, "numFmts"):
        codes[int(element.attrib["numFmtId"])] = element.get("formatCode", "")
    return [codes.get(int(style.get("numFmtId", "0"))) for style in archive.records(part, "cellXfs")]


class _SharedTexts:
    """The texts to which cells refer by number. They are read only as far as they are needed, into one buffer."""

    def __init__(self, archive: Archive, part: str | None) -> None:
        self._file = archive.file
        self._unread: Iterator[Element] = archive.records(part, "sst") if part else iter(())
        self._buffer = bytearray()
        self._starts = array("I", [0])

    def __getitem__(self, number: int) -> str:
        while number >= len(self._starts) - 1 or number < 0:
            element = next(self._unread, None)
            if element is None:
                raise IndexError(number)
            self._buffer += text_in(element).encode()
            self._starts.append(len(self._buffer))
            if len(self._buffer) + len(self._starts) > LARGEST_TABLE:
                raise too_large(self._file)
        return self._buffer[self._starts[number] : self._starts[number + 1]].decode()


def text_in(element: Element) -> str:
    """A plain text, or the runs of a rich one, without the phonetic hints that Japanese text may have."""
    pieces = []
    for child in element:
        if child.tag.endswith(("}t", "}r")) or child.tag in ("t", "r"):
            pieces.append(text_in(child) if len(child) else unescaped(child.text or ""))
    return "".join(pieces)


def unescaped(text: str) -> str:
    """Put back the characters that XML cannot hold, which are written like `_x000D_`."""
    if "_x" not in text:
        return text
    halves = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
