"""`monitor.quiet_hours`: the times of the week in which no alert is sent."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo

DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
EVERY_DAY = frozenset(range(7))
MINUTES_A_DAY = 24 * 60
MINUTES_A_WEEK = 7 * MINUTES_A_DAY


@dataclass(frozen=True)
class QuietPeriod:
    """It goes by the clock on the wall, so a night is an hour longer or shorter when daylight saving changes."""

    days: frozenset[int]  # The days on which it starts. Monday is 0.
    start: int  # Minutes after midnight.
    minutes: int  # Its length.
    zone: tzinfo | None = None  # None is the machine's.

    def covers(self, moment: float) -> bool:
        local = datetime.fromtimestamp(moment, UTC).astimezone(self.zone)
        minute_of_week = local.weekday() * MINUTES_A_DAY + local.hour * 60 + local.minute
        starts = (day * MINUTES_A_DAY + self.start for day in self.days)
        return any((minute_of_week - start) % MINUTES_A_WEEK < self.minutes for start in starts)

    def __str__(self) -> str:
        days = "" if self.days == EVERY_DAY else ",".join(map(_short_name, sorted(self.days)))
        zone = str(self.zone or "local time")
        return " ".join(filter(None, [days, self._hours(), zone]))

    def _hours(self) -> str:
        end = self.start + self.minutes
        if end <= MINUTES_A_DAY:
            return f"{_clock(self.start)}-{_clock(end)}"
        days_later, end = divmod(end, MINUTES_A_DAY)
        if self.minutes < MINUTES_A_DAY:
            return f"{_clock(self.start)}-{_clock(end)}"
        return f"{_clock(self.start)}-{_short_name(min(self.days) + days_later)} {_clock(end)}"


def is_quiet(periods: Sequence[QuietPeriod], moment: float) -> bool:
    return any(period.covers(moment) for period in periods)


def end_of_quiet(periods: Sequence[QuietPeriod], moment: float) -> float:
    """Return the first whole minute from this moment that is not quiet, or infinity if the whole week is."""
    this_minute = moment // 60 * 60
    minutes = (this_minute + 60 * number for number in range(MINUTES_A_WEEK + 1))
    return next((minute for minute in minutes if not is_quiet(periods, minute)), math.inf)


def _short_name(day: int) -> str:
    return DAY_NAMES[day % 7][:3]


def _clock(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"
