"""When a page source may be used again. Reading one can take a device a second or more."""

import time
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")

# Shorter than any pause between two polls.
_SAME_LOOK_SECONDS = 0.015
# What a step does with the element that it found follows within these.
_IDLE_SECONDS = 1.5
_OLDEST_SECONDS = 6


class SourceCache(Generic[T]):
    """A source serves one lookup of an element, and then what the step does with it, until the next action."""

    def __init__(self, read: Callable[[], T]) -> None:
        self._read = read
        self._held: T | None = None
        self._asked: set[Hashable] = set()
        self._read_at = self._used_at = 0.0

    def for_lookup(self, question: Hashable) -> T:
        """A question that comes again after a pause is a poll, which must see the screen as it is now."""
        is_poll = question in self._asked and self._idle > _SAME_LOOK_SECONDS
        source = self._get(may_reuse=not is_poll and self._is_fresh)
        self._asked.add(question)
        return source

    def current(self) -> T:
        """A source lasts only if a lookup has used it, so that a caller who polls the whole screen sees it change."""
        return self._get(may_reuse=self._is_fresh)

    def renew(self) -> None:
        """Do not count the time since the last use as idle, since it went to this screen, as a screenshot does."""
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
