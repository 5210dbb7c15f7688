"""Reading a cell such as `a|b` as a list of texts, all of which count."""

import re
from typing import Annotated

from optics.keywords.parameters import CellType
from optics.variables import EMPTY, DataRows, Variables, whole_name

_UNESCAPED_BAR = re.compile(r"(?<!\\)\|")


def _read_items(cell: str, variables: Variables) -> list[str]:
    """Only a `|` that is written in the cell divides it. A variable with rows of data gives an item for each."""
    if whole_name(cell) == EMPTY:
        return []
    items: list[str] = []
    for written in _UNESCAPED_BAR.split(cell):
        part = written.replace("\\|", "|").strip()
        name = whole_name(part)
        values = variables.values(name, data=False) if name and name != EMPTY else ()
        items += values if isinstance(values, DataRows) else variables.expand(part)[:1] or [""]
    return items


ITEMS = CellType("text", _read_items)
Items = Annotated[list[str], ITEMS]
