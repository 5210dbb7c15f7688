"""The tests that the settings select, with one for each row of data."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from optics.planning.data_tests import DataTests
from optics.project.model import Case, Project
from optics.project.selection import is_selected, matches_any, may_name_a_row
from optics.project.tags import tagged_tests


def select_tests(project: Project, variables: Mapping[str, str] | None = None) -> list[Case]:
    """Raises for an unknown tag. `variables` are those of `--var`, which a data file's name may use."""
    settings = project.settings
    data_tests = DataTests(project, variables or {})
    selected = []
    for test in tagged_tests(project):
        is_wanted = is_selected(test, settings) or may_name_a_row(test, settings.include)
        if is_wanted and not matches_any(test.name, settings.exclude):
            # A data file that cannot be read may hold the wanted row, so its test stays, and fails.
            selected += [each for each in data_tests.of(test) if not each.row or is_selected(each, settings)]
    return selected


def repeated(tests: Iterable[Case], times: int) -> list[Case]:
    """Round after round, so that a test which follows from the one before it still does."""
    once = list(tests)
    if times == 1:
        return once
    return [replace(test, repeat=number) for number in range(1, times + 1) for test in once]
