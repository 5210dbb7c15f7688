"""Entries, which are the rows of a test, module or element, and the helpers that the CSV and YAML editors share."""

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
    """A replacement of the text from `start` to `end`."""

    start: int
    end: int
    text: str


def spliced(text: str, splices: Sequence[Splice]) -> str:
    """Return the text with all the splices made. Their offsets refer to the original text."""
    parts = []
    at = 0
    for splice in sorted(splices, key=lambda splice: (splice.start, splice.end)):
        parts += [text[at : splice.start], splice.text]
        at = max(at, splice.end)
    return "".join(parts) + text[at:]


def line_end(text: str) -> str:
    """Return the line ending that the text uses."""
    found = re.search(r"\r\n?|\n", text)
    return found[0] if found else "\n"


def unescape(cell: str) -> str:
    return re.sub(r"\\([ntr\\])", lambda found: _ESCAPED[found[1]], cell)


def escape(text: str) -> str:
    """The CSV cell for this text. A backslash that starts no escape is left alone, so selectors stay readable."""
    return re.sub(r"[\n\t\r]|\\(?=[ntr\\\n\t\r])", lambda found: _ESCAPES[found[0]], text)


def plain_cells(step: Step) -> tuple[str, ...]:
    """Return the step's cells with escapes resolved and no empty ones trailing."""
    cells = list(step.cells)
    if step.escapes:
        cells = [unescape(cell) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return tuple(cells)


def meaning(entry: Entry) -> tuple[str, ...]:
    """Return a key that is equal for two entries that do the same, wherever and however they are written."""
    if isinstance(entry, Step):
        parts = [slug(entry.keyword), entry.instruction.strip(), *plain_cells(entry)]
    elif isinstance(entry, Objective):
        parts = [entry.module, entry.text.strip()]
    elif entry.escapes:
        parts = [unescape(entry.text)]
    else:
        parts = [entry.text]
    return tuple(map(composed, parts))


def plan_for(old: Sequence[Entry], new: Sequence[Entry]) -> list[int | Entry]:
    """Return a plan that keeps as many old rows as it can: identical objects first, then those that mean the same."""
    unused_by_id = {id(entry): index for index, entry in enumerate(old)}
    plan: list[int | Entry] = [unused_by_id.pop(id(entry), entry) for entry in new]
    # In reverse, so that `pop` takes the earliest row.
    unused_by_meaning: dict[tuple[str, ...], list[int]] = {}
    for index in reversed(unused_by_id.values()):
        unused_by_meaning.setdefault(meaning(old[index]), []).append(index)
    for position, item in enumerate(plan):
        if isinstance(item, int):
            continue
        if equivalent_rows := unused_by_meaning.get(meaning(item)):
            plan[position] = equivalent_rows.pop()
    return plan


def fill_places(plan: Plan, count: int) -> list[list[int | Entry]]:
    """Return, for each of the `count` old rows, the items of the plan that are written in its place.

    Rows that keep their order keep their place, and so stay beside their comments.
    """
    places: list[list[int | Entry]] = [[] for _ in range(count)]
    # A new row is -1, which matches no old row.
    numbers = [item if isinstance(item, int) else -1 for item in plan]
    matcher = difflib.SequenceMatcher(None, range(count), numbers, autojunk=False)
    for action, old_start, _, new_start, new_end in matcher.get_opcodes():
        items = plan[new_start:new_end]
        if action == "equal":
            for offset, item in enumerate(items):
                places[old_start + offset].append(item)
        elif action == "insert":
            places[max(old_start - 1, 0)] += items
        else:
            places[old_start] += items
    return places
