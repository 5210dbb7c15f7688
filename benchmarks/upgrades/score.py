"""A pair's figures, and the findings behind them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Score:
    title: str
    counts: Counter[str] = field(default_factory=Counter)
    delays: list[float] = field(default_factory=list)
    findings: list[dict[str, Any]] = field(default_factory=list)

    def note(self, kind: str, **facts: Any) -> None:
        """Count a finding, and keep it for `--details`."""
        self.counts[kind] += 1
        self.findings.append({"pair": self.title, "kind": kind, **facts})


def total(title: str, scores: list[Score]) -> Score:
    counts = sum((score.counts for score in scores), Counter[str]())
    return Score(title, counts, [delay for score in scores for delay in score.delays])
