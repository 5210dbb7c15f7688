"""A whole browser behind a WebDriver server: its session, its navigation and its tabs."""

import contextlib
import re
from abc import abstractmethod
from pathlib import Path
from typing import Any

from selenium.webdriver.remote.command import Command

from optics.drivers.access import Access
from optics.drivers.protocol import Tab
from optics.drivers.web.addresses import web_address
from optics.drivers.web.pictures import PagePictures
from optics.drivers.webdriver.errors import TimedOut, WebDriverError
from optics.drivers.webdriver.network import WebDriverNetwork
from optics.drivers.webdriver.options import SessionOptions
from optics.drivers.webdriver.page import Page
from optics.drivers.webdriver.preload import preload_in_tab
from optics.drivers.webdriver.session import WebDriverSession
from optics.drivers.webdriver.window import MAIN, Frame, WebDriverWindow
from optics.errors import Code, OpticsError
from optics.project.capabilities import Viewport
from optics.project.settings import Engine
from optics.project.site_options import SiteOptions

# Optics answers dialogs itself, and waits for a page's pictures only as long as settle_timeout_ms.
BROWSER_CAPABILITIES: dict[str, Any] = {"unhandledPromptBehavior": "ignore", "pageLoadStrategy": "eager"}
_HUNG_MS = 15_000
_NETWORK_ERROR = re.compile(r"net::\w+|(?<=about:neterror\?e=)\w+")


class Browser(Page, PagePictures):
    network: WebDriverNetwork

    def __init__(self, engine: Engine, project_root: Path, options: SessionOptions) -> None:
        super().__init__(engine, project_root)
        self.options = options
        self.element_timeout = options.element_timeout_ms / 1000
        self.network = self._new_network()
        self._session: WebDriverSession | None = None

    @abstractmethod
    def connect(self) -> WebDriverSession:
        """Return a WebDriverSession for the server, not yet opened."""

    def wanted_viewport(self) -> Viewport | None:
        return self.options.viewport

    def site_options(self) -> SiteOptions:
        return SiteOptions()

    def _new_network(self) -> WebDriverNetwork:
        return WebDriverNetwork(self.ignored_requests, Access(self.site_options(), self.home_site))

    def start(self) -> None:
        self.network = self._new_network()
        self._session = self.connect()
        self._open_session()

    def stop(self) -> None:
        self._window = None
        try:
            if self._session:
                self._session.close()
        finally:
            self.network.forget_session()

    def close_app(self) -> None:
        """End the session, to forget all cookies and storage. WebDriver can clear them only for one site at a time."""
        if self._window:
            self._close_session()

    def _close_session(self) -> None:
        self._window = None
        if self._session:
            self.network.collect_notes()
            self.network.answer_delayed()
            # A hold stays to the end, since a page may send once more as it closes.
            self._session.close(self.options.command_timeout_ms / 1000)
            self.network.forget_session()

    def session_id(self) -> str:
        return self._open_session().session_id

    def _open_session(self) -> WebDriverSession:
        session = self._session
        if session is None:
            raise OpticsError(Code.NO_DRIVER, "the driver has not been started.")
        if not session.is_open:
            session.open()
            self.network.watch(session)
            preload_in_tab(session)
            self._on_session_open(session)
            page_load_ms = round(self.options.navigation_timeout_ms) or 1
            # Some drivers for a phone's browser refuse to set timeouts or to resize the window.
            with contextlib.suppress(WebDriverError):
                session.send(Command.SET_TIMEOUTS, pageLoad=page_load_ms, script=_HUNG_MS)
            with contextlib.suppress(WebDriverError):
                self._resize(session)
        return session

    def _on_session_open(self, session: WebDriverSession) -> None:
        """For a subclass. It is called before the session's first page."""

    def _resize(self, session: WebDriverSession) -> None:
        if viewport := self.wanted_viewport():
            window = session.send(Command.SET_WINDOW_RECT, width=viewport.width, height=viewport.height)
            # Toolbars take up part of the window, so enlarge it by the amount that the page is too small.
            inner_width, inner_height = session.script("return [innerWidth, innerHeight]")
            width = window["width"] + viewport.width - inner_width
            height = window["height"] + viewport.height - inner_height
            session.send(Command.SET_WINDOW_RECT, width=width, height=height)

    @property
    def has_app(self) -> bool:
        return not self.broken and self._window is not None

    def launch(self, app: str, activity: str = "") -> None:
        url = web_address(app or self.options.browser_url)
        self.notes += self.network.access.launching(url)
        self._open(url)

    def _open(self, url: str) -> None:
        self.finish_last_action()
        self._window = self._window or WebDriverWindow(self._open_session(), self.options, self, network=self.network)
        self._go_to(url)

    def launch_other(self, app: str) -> None:
        url = web_address(app or self.options.browser_url)
        if self._window:
            self._window.new_tab()
        self._open(url)

    def _go_to(self, url: str) -> None:
        window = self.window
        try:
            window.navigate(url)
        except TimedOut as error:
            seconds = self.options.navigation_timeout_ms / 1000
            message = f"{url} did not load within {seconds:g} s. Check that the app is up."
            raise OpticsError(Code.FAILED, message) from error
        except WebDriverError as error:
            reason = error.reason
            if network_error := _NETWORK_ERROR.search(reason):
                reason = network_error[0]
            raise _cannot_open(url, reason) from error
        window.wait_while(lambda: window.state()["arriving"])
        state = window.state()
        if state.get("status", 0) >= 400:
            self.notes.append(f"{url} answered with status {state['status']}.")
        elif state.get("failed"):
            raise _cannot_open(url, "the browser shows its error page")

    def go_back(self) -> None:
        self.finish_last_action()
        place = "return [location.href, history.state, window.navigation?.currentEntry?.key, performance.timeOrigin]"
        before = self.window.ask(Command.W3C_EXECUTE_SCRIPT, script=place, args=[])
        self.window.act(Command.GO_BACK)
        self.window.let_page_react()
        is_start = self.url().startswith(("about:", "data:,", "chrome://"))
        if is_start or self.window.ask(Command.W3C_EXECUTE_SCRIPT, script=place, args=[]) == before:
            raise OpticsError(Code.FAILED, "there is no earlier page in this tab to go back to.")

    def tabs(self) -> list[Tab]:
        return self.window.tabs()

    def switch_tab(self, position: int) -> None:
        self.window.switch_tab(position)

    @property
    def browser_name(self) -> str:
        return str(self.window.session.capabilities.get("browserName") or "browser")

    @property
    def system_name(self) -> str:
        return str(self.window.session.capabilities.get("platformName") or "remote")

    def _evaluate(self, expression: str, frame: Any = None) -> Any:
        return self.window.evaluate(expression, frame or MAIN)

    def _outer_frames(self, frame: Any) -> list[Any]:
        return [Frame(frame.hosts[:depth]) for depth in range(len(frame.hosts))]


def _cannot_open(url: str, reason: str) -> OpticsError:
    return OpticsError(Code.FAILED, f"cannot open {url}: {reason}. Check the address and the app.")
