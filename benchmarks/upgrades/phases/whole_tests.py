"""Counting the tests that are green on the new release: with no edit, and after a repair."""

from benchmarks.upgrades.bench import Bench
from benchmarks.upgrades.product import TestRun


def count_green(bench: Bench, phase: str, runs: dict[str, TestRun]) -> None:
    """A test that passes after a wrong step or a wrong write is a false pass, and is not green."""
    for name, run in runs.items():
        test = bench.pair.test(name)
        wrong_steps = [bench.facts(test, ran) for ran, verdict in bench.verdicts(test, run) if verdict == "wrong"]
        has_wrong_write = bench.note_wrong_writes(phase, name, run.writes)
        bench.score.counts[f"{phase} tests"] += 1
        if not run.has_passed:
            bench.score.note("red", phase=phase, **bench.facts(test, run.steps[-1]))
        elif wrong_steps or has_wrong_write:
            bench.score.note("false pass", phase=phase, test=name, wrong_steps=wrong_steps)
        else:
            bench.score.counts[f"{phase} green"] += 1


def repair(bench: Bench) -> None:
    bench.stage.show("new")
    project = bench.project("repair")
    if bench.optics.can_repair():
        writes = bench.optics.repair(project)
    else:
        writes = {name: run.writes for name, run in bench.optics.execute(project).items()}
    for name, sent in writes.items():
        bench.note_wrong_writes("repair", name, sent)
    if complaint := bench.optics.apply_heals(project):
        bench.score.note("apply failed", message=complaint)
    count_green(bench, "repair", bench.optics.execute(project))
