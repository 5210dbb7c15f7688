"""Measure healing across major upgrades of real apps and component libraries."""

import argparse
import json
import shlex
import signal
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

from benchmarks.upgrades.catalog import HALVES, Entry, entries
from benchmarks.upgrades.measuring import PHASES, Options, faults, measure
from benchmarks.upgrades.score import Score, total
from benchmarks.upgrades.stage import Stage
from benchmarks.upgrades.table import table


def main() -> int:
    parser = _parser()
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.pairs if not entries(name)]:
        parser.error(f"no such pair: {', '.join(unknown)}")
    if not set(arguments.only) <= set(PHASES):
        parser.error(f"--only takes {', '.join(PHASES)}")
    chosen = list(dict.fromkeys(entry for name in arguments.pairs for entry in entries(name)))
    options = Options(arguments.optics, arguments.only, arguments.keep)
    if arguments.serve:
        if len(chosen) > 1:
            parser.error("--serve takes one pair")
        return _serve(chosen[0], arguments)
    if arguments.check:
        return _check(chosen, options, arguments.jobs)
    is_frozen = any(entry.half == "frozen" for entry in chosen)
    if is_frozen and (arguments.details or arguments.keep or "frozen" not in arguments.pairs):
        parser.error("the frozen half gives only its totals: no single pair, no --details and no --keep")
    return _measure(chosen, options, arguments.jobs, arguments.details)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.upgrades", description=__doc__)
    add = parser.add_argument
    add("pairs", nargs="*", default=["open"], metavar="open|frozen|PAIR")
    add("--optics", default=shlex.join([sys.executable, "-m", "optics"]), metavar="COMMAND", help="what to measure")
    add("--only", type=lambda text: text.split(","), default=list(PHASES), metavar=",".join(PHASES))
    add("--details", type=Path, metavar="FILE", help="write every finding there, as JSON")
    add("--keep", type=Path, metavar="FOLDER", help="keep the projects and their outputs there")
    add("--jobs", type=int, default=1, metavar="N", help="pairs at once; more lengthen the delays")
    add("--check", action="store_true", help="check the pairs themselves, and measure nothing")
    add("--serve", choices=("old", "new"), help="serve one release of one pair until Ctrl-C")
    add("--port", type=int, default=0, help="with --serve")
    add("--defect", type=int, metavar="N", help="with --serve: plant the pair's Nth defect")
    return parser


def _serve(entry: Entry, arguments: argparse.Namespace) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), Stage(entry, arguments.port) as stage:
        defects = [stage.pair.defects[arguments.defect - 1]] if arguments.defect else []
        test = stage.pair.test(defects[0].test) if defects else stage.pair.tests[0]
        stage.show(arguments.serve, *defects)
        stage.begin(test.name)
        print(stage.address + test.path, flush=True)
        signal.pause()
    return 0


def _check(chosen: list[Entry], options: Options, jobs: int) -> int:
    is_sound = True
    with ProcessPoolExecutor(jobs) as pool:
        for entry, job in [(entry, pool.submit(faults, entry, options)) for entry in chosen]:
            found = [str(job.exception())] if job.exception() else job.result()
            print(f"{entry.name}:", "\n  ".join(["unsound", *found]) if found else "sound", flush=True)
            is_sound = is_sound and not found
    return 0 if is_sound else 1


def _measure(chosen: list[Entry], options: Options, jobs: int, details: Path | None) -> int:
    scores: dict[str, list[Score]] = {half: [] for half in HALVES}
    with ProcessPoolExecutor(jobs) as pool:
        for entry, job in [(entry, pool.submit(measure, entry, options)) for entry in chosen]:
            if not job.exception():
                scores[entry.half].append(job.result())
            elif entry.half == "open":
                print(f"{entry.name} is left out: {job.exception()}", file=sys.stderr)
            else:
                print("A frozen pair is left out. `frozen --check` may say why.", file=sys.stderr)
    totals = [total(f"{half.title()}, {len(some)} pairs", some) for half, some in scores.items() if some]
    print(table(scores["open"], totals))
    if details:
        findings = [finding for score in scores["open"] for finding in score.findings]
        details.write_text(json.dumps(findings, indent=1, ensure_ascii=False))
    is_whole = sum(map(len, scores.values())) == len(chosen)
    return 0 if is_whole and not any(score.counts["red on old"] for score in totals) else 1


if __name__ == "__main__":
    sys.exit(main())
