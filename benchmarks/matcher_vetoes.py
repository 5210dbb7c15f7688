"""What each of the matcher's vetoes earns: the wrong answers that it prevents, and the heals that it costs.

python -m benchmarks.matcher_vetoes [FOLDER] [--no-live]

Each veto is left out in turn, on the cases of `matcher_pairs`.
"""

import argparse
from collections import defaultdict
from pathlib import Path

from benchmarks.matcher_cases import matcher_cases
from benchmarks.mutations import Tally
from optics.matching.ranking import Ranking
from optics.matching.scoring import STANDARD
from optics.matching.veto_list import VETOES

_ALL = "with all"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--no-live", action="store_true", help="leave out the live upgrades")
    arguments = parser.parse_args()
    tallies: dict[str, Tally] = defaultdict(Tally)
    for case in matcher_cases(arguments.folder, live=not arguments.no_live):
        ranking = Ranking(case.fingerprint, case.screen)
        objecting = {veto for veto in VETOES if any(map(veto, ranking.candidates))}
        with_all = ranking.verdict(STANDARD).node
        answers = {_ALL: with_all} | {veto.__name__: with_all for veto in VETOES}
        for left_out in objecting:
            ranking.vetoes = [veto for veto in objecting if veto is not left_out]
            answers[left_out.__name__] = ranking.verdict(STANDARD).node
        for name, node in answers.items():
            tallies[name].count(bool(case.labelled), node is not None, node is not None and case.is_right(node))
    usual = tallies.pop(_ALL)
    print(f"With all: {usual}\n\n{'Veto':<24}{'Wrong answers prevented':>24}{'Heals lost':>12}")
    for name, tally in tallies.items():
        print(f"{name:<24}{tally['wrong'] - usual['wrong']:>24}{tally['healed'] - usual['healed']:>12}")


if __name__ == "__main__":
    main()
