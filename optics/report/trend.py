"""A test's recent runs as a small bar chart: height is time, and colour is the outcome."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from statistics import median
from typing import NamedTuple

from optics.history.database import Record, RecordsByTest
from optics.report.lines import duration

RUNS = 20
LEGEND = ("passed", "healed", "flaky", "failed")
_PITCH = 5  # From one bar to the next.
_HEIGHT = 20
_LOWEST = 3
VIEW_BOX = f"0 0 {RUNS * _PITCH} {_HEIGHT}"


class Trend(NamedTuple):
    bars: dict[str, str]  # One SVG path for each outcome, which keeps a large report's tree small.
    words: str  # The chart as a sentence.
    # For the large chart, which report.js draws: each run's place in `Trends.starts` and in `LEGEND`, and its seconds.
    runs: str


class Trends:
    def __init__(self, history: RecordsByTest) -> None:
        self._history = {test: records[-RUNS:] for test, records in history.items() if len(records) > 1}
        self.starts = sorted({record.started for records in self._history.values() for record in records})
        self._places = {started: place for place, started in enumerate(self.starts)}

    def of(self, test: str, configuration: str) -> Trend | None:
        records = self._history.get((test, configuration))
        if not records:
            return None
        runs = (f"{self._places[each.started]},{LEGEND.index(_outcome(each))},{each.seconds:.1f}" for each in records)
        return Trend(_bars(records), _in_words(records), " ".join(runs))


def _bars(records: Sequence[Record]) -> dict[str, str]:
    longest = max(record.seconds for record in records) or 1
    bars: dict[str, str] = defaultdict(str)
    # The latest run is always at the right edge.
    for position, record in enumerate(records, start=RUNS - len(records)):
        height = max(_LOWEST, round(record.seconds / longest * _HEIGHT))
        bars[_outcome(record)] += f"M{position * _PITCH + 2} {_HEIGHT}v-{height}"
    return dict(bars)


def _outcome(record: Record) -> str:
    if not record.passed:
        return "failed"
    if record.flaky:
        return "flaky"
    if record.healed:
        return "healed"
    return "passed"


def _in_words(records: Sequence[Record]) -> str:
    passed = [record for record in records if record.passed]
    counts = f"Passed {len(passed)} of the last {len(records)} runs"
    if healed := sum(record.healed for record in passed):
        counts += f", healed in {healed}"
    if flaky := sum(record.flaky for record in passed):
        counts += f", flaky in {flaky}"
    times = [record.seconds for record in records]
    return f"{counts}{_since(records[0].started)}. Median {duration(median(times))}, longest {duration(max(times))}."


@lru_cache(maxsize=256)
def _since(started: str) -> str:
    return f", since {datetime.fromisoformat(started):%d %b %Y}" if started else ""
