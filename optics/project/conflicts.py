"""The markers that an unfinished merge leaves in a file."""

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
    """Where the first conflict starts. A rule of = signs, or a heading between <<< and >>>, is none."""
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return None
    lines = _LINE_END.split(text)
    markers = {number: found[1] for number, line in enumerate(lines, 1) if (found := _MARKER.fullmatch(line))}
    if whole := re.search(r"<\|?=>", "".join(markers.values())):
        return list(markers)[whole.start()]
    quotes = 0
    for number, line in enumerate(lines, 1):
        inside_quotes = quotes % 2
        if not inside_quotes and _STRAY_MARKER.fullmatch(line):
            return number
        quotes += line.count('"')
    return None


def refuse_conflict(text: str, file: str) -> None:
    if line := conflict_line(text):
        raise OpticsError(Code.UNPARSABLE, CONFLICT, Source(file, line))


def without_markers(text: str) -> str:
    """Both sides of each conflict, with every line in its place."""
    return "\n".join("" if is_marker(line) else line for line in _LINE_END.split(text))
