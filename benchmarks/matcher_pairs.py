"""Scores the matcher in process, on saved pairs of real pages and on the screens of the open live upgrades.

python -m benchmarks.matcher_pairs [FOLDER] [--details FILE]

FOLDER holds TRACK/PAIR/{old.html,new.html,cases.csv}. docs/healing-rates.md describes the columns.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

from benchmarks.matcher_cases import matcher_cases
from benchmarks.mutations import Tally
from optics.matching.matcher import match
from optics.matching.replacements import likeliest_replacement


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--no-live", action="store_true", help="leave out the live upgrades")
    parser.add_argument("--details", type=Path, metavar="FILE", help="write each miss and wrong answer there, as JSON")
    arguments = parser.parse_args()
    tallies: dict[str, Tally] = defaultdict(Tally)
    details = []
    for case in matcher_cases(arguments.folder, live=not arguments.no_live):
        verdict = match(case.fingerprint, case.screen)
        is_right = verdict.node is not None and case.is_right(verdict.node)
        tallies[case.track].count(bool(case.labelled), verdict.node is not None, is_right)
        if is_right or not (verdict.node or case.labelled):
            continue
        tried = None if verdict.node else likeliest_replacement(case.fingerprint, case.screen).node
        if not verdict.node:
            tallies[f"{case.track}, trials after a miss"].count(True, bool(tried), bool(tried and case.is_right(tried)))
        details.append(
            {
                "case": f"{case.track} {case.site} {case.name}",
                "was": case.fingerprint.describe(),
                "is": str(case.labelled[0]) if case.labelled else "gone",
                "picked": str(verdict.node or ""),
                "tried": f"{tried} ({'right' if case.is_right(tried) else 'wrong'})" if tried else "",
                "turned_down": [f"{node}: {why}" for node, why in verdict.turned_down],
            }
        )
    for track, tally in sorted(tallies.items()):
        print(f"{track}: {tally}")
    if arguments.details:
        arguments.details.write_text(json.dumps(details, indent=1, ensure_ascii=False))


if __name__ == "__main__":
    main()
