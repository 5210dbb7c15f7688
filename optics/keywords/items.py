"""Reading a cell such as `a|b` as a list of texts, all of which count."""

import re
from typing import Annotated

from optics.keywords.parameters import CellType
from optics.variables import EMPTY, Variables, whole_name

_UNESCAPED_BAR = re.compile(r"(?<!\\)\|")


def _read_items(cell: str, variables: Variables) -> list[str]:
    """Only a `|` that is written in the cell divides it. A variable gives an item for each of its values."""
    if whole_name(cell) == EMPTY:
        return []
    items: list[str] = []
    for written in _UNESCAPED_BAR.split(cell):
        part = written.replace("\\|", "|").strip()
        items += variables.expand(part)
    return items


ITEMS = CellType("texts", _read_items)
Items = Annotated[list[str], ITEMS]
