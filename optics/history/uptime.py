"""What the monitor's runs showed of each test over 30 days, in an `uptime.sqlite` for each environment.

Runs are added up by day, so the file does not grow with their number. A day is counted from 1970, in UTC.
"""

import json
import math
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from optics.history.sqlite_file import open_database
from optics.storage import environment_folder

FORMAT = 1
DAYS = 30
DAY_SECONDS = 86400
FILE = "uptime.sqlite"
# A time is stored as the nearest power of this, which is within 2.5% of it.
_TIME_BASE = 1.05
_SHORTEST_SECONDS = 0.01
_STARTS_KEPT = 8
_SCHEMA = """
CREATE TABLE IF NOT EXISTS tests (
    id INTEGER PRIMARY KEY, title TEXT NOT NULL UNIQUE, state TEXT NOT NULL, watch TEXT NOT NULL,
    checked REAL NOT NULL, stale_at REAL NOT NULL, failed_run TEXT NOT NULL, is_watched INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS days (
    test INTEGER NOT NULL REFERENCES tests ON DELETE CASCADE, day INTEGER NOT NULL, passed INTEGER NOT NULL,
    failed INTEGER NOT NULL, missed INTEGER NOT NULL, idle REAL NOT NULL, PRIMARY KEY (test, day)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS times (
    test INTEGER NOT NULL REFERENCES tests ON DELETE CASCADE, power INTEGER NOT NULL, day INTEGER NOT NULL,
    count INTEGER NOT NULL, PRIMARY KEY (test, power, day)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS watches (watch TEXT PRIMARY KEY, starts TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS runs (folder TEXT PRIMARY KEY, passed INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS page (
    id INTEGER PRIMARY KEY, environment TEXT NOT NULL, path TEXT, quiet_until REAL);
"""
_SET_TEST = """
INSERT INTO tests VALUES (NULL, ?, ?, ?, ?, ?, ?, 1) ON CONFLICT (title) DO UPDATE SET
    state = excluded.state, watch = excluded.watch, checked = excluded.checked, stale_at = excluded.stale_at,
    failed_run = coalesce(nullif(excluded.failed_run, ''), failed_run), is_watched = 1"""
_ADD_TO_DAY = """
INSERT INTO days SELECT id, ?, ?, ?, ?, ? FROM tests WHERE title = ? ON CONFLICT (test, day) DO UPDATE SET
    passed = passed + excluded.passed, failed = failed + excluded.failed,
    missed = missed + excluded.missed, idle = idle + excluded.idle"""
_ADD_TIME = """
INSERT INTO times SELECT id, ?, ?, 1 FROM tests WHERE title = ?
ON CONFLICT (test, power, day) DO UPDATE SET count = count + 1"""


class WatchedState(StrEnum):
    """From the worst to the best."""

    FAILING = "failing"
    MISSED = "missed"  # The run did not get to it.
    UNSTEADY = "unsteady"
    DRAFT = "draft"
    HEALED = "healed"
    PASSING = "passing"

    @property
    def has_passed(self) -> bool:
        return self not in (WatchedState.FAILING, WatchedState.MISSED)


class Sample(NamedTuple):
    """One test in one run."""

    state: WatchedState
    seconds: float = 0


@dataclass(frozen=True)
class SampledRun:
    watch: str  # Tells apart monitors with different tags.
    began: float
    ended: float
    stale_at: float  # When the next run is overdue.
    folder: str
    passed: bool
    samples: dict[str, Sample]  # By the test's title.


class WatchedTest(NamedTuple):
    """A test as its latest run left it."""

    title: str
    state: WatchedState
    watch: str
    checked: float
    stale_at: float
    failed_run: str  # The folder of its latest failed run.


class DayCounts(NamedTuple):
    passed: int = 0
    failed: int = 0
    missed: int = 0
    idle: float = 0  # Seconds in which a run was due, and none came.


class PageSetting(NamedTuple):
    """What an environment's latest run was set to, for the monitors of other environments that share its page."""

    environment: str = ""
    path: str | None = None
    quiet_until: float = 0


