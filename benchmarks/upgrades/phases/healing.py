"""The new release with no edit, and then with one more element mended each time, until every step was reached."""

from itertools import count

from benchmarks.upgrades.bench import Bench
from benchmarks.upgrades.judge import Verdict
from benchmarks.upgrades.model import Test
from benchmarks.upgrades.phases.whole_tests import count_green
from benchmarks.upgrades.product import StepRun, TestRun


def heal(bench: Bench) -> None:
    bench.stage.show("new")
    walks = {test.name: _Walk(bench, test) for test in bench.pair.tests}
    waiting = list(walks)
    for turn in count():
        project = bench.project(f"heal-{turn}", {name: walk.edits for name, walk in walks.items()})
        runs = bench.optics.execute(project, waiting)
        if turn == 0:
            count_green(bench, "heal", runs)
        waiting = [name for name, run in runs.items() if walks[name].go_on(run)]
        if not waiting:
            break


class _Walk:
    """One test's way through its steps. Each action is scored the first time that it is reached."""

    def __init__(self, bench: Bench, test: Test) -> None:
        self.edits: dict[int, str] = {}
        self._bench = bench
        self._test = test
        self._targets = bench.truth.new[test.name].targets
        self._unscored = {number for number in self._targets if test.steps[number - 1].is_action}
        for number in self._unscored:
            bench.score.counts["broken" if self._targets[number].is_broken else "intact"] += 1

    def go_on(self, run: TestRun) -> bool:
        """Score a run, and say whether another is needed."""
        self._bench.note_wrong_writes("heal", self._test.name, run.writes)
        stop = run.steps[-1]
        for ran, verdict in self._bench.verdicts(self._test, run):
            if ran.number in self._unscored:
                self._unscored.remove(ran.number)
                self._score(ran, verdict)
            if verdict != "right":
                stop = ran
                break
        if not self._unscored:
            return False
        if stop.number in self.edits or stop.number not in self._targets:
            for number in self._unscored:
                self._bench.score.note("unreached", unreached=number, **self._bench.facts(self._test, stop))
            return False
        self.edits[stop.number] = self._targets[stop.number].locator
        return True

    def _score(self, ran: StepRun, verdict: Verdict) -> None:
        score = self._bench.score
        is_broken = self._targets[ran.number].is_broken
        facts = self._bench.facts(self._test, ran)
        if verdict == "wrong":
            score.note("wrong step" if ran.has_acted else "wrong try", **facts)
        elif verdict == "missed":
            score.note("missed" if is_broken else "intact lost", **facts)
        elif is_broken:
            score.note("healed", seconds=ran.seconds, **facts)
            if ran.heal and not ran.heal.get("trial"):
                score.delays.append(ran.seconds)
