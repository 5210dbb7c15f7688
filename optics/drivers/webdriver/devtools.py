"""The DevTools protocol of a Chrome or Edge behind WebDriver. Its messages have the same form as BiDi's."""

import contextlib
from typing import Any

import httpx

from optics.drivers.web.devtools_requests import EMPTYING_MEMORY_CACHE
from optics.drivers.webdriver.bidi import BidiError, BidiSocket
from optics.drivers.webdriver.errors import WebDriverError
from optics.drivers.webdriver.session import WebDriverSession

# The vendor prefix of the DevTools command's path, keyed by the capability that identifies Chrome or Edge.
_PREFIXES = {"goog:chromeOptions": "goog", "ms:edgeOptions": "ms"}


def try_in_tab(session: WebDriverSession, method: str, **parameters: Any) -> None:
    """Send a DevTools command to the current tab. In another browser nothing happens."""
    for capability, prefix in _PREFIXES.items():
        if capability in session.capabilities:
            session.add_command("devtools", f"/session/$sessionId/{prefix}/cdp/execute")
            with contextlib.suppress(WebDriverError):
                session.send("devtools", cmd=method, params=parameters)


def empty_memory_cache(session: WebDriverSession) -> None:
    for method, parameters in EMPTYING_MEMORY_CACHE:
        try_in_tab(session, method, **parameters)


def open_devtools(session: WebDriverSession) -> BidiSocket | None:
    """None for another browser, or for one whose socket cannot be reached from here."""
    granted = session.capabilities
    chromium = granted.get("goog:chromeOptions") or granted.get("ms:edgeOptions") or {}
    with contextlib.suppress(BidiError, httpx.HTTPError, ValueError, KeyError):
        # Selenium Grid forwards the socket. It is used only if asked for, since each request then waits for us.
        if chromium and granted.get("webSocketUrl") and isinstance(forwarded := granted.get("se:cdp"), str):
            return BidiSocket(forwarded)
        if session.is_local and (address := chromium.get("debuggerAddress")):
            about = httpx.get(f"http://{address}/json/version", trust_env=False).json()
            return BidiSocket(about["webSocketDebuggerUrl"])
    return None
