"""Reading a count such as `3` or `>=1`."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from optics.errors import Code, OpticsError
from optics.keywords.parameters import CellType
from optics.variables import Variables

_COUNT = re.compile(r"(?:==?|([<>]=?|[≤≥]))?\s*(\d{1,9})(?:\.0+)?")
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "≤": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "≥": operator.ge,
}


@dataclass(frozen=True)
class ExpectedCount:
    comparison: str
    number: int

    def holds(self, count: int) -> bool:
        return _COMPARISONS.get(self.comparison, operator.eq)(count, self.number)

    def __str__(self) -> str:
        return f"{self.comparison}{self.number}"


def parse_count(text: str) -> ExpectedCount | None:
    found = _COUNT.fullmatch(text.strip())
    return ExpectedCount(found[1] or "", int(found[2])) if found else None


def _read_count(cell: str, variables: Variables) -> ExpectedCount:
    text = variables.fill(cell).strip()
    expected = parse_count(text)
    if expected is None:
        raise OpticsError(Code.BAD_PARAMETER, f"'{text}' is not a count. Write it as 3, >=1 or <10.")
    if expected.comparison in (">=", "≥") and expected.number == 0:
        raise OpticsError(Code.BAD_PARAMETER, f"every count is {text}, so the check could not fail. Write >=1.")
    return expected


COUNT = CellType("count", _read_count)
Count = Annotated[ExpectedCount, COUNT]
