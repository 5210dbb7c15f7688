"""What each module does together with all that it runs, worked out once however often it is used.

Sets of problems and of variables are the bits of an integer, so that joining two costs next to nothing.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from optics.errors import Code, OpticsError, Problem, Source
from optics.keywords.flow import DEEPEST_MODULE
from optics.keywords.parameters import TYPED
from optics.lint.names import Names
from optics.lint.steps import ANY_MODULE, StepFacts, StepReader, Verb, bind_or_error, names_set_by
from optics.project.model import Project
from optics.variables import whole_name

T = TypeVar("T", bound=Hashable)
_EVERY_VARIABLE = -1
_LONGEST_SHOWN_PATH = 12


class BitIndex(Generic[T]):
    def __init__(self) -> None:
        self._places: dict[T, int] = {}
        self._items: list[T] = []

    def of(self, item: T) -> int:
        if item not in self._places:
            self._places[item] = len(self._items)
            self._items.append(item)
        return 1 << self._places[item]

    def items(self, bits: int) -> Iterator[T]:
        while bits:
            lowest = bits & -bits
            yield self._items[lowest.bit_length() - 1]
            bits ^= lowest


@dataclass
class Summary:
    problems: int = 0
    needs: int = 0  # Variables that are used before anything here sets them.
    sets: int = 0
    checks: bool = False
    depth: int = 0


_UNKNOWN = Summary(sets=_EVERY_VARIABLE, checks=True)


class Modules:
    def __init__(self, project: Project, overrides: Mapping[str, str]) -> None:
        self.names = Names(project, overrides)
        self.problems: BitIndex[Problem] = BitIndex()
        self.variables: BitIndex[str] = BitIndex()
        self._calls = {
            name: [(step, bind_or_error(step)) for step in module.steps] for name, module in project.modules.items()
        }
        self._readings: dict[str, list[StepFacts]] = {}
        self._summaries: dict[str, Summary] = {ANY_MODULE: _UNKNOWN}
        self._first_uses: dict[tuple[str, str], Source | None] = {}
        for calls in self._calls.values():
            for step, call in calls:
                stored = [cell.partition("=")[2] for cell in step.cells if cell.startswith("store_as=")]
                for name in stored if isinstance(call, OpticsError) else names_set_by(call, self.names):
                    self.names.set_by_steps.setdefault(whole_name(name) or name, step.source)
                if not isinstance(call, OpticsError):
                    self.names.typed_texts.update(each.cell for each in call.arguments if each.parameter.type is TYPED)

    def summary(self, readings: Iterable[StepFacts]) -> Summary:
        """Of these steps, in order."""
        total = Summary()
        for reading in readings:
            for problem in reading.problems:
                total.problems |= self.problems.of(problem)
            total.checks |= reading.checks
            for verb, name in reading.events:
                inner = self._effect(verb, name)
                total.problems |= inner.problems
                total.needs |= inner.needs & ~total.sets
                total.sets |= inner.sets
                total.checks |= inner.checks and verb is Verb.RUNS
                total.depth = max(total.depth, inner.depth)
        return total

    def _effect(self, verb: Verb, name: str) -> Summary:
        if verb is Verb.USES:
            return Summary(needs=self.variables.of(name))
        if verb is Verb.SETS:
            return Summary(sets=self.variables.of(name))
        # A module that has no summary yet is part of a cycle.
        return self._summaries.get(name, _UNKNOWN)

    def is_explored(self, module: str) -> bool:
        return module in self._summaries

    def explore(self, start: str) -> Summary:
        """Depth first, with a stack of its own, since a chain of modules may be longer than Python's."""
        path = {} if start in self._summaries else {start: self._inner_modules(start)}
        while path:
            module = next(reversed(path))
            reading, inner = next(path[module], (None, ""))
            if reading is None:
                path.popitem()
                self._finish(module)
            elif inner in path:
                reading.problems.append(Problem(_cycle(list(path), inner), reading.source, Code.BAD_PARAMETER))
            elif inner not in self._summaries:
                path[inner] = self._inner_modules(inner)
        return self._summaries[start]

    def _inner_modules(self, module: str) -> Iterator[tuple[StepFacts, str]]:
        readings = self._readings[module] = [StepReader(step, self.names).read(c) for step, c in self._calls[module]]
        return ((each, name) for each in readings for verb, name in each.events if verb in (Verb.RUNS, Verb.TRIES))

    def _finish(self, module: str) -> None:
        summary = self._summaries[module] = self.summary(self._readings[module])
        summary.depth += 1
        if summary.depth == DEEPEST_MODULE + 1:
            message = (
                f"from '{module}', modules run each other deeper than the limit of {DEEPEST_MODULE}. Flatten them."
            )
            source = self.names.project.modules[module].source
            summary.problems |= self.problems.of(Problem(message, source, Code.BAD_PARAMETER))

    def first_use(self, readings: list[StepFacts], variable: str) -> Source | None:
        """The step that needs a variable which these steps' summary `needs`."""
        bit = self.variables.of(variable)
        passed: list[str] = []
        while True:
            events = ((reading, *event) for reading in readings for event in reading.events)
            reading, verb, name = next(event for event in events if self._needs(event[1], event[2], bit, passed))
            if verb is Verb.USES or (name, variable) in self._first_uses:
                source = reading.source if verb is Verb.USES else self._first_uses[name, variable]
                self._first_uses |= {(module, variable): source for module in passed}
                return source
            passed.append(name)
            readings = self._readings[name]

    def _needs(self, verb: Verb, name: str, bit: int, passed: list[str]) -> bool:
        return bool(self._effect(verb, name).needs & bit) and (verb is Verb.USES or name not in passed)


def _cycle(path: list[str], repeated: str) -> str:
    ring = [f"'{name}'" for name in (*path[path.index(repeated) :], repeated)]
    if len(ring) > _LONGEST_SHOWN_PATH:
        ring[_LONGEST_SHOWN_PATH - 2 : -2] = ["..."]
    return f"modules run each other in a cycle: {' -> '.join(ring)}. Remove one of these steps, or use Run Loop."
