"""Reading Appium's capabilities, without its client."""

from typing import Any
from urllib.parse import urlsplit

from optics.hosts import is_loopback


def capability(capabilities: dict[str, Any], name: str) -> Any:
    """Appium takes a capability bare, with its prefix, or inside `appium:options`."""
    nested = capabilities.get("appium:options")
    inner = capability(nested, name) if isinstance(nested, dict) else None
    return inner or capabilities.get(f"appium:{name}") or capabilities.get(name)


def setting(capabilities: dict[str, Any], name: str) -> Any:
    """One of the driver's settings, given as `settings[name]` or inside `settings`."""
    together = capability(capabilities, "settings")
    inner = together.get(name) if isinstance(together, dict) else None
    return capability(capabilities, f"settings[{name}]") or inner


def device_of(url: str | None, capabilities: dict[str, Any]) -> tuple[str, ...]:
    """Equal for two entries that may reach one device.

    Servers on one machine see the same devices, and UiAutomator2 does not choose by `deviceName`, though grids do.
    """
    host = urlsplit(url or "//localhost").hostname or ""
    platform = str(capability(capabilities, "platformName")).lower()
    names = ["udid", "avd", *["deviceName"] * (platform == "ios" or not is_loopback(host))]
    name = next(filter(None, (capability(capabilities, name) for name in names)), "")
    return "" if is_loopback(host) else host, platform, str(name)
