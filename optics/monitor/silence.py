"""Whether alerts are held back, by a mute or by quiet hours."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from optics.monitor.mutes import Mute, mutes_of
from optics.monitor.times import local_time
from optics.project.model import Project
from optics.project.quiet_hours import QuietPeriod, end_of_quiet, is_quiet
from optics.report.files import Warn


@dataclass(frozen=True)
class Silence:
    is_mute: bool  # Otherwise it is quiet hours.
    until: float  # Infinite if every hour of the week is quiet.

    def in_words(self, show_time: Callable[[float], str] = local_time) -> str:
        cause = "muted" if self.is_mute else "held for quiet hours"
        end = "all week" if math.isinf(self.until) else f"until {show_time(self.until)}"
        return f"Alerts are {cause} {end}."


def silence_since(began: float, project: Project, warn: Warn) -> Silence | None:
    """Return what holds the alerts of a run that began then, and has ended now.

    A run that began in a silence may have seen the deploy, so it is held even if the silence is over.
    """
    mutes = mutes_of(project.root, project.environment, began, warn)
    periods = project.settings.monitor.quiet_hours
    return muted_by(mutes) or quiet_at(time.time(), periods) or quiet_at(began, periods)


def muted_by(mutes: Sequence[Mute]) -> Silence | None:
    return Silence(is_mute=True, until=max(mute.until for mute in mutes)) if mutes else None


def quiet_at(moment: float, periods: Sequence[QuietPeriod]) -> Silence | None:
    return Silence(is_mute=False, until=end_of_quiet(periods, moment)) if is_quiet(periods, moment) else None
