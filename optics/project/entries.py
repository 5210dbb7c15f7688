"""The rows of a test, module or element, apart from the format and the place in which they are written."""

import difflib
import re
from collections.abc import Sequence
from typing import NamedTuple

from optics.project.encoding import composed
from optics.project.model import ElementValue, Objective, Step
from optics.words import slug

Entry = Step | Objective | ElementValue
# A definition's new rows, in which a number stands for the old row with that index.
Plan = Sequence[int | Entry]

_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\"}
_ESCAPES = {character: f"\\{letter}" for letter, character in _ESCAPED.items()}


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def spliced(text: str, splices: Sequence[Splice]) -> str:
    parts, at = [], 0
    for splice in sorted(splices, key=lambda splice: splice[:2]):
        parts += [text[at : splice.start], splice.text]
        at = max(at, splice.end)
    return "".join(parts) + text[at:]


def line_end(text: str) -> str:
    found = re.search(r"\r\n?|\n", text)
    return found[0] if found else "\n"


def unescape(cell: str) -> str:
    return re.sub(r"\\([ntr\\])", lambda found: _ESCAPED[found[1]], cell)


def escape(text: str) -> str:
    """The CSV cell for this text. A backslash that starts no escape is left alone, so selectors stay readable."""
    return re.sub(r"[\n\t\r]|\\(?=[ntr\\\n\t\r])", lambda found: _ESCAPES[found[0]], text)


def plain_cells(step: Step) -> tuple[str, ...]:
    cells = list(map(unescape, step.cells) if step.escapes else step.cells)
    while cells and not cells[-1]:
        cells.pop()
    return tuple(cells)


def meaning(entry: Entry) -> tuple[str, ...]:
    """What two entries share when they do the same."""
    if isinstance(entry, Step):
        parts = [slug(entry.keyword), entry.instruction.strip(), *plain_cells(entry)]
    elif isinstance(entry, Objective):
        parts = [entry.module, entry.text.strip()]
    else:
        parts = [unescape(entry.text) if entry.escapes else entry.text]
    return tuple(map(composed, parts))


def plan_for(old: Sequence[Entry], new: Sequence[Entry]) -> list[int | Entry]:
    """A plan that keeps as many old rows as it can: the very same objects first, then those that mean the same."""
    free = {id(entry): index for index, entry in enumerate(old)}
    plan: list[int | Entry] = [free.pop(id(entry), entry) for entry in new]
    alike: dict[tuple[str, ...], list[int]] = {}
    for index in reversed(free.values()):
        alike.setdefault(meaning(old[index]), []).append(index)
    return [
        item if isinstance(item, int) or not alike.get(meaning(item)) else alike[meaning(item)].pop() for item in plan
    ]


def fill_places(plan: Plan, count: int) -> list[list[int | Entry]]:
    """What stands in the place of each of the old rows. Rows that keep their order stay beside their comments."""
    places: list[list[int | Entry]] = [[] for _ in range(count)]
    numbers = [item if isinstance(item, int) else -1 for item in plan]
    matcher = difflib.SequenceMatcher(None, range(count), numbers, autojunk=False)
    for action, old, _, new, new_end in matcher.get_opcodes():
        if action == "equal":
            for offset, item in enumerate(plan[new:new_end]):
                places[old + offset].append(item)
        else:
            places[max(old - 1, 0) if action == "insert" else old] += plan[new:new_end]
    return places
