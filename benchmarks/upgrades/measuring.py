"""One pair from start to end, in a process of its own."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.upgrades.bench import Bench
from benchmarks.upgrades.catalog import Entry
from benchmarks.upgrades.phases.check import check
from benchmarks.upgrades.phases.defects import defects
from benchmarks.upgrades.phases.healing import heal
from benchmarks.upgrades.phases.whole_tests import repair
from benchmarks.upgrades.score import Score
from benchmarks.upgrades.stage import Stage

PHASES = {"heal": heal, "repair": repair, "defects": defects}


@dataclass(frozen=True)
class Options:
    optics: str
    phases: Sequence[str]
    keep: Path | None


def measure(entry: Entry, options: Options) -> Score:
    with _remembered(entry, options) as bench:
        for phase in options.phases:
            PHASES[phase](bench)
        return bench.score


def faults(entry: Entry, options: Options) -> list[str]:
    with _remembered(entry, options) as bench:
        return check(bench)


@contextmanager
def _remembered(entry: Entry, options: Options) -> Iterator[Bench]:
    with Stage(entry) as stage, tempfile.TemporaryDirectory(prefix="upgrades-") as scratch:
        bench = Bench(stage, options.optics, (options.keep or Path(scratch)).resolve() / entry.name)
        bench.remember()
        yield bench
