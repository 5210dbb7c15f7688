"""The messages between the coordinator and its workers. Both run the same version of Optics, so they are pickled."""

import pickle
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from optics.errors import OpticsError, Problem
from optics.heal.records import MemoryUpdate
from optics.project.model import Case, Project
from optics.project.settings import Engine
from optics.results import CaseResult, Failure, Usage
from optics.runner.baselines import BaselineUpdate
from optics.runner.cases import RunStrategy
from optics.runner.run_context import RunOptions

if TYPE_CHECKING:
    from optics.authoring.drafts import DraftProposal

Files = dict[str, bytes]  # By their path from the project's root.


@dataclass
class WorkerConfig:
    """The first message that a worker receives."""

    project: Project
    options: RunOptions
    mistakes: dict[str, list[Problem]]
    authors: bool  # Whether the run's strategy authors steps.
    run_strategy: RunStrategy  # The one to use if it does not.
    environment: dict[str, str]  # Variables to set in the worker's process.
    files: Files | None = None  # For a worker on another machine.


@dataclass
class Learned:
    """What a worker has learned. It goes to the coordinator, which passes it on to the other workers."""

    secrets: set[str] = field(default_factory=set)
    memory_updates: list[MemoryUpdate] = field(default_factory=list)
    proposals: "list[DraftProposal]" = field(default_factory=list)


@dataclass
class WantSession:
    """Answered with a SessionAssignment, or with None when the worker is no longer needed."""


@dataclass
class SessionAssignment:
    """A session, in which tests of one configuration run between the suite's hooks."""

    configuration: str
    drivers: list[Engine]


@dataclass
class WantTest:
    """Answered with an Assignment, or with None when the session's configuration has no tests left."""


@dataclass
class Assignment:
    test: Case
    learned_by_others: list[Learned]  # What other workers learned since this worker's last assignment.


@dataclass
class WantCall:
    """Answered with the reason why the model may not be called, or with None."""

    purpose: str


@dataclass
class WantBaseline:
    """Answered with whether the baseline is from this run, or with the OpticsError that refuses it."""

    update: BaselineUpdate


@dataclass
class Spent:
    purpose: str
    usage: Usage


@dataclass
class ModelGivenUp:
    reason: str


@dataclass
class Event:
    method: str  # The name of the `Listener` method to call.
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
    """The session's driver did not start."""

    error: OpticsError


@dataclass
class KeywordsFailed:
    """The project's keyword files do not load on the worker's machine."""

    error: OpticsError


@dataclass
class Blocked:
    """The session can run no more tests, as after a failed suite setup."""

    failure: Failure


def encode(message: object) -> bytes:
    return pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
