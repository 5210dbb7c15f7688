"""`optics repair`: find every broken locator of a suite in one run."""

from pathlib import Path
from typing import Annotated

import typer

from optics.cli.execute import Configuration, Headed, Output, Workers, load_for_run
from optics.cli.heals import show_heals
from optics.cli.options import (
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


def repair(
    project: ProjectArgument = Path(),
    include: Include = None,
    exclude: Exclude = None,
    tag: Tags = None,
    exclude_tag: ExcludedTags = None,
    env: Env = None,
    var: Vars = None,
    output: Output = None,
    headed: Headed = False,
    configuration: Configuration = None,
    workers: Workers = None,
    use_printer: Annotated[bool, typer.Option(help="Show live progress on a terminal.")] = True,
) -> None:
    """Run the tests past checks whose locators broke, and list every heal and proposal. It edits none of your files."""
    from optics.cli.running import run_and_report, view_of
    from optics.heal.review import Review
    from optics.parallel.plan import ParallelPlan
    from optics.runner.run_context import RunContext, RunOptions

    # Re-authoring would write new steps for a test that may only need a new locator.
    flags = selection_flags(include, exclude, tag, exclude_tag) | {
        "self_maintenance": {"strategy": "off", "auto_approve": False}
    }
    options = RunOptions(variables_from(var), headed, configuration=configuration, repair=True)
    run_context = RunContext(load_for_run(project, output, flags, env), options)
    if not run_context.project.settings.auto_heal:
        run_context.warn("auto_heal is false, so nothing is remembered that a proposal could be made from.")
    code = run_and_report(run_context, ParallelPlan(workers, None, None), live=use_printer)
    if heals := Review(run_context.project, run_context.warn).heals():
        typer.echo()
        show_heals(heals, view_of(run_context).project_option)
    raise typer.Exit(code)
