"""The driver and model settings that a client may choose. All other settings come only from the project's config."""

import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from optics.errors import Code, OpticsError
from optics.project.settings import Engine
from optics.server.file_access import FileAllowlist
from optics.words import shorten

_WAITS = "element_timeout_ms navigation_timeout_ms settle_timeout_ms"
# The other capabilities for real sites would let a client reach hosts, credentials, or the host's clipboard and camera.
_EMULATED = "timezone_id geolocation color_scheme"
_DRIVER_CAPABILITIES = {
    "playwright": f"browser headless viewport device locale slow_mo navigation_wait_until storage_state {_WAITS} "
    f"{_EMULATED}",
    "selenium": f"browserName browserURL headless viewport platformName acceptInsecureCerts pageLoadStrategy {_WAITS} "
    f"{_EMULATED}",
    "appium": "platformName platformVersion automationName deviceName udid app appPackage appActivity appWaitActivity "
    f"bundleId browserName noReset newCommandTimeout autoGrantPermissions language locale orientation {_WAITS}",
}
# The automationName values that a client may choose. Appium's desktop drivers could launch the host's programs.
_APPIUM_DRIVERS = ("uiautomator2", "espresso", "xcuitest", "flutter", "chromium")
# Vertex's `location` is left out because it becomes part of the host that the key is sent to.
_MODEL_CAPABILITIES = ("model", "api_key", "timeout", "temperature", "send_screenshots")
_MODEL_NAME = re.compile(r"(?!.*\.\.)\w[\w.:/@-]{0,200}")
_WEB_ADDRESS = re.compile(r"(https?|wss?)://[^\s/?#]", re.IGNORECASE)
# OpenAI's client sends the values of these environment variables to whatever address it is given.
_SENT_WITH_EVERY_CALL = ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID")


def client_driver(asked: Engine, configured: Sequence[Engine], allowlist: FileAllowlist, root: Path) -> Engine:
    """Check the driver that a client asks for, and return it merged with the project's settings for it."""
    _allow_only(asked, _DRIVER_CAPABILITIES.get(asked.name, "").split())
    for name, value in asked.capabilities.items():
        if _without_prefix(name) == "automationName" and str(value).lower() not in _APPIUM_DRIVERS:
            raise _refusal(f"a client may choose only these as automationName: {', '.join(_APPIUM_DRIVERS)}.")
        if value and _names_a_file(name, value):
            asked.capabilities[name] = str(allowlist.file(str(value), root))
    if asked.url and "launch-options" in asked.url.lower():
        raise _refusal("a client may not set a browser's launch options, in the driver's url or elsewhere.")
    return _merged_with_configured(asked, configured)


def client_model(asked: Engine, configured: Sequence[Engine]) -> Engine:
    """Check the model that a client asks for, and return it merged with the project's settings for it."""
    _allow_only(asked, _MODEL_CAPABILITIES)
    name = asked.capabilities.get("model")
    if name and not _MODEL_NAME.fullmatch(name):
        raise _refusal(f"'{shorten(name)}' is not a model's name.")
    if _has_foreign_url(asked, configured):
        api_key = asked.capabilities.get("api_key") or ""
        if not api_key.strip():
            raise _refusal("a model's url needs its own api_key, because the server's key is sent nowhere else.")
        if asked.name == "openai" and any(map(os.environ.get, _SENT_WITH_EVERY_CALL)):
            raise _refusal("a model's url cannot be chosen on a server that has an OpenAI account's details set.")
        asked.capabilities["use_vertexai"] = False
    return _merged_with_configured(asked, configured)


def client_helper(asked: Engine, configured: Sequence[Engine]) -> Engine:
    """Check an element source or a detector, which a client may only name, and return the project's settings for it."""
    _allow_only(asked, ())
    if asked.url:
        raise _refusal(f"a client may not give {shorten(asked.name)} a url. Set it in the project's config.")
    return _merged_with_configured(asked, configured)


def _allow_only(asked: Engine, allowed: Collection[str]) -> None:
    if asked.url and not _WEB_ADDRESS.match(asked.url):
        raise _refusal(f"the url of {shorten(asked.name)} must start with http://, https://, ws:// or wss://.")
    for name, value in asked.capabilities.items():
        if _without_prefix(name) not in allowed or not _is_simple(name, value):
            message = f"a client may not set '{shorten(name)}'. Set it in the project's config."
            if allowed:
                message += f" It may set {', '.join(allowed)}."
            raise _refusal(message)


def _names_a_file(capability: str, value: Any) -> bool:
    if capability == "storage_state":
        return True
    return _without_prefix(capability) == "app" and not _WEB_ADDRESS.match(str(value))


def _is_simple(name: str, value: Any) -> bool:
    return name in ("viewport", "geolocation") or not isinstance(value, dict | list)


def _without_prefix(capability: str) -> str:
    return capability.removeprefix("appium:")


def _matching_configured(asked: Engine, configured: Sequence[Engine]) -> Engine | None:
    """Return the project's engine with the same name, and with the same url if the client gave one."""
    for engine in configured:
        if engine.name == asked.name and asked.url in (None, engine.url):
            return engine
    return None


def _has_foreign_url(asked: Engine, configured: Sequence[Engine]) -> bool:
    return asked.url is not None and _matching_configured(asked, configured) is None


def _merged_with_configured(asked: Engine, configured: Sequence[Engine]) -> Engine:
    """Return the project's engine with the client's capabilities on top, or the client's alone if none matches.

    The project's capabilities may hold credentials, so they go to no address but the project's own.
    """
    own = _matching_configured(asked, configured)
    if own is None:
        return asked
    replaced = set(map(_without_prefix, asked.capabilities))
    kept = {name: value for name, value in own.capabilities.items() if _without_prefix(name) not in replaced}
    return own.model_copy(update={"capabilities": kept | asked.capabilities})


def _refusal(message: str) -> OpticsError:
    return OpticsError(Code.BAD_PARAMETER, message)
