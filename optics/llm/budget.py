"""What a run has spent on models, and how much it may."""

import threading
from dataclasses import dataclass

from optics.words import plural


@dataclass
class Usage:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.calls + other.calls, self.input_tokens + other.input_tokens, self.output_tokens + other.output_tokens
        )


class Budget:
    """A run's allowance. It is used through its two methods alone, so a proxy can share it between processes."""

    def __init__(self, calls: int, tokens: int | None = None) -> None:
        self._call_limit, self._token_limit = calls, tokens
        self._calls = self._tokens = 0
        self._lock = threading.Lock()

    def take_call(self) -> str | None:
        """Reserve one call, or else name the limit that has been reached."""
        with self._lock:
            if self._calls >= self._call_limit:
                return plural(self._call_limit, "call")
            if self._token_limit is not None and self._tokens >= self._token_limit:
                return plural(self._token_limit, "token")
            self._calls += 1
            return None

    def spend_tokens(self, tokens: int) -> None:
        with self._lock:
            self._tokens += tokens
