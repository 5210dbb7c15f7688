"""What the phases of one pair share: its stage, its truth, its projects and its score."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from benchmarks.upgrades.judge import Verdict, judge
from benchmarks.upgrades.model import Test
from benchmarks.upgrades.product import Product, StepRun, TestRun
from benchmarks.upgrades.project import Edits, write_project
from benchmarks.upgrades.score import Score
from benchmarks.upgrades.stage import Stage
from benchmarks.upgrades.truth import truth_of


class Bench:
    def __init__(self, stage: Stage, command: str, folder: Path) -> None:
        self.stage = stage
        self.pair = stage.pair
        self.truth = truth_of(stage)
        self.optics = Product(command, stage)
        self.score = Score(self.pair.title)
        self._folder = folder
        self._wrong_writes: set[tuple[str, str, str]] = set()

    def remember(self) -> None:
        """Run the suite on the old release. Every later project starts from this memory."""
        self.stage.show("old")
        for name, run in self.optics.execute(self.project("old")).items():
            if not run.has_passed:
                # The oracle passed it, so the fault is Optics's. The test stays in, and counts against it.
                self.score.note("red on old", **self.facts(self.pair.test(name), run.steps[-1]))

    def project(self, name: str, edits: Edits | None = None) -> Path:
        folder = self._folder / name
        shutil.rmtree(folder, ignore_errors=True)
        write_project(folder, self.stage, self.truth, edits or {})
        if (memory := self._folder / "old/.optics").exists():
            shutil.copytree(memory, folder / ".optics")
        return folder

    def verdicts(self, test: Test, run: TestRun) -> list[tuple[StepRun, Verdict]]:
        """For the actions of a run on the healthy new release."""
        targets = self.truth.new[test.name].targets
        actions = [ran for ran in run.steps if test.steps[ran.number - 1].is_action]
        return [(ran, judge(test.steps[ran.number - 1], targets[ran.number], ran)) for ran in actions]

    def note_wrong_writes(self, phase: str, test: str, writes: list[str], allowed: Iterable[str] = ()) -> bool:
        """Count each once in a phase, however often the test is run again. Says whether there was any."""
        wrong = set(writes) - {*self.truth.new[test].writes, *allowed}
        for write in sorted(wrong):
            if (phase, test, write) not in self._wrong_writes:
                self._wrong_writes.add((phase, test, write))
                self.score.note("wrong write", phase=phase, test=test, write=write, right=self.truth.new[test].writes)
        return bool(wrong)

    def facts(self, test: Test, ran: StepRun) -> dict[str, Any]:
        step = test.steps[ran.number - 1]
        facts: dict[str, Any] = {"test": test.name, "step": ran.number, "keyword": step.keyword, "value": step.value}
        if old := self.truth.old[test.name].targets.get(ran.number):
            new = self.truth.new[test.name].targets[ran.number]
            facts |= {"locator": old.locator, "new_locator": new.locator, "old_html": old.html, "new_html": new.html}
        facts["touched"] = [touch.html for touch in ran.touches[:1]]
        facts["heal"] = _part(ran.heal, "by", "to", "was", "now", "evidence", "trial", "effect")
        facts["error"] = _part(ran.error, "message", "closest", "turned_down", "notes")
        return {name: value for name, value in facts.items() if value}


def _part(values: dict[str, Any] | None, *names: str) -> dict[str, Any]:
    return {name: values[name] for name in names if values and values.get(name)}
