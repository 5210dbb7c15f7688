"""One browser or device, with its variables and its healing. Every way into Optics runs steps through this."""

from collections.abc import Mapping, Sequence
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from optics.agent.screenshots import MaskedScreenshots
from optics.drivers.protocol import Driver
from optics.drivers.starting import start_driver
from optics.errors import Code, OpticsError
from optics.heal.context import HealContext
from optics.heal.healer import Healer
from optics.heal.memory import Memory
from optics.heal.thumbnails import ElementThumbnails
from optics.locate.finder import Finder
from optics.locate.screenshot_source import ScreenshotSource
from optics.locate.sources import has_screenshot_source, open_sources, screenshot_comes_first
from optics.locate.visual_finder import VisualFinder
from optics.project.settings import Engine
from optics.runner.run_context import RunContext
from optics.variables import Variables
from optics.vision.cache import DetectorCache

if TYPE_CHECKING:
    from optics.llm.model import Model


class Session:
    def __init__(
        self, run_context: RunContext, capabilities: Mapping[str, Any] | None = None, drivers: Sequence[Engine] = ()
    ) -> None:
        """`capabilities` override those of the `drivers`, which by default are all the configured ones."""
        self._drivers = drivers
        self.run_context = run_context
        self.project = run_context.project
        self.secrets = run_context.secrets
        self.variables = Variables(self.project.elements, self.secrets, run_context.options.variables)
        self._capabilities = {**(capabilities or {}), **({"headless": False} if run_context.options.headed else {})}
        self._healer: Healer | None = None
        self._finder: Finder | None = None
        self._thumbnails: ElementThumbnails | None = None
        self.memory = Memory(run_context.store, self.secrets)

    def start(self) -> None:
        """Raises when no driver starts. A session whose driver has died can be started again."""
        self.close()
        run_context, settings = self.run_context, self.project.settings
        drivers = self._drivers or settings.driver_sources
        driver = start_driver(
            drivers, self._capabilities, self.project.root, run_context.warn, settings.ignore_requests
        )
        finder = self._finder = self._open_finder(driver)
        self.memory = Memory(run_context.store, self.secrets)
        self._thumbnails = None
        if settings.screenshots != "off" and has_screenshot_source(settings, driver):
            self._thumbnails = ElementThumbnails(self.project.root, self.screenshots)
        model = self._model_for_healing(driver) if run_context.options.heal and settings.ai_self_heal else None
        context = HealContext(self.project, finder, self.memory, self.secrets, run_context.log)
        self._healer = Healer(context, self._thumbnails, model)

    def close(self) -> None:
        finder, self._finder, self._healer = self._finder, None, None
        if finder:
            finder.driver.stop()
            if self._thumbnails:
                self._thumbnails.tidy()

    @property
    def is_running(self) -> bool:
        return self._healer is not None and not self.driver.broken

    @property
    def healer(self) -> Healer:
        if self._healer is None:
            raise OpticsError(Code.NO_DRIVER, "the session has no driver. Start it first.")
        return self._healer

    @property
    def finder(self) -> Finder:
        if self._finder is None:
            raise OpticsError(Code.NO_DRIVER, "the session has no driver. Start it first.")
        return self._finder

    @property
    def driver(self) -> Driver:
        return self.finder.driver

    @property
    def screenshots(self) -> MaskedScreenshots:
        return MaskedScreenshots(self.driver, self.secrets, self.finder.detector_cache)

    def _open_finder(self, driver: Driver) -> Finder:
        settings, warn = self.project.settings, self.run_context.warn
        sources, strict = open_sources(settings, driver, warn), settings.strict_element_match
        finder = Finder(driver, sources, strict)
        detector_cache = (
            DetectorCache(self.project, warn) if settings.text_detection or settings.image_detection else None
        )
        if detector_cache and has_screenshot_source(settings, driver):
            sight = ScreenshotSource(f"{driver.engine.name}_screenshot", driver, detector_cache)
            finder = VisualFinder(driver, sources, strict, sight, screenshot_comes_first(settings, driver))
        finder.detector_cache = detector_cache
        return finder

    def _model_for_healing(self, driver: Driver) -> "Model | None":
        if has_screenshot_source(self.project.settings, driver):
            return self.run_context.model
        fix = f"Enable {driver.engine.name}_screenshot under elements_sources."
        self.run_context.warn(f"AI self-heal is off, because it needs a screenshot source. {fix}")
        return None

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self.close()
