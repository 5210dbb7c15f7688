"""The data model of a project: tests, modules, steps and elements, as its files describe them.

Nothing here has been substituted or checked against the keywords.
"""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from optics.errors import Problem, Source
from optics.project.api import ApiCall
from optics.project.kinds import ContentKind
from optics.project.settings import Settings
from optics.words import words_of


@dataclass(frozen=True)
class Step:
    keyword: str  # As written.
    cells: tuple[str, ...] = ()  # As written, with "" for an empty cell and none trailing.
    source: Source | None = None
    instruction: str = ""
    escapes: bool = False  # Whether `\n`, `\t`, `\r` and `\\` are escapes, as they are in CSV.

    def with_cell(self, position: int, cell: str) -> "Step":
        """Return a copy with this cell replaced, padded with empty cells if the step is shorter."""
        padded = self.cells + ("",) * (position - len(self.cells))
        return replace(self, cells=(*padded[:position], cell, *padded[position + 1 :]))


@dataclass
class Module:
    name: str
    steps: list[Step]
    source: Source | None = None


@dataclass(frozen=True)
class Objective:
    """One row of a test."""

    module: str
    text: str = ""
    source: Source | None = None


class Hook(StrEnum):
    SUITE_SETUP = "suite setup"
    SETUP = "setup"
    TEARDOWN = "teardown"
    SUITE_TEARDOWN = "suite teardown"


@dataclass(frozen=True)
class DataFile:
    """The file that gives a test its rows."""

    path: str  # As written.
    source: Source | None = None
    problem: Problem | None = None  # Why its rows cannot be read, once that has been tried.


@dataclass(frozen=True)
class CaseRow:
    """The row of data with which one test of a `data` file runs."""

    test: str  # The name in the suite's file.
    number: int  # Its line in the data file.
    label: str  # What stands in the brackets of the test's name.
    values: dict[str, str] = field(repr=False)  # By variable.
    may_type_label: bool = False  # Only the run can then tell whether the label is a password.

    @property
    def numbered_name(self) -> str:
        return f"{self.test} [row {self.number}]"


@dataclass
class Case:
    """A test or a hook."""

    name: str
    objectives: list[Objective]
    source: Source | None = None
    tags: list[str] = field(default_factory=list)
    data: DataFile | None = None
    # These are set only on the copies that a run makes of a test.
    row: CaseRow | None = None
    repeat: int = 0  # From 1, under `--repeat`.
    after: "tuple[Case, ...]" = ()  # The tests to run first, only for the state that they leave.

    @property
    def written_name(self) -> str:
        """Its name in the suite's file, without that of a row."""
        return self.row.test if self.row else self.name

    @property
    def names(self) -> list[str]:
        """The names that its result may have. A row whose label is a secret goes by its number."""
        return [self.name, self.row.numbered_name] if self.row else [self.name]

    @property
    def hook(self) -> Hook | None:
        """The kind of hook that the name marks this as, or None for a test."""
        if self.row:
            return None
        # `SetUp` and `tearDown` split into two words, so the lower-case spelling is tried as well.
        spellings = (words_of(self.name), words_of(self.name.lower()))
        for test_hook, suite_hook in ((Hook.SETUP, Hook.SUITE_SETUP), (Hook.TEARDOWN, Hook.SUITE_TEARDOWN)):
            for words in spellings:
                if "suite" in words and test_hook in words:
                    return suite_hook
                if words[-1:] == [test_hook]:
                    return test_hook
        return None


@dataclass(frozen=True)
class ElementValue:
    text: str  # As written.
    source: Source | None = None
    escapes: bool = False


@dataclass(frozen=True)
class ErrorScreen:
    code: str
    match: str
    description: str = ""
    severity: str = ""
    source: Source | None = None


@dataclass(frozen=True)
class SuiteFile:
    digest: str  # SHA-256 of the file as it was loaded.
    kinds: frozenset[ContentKind]


@dataclass
class Project:
    root: Path  # Absolute.
    settings: Settings
    cases: dict[str, Case] = field(default_factory=dict)
    modules: dict[str, Module] = field(default_factory=dict)
    elements: dict[str, list[ElementValue]] = field(default_factory=dict)
    error_screens: list[ErrorScreen] = field(default_factory=list)
    apis: dict[str, ApiCall] = field(default_factory=dict)  # By `collection.api`.
    images: dict[str, Path] = field(default_factory=dict)  # By file name.
    secrets: set[str] = field(default_factory=set)  # The secret values in the config and `.env`.
    problems: list[Problem] = field(default_factory=list)
    files: dict[str, SuiteFile] = field(default_factory=dict)  # By path from the root.
    config_file: str | None = None
    environment: str = ""  # The one whose settings are in force.

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if not problem.warning]

    @property
    def tests(self) -> list[Case]:
        return [case for case in self.cases.values() if case.hook is None]

    def hooks(self, kind: Hook) -> list[Case]:
        return [case for case in self.cases.values() if case.hook is kind]

    @property
    def output_folder(self) -> Path:
        return self.root / self.settings.execution_output_path
