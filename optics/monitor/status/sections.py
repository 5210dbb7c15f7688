"""What the status page shows of one environment, and the headline over all of them."""

import os
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from optics.history.uptime import PageSetting, Uptime, WatchedState, days_until
from optics.monitor import runs
from optics.monitor.mutes import mutes_of
from optics.monitor.silence import Silence, muted_by
from optics.monitor.status.rows import StatusRow, status_row
from optics.monitor.transitions import THE_RUN
from optics.report.files import HTML, Warn
from optics.report.lines import printable
from optics.secrets import Secrets
from optics.words import plural

_WORST_FIRST = list(WatchedState)
_HEADLINES = {
    WatchedState.FAILING: "failing",
    WatchedState.MISSED: "not checked",
    WatchedState.UNSTEADY: "unsteady",
    WatchedState.DRAFT: "passing on a draft",
    WatchedState.HEALED: "passing by healing",
}


class KeptReport(NamedTuple):
    link: str
    began: float
    passed: bool | None  # None for a run that was stopped, or that an earlier release made.


@dataclass(frozen=True)
class StatusSection:
    environment: str
    rows: list[StatusRow]
    reports: list[KeptReport]  # Newest first.
    last_run: float
    silence: Silence | None


def status_section(root: Path, setting: PageSetting, page: Path, secrets: Secrets, warn: Warn) -> StatusSection:
    now = time.time()
    environment = setting.environment
    uptime = Uptime(root, environment)
    reports = _kept_reports(root, environment, page, uptime.verdicts())
    tests = uptime.tests()
    days = uptime.days()
    times = uptime.times(days_until(now).start)
    rows = []
    for test in tests:
        name = "The run itself" if test.title == THE_RUN else printable(secrets.mask(test.title))
        link = reports[test.failed_run].link if test.failed_run in reports else None
        row = status_row(name, test, days[test.title], times[test.title], link, now)
        if test.title != THE_RUN or row.total.failed:
            rows.append(row)
    rows.sort(key=lambda row: _WORST_FIRST.index(row.test.state))
    last_run = max((test.checked for test in tests), default=0)
    quiet = Silence(is_mute=False, until=setting.quiet_until) if setting.quiet_until > now else None
    silence = muted_by(mutes_of(root, environment, now, warn)) or quiet
    return StatusSection(environment, rows, list(reports.values()), last_run, silence)


def headline(sections: Sequence[StatusSection]) -> tuple[WatchedState, str]:
    """Return the worst state on the page, and the words for it."""
    every = [row.test for section in sections for row in section.rows]
    of_runs = {test.state for test in every if test.title == THE_RUN}
    counts = Counter(test.state for test in every if test.title != THE_RUN)
    if WatchedState.FAILING in of_runs or not counts:
        return WatchedState.FAILING, "The tests could not run"
    for state, words in _HEADLINES.items():
        if counts[state]:
            return state, f"{counts[state]} of {plural(counts.total(), 'test')} {words}"
        if state in of_runs:
            return state, f"The run itself is {words}"
    return WatchedState.PASSING, "The test passes" if counts.total() == 1 else f"All {counts.total()} tests pass"


def _kept_reports(root: Path, environment: str, page: Path, verdicts: dict[str, bool]) -> dict[str, KeptReport]:
    reports = {}
    for folder in reversed(runs.kept_folders(root, environment)):
        if (folder / HTML).is_file() and (link := _link(folder / HTML, page)):
            reports[folder.name] = KeptReport(link, runs.start_of(folder), verdicts.get(folder.name))
    return reports


def _link(report: Path, page: Path) -> str | None:
    try:
        relative = os.path.relpath(report, page.parent)
    except ValueError:
        # On Windows, no path leads to another drive.
        return None
    return quote(os.fsencode(Path(relative).as_posix()))
