"""What one file of the suite defines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from optics.errors import Problem, Source
from optics.project.api import ApiCall
from optics.project.entries import Entry
from optics.project.kinds import ContentKind
from optics.project.model import Case, DataFile, ElementValue, ErrorScreen, Module
from optics.project.tags import tags_in

_FILE_NAME = re.compile(r"\.[A-Za-z]{2,7}(#.*)?$|\$\{")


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

    def add_options(self, test: Case, tags: Sequence[str], data: str, line: int) -> None:
        """Give the test these tags and this data file, beside those that it has."""
        if test.hook:
            if tags or data:
                self.warn(line, f"'{test.name}' is a {test.hook} by its name, so its tags and data are ignored.")
            return
        test.tags = tags_in([*test.tags, *tags])
        if not data:
            return
        # Before tests had data files, a column of this name could hold notes.
        if not _FILE_NAME.search(data):
            self.warn(line, "this data is ignored, since it names no file. Write a name such as users.csv.")
        elif test.data is None:
            test.data = DataFile(data, Source(self.file, line))
        elif test.data.path != data:
            self.error(
                line, f"'{test.name}' has its data from '{test.data.path}' at {test.data.source}. Keep one file."
            )

    def error(self, line: int, message: str) -> None:
        self.problems.append(Problem(message, Source(self.file, line)))

    def warn(self, line: int, message: str) -> None:
        self.problems.append(Problem(message, Source(self.file, line), warning=True))
