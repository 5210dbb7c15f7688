"""Scores the matcher on saved pairs of real pages, and again with its numbers chosen without each site.

python -m benchmarks.matcher_pairs FOLDER

FOLDER holds TRACK/PAIR/{old.html,new.html,cases.csv}. docs/healing-rates.md describes the columns.
"""

import argparse
import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

from benchmarks.matcher_browser import Reader, open_reader
from benchmarks.mutations import Tally
from optics.matching.fingerprint import Fingerprint, Purpose, capture
from optics.matching.matcher import Ranking
from optics.matching.scoring import STANDARD, Thresholds
from optics.screen import Node, Screen

_COST_OF_WRONG = 10  # In lost heals.
CHOICES = [
    replace(STANDARD, min_score=score, margin=margin, weights=STANDARD.weights._replace(neighbours=near, place=place))
    for score, margin, near, place in product((3, 3.5, 4, 4.5, 5), (0.3, 0.6, 0.9), (1, 1.5, 2), (0.5, 1, 1.5))
]
Case = tuple[Fingerprint, Screen, list[Node], list[Node]]


def _remember(reader: Reader, pair: Path, rows: list[dict[str, str]]) -> Iterator[tuple[dict[str, str], Fingerprint]]:
    reader.open((pair / "old.html").read_bytes())
    for row in rows:
        reader.page.evaluate("scrollTo(0, 0)")
        reader.page.evaluate("id => __optics.call('reveal', id)", getattr(reader.lookup(row["old_xpath"]).handle, "id"))  # noqa: B009
        screen = reader.screen()
        [[node]] = reader.find(screen, row["old_xpath"])
        if node.visible:
            yield row, capture(node, screen, Purpose.PRESS)


def _cases(reader: Reader, pair: Path) -> Iterator[Case]:
    """Each with the labelled element, if it is there, and the others on which a press does the same."""
    with (pair / "cases.csv").open(newline="", encoding="utf-8") as file:
        remembered = list(_remember(reader, pair, list(csv.DictReader(file))))
    html = (pair / "new.html").read_bytes()
    screen = reader.open(html)
    for row, fingerprint in remembered:
        if row["status"] != "intact":
            labelled, accepted = reader.find(screen, row["new_xpath"], row["accept"]) if row["new_xpath"] else ([], [])
            yield fingerprint, screen, labelled or accepted, accepted
    for row, fingerprint in remembered:
        if row["cut_start"]:
            yield fingerprint, reader.open(html[: int(row["cut_start"])] + html[int(row["cut_end"]) :]), [], []


def _is_right(node: Node, labelled: list[Node], accepted: list[Node]) -> bool:
    """Judged by the innermost element at the node's centre, where a press would land."""
    hit = [node, *(inner for inner in node.descendants() if inner.visible and inner.box.holds(node.box.centre))][-1]
    return hit in accepted or any(outer in labelled[:1] for outer in hit.lineage())


def _total(tallies: Iterable[Tally]) -> Tally:
    total = Tally()
    for tally in tallies:
        total.update(tally)
    return total


def _report(title: str, by_site: dict[tuple[str, str], Tally]) -> None:
    print(title)
    for track in sorted({track for track, _ in by_site}):
        print(f"  {track}: {_total(tally for (own, _), tally in by_site.items() if own == track)}")
    print(f"  all: {_total(by_site.values())}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    scores: dict[Thresholds, dict[tuple[str, str], Tally]] = {choice: defaultdict(Tally) for choice in CHOICES}
    with open_reader(1920, 1080) as reader:
        for table in sorted(parser.parse_args().folder.glob("*/*/cases.csv")):
            site = table.parent.parent.name, table.parent.name.partition("-")[0]
            for fingerprint, screen, labelled, accepted in _cases(reader, table.parent):
                trial = Ranking(fingerprint, screen)
                for choice in CHOICES:
                    node = trial.verdict(choice).node
                    right = node is not None and _is_right(node, labelled, accepted)
                    scores[choice][site].count(bool(labelled), node is not None, right)

    def best_without(name: str) -> Thresholds:
        totals = {c: _total(tally for (_, own), tally in scores[c].items() if own != name) for c in CHOICES}
        return max(CHOICES, key=lambda choice: totals[choice]["healed"] - _COST_OF_WRONG * totals[choice]["wrong"])

    _report("As shipped", scores[STANDARD])
    _report("Each site left out", {site: scores[best_without(site[1])][site] for site in scores[STANDARD]})
    print(f"Best on all sites: {best_without('')}")


if __name__ == "__main__":
    main()
