"""The Selenium driver."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from selenium.webdriver.remote.remote_connection import RemoteConnection
from selenium.webdriver.remote.webdriver import WebDriver

from optics.drivers.protocol import Download, NotDelivered
from optics.drivers.selenium.capabilities import SeleniumOptions, browser_options, is_known_to_servers
from optics.drivers.selenium.downloads import DownloadSource, download_source
from optics.drivers.selenium.service import Service, find_programs
from optics.drivers.web.downloads import PageDownloads, Transfer
from optics.drivers.webdriver.browser import Browser
from optics.drivers.webdriver.options import split_capabilities
from optics.drivers.webdriver.session import ServerKind, WebDriverSession
from optics.errors import Code, OpticsError
from optics.findings import Finding, Health
from optics.project.capabilities import Viewport
from optics.project.settings import Engine

_LOCAL_START_MS = 120_000


class SeleniumDriver(Browser, PageDownloads):
    options: SeleniumOptions

    def __init__(self, engine: Engine, project_root: Path) -> None:
        options, self._passed_on = split_capabilities(engine, SeleniumOptions)
        if not engine.url and "start_timeout_ms" not in options.model_fields_set:
            options.start_timeout_ms = _LOCAL_START_MS
        super().__init__(engine, project_root, options)
        self._service = Service()
        self._downloads: DownloadSource | None = None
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

    def stop(self) -> None:
        try:
            super().stop()
        finally:
            self._forget_downloads()
            self._service.stop()

    def _on_session_open(self, session: WebDriverSession) -> None:
        self._forget_downloads()
        self._downloads = download_source(session, self.network.socket, is_local=not self.engine.url)

    def _forget_downloads(self) -> None:
        downloads, self._downloads = self._downloads, None
        if downloads:
            downloads.close()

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
