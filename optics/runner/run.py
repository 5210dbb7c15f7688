"""A whole run: check the selected tests, run them, and gather the results."""

import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial

from optics.errors import Code, Interrupted, OpticsError, Problem
from optics.lint.suite import check_cases
from optics.project.model import Case, Hook
from optics.results import CaseResult, Failure, RunResult, Status, Strategy
from optics.runner.album import RunAlbum
from optics.runner.cases import CaseRunner, Maintenance, blank_result, fail
from optics.runner.environment import Environment
from optics.runner.player import Player
from optics.runner.session import Session
from optics.runner.signals import Signals
from optics.runner.suite import SuiteRunner, verdict
from optics.words import did_you_mean

Unit = tuple[Case, CaseResult]  # A test under the configuration that its result names.
# Fills in the units' results, and adds those of the suite's hooks to the list. Raises when no driver starts at all.
RunUnits = Callable[[Sequence[Unit], list[CaseResult]], None]


def run_tests(
    environment: Environment,
    tests: Sequence[Case],
    signals: Signals,
    maintenance: Maintenance,
    elsewhere: RunUnits | None = None,
) -> RunResult:
    """Always returns results with their secrets masked, also when no driver starts or a signal comes."""
    began = time.perf_counter()
    units = [(test, blank_result(test, name)) for name in configurations_of(environment) for test in tests]
    result = _blank_run(environment, units)
    try:
        (elsewhere or partial(_run_here, environment, maintenance))(units, result.hooks)
        signals.hold()
        result.status = verdict(result.tests, result.hooks)
    except OpticsError as error:
        signals.hold()
        result.status, result.error = Status.FAILED, Failure.of(error)
    except Interrupted:
        result.status = Status.INTERRUPTED
    finally:
        environment.store.save()
    maintenance.finish(result)
    result.seconds = round(time.perf_counter() - began, 3)
    result.warnings = environment.warnings
    result.usage_by_purpose = {purpose: use for purpose, use in environment.budget.usage.items() if use.model_calls}
    result.usage = environment.budget.total
    return environment.secrets.scrub(result)


def configurations_of(environment: Environment) -> list[str]:
    """The names to run under. A project without configurations has one, whose name is empty."""
    known, wanted = environment.project.settings.configurations, environment.options.configuration
    if wanted is None:
        return list(known) or [""]
    if wanted not in known:
        fix = f" The project has {', '.join(known)}." if known else " Add it under configurations in config.yaml."
        raise OpticsError(Code.BAD_PARAMETER, f"unknown configuration '{wanted}'.{did_you_mean(wanted, known) or fix}")
    return [wanted]


def _run_here(
    environment: Environment, maintenance: Maintenance, units: Sequence[Unit], hook_results: list[CaseResult]
) -> None:
    mistakes = find_mistakes(environment, units)
    names = list(dict.fromkeys(result.configuration for _, result in units)) or [""]
    unstarted: dict[str, OpticsError] = {}
    for name in names:
        session = Session(environment, environment.project.settings.configurations.get(name))
        try:
            try:
                session.start()
            except OpticsError as error:
                unstarted[name] = error
                continue
            suite = SuiteRunner(CaseRunner(player_of_run(session), mistakes, maintenance), hook_results, name)
            suite.run(unit for unit in units if unit[1].configuration == name)
        finally:
            session.close()
    if len(unstarted) == len(names):
        raise unstarted[names[0]]
    for _, result in units:
        if result.configuration in unstarted:
            fail(result, Failure.of(unstarted[result.configuration]))
            environment.listener.case_finished(environment.secrets.scrub(result))


def player_of_run(session: Session) -> Player:
    player = Player(session)
    player.album = RunAlbum(session.environment.output_folder, session.environment.warn)
    return player


def _blank_run(environment: Environment, units: Sequence[Unit]) -> RunResult:
    settings = environment.project.settings
    return RunResult(
        project=environment.project.root.name,
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        strategy=Strategy(
            settings.self_maintenance.strategy.value, settings.level_of("self_maintenance.strategy").value
        ),
        tests=[result for _, result in units],
    )


def find_mistakes(environment: Environment, units: Sequence[Unit]) -> dict[str, list[Problem]]:
    hooks, tests = environment.project.hooks, {test.name: test for test, _ in units}.values()
    in_order = [
        *hooks(Hook.SUITE_SETUP),
        *hooks(Hook.SETUP),
        *tests,
        *hooks(Hook.TEARDOWN),
        *hooks(Hook.SUITE_TEARDOWN),
    ]
    return check_cases(environment.project, in_order, environment.options.variables)
