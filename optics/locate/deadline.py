"""`Deadline`: polling with growing pauses until time is up. Every wait uses it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_FIRST_PAUSE = 0.02
_LONGEST_PAUSE = 0.2

# Called as a wait begins. What it gives is asked from then on whether that wait is of no more use.
EarlyEnd = Callable[[], Callable[[], bool]]
_early_end: ContextVar[EarlyEnd | None] = ContextVar("early_end", default=None)


@contextmanager
def ending_early(early_end: EarlyEnd | None) -> Iterator[None]:
    """Have each wait that begins in the block end when `early_end` says so. With None, each takes its whole time."""
    token = _early_end.set(early_end)
    try:
        yield
    finally:
        _early_end.reset(token)


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds
        early_end = _early_end.get()
        self._is_of_no_use = early_end() if early_end else None

    @property
    def remaining(self) -> float:
        if self._is_of_no_use and time.monotonic() < self._end and self._is_of_no_use():
            self._end = time.monotonic()
        return max(0.0, self._end - time.monotonic())

    def polls(self) -> Iterator[bool]:
        """Yields at once, then after growing pauses. The value is True for the last poll, made when time is up."""
        for pause in growing_pauses():
            last = not self.remaining
            yield last
            if last:
                return
            time.sleep(min(pause, self.remaining))


def growing_pauses() -> Iterator[float]:
    pause = _FIRST_PAUSE
    while True:
        yield pause
        pause = min(pause * 1.5, _LONGEST_PAUSE)
