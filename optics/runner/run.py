"""A whole run: check the selected tests, run them, and gather the results."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime

from optics.errors import Interrupted, OpticsError, Problem
from optics.lint.suite import check_cases
from optics.project.model import Case, Hook
from optics.results import Failure, RunResult, Status, Strategy, Usage
from optics.runner.cases import CaseRunner, blank_result
from optics.runner.environment import Environment
from optics.runner.player import Player
from optics.runner.session import Session
from optics.runner.signals import Signals
from optics.runner.suite import SuiteRunner, verdict


def run_tests(environment: Environment, tests: Sequence[Case], signals: Signals) -> RunResult:
    """Always returns results with their secrets masked, also when no driver starts or a signal comes."""
    began = time.perf_counter()
    result = _blank_run(environment, tests)
    session = Session(environment)
    try:
        mistakes = _check(environment, tests)
        session.start()
        suite = SuiteRunner(CaseRunner(Player(session), mistakes), result.hooks)
        suite.run(zip(tests, result.tests, strict=True))
        signals.hold()
        result.status = verdict(result.tests, result.hooks)
    except OpticsError as error:
        signals.hold()
        result.status, result.error = Status.FAILED, Failure.of(error)
    except Interrupted:
        result.status = Status.INTERRUPTED
    finally:
        session.close()
        environment.store.save()
    result.seconds = round(time.perf_counter() - began, 3)
    result.warnings = environment.warnings
    result.usage_by_purpose = environment.usage_by_purpose()
    result.usage = sum(result.usage_by_purpose.values(), Usage())
    return environment.secrets.scrub(result)


def _blank_run(environment: Environment, tests: Sequence[Case]) -> RunResult:
    settings = environment.project.settings
    return RunResult(
        project=environment.project.root.name,
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        strategy=Strategy(
            settings.self_maintenance.strategy.value, settings.level_of("self_maintenance.strategy").value
        ),
        tests=[blank_result(test) for test in tests],
    )


def _check(environment: Environment, tests: Sequence[Case]) -> dict[str, list[Problem]]:
    hooks = environment.project.hooks
    in_order = [
        *hooks(Hook.SUITE_SETUP),
        *hooks(Hook.SETUP),
        *tests,
        *hooks(Hook.TEARDOWN),
        *hooks(Hook.SUITE_TEARDOWN),
    ]
    return check_cases(environment.project, in_order, environment.options.variables)
