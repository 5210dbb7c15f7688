"""A whole run: check the selected tests, run them, and gather the results."""

import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from optics.errors import Code, Interrupted, OpticsError, Problem
from optics.lint.suite import check_cases
from optics.project.model import Case, Hook
from optics.results import CaseResult, Failure, RunResult, Status, StrategyUsed
from optics.runner.artifacts import RunArtifactStore
from optics.runner.cases import CaseRunner, RunStrategy, blank_result, fail
from optics.runner.row_names import safe_names
from optics.runner.run_context import RunContext
from optics.runner.session import Session
from optics.runner.signals import Signals, raising_lost_signals
from optics.runner.steps import StepRunner
from optics.runner.suite import SuiteRunner, verdict
from optics.words import did_you_mean

Unit = tuple[Case, CaseResult]  # A test and its result. The result names the configuration to run under.
# Fills in the units' results, and adds those of the suite's hooks to the list. Raises when no driver starts at all.
RunUnits = Callable[[Sequence[Unit], list[CaseResult]], None]


def run_tests(
    run_context: RunContext,
    tests: Sequence[Case],
    signals: Signals,
    run_strategy: RunStrategy,
    elsewhere: RunUnits | None = None,
) -> RunResult:
    """Always returns results with their secrets masked, also when no driver starts or a signal comes.

    `elsewhere` runs the tests in workers. Without it they run in this process.
    """
    began = time.perf_counter()
    units = [(test, blank_result(test, name)) for name in configurations_of(run_context) for test in tests]
    result = _blank_run(run_context, units)
    try:
        with raising_lost_signals():
            if elsewhere:
                elsewhere(units, result.hooks)
            else:
                _run_here(run_context, run_strategy, units, result.hooks)
        signals.hold()
        result.status = verdict(result.tests, result.hooks)
    except OpticsError as error:
        signals.hold()
        result.status = Status.FAILED
        result.error = Failure.of(error)
    except Interrupted:
        result.status = Status.INTERRUPTED
    finally:
        run_context.store.save()
    new_names = safe_names(tests, run_context.secrets)
    for test in result.tests:
        for attempt in (test, *test.earlier_attempts):
            attempt.name = new_names.get(attempt.name, attempt.name)
    run_strategy.finish(result)
    result.seconds = round(time.perf_counter() - began, 3)
    result.warnings = run_context.warnings
    result.usage_by_purpose = {purpose: use for purpose, use in run_context.budget.usage.items() if use.model_calls}
    result.usage = run_context.budget.total
    return run_context.secrets.scrub(result)


def configurations_of(run_context: RunContext) -> list[str]:
    """The names to run under. A project without configurations has one, whose name is empty."""
    known = run_context.project.settings.configurations
    wanted = run_context.options.configuration
    if wanted is None:
        return list(known) or [""]
    if wanted not in known:
        fix = f" The project has {', '.join(known)}." if known else " Add it under configurations in config.yaml."
        raise OpticsError(Code.BAD_PARAMETER, f"unknown configuration '{wanted}'.{did_you_mean(wanted, known) or fix}")
    return [wanted]


def _run_here(
    run_context: RunContext, run_strategy: RunStrategy, units: Sequence[Unit], hook_results: list[CaseResult]
) -> None:
    mistakes = find_mistakes(run_context, units)
    sessions = _sessions_for(run_context, units)
    unstarted: list[tuple[OpticsError, list[Unit]]] = []
    for name, own_units in sessions:
        session = Session(run_context, run_context.project.settings.configurations.get(name), configuration=name)
        try:
            try:
                session.start()
            except OpticsError as error:
                unstarted.append((error, own_units))
                continue
            suite = SuiteRunner(CaseRunner(step_runner_of_run(session), mistakes, run_strategy), hook_results, name)
            suite.run(own_units)
        finally:
            session.close()
    if len(unstarted) == len(sessions):
        first_error, _ = unstarted[0]
        raise first_error
    for why, own_units in unstarted:
        for _, result in own_units:
            fail(result, Failure.of(why))
            run_context.listener.case_finished(run_context.secrets.scrub(result))


def _sessions_for(run_context: RunContext, units: Sequence[Unit]) -> list[tuple[str, list[Unit]]]:
    """Each session's configuration, with the units that it runs."""
    if run_context.options.each_alone:
        return [(result.configuration, [(test, result)]) for test, result in units]
    names = list(dict.fromkeys(result.configuration for _, result in units)) or [""]
    return [(name, [unit for unit in units if unit[1].configuration == name]) for name in names]


def step_runner_of_run(session: Session) -> StepRunner:
    step_runner = StepRunner(session)
    step_runner.artifacts = RunArtifactStore(session.run_context.output_folder, session.run_context.warn)
    return step_runner


def _blank_run(run_context: RunContext, units: Sequence[Unit]) -> RunResult:
    settings = run_context.project.settings
    return RunResult(
        project=run_context.project.root.name,
        environment=run_context.project.environment,
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        strategy=StrategyUsed(
            settings.self_maintenance.strategy.value, settings.level_of("self_maintenance.strategy").value
        ),
        tests=[result for _, result in units],
    )


def find_mistakes(run_context: RunContext, units: Sequence[Unit]) -> dict[str, list[Problem]]:
    hooks = run_context.project.hooks
    tests = {each.name: each for test, _ in units for each in (*test.after, test)}.values()
    in_order = [
        *hooks(Hook.SUITE_SETUP),
        *hooks(Hook.SETUP),
        *tests,
        *hooks(Hook.TEARDOWN),
        *hooks(Hook.SUITE_TEARDOWN),
    ]
    return check_cases(run_context.project, in_order, run_context.options.variables)
