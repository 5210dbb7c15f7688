"""The element sources that the settings enable, and `TreeSource`, which reads the app's element tree."""

from collections.abc import Callable
from typing import Protocol

from optics.drivers.protocol import Driver
from optics.locator import Kind, Locator
from optics.project.settings import Settings
from optics.screen import Screen
from optics.words import did_you_mean

_TREE_SOURCES = ("find_element", "page_source")
_SCREENSHOT_SOURCE = "screenshot"
_ALL_SOURCES = (*_TREE_SOURCES, _SCREENSHOT_SOURCE)


class ElementSource(Protocol):
    name: str

    def handles(self, locator: Locator) -> bool: ...

    def read(self, locator: Locator) -> Screen:
        """A screen with at least the nodes that hold a locator's text, or with a selector's `matches`."""


class TreeSource:
    """The app's element tree. `find_element` and `page_source` see the same one, so one source serves both."""

    def __init__(self, name: str, driver: Driver) -> None:
        self.name = name
        self._driver = driver

    def handles(self, locator: Locator) -> bool:
        return locator.kind not in (Kind.IMAGE, Kind.OCR_TEXT)

    def read(self, locator: Locator) -> Screen:
        if locator.kind is Kind.ROLE:
            return self._driver.with_role(locator.qualifier, locator.value)
        if locator.is_wording:
            return self._driver.mentioning(locator.value)
        return self._driver.select(locator)


def enabled_sources(settings: Settings, driver: Driver) -> list[str]:
    """The kinds of source that the settings turn on for this driver, in their order."""
    prefix = f"{driver.engine.name}_"
    return [source.name.removeprefix(prefix) for source in settings.elements_sources if source.name.startswith(prefix)]


def has_screenshot_source(settings: Settings, driver: Driver) -> bool:
    return _SCREENSHOT_SOURCE in enabled_sources(settings, driver)


def screenshot_comes_first(settings: Settings, driver: Driver) -> bool:
    kinds = [kind for kind in enabled_sources(settings, driver) if kind in _ALL_SOURCES]
    return kinds[:1] == [_SCREENSHOT_SOURCE]


def open_sources(settings: Settings, driver: Driver, warn: Callable[[str], None]) -> list[ElementSource]:
    """The enabled sources that read the tree. `VisualFinder` is given the screenshot source separately."""
    sources: list[ElementSource] = []
    known = [f"{driver.engine.name}_{kind}" for kind in _ALL_SOURCES]
    for kind in enabled_sources(settings, driver):
        name = f"{driver.engine.name}_{kind}"
        if kind not in _ALL_SOURCES:
            warn(f"unknown element source '{name}'.{did_you_mean(name, known)}")
        elif kind in _TREE_SOURCES and not any(isinstance(source, TreeSource) for source in sources):
            sources.append(TreeSource(name, driver))
    return sources
