"""Running a test's steps one at a time, whoever wrote them, and keeping the results in order."""

from dataclasses import replace

from optics.agent.conversation import ModelStopped
from optics.authoring.failure_rules import FailedStep
from optics.errors import OpticsError
from optics.keywords.parameters import SECONDS
from optics.project.model import Step
from optics.results import CaseResult, StepResult
from optics.runner.cases import CaseRunner
from optics.versions.expanded_test import ExpandedTest, call_of

Position = tuple[int, int]  # An objective, and a step of its module.


class TrialRun:
    def __init__(self, cases: CaseRunner, result: CaseResult) -> None:
        self._cases, self._step_runner = cases, cases.step_runner
        self.session, self.project, self.result = cases.session, cases.project, result
        self.cautions: list[str] = []
        self.last_failed_step: FailedStep | None = None
        # Whether the last stretch could have removed something. None once a check has seen where it led.
        self.has_removed: bool | None = None
        self._step_runner.case = result
        self._module = ""

    def begin(self, objective: int, module: str) -> None:
        self._step_runner.objective, self._module = objective, module

    def open_app(self) -> None:
        """Under `isolation: test` the suite's app is launched by the first step, but a model looks before that."""
        if launch := self.session.pending_launch:
            first = len(self.result.steps)
            self._step_runner.run_step(launch, self._module)
            del self.result.steps[first:]

    def attempt(self, step: Step) -> FailedStep | None:
        """The records of a step that fails are set aside, since the test may yet pass."""
        first = len(self.result.steps)
        try:
            self._step_runner.run_step(step, self._module)
        except OpticsError:
            self.last_failed_step = FailedStep(step, self.set_aside(first))
            return self.last_failed_step
        self.result.steps[first].authored = step.source is None
        return None

    def perform(self, step: Step) -> None:
        """Run a model's step on exactly the element that the guards saw. Raises OpticsError."""
        first = len(self.result.steps)
        try:
            self._step_runner.run_step(step, self._module, may_heal=False)
        except OpticsError:
            self.set_aside(first)
            raise
        self.result.steps[first].authored = True
        self.stop_at_error_screen()

    def replay(self, script: ExpandedTest, start: Position) -> tuple[Position, FailedStep] | None:
        for place, row in list(enumerate(script))[start[0] :]:
            self.begin(place, row.module)
            for index, step in list(enumerate(row.steps))[start[1] if place == start[0] else 0 :]:
                if failed_step := self.attempt(step):
                    return (place, index), failed_step
        return None

    def holds_by_now(self, check: Step) -> bool:
        """One look, off the record."""
        call = call_of(check)
        waits = [each.position for each in call.of_type(SECONDS)] if call else []
        cells = ["" if place in waits and "=" not in cell else cell for place, cell in enumerate(check.cells)]
        named = [cell for place, cell in enumerate(cells) if place not in waits or not cell]
        first = len(self.result.steps)
        try:
            self._step_runner.run_step(replace(check, cells=(*named, "timeout=0")), self._module, tried=True)
        except OpticsError:
            return False
        finally:
            del self.result.steps[first:]
        return True

    def stop_at_error_screen(self) -> None:
        """An error must not be dismissed or left behind before the test's end has seen it."""
        if screens := self._cases.error_screens_shown():
            raise ModelStopped(f"the screen shows the error '{screens[0].match}' ({screens[0].code})")

    def set_aside(self, first: int) -> list[StepResult]:
        records = self.result.steps[first:]
        del self.result.steps[first:]
        self.result.set_aside += records
        return records

    def caution(self, text: str) -> None:
        self.cautions.append(f"In '{self._module}', {text}")
