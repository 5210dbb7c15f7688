"""`--last-failed`: the tests that failed the last time that they ran."""

from collections.abc import Iterable
from itertools import takewhile

from optics.history.database import History, Record
from optics.project.model import Case, Project


def last_failed(project: Project, tests: Iterable[Case]) -> list[Case]:
    """A test stays among them until it passes, whatever else has run since."""
    by_test = History(project.root, project.environment).by_test()
    failed = {name for (name, _), records in by_test.items() if _failed_last_time(records)}
    names = {name for name, _ in by_test}

    def did_fail(test: Case) -> bool:
        # A row that has no record may be new, or its file could not be read, which failed its whole test.
        if test.row and names.isdisjoint(test.names):
            return test.row.test in failed
        return not failed.isdisjoint(test.names)

    return list(filter(did_fail, tests))


def _failed_last_time(records: list[Record]) -> bool:
    """Under `--repeat` a run has several records of a test."""
    of_last_run = takewhile(lambda record: record.run == records[-1].run, reversed(records))
    return not all(record.passed for record in of_last_run)
