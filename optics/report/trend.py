"""A test's recent runs as a small bar chart: height is time, and colour is the outcome."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from optics.history.database import Record
from optics.report.lines import duration

RUNS = 20
_PITCH, _HEIGHT, _LOWEST = 5, 20, 3
VIEW_BOX = f"0 0 {RUNS * _PITCH} {_HEIGHT}"


class Trend(NamedTuple):
    bars: dict[str, str]  # One SVG path for each outcome, which keeps a large report's tree small.
    words: str


def trend_of(records: Sequence[Record]) -> Trend | None:
    if len(records) < 2:
        return None
    records = records[-RUNS:]
    longest = max(record.seconds for record in records) or 1
    bars: dict[str, str] = defaultdict(str)
    for place, record in enumerate(records, RUNS - len(records)):
        outcome = (
            "failed" if not record.passed else "flaky" if record.flaky else "healed" if record.healed else "passed"
        )
        height = max(_LOWEST, round(record.seconds / longest * _HEIGHT))
        bars[outcome] += f"M{place * _PITCH + 2} {_HEIGHT}v-{height}"
    passed, healed = sum(record.passed for record in records), sum(record.healed for record in records)
    counts = f"Passed {passed} of the last {len(records)} runs" + (f", healed in {healed}" if healed else "")
    times = f"Median {duration(median(record.seconds for record in records))}, longest {duration(longest)}"
    return Trend(dict(bars), f"{counts}. {times}.")
