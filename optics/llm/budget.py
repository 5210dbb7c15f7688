"""What a run has spent on models, and how much it may."""

import threading
from collections import defaultdict

from optics.project.settings import ModelBudget
from optics.results import Usage
from optics.words import plural


class Budget:
    """Counts a run's calls and tokens against its limits. A worker has a subclass that asks the run's own budget."""

    def __init__(self, limits: ModelBudget) -> None:
        self.usage: defaultdict[str, Usage] = defaultdict(Usage)  # By purpose.
        self._limits = limits
        self._lock = threading.Lock()

    @property
    def total(self) -> Usage:
        return sum(self.usage.values(), Usage())

    def take_call(self, purpose: str) -> str | None:
        """Count one call and return None, or else return why it may not be made."""
        with self._lock:
            if limit := self._limit_reached():
                return f"The model_budget of {limit} is spent. Raise it in config.yaml to allow more."
            self.usage[purpose] += Usage(model_calls=1)
            return None

    def spend(self, purpose: str, usage: Usage) -> None:
        with self._lock:
            self.usage[purpose] += usage

    def model_given_up(self, reason: str) -> None:
        """Called when the run stops using its model. A worker's budget overrides this to tell the coordinator."""

    def _limit_reached(self) -> str | None:
        limits = self._limits
        total = self.total
        if total.model_calls >= limits.calls:
            return plural(limits.calls, "call")
        if limits.tokens is not None and total.input_tokens + total.output_tokens >= limits.tokens:
            return plural(limits.tokens, "token")
        return None
