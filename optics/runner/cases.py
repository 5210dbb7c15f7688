"""Running one test or hook, objective by objective, and a test with the hooks around it."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from optics.errors import Code, Evidence, OpticsError, Problem
from optics.project.model import Case, ErrorScreen, Hook
from optics.results import CaseResult, Failure, ObjectiveResult, RunResult, Status, StepResult
from optics.runner.hook_failure import failed_hook
from optics.runner.row_names import has_secret_label
from optics.runner.soft_checks import listing_of
from optics.runner.steps import StepRunner
from optics.words import fold, plural


def blank_result(case: Case, configuration: str = "") -> CaseResult:
    objectives = [ObjectiveResult(objective.module, objective.text) for objective in case.objectives]
    hook = case.hook.value if case.hook else None
    source = str(case.source or "")
    return CaseResult(
        case.name,
        source=source,
        hook=hook,
        configuration=configuration,
        tags=list(case.tags),
        repeat=case.repeat,
        objectives=objectives,
    )


def fail(result: CaseResult, failure: Failure) -> None:
    """Mark the result as failed. It keeps its first failure, which is the cause."""
    result.status = Status.FAILED
    result.error = result.error or failure


class RunStrategy:
    """How a test's steps are run. This base class replays them, and subclasses in `optics.authoring` write new ones."""

    authors = False

    def excuses(self, problem: Problem) -> bool:
        """Whether a test may run in spite of this mistake."""
        return False

    def play(self, cases: "CaseRunner", case: Case, result: CaseResult) -> None:
        cases.play(case, result)

    def conclude(self, result: CaseResult) -> None:
        """Called once the test's result is final, after its teardowns and the check for error screens."""

    def finish(self, result: RunResult) -> None:
        """Called when the run is over. What the strategy learned may now be written."""


