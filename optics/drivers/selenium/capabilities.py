"""From the project's capabilities to those that a WebDriver server takes."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import Field
from selenium.webdriver.common.options import ArgOptions

from optics.drivers.selenium.emulation import firefox_preferences
from optics.drivers.webdriver.browser import BROWSER_CAPABILITIES
from optics.drivers.webdriver.options import SessionOptions
from optics.errors import Code, OpticsError
from optics.project.settings import Texts
from optics.project.site_options import SiteOptions

CHROME = "chrome"
FIREFOX = "firefox"
EDGE = "MicrosoftEdge"
SAFARI = "safari"
_NAMES = {name.lower(): name for name in (CHROME, FIREFOX, EDGE, SAFARI)}
_NAMES |= {"chromium": CHROME, "edge": EDGE, "msedge": EDGE}
_VENDOR_OPTIONS = {CHROME: "goog:chromeOptions", FIREFOX: "moz:firefoxOptions", EDGE: "ms:edgeOptions"}
_STANDARD = frozenset(
    {
        *BROWSER_CAPABILITIES,
        "acceptInsecureCerts",
        "browserVersion",
        "platformName",
        "proxy",
        "setWindowRect",
        "strictFileInteractability",
        "timeouts",
        "userAgent",
        "webSocketUrl",
    }
)


class SeleniumOptions(SessionOptions, SiteOptions):
    browser_name: str = Field(CHROME, alias="browserName")
    executable_path: str | None = None
    driver_path: str | None = None
    args: Texts = Field(default_factory=list)
    locale: str | None = None

    @property
    def browser(self) -> str:
        """The browser's name as servers spell it, such as `MicrosoftEdge` for `edge`."""
        return _NAMES.get(self.browser_name.lower(), self.browser_name)


def is_known_to_servers(name: str) -> bool:
    """Whether the capability is standard or has a vendor prefix.

    An unknown capability makes a server refuse the session.
    """
    return name in _STANDARD or ":" in name


def browser_options(
    options: SeleniumOptions, passed_on: dict[str, Any], binary: str | Path | None, *, local: bool
) -> ArgOptions:
    capabilities = BROWSER_CAPABILITIES | {"browserName": options.browser}
    if local and options.browser == FIREFOX:
        # BiDi holds requests in Firefox alone. It is asked for only locally, since a grid may not forward the socket.
        capabilities["webSocketUrl"] = True
    if options.ignore_https_errors:
        capabilities["acceptInsecureCerts"] = True
    if options.proxy:
        capabilities["proxy"] = _standard_proxy(options.proxy, options.browser)
    capabilities |= {name: value for name, value in passed_on.items() if is_known_to_servers(name)}
    if key := _VENDOR_OPTIONS.get(options.browser):
        given = capabilities.get(key)
        if not isinstance(given, dict):
            given = {}
        capabilities[key] = _vendor_options(options, given, binary, local)
    request = ArgOptions()
    for name, value in capabilities.items():
        request.set_capability(name, value)
    return request


def _standard_proxy(proxy: dict[str, str], browser: str) -> dict[str, Any]:
    server = urlsplit(proxy["server"])
    if server.scheme == "https":
        message = "Selenium cannot reach a proxy over https. Use its http:// address, or Playwright."
        raise OpticsError(Code.DRIVER_DID_NOT_START, message)
    standard: dict[str, Any] = {"httpProxy": server.netloc, "sslProxy": server.netloc}
    if server.scheme.startswith("socks"):
        standard = {"socksProxy": server.netloc, "socksVersion": int(server.scheme[-1])}
    bypassed = [host.strip() for host in proxy.get("bypass", "").split(",") if host.strip()]
    if browser in (CHROME, EDGE):
        # As under Playwright, an address on this machine goes through the proxy too.
        bypassed = ["<-loopback>", *(f"*{host}" if host.startswith(".") else host for host in bypassed)]
    return {"proxyType": "manual", **standard, "noProxy": bypassed}


def _vendor_options(
    options: SeleniumOptions, given: dict[str, Any], binary: str | Path | None, local: bool
) -> dict[str, Any]:
    vendor: dict[str, Any] = {}
    if binary:
        vendor["binary"] = str(binary)
    vendor |= given
    vendor["args"] = [*given.get("args", []), *options.args, *_own_arguments(options, local)]
    preferences = firefox_preferences(options) if options.browser == FIREFOX else {}
    if options.locale:
        preferences["intl.accept_languages"] = options.locale
    if preferences:
        vendor["prefs"] = preferences | given.get("prefs", {})
    return vendor


def _own_arguments(options: SeleniumOptions, local: bool) -> list[str]:
    """What Optics adds to the browser's command line."""
    headless = options.headless
    if headless is None:
        # A grid has a display of its own, which its users watch and record.
        headless = local
    if options.browser == FIREFOX:
        return ["-headless"] if headless else []
    arguments = []
    if headless:
        arguments.append("--headless=new")
    if local and hasattr(os, "geteuid") and os.geteuid() == 0:
        # Chrome does not start as root with its sandbox, and containers give it little shared memory.
        arguments += ["--no-sandbox", "--disable-dev-shm-usage"]
    if options.locale:
        arguments += [f"--lang={options.locale}", f"--accept-lang={options.locale}"]
    return arguments
