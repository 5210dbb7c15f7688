"""Reading an element's cell as locators. A variable's value inside a selector stays text."""

import re
from itertools import product

from optics.errors import Code, OpticsError
from optics.locate.query import Target
from optics.locator import (
    Kind,
    Locator,
    chained,
    has_locator_prefix,
    parse_locator,
    quoted,
    split_chain,
    with_prefix,
    xpath_string,
)
from optics.secrets import MARK
from optics.variables import DEEPEST_REFERENCE, Variables, names_in, whole_name

_STRING = re.compile(r"""('[^']*'|"[^"]*")""")
# A quoted value in a selector, or else any one character.
_PIECE = re.compile(r"""(?<=[=(,])\s*(?:'[^']*'|"[^"]*")|.""", re.DOTALL)


def read_target(cell: str, variables: Variables) -> Target:
    locators = _locators(cell, variables)
    if not locators:
        raise OpticsError(Code.BAD_PARAMETER, f"'{cell}' has no value to look for.")
    return Target(tuple(dict.fromkeys(locators)), whole_name(cell) or "", variables.is_fixed(cell))


def read_targets(cell: str, variables: Variables) -> list[Target]:
    """The elements of a cell such as `a|b`.

    Only a `|` that is written in the cell divides it, and not one inside a selector's brackets or quotes.
    """
    parts = [""]
    depth = 0
    for piece in _PIECE.findall(cell):
        depth = max(0, depth + _depth_change(piece, parts[-1]))
        if piece == "|" and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    return [read_target(part.strip(), variables) for part in parts]


def _depth_change(piece: str, text_before: str) -> int:
    """1 for an opening bracket, -1 for a closing one, and 0 for anything else."""
    # Round brackets count only in an XPath, since plain text may leave one open.
    is_xpath = text_before.lstrip().startswith(("/", "(", "xpath="))
    if piece == "[" or (is_xpath and piece == "("):
        return 1
    if piece == "]" or (is_xpath and piece == ")"):
        return -1
    return 0


def _locators(cell: str, variables: Variables, depth: int = 0) -> list[Locator]:
    name = whole_name(cell)
    if name and depth <= DEEPEST_REFERENCE and _is_element(name, variables):
        locators = []
        for value in variables.templates(name):
            locators += _locators(value, variables, depth + 1)
        return locators
    if name or cell.startswith(MARK) or not names_in(cell):
        return [parse_locator(value) for value in variables.expand(cell, data=False)]
    parts = split_chain(cell)
    if len(parts) > 1:
        choices = [_locators(part, variables, depth + 1) for part in parts]
        return [chained(choice) for choice in product(*choices)]
    return [parse_locator(_fill_selector(cell, variables))]


def _is_element(name: str, variables: Variables) -> bool:
    """Whether the variable has its values from the project's elements, and not from a step or `--var`."""
    return name in variables and not variables.is_stored(name)


def _fill_words(cell: str, variables: Variables) -> str:
    """Fill in the variables of `row=${name}` and the like. Arrows in a value start no scope."""
    filled = variables.fill(cell)
    prefix, _, written = cell.partition("=")
    if not has_locator_prefix(cell) or not written:
        return filled
    words = parse_locator(cell).value
    if words != written.strip():
        return f"{prefix}={quoted(variables.fill(words))}"
    if ">>" in filled:
        return with_prefix(prefix, variables.fill(words))
    return filled


def _fill_selector(cell: str, variables: Variables) -> str:
    """Fill in the variables. A selector's string is quoted anew, so that no value can break out of it."""
    kind = parse_locator(cell).kind
    if kind not in (Kind.XPATH, Kind.CSS, Kind.ROLE):
        return _fill_words(cell, variables)
    quote = xpath_string if kind is Kind.XPATH else quoted

    def fill(piece: str) -> str:
        if _STRING.fullmatch(piece) and names_in(piece):
            return quote(variables.fill(piece[1:-1]))
        return variables.fill(piece, data=False)

    return "".join(map(fill, _STRING.split(cell)))
