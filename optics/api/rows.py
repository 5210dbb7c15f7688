"""The rows of data that exported tests run with."""

from contextlib import ExitStack

from optics.errors import Code, OpticsError
from optics.planning.data_tests import rows_of
from optics.project.model import CaseRow
from optics.runner.session import Session


class ExportedRows:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._by_test: dict[str, dict[str, CaseRow]] = {}
        self._in_use = ExitStack()

    def of(self, test: str) -> dict[str, CaseRow]:
        """The test's rows by their labels."""
        session = self._session
        if test not in self._by_test:
            rows = rows_of(session.project, test, session.run_context.options.variables)
            self._by_test[test] = {row.label: row for row in rows}
            session.run_context.take_project_secrets()
        return self._by_test[test]

    def use(self, test: str, label: str, count: int | None) -> None:
        rows = self.of(test)
        if label not in rows or count not in (None, len(rows)):
            message = f"the rows of '{test}' have changed since this was written. Run 'optics generate' again."
            raise OpticsError(Code.MISSING, message)
        self._in_use.enter_context(self._session.variables.temporarily(rows[label].values))

    def end_test(self) -> None:
        self._in_use.close()
