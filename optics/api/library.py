"""`Optics`: a project's browser or device, driven from Python or from Robot Framework."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import Any, NamedTuple, Self

from optics.api.cells import PLACEHOLDER, cell_for
from optics.api.methods import KeywordMethods
from optics.api.robot import RobotListener
from optics.api.rows import ExportedRows
from optics.errors import Code, OpticsError
from optics.keywords.declaration import Keyword
from optics.keywords.own_files import load_with_keywords
from optics.keywords.registry import built_in_keywords, find_keyword, keywords, use_keywords
from optics.project.model import ElementValue, Project
from optics.project.tags import tags_in
from optics.report import lines
from optics.results import CaseResult, Failure, Heal, Status, StepResult
from optics.runner.cases import CaseRunner
from optics.runner.direct import DirectSteps
from optics.runner.run import configurations_of
from optics.runner.run_context import RunContext, RunOptions
from optics.runner.session import Session
from optics.runner.soft_checks import listing_of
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


class _MethodCall(NamedTuple):
    keyword: str
    positional: list[Any]
    named: dict[str, Any]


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
        env: str | None = None,
    ) -> None:
        """A folder without a config gets a browser with the defaults."""
        self._folder = Path(project)
        self._options = RunOptions(
            dict(variables or {}), headed, heal, configuration=configuration, update_baselines=update_baselines
        )
        self._environment = env
        self._test_name = "setup"  # For the files of its recordings.
        self._has_failed = False
        self._soft_failures: list[StepResult] = []  # Those that have not been raised yet.
        self._is_open = False
        self._phase = _Phase.BEFORE_TESTS
        self._setup_calls: list[_MethodCall] = []
        self._setup_failure: StepFailed | None = None  # From repeating the suite's setup for the current test.
        self.heals: list[Heal] = []  # The heals of the current test.
        self.written_baselines: list[str] = []  # Those that the current test wrote, and so did not verify.
        self.recordings: list[Path] = []  # The trace and the video of the test that has just ended.
        self.ROBOT_LIBRARY_LISTENER = RobotListener(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        try:
            if kind is None:
                self.finish_checks()
        finally:
            self._has_failed |= kind is not None
            self._soft_failures = []
            self.close()

    def __getattr__(self, name: str) -> Callable[..., Any]:
        """The method for a keyword of the project's own."""
        if name.startswith(("_", "ROBOT_")) or name not in self._own_keywords():
            raise AttributeError(f"'Optics' object has no attribute '{name}'")

        def call(*positional: Any, **named: Any) -> Any:
            __tracebackhide__ = True
            return self.run_step(name, *positional, **named)

        call.__doc__ = self._keywords[name].description
        return call

    def __dir__(self) -> list[str]:
        """Robot Framework finds the keywords by this."""
        with suppress(OpticsError):
            return sorted({*super().__dir__(), *self._own_keywords()})
        return list(super().__dir__())

    def run_step(self, keyword: str, /, *positional: Any, **named: Any) -> Any:
        """Run a keyword by its name."""
        __tracebackhide__ = True
        use_keywords(self._keywords)
        known = find_keyword(keyword)
        call = _MethodCall(
            keyword,
            [self._cell(value, known) for value in positional],
            {name: self._cell(value, known) for name, value in named.items()},
        )
        self._prepare_session()
        value = self._run(call)
        if self._phase is _Phase.BEFORE_TESTS:
            self._setup_calls.append(call)
        return value

    def get_data_rows(self, test: str) -> list[str]:
        """The label of each row of the test's data file, as in `Test [label]`."""
        use_keywords(self._keywords)
        return list(self._rows.of(test))

    def use_data_row(self, test: str, label: str, rows: int | None = None) -> None:
        """Set a variable for each column of that row, until the test ends. Fails unless the file has `rows` rows."""
        use_keywords(self._keywords)
        self._rows.use(test, label, rows)

    def get_excluded_tags(self) -> list[str]:
        """The `exclude_tags` setting, as the environment has it."""
        return tags_in(self._session.project.settings.exclude_tags)

    def finish_checks(self) -> None:
        """Fail if the screen shows an error screen, or if a soft check has failed. A test's end calls this."""
        __tracebackhide__ = True
        self.assert_no_error_screen()
        self._raise_soft_failures()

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

    def begin_test(self, name: str = "test") -> None:
        """Give the test a fresh context under `isolation: test`, and a new driver if the last one died.

        The steps before the first test are the suite's setup, and are taken again on a new driver.
        """
        if self._is_open and self._phase is _Phase.BEFORE_TESTS:
            self._end_recordings(not self._has_failed)
            # The setup's heals wait for the first test's verdict, since a fixture often has no check of its own.
            self._session.suite_setup_done(repeat=self._repeat_suite_setup)
        self._test_name = name
        self.heals = []
        self.written_baselines = []
        self.recordings = []
        self._has_failed = False
        self._setup_failure = None
        self._phase = _Phase.TEST_ANNOUNCED

    def end_test(self, passed: bool) -> None:
        """End the test. Its heals are confirmed and saved only if it passed. Raises if a soft check says it did not."""
        __tracebackhide__ = True
        try:
            if passed:
                self._raise_soft_failures()
        except StepFailed:
            passed = False
            raise
        finally:
            self._end_test(passed)

    def _end_test(self, passed: bool) -> None:
        self._soft_failures = []
        if self._is_open:
            self._rows.end_test()
            self._session.finish_last_step()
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
        """Stop the driver. Heals are kept unless a step has failed since the last `end_test`.

        Raises for a soft check whose failure has not been raised yet.
        """
        __tracebackhide__ = True
        try:
            self.end_test(not self._has_failed or bool(self._soft_failures))
        finally:
            if self._is_open:
                self._session.close()
            self._is_open = False
            self._phase = _Phase.BEFORE_TESTS
            self._setup_calls.clear()

    def _end_recordings(self, passed: bool) -> None:
        step_runner = self._steps.step_runner
        result = CaseResult(self._test_name, Status.PASSED if passed else Status.FAILED)
        step_runner.recordings.end(result, step_runner.artifacts)
        names = [result.trace, result.video]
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
        return self.run_step(keyword, **{name: value for name, value in arguments.items() if name != "self"})

    def _raise_soft_failures(self) -> None:
        __tracebackhide__ = True
        steps, self._soft_failures = self._soft_failures, []
        if failure := listing_of(steps):
            raise self._failed(failure, steps[0].screenshot)

    def _own_keywords(self) -> set[str]:
        return self._keywords.keys() - built_in_keywords().keys()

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

    def _run(self, call: _MethodCall) -> Any:
        __tracebackhide__ = True
        # After the last test nothing is left that a soft check could fail.
        self._steps.step_runner.allows_soft = self._phase is not _Phase.AFTER_TEST
        outcome = self._steps.call(*call)
        self._soft_failures += [record for record in outcome.records if record.went_on]
        self.heals += [record.heal for record in outcome.records if record.heal]
        self.written_baselines += [record.written_baseline for record in outcome.records if record.written_baseline]
        if failed := CaseResult("", steps=outcome.records).failed_step():
            failure = failed.error or Failure(Code.FAILED, "the step failed.")
            folder = self._session.run_context.output_folder
            failure.notes += [f"{label}: {folder / name}" for label, name in lines.compared_pictures(failed)]
            failure.notes += [f"A soft check failed too: {each.error}" for each in self._soft_failures]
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
            for call in self._setup_calls:
                self._run(call)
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
    def _project_and_keywords(self) -> tuple[Project, Mapping[str, Keyword]]:
        """The keywords are kept, since another project of this process may have others."""
        return _loaded(self._folder, self._environment), keywords()

    @property
    def _keywords(self) -> Mapping[str, Keyword]:
        return self._project_and_keywords[1]

    @cached_property
    def _session(self) -> Session:
        run_context = RunContext(self._project_and_keywords[0], self._options)
        name = configurations_of(run_context)[0] if self._options.configuration else ""
        return Session(run_context, run_context.project.settings.configurations.get(name), configuration=name)

    @cached_property
    def _rows(self) -> ExportedRows:
        return ExportedRows(self._session)

    @cached_property
    def _steps(self) -> DirectSteps:
        return DirectSteps(StepRunner(self._session))

    @cached_property
    def _secret_refs(self) -> SecretRefs:
        return SecretRefs(self._session.project)


def _loaded(folder: Path, environment: str | None) -> Project:
    project = load_with_keywords(folder, need_config=False, environment=environment)
    if not project.settings.driver_sources:
        project = load_with_keywords(folder, {"driver_sources": ["playwright"]}, environment=environment)
    if problem := next((problem for problem in project.problems if not problem.warning), None):
        raise OpticsError(problem.code, problem.message, problem.source)
    return project
