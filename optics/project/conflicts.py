"""Finding the conflict markers that an unfinished merge leaves in a file."""

import re

from optics.errors import Code, OpticsError, Source

CONFLICT = (
    "this is a merge conflict marker. Keep the side that you want, and remove the <<<<<<<, ======= and >>>>>>> lines."
)
# A spreadsheet that saves the file again may quote a marker, and pad it with separators.
_MARKER = re.compile(r'"?([<=|>])\1{6,}(?:[ ",;\t].*)?')
_STRAY_MARKER = re.compile(r'"?(?:<{7}(?: [^<>]*)?|>{7} [^<>]*)')
_LINE_END = re.compile(r"\r\n?|\n")


def is_marker(line: str) -> bool:
    return _MARKER.fullmatch(line) is not None


def conflict_line(text: str) -> int | None:
    """Return the line on which the first conflict starts. A line of = signs, or `<<< a heading >>>`, is no conflict."""
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return None
    lines = _LINE_END.split(text)
    return _complete_conflict_line(lines) or _stray_marker_line(lines)


def _complete_conflict_line(lines: list[str]) -> int | None:
    """Look for markers in the order that git writes them: <, perhaps |, then = and >."""
    signs = ""
    line_numbers = []
    for number, line in enumerate(lines, 1):
        if marker := _MARKER.fullmatch(line):
            signs += marker[1]
            line_numbers.append(number)
    if conflict := re.search(r"<\|?=>", signs):
        return line_numbers[conflict.start()]
    return None


def _stray_marker_line(lines: list[str]) -> int | None:
    """Look for a lone opening or closing marker that is not inside a quoted cell."""
    quotes = 0
    for number, line in enumerate(lines, 1):
        inside_quotes = quotes % 2 == 1
        if not inside_quotes and _STRAY_MARKER.fullmatch(line):
            return number
        quotes += line.count('"')
    return None


def refuse_conflict(text: str, file: str) -> None:
    if line := conflict_line(text):
        raise OpticsError(Code.UNPARSABLE, CONFLICT, Source(file, line))


def without_markers(text: str) -> str:
    """Blank out the marker lines. Both sides of each conflict stay, and so do the line numbers."""
    return "\n".join("" if is_marker(line) else line for line in _LINE_END.split(text))
