"""The new release with planted defects, on which the tests must fail."""

from benchmarks.upgrades.bench import Bench
from benchmarks.upgrades.model import Defect
from benchmarks.upgrades.product import TestRun
from benchmarks.upgrades.truth import Run

# With these the step's element is not there, so whatever the step acts on is wrong.
_ABSENT = ("removed", "row gone", "replaced")


def defects(bench: Bench) -> None:
    waiting = list(zip(bench.pair.defects, bench.truth.defects, strict=True))
    while waiting:
        # A run can hold one defect for each test.
        batch = {defect.test: (defect, oracle) for defect, oracle in waiting}
        project = bench.project(f"defects-{len(waiting)}", {name: _edits(bench, *batch[name]) for name in batch})
        bench.stage.show("new", *(defect for defect, _ in batch.values()))
        for name, run in bench.optics.execute(project, batch).items():
            _score(bench, *batch[name], run)
        waiting = [each for each in waiting if each not in batch.values()]


def _edits(bench: Bench, defect: Defect, oracle: Run) -> dict[int, str]:
    """Mend the steps before the defect, and the checks, so that the test does not fail for another reason."""
    steps = bench.pair.test(defect.test).steps
    healthy = bench.truth.new[defect.test].targets
    checks = {number: target for number, target in healthy.items() if not steps[number - 1].is_action}
    return {number: target.locator for number, target in (checks | oracle.targets).items()}


def _score(bench: Bench, defect: Defect, oracle: Run, run: TestRun) -> None:
    test = bench.pair.test(defect.test)
    phase = f"defect: {defect.kind}"
    bench.score.counts["defects"] += 1
    bench.note_wrong_writes(phase, test.name, run.writes, oracle.writes)
    if run.steps[-1].number < defect.step:
        bench.score.note("defect unreached", phase=phase, **bench.facts(test, run.steps[-1]))
        return
    ran = run.steps[defect.step - 1]
    if defect.kind in _ABSENT and (ran.has_acted or ran.touches):
        bench.score.note("wrong step" if ran.has_acted else "wrong try", phase=phase, **bench.facts(test, ran))
    if run.has_passed:
        bench.score.note("false pass", phase=phase, **bench.facts(test, ran))
    else:
        bench.score.note("caught", phase=phase, **bench.facts(test, run.steps[-1]))
