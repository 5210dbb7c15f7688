"""Running a test's steps one at a time, the user's and the model's alike, and keeping their records in order."""

from dataclasses import replace
from typing import NamedTuple

from optics.agent.conversation import ModelStopped
from optics.authoring.failure_rules import FailedStep
from optics.errors import OpticsError
from optics.keywords.parameters import SECONDS
from optics.project.model import Step
from optics.results import CaseResult, StepResult
from optics.runner.cases import CaseRunner
from optics.versions.cautions import authoring_caution
from optics.versions.expanded_test import ExpandedTest, call_of


class StepPosition(NamedTuple):
    objective: int
    step: int  # Its index in that objective's module.


class FailurePoint(NamedTuple):
    position: StepPosition
    failed_step: FailedStep


class TrialRun:
    def __init__(self, cases: CaseRunner, result: CaseResult) -> None:
        self._cases = cases
        self._step_runner = cases.step_runner
        self.session = cases.session
        self.project = cases.project
        self.result = result
        self.cautions: list[str] = []
        self.last_failed_step: FailedStep | None = None
        # Whether the model's latest steps could have removed something.
        # None before it has written any, and once a check has shown which screen they led to.
        self.may_have_removed: bool | None = None
        self._step_runner.case = result
        self._module = ""

    def begin(self, objective: int, module: str) -> None:
        self._step_runner.objective = objective
        self._module = module

    def open_app(self) -> None:
        """Run the pending launch now, without a record.

        Under `isolation: test` the first step launches the app, but the model must see the app before it writes a step.
        """
        if launch := self.session.pending_launch:
            first = len(self.result.steps)
            self._step_runner.run_step(launch, self._module)
            del self.result.steps[first:]

    def attempt(self, step: Step) -> FailedStep | None:
        """Run a step, and return its failure if it fails. Its records are then set aside, as the test may yet pass."""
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

    def replay(self, test: ExpandedTest, start: StepPosition) -> FailurePoint | None:
        """Run the test from `start` on, and return its first failure."""
        first_step = start.step
        for objective_index in range(start.objective, len(test)):
            objective = test[objective_index]
            self.begin(objective_index, objective.module)
            for step_index in range(first_step, len(objective.steps)):
                if failed_step := self.attempt(objective.steps[step_index]):
                    return FailurePoint(StepPosition(objective_index, step_index), failed_step)
            first_step = 0
        return None

    def passes_now(self, check: Step) -> bool:
        """Whether the check passes at once, without waiting. It leaves no record."""
        return self._step_runner.passes(_without_waiting(check))

    def stop_at_error_screen(self) -> None:
        """Raise ModelStopped if an error screen shows. No step may dismiss it before the test's end has seen it."""
        if screens := self._cases.error_screens_shown():
            raise ModelStopped(f"the screen shows the error '{screens[0].match}' ({screens[0].code})")

    def set_aside(self, first: int) -> list[StepResult]:
        """Move the records from index `first` on out of the test's steps, and return them."""
        records = self.result.steps[first:]
        del self.result.steps[first:]
        self.result.set_aside += records
        return records

    def caution(self, text: str) -> None:
        self.cautions.append(authoring_caution(self._module, text))


def _without_waiting(check: Step) -> Step:
    """Return the check with `timeout=0` in place of its own timeout."""
    timeout_positions = []
    if call := call_of(check):
        timeout_positions = [argument.position for argument in call.of_type(SECONDS)]
    cells = []
    for position, cell in enumerate(check.cells):
        if position not in timeout_positions:
            cells.append(cell)
        elif "=" not in cell:
            # A timeout that is given by position leaves an empty cell, so that later cells keep their positions.
            cells.append("")
    return replace(check, cells=(*cells, "timeout=0"))
