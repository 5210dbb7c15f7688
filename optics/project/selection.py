"""Selecting tests by their names, with the `include` and `exclude` settings."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from optics.errors import Problem
from optics.project.model import Case, Project
from optics.project.settings import Settings
from optics.words import did_you_mean


def matches_any(name: str, globs: Iterable[str]) -> bool:
    """Whether a glob matches the name, in any case. A name always matches itself."""
    lowered = (glob.lower() for glob in globs)
    # Brackets are also tried as they stand, for a glob such as `Listed [Ke*]`.
    return any(fnmatchcase(name.lower(), form) for glob in lowered for form in (glob, glob.replace("[", "[[]")))


def is_selected(test: Case, settings: Settings) -> bool:
    """A row of data goes by its own name and by its test's."""
    names = [*test.names, test.written_name]
    is_included = any(matches_any(name, settings.include or ["*"]) for name in names)
    return is_included and not any(matches_any(name, settings.exclude) for name in names)


def may_name_a_row(test: Case, globs: Iterable[str]) -> bool:
    """Whether a glob may match one of the test's rows of data, which have not been read."""
    name = f"{test.name} [".lower()
    beginnings = (re.split(r"[*?]", glob.lower())[0] for glob in globs)
    return test.data is not None and any(name.startswith(each) or each.startswith(name) for each in beginnings)


def unmatched_includes(project: Project) -> list[Problem]:
    """Return a warning for each `include` glob that matches nothing.

    If no glob matches, there are no warnings, since `no_tests_message` reports that.
    """
    include = project.settings.include
    names = list(project.cases)
    unmatched = []
    for glob in include:
        if not any(matches_any(case.name, [glob]) or may_name_a_row(case, [glob]) for case in project.cases.values()):
            unmatched.append(glob)
    if unmatched == include:
        return []
    return [
        Problem(f"include '{glob}' matches no test.{did_you_mean(glob, names)}", warning=True) for glob in unmatched
    ]


def no_tests_message(project: Project) -> str:
    """Return the message for a run in which no test is selected."""
    if not project.tests:
        return "The project has no tests. Add a CSV file with the columns test_case and test_step."
    include = project.settings.include
    if project.settings.tags or project.settings.exclude_tags:
        return "No test was selected by the tags together with include and exclude."
    suggestion = ""
    if include:
        suggestion = did_you_mean(include[0], (test.name for test in project.tests))
    hint = suggestion or " A * in them stands for any text."
    return f"No test was selected by include and exclude.{hint}"
