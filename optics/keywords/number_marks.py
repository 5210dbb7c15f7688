"""Reading numbers whose dots and commas could be decimal marks or could group thousands."""

import re
from collections.abc import Collection

_DOTTED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d.,])")
_DECIMAL_POINT = re.compile(r"\D*(0\.\d+|\d{4,}\.\d+|\d+\.(\d{1,2}|\d{4,})|\d{1,3}(,\d{3})+\.\d+)\D*")
_DECIMAL_COMMA = re.compile(r"\D*(\d+,(\d{1,2}|\d{4,})|\d{1,3}(\.\d{3})+,\d+|\d{1,3}(\.\d{3}){2,})\D*")
# For each decimal mark, the pattern of a number. Its digits may be grouped by the other mark, spaces or apostrophes.
_GROUPED = {
    mark: re.compile(rf"(?P<whole>[-+−]?(\d+|\d{{1,3}}([{other}\s'’]\d{{2,3}})*[{other}\s'’]\d{{3}}))(\{mark}\d+)?")
    for mark, other in ((".", ","), (",", "."))
}


def is_dotted(text: str) -> bool:
    """Whether it holds a number like `1.250`."""
    return _DOTTED.search(text) is not None


def dots_are_in_doubt(column: Collection[str], separator: str) -> bool:
    """Whether `1.250` in this column of a CSV file may mean 1250."""
    if any(map(_DECIMAL_COMMA.fullmatch, column)):
        return True
    # Spreadsheets save with semicolons where the comma is the decimal mark.
    return separator == ";" and not any(map(_DECIMAL_POINT.fullmatch, column))


def plain_number(text: str, decimal_mark: str) -> str | None:
    """The number in plain form: `1.250,5` with the mark `,` gives `1250.5`. None if it is no number with that mark."""
    found = _GROUPED[decimal_mark].fullmatch(text.strip())
    if found is None:
        return None
    fraction = found[0][found.end("whole") :]
    return re.sub(r"[.,\s'’]", "", found["whole"]) + fraction.replace(",", ".")
