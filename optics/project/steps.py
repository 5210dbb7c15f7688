"""Splitting and joining a step that is written on one line: `Enter Text ${name} "two words" index=1`."""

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
    """Return the keyword as written, and its cells. `keywords` are slugs. An unclosed quote raises OpticsError."""
    words = list(islice(_WORD.finditer(line), _MOST_KEYWORD_WORDS))
    if not words:
        return "", ()
    start = words[0].start()
    # The first word, the first two words, and so on.
    names = [line[start : word.end()] for word in words]
    keyword = _longest_keyword(names, keywords) or _nearest_keyword(names, keywords)
    cells = split_cells(line[start + len(keyword) :])
    while cells and not cells[-1]:
        cells.pop()
    return keyword, tuple(cells)


def _longest_keyword(names: list[str], keywords: Collection[str]) -> str | None:
    for name in reversed(names):
        if slug(name) in keywords:
            return name
    return None


def _nearest_keyword(names: list[str], keywords: Collection[str]) -> str:
    """Return the name that is most like a keyword, for a step whose keyword is unknown."""
    from rapidfuzz.fuzz import ratio

    def likeness(name: str) -> float:
        return max(map(partial(ratio, slug(name)), keywords), default=0)

    plausible = [name for name in names[:5] if re.fullmatch(r"[\w\s]{1,60}", name)]
    return max(plausible, key=likeness, default=names[0])


def split_cells(text: str) -> list[str]:
    """Split at the spaces that are outside quotes and brackets, and unquote the cells."""
    cells = []
    at = 0
    brackets_group = True
    while word := _WORD.search(text, at):
        if quoted := _QUOTED_CELL.match(text, word.start()):
            cells.append(_unquote(quoted))
            at = quoted.end()
            continue
        opening = _OPENS_QUOTE.match(text, word.start())
        if opening and not _INNER_QUOTE.match(text, opening.end() - 1):
            raise OpticsError(Code.BAD_PARAMETER, 'a quote is never closed. Close it, or write a literal one as "\\"".')
        end = _unquoted_cell_end(text, word.start(), brackets_group)
        if end is None:
            # A bracket is never closed, so read this cell again, and the rest, with brackets as ordinary text.
            brackets_group = False
            continue
        cells.append(text[word.start() : end])
        at = end
    return cells


def _unquote(cell: re.Match[str]) -> str:
    prefix = cell["prefix"] or ""
    if cell["double"] is None:
        return prefix + cell["single"]
    return prefix + _BACKSLASHES.sub(_halve_backslashes, cell["double"])


def _unquoted_cell_end(text: str, at: int, brackets_group: bool) -> int | None:
    """Return the offset of the first space outside quotes and brackets, or None when a bracket stays open."""
    depth = 0
    while special := _SPECIAL.search(text, at):
        character = special[0]
        at = special.end()
        if character in "\"'":
            if quote := _INNER_QUOTE.match(text, special.start()):
                at = quote.end()
        elif character in "([{":
            if brackets_group:
                depth += 1
        elif character in ")]}":
            depth = max(depth - 1, 0)
        elif not depth:
            return special.start()
    return None if depth else len(text)


# Backslashes are ordinary characters except before a double quote, so paths and patterns survive as typed.
def _halve_backslashes(run: re.Match[str]) -> str:
    backslashes, quote_or_end = run.groups()
    if quote_or_end is None:
        return backslashes
    return backslashes[: len(backslashes) // 2] + quote_or_end


def _double_backslashes(run: re.Match[str]) -> str:
    backslashes, quote_or_end = run.groups()
    if quote_or_end is None:
        return backslashes
    return backslashes * 2 + quote_or_end


def join_step(keyword: str, cells: Sequence[str]) -> str:
    """The line that `split_step` reads as this keyword and these cells."""
    written = [cell if _needs_no_quotes(cell) else _quote(cell) for cell in cells]
    # A bare first word could be taken for more of the keyword, as in `Enter Text Direct`.
    if cells and re.fullmatch(r"[A-Za-z_]+", cells[0]):
        written[0] = _quote(cells[0])
    return " ".join([keyword, *written])


def _needs_no_quotes(cell: str) -> bool:
    """Whether the cell reads back unchanged without quotes, whatever follows it."""
    if not cell or not cell.isprintable():
        return False
    # The second sample would close any quote or bracket that the cell leaves open.
    following_samples = ("x", "'x' \"x\" " + ")" * len(cell))
    try:
        return all(split_cells(f"{cell} {following}")[:1] == [cell] for following in following_samples)
    except OpticsError:
        return False


def _quote(cell: str) -> str:
    escaped = _BACKSLASHES.sub(_double_backslashes, cell).replace('"', '\\"')
    return f'"{escaped}"'
