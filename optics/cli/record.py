"""`optics record`: write a test by using the app."""

from pathlib import Path
from typing import Annotated

import typer

from optics.cli.options import Env, ProjectOption, Vars, readable_project, variables_from

_URL_HELP = "The page to start on. By default where the project's setup ends, or its base_url."


def record(
    url: Annotated[str | None, typer.Argument(help=_URL_HELP, show_default=False)] = None,
    project: ProjectOption = Path(),
    test: Annotated[str | None, typer.Option("--test", metavar="NAME", help="The new test's name.")] = None,
    env: Env = None,
    var: Vars = None,
) -> None:
    """Write a test by clicking through the app in a browser."""
    from optics.record.main import run_record
    from optics.runner.run_context import RunContext, RunOptions

    options = RunOptions(variables_from(var), headed=True)
    run_context = RunContext(readable_project(project, need_config=False, env=env), options)
    raise typer.Exit(run_record(run_context, url, test))
