"""Masking secrets in the text of a suite file, where CSV or YAML may have quoted and escaped them."""

import re
from collections.abc import Iterable

from optics.secrets import MARK, MASK, SHORTEST_MASKED_INSIDE, Secrets

LINE_END = re.compile(r"\r\n|\r|\n")


def masked_lines(text: str, values: Iterable[str]) -> list[str]:
    """As many lines as the text has, even where a value spans several."""
    hidden = {value.removeprefix(MARK).strip() for value in values} - {""}
    if hidden:
        pattern = "|".join(map(_as_written, sorted(hidden, key=len, reverse=True)))
        text = re.sub(pattern, _mask_each_line, text)
    # This finds the credentials in addresses.
    return list(map(Secrets().mask, LINE_END.split(text)))


def _mask_each_line(found: re.Match[str]) -> str:
    return MASK + "".join(line_end + MASK for line_end in LINE_END.findall(found[0]))


def _as_written(value: str) -> str:
    # A run of one character is one piece, which keeps the search from trying every way to divide it.
    pattern = "".join(_spellings_of(run[0]) for run in re.finditer(r"\s+|(.)\1*", value))
    if len(value) < SHORTEST_MASKED_INSIDE:
        return rf"(?<![^\W_]){pattern}(?![^\W_])"
    return pattern


def _spellings_of(piece: str) -> str:
    if piece.isspace():
        return r"(?:\s|\\+[ntr]|\\(?=\s))+"
    if piece[0] == "\\":
        return r"\\+"
    if piece.isascii() and piece.isalnum():
        return piece
    # A quote is doubled or gets a backslash, and YAML may write any character by its number.
    return rf"(?:\\*{re.escape(piece[0])}|\\[xuU]0*(?i:{ord(piece[0]):x})){{{len(piece)},}}"