class Uptime:
    def __init__(self, project_root: Path, environment: str) -> None:
        self._environment = environment
        self.path = environment_folder(project_root, environment) / FILE

    def add(self, run: SampledRun, no_longer_watched: Collection[str], kept_runs: Collection[str]) -> None:
        before = {test.title: test for test in self.tests()}
        starts = [*self.starts(run.watch), run.began][-_STARTS_KEPT:]
        with self._open() as database:
            for title, sample in run.samples.items():
                _add_sample(database, run, title, sample, before.get(title))
            database.executemany("UPDATE tests SET is_watched = 0 WHERE title = ?", zip(no_longer_watched))
            database.execute("REPLACE INTO watches VALUES (?, ?)", [run.watch, json.dumps(starts)])
            database.execute("REPLACE INTO runs VALUES (?, ?)", [run.folder, run.passed])
            _drop_old(database, days_until(run.ended).start, kept_runs)

    def starts(self, watch: str) -> list[float]:
        """Return when this monitor's latest runs began, oldest first."""
        with self._open() as database:
            row = database.execute("SELECT starts FROM watches WHERE watch = ?", [watch]).fetchone()
        return list(json.loads(row[0])) if row else []

    def tests(self) -> list[WatchedTest]:
        query = "SELECT title, state, watch, checked, stale_at, failed_run FROM tests WHERE is_watched ORDER BY id"
        with self._open() as database:
            return [WatchedTest(title, WatchedState(state), *rest) for title, state, *rest in database.execute(query)]

    def days(self) -> dict[str, dict[int, DayCounts]]:
        """By title, and then by day."""
        query = "SELECT title, day, passed, failed, missed, idle FROM days JOIN tests ON test = id"
        days: dict[str, dict[int, DayCounts]] = defaultdict(dict)
        with self._open() as database:
            for title, day, *counts in database.execute(query):
                days[title][day] = DayCounts(*counts)
        return days

    def times(self, first_day: int) -> dict[str, Counter[float]]:
        """By title, how many of its passes took each number of seconds."""
        sums = "SELECT test, power, sum(count) AS count FROM times WHERE day >= ? GROUP BY test, power"
        query = f"SELECT title, power, count FROM ({sums}) JOIN tests ON test = id"
        times: dict[str, Counter[float]] = defaultdict(Counter)
        with self._open() as database:
            for title, power, count in database.execute(query, [first_day]):
                times[title][_TIME_BASE**power] = count
        return times

    def verdicts(self) -> dict[str, bool]:
        """By folder, whether each kept run passed."""
        with self._open() as database:
            return {folder: bool(passed) for folder, passed in database.execute("SELECT folder, passed FROM runs")}

    def page(self) -> PageSetting:
        return page_setting(self.path)

    def set_page(self, path: str | None, quiet_until: float) -> None:
        with self._open() as database:
            database.execute("REPLACE INTO page VALUES (1, ?, ?, ?)", [self._environment, path, quiet_until])

    def _open(self) -> AbstractContextManager[sqlite3.Connection]:
        return open_database(self.path, FORMAT, _SCHEMA)


def page_setting(file: Path) -> PageSetting:
    with open_database(file, FORMAT, _SCHEMA) as database:
        return PageSetting(*database.execute("SELECT environment, path, quiet_until FROM page").fetchone() or ())


def days_until(moment: float) -> range:
    today = int(moment // DAY_SECONDS)
    return range(today - DAYS + 1, today + 1)


def idle_by_day(test: WatchedTest, moment: float) -> Iterator[tuple[int, float]]:
    """If the test's next run is overdue at this moment, yield each day since its last, with its seconds of waiting."""
    if moment <= test.stale_at:
        return
    for day in days_until(moment):
        seconds = min(moment, (day + 1) * DAY_SECONDS) - max(test.checked, day * DAY_SECONDS)
        if seconds > 0:
            yield day, seconds


def _add_sample(
    database: sqlite3.Connection, run: SampledRun, title: str, sample: Sample, before: WatchedTest | None
) -> None:
    today = days_until(run.ended)[-1]
    state = sample.state
    has_failed = state is WatchedState.FAILING
    database.execute(_SET_TEST, [title, state, run.watch, run.ended, run.stale_at, run.folder if has_failed else ""])
    counts = DayCounts(state.has_passed, has_failed, state is WatchedState.MISSED)
    database.execute(_ADD_TO_DAY, [today, *counts, title])
    for day, seconds in idle_by_day(before, run.began) if before else ():
        database.execute(_ADD_TO_DAY, [day, *DayCounts(idle=seconds), title])
    # A failure's time is mostly that of a timeout.
    if state.has_passed:
        power = round(math.log(max(sample.seconds, _SHORTEST_SECONDS), _TIME_BASE))
        database.execute(_ADD_TIME, [power, today, title])


def _drop_old(database: sqlite3.Connection, first_day: int, kept_runs: Collection[str]) -> None:
    database.execute("DELETE FROM tests WHERE checked < ?", [first_day * DAY_SECONDS])
    database.execute("DELETE FROM days WHERE day < ?", [first_day])
    database.execute("DELETE FROM times WHERE day < ?", [first_day])
    stored: Sequence[tuple[str]] = database.execute("SELECT folder FROM runs").fetchall()
    database.executemany("DELETE FROM runs WHERE folder = ?", [row for row in stored if row[0] not in kept_runs])
