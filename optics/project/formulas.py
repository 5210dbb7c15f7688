"""Writing a CSV cell so that a spreadsheet does not take it for a formula, and reading it back."""

import re

# An apostrophe would be ambiguous, since users' own cells start with one. The empty text changes no value.
_GUARD = "${EMPTY}"
_NEEDS_GUARD = re.compile(f"(?:{re.escape(_GUARD)})*[-=+@＝＋－＠]")


def guarded(text: str) -> str:
    return _GUARD + text if _NEEDS_GUARD.match(text) else text


def unguarded(cell: str) -> str:
    return cell.removeprefix(_GUARD) if _NEEDS_GUARD.match(cell) else cell
