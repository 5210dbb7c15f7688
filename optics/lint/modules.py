"""A summary of each module together with all that it runs, worked out once however often the module is used.

Sets of problems and of variables are the bits of an integer, so that joining two costs next to nothing.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from optics.errors import Code, OpticsError, Problem, Source
from optics.keywords.call import Call
from optics.keywords.flow import DEEPEST_MODULE
from optics.keywords.parameters import TYPED
from optics.lint.names import Names
from optics.lint.steps import ANY_MODULE, StepFacts, StepReader, Verb, bind_or_error, names_set_by
from optics.project.model import Project, Step
from optics.variables import whole_name

T = TypeVar("T", bound=Hashable)
EVERY_VARIABLE = -1  # Every bit is set.
_LONGEST_SHOWN_PATH = 12


class BitIndex(Generic[T]):
    """Gives each item a bit of its own, so that an integer can stand for a set of items."""

    def __init__(self) -> None:
        self._places: dict[T, int] = {}
        self._items: list[T] = []

    def of(self, item: T) -> int:
        """The item's bit."""
        if item not in self._places:
            self._places[item] = len(self._items)
            self._items.append(item)
        return 1 << self._places[item]

    def items(self, bits: int) -> Iterator[T]:
        """The items whose bits are set."""
        while bits:
            lowest = bits & -bits
            yield self._items[lowest.bit_length() - 1]
            bits ^= lowest


@dataclass
class Summary:
    """What some steps do, with all the modules that they run. `problems`, `needs` and `sets` are sets of bits."""

    problems: int = 0
    needs: int = 0  # Variables that are used before anything here sets them.
    sets: int = 0
    mentions: int = 0  # The columns of data files that are used, set or not.
    checks: bool = False
    depth: int = 0  # How many modules deep they go.


# The summary for a module that is unknown or in a cycle. To avoid false warnings, it sets every variable and checks.
_UNKNOWN = Summary(sets=EVERY_VARIABLE, mentions=EVERY_VARIABLE, checks=True)


