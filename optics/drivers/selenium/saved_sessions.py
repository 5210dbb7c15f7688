"""Reading a WebDriver browser's cookies and storage, and writing them into a new one."""

import contextlib
import json
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from selenium.webdriver.remote.command import Command

from optics.drivers.protocol import SavedSession
from optics.drivers.selenium import cookies
from optics.drivers.web.users import READ_TAB_STORAGE
from optics.drivers.webdriver.bidi import BidiError
from optics.drivers.webdriver.network import NEEDS_SOCKET, WebDriverNetwork
from optics.drivers.webdriver.session import WebDriverSession
from optics.errors import Code, OpticsError


class SessionCopier:
    """A script reaches only the storage of its page's origin, so each origin gets an empty page that no server sees."""

    def __init__(self, session: WebDriverSession, network: WebDriverNetwork) -> None:
        if not network.is_intercepted:
            raise OpticsError(Code.NOT_ON_THIS_PLATFORM, f"this browser's session cannot be reached: {NEEDS_SOCKET}.")
        self._session = session
        self._network = network

    def read(self) -> SavedSession:
        in_tab = self._session.script(f"return {READ_TAB_STORAGE}")
        tab_storage = dict([in_tab] if in_tab else [])
        origins = [self._run("read()")] if in_tab else []
        if others := sorted(self._network.visited_origins() - tab_storage.keys()):
            with self._in_spare_tab():
                origins += [self._run_at(origin, "read()") for origin in others]
        return SavedSession(self._read_cookies(), [each for each in origins if each], tab_storage)

    def write(self, saved: SavedSession) -> None:
        self._write_cookies(saved.cookies)
        for stored in saved.origins:
            in_tab = saved.tab_storage.get(stored["origin"], {})
            if in_tab or stored.get("localStorage") or stored.get("databases"):
                self._run_at(stored["origin"], f"write({json.dumps(stored)}, {json.dumps(in_tab)})")

    def _read_cookies(self) -> list[cookies.Cookie]:
        with _about_cookies():
            if devtools := self._network.devtools:
                return cookies.read_through_devtools(devtools)
            return cookies.read_through_bidi(self._network.socket) if self._network.socket else []

    def _write_cookies(self, saved: list[cookies.Cookie]) -> None:
        with _about_cookies():
            if devtools := self._network.devtools:
                cookies.write_through_devtools(devtools, saved)
            elif bidi := self._network.socket:
                cookies.write_through_bidi(bidi, saved)

    def _run_at(self, origin: str, call: str) -> Any:
        with self._network.empty_page(origin) as address:
            self._session.send(Command.GET, url=address)
        # A service worker may have answered with a page of its own, which has led elsewhere.
        return self._run(call) if self._session.script("return location.origin") == origin else None

    def _run(self, call: str) -> Any:
        script = f"return (\n{_source()}).{call}.then((result) => JSON.stringify(result ?? null))"
        return json.loads(self._session.script(script))

    @contextlib.contextmanager
    def _in_spare_tab(self) -> Iterator[None]:
        session = self._session
        tab = session.send(Command.W3C_GET_CURRENT_WINDOW_HANDLE)
        session.send(Command.SWITCH_TO_WINDOW, handle=session.send(Command.NEW_WINDOW, type="tab")["handle"])
        try:
            yield
        finally:
            session.send(Command.CLOSE)
            session.send(Command.SWITCH_TO_WINDOW, handle=tab)


@cache
def _source() -> str:
    return files(__package__).joinpath("storage.js").read_text(encoding="utf-8")


@contextlib.contextmanager
def _about_cookies() -> Iterator[None]:
    try:
        yield
    except BidiError as error:
        raise OpticsError(Code.FAILED, f"the browser's cookies cannot be copied: {error}.") from error
