"""What a project's steps type and where it goes, as far as that can be told without running them."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from optics.drivers.keys import split_keys
from optics.errors import OpticsError
from optics.keywords.binding import Argument, Call, bind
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
    text: str  # As written, without keys.
    element: str  # The cell of the element that gets it. Empty when nothing tells.
    at_focus: bool  # The element is only the one that was used last, and may have passed the focus on.


def calls_of(steps: Iterable[Step]) -> Iterator[Call]:
    for step in steps:
        with contextlib.suppress(OpticsError):
            yield bind(step)


def entries_of(calls: Iterable[Call]) -> Iterator[TypedText]:
    focused = ""
    for call in calls:
        element = _element_that_gets_focus(call)
        typed = next((argument.cell for argument in call.of_type(TYPED)), None)
        keeps_focus = call.keyword.group is Group.CHECK or call.keyword.effect is Effect.WAIT
        if element:
            focused = element.cell
        elif typed is None and not keeps_focus:
            focused = ""
        if typed is None:
            continue
        first, keys = (typed, []) if typed.startswith(MARK) else split_keys(typed)
        if first:
            yield TypedText(call, first, focused, at_focus=element is None)
        for _, text in keys:
            focused = ""
            if text:
                yield TypedText(call, text, focused, at_focus=True)


def _element_that_gets_focus(call: Call) -> Argument | None:
    if not call.elements or Trait.OPTIONAL in call.keyword.traits:
        return None
    last = call.elements[-1]
    return last if last.parameter.interaction in (Interaction.PRESS, Interaction.TYPE) else None


class TypedVariables:
    """Follows a variable that a step sets to the steps that type it."""

    def __init__(self, project: Project, variables: Variables) -> None:
        self._project, self._variables = project, variables
        self._calls: dict[str, list[Call]] = {}
        self._uses: dict[str | None, _Uses] = {}  # By the module that a loop runs. None is for the whole project.

    def entries(self, name: str, setter: Call) -> list[TypedText]:
        """After Run Loop those in the modules that it runs, and after any other step those in the project."""
        target = setter.argument("target")
        start = target.cell if target and target.cell in self._project.modules else None
        if start not in self._uses:
            modules = self._run_by(start) if start else self._project.modules
            self._uses[start] = _Uses(map(self._calls_of, modules), self._variables)
        return self._uses[start].entries(name)

    def _calls_of(self, module: str) -> list[Call]:
        if module not in self._calls:
            self._calls[module] = list(calls_of(self._project.modules[module].steps))
        return self._calls[module]

    def _run_by(self, start: str) -> list[str]:
        modules = [start]
        for module in modules:
            flow = (call for call in self._calls_of(module) if call.keyword.group is Group.FLOW)
            for argument in (argument for call in flow for argument in call.arguments):
                if argument.parameter.type is MODULE and names_in(argument.cell):
                    return list(self._project.modules)
                inner = argument.cell.removeprefix("!").strip()
                if inner in self._project.modules and inner not in modules:
                    modules.append(inner)
        return modules


class _Uses:
    """For each variable, what these modules type of it, and which other variables they set from it."""

    def __init__(self, modules: Iterable[list[Call]], variables: Variables) -> None:
        self._typed: defaultdict[str, list[TypedText]] = defaultdict(list)
        self._passed_on: defaultdict[str, set[str]] = defaultdict(set)
        for calls in modules:
            for entry in entries_of(calls):
                for name in variables.behind(entry.text):
                    self._typed[name].append(entry)
            for target, argument in (pair for call in calls for pair in call.assignments().items()):
                for name in variables.behind(argument.cell):
                    self._passed_on[name].add(target)

    def entries(self, start: str) -> list[TypedText]:
        names = [start]
        for name in names:
            names += self._passed_on[name].difference(names)
        return [entry for name in names for entry in self._typed[name]]
