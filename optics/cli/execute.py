"""`optics execute`: run a project's tests."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from optics.cli.options import Exclude, Include, ProjectArgument, Vars, readable_project, variables_from


class Runner(StrEnum):
    TEST_RUNNER = "test_runner"


def execute(
    project: ProjectArgument = Path(),
    include: Include = None,
    exclude: Exclude = None,
    var: Vars = None,
    output: Annotated[Path | None, typer.Option(metavar="DIR", help="Where the reports go.", file_okay=False)] = None,
    headed: Annotated[bool, typer.Option("--headed", help="Show the browser.")] = False,
    no_heal: Annotated[bool, typer.Option("--no-heal", help="Turn off every kind of element healing.")] = False,
    fail_on_heal: Annotated[bool, typer.Option("--fail-on-heal", help="Fail a test in which a step healed.")] = False,
    use_printer: Annotated[bool, typer.Option(help="Show live progress on a terminal.")] = True,
    runner: Annotated[Runner, typer.Option(help="There is one runner.")] = Runner.TEST_RUNNER,
) -> None:
    """Run a project's tests."""
    from optics.cli.running import run_and_report
    from optics.runner.environment import Environment, Options

    options = Options(variables_from(var), headed, not no_heal, fail_on_heal)
    flags = {"include": include, "exclude": exclude, "execution_output_path": output and str(output.resolve())}
    _, code = run_and_report(Environment(readable_project(project, flags), options), live=use_printer)
    raise typer.Exit(code)
