"""Steps that come one at a time, from a program or a prompt, and not from a module."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from optics.errors import Code, OpticsError
from optics.keywords.binding import STORE_AS
from optics.keywords.declaration import Keyword
from optics.keywords.registry import find_keyword
from optics.project.model import Step
from optics.results import CaseResult, StepResult
from optics.runner.steps import StepRunner
from optics.variables import as_text
from optics.words import did_you_mean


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
            value = self.step_runner.run_step(step, may_heal=may_heal)
        except OpticsError as error:
            return StepOutcome(None, self.session.secrets.scrub(case.steps), error)
        return StepOutcome(value, self.session.secrets.scrub(case.steps))

    def call(self, keyword: str, positional: Sequence[Any] = (), named: Mapping[str, Any] | None = None) -> StepOutcome:
        """A list stands for fallback values, and None leaves a parameter at its default. Raises for an unknown name."""
        known = find_keyword(keyword)
        given = _given_by_name(known, named or {})
        if any(parameter.repeats for parameter in known.parameters):
            positional = [*positional, *_in_order(known, given)]
        lists: list[str] = []
        cells = [self._cell(value, lists) for value in positional]
        # In the keyword's own order, because a first cell of `text=...` would be read as a locator.
        cells += [f"{name}={self._cell(value, lists)}" for name, value in given.items()]
        try:
            return self.run(Step(known.name, tuple(cells)))
        finally:
            for name in lists:
                self.session.variables.forget(name)

    def _cell(self, value: Any, lists: list[str]) -> str:
        """A list becomes a temporary variable with those values, whose name is added to `lists`."""
        if value == "":
            return "${EMPTY}"
        if not isinstance(value, list | tuple):
            return as_text(value)
        variables = self.session.variables
        name = f"value {len(lists) + 1}"
        lists.append(name)
        texts: list[str] = []
        for item in value:
            texts += variables.expand(as_text(item), data=False)
        variables.store(name, *texts)
        return f"${{{name}}}"


def _given_by_name(keyword: Keyword, named: Mapping[str, Any]) -> dict[str, Any]:
    """The values that are not None, in the keyword's own order. Raises for a name that it does not have."""
    names = [*(parameter.name for parameter in keyword.parameters), *keyword.aliases, STORE_AS.name]
    for name in named:
        if name not in names:
            message = f"{keyword.name} has no parameter '{name}'.{did_you_mean(name, names)}"
            raise OpticsError(Code.BAD_PARAMETER, message)
    return {name: named[name] for name in names if named.get(name) is not None}


def _in_order(keyword: Keyword, given: dict[str, Any]) -> list[Any]:
    """Pop the parameters from `given` as positional values. A repeating parameter's list becomes one value per item."""
    values: list[Any] = []
    for parameter in (parameter for parameter in keyword.parameters if parameter.name in given):
        value = given.pop(parameter.name)
        if parameter.repeats and isinstance(value, list | tuple):
            values += value
        else:
            values.append(value)
    return values
