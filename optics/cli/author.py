"""`optics author`: have a model write the modules that tests name and the project does not have."""

from pathlib import Path

import typer

from optics.cli.execute import Configuration, Headed
from optics.cli.options import (
    Env,
    Exclude,
    ExcludedTags,
    Include,
    ProjectArgument,
    Tags,
    Vars,
    readable_project,
    selection_flags,
    variables_from,
)
from optics.errors import Exit


def author(
    project: ProjectArgument = Path(),
    include: Include = None,
    exclude: Exclude = None,
    tag: Tags = None,
    exclude_tag: ExcludedTags = None,
    env: Env = None,
    var: Vars = None,
    headed: Headed = False,
    configuration: Configuration = None,
) -> None:
    """Write the steps of tests that have only objectives. They become drafts to review, checks included."""
    from optics.cli.running import run_and_report
    from optics.parallel.plan import ParallelPlan
    from optics.planning.selection import select_tests
    from optics.report.clearing import clear_last_run
    from optics.runner.run_context import RunContext, RunOptions

    maintenance = {"strategy": "off", "auto_approve": False}
    loaded = readable_project(
        project, selection_flags(include, exclude, tag, exclude_tag) | {"self_maintenance": maintenance}, env=env
    )
    tests = []
    for test in select_tests(loaded, variables_from(var)):
        # Steps that a model wrote for one row of data would fit only that row's values.
        if not test.data and any(objective.module not in loaded.modules for objective in test.objectives):
            tests.append(test)
    if not tests:
        typer.echo("No selected test lacks steps. Add a row with a new module's name and its objective to a test.")
        raise typer.Exit(Exit.NO_TESTS)
    clear_last_run(loaded)
    options = RunOptions(variables_from(var), headed, configuration=configuration)
    raise typer.Exit(run_and_report(RunContext(loaded, options), ParallelPlan(), unwritten=tests))
