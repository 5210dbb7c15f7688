"""A project's tests as both exports need them: steps as calls, with secrets left in the project."""

import builtins
import keyword
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from optics.api.cells import placeholder
from optics.errors import Code, OpticsError
from optics.keywords.binding import bind
from optics.keywords.declaration import Keyword
from optics.lint.names import UndefinedVariable
from optics.lint.suite import check_cases
from optics.project.model import Case, Hook, Project, Step
from optics.project.selection import select_tests, why_none
from optics.versions.expanded_test import plain
from optics.versions.secret_refs import SecretRefs
from optics.words import words_of


@dataclass(frozen=True)
class Invocation:
    keyword: Keyword
    positional: tuple[str, ...]
    named: dict[str, str]
    comment: str


class Outline:
    def __init__(self, project: Project) -> None:
        """Raises for a suite that would not run."""
        self.project, self.tests = project, select_tests(project)
        if not self.tests:
            raise OpticsError(Code.MISSING, why_none(project))
        self.hooks = {kind: project.hooks(kind) for kind in Hook}
        self._secret_refs = SecretRefs(project, trusting=True)
        cases = [*self.tests, *(hook for hooks in self.hooks.values() for hook in hooks)]
        _refuse_mistakes(project, cases)
        names = dict.fromkeys(row.module for case in cases for row in case.objectives)
        self.modules = {name: [self._invocation(step, name) for step in project.modules[name].steps] for name in names}

    def masked(self, text: str) -> str:
        return " ".join(self._secret_refs.secrets.mask(text).split())

    def _invocation(self, written: Step, module: str) -> Invocation:
        step = plain(written)
        call, stored = bind(step), self._secret_refs.store_step(step, module)
        friendlier = {name: alias for alias, name in call.keyword.aliases.items()}
        positional: list[str] = []
        named: dict[str, str] = {}
        for argument in call.arguments:
            parameter, kept = argument.parameter, stored.cells[argument.position]
            value = argument.cell if isinstance(kept, str) else placeholder(kept)
            is_next = not named and call.keyword.parameters.index(parameter) == len(positional)
            if parameter.repeats or (is_next and (parameter.default is None or not positional)):
                positional.append(value)
            else:
                named[friendlier.get(parameter.name, parameter.name)] = value
        named |= {"store_as": call.store_as} if call.store_as else {}
        # The end of a password that is cut at a comma lands in the next column, which may be the instruction's.
        may_be_tail = bool(stored.cells) and not isinstance(stored.cells[-1], str) and " " not in step.instruction
        comment = "" if may_be_tail else self.masked(step.instruction)
        return Invocation(call.keyword, tuple(positional), named, comment)


def _refuse_mistakes(project: Project, cases: list[Case]) -> None:
    for problems in check_cases(project, cases, {}).values():
        # A variable may be meant to come from outside, as it does with --var.
        for problem in (each for each in problems if not each.warning and not isinstance(each, UndefinedVariable)):
            raise OpticsError(problem.code, f"{problem.message} Nothing was generated.", problem.source)


def identifiers(names: Iterable[str], prefix: str = "", taken: Iterable[str] = ()) -> Iterator[tuple[str, str]]:
    """A distinct Python name for each."""
    used = set(taken)
    for name in names:
        stem = prefix + ("_".join(word for word in words_of(name) if f"_{word}".isidentifier()) or "unnamed")
        # pytest would collect a module whose name starts with `test`.
        is_pythons = keyword.iskeyword(stem) or hasattr(builtins, stem)
        if not prefix and (is_pythons or re.match(r"\d|test|setup|teardown|pytest", stem)):
            stem = f"do_{stem}"
        numbered = (f"{stem}_{number}" if number > 1 else stem for number in range(1, len(used) + 2))
        used.add(chosen := next(each for each in numbered if each not in used))
        yield name, chosen
