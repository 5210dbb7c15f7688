"""What a launch opens when its step names nothing, for the step's record."""

from optics.drivers.appium.capabilities import capability
from optics.drivers.protocol import Driver


def default_app(driver: Driver) -> str:
    """Empty if a phone's capabilities name no app."""
    if driver.platform == "browser":
        return "about:blank"
    named = (capability(driver.engine.capabilities, name) for name in ("appPackage", "bundleId", "app"))
    return str(next(filter(None, named), ""))
