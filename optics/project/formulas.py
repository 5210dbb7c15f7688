"""Writing a CSV cell so that a spreadsheet does not take it for a formula, and reading it back."""

import re

# The prefix for a cell that starts like a formula. `${EMPTY}` expands to nothing, so the value stays the same. The
# usual prefix, an apostrophe, would be ambiguous, since users' own cells may start with an apostrophe.
_GUARD = "${EMPTY}"
_NEEDS_GUARD = re.compile(f"(?:{re.escape(_GUARD)})*[-=+@＝＋－＠]")


def guarded(text: str) -> str:
    if _NEEDS_GUARD.match(text):
        return _GUARD + text
    return text


def unguarded(cell: str) -> str:
    if _NEEDS_GUARD.match(cell):
        return cell.removeprefix(_GUARD)
    return cell
