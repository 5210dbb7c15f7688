"""From an element's cell to its locators, with any value inside a selector kept as text."""

import re

from optics.errors import Code, OpticsError
from optics.locate.query import Target
from optics.locator import Kind, Locator, parse_locator, quoted, xpath_string
from optics.secrets import MARK
from optics.variables import DEEPEST_REFERENCE, Variables, names_in, whole_name

_STRING = re.compile(r"""('[^']*'|"[^"]*")""")


def read_target(cell: str, variables: Variables) -> Target:
    locators = _locators(cell, variables)
    if not locators:
        raise OpticsError(Code.BAD_PARAMETER, f"'{cell}' has no value to look for.")
    return Target(tuple(dict.fromkeys(locators)), whole_name(cell) or "", variables.is_fixed(cell))


def read_targets(cell: str, variables: Variables) -> list[Target]:
    """Only a `|` that is written in the cell divides it, and not one inside a selector's brackets or quotes."""
    parts = [""]
    depth = 0
    for piece in re.findall(r"""(?<=[=(,])\s*(?:'[^']*'|"[^"]*")|.""", cell, re.DOTALL):
        in_selector = parts[-1].lstrip().startswith(("/", "(", "xpath=")) or piece in "[]"
        depth = max(0, depth + (piece in "[(") - (piece in "])")) if in_selector else depth
        if piece == "|" and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    return [read_target(part.strip(), variables) for part in parts]


def _locators(cell: str, variables: Variables, depth: int = 0) -> list[Locator]:
    name = whole_name(cell)
    if name and depth <= DEEPEST_REFERENCE and name in variables and not variables.is_stored(name):
        return [locator for value in variables.templates(name) for locator in _locators(value, variables, depth + 1)]
    if name or cell.startswith(MARK) or not names_in(cell):
        return [parse_locator(value) for value in variables.expand(cell, data=False)]
    return [parse_locator(_fill_selector(cell, variables))]


def _fill_selector(cell: str, variables: Variables) -> str:
    kind = parse_locator(cell).kind
    if kind not in (Kind.XPATH, Kind.CSS, Kind.ROLE):
        return variables.fill(cell)
    quote = xpath_string if kind is Kind.XPATH else quoted

    def fill(piece: str) -> str:
        in_string = _STRING.fullmatch(piece) and names_in(piece)
        return quote(variables.fill(piece[1:-1])) if in_string else variables.fill(piece, data=False)

    return "".join(map(fill, _STRING.split(cell)))
