"""One test's row on the status page: its state, uptime, times and a bar for each day."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from optics.history.uptime import DAY_SECONDS, DayCounts, WatchedState, WatchedTest, days_until, idle_by_day
from optics.monitor.times import length
from optics.report.lines import duration

STATE_NAMES = {
    WatchedState.FAILING: "Failing",
    WatchedState.MISSED: "Not checked",
    WatchedState.UNSTEADY: "Unsteady",
    WatchedState.DRAFT: "Draft waiting",
    WatchedState.HEALED: "Healed",
    WatchedState.PASSING: "Passing",
}


class DayBar(NamedTuple):
    kind: str  # Its class in `status.css`.
    text: str


@dataclass(frozen=True)
class StatusRow:
    name: str
    test: WatchedTest
    total: DayCounts
    bars: list[DayBar]
    times: Counter[float]
    failure_link: str | None

    @property
    def runs(self) -> int:
        return self.total.passed + self.total.failed + self.total.missed

    @property
    def uptime(self) -> str:
        """A run that did not get to the test counts against it. Rounded down, so that only no failure is 100%."""
        hundredths = self.total.passed * 10_000 // max(self.runs, 1)
        return f"{hundredths / 100:g}%"

    def time_of(self, share: float) -> str:
        """Return the time that this share of its passes stayed within."""
        passes = 0
        for seconds in sorted(self.times):
            passes += self.times[seconds]
            if passes >= share * self.times.total():
                return duration(seconds)
        return ""


def status_row(
    name: str, test: WatchedTest, days: Mapping[int, DayCounts], times: Counter[float], link: str | None, now: float
) -> StatusRow:
    counts = {day: days.get(day, DayCounts()) for day in days_until(now)}
    for day, seconds in idle_by_day(test, now):
        counts[day] = counts[day]._replace(idle=counts[day].idle + seconds)
    total = DayCounts(*map(sum, zip(*counts.values(), strict=True)))
    bars = [DayBar(_bar_kind(each), f"{_date(day)}: {', '.join(_facts(each))}") for day, each in counts.items()]
    return StatusRow(name, test, total, bars, times, link)


def _bar_kind(counts: DayCounts) -> str:
    if counts.failed:
        return "down" if counts.failed >= counts.passed else "some"
    if not counts.passed:
        return "blind" if counts.missed else "none"
    return "part" if counts.missed or counts.idle else "up"


def _date(day: int) -> str:
    return f"{datetime.fromtimestamp(day * DAY_SECONDS, UTC):%d %b}"


def _facts(counts: DayCounts) -> Iterator[str]:
    runs = {"passed": counts.passed, "failed": counts.failed, "not checked": counts.missed}
    yield from (f"{count} {outcome}" for outcome, count in runs.items() if count)
    if not any(runs.values()):
        yield "no run"
    elif counts.idle:
        yield f"no run for {length(counts.idle)}"
