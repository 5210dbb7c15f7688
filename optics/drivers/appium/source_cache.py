"""When a page source may be used again. Reading one can take a device a second or more."""

import time
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")

# Reads this close together share a source. It is shorter than any pause between two polls.
_SAME_LOOK_SECONDS = 0.015
# After a lookup, its source is reused until it has been unused, or has existed, for this long.
_IDLE_SECONDS = 1.5
_OLDEST_SECONDS = 6


class SourceCache(Generic[T]):
    """Keeps a page source for one lookup of an element and the step's work on that element, until the next action."""

    def __init__(self, read: Callable[[], T]) -> None:
        self._read = read
        self._held: T | None = None
        self._asked: set[Hashable] = set()
        self._read_at = self._used_at = 0.0

    def for_lookup(self, question: Hashable) -> T:
        """Return a source for the lookup that `question` identifies.

        The same lookup after a pause is a poll, and gets a fresh source.
        """
        is_poll = question in self._asked and self._idle > _SAME_LOOK_SECONDS
        source = self._get(may_reuse=not is_poll and self._is_fresh)
        self._asked.add(question)
        return source

    def current(self) -> T:
        """Return the cached source if it is fresh, or else read another.

        A source that no lookup has used expires almost at once, so that a caller who polls the whole screen sees it
        change.
        """
        return self._get(may_reuse=self._is_fresh)

    def renew(self) -> None:
        """Restart the idle timer after slow work on the same screen, such as taking a screenshot."""
        if self._asked:
            self._used_at = time.monotonic()

    def drop(self) -> None:
        self._held = None

    @property
    def _idle(self) -> float:
        return time.monotonic() - self._used_at

    @property
    def _is_fresh(self) -> bool:
        if not self._asked:
            return time.monotonic() - self._read_at < _SAME_LOOK_SECONDS
        return self._idle < _IDLE_SECONDS and time.monotonic() - self._read_at < _OLDEST_SECONDS

    def _get(self, *, may_reuse: bool) -> T:
        if self._held is None or not may_reuse:
            # Dropped first, so that a read that fails leaves no old source behind.
            self._held = None
            self._held = self._read()
            self._asked = set()
            self._read_at = time.monotonic()
        self._used_at = time.monotonic()
        return self._held
