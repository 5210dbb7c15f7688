"""What one file of the suite defines."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from optics.errors import Problem, Source
from optics.project.api import ApiCall
from optics.project.entries import Entry
from optics.project.kinds import ContentKind
from optics.project.model import Case, ElementValue, ErrorScreen, Module


@dataclass
class Contents:
    file: str
    kinds: set[ContentKind] = field(default_factory=set)
    cases: dict[str, Case] = field(default_factory=dict)
    modules: dict[str, Module] = field(default_factory=dict)
    elements: dict[str, list[ElementValue]] = field(default_factory=dict)
    error_screens: list[ErrorScreen] = field(default_factory=list)
    apis: dict[str, ApiCall] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if not problem.warning]

    def entries(self, kind: ContentKind, name: str) -> Sequence[Entry]:
        """Return a test's rows, a module's steps or an element's values."""
        if kind is ContentKind.TESTS:
            return self.cases[name].objectives
        if kind is ContentKind.MODULES:
            return self.modules[name].steps
        return self.elements[name]

    def error(self, line: int, message: str) -> None:
        self.problems.append(Problem(message, Source(self.file, line)))

    def warn(self, line: int, message: str) -> None:
        self.problems.append(Problem(message, Source(self.file, line), warning=True))
