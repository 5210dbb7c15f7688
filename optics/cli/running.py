"""A run as the command line does it: overview, progress, reports, summary and exit code."""

import shlex
from collections.abc import Sequence

from rich.console import Console

from optics.errors import Exit
from optics.maintain.choosing import Choice, choose
from optics.project.model import Case
from optics.project.selection import select_tests, why_none
from optics.project.settings import Strategy
from optics.report.console import ConsoleView, nearby
from optics.report.files import clear_reports, write_reports
from optics.report.logs import Logs
from optics.results import RunResult, Status
from optics.runner.environment import Environment
from optics.runner.run import configurations_of, run_tests
from optics.runner.signals import catching_signals
from optics.words import plural


def run_and_report(
    environment: Environment, *, live: bool = True, console: Console | None = None, unwritten: Sequence[Case] = ()
) -> tuple[RunResult | None, int]:
    """The results, unless no test was selected, and the exit code. `unwritten` are tests to author instead."""
    project, folder = environment.project, environment.output_folder
    tests, configurations = unwritten or select_tests(project), configurations_of(environment)
    view = ConsoleView(folder, console)
    if (place := nearby(project.root)) != ".":
        view.project_option = f" -p {shlex.quote(place)}"
    with catching_signals() as signals:
        clear_reports(environment)
        logs = Logs(environment)
        choice = choose(environment, first_authoring=bool(unwritten))
        if tests:
            view.overview(_overview(environment, tests, "" if unwritten else _strategy(environment, choice)))
        for warning in (each for each in environment.warnings if each != choice.obstacle):
            view.warning(warning)
        environment.listener.listeners.append(view)
        for problem in project.problems:
            environment.warn(str(problem))
        if not tests:
            logs.close()
            view.say(why_none(project))
            return None, Exit.NO_TESTS
        with view.live(len(tests) * len(configurations), live):
            result = run_tests(environment, tests, signals, choice.maintenance)
        logs.close()
        reports = write_reports(result, environment)
        if result.error:
            view.say((f"{result.error.code} ", "red"), str(result.error))
            return result, Exit.NOTHING_DONE
        view.summary(result, reports)
        if any(test.draft and test.draft.auto_approved for test in result.tests):
            from optics.export.record import regenerate_exports

            for line in regenerate_exports(project.root):
                view.say(line)
    if signals.received and result.status is Status.INTERRUPTED:
        return result, signals.received.exit_code
    return result, Exit.PASSED if result.status is Status.PASSED else Exit.FAILED


def _overview(environment: Environment, tests: Sequence[Case], strategy: str) -> list[tuple[str, str]]:
    project, settings = environment.project, environment.project.settings
    drivers = " or ".join(engine.name for engine in settings.driver_sources)
    facts = [("Project", f"{project.root.name}: {plural(len(tests), 'test')} on {drivers}, with 1 worker")]
    if settings.configurations:
        names = configurations_of(environment)
        facts.append(("Under", f"{plural(len(names), 'configuration')}: {', '.join(names)}"))
    if hooks := [f"{case.name} ({case.hook})" for case in project.cases.values() if case.hook]:
        facts.append(("Hooks", ", ".join(hooks)))
    rungs = ["from memory"] * settings.auto_heal + ["with a model"] * settings.ai_self_heal
    facts.append(("Healing", ", then ".join(rungs) if rungs and environment.options.heal else "off"))
    return facts + [("Strategy", strategy)] * bool(strategy)


def _strategy(environment: Environment, choice: Choice) -> str:
    settings = environment.project.settings
    wanted = settings.self_maintenance
    said = f"{wanted.strategy} ({settings.level_of('self_maintenance.strategy')} level)"
    if choice.obstacle:
        return f"{said}, but tests replay as with off. {choice.obstacle}"
    if wanted.strategy is Strategy.RETRY_ON_FAILURE:
        return f"{said}, with up to {plural(environment.options.max_retries, 'more attempt')}"
    if wanted.strategy is Strategy.OFF:
        return said
    review = "drafts are approved automatically" if wanted.auto_approve else "drafts wait for review"
    return f"{said}; {review}" + "; checks may be changed" * (not wanted.keep_checks)
