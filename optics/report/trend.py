"""A test's recent runs as a small bar chart: height is time, and colour is the outcome."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from optics.history.database import Record
from optics.report.lines import duration

RUNS = 20
_PITCH = 5  # From one bar to the next.
_HEIGHT = 20
_LOWEST = 3
VIEW_BOX = f"0 0 {RUNS * _PITCH} {_HEIGHT}"


class Trend(NamedTuple):
    bars: dict[str, str]  # One SVG path for each outcome, which keeps a large report's tree small.
    words: str  # The chart as a sentence.


def trend_of(records: Sequence[Record]) -> Trend | None:
    if len(records) < 2:
        return None
    records = records[-RUNS:]
    longest = max(record.seconds for record in records) or 1
    bars: dict[str, str] = defaultdict(str)
    # The latest run is always at the right edge.
    for position, record in enumerate(records, start=RUNS - len(records)):
        height = max(_LOWEST, round(record.seconds / longest * _HEIGHT))
        bars[_outcome(record)] += f"M{position * _PITCH + 2} {_HEIGHT}v-{height}"
    return Trend(dict(bars), _in_words(records, longest))


def _outcome(record: Record) -> str:
    if not record.passed:
        return "failed"
    if record.flaky:
        return "flaky"
    if record.healed:
        return "healed"
    return "passed"


def _in_words(records: Sequence[Record], longest: float) -> str:
    passed = sum(record.passed for record in records)
    healed = sum(record.healed for record in records)
    counts = f"Passed {passed} of the last {len(records)} runs"
    if healed:
        counts += f", healed in {healed}"
    typical = median(record.seconds for record in records)
    return f"{counts}. Median {duration(typical)}, longest {duration(longest)}."
