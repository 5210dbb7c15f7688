"""Merged cells, each of which shows the value of its first cell across several rows or columns."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from optics.project.excel.archive import Archive
from optics.project.excel.cells import column_place
from optics.project.table import DataRow, unreadable

MOST_MERGES = 500_000
_MERGE = re.compile(rb"""mergeCell\s[^<>]*?\bref\s*=\s*["']\$?([A-Z]+)\$?(\d+):\$?([A-Z]+)\$?(\d+)""")


class Merge(NamedTuple):
    top: int
    bottom: int
    left: int
    right: int


class MergedRow(NamedTuple):
    line: int
    cells: list[str]  # With nothing in those that a merge covers.
    spread: dict[Merge, str]  # The merges that reach into the row, with their values.

    def shown(self, place: int) -> str:
        """The value that a merge spreads over this column, or ""."""
        return next((value for merge, value in self.spread.items() if merge.left <= place <= merge.right), "")


def merges_of(archive: Archive, part: str) -> list[Merge]:
    """The sheet's merges, from the top down. They are listed after all its rows, so they are searched for."""
    merges = []
    for found in archive.search(part, _MERGE):
        merges.append(
            Merge(int(found[2]), int(found[4]), column_place(found[1].decode()), column_place(found[3].decode()))
        )
        if len(merges) > MOST_MERGES:
            raise unreadable(f"the sheet is past the limit of {MOST_MERGES:,} merged cells. Split it.", archive.file)
    return sorted(merges)


def with_merges(rows: Iterable[DataRow], merges: list[Merge]) -> Iterator[MergedRow]:
    """The rows that show something of their own. A covered cell may still hold an old value, which does not show."""
    upcoming = merges[::-1]
    spread: dict[Merge, str] = {}
    for line, cells in rows:
        spread = {merge: value for merge, value in spread.items() if merge.bottom >= line}
        while upcoming and upcoming[-1].top <= line:
            merge = upcoming.pop()
            if merge.bottom >= line:
                spread[merge] = cells[merge.left] if merge.top == line and merge.left < len(cells) else ""
        for merge in spread:
            first_covered = merge.left + 1 if merge.top == line else merge.left
            for place in range(first_covered, min(merge.right + 1, len(cells))):
                cells[place] = ""
        if any(cells):
            yield MergedRow(line, cells, spread)
