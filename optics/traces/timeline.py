"""A test's steps as its trace shows them. Every time is by `time.time`."""

import time
from collections import deque
from dataclasses import dataclass, field

from optics.drivers.tracing import BrowserLog, TabCopy
from optics.results import StepResult
from optics.screen import Point

# Past this, the earliest steps lose their copies of the page.
_ALL_COPIES_BYTES = 30_000_000


@dataclass
class TracedStep:
    id: str
    record: StepResult  # Not complete before the test has ended.
    parent: "TracedStep | None"
    began: float = field(default_factory=time.time)
    ended: float = 0
    point: Point | None = None  # Where it acted.
    typed_secret: bool = False


@dataclass(frozen=True)
class StepView:
    """The page as a step was about to act on it, or after the step."""

    step: TracedStep
    is_after: bool
    copy: TabCopy

    @property
    def name(self) -> str:
        return f"{'after' if self.is_after else 'input'}@{self.step.id}"

    @property
    def size(self) -> int:
        return sum(len(frame.packed) for frame in self.copy.frames)


class Timeline:
    def __init__(self, browser: str) -> None:
        self.began = time.time()
        self.log = BrowserLog(browser)
        self.steps: list[TracedStep] = []
        self.current: TracedStep | None = None
        self.views: deque[StepView] = deque()
        self._bytes = 0

    def begin_step(self, record: StepResult) -> TracedStep:
        self.current = TracedStep(f"step{len(self.steps) + 1}", record, self.current)
        self.steps.append(self.current)
        return self.current

    def end_step(self, step: TracedStep) -> None:
        step.ended = time.time()
        self.current = step.parent

    def add_view(self, view: StepView) -> None:
        self.views.append(view)
        self._bytes += view.size
        while self._bytes > _ALL_COPIES_BYTES:
            self._drop_first_view()

    def keep_last_views(self, count: int) -> None:
        while len(self.views) > count:
            self._drop_first_view()

    def was_typing_secret(self, moment: float) -> bool:
        return any(step.began <= moment <= step.ended for step in self.steps if step.typed_secret)

    def _drop_first_view(self) -> None:
        self._bytes -= self.views.popleft().size
