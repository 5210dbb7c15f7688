"""A project's tests as both exports need them: steps as calls, with secrets left in the project."""

import builtins
import keyword
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from optics.api.cells import placeholder
from optics.api.library import Optics
from optics.api.methods import KeywordMethods
from optics.errors import Code, OpticsError
from optics.keywords.binding import bind
from optics.keywords.call import Call
from optics.keywords.declaration import Keyword
from optics.lint.names import UndefinedVariable
from optics.lint.suite import check_cases
from optics.planning.data_tests import rows_of
from optics.planning.selection import select_tests
from optics.project.model import Case, Hook, Project, Step
from optics.project.selection import no_tests_message
from optics.versions.expanded_test import unescaped
from optics.versions.format import StoredStep
from optics.versions.secret_refs import SecretRefs
from optics.words import words_of

_ATTRIBUTES = vars(Optics())


@dataclass(frozen=True)
class Invocation:
    keyword: Keyword
    positional: tuple[str, ...]
    named: dict[str, str]
    comment: str

    @property
    def has_method(self) -> bool:
        """False for a keyword of the user's whose name Python, or `Optics` itself, has a use for."""
        name = self.keyword.slug
        return hasattr(KeywordMethods, name) or not (
            keyword.iskeyword(name) or name in dir(Optics) or name in _ATTRIBUTES
        )


class Outline:
    def __init__(self, project: Project) -> None:
        """Raises for a suite that would not run."""
        self.project = project
        selected = select_tests(project)
        self.tests = [project.cases[name] for name in dict.fromkeys(test.written_name for test in selected)]
        if not self.tests:
            raise OpticsError(Code.MISSING, no_tests_message(project))
        self.hooks = {kind: project.hooks(kind) for kind in Hook}
        self.hook_cases: list[Case] = []
        for hooks in self.hooks.values():
            self.hook_cases += hooks
        self._secret_refs = SecretRefs(project, trusting=True)
        cases = [*self.tests, *self.hook_cases]
        _refuse_mistakes(project, [*selected, *self.hook_cases])
        # The labels of the rows of each test that has data.
        self.rows = {
            test.name: [row.label for row in rows_of(project, test.name, {})] for test in self.tests if test.data
        }
        self.modules: dict[str, list[Invocation]] = {}
        for name in _modules_used_by(cases):
            self.modules[name] = [self._invocation(step, name) for step in project.modules[name].steps]

    def masked(self, text: str) -> str:
        """Return the text on one line, with its secrets masked."""
        return " ".join(self._secret_refs.secrets.mask(text).split())

    def _invocation(self, written: Step, module: str) -> Invocation:
        step = unescaped(written)
        call = bind(step)
        stored = self._secret_refs.store_step(step, module)
        positional, named = _arguments(call, stored)
        return Invocation(call.keyword, tuple(positional), named, self._comment(step, stored))

    def _comment(self, step: Step, stored: StoredStep) -> str:
        ends_with_secret = bool(stored.cells) and not isinstance(stored.cells[-1], str)
        # Leave out a one-word instruction after a secret. It may be the rest of a password that a comma split across
        # two CSV columns.
        if ends_with_secret and " " not in step.instruction:
            return ""
        return self.masked(step.instruction)


def _modules_used_by(cases: list[Case]) -> list[str]:
    names = []
    for case in cases:
        names += [objective.module for objective in case.objectives]
    return list(dict.fromkeys(names))


def _arguments(call: Call, stored: StoredStep) -> tuple[list[str], dict[str, str]]:
    """Return the call's positional and named arguments, with a placeholder for each secret."""
    aliases = {name: alias for alias, name in call.keyword.aliases.items()}
    positional: list[str] = []
    named: dict[str, str] = {}
    for argument in call.arguments:
        parameter = argument.parameter
        stored_cell = stored.cells[argument.position]
        value = argument.cell if isinstance(stored_cell, str) else placeholder(stored_cell)
        is_next = not named and call.keyword.parameters.index(parameter) == len(positional)
        is_required_or_first = parameter.default is None or not positional
        if parameter.repeats or (is_next and is_required_or_first):
            positional.append(value)
        else:
            named[aliases.get(parameter.name, parameter.name)] = value
    if call.store_as:
        named["store_as"] = call.store_as
    return positional, named


def _refuse_mistakes(project: Project, cases: list[Case]) -> None:
    for problems in check_cases(project, cases, {}).values():
        for problem in problems:
            # A variable may be meant to come from outside, as it does with --var.
            if not problem.warning and not isinstance(problem, UndefinedVariable):
                raise OpticsError(problem.code, f"{problem.message} Nothing was generated.", problem.source)


def identifiers(names: Iterable[str], prefix: str = "", taken: Iterable[str] = ()) -> Iterator[tuple[str, str]]:
    """Yield each name with a distinct Python identifier for it, such as ("Log in", "log_in")."""
    used = set(taken)
    for name in names:
        words = [word for word in words_of(name) if f"_{word}".isidentifier()]
        stem = prefix + ("_".join(words) or "unnamed")
        if not prefix and _needs_prefix(stem):
            stem = f"do_{stem}"
        chosen = stem
        number = 1
        while chosen in used:
            number += 1
            chosen = f"{stem}_{number}"
        used.add(chosen)
        yield name, chosen


def _needs_prefix(name: str) -> bool:
    if keyword.iskeyword(name) or hasattr(builtins, name):
        return True
    # No identifier starts with a digit, and pytest would collect or call a function with one of these beginnings.
    return bool(re.match(r"\d|test|setup|teardown|pytest", name))
