"""What a keyword of the user's gets as `optics`: a method for each keyword, whose steps are recorded under its own."""

import traceback
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from optics.keywords.own import OwnKeyword
from optics.keywords.registry import keywords
from optics.project.model import Step
from optics.runner.arguments import step_for
from optics.variables import Variables
from optics.words import did_you_mean


class InnerSteps:
    def __init__(self, run: Callable[[Step], Any], variables: Variables, keyword: OwnKeyword) -> None:
        self._keyword = keyword
        self._run = run
        self._variables = variables

    def get_element_value(self, name: str) -> str:
        """The first value of an element or a variable."""
        return next(iter(self._variables.values(name)), "")

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in keywords():
            raise AttributeError(f"optics has no method '{name}'.{did_you_mean(name, keywords())}")

        def call(*positional: Any, **named: Any) -> Any:
            with step_for(name, positional, named, self._variables) as step:
                return self._run(replace(step, source=self._keyword.place_in(traceback.extract_stack())))

        return call
