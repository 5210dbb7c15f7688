"""The Selenium driver."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from selenium.webdriver.remote.remote_connection import RemoteConnection
from selenium.webdriver.remote.webdriver import WebDriver

from optics.drivers.protocol import Download, NotDelivered, SavedSession
from optics.drivers.selenium.capabilities import FIREFOX, SeleniumOptions, browser_options, is_known_to_servers
from optics.drivers.selenium.downloads import DownloadSource, download_source
from optics.drivers.selenium.emulation import emulate_in_chromium, emulate_in_firefox
from optics.drivers.selenium.saved_sessions import SessionCopier
from optics.drivers.selenium.service import Service, find_programs
from optics.drivers.web.downloads import PageDownloads, Transfer
from optics.drivers.web.users import BrowserUsers
from optics.drivers.webdriver.bidi import BidiError
from optics.drivers.webdriver.browser import Browser
from optics.drivers.webdriver.devtools import open_devtools
from optics.drivers.webdriver.network import NEEDS_SOCKET
from optics.drivers.webdriver.options import split_capabilities
from optics.drivers.webdriver.session import ServerKind, WebDriverSession
from optics.drivers.webdriver.window import WebDriverWindow
from optics.errors import Code, OpticsError
from optics.findings import Finding, Health
from optics.project.capabilities import Viewport
from optics.project.settings import Engine
from optics.project.site_options import SiteOptions

_LOCAL_START_MS = 120_000
_OTHERS_QUIT_SECONDS = 0.3
_SET_THROUGH_SOCKET = ("http_credentials", "extra_http_headers", "timezone_id", "geolocation")
_SET_BY_PREFERENCES_IN_FIREFOX = ("permissions", "color_scheme")


@dataclass
class _UsersBrowser:
    """Each user has a browser of their own, since a WebDriver session has one set of cookies."""

    service: Service = field(default_factory=Service)
    session: WebDriverSession | None = None
    window: WebDriverWindow | None = None
    downloads: DownloadSource | None = None

    def stop(self) -> None:
        try:
            if self.session:
                self.session.close(_OTHERS_QUIT_SECONDS)
        finally:
            self.service.stop()


class SeleniumDriver(Browser, PageDownloads, BrowserUsers):
    options: SeleniumOptions

    def __init__(self, engine: Engine, project_root: Path) -> None:
        options, self._passed_on = split_capabilities(engine, SeleniumOptions)
        if not engine.url and "start_timeout_ms" not in options.model_fields_set:
            options.start_timeout_ms = _LOCAL_START_MS
        super().__init__(engine, project_root, options)
        self._service = Service()
        self._downloads: DownloadSource | None = None
        self._loaded: set[str] = set()  # The users whose browser has been given a saved session.
        self._others: dict[str, _UsersBrowser] = {}
        self.notes += self._unused()

    def connect(self) -> WebDriverSession:
        options = self.options
        if url := self.engine.url:
            name = "the Selenium server"
            request = browser_options(options, self._passed_on, options.executable_path, local=False)
            when_refused = "Check that it has a browser for these capabilities."
        else:
            program, binary = find_programs(options, self.project_root)
            url = self._service.start(program, options.browser)
            name = program.stem
            request = browser_options(options, self._passed_on, binary, local=True)
            when_refused = f"Install a version of {options.browser} that it drives, or name one in executable_path."
            if options.headless is False:
                when_refused += " A headed browser also needs a display."
        server = ServerKind(
            name=name,
            when_down="Start it, or remove the driver's url to use a browser on this machine.",
            when_refused=when_refused,
            when_lost="The next test gets a new browser.",
            connect=lambda config: WebDriver(RemoteConnection(client_config=config), options=request),
        )
        return WebDriverSession(self, url, server, options)

    def wanted_viewport(self) -> Viewport:
        return self.options.viewport or Viewport()

    def site_options(self) -> SiteOptions:
        return self.options

    def stop(self) -> None:
        try:
            while self._others:
                self._others.popitem()[1].stop()
            super().stop()
        finally:
            self.network.forget_sessions()
            self._service.stop()

    def switch_user(self, name: str) -> None:
        self.network.collect_notes()
        self._others[self.user] = self._set_aside()
        super().switch_user(name)
        browser = self._others.pop(name, None) or _UsersBrowser()
        self._service, self._window, self._downloads = browser.service, browser.window, browser.downloads
        self._session = browser.session

    def _set_aside(self) -> _UsersBrowser:
        browser = _UsersBrowser(self._service, self._session, self._window, self._downloads)
        self._service, self._session, self._window, self._downloads = Service(), None, None, None
        return browser

    def forget_user(self) -> None:
        self.close_app()
        self._set_aside().stop()

    def close_app(self) -> None:
        # A loaded session is in a browser that has no window yet.
        if self._window or self.user in self._loaded:
            self._loaded.discard(self.user)
            self._close_session()

    def save_session(self) -> SavedSession:
        # This answers any dialog, and fails if no app is open.
        self.window.state()
        return SessionCopier(self.window.session, self.network).read()

    def load_session(self, saved: SavedSession) -> None:
        self.close_app()
        self._loaded.add(self.user)
        SessionCopier(self._open_session(), self.network).write(saved)

    def _open_session(self) -> WebDriverSession:
        self._session = self._session or self.connect()
        return super()._open_session()

    def _on_session_open(self, session: WebDriverSession) -> None:
        try:
            self._prepare_browser(session)
        except BidiError as error:
            self._close_session()
            message = f"{self.options.browser} refused a capability: {error}. Check its version."
            raise OpticsError(Code.DRIVER_DID_NOT_START, message) from error
        self._downloads = download_source(session, self.network, is_local=not self.engine.url)

    def _prepare_browser(self, session: WebDriverSession) -> None:
        network = self.network
        if devtools := open_devtools(session):
            network.watch_through_devtools(devtools)
            emulate_in_chromium(devtools, self.options)
        elif network.socket and network.is_intercepted:
            emulate_in_firefox(network.socket, self.options)
        elif needed := self._needing_socket():
            self._close_session()
            message = f"this browser cannot be given {', '.join(needed)}: {NEEDS_SOCKET}."
            raise OpticsError(Code.DRIVER_DID_NOT_START, message, self.engine.source)

    def _needing_socket(self) -> list[str]:
        options = self.options
        names = [*_SET_THROUGH_SOCKET, *(() if options.browser == FIREFOX else _SET_BY_PREFERENCES_IN_FIREFOX)]
        needed = [name for name in names if getattr(options, name)]
        if options.proxy and "username" in options.proxy:
            needed.append("a proxy's password")
        return needed

    def download(self, start: Callable[[], None], timeout: float) -> Download:
        window = self.window
        if self._downloads is None:
            fix = "Use Chrome, Edge or Firefox."
            if self.engine.url:
                fix = "Start the grid with --enable-managed-downloads true, and add the capability se:downloadsEnabled."
            raise OpticsError(Code.NOT_ON_THIS_PLATFORM, f"this browser's downloads cannot be reached. {fix}")

        def press() -> None:
            count = len(self._transfers())
            window.has_download_begun = lambda: len(self._transfers()) > count
            try:
                start()
            finally:
                window.has_download_begun = None

        with self._downloads.receiving(timeout), window.staying_in_tab():
            return super().download(press, timeout)

    def _transfers(self) -> list[Transfer]:
        return self._downloads.transfers() if self._downloads else []

    def _error_page_since(self, moment: float) -> str:
        state = self.window.state()
        if not state.get("failed") and state.get("status", 0) < 400:
            return ""
        with contextlib.suppress(NotDelivered):
            if self.network.our_time(self._evaluate("performance.timeOrigin") or 0) < moment:
                return ""
        if state["status"] >= 400:
            return f"the server answered with status {state['status']}"
        return "the browser shows its error page"

    def diagnose(self) -> Iterator[Finding]:
        yield from (Finding("Driver", Health.WARNING, note) for note in self._unused())
        if self.engine.url:
            # A session on a cloud grid costs money, so only the server is asked.
            session = self.connect()
            yield session.examine()
            return
        try:
            self.start()
            granted = self._open_session().capabilities
        finally:
            self.stop()
        message = f"selenium starts {granted.get('browserName')} {granted.get('browserVersion')}"
        yield Finding("Driver", Health.OK, message)

    def _unused(self) -> list[str]:
        unknown = [name for name in self._passed_on if not is_known_to_servers(name)]
        return [f"The capability '{name}' is not one that selenium takes, so it is left out." for name in unknown]
