"""Running tests one after another in a session, between the suite's hooks, with their retries."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from optics.errors import Code, OpticsError
from optics.project.model import Case, Hook
from optics.project.settings import Strategy
from optics.results import CaseResult, Failure, Status
from optics.runner.cases import CaseRunner, blank_result, fail
from optics.runner.hook_failure import failed_hook
from optics.words import plural


class _SetupFailed(Exception):
    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.failure = failure


class SuiteRunner:
    def __init__(self, cases: CaseRunner, hook_results: list[CaseResult], configuration: str = "") -> None:
        self._cases = cases
        self._session = cases.session
        self._run_context = cases.session.run_context
        self._hook_results = hook_results
        self._configuration = configuration
        is_retrying = cases.project.settings.self_maintenance.strategy is Strategy.RETRY_ON_FAILURE
        self._retries = self._run_context.options.max_retries if is_retrying else 0
        self.obstacle: Failure | None = None  # Why no more tests can run.

    def run(self, tests: Iterable[tuple[Case, CaseResult]]) -> None:
        """Run the tests in an already started session. Teardowns run after any failure, but not after a signal."""
        with self._noting_obstacle():
            self._set_up()
            self._session.suite_setup_done(repeat=self._set_up)
        for case, result in tests:
            for earlier in case.after:
                self._attempt(earlier, blank_result(earlier, self._configuration))
            with self._reported(result):
                self._run_with_retries(case, result)
        self._tear_down()

    def _set_up(self) -> None:
        for setup in self._session.project.hooks(Hook.SUITE_SETUP):
            result = self._run_hook(setup)
            # A setup that a soft check or --fail-on-heal has failed did its work all the same.
            if result.failed_step():
                raise _SetupFailed(failed_hook(result))

    def _tear_down(self) -> None:
        teardowns = self._session.project.hooks(Hook.SUITE_TEARDOWN)
        if not teardowns:
            return
        with self._noting_obstacle():
            self._session.recover()
        if self._session.is_running:
            for teardown in teardowns:
                self._run_hook(teardown)

    def _run_hook(self, case: Case) -> CaseResult:
        result = blank_result(case, self._configuration)
        self._hook_results.append(result)
        with self._reported(result):
            self._cases.run_suite_hook(case, result)
            self._fail_if_healed(result)
        return result

    def _run_with_retries(self, case: Case, result: CaseResult) -> None:
        self._attempt(case, result)
        while result.attempts <= self._retries and self._is_worth_retrying(case, result):
            self._run_context.listener.attempt_failed(self._run_context.secrets.scrub(result))
            _start_over(case, result)
            self._attempt(case, result)
        # This comes after the retries, since a test that only --fail-on-heal fails has done its work.
        self._fail_if_healed(result)
        result.flaky = result.attempts > 1 and result.status is Status.PASSED

    def _attempt(self, case: Case, result: CaseResult) -> None:
        if not self.obstacle:
            with self._noting_obstacle():
                self._session.begin_test()
        if self.obstacle:
            self._cases.skip(case, result)
            fail(result, self.obstacle)
        else:
            self._cases.run_test(case, result)

    def _is_worth_retrying(self, case: Case, result: CaseResult) -> bool:
        """Whether to retry a failed test. A mistake in its own files, or a failed suite, would only fail it again."""
        return result.status is Status.FAILED and not self.obstacle and not self._cases.mistakes_of(case)

    def _fail_if_healed(self, result: CaseResult) -> None:
        if not (self._run_context.options.fail_on_heal and result.healed and result.status is Status.PASSED):
            return
        healed = [step for step in result.every_step() if step.heal]
        if healed:
            what, source = f"{plural(len(healed), 'step')} healed", healed[0].source
        else:
            what, source = "the test was re-authored", result.source
        fail(result, Failure(Code.FAILED.value, f"{what}, and --fail-on-heal makes that a failure.", source))

    @contextmanager
    def _noting_obstacle(self) -> Iterator[None]:
        try:
            yield
        except _SetupFailed as error:
            self.obstacle = error.failure
        except OpticsError as error:
            self.obstacle = Failure.of(error)

    @contextmanager
    def _reported(self, result: CaseResult) -> Iterator[None]:
        try:
            yield
        finally:
            self._run_context.listener.case_finished(self._run_context.secrets.scrub(result))


def _start_over(case: Case, result: CaseResult) -> None:
    earlier = [*result.earlier_attempts, replace(result, earlier_attempts=[])]
    vars(result).update(vars(blank_result(case, result.configuration)))
    result.earlier_attempts = earlier
    result.attempts = len(earlier) + 1


def verdict(tests: list[CaseResult], hooks: list[CaseResult]) -> Status:
    all_passed = all(case.status is Status.PASSED for case in (*tests, *hooks))
    return Status.PASSED if all_passed else Status.FAILED
