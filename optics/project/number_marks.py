"""Reading numbers whose dots and commas could be decimal marks or could group thousands."""

import re
from collections.abc import Iterable

_DOTTED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d.,])")
_DOT_AND_DIGITS = re.compile(r"\.\d{3}")  # Much quicker to search for.
_DECIMAL_POINT = re.compile(r"\D*(0\.\d+|\d{4,}\.\d+|\d+\.(\d{1,2}|\d{4,})|\d{1,3}(,\d{3})+\.\d+)\D*")
_DECIMAL_COMMA = re.compile(r"\D*(\d+,(\d{1,2}|\d{4,})|\d{1,3}(\.\d{3})+,\d+|\d{1,3}(\.\d{3}){2,})\D*")
# For each decimal mark, the pattern of a number. Its digits may be grouped by the other mark, spaces or apostrophes.
_GROUPED = {
    mark: re.compile(rf"(?P<whole>[-+−]?(\d+|\d{{1,3}}([{other}\s'’]\d{{2,3}})*[{other}\s'’]\d{{3}}))(\{mark}\d+)?")
    for mark, other in ((".", ","), (",", "."))
}


class DottedNumber(str):
    """A cell such as `1.250`, from a file in which its dot may group thousands."""


def is_dotted(text: str) -> bool:
    """Whether it holds a number like `1.250`."""
    return bool(_DOT_AND_DIGITS.search(text) and _DOTTED.search(text))


def columns_in_doubt(rows: Iterable[list[str]], width: int, separator: str) -> set[int]:
    """The columns of a CSV file in which `1.250` may mean 1250."""
    with_comma: set[int] = set()
    # Spreadsheets save with semicolons where the comma is the decimal mark.
    without_point = set(range(width)) if separator == ";" else set()
    for row in rows:
        for place, cell in enumerate(row):
            if "," not in cell and "." not in cell:
                continue
            if place not in with_comma and _DECIMAL_COMMA.fullmatch(cell):
                with_comma.add(place)
            if place in without_point and _DECIMAL_POINT.fullmatch(cell):
                without_point.remove(place)
    return with_comma | without_point


def plain_number(text: str, decimal_mark: str) -> str | None:
    """The number in plain form: `1.250,5` with the mark `,` gives `1250.5`. None if it is no number with that mark."""
    found = _GROUPED[decimal_mark].fullmatch(text.strip())
    if found is None:
        return None
    fraction = found[0][found.end("whole") :]
    return re.sub(r"[.,\s'’]", "", found["whole"]) + fraction.replace(",", ".")
