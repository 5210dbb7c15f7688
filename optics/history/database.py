"""The verdict and time of each test in the latest runs, in a `history.sqlite` for each environment."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import NamedTuple

from optics.errors import OpticsError
from optics.history.sqlite_file import DamagedDatabase, open_database
from optics.results import CaseResult, RunResult, Status
from optics.storage import environment_folder, local_folder

FORMAT = 1
_SCHEMA = """
CREATE TABLE IF NOT EXISTS runs (
    id INTEGER PRIMARY KEY, started TEXT NOT NULL, folder TEXT NOT NULL, status TEXT NOT NULL, seconds REAL NOT NULL);
CREATE TABLE IF NOT EXISTS tests (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, test TEXT NOT NULL, configuration TEXT NOT NULL,
    passed INTEGER NOT NULL, healed INTEGER NOT NULL, flaky INTEGER NOT NULL, seconds REAL NOT NULL);
CREATE INDEX IF NOT EXISTS tests_by_run ON tests (run);
"""
_LATEST = "SELECT id FROM runs ORDER BY id DESC LIMIT ?"
_RECORDS = """SELECT test, configuration, started, passed, healed, flaky, tests.seconds, run
              FROM tests JOIN runs ON run = id"""
_LARGEST_LIMIT = 2**63 - 1


class Record(NamedTuple):
    """One test in one run."""

    test: str
    configuration: str
    started: str
    passed: bool
    healed: bool
    flaky: bool
    seconds: float
    run: int = 0


RecordsByTest = dict[tuple[str, str], list[Record]]  # By name and configuration.


class History:
    def __init__(self, project_root: Path, environment: str = "") -> None:
        self._root = project_root
        self.path = environment_folder(project_root, environment) / "history.sqlite"

    def add(self, result: RunResult, folder: Path, keep_runs: int, warn: Callable[[str], None]) -> bool:
        """Add the run, and return whether that worked. History never fails a run, so its errors are only warnings."""
        try:
            try:
                self._add(result, folder, keep_runs)
            except DamagedDatabase:
                aside = self.path.replace(self.path.with_suffix(".damaged"))
                warn(f"The history was damaged, so a new one is started. The old file is {aside}.")
                self._add(result, folder, keep_runs)
        except OpticsError as error:
            warn(f"This run is not in the history: {error}")
        except OSError as error:
            warn(f"This run is not in the history: cannot write {self.path}: {error.strerror}.")
        else:
            return True
        return False

    def forget(self, result: RunResult, folder: Path) -> None:
        """Remove a run. A shard that ran here would otherwise count again as part of the merged run."""
        if self.path.is_file():
            with suppress(OpticsError), self._open() as database:
                database.execute("DELETE FROM runs WHERE started = ? AND folder = ?", [result.started, folder.as_uri()])

    def records(self, runs: int = _LARGEST_LIMIT) -> list[Record]:
        """Return the records of the latest `runs` runs, oldest first."""
        if not self.path.is_file():
            return []
        query = f"{_RECORDS} WHERE run IN ({_LATEST}) ORDER BY run, tests.rowid"
        with self._open() as database:
            return list(map(Record._make, database.execute(query, [runs])))

    def by_test(self, runs: int = _LARGEST_LIMIT) -> RecordsByTest:
        grouped = defaultdict(list)
        for record in self.records(runs):
            grouped[record.test, record.configuration].append(record)
        return dict(grouped)

    def up_to(self, result: RunResult, most: int) -> RecordsByTest:
        """Return at most so many records of each of the run's tests, oldest first, that end with the run's own.

        The run itself need not be in the history, and later runs are left out.
        """
        newest_first: RecordsByTest = defaultdict(list)
        for test in reversed(_finished_tests(result)):
            newest_first[test.name, test.configuration].append(_record_of(test, result.started))
        if self.path.is_file():
            with self._open() as database:
                query = f"{_RECORDS} WHERE started < ? ORDER BY run DESC, tests.rowid DESC"
                _fill_up(newest_first, map(Record._make, database.execute(query, [result.started])), most)
        return {test: records[:most][::-1] for test, records in newest_first.items()}

    def _add(self, result: RunResult, folder: Path, keep_runs: int) -> None:
        local_folder(self._root)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        identity = (result.started, folder.as_uri())
        with self._open() as database:
            # Remove an earlier entry of this run. The monitor adds an interrupted run a second time, as failed, and
            # the same shards may be merged twice.
            same_run = "started = ? AND folder = ? AND (status = ? OR (seconds > 0 AND seconds = ?))"
            database.execute(f"DELETE FROM runs WHERE {same_run}", [*identity, Status.INTERRUPTED, result.seconds])
            row = [*identity, result.status, result.seconds]
            run = database.execute("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
            rows = (_test_row(run, test) for test in _finished_tests(result))
            database.executemany("INSERT INTO tests VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
            database.execute(f"DELETE FROM runs WHERE id NOT IN ({_LATEST})", [min(keep_runs, _LARGEST_LIMIT)])

    def _open(self) -> AbstractContextManager[sqlite3.Connection]:
        return open_database(self.path, FORMAT, _SCHEMA)


def _fill_up(by_test: RecordsByTest, records: Iterable[Record], most: int) -> None:
    """Add each record to its test, and stop reading once every test has enough."""
    wanted = {test for test, listed in by_test.items() if len(listed) < most}
    for record in records:
        test = record.test, record.configuration
        if test in wanted:
            by_test[test].append(record)
            if len(by_test[test]) == most:
                wanted.remove(test)
        if not wanted:
            return


def _finished_tests(result: RunResult) -> list[CaseResult]:
    return [test for test in result.tests if test.status in (Status.PASSED, Status.FAILED)]


def _record_of(test: CaseResult, started: str) -> Record:
    passed = test.status is Status.PASSED
    return Record(test.name, test.configuration, started, passed, test.healed, test.flaky, test.seconds)


def _test_row(run: int | None, test: CaseResult) -> tuple[object, ...]:
    passed = test.status is Status.PASSED
    return run, test.name, test.configuration, passed, test.healed, test.flaky, test.seconds
