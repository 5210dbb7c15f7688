"""Running tests one after another in a session, between the suite's hooks."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from optics.errors import Code, OpticsError
from optics.project.model import Case, Hook, Step
from optics.project.settings import Strategy
from optics.results import CaseResult, Failure, Status
from optics.runner.cases import CaseRunner, blank_result, fail, failed_hook


class SuiteRunner:
    def __init__(self, cases: CaseRunner, hook_results: list[CaseResult], configuration: str = "") -> None:
        self._configuration = configuration
        self._cases = cases
        self._session = cases.session
        self._hook_results = hook_results
        self._run_context = run_context = cases.session.run_context
        is_retrying = run_context.project.settings.self_maintenance.strategy is Strategy.RETRY_ON_FAILURE
        self._retries = run_context.options.max_retries if is_retrying else 0
        self.obstacle: Failure | None = None  # Why no test can run.
        self._launch_of_setup: Step | None = None

    def run(self, tests: Iterable[tuple[Case, CaseResult]]) -> None:
        """The session has been started. Teardowns run whatever fails, though not after a signal."""
        self._set_up()
        for case, result in tests:
            self._run_test(case, result)
        if self._session.project.hooks(Hook.SUITE_TEARDOWN) and self._revive(set_up=False):
            for teardown in self._session.project.hooks(Hook.SUITE_TEARDOWN):
                self._run_hook(teardown)

    def _set_up(self) -> None:
        for setup in self._session.project.hooks(Hook.SUITE_SETUP):
            result = self._run_hook(setup)
            # Under --fail-on-heal a setup that healed has failed, but it did its work.
            if result.failed_step():
                self.obstacle = failed_hook(result)
                return
        self._launch_of_setup = self._cases.step_runner.last_launch

    def _run_hook(self, case: Case) -> CaseResult:
        self._hook_results.append(result := blank_result(case, self._configuration))
        with self._reported(result):
            self._cases.run_suite_hook(case, result)
        return result

    def _run_test(self, case: Case, result: CaseResult) -> None:
        with self._reported(result):
            self._attempt(case, result)
            while result.attempts <= self._retries and self._is_worth_retrying(case, result):
                self._run_context.listener.attempt_failed(self._run_context.secrets.scrub(result))
                _start_over(case, result)
                self._attempt(case, result)
            result.flaky = result.attempts > 1 and result.status is Status.PASSED

    def _is_worth_retrying(self, case: Case, result: CaseResult) -> bool:
        """A mistake in the test stays one, and a test that only --fail-on-heal failed has done its work."""
        only_healed = result.healed and result.error is not None and "--fail-on-heal" in result.error.message
        hopeless = self.obstacle or only_healed or self._cases.mistakes_of(case)
        return result.status is Status.FAILED and not hopeless

    @contextmanager
    def _reported(self, result: CaseResult) -> Iterator[None]:
        try:
            yield
        finally:
            self._run_context.listener.case_finished(self._run_context.secrets.scrub(result))

    def _attempt(self, case: Case, result: CaseResult) -> None:
        if not self.obstacle and self._revive(set_up=True):
            self._isolate()
        if self.obstacle:
            self._cases.skip(case, result)
            fail(result, self.obstacle)
        else:
            self._cases.run_test(case, result)

    def _isolate(self) -> None:
        if self._session.project.settings.isolation == "test" and self._session.driver.has_app:
            try:
                self._session.driver.isolate()
            except OpticsError:
                self._session.close()
                self._revive(set_up=False)
            self._cases.step_runner.pending_launch = self._launch_of_setup

    def _revive(self, *, set_up: bool) -> bool:
        """Give a session whose browser has died a new one, which needs the suite's setup again."""
        if self._session.is_running:
            return True
        try:
            self._session.start()
        except OpticsError as error:
            self.obstacle = Failure(Code.DRIVER_DIED.value, f"the driver died, and then {error.message}")
            return False
        self._cases.step_runner.last_launch = None
        if set_up:
            self._set_up()
        return self.obstacle is None or not set_up


def _start_over(case: Case, result: CaseResult) -> None:
    earlier = [*result.earlier_attempts, replace(result, earlier_attempts=[])]
    vars(result).update(vars(blank_result(case, result.configuration)))
    result.earlier_attempts, result.attempts = earlier, len(earlier) + 1


def verdict(tests: list[CaseResult], hooks: list[CaseResult]) -> Status:
    return Status.PASSED if all(case.status is Status.PASSED for case in (*tests, *hooks)) else Status.FAILED
