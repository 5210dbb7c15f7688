"""What an audit asks of one run of a test, and what that run tells it. Both cross to workers, so they are plain."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from optics.project.model import Case

_PUBLIC = {"public": True}  # Masking leaves such a field alone.


class FaultKind(StrEnum):
    NO_ACTION = "no_action"
    SERVER_ERROR = "server_error"


class SetAside(StrEnum):
    ANALYTICS = "looks like analytics"
    PAGES_OWN = "was sent by the page itself, not by a step"


class StepKey(NamedTuple):
    """One step in every run of its test."""

    source: str
    keyword: str
    turn: int  # From 1. A step of a loop, or of a module that is used again, has several.


class StepTime(NamedTuple):
    seconds: float
    ended_after: float  # Seconds since the test began.


@dataclass
class ScreenChange:
    """What an action did to the screen. The most telling texts come first."""

    came: list[str] = field(default_factory=list)
    went: list[str] = field(default_factory=list)
    stayed: list[str] = field(default_factory=list)  # What earlier actions brought up, and is still there.
    led_to: str = ""


@dataclass
class ObservedAction:
    key: StepKey
    line: str  # The step, as a report shows it.
    start: str = field(metadata=_PUBLIC)  # A digest of the screens that the test's actions had met so far.
    needs_a_check: bool = True  # False for such as a scroll, without which a sound test may well pass.
    writes: list[str] = field(default_factory=list)  # Such as `POST /orders`.
    repeats_writes_of: list[StepKey] = field(default_factory=list)  # Earlier actions that sent the very same request.
    change: ScreenChange = field(default_factory=ScreenChange)


@dataclass
class Baseline:
    """What a test did when it ran as it is."""

    actions: list[ObservedAction]
    times: dict[StepKey, StepTime]
    screens: dict[StepKey, str]  # All the text after each action. It is only compared, and never shown.
    set_aside: dict[str, SetAside]  # The writes that count for no action.


@dataclass(frozen=True)
class AuditFault:
    kind: FaultKind
    action: ObservedAction


@dataclass
class ScreenDifference:
    """How the screen after one action differed from that of the baseline."""

    action: ObservedAction
    lacks: list[str]
    still_shows: list[str]
    shows_instead: list[str]
    missed_page: str  # Where the action led in the baseline, if it did not now.


@dataclass
class FaultReport:
    """What became of the fault in one run."""

    took_place: bool = False
    failed_writes: list[str] = field(default_factory=list)  # An app may give up after the first of several.
    passed_before: list[StepKey] = field(default_factory=list)  # The steps that had passed when the fault began.
    failed_at: StepKey | None = None
    obstacle: str = ""  # Why the browser could not answer the writes, as a clause.
    # Whether all else was as in the baseline: the same screens up to the fault, no other write, and no later input.
    was_only_change: bool = False
    left_over: list[str] = field(default_factory=list)  # What the action should bring up, and was there before it.
    differences: list[ScreenDifference] = field(default_factory=list)  # From the fault on.
    screenshot: str | None = field(default=None, metadata=_PUBLIC)  # Of its end, if it passed.


@dataclass
class AuditCase(Case):
    """A test in an audit. With no baseline it runs as it is, to make one."""

    baseline: Baseline | None = None
    fault: AuditFault | None = None
