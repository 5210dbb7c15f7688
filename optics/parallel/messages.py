"""What a run and its workers say to each other. They are the same version of Optics, so it travels as pickles."""

import pickle
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from optics.errors import OpticsError, Problem
from optics.heal.records import MemoryUpdate
from optics.project.model import Project
from optics.project.settings import Engine
from optics.results import CaseResult, Failure, Usage
from optics.runner.run_context import RunOptions

if TYPE_CHECKING:
    from optics.authoring.drafts import DraftProposal

Files = dict[str, bytes]  # By their path from the project's root.


@dataclass
class WorkerConfig:
    """The first thing that a worker hears."""

    project: Project
    options: RunOptions
    mistakes: dict[str, list[Problem]]
    authors: bool
    variables: dict[str, str]  # For its process's environment.
    files: Files | None = None  # For a worker on another machine.


@dataclass
class Learned:
    """It goes to the run, and on to the other workers."""

    secrets: set[str] = field(default_factory=set)
    lessons: list[MemoryUpdate] = field(default_factory=list)
    proposals: "list[DraftProposal]" = field(default_factory=list)


@dataclass
class WantSession:
    """Answered with a Shift, or with None when the worker is no longer needed."""


@dataclass
class SessionAssignment:
    """A session, in which tests of one configuration run between the suite's hooks."""

    configuration: str
    drivers: list[Engine]


@dataclass
class WantTest:
    """Answered with an Assignment, or with None at the end of the shift."""


@dataclass
class Assignment:
    test: str
    news: list[Learned]


@dataclass
class WantCall:
    """Answered with the reason why the model may not be called, or with None."""

    purpose: str


@dataclass
class Spent:
    purpose: str
    usage: Usage


@dataclass
class ModelGivenUp:
    reason: str


@dataclass
class Event:
    method: str  # Of `Listener`.
    argument: Any


@dataclass
class Finished:
    case: CaseResult
    files: Files


@dataclass
class Logged:
    level: int
    text: str


@dataclass
class DriverFailed:
    """The shift's driver did not start."""

    error: OpticsError


@dataclass
class Blocked:
    """The shift can run no more tests, as after a failed suite setup."""

    failure: Failure


def packed(message: object) -> bytes:
    return pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
