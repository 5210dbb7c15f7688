"""Mistakes in the use of saved sessions and mocks, which show only across a project's modules."""

import contextlib
from collections.abc import Iterator

from optics.errors import Code, OpticsError, Problem
from optics.keywords.binding import bind
from optics.keywords.call import Call
from optics.keywords.declaration import Effect, Trait
from optics.keywords.own import OwnKeyword
from optics.keywords.parameters import LOADED_SESSION, SAVED_SESSION
from optics.keywords.users import unknown_session
from optics.project.model import Hook, Project, Step
from optics.variables import names_in
from optics.words import fold

_Calls = dict[str, list[tuple[Step, Call]]]  # By module.


def session_and_mock_problems(project: Project) -> list[Problem]:
    calls = {name: list(_bound(module.steps)) for name, module in project.modules.items()}
    return [*_unsaved_sessions(calls), *_mocks_in_suite_setup(project, calls)]


def _bound(steps: list[Step]) -> Iterator[tuple[Step, Call]]:
    for step in steps:
        # A malformed step has its own problem.
        with contextlib.suppress(OpticsError):
            yield step, bind(step)


def _unsaved_sessions(calls: _Calls) -> Iterator[Problem]:
    everywhere = [pair for of_module in calls.values() for pair in of_module]
    saved = [argument.cell for _, call in everywhere for argument in call.of_type(SAVED_SESSION)]
    if any(map(names_in, saved)) or any(isinstance(call.keyword, OwnKeyword) for _, call in everywhere):
        # Only the run will know what that step saves.
        return
    for step, call in everywhere:
        for name in (argument.cell for argument in call.of_type(LOADED_SESSION)):
            if not names_in(name) and fold(name) not in map(fold, saved):
                yield Problem(unknown_session(name, saved), step.source, Code.BAD_PARAMETER)


def _mocks_in_suite_setup(project: Project, calls: _Calls) -> Iterator[Problem]:
    modules = [objective.module for setup in project.hooks(Hook.SUITE_SETUP) for objective in setup.objectives]
    for module in modules:
        for step, call in calls.get(module, ()):
            if call.keyword.effect is Effect.RUN_MODULES:
                modules += [each.cell for each in call.arguments if each.cell in calls and each.cell not in modules]
            if Trait.LASTS_FOR_TEST in call.keyword.traits:
                message = (
                    "this mock ends with the Suite Setup, so the tests will reach the real server. "
                    "For a mock in every test, put it in the Setup."
                )
                yield Problem(message, step.source, Code.FAILED, warning=True)
