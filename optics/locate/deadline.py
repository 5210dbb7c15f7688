"""`Deadline`: polling with growing pauses until time is up. Every wait uses it."""

import time
from collections.abc import Iterator

_FIRST_PAUSE = 0.02
_LONGEST_PAUSE = 0.2


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds

    @property
    def remaining(self) -> float:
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
