"""One browser or device: its driver, the beginning and end of each test, and recovery from a crash.

`execute`, the Python API and its exports, live and the servers all run their steps in a Session.
"""

import contextlib
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from optics.agent.screenshots import MaskedScreenshots
from optics.drivers.access import HomeSite
from optics.drivers.protocol import Driver
from optics.drivers.starting import start_driver
from optics.errors import Code, OpticsError
from optics.heal.context import HealContext
from optics.heal.healer import Healer
from optics.heal.memory import Memory
from optics.heal.thumbnails import ElementThumbnails
from optics.heal.trials import Trials
from optics.heal.watching import ActionWatcher
from optics.locate.finder import Finder
from optics.locate.screenshot_source import ScreenshotSource
from optics.locate.sources import has_screenshot_source, open_sources, screenshot_comes_first
from optics.locate.visual_finder import VisualFinder
from optics.project.dotenv import gather_secrets
from optics.project.model import Step
from optics.project.settings import Engine
from optics.results import Status, StepResult
from optics.runner.mocks import Mocks
from optics.runner.run_context import RunContext
from optics.runner.users import Users
from optics.variables import Variables
from optics.vision.cache import DetectorCache

if TYPE_CHECKING:
    from optics.llm.model import Model

_STEPS_SHOWN_TO_MODELS = 6


@dataclass(frozen=True)
class _Connection:
    """A started driver, with the parts that are built on it and so are replaced with it."""

    driver: Driver
    finder: Finder
    healing: HealContext
    healer: Healer
    thumbnails: ElementThumbnails | None