class CaseRunner:
    def __init__(
        self,
        step_runner: StepRunner,
        mistakes: Mapping[str, Sequence[Problem]],
        run_strategy: RunStrategy | None = None,
    ) -> None:
        self._run_strategy = run_strategy or RunStrategy()
        self.step_runner = step_runner
        self.session = step_runner.session
        self.project = step_runner.session.project
        self._mistakes = mistakes
        self._setups = self.project.hooks(Hook.SETUP)
        self._teardowns = self.project.hooks(Hook.TEARDOWN)

    def run_test(self, case: Case, result: CaseResult) -> None:
        """Run one attempt at a test. The caller has called `Session.begin_test`, and this calls `end_test`.

        It fills in `result` as it goes, so that an interrupted test keeps what it had done.
        """
        with self._with_row(case, result), self._concluded(result):
            if self.refuse(case, result):
                return
            is_set_up = all(self._run_hook_of(result, setup) for setup in self._setups)
            if is_set_up:
                self._play_test(case, result)
                self.check_ending(result)
            else:
                self.skip(case, result)
            for teardown in self._teardowns:
                self._run_hook_of(result, teardown)

    def _play_test(self, case: Case, result: CaseResult) -> None:
        if case.row is None or not self._run_strategy.authors:
            self._run_strategy.play(self, case, result)
            return
        # Steps that a model wrote for one row would fit only that row's values.
        self.play(case, result)
        if result.error:
            result.error.notes.append("A test with a data file is not re-authored.")

    @contextmanager
    def _with_row(self, case: Case, result: CaseResult) -> Iterator[None]:
        """Set the row's variables. A label that is typed stays out of logs and file names, as it may be a password."""
        row = case.row
        if row is None:
            yield
            return
        if row.may_type_label:
            result.name = row.numbered_name
        try:
            with self.session.variables.temporarily(row.values):
                yield
        finally:
            result.name = row.numbered_name if has_secret_label(row, self.session.secrets) else case.name

    def run_suite_hook(self, case: Case, result: CaseResult) -> None:
        with self._concluded(result):
            if not self.refuse(case, result):
                self.play(case, result)
                self._await_trials(result)
                if result.error:
                    self.look_for_error_screens(result)

    def play(self, case: Case, result: CaseResult) -> None:
        """Replay the objectives until one fails."""
        self.step_runner.case = result
        for place, objective in enumerate(case.objectives):
            self.step_runner.objective = place
            try:
                self.step_runner.run_module(objective.module)
            except OpticsError as error:
                self.note_failure(result, error)
                self.skip(case, result, start=place + 1)
                return

    def note_failure(self, result: CaseResult, error: OpticsError) -> None:
        step = result.failed_step()
        if step is None:
            fail(result, Failure.of(error))
            result.screenshot = None
        else:
            fail(result, step.error or Failure.of(error))
            result.screenshot = step.screenshot

    def skip(self, case: Case, result: CaseResult, start: int = 0) -> None:
        self.step_runner.case = result
        for place, objective in list(enumerate(case.objectives))[start:]:
            self.step_runner.objective = place
            if module := self.project.modules.get(objective.module):
                self.step_runner.skip(module.steps, module.name)

    def mistakes_of(self, case: Case) -> list[Problem]:
        problems = self._mistakes.get(case.name, ())
        return [problem for problem in problems if not problem.warning and not self._run_strategy.excuses(problem)]

    def refuse(self, case: Case, result: CaseResult) -> bool:
        """Fail the case if its files have a mistake, before it touches the app. True if it did."""
        mistakes = self.mistakes_of(case)
        if not mistakes:
            return False
        self.skip(case, result)
        for mistake in mistakes:
            failure = Failure(mistake.code.value, mistake.message, str(mistake.source or ""))
            step = next((step for step in result.steps if step.source == failure.source and not step.error), None)
            if step is None:
                step = StepResult("", "Check", source=failure.source)
                result.steps.append(step)
            step.status = Status.FAILED
            step.error = failure
            fail(result, failure)
        if result.error:
            result.error.notes += [str(mistake) for mistake in mistakes[1:]]
        return True

    def error_screens_shown(self) -> list[ErrorScreen]:
        if not self.project.error_screens or not self.session.is_running or not self.session.driver.has_app:
            return []
        self.session.driver.settle()
        text = fold(self.session.finder.page_text())
        return [screen for screen in self.project.error_screens if fold(screen.match) in text]

    def check_ending(self, result: CaseResult) -> None:
        """Fail a test whose steps have passed if a trial sends something late, or if the app shows an error."""
        self._await_trials(result)
        self.look_for_error_screens(result)

    def _await_trials(self, result: CaseResult) -> None:
        if result.error or not self.session.is_running:
            return
        try:
            self.session.healing.trials.await_late_requests()
        except OpticsError as error:
            fail(result, Failure.of(error))

    def look_for_error_screens(self, result: CaseResult) -> None:
        try:
            screens = self.error_screens_shown()
        except OpticsError as error:
            fail(result, Failure.of(error))
            return
        for screen in screens:
            details = "".join(f", {part}" for part in (screen.severity, screen.description) if part)
            message = f"the screen shows the error '{screen.match}' ({screen.code}{details})."
            if result.error:
                result.error.notes.append(f"Also, {message}")
            else:
                evidence = Evidence("no error screen", screen.match)
                fail(result, Failure.of(OpticsError(Code.FAILED, message, screen.source, evidence)))
                result.screenshot = self.step_runner.photograph()

    def _run_hook_of(self, test: CaseResult, case: Case) -> bool:
        hook = blank_result(case)
        test.hooks.append(hook)
        with _timed(hook):
            if not self.refuse(case, hook):
                self.play(case, hook)
            was_stopped = hook.error is not None
            _fail_for_soft_checks(hook)
        if was_stopped:
            self.look_for_error_screens(hook)
            fail(test, failed_hook(hook))
            test.screenshot = test.screenshot or hook.screenshot
        return not was_stopped

    @contextmanager
    def _concluded(self, result: CaseResult) -> Iterator[None]:
        self.session.run_context.listener.case_started(result)
        self.step_runner.recordings.begin()
        self.step_runner.allows_soft = True
        held_on_proposals = False
        try:
            with _timed(result):
                yield
                self.session.finish_last_step()
                _fail_for_soft_checks(result)
                held_on_proposals = _fail_if_proposals_were_needed(result)
        finally:
            self.step_runner.recordings.end(result, self.step_runner.artifacts)
            # If the test failed and was re-authored, an earlier heal may have caused the failure, so none is kept.
            was_reauthored = result.healed
            heals_in_doubt = was_reauthored and any(step.heal for step in result.steps)
            self.session.end_test(
                passed=result.status is Status.PASSED,
                trust_heals=not heals_in_doubt,
                is_suite_setup=result.hook == Hook.SUITE_SETUP,
                held_on_proposals=held_on_proposals,
            )
            self._run_strategy.conclude(result)
            result.healed = was_reauthored or any(step.heal for step in result.every_step())


def _fail_for_soft_checks(result: CaseResult) -> None:
    steps = result.soft_failures()
    if failure := listing_of(steps):
        result.screenshot = result.screenshot if result.error else steps[0].screenshot
        fail(result, failure)


def _fail_if_proposals_were_needed(result: CaseResult) -> bool:
    """Fail a test that a repair run has carried past its broken checks. True if nothing else is wrong with it."""
    steps = [step for step in result.every_step() if step.proposals]
    if result.error or not steps:
        return False
    message = f"{plural(len(steps), 'check')} held only on a proposed locator, and nobody has confirmed that."
    fail(result, Failure(Code.NOT_FOUND.value, message, steps[0].source))
    return True


@contextmanager
def _timed(result: CaseResult) -> Iterator[None]:
    began = time.perf_counter()
    result.status = Status.INTERRUPTED
    try:
        yield
        result.status = Status.FAILED if result.error else Status.PASSED
    finally:
        result.seconds = round(time.perf_counter() - began, 3)
