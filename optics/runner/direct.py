"""Steps that come one at a time, from a program or a prompt, and not from a module."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from optics.errors import OpticsError
from optics.project.model import Step
from optics.results import CaseResult, StepResult
from optics.runner.arguments import step_for
from optics.runner.steps import StepRunner


@dataclass(frozen=True)
class StepOutcome:
    value: Any  # The keyword's result, not masked.
    records: list[StepResult]  # The step's record, then those of its nested steps. All are masked.
    error: OpticsError | None = None  # Not masked. The masked form is `records[0].error`.


class DirectSteps:
    def __init__(self, step_runner: StepRunner, name: str = "session") -> None:
        self.step_runner = step_runner
        self.session = step_runner.session
        self._name = name

    def run(self, step: Step, *, may_heal: bool = True) -> StepOutcome:
        self.step_runner.case = case = CaseResult(self._name)
        try:
            value = self.step_runner.run_or_go_on(step, may_heal=may_heal)
        except OpticsError as error:
            return StepOutcome(None, self.session.secrets.scrub(case.steps), error)
        return StepOutcome(value, self.session.secrets.scrub(case.steps))

    def call(self, keyword: str, positional: Sequence[Any] = (), named: Mapping[str, Any] | None = None) -> StepOutcome:
        """Raises for an unknown keyword or parameter."""
        with step_for(keyword, positional, named or {}, self.session.variables) as step:
            return self.run(step)
