"""`optics author`: have a model write the modules that tests name and the project does not have."""

from pathlib import Path

import typer

from optics.cli.execute import Configuration, Headed
from optics.cli.options import Exclude, Include, ProjectArgument, Vars, readable_project, variables_from
from optics.errors import Exit


def author(
    project: ProjectArgument = Path(),
    include: Include = None,
    exclude: Exclude = None,
    var: Vars = None,
    headed: Headed = False,
    configuration: Configuration = None,
) -> None:
    """Write the steps of tests that have only objectives. They become drafts to review, checks included."""
    from optics.cli.running import run_and_report
    from optics.parallel.plan import ParallelPlan
    from optics.project.selection import select_tests
    from optics.report.clearing import clear_last_run
    from optics.runner.run_context import RunContext, RunOptions

    maintenance = {"strategy": "off", "auto_approve": False}
    loaded = readable_project(project, {"include": include, "exclude": exclude, "self_maintenance": maintenance})
    tests = []
    for test in select_tests(loaded):
        if any(objective.module not in loaded.modules for objective in test.objectives):
            tests.append(test)
    if not tests:
        typer.echo("No selected test lacks steps. Add a row with a new module's name and its objective to a test.")
        raise typer.Exit(Exit.NO_TESTS)
    clear_last_run(loaded)
    options = RunOptions(variables_from(var), headed, configuration=configuration)
    raise typer.Exit(run_and_report(RunContext(loaded, options), ParallelPlan(), unwritten=tests))
