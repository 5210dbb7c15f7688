"""`optics dry_run`: every mistake in a project, with no browser, device or key."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from optics.cli.options import (
    AsJson,
    Env,
    Exclude,
    ExcludedTags,
    Include,
    ProjectArgument,
    Tags,
    Vars,
    selection_flags,
    variables_from,
)
from optics.errors import Exit, OpticsError, Problem, Source
from optics.words import plural

if TYPE_CHECKING:
    from optics.project.model import Case


def dry_run(
    project: ProjectArgument = Path(),
    include: Include = None,
    exclude: Exclude = None,
    tag: Tags = None,
    exclude_tag: ExcludedTags = None,
    env: Env = None,
    var: Vars = None,
    as_json: AsJson = False,
) -> None:
    """Find every mistake in a project without running it. Exits with 2 if there is one."""
    from optics.keywords.own_files import load_with_keywords
    from optics.lint.engines import engine_problems
    from optics.lint.suite import check_suite
    from optics.planning.selection import select_tests
    from optics.project.encoding import problem_of
    from optics.project.selection import no_tests_message

    overrides = variables_from(var)
    loaded = load_with_keywords(project, selection_flags(include, exclude, tag, exclude_tag), environment=env)
    try:
        tests = select_tests(loaded, overrides)
    except OpticsError as error:
        tests = []
        loaded.problems.append(problem_of(error))
    hooks = [case for case in loaded.cases.values() if case.hook]
    problems = [*loaded.problems, *engine_problems(loaded.settings), *check_suite(loaded, [*hooks, *tests], overrides)]
    problems.sort(key=lambda problem: problem.source or Source(""))
    mistakes = sum(not problem.warning for problem in problems)
    if as_json:
        typer.echo(json.dumps(_as_data(tests, hooks, problems), indent=2))
    else:
        _show(problems, hooks)
        if tests or mistakes:
            typer.echo(_verdict(len(tests), mistakes, warnings=len(problems) - mistakes))
        else:
            typer.echo(no_tests_message(loaded))
    raise typer.Exit(_exit_code(len(tests), mistakes))


def _exit_code(tests: int, mistakes: int) -> Exit:
    if mistakes:
        return Exit.NOTHING_DONE
    if not tests:
        return Exit.NO_TESTS
    return Exit.PASSED


def _show(problems: Sequence[Problem], hooks: Sequence["Case"]) -> None:
    for problem in problems:
        if problem.warning:
            label = typer.style("warning", fg="yellow")
        else:
            label = typer.style(f"{problem.code.value:<7}", fg="red")
        typer.echo(f"{label} {problem}")
    if problems:
        typer.echo()
    if hooks:
        typer.echo("Hooks: " + ", ".join(f"{case.name} ({case.hook})" for case in hooks))


def _verdict(tests: int, mistakes: int, warnings: int) -> str:
    if mistakes:
        found = plural(mistakes, "mistake")
        colour = "red"
    else:
        found = "no mistakes"
        colour = "green"
    if warnings:
        found += f", {plural(warnings, 'warning')}"
    return typer.style(f"Checked {plural(tests, 'test')}: {found}.", fg=colour)


def _as_data(tests: Sequence["Case"], hooks: Sequence["Case"], problems: Sequence[Problem]) -> dict[str, Any]:
    return {
        "format": 1,
        "tests": [case.name for case in tests],
        "hooks": [{"name": case.name, "hook": case.hook} for case in hooks],
        "problems": [_problem_as_data(problem) for problem in problems],
    }


def _problem_as_data(problem: Problem) -> dict[str, Any]:
    file = None
    line = None
    if problem.source:
        file = problem.source.file
        line = problem.source.line or None
    return {
        "severity": "warning" if problem.warning else "error",
        "code": problem.code.value,
        "file": file,
        "line": line,
        "message": problem.message,
    }
