"""The text of a file that a check reads, whether it is text, a PDF or a workbook."""

import csv
import io
import logging
import re
from dataclasses import dataclass
from pathlib import Path

from optics.errors import Code, OpticsError
from optics.project.encoding import LARGEST_DATA_FILE, Decoder, read_bytes
from optics.project.workbooks import starts_like_a_workbook
from optics.variables import as_text
from optics.words import tidy, without_invisible

_TABLE_SUFFIXES = (".csv", ".tsv")
_SEPARATORS = "\t;,"
_SAMPLE_LINES = 20
_QUOTED = r'"[^"]*"'
_QUOTED_IN_JSON = r'"(?:[^"\\]|\\.)*"'


@dataclass(frozen=True)
class FileText:
    text: str
    # The same text with a tab in place of each separator, since the digits of two cells are not one number.
    cells: str

    def holds(self, wanted: str) -> bool:
        from optics.word_edges import is_word_edge

        phrase = _normalized(wanted).strip()
        start = self.text.find(phrase)
        while start >= 0:
            if is_word_edge(self.cells, start) and is_word_edge(self.cells, start + len(phrase)):
                return True
            start = self.text.find(phrase, start + 1)
        return False

    def closest_line(self, wanted: str) -> tuple[int, str]:
        """The line that is most like the wanted text, and its number."""
        from rapidfuzz import fuzz, process

        best = process.extractOne(wanted, self.text.split("\n"), scorer=fuzz.WRatio, processor=str.lower)
        return (best[2] + 1, best[0].strip()) if best else (1, "")


def text_of_file(path: Path, encoding: str | None) -> FileText:
    data = read_bytes(path, path.name, LARGEST_DATA_FILE)
    if data.startswith(b"%PDF-"):
        return _split(_text_of_pdf(data, path.name))
    if starts_like_a_workbook(data):
        return _split(_text_of_workbook(data, path.name), ",")
    try:
        text = Decoder(encoding).decode(data, path.name).text
    except OpticsError as error:
        raise _unreadable(path.name, "is not text in a known encoding, a PDF or a workbook") from error
    if path.suffix.lower() == ".json":
        return _split(text, ",", _QUOTED_IN_JSON)
    return _split(text, _separator_of(text) if path.suffix.lower() in _TABLE_SUFFIXES else "")


def _normalized(text: str) -> str:
    text = without_invisible(text).replace("\r\n", "\n").replace("\r", "\n")
    return re.sub("[\u00a0\u202f]", " ", text)


def _split(raw: str, separator: str = "", quoted: str = _QUOTED) -> FileText:
    text = _normalized(raw)
    if not separator:
        return FileText(text, text)
    cells = re.sub(f"({quoted})|{separator}", lambda found: found[1] or "\t", text)
    return FileText(text, cells)


def _separator_of(text: str) -> str:
    """The separator that the most lines have. A comma comes last, since in a table with another it is in numbers."""
    sample = re.sub(_QUOTED, "", text[:100_000]).splitlines()[:_SAMPLE_LINES]
    lines_with = {separator: sum(separator in line for line in sample) for separator in _SEPARATORS}
    separator = max(lines_with, key=lines_with.__getitem__)
    # In a table of one column, only the values have commas.
    is_one_column = separator == "," and sample and "," not in sample[0] and all(map(_is_number, sample[1:]))
    return "" if is_one_column else separator


def _is_number(line: str) -> bool:
    return re.fullmatch(r"[^\w,]*[\d., ]*[^\w,]*", line) is not None


def _text_of_pdf(data: bytes, name: str) -> str:
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, PyPdfError

    # It would print each flaw that it has mended.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        text = "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(data)).pages)
    except (PyPdfError, DependencyError, ValueError, LookupError) as error:
        raise _unreadable(name, "is a PDF that is damaged or locked") from error
    return "\n".join(map(tidy, text.splitlines()))


def _text_of_workbook(data: bytes, name: str) -> str:
    from python_calamine import CalamineError, CalamineWorkbook

    text = io.StringIO()
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in workbook.sheet_names:
            rows = workbook.get_sheet_by_name(sheet).to_python()
            csv.writer(text).writerows(map(_cell_text, row) for row in rows)
    except CalamineError as error:
        raise _unreadable(name, "is an archive or a document, and not a workbook that can be read") from error
    return text.getvalue()


def _cell_text(value: object) -> str:
    return as_text(value) if isinstance(value, float | bool) else str(value)


def _unreadable(name: str, why: str) -> OpticsError:
    return OpticsError(Code.UNPARSABLE, f"'{name}' {why}. Without contains, the step checks that it is not empty.")
