"""Selecting tests by the `include` and `exclude` settings."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from optics.errors import Problem
from optics.project.model import Case, Project
from optics.words import did_you_mean


def matches_any(name: str, globs: Iterable[str]) -> bool:
    """Whether a glob matches the name, in any case. A name always matches itself, even if it holds brackets."""
    return any(name.lower() == glob.lower() or fnmatchcase(name.lower(), glob.lower()) for glob in globs)


def select_tests(project: Project) -> list[Case]:
    include = project.settings.include or ["*"]
    exclude = project.settings.exclude
    return [test for test in project.tests if matches_any(test.name, include) and not matches_any(test.name, exclude)]


def unmatched_includes(project: Project) -> list[Problem]:
    """Return a warning for each `include` glob that matches nothing.

    If no glob matches, there are no warnings, since `no_tests_message` reports that.
    """
    include = project.settings.include
    names = list(project.cases)
    unmatched = []
    for glob in include:
        if not any(matches_any(name, [glob]) for name in names):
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
    suggestion = ""
    if include:
        suggestion = did_you_mean(include[0], (test.name for test in project.tests))
    hint = suggestion or " A * in them stands for any text."
    return f"No test was selected by include and exclude.{hint}"
