"""A run as the command line does it: overview, progress, reports, summary and exit code."""

from collections.abc import Sequence

from rich.console import Console

from optics.errors import Exit
from optics.project.model import Case
from optics.project.selection import select_tests, why_none
from optics.report.console import ConsoleView
from optics.report.files import clear_reports, write_reports
from optics.report.logs import Logs
from optics.results import RunResult, Status
from optics.runner.environment import Environment
from optics.runner.run import run_tests
from optics.runner.signals import catching_signals
from optics.words import plural


def run_and_report(
    environment: Environment, *, live: bool = True, console: Console | None = None
) -> tuple[RunResult | None, int]:
    """The results, unless no test was selected, and the exit code."""
    project, folder = environment.project, environment.output_folder
    view = ConsoleView(folder, console)
    environment.listener.listeners.append(view)
    tests = select_tests(project)
    with catching_signals() as signals:
        clear_reports(environment)
        if tests:
            view.overview(_overview(environment, tests))
        logs = Logs(environment)
        for problem in project.problems:
            environment.warn(str(problem))
        if not tests:
            logs.close()
            view.say(why_none(project))
            return None, Exit.NO_TESTS
        with view.live(len(tests), live):
            result = run_tests(environment, tests, signals)
        logs.close()
        reports = write_reports(result, environment)
        if result.error:
            view.say((f"{result.error.code} ", "red"), str(result.error))
            return result, Exit.NOTHING_DONE
        view.summary(result, reports)
    if signals.received and result.status is Status.INTERRUPTED:
        return result, signals.received.exit_code
    return result, Exit.PASSED if result.status is Status.PASSED else Exit.FAILED


def _overview(environment: Environment, tests: Sequence[Case]) -> list[tuple[str, str]]:
    project, settings = environment.project, environment.project.settings
    drivers = " or ".join(engine.name for engine in settings.driver_sources)
    facts = [("Project", f"{project.root.name}: {plural(len(tests), 'test')} on {drivers}")]
    if hooks := [f"{case.name} ({case.hook})" for case in project.cases.values() if case.hook]:
        facts.append(("Hooks", ", ".join(hooks)))
    rungs = ["from memory"] * settings.auto_heal + ["with a model"] * settings.ai_self_heal
    facts.append(("Healing", ", then ".join(rungs) if rungs and environment.options.heal else "off"))
    return facts
