"""`optics live`: try steps one by one, and save those that work."""

from pathlib import Path
from typing import Annotated

import typer

from optics.cli.options import Env, ProjectArgument, Vars, readable_project, variables_from


def live(
    project: ProjectArgument = Path(),
    env: Env = None,
    var: Vars = None,
    headed: Annotated[bool, typer.Option("--headed", help="Show the browser, as /pick needs.")] = False,
    no_heal: Annotated[bool, typer.Option("--no-heal", help="Turn off every kind of element healing.")] = False,
) -> None:
    """Try steps one by one, and save them as a test. Type keywords or plain English."""
    from optics.live.main import run_live
    from optics.runner.run_context import RunContext, RunOptions

    options = RunOptions(variables_from(var), headed, not no_heal)
    raise typer.Exit(run_live(RunContext(readable_project(project, need_config=False, env=env), options)))
