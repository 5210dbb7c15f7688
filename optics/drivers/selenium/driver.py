"""The Selenium driver."""

from collections.abc import Iterator
from pathlib import Path

from selenium.webdriver.remote.remote_connection import RemoteConnection
from selenium.webdriver.remote.webdriver import WebDriver

from optics.drivers.selenium.capabilities import SeleniumOptions, browser_options, is_known_to_servers
from optics.drivers.selenium.service import Service, find_programs
from optics.drivers.webdriver.browser import Browser
from optics.drivers.webdriver.options import split_capabilities
from optics.drivers.webdriver.session import ServerKind, WebDriverSession
from optics.findings import Finding, Health
from optics.project.settings import Engine, Viewport

_LOCAL_START_MS = 120_000


class SeleniumDriver(Browser):
    options: SeleniumOptions

    def __init__(self, engine: Engine, project_root: Path) -> None:
        options, self._passed_on = split_capabilities(engine, SeleniumOptions)
        if not engine.url and "start_timeout_ms" not in options.model_fields_set:
            options.start_timeout_ms = _LOCAL_START_MS
        super().__init__(engine, project_root, options)
        self._service = Service()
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
            self._service.stop()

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
