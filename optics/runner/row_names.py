"""Keeping a secret out of the name of a test that runs with a row of data."""

from collections.abc import Sequence

from optics.project.model import Case, CaseRow
from optics.secrets import Secrets


def has_secret_label(row: CaseRow, secrets: Secrets) -> bool:
    first_cell = next(iter(row.values.values()))
    return secrets.held_by(first_cell)


def safe_names(tests: Sequence[Case], secrets: Secrets) -> dict[str, str]:
    """The names to replace, once the run has shown that a test's first column holds passwords.

    That takes in its rows that failed before they were typed, or never ran.
    """
    rows = {test.name: test.row for test in tests if test.row}
    labelled = {name: row for name, row in rows.items() if name != row.numbered_name}
    with_passwords = {row.test for row in labelled.values() if has_secret_label(row, secrets)}
    return {name: row.numbered_name for name, row in labelled.items() if row.test in with_passwords}