class Session:
    def __init__(
        self,
        run_context: RunContext,
        capabilities: Mapping[str, Any] | None = None,
        drivers: Sequence[Engine] = (),
        configuration: str = "",
    ) -> None:
        """`capabilities` override those of the `drivers`, which by default are all the configured ones.

        `configuration` is the name of the one that they are from.
        """
        self.configuration = configuration
        self.run_context = run_context
        self.project = run_context.project
        self.secrets = run_context.secrets
        self.variables = Variables(self.project.elements, self.secrets, run_context.options.variables)
        self.memory = Memory(run_context.store, self.secrets)
        self.recent_steps: deque[StepResult] = deque(maxlen=_STEPS_SHOWN_TO_MODELS)
        self._last_launch: Step | None = None
        self.home_site = HomeSite(self.project.settings.base_url, self.secrets)
        self.users = Users(lambda: self.driver, self.secrets, run_context.warn)
        self.mocks = Mocks(run_context.warn)
        self._drivers = drivers
        self._capabilities = dict(capabilities or {})
        gather_secrets("", self._capabilities, self.secrets)
        if run_context.options.headed:
            self._capabilities["headless"] = False
        self._connection: _Connection | None = None
        self._repeat_suite_setup: Callable[[], None] | None = None
        self._launch_of_setup: Step | None = None
        self._needs_suite_setup = False
        self._is_in_test = False

    # The driver

    def start(self) -> None:
        """Raises when no driver starts."""
        self.close()
        settings = self.project.settings
        drivers = self._drivers or settings.driver_sources
        warn = self.run_context.warn
        driver = start_driver(
            drivers, self._capabilities, self.project.root, warn, settings.ignore_requests, self.home_site
        )
        self.users.begin_afresh()
        try:
            self.mocks.hand_to(driver)
            self._connection = self._connect(driver)
        except BaseException:
            driver.stop()
            raise

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection is None:
            return
        connection.driver.stop()
        if connection.thumbnails:
            connection.thumbnails.tidy()

    def recover(self) -> None:
        """Replace the driver if it has died. The next test then repeats the suite's setup. Raises E0106."""
        if self.is_running:
            return
        try:
            self.start()
        except OpticsError as error:
            raise OpticsError(Code.DRIVER_DIED, f"the driver died, and then {error.message}") from error
        self._last_launch = None
        self._needs_suite_setup = True
        self._call_hook(self.driver.on_recovery)
        if self._is_in_test:
            self._call_hook(self.driver.on_test_begin)

    @property
    def is_running(self) -> bool:
        connection = self._connection
        return connection is not None and not connection.driver.broken

    @property
    def driver(self) -> Driver:
        return self._connected().driver

    @property
    def finder(self) -> Finder:
        return self._connected().finder

    @property
    def healer(self) -> Healer:
        return self._connected().healer

    @property
    def healing(self) -> HealContext:
        return self._connected().healing

    @property
    def screenshots(self) -> MaskedScreenshots:
        return MaskedScreenshots(self.driver, self.secrets, self.finder.detector_cache)

    @property
    def last_launch(self) -> Step | None:
        """The default user's, if that has launched anything, since each test starts as that user."""
        return self._last_launch

    @last_launch.setter
    def last_launch(self, launch: Step) -> None:
        if self.users.is_default or self._last_launch is None:
            self._last_launch = launch

    @property
    def pending_launch(self) -> Step | None:
        """To be run before the current user's next step that needs an app."""
        return self.users.pending_launch

    @pending_launch.setter
    def pending_launch(self, launch: Step | None) -> None:
        self.users.pending_launch = launch

    # Tests and steps

    def suite_setup_done(self, repeat: Callable[[], None]) -> None:
        """`repeat` runs the suite's setup again, on a driver that has replaced a dead one. It raises if that fails."""
        self._repeat_suite_setup = repeat
        self._launch_of_setup = self.last_launch
        self._needs_suite_setup = False
        # Under the Python API the setup gets no `end_test`.
        self.users.make_lasting()
        self.memory.redactor.end_test(lasting=True)
        self._end_users_and_mocks()

    def begin_test(self, *, isolate: bool | None = None) -> None:
        """Give the test a live driver on which the suite's setup has run. Raises when that cannot be done.

        With `isolate`, which by default follows the `isolation` setting, it starts with no cookies or storage.
        """
        if self._is_in_test:
            self._end_users_and_mocks()
        self._is_in_test = False
        self.recover()
        if self._needs_suite_setup and self._repeat_suite_setup:
            self._repeat_suite_setup()
            self.suite_setup_done(self._repeat_suite_setup)
        if isolate is None:
            isolate = self.project.settings.isolation == "test" and (self.driver.has_app or self.users.are_used)
        if isolate:
            self._isolate()
        self._forget_earlier_steps()
        self._is_in_test = True
        self._call_hook(self.driver.on_test_begin)

    def finish_last_step(self) -> None:
        """Call this before `end_test`, which ends the mocks and may close pages. It changes no verdict."""
        # A failed step has done its waiting, and its app may not be answering.
        if not (self.is_running and self.recent_steps and self.recent_steps[-1].status is Status.PASSED):
            return
        with contextlib.suppress(OpticsError):
            if self.driver.has_app:
                self.driver.finish_last_action()
        self.recent_steps[-1].notes += self.driver.take_notes()

    def end_test(
        self, *, passed: bool, trust_heals: bool = True, is_suite_setup: bool = False, held_on_proposals: bool = False
    ) -> None:
        """End a test, or a hook of the suite. What it has healed and seen is kept only if it passed."""
        was_in_test, self._is_in_test = self._is_in_test, False
        if self._connection:
            trust_heals &= self.healing.trials.end_test()
            trust_heals &= not self.healing.watcher.has_healed_under_mock()
            self.healing.watcher.conclude(passed=passed and trust_heals)
        if self.is_running:
            driver = self.driver
            driver.dialog_answer = driver.dialog_guard = None
            if was_in_test:
                self._call_hook(lambda: driver.on_test_end(passed=passed))
        if is_suite_setup:
            self.users.make_lasting()
        self._end_users_and_mocks()
        self._forget_earlier_steps()
        self.memory.conclude(passed=passed and trust_heals, lasting=is_suite_setup, held_on_proposals=held_on_proposals)

    def end_step(self, record: StepResult) -> None:
        if self.is_running:
            self.healing.watcher.end_step()
            self._call_hook(self.driver.on_step_end)
            record.notes += self.driver.take_notes()
        self.recent_steps.append(record)

    def _end_users_and_mocks(self) -> None:
        try:
            # A page may send a last request as it closes, which the mocks are to answer.
            if self.is_running:
                self.users.end_test()
                self.healing.trials.keep_only_holds_of(self.users.names)
        except OpticsError:
            # The next test must not go on as the wrong user, so it gets a new driver.
            self.driver.broken = True
        with contextlib.suppress(OpticsError):
            self.mocks.end_test(self.driver if self.is_running else None)

    def _isolate(self) -> None:
        try:
            self.users.close_others()
            self.driver.isolate()
        except OpticsError:
            self.close()
            self.recover()
            # Isolation would have cleared all that the suite's setup did except its launch, so do not repeat it.
            self._needs_suite_setup = False
        self.users.begin_afresh(self._launch_of_setup)

    def _forget_earlier_steps(self) -> None:
        """Drop recent steps, console errors and requests, so that a check or a failure sees only its own test's."""
        self.recent_steps.clear()
        if self.is_running:
            self.driver.take_troubles()
            self.driver.network.begin_test()

    def _call_hook(self, hook: Callable[[], None]) -> None:
        try:
            hook()
        except Exception as error:  # noqa: BLE001 - The outer edge: a plug-in's fault must not cost the run its reports.
            self.run_context.warn(f"A hook of the driver failed ({type(error).__name__}: {error}).")

    # Building on a driver

    def _connected(self) -> _Connection:
        connection = self._connection
        if connection is None:
            raise OpticsError(Code.NO_DRIVER, "the session has no driver. Start it first.")
        return connection

    def _connect(self, driver: Driver) -> _Connection:
        settings = self.project.settings
        finder = self._open_finder(driver)
        thumbnails = None
        if settings.screenshots != "off" and has_screenshot_source(settings, driver):
            screenshots = MaskedScreenshots(driver, self.secrets, finder.detector_cache)
            thumbnails = ElementThumbnails(self.project.root, screenshots)
        watcher = ActionWatcher(driver, self.memory.redactor.text)
        trials = Trials(driver, watcher.traffic)
        healing = HealContext(self.project, finder, self.memory, self.secrets, self.run_context.log, watcher, trials)
        healer = Healer(healing, thumbnails, self._model_for_healing(driver))
        return _Connection(driver, finder, healing, healer, thumbnails)

    def _open_finder(self, driver: Driver) -> Finder:
        settings, warn = self.project.settings, self.run_context.warn
        sources = open_sources(settings, driver, warn)
        strict = settings.strict_element_match
        finder = Finder(driver, sources, strict)
        if not (settings.text_detection or settings.image_detection):
            return finder
        detector_cache = DetectorCache(self.project, warn)
        if has_screenshot_source(settings, driver):
            source = ScreenshotSource(f"{driver.engine.name}_screenshot", driver, detector_cache)
            finder = VisualFinder(driver, sources, strict, source, screenshot_comes_first(settings, driver))
        finder.detector_cache = detector_cache
        return finder

    def _model_for_healing(self, driver: Driver) -> "Model | None":
        settings = self.project.settings
        if not (self.run_context.options.heal and settings.ai_self_heal):
            return None
        if has_screenshot_source(settings, driver):
            return self.run_context.model
        fix = f"Enable {driver.engine.name}_screenshot under elements_sources."
        self.run_context.warn(f"AI self-heal is off, because it needs a screenshot source. {fix}")
        return None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self.close()
