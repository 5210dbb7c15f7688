"""`Optics`: a project's browser or device, driven from Python or from Robot Framework."""

import os
from collections.abc import Mapping
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from optics.api.cells import PLACEHOLDER, cell_for
from optics.api.methods import KeywordMethods
from optics.api.robot import RobotListener
from optics.errors import Code, OpticsError
from optics.keywords.declaration import Keyword
from optics.keywords.registry import find_keyword, keywords
from optics.project.load import load_project
from optics.project.model import ElementValue, Project
from optics.report import lines
from optics.results import CaseResult, Failure, Heal, Status
from optics.runner.cases import CaseRunner
from optics.runner.direct import DirectSteps
from optics.runner.run import configurations_of
from optics.runner.run_context import RunContext, RunOptions
from optics.runner.session import Session
from optics.runner.steps import StepRunner
from optics.version import __version__
from optics.versions.secret_refs import SecretRefs


class StepFailed(OpticsError, AssertionError):
    """A step failed. Everything in it is masked."""

    def __init__(self, failure: Failure, screenshot: Path | None = None) -> None:
        super().__init__(Code(failure.code), failure.message)
        self.failure = failure
        self.screenshot = screenshot

    def __str__(self) -> str:
        details = list(lines.failure_details(self.failure))
        if self.screenshot:
            details.append(("Screenshot", str(self.screenshot)))
        return "\n".join([f"{self.code} {self.failure}", *(f"{label}: {text}" for label, text in details)])


class _Phase(Enum):
    BEFORE_TESTS = auto()  # Steps here are the suite's setup, or the whole script if it begins no test.
    TEST_ANNOUNCED = auto()  # `begin_test` was called. The first step starts the test, and raises any error.
    IN_TEST = auto()
    AFTER_TEST = auto()


