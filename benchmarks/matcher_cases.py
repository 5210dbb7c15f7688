"""The cases on which the matcher is scored in process: saved pairs of pages, and the open half of the live upgrades.

Reading the pages takes minutes, so the readings are cached.
"""

import csv
import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.matcher_browser import Reader, open_reader
from benchmarks.upgrades.cache import cached, digest
from benchmarks.upgrades.catalog import entries
from benchmarks.upgrades.screens import live_readings
from optics.drivers.web.tree import page_script, screen_from
from optics.heal.redaction import Redactor
from optics.matching.fingerprint import Fingerprint, Purpose, capture
from optics.screen import Node, Screen
from optics.secrets import Secrets

# Holds `screens`, which are readings by name, and `cases`, which name readings and the ids of nodes in them.
Readings = dict[str, Any]


@dataclass
class MatcherCase:
    track: str
    site: str
    name: str
    fingerprint: Fingerprint
    screen: Screen
    labelled: list[Node]  # Empty when the element is gone, so that any answer is wrong.
    accepted: list[Node]  # Others on which the action does the same.

    def is_right(self, node: Node) -> bool:
        """Judged by the innermost element at the node's centre, where a press would land."""
        inside = [inner for inner in node.descendants() if inner.visible and inner.box.holds(node.box.centre)]
        hit = [node, *inside][-1]
        if self.fingerprint.purpose is Purpose.READ:
            nested = (each for each in self.labelled if each in node.lineage() or node in each.lineage())
            return any((each.value or each.text) == (node.value or node.text) for each in nested)
        return hit in self.accepted or any(outer in self.labelled for outer in hit.lineage())


def matcher_cases(folder: Path | None, *, live: bool = True) -> Iterator[MatcherCase]:
    """`folder` holds TRACK/PAIR/{old.html,new.html,cases.csv}."""
    for table in sorted(folder.glob("*/*/cases.csv")) if folder else ():
        pair = table.parent
        readings = _cached(f"{pair.parent.name}-{pair.name}", pair, partial(_saved_readings, pair))
        yield from _cases(pair.parent.name, pair.name.partition("-")[0], readings)
    for entry in entries("open") if live else ():
        yield from _cases("live", entry.name, _cached(entry.name, entry.folder, partial(live_readings, entry)))


def _cached(name: str, source: Path, read: partial[Readings]) -> Readings:
    def fill(folder: Path) -> None:
        (folder / "readings.gz").write_bytes(gzip.compress(json.dumps(read()).encode(), compresslevel=1))

    reading_scripts = page_script().partition("// What an element is")[2].partition("// What the page is still")[0]
    folder = cached(f"screens/{name}", digest([source]) + reading_scripts, fill)
    readings: Readings = json.loads(gzip.decompress((folder / "readings.gz").read_bytes()))
    return readings


def _cases(track: str, site: str, readings: Readings) -> Iterator[MatcherCase]:
    for case in readings["cases"]:
        redactor = Redactor(Secrets())
        for text in case.get("typed", ()):
            redactor.typed(text)
        old = redactor.screen(screen_from(readings["screens"][case["old"]]))
        [node] = _nodes(old, [case["element"]])
        fingerprint = capture(node, old, Purpose(case["purpose"]))
        for new in case["new"]:
            screen = redactor.screen(screen_from(readings["screens"][new["screen"]]))
            labelled, accepted = _nodes(screen, new["labelled"]), _nodes(screen, new["accepted"])
            yield MatcherCase(track, site, case["name"], fingerprint, screen, labelled, accepted)


def _nodes(screen: Screen, ids: list[str]) -> list[Node]:
    return [node for node in screen.nodes if getattr(node.handle, "id", None) in ids]


def _saved_readings(pair: Path) -> Readings:
    with (pair / "cases.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    screens: dict[str, Any] = {}
    html = (pair / "new.html").read_bytes()
    with open_reader(1920, 1080) as reader:
        reader.open((pair / "old.html").read_bytes())
        cases = [(row, case) for row in rows if (case := _remembered(reader, row, screens))]
        reader.open(html)
        screens["new"] = reader.reading()
        for row, case in cases:
            labelled, accepted = reader.ids_at(row["new_xpath"], row["accept"]) if row["new_xpath"] else ([], [])
            if row["status"] != "intact":
                case["new"].append({"screen": "new", "labelled": (labelled or accepted)[:1], "accepted": accepted})
        for row, case in cases:
            if row["cut_start"]:
                reader.open(html[: int(row["cut_start"])] + html[int(row["cut_end"]) :])
                screens[f"cut {row['id']}"] = reader.reading()
                case["new"].append({"screen": f"cut {row['id']}", "labelled": [], "accepted": []})
    return {"screens": screens, "cases": [case for _, case in cases]}


def _remembered(reader: Reader, row: dict[str, str], screens: dict[str, Any]) -> dict[str, Any] | None:
    """The case, with the screen as a step would have left it. None if the element cannot be seen."""
    reader.page.evaluate("scrollTo(0, 0)")
    [[element]] = reader.ids_at(row["old_xpath"])
    if (
        not screen_from(json.loads(reader.page.evaluate("id => __optics.call('reveal', id)", element)))
        .matches[0]
        .visible
    ):
        return None
    reading = reader.reading()
    name = f"old at {reading['view']}"
    screens.setdefault(name, reading)
    return {"name": row["id"], "old": name, "element": element, "purpose": "press", "new": []}
