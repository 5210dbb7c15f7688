"""What can go wrong, in the form that users meet it: a code, a place and a message that holds the fix."""

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum


class Code(StrEnum):
    NO_DRIVER = "E0101"
    DRIVER_DID_NOT_START = "E0102"
    NOT_ON_THIS_PLATFORM = "E0105"
    DRIVER_DIED = "E0106"
    NOT_FOUND = "E0201"
    FAILED = "E0401"
    UNKNOWN_KEYWORD = "E0402"
    BAD_PARAMETER = "E0403"
    MISSING = "E0501"
    UNPARSABLE = "E0503"
    UNKNOWN_ENGINE = "E0601"
    INTERNAL = "E0901"


class Exit(IntEnum):
    PASSED = 0
    FAILED = 1
    NOTHING_DONE = 2
    NO_TESTS = 3
    BUSY = 75


@dataclass(frozen=True, order=True)
class Source:
    """A line of one of the user's files. `file` is relative to the project, with forward slashes."""

    file: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


@dataclass
class Evidence:
    """What a reader needs to understand a failure without running it again."""

    expected: str | None = None
    actual: str | None = None
    tried: list[str] = field(default_factory=list)
    closest: list[str] = field(default_factory=list)
    turned_down: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class OpticsError(Exception):
    def __init__(
        self, code: Code, message: str, source: Source | None = None, evidence: Evidence | None = None
    ) -> None:
        super().__init__(code, message, source, evidence)
        self.code = code
        self.message = message
        self.source = source
        self.evidence = evidence or Evidence()

    def __str__(self) -> str:
        return f"{self.source}: {self.message}" if self.source else self.message


def mismatch(what: str, expected: str, actual: str) -> OpticsError:
    """The failure of a check."""
    message = f"{what}: expected '{expected}', but got '{actual}'."
    return OpticsError(Code.FAILED, message, evidence=Evidence(expected=expected, actual=actual))


@dataclass(frozen=True)
class Problem:
    """A mistake or a warning about the user's files. These are collected, so that all are reported at once."""

    message: str
    source: Source | None = None
    code: Code = Code.UNPARSABLE
    warning: bool = False

    def __str__(self) -> str:
        return f"{self.source}: {self.message}" if self.source else self.message


class Interrupted(SystemExit):
    """Raised on Ctrl-C or SIGTERM. As a SystemExit it passes through every handler, even an asyncio callback's."""

    def __init__(self, signal_number: int) -> None:
        self.exit_code = 128 + signal_number
        super().__init__(self.exit_code)