class Optics(KeywordMethods):
    """Keyword steps with the project's elements, settings and healing. The driver starts with the first step."""

    ROBOT_LIBRARY_SCOPE = "SUITE"
    ROBOT_LIBRARY_VERSION = __version__

    def __init__(
        self,
        project: str | Path = ".",
        *,
        variables: Mapping[str, str] | None = None,
        configuration: str | None = None,
        headed: bool = False,
        heal: bool = True,
        update_baselines: bool = False,
    ) -> None:
        """A folder without a config gets a browser with the defaults."""
        self._folder = Path(project)
        self._options = RunOptions(
            dict(variables or {}), headed, heal, configuration=configuration, update_baselines=update_baselines
        )
        self._has_failed = False
        self._is_open = False
        self._phase = _Phase.BEFORE_TESTS
        self._setup_calls: list[tuple[str, dict[str, Any]]] = []
        self._setup_failure: StepFailed | None = None  # From repeating the suite's setup for the current test.
        self.heals: list[Heal] = []  # The heals of the current test.
        self.written_baselines: list[str] = []  # Those that the current test wrote, and so did not verify.
        self.recordings: list[Path] = []  # The trace and the videos of the test that has just ended.
        self.ROBOT_LIBRARY_LISTENER = RobotListener(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        try:
            if kind is None:
                self.assert_no_error_screen()
        finally:
            self._has_failed |= kind is not None
            self.close()

    def add_element(self, name: str, *values: str) -> None:
        """Define `${name}` for this session, as a row of the elements would. Later values are fallbacks."""
        self._session.project.elements[name] = [ElementValue(value) for value in values]
        self._session.variables.forget(name)

    def get_element_value(self, name: str) -> str:
        """The first value of an element or a variable, such as one that `store_as` has set."""
        return next(iter(self._session.variables.values(name)), "")

    def assert_no_error_screen(self) -> None:
        """Fail if the screen shows one of the project's error screens."""
        __tracebackhide__ = True
        if not self._is_open:
            return
        if self._phase is _Phase.TEST_ANNOUNCED:
            self._prepare_session()
        result = CaseResult("error screen")
        CaseRunner(self._steps.step_runner, {}).check_ending(result)
        if result.error:
            raise self._failed(self._session.secrets.scrub(result.error), result.screenshot)

    def begin_test(self) -> None:
        """Give the test a fresh context under `isolation: test`, and a new driver if the last one died.

        The steps before the first test are the suite's setup, and are taken again on a new driver.
        """
        if self._is_open and self._phase is _Phase.BEFORE_TESTS:
            self._end_recordings(not self._has_failed)
            # The setup's heals wait for the first test's verdict, since a fixture often has no check of its own.
            self._session.suite_setup_done(repeat=self._repeat_suite_setup)
        self.heals = []
        self.written_baselines = []
        self.recordings = []
        self._has_failed = False
        self._setup_failure = None
        self._phase = _Phase.TEST_ANNOUNCED

    def end_test(self, passed: bool) -> None:
        """End the test. Its heals are confirmed and saved only if it passed."""
        if self._is_open:
            passed = passed and self._do_trials_stand()
            self._end_recordings(passed)
            self._session.end_test(passed=passed)
            self._session.run_context.store.save()
        self._has_failed = False
        if self._phase is _Phase.BEFORE_TESTS:
            # Those steps were a test, and so are no part of a setup.
            self._setup_calls.clear()
        else:
            self._phase = _Phase.AFTER_TEST

    def close(self) -> None:
        """Stop the driver. Heals are kept unless a step has failed since the last `end_test`."""
        try:
            self.end_test(not self._has_failed)
        finally:
            if self._is_open:
                self._session.close()
            self._is_open = False
            self._phase = _Phase.BEFORE_TESTS
            self._setup_calls.clear()

    def _end_recordings(self, passed: bool) -> None:
        step_runner = self._steps.step_runner
        result = CaseResult("test", Status.PASSED if passed else Status.FAILED)
        step_runner.recordings.end(result, step_runner.artifacts)
        names = [result.trace, result.video, *result.other_videos]
        self.recordings += [self._session.run_context.output_folder / name for name in names if name]

    def _do_trials_stand(self) -> bool:
        try:
            if self._session.is_running and self._session.healing.trials.has_trial:
                self._session.healing.trials.await_late_requests()
        except OpticsError:
            return False
        return True

    def _call(self, keyword: str, arguments: dict[str, Any]) -> Any:
        __tracebackhide__ = True
        known = find_keyword(keyword)
        named = {name: self._cell(value, known) for name, value in arguments.items() if name != "self"}
        self._prepare_session()
        value = self._run(keyword, named)
        if self._phase is _Phase.BEFORE_TESTS:
            self._setup_calls.append((keyword, named))
        return value

    def _prepare_session(self) -> None:
        __tracebackhide__ = True
        if not self._is_open:
            self._session.start()
            self._is_open = True
            if self._phase is _Phase.BEFORE_TESTS:
                self._steps.step_runner.recordings.begin()
        if self._phase is _Phase.TEST_ANNOUNCED:
            self._session.begin_test()
            self._steps.step_runner.recordings.begin()
            self._phase = _Phase.IN_TEST
        elif self._phase is _Phase.AFTER_TEST:
            # Restart a dead driver for the suite's teardown. A test whose browser died gets no new one, and fails.
            self._session.recover()

    def _run(self, keyword: str, named: dict[str, Any]) -> Any:
        __tracebackhide__ = True
        outcome = self._steps.call(keyword, (), named)
        self.heals += [record.heal for record in outcome.records if record.heal]
        self.written_baselines += [record.written_baseline for record in outcome.records if record.written_baseline]
        if failed := CaseResult("", steps=outcome.records).failed_step():
            failure = failed.error or Failure(Code.FAILED, "the step failed.")
            folder = self._session.run_context.output_folder
            failure.notes += [f"{label}: {folder / name}" for label, name in lines.compared_pictures(failed)]
            raise self._failed(failure, failed.screenshot)
        return outcome.value

    def _repeat_suite_setup(self) -> None:
        __tracebackhide__ = True
        # One try for each test, since a setup may change data.
        if self._setup_failure:
            raise self._setup_failure
        # What healed just before the crash has not been proved by any test.
        self._session.end_test(passed=False)
        try:
            for keyword, named in self._setup_calls:
                self._run(keyword, named)
        except StepFailed as error:
            message = f"the driver had died, and the suite's setup failed on the new one: {error.failure.message}"
            self._setup_failure = StepFailed(replace(error.failure, message=message), error.screenshot)
            raise self._setup_failure from None

    def _cell(self, value: Any, keyword: Keyword) -> Any:
        if isinstance(value, list | tuple):
            # Pass "" as an empty cell. A Condition runs nothing for that, but would take `${EMPTY}` as a value.
            return [None if each == "" else self._cell(each, keyword) for each in value]
        if isinstance(value, str) and PLACEHOLDER.fullmatch(value):
            return self._secret_cell(value, keyword)
        if isinstance(value, Path):
            return os.fspath(value)
        return value

    def _secret_cell(self, placeholder: str, keyword: Keyword) -> str:
        """The project's own cell that an export's placeholder stands for, without any `name=` before it."""
        cell = cell_for(placeholder, self._secret_refs)
        name, _, value = cell.partition("=")
        is_named = any(parameter.name == name for parameter in keyword.parameters)
        return value if is_named and value else cell

    def _failed(self, failure: Failure, screenshot: str | None) -> StepFailed:
        self._has_failed = True
        return StepFailed(failure, self._session.run_context.output_folder / screenshot if screenshot else None)

    @cached_property
    def _session(self) -> Session:
        run_context = RunContext(_loaded(self._folder), self._options)
        name = configurations_of(run_context)[0] if self._options.configuration else ""
        return Session(run_context, run_context.project.settings.configurations.get(name), configuration=name)

    @cached_property
    def _steps(self) -> DirectSteps:
        return DirectSteps(StepRunner(self._session))

    @cached_property
    def _secret_refs(self) -> SecretRefs:
        return SecretRefs(self._session.project)


def _loaded(folder: Path) -> Project:
    project = load_project(folder, keywords(), need_config=False)
    if not project.settings.driver_sources:
        project = load_project(folder, keywords(), {"driver_sources": ["playwright"]})
    if problem := next((problem for problem in project.problems if not problem.warning), None):
        raise OpticsError(problem.code, problem.message, problem.source)
    return project