class Modules:
    def __init__(self, project: Project, overrides: Mapping[str, str]) -> None:
        self.names = Names(project, overrides)
        self.problems: BitIndex[Problem] = BitIndex()
        self.variables: BitIndex[str] = BitIndex()
        self._calls: dict[str, list[tuple[Step, Call | OpticsError]]] = {}
        self._facts: dict[str, list[StepFacts]] = {}
        self._summaries: dict[str, Summary] = {ANY_MODULE: _UNKNOWN}
        self._first_uses: dict[tuple[str, str], Source | None] = {}  # By module and variable.
        for name, module in project.modules.items():
            self._calls[name] = [(step, bind_or_error(step)) for step in module.steps]
            for step, call in self._calls[name]:
                self._record_names(step, call)

    def _record_names(self, step: Step, call: Call | OpticsError) -> None:
        """Add to `names` the variables that the step sets and the texts that it types."""
        if isinstance(call, OpticsError):
            # A malformed step's `store_as` still counts, or each use of that variable would be reported too.
            set_names = [cell.removeprefix("store_as=") for cell in step.cells if cell.startswith("store_as=")]
        else:
            set_names = names_set_by(call, self.names)
            self.names.typed_texts.update(argument.cell for argument in call.of_type(TYPED))
        for name in set_names:
            self.names.set_by_steps.setdefault(whole_name(name) or name, step.source)

    def summary(self, steps: Iterable[StepFacts]) -> Summary:
        """The summary of these steps, run in order."""
        total = Summary()
        for facts in steps:
            for problem in facts.problems:
                total.problems |= self.problems.of(problem)
            total.checks |= facts.checks
            total.mentions |= EVERY_VARIABLE if facts.runs_code else sum(map(self.variables.of, facts.columns))
            for verb, name in facts.events:
                inner = self._summary_of_event(verb, name)
                total.problems |= inner.problems
                total.needs |= inner.needs & ~total.sets
                total.sets |= inner.sets
                total.mentions |= inner.mentions
                # A check in a module that is only tried, as a condition, cannot fail the test.
                if verb is Verb.RUNS:
                    total.checks |= inner.checks
                total.depth = max(total.depth, inner.depth)
        return total

    def _summary_of_event(self, verb: Verb, name: str) -> Summary:
        if verb is Verb.USES:
            return Summary(needs=self.variables.of(name))
        if verb is Verb.SETS:
            return Summary(sets=self.variables.of(name))
        # A module that has no summary yet is part of a cycle.
        return self._summaries.get(name, _UNKNOWN)

    def is_explored(self, module: str) -> bool:
        return module in self._summaries

    def explore(self, start: str) -> Summary:
        """Return a module's summary, after summarising every module that it runs. A cycle is recorded as a problem."""
        if start in self._summaries:
            return self._summaries[start]
        # Depth first with a stack of its own, since a chain of modules may be longer than Python's recursion limit.
        stack = {start: self._read_module(start)}
        while stack:
            module = next(reversed(stack))
            facts, inner = next(stack[module], (None, ""))
            if facts is None:
                stack.popitem()
                self._finish(module)
            elif inner in stack:
                facts.problems.append(Problem(_cycle_message(list(stack), inner), facts.source, Code.BAD_PARAMETER))
            elif inner not in self._summaries:
                stack[inner] = self._read_module(inner)
        return self._summaries[start]

    def _read_module(self, module: str) -> Iterator[tuple[StepFacts, str]]:
        """Read the module's steps, and return each module that they run, with the step that runs it."""
        self._facts[module] = [StepReader(step, self.names).read(call) for step, call in self._calls[module]]
        return _modules_run_by(self._facts[module])

    def _finish(self, module: str) -> None:
        summary = self.summary(self._facts[module])
        self._summaries[module] = summary
        summary.depth += 1
        if summary.depth == DEEPEST_MODULE + 1:
            message = (
                f"from '{module}', modules run each other deeper than the limit of {DEEPEST_MODULE}. Flatten them."
            )
            source = self.names.project.modules[module].source
            summary.problems |= self.problems.of(Problem(message, source, Code.BAD_PARAMETER))

    def first_use(self, steps: list[StepFacts], variable: str) -> Source | None:
        """Where the variable is first used, in these steps or a module that they run. Their summary must need it."""
        bit = self.variables.of(variable)
        entered: list[str] = []
        while True:
            facts, verb, name = self._first_event_needing(bit, steps, entered)
            if verb is Verb.USES:
                source = facts.source
                break
            if (name, variable) in self._first_uses:
                source = self._first_uses[name, variable]
                break
            entered.append(name)
            steps = self._facts[name]
        for module in entered:
            self._first_uses[module, variable] = source
        return source

    def _first_event_needing(self, bit: int, steps: list[StepFacts], entered: list[str]) -> tuple[StepFacts, Verb, str]:
        """The first event that uses the variable or runs a module that needs it. `entered` modules are skipped.

        Skipping them keeps the search from going round a cycle.
        """
        for facts in steps:
            for verb, name in facts.events:
                needs_it = self._summary_of_event(verb, name).needs & bit
                if needs_it and (verb is Verb.USES or name not in entered):
                    return facts, verb, name
        raise LookupError("none of the steps needs the variable")


def _modules_run_by(steps: list[StepFacts]) -> Iterator[tuple[StepFacts, str]]:
    for facts in steps:
        for verb, name in facts.events:
            if verb in (Verb.RUNS, Verb.TRIES):
                yield facts, name


def _cycle_message(path: list[str], repeated: str) -> str:
    ring = [f"'{name}'" for name in (*path[path.index(repeated) :], repeated)]
    if len(ring) > _LONGEST_SHOWN_PATH:
        ring[_LONGEST_SHOWN_PATH - 2 : -2] = ["..."]
    return f"modules run each other in a cycle: {' -> '.join(ring)}. Remove one of these steps, or use Run Loop."
