"""The `appium` engine."""

from pathlib import Path

from optics.drivers.appium.browser import AppiumBrowser
from optics.drivers.appium.capabilities import capability
from optics.drivers.appium.phone import Phone
from optics.drivers.protocol import Driver
from optics.project.settings import Engine

_BROWSER_AUTOMATIONS = ("chromium", "gecko", "safari")


def appium_driver(engine: Engine, project_root: Path) -> Driver:
    """Return the driver for a browser or for a native app, depending on the capabilities."""
    automation = str(capability(engine.capabilities, "automationName")).lower()
    is_browser = capability(engine.capabilities, "browserName") or automation in _BROWSER_AUTOMATIONS
    if is_browser:
        return AppiumBrowser(engine, project_root)
    return Phone(engine, project_root)
