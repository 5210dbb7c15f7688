"""Which tests `include` and `exclude` leave."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from optics.errors import Problem
from optics.project.model import Case, Project
from optics.words import did_you_mean


def matches_any(name: str, globs: Iterable[str]) -> bool:
    """In any case. A name is also its own glob, whatever brackets it holds."""
    return any(name.lower() == glob.lower() or fnmatchcase(name.lower(), glob.lower()) for glob in globs)


def select_tests(project: Project) -> list[Case]:
    include, exclude = project.settings.include or ["*"], project.settings.exclude
    return [test for test in project.tests if matches_any(test.name, include) and not matches_any(test.name, exclude)]


def idle_includes(project: Project) -> list[Problem]:
    """A warning for each pattern that matches nothing. When all do, `why_none` says so instead."""
    include, names = project.settings.include, list(project.cases)
    idle = [glob for glob in include if not any(matches_any(name, [glob]) for name in names)]
    if idle == include:
        return []
    return [Problem(f"include '{glob}' matches no test.{did_you_mean(glob, names)}", warning=True) for glob in idle]


def why_none(project: Project) -> str:
    if not project.tests:
        return "The project has no tests. Add a CSV file with the columns test_case and test_step."
    include = project.settings.include
    near = did_you_mean(include[0], (test.name for test in project.tests)) if include else ""
    return f"No test was selected by include and exclude.{near or ' A * in them stands for any text.'}"
