"""What a keyword of the user's gets as `optics`: a method for each keyword, whose steps are recorded under its own."""

import traceback
from collections.abc import Callable
from dataclasses import replace
from types import TracebackType
from typing import Any, Self

from optics.errors import OpticsError
from optics.heal.trials import HealRefused
from optics.keywords.own import OwnKeyword
from optics.keywords.registry import keywords
from optics.project.model import Step
from optics.results import StepResult
from optics.runner.arguments import step_for
from optics.variables import Variables
from optics.words import did_you_mean


class InnerSteps:
    def __init__(
        self, keyword: OwnKeyword, run: Callable[[Step], Any], records: list[StepResult], variables: Variables
    ) -> None:
        """`run` runs a step, and adds it to `records`."""
        self._keyword = keyword
        self._run = run
        self._records = records
        self._variables = variables
        self._failures: list[tuple[OpticsError, list[StepResult]]] = []

    def get_element_value(self, name: str) -> str:
        """The first value of an element or a variable."""
        return next(iter(self._variables.values(name)), "")

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in keywords():
            raise AttributeError(f"optics has no method '{name}'.{did_you_mean(name, keywords())}")

        def call(*positional: Any, **named: Any) -> Any:
            first = len(self._records)
            with step_for(name, positional, named, self._variables) as step:
                try:
                    return self._run(replace(step, source=self._keyword.place_in(traceback.extract_stack())))
                except OpticsError as error:
                    self._failures.append((error, self._records[first:]))
                    raise

        return call

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, raised: BaseException | None, _: TracebackType | None) -> None:
        """A failure that the function has caught is only an answer, as that of a Condition's module is."""
        for error, records in self._failures:
            if error is raised:
                continue
            # A refused heal has acted on the app, so catching it must not hide that.
            if isinstance(error, HealRefused) and raised is None:
                raise error
            for record in records:
                record.tried = not record.went_on
