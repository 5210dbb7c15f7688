"""A step written on one line: `Enter Text ${name} "two words" index=1`."""

import re
from collections.abc import Collection, Sequence
from functools import partial
from itertools import islice

from optics.errors import Code, OpticsError
from optics.words import slug

_MOST_KEYWORD_WORDS = 8
_WORD = re.compile(r"\S+")
_PREFIX = r"(?P<prefix>[^\W\d][\w-]*+=|@:|text_only:|id:)?"
_DOUBLE = r'"(?P<double>(?:[^"\\]|\\.)*+)"'
# An apostrophe between two letters closes nothing.
_SINGLE = r"'(?P<single>(?:[^']|(?<=\w)'(?=\w))*+)'"
_QUOTED_CELL = re.compile(rf"{_PREFIX}(?:{_DOUBLE}|{_SINGLE})(?!\S)", re.DOTALL)
_OPENS_QUOTE = re.compile(f'{_PREFIX}"')
_INNER_QUOTE = re.compile(rf"(?<![\w\\])(?:{_DOUBLE}|{_SINGLE})", re.DOTALL)
_SPECIAL = re.compile(r"""[\s"'()\[\]{}]""")
_BACKSLASHES = re.compile(r'(\\+)("|\Z)?')


def split_step(line: str, keywords: Collection[str]) -> tuple[str, tuple[str, ...]]:
    """The keyword as written, and its cells. `keywords` are slugs. A quote that is never closed raises OpticsError."""
    words = list(islice(_WORD.finditer(line), _MOST_KEYWORD_WORDS))
    if not words:
        return "", ()
    names = [line[words[0].start() : word.end()] for word in words]
    keyword = next((name for name in reversed(names) if slug(name) in keywords), None) or _guess(names, keywords)
    cells = split_cells(line[words[0].start() + len(keyword) :])
    while cells and not cells[-1]:
        cells.pop()
    return keyword, tuple(cells)


def _guess(names: list[str], keywords: Collection[str]) -> str:
    """The leading words that come nearest to a keyword."""
    from rapidfuzz.fuzz import ratio

    def likeness(name: str) -> float:
        return max(map(partial(ratio, slug(name)), keywords), default=0)

    return max((name for name in names[:5] if re.fullmatch(r"[\w\s]{1,60}", name)), key=likeness, default=names[0])


def split_cells(text: str) -> list[str]:
    cells, at, brackets = [], 0, True
    while word := _WORD.search(text, at):
        if quoted := _QUOTED_CELL.match(text, word.start()):
            inside = quoted["single"] if quoted["double"] is None else _BACKSLASHES.sub(_halve, quoted["double"])
            cells.append((quoted["prefix"] or "") + inside)
            at = quoted.end()
            continue
        opening = _OPENS_QUOTE.match(text, word.start())
        if opening and not _INNER_QUOTE.match(text, opening.end() - 1):
            raise OpticsError(Code.BAD_PARAMETER, 'a quote is never closed. Close it, or write a literal one as "\\"".')
        end = _bare_end(text, word.start(), brackets)
        if end is None:
            brackets = False
            continue
        cells.append(text[word.start() : end])
        at = end
    return cells


def _bare_end(text: str, at: int, brackets: bool) -> int | None:
    """The first space outside quotes and brackets, or None when a bracket stays open."""
    depth = 0
    while special := _SPECIAL.search(text, at):
        character, at = special[0], special.end()
        if character in "\"'":
            quote = _INNER_QUOTE.match(text, special.start())
            at = quote.end() if quote else at
        elif character in "([{":
            depth += brackets
        elif character in ")]}":
            depth = max(depth - 1, 0)
        elif not depth:
            return special.start()
    return None if depth else len(text)


# Backslashes are ordinary characters except before a double quote, so paths and patterns survive as typed.
def _halve(run: re.Match[str]) -> str:
    return run[0] if run[2] is None else run[1][: len(run[1]) // 2] + run[2]


def _double(run: re.Match[str]) -> str:
    return run[0] if run[2] is None else run[1] * 2 + run[2]


def join_step(keyword: str, cells: Sequence[str]) -> str:
    """The line that `split_step` reads as this keyword and these cells."""
    written = [cell if _stands_alone(cell) else _quote(cell) for cell in cells]
    # A bare first word could be taken for more of the keyword, as in `Enter Text Direct`.
    if cells and re.fullmatch(r"[A-Za-z_]+", cells[0]):
        written[0] = _quote(cells[0])
    return " ".join([keyword, *written])


def _stands_alone(cell: str) -> bool:
    """Whether the cell needs no quotes, whatever follows it."""
    if not cell or not cell.isprintable():
        return False
    try:
        return all(split_cells(f"{cell} {after}")[:1] == [cell] for after in ("x", "'x' \"x\" " + ")" * len(cell)))
    except OpticsError:
        return False


def _quote(cell: str) -> str:
    return '"' + _BACKSLASHES.sub(_double, cell).replace('"', '\\"') + '"'
