"""What a project's steps type and where it goes, as far as that can be told without running them."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from optics.drivers.keys import split_keys
from optics.errors import OpticsError
from optics.keywords.binding import bind
from optics.keywords.call import Argument, Call
from optics.keywords.declaration import Effect, Group, Trait
from optics.keywords.parameters import MODULE, TYPED
from optics.locate.query import Interaction
from optics.project.model import Project, Step
from optics.secrets import MARK
from optics.variables import Variables, names_in


@dataclass(frozen=True)
class TypedText:
    """One text that goes into one field."""

    call: Call
    text: str  # As written, without key presses such as `<enter>`.
    element: str  # The cell that names the element which receives the text. Empty if that is unknown.
    at_focus: bool  # The text goes to whatever has the focus. `element` was used last, but the focus may have moved.


def calls_of(steps: Iterable[Step]) -> Iterator[Call]:
    """The calls of those steps that bind. Malformed steps are left out."""
    for step in steps:
        with contextlib.suppress(OpticsError):
            yield bind(step)


def typed_texts_of(calls: Iterable[Call]) -> Iterator[TypedText]:
    """Each text that the calls type, with the element that has the focus at that point."""
    focused = ""
    for call in calls:
        element = _element_that_gets_focus(call)
        typed = call.of_type(TYPED)
        if element:
            focused = element.cell
        elif not typed and not _keeps_focus(call):
            focused = ""
        if not typed:
            continue
        # A keyword of the user's may take several passwords.
        yield from (TypedText(call, argument.cell, "", at_focus=True) for argument in typed[1:])
        first, keys = _split_unless_secret(typed[0].cell)
        if first:
            yield TypedText(call, first, focused, at_focus=element is None)
        for _, text in keys:
            # A key such as Tab may move the focus anywhere.
            focused = ""
            if text:
                yield TypedText(call, text, focused, at_focus=True)


def _keeps_focus(call: Call) -> bool:
    return call.keyword.group is Group.CHECK or call.keyword.effect is Effect.WAIT


def _split_unless_secret(cell: str) -> tuple[str, list[tuple[str, str]]]:
    if cell.startswith(MARK):
        return cell, []
    return split_keys(cell)


def _element_that_gets_focus(call: Call) -> Argument | None:
    if not call.elements or Trait.OPTIONAL in call.keyword.traits:
        return None
    last = call.elements[-1]
    if last.parameter.interaction in (Interaction.PRESS, Interaction.TYPE):
        return last
    return None


class TypedVariables:
    """Follows a variable that a step sets to the steps that type it."""

    def __init__(self, project: Project, variables: Variables) -> None:
        self._project = project
        self._variables = variables
        self._calls: dict[str, list[Call]] = {}
        self._uses: dict[str | None, _Uses] = {}  # By the module that a loop runs. None is for the whole project.

    def entries(self, name: str, setter: Call) -> list[TypedText]:
        """The typed texts that use a variable which `setter` sets.

        For Run Loop they are looked for in the modules that it runs, and for any other step in the whole project.
        """
        target = setter.argument("target")
        return self.entries_in(target.cell if target and target.cell in self._project.modules else None, name)

    def entries_in(self, start: str | None, name: str) -> list[TypedText]:
        """The typed texts that use a variable, in this module and those that it runs. None is the whole project."""
        if start not in self._uses:
            modules = self._modules_run_by(start) if start else self._project.modules
            self._uses[start] = _Uses(map(self._calls_of, modules), self._variables)
        return self._uses[start].typed_texts(name)

    def _calls_of(self, module: str) -> list[Call]:
        if module not in self._calls:
            self._calls[module] = list(calls_of(self._project.modules[module].steps))
        return self._calls[module]

    def _modules_run_by(self, start: str) -> list[str]:
        """This module and all that it may run.

        If a step takes a module's name from a variable, that is every module.
        """
        modules = [start]
        for module in modules:  # The list grows as it is read.
            for argument in self._flow_arguments(module):
                if argument.parameter.type is MODULE and names_in(argument.cell):
                    return list(self._project.modules)
                inner = argument.cell.removeprefix("!").strip()
                if inner in self._project.modules and inner not in modules:
                    modules.append(inner)
        return modules

    def _flow_arguments(self, module: str) -> Iterator[Argument]:
        for call in self._calls_of(module):
            if call.keyword.group is Group.FLOW:
                yield from call.arguments


class _Uses:
    """For each variable, the texts in which these modules type it, and the other variables that they set from it."""

    def __init__(self, modules: Iterable[list[Call]], variables: Variables) -> None:
        self._typed: defaultdict[str, list[TypedText]] = defaultdict(list)
        self._passed_on: defaultdict[str, set[str]] = defaultdict(set)
        for calls in modules:
            for typed in typed_texts_of(calls):
                for name in variables.used_by(typed.text):
                    self._typed[name].append(typed)
            for call in calls:
                for target, argument in call.assignments().items():
                    for name in variables.used_by(argument.cell):
                        self._passed_on[name].add(target)

    def typed_texts(self, start: str) -> list[TypedText]:
        """The texts that use this variable, or any other that is set from it."""
        names = [start]
        texts = []
        for name in names:  # The list grows as it is read.
            names += self._passed_on[name].difference(names)
            texts += self._typed[name]
        return texts
