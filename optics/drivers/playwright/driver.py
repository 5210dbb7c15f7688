"""The Playwright driver: navigation and reading, on top of `actions.py` and `connection.py`."""

import asyncio
import contextlib
import platform
import time
import uuid
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from playwright.async_api import Error, Frame, Page
from playwright.async_api import TimeoutError as PlaywrightTimeout

from optics.drivers.activity import Activity
from optics.drivers.playwright import frames
from optics.drivers.playwright.actions import PlaywrightActions
from optics.drivers.playwright.connection import CRASHED
from optics.drivers.playwright.launching import first_line
from optics.drivers.playwright.saved_sessions import read_session
from optics.drivers.playwright.tab_session import session_of
from optics.drivers.protocol import NotDelivered, SavedSession, Tab, Troubles
from optics.drivers.web.addresses import web_address
from optics.drivers.web.downloads import PageDownloads, Transfer
from optics.drivers.web.pictures import PagePictures
from optics.drivers.web.scripts import expression_probe, script_call
from optics.drivers.web.selectors import invalid_selector, page_call
from optics.drivers.web.tree import FrameReading, handle_of
from optics.drivers.web.updated_screen import UpdatedScreen
from optics.errors import Code, OpticsError
from optics.locator import Locator
from optics.screen import Node, Screen

_ERROR_PAGES = ("chrome-error:", "about:neterror")
_QUICK_SCREENSHOT_SECONDS = 2


class PlaywrightDriver(PlaywrightActions, PageDownloads, PagePictures):
    def session_id(self) -> str:
        return uuid.uuid5(uuid.NAMESPACE_OID, str(id(self))).hex

    def save_session(self) -> SavedSession:
        return self._on_page(lambda page: read_session(page.context, page))

    def load_session(self, saved: SavedSession) -> None:
        self.close_app()
        self._run(self._open_window(saved))

    def launch(self, app: str, activity: str = "") -> None:
        self.finish_last_action()
        self.notes += self._access.launching(web_address(app))

        async def launch() -> None:
            window = await self._open_window()
            page = window.current if window.is_open else await window.new_tab()
            await self._go_to(page, app)
            if self.engine.url:
                await self._compare_clocks(page)

        self._run(launch())

    async def _compare_clocks(self, page: Page) -> None:
        asked_at = time.time()
        with contextlib.suppress(Error):
            self.network.compare_clocks(await page.evaluate("Date.now()"), asked_at)

    def launch_other(self, app: str) -> None:
        async def launch() -> None:
            window = await self._open_window()
            page = await window.new_tab()
            await self._go_to(page, app)

        self._run(launch())

    async def _go_to(self, page: Page, app: str) -> None:
        url = web_address(app)
        options = self.options
        self.window.acting()
        try:
            wait_until = options.navigation_wait_until
            response = await page.goto(url, wait_until=wait_until, timeout=options.navigation_timeout_ms or 1)
        except PlaywrightTimeout as error:
            # Left pending, the navigation would hold up every later call on this tab.
            await page.close()
            message = f"{url} did not load within {options.navigation_timeout_ms / 1000:g} s. Check that the app is up."
            raise OpticsError(Code.FAILED, message) from error
        except Error as error:
            if self._is_dead:
                raise
            await self.window.let_page_react()
            reason = first_line(error).partition(" at ")[0]
            raise OpticsError(Code.FAILED, f"cannot open {url}: {reason}. Check the address and the app.") from error
        if response and response.status >= 400:
            self.notes.append(f"{url} answered with status {response.status}.")

    def go_back(self) -> None:
        self.finish_last_action()

        async def go_back(page: Page) -> None:
            self.window.acting()
            before = page.url
            moved = await page.go_back(wait_until="commit", timeout=self.options.navigation_timeout_ms or 1)
            if page.url == "about:blank" or (not moved and page.url == before):
                raise OpticsError(Code.FAILED, "there is no earlier page in this tab to go back to.")

        self._on_page(go_back)

    def reload(self) -> None:
        self.finish_last_action()
        options = self.options

        async def reload(page: Page) -> None:
            self.window.acting()
            reloading = page.reload(wait_until="commit", timeout=options.navigation_timeout_ms or 1)
            try:
                response = await self.window.unless_called_off(reloading)
            except Error as error:
                if self._is_dead:
                    raise
                raise OpticsError(
                    Code.FAILED, f"cannot reload the page: {first_line(error)}. Check the app."
                ) from error
            if response and response.status >= 400:
                self.notes.append(f"The page answered with status {response.status}.")

        self._on_page(reload, patience=options.navigation_timeout_ms / 1000)

    def _transfers(self) -> list[Transfer]:
        if self._is_dead:
            raise self._died(CRASHED)
        return self.window.downloads.transfers.copy()

    def _error_page_since(self, moment: float) -> str:
        return self.window.traffic.error_page_since(moment)

    def url(self) -> str:
        async def url(page: Page) -> str:
            return page.url

        return self._on_page(url)

    def tabs(self) -> list[Tab]:
        async def tabs(page: Page) -> list[Tab]:
            return [Tab(await _title(tab), tab.url) for tab in page.context.pages]

        return self._on_page(tabs)

    def switch_tab(self, position: int) -> None:
        async def switch(page: Page) -> None:
            tab = page.context.pages[position]
            self.window.acting()
            self.window.make_current(tab)
            await tab.bring_to_front()

        self._on_page(switch)

    def run_script(self, script: str, arguments: Sequence[Any]) -> Any:
        async def run(page: Page) -> Any:
            try:
                is_expression = bool(await page.evaluate(expression_probe(script)))
            except Error:
                is_expression = False
            self.window.acting(may_open_tab=True)
            try:
                return await page.evaluate(script_call(script, arguments, is_expression=is_expression))
            except Error as error:
                if self._is_dead:
                    raise
                if not frames.is_gone(error):
                    raise OpticsError(Code.FAILED, f"the script failed: {first_line(error)}.") from error
                self.notes.append("The page was left before the script gave its result.")
                return None

        return self._on_page(run, patience=self.options.navigation_timeout_ms / 1000)

    @property
    def has_app(self) -> bool:
        return not self.broken and self._window is not None and self._window.is_open

    def select(self, locator: Locator) -> Screen:
        request = page_call(locator)
        if request is None:
            return super().select(locator)

        async def reader(frame: Frame) -> FrameReading:
            reading: FrameReading = await self._look_in(frame, *request)
            if reading.get("unsure"):
                return await frames.select_with_playwright(frame, request[1])
            return reading

        return self._read_with(reader, locator)

    def screen_to_learn_from(self) -> Screen:
        async def read(page: Page) -> Screen | None:
            if len(page.frames) > 1:
                return None
            reading = await frames.call(page.main_frame, "changes", self._updated_screen.answer_id)
            screen = self._updated_screen.take(reading, page.main_frame)
            return None if self.window.has_moved_on(page) or screen.url.startswith(_ERROR_PAGES) else screen

        with contextlib.suppress(NotDelivered):
            if screen := self._on_node(lambda: read(self.window.current)):
                return screen
        return self.screen()

    @cached_property
    def _updated_screen(self) -> UpdatedScreen:
        return UpdatedScreen()

    def page_source(self) -> str:
        return self._on_page(Page.content)

    def screenshot(self) -> bytes:
        return self._on_page(lambda page: page.screenshot(scale="css", caret="initial", timeout=10_000))

    def quick_screenshot(self) -> bytes:
        async def take(page: Page) -> bytes | None:
            if tab := session_of(page):
                with contextlib.suppress(Error, TimeoutError):
                    return await asyncio.wait_for(tab.screenshot(), _QUICK_SCREENSHOT_SECONDS)
            return None

        # Only Playwright's own session knows of an emulated device, and a window's size may not be the page's.
        if self.options.device or self.engine.url or not self.options.headless:
            return self.screenshot()
        return self._on_page(take) or self.screenshot()

    def _screenshot_of_frozen_page(self) -> bytes:
        # Playwright also reaches a caret in a frame of another site.
        return self._on_page(lambda page: page.screenshot(scale="device", caret="hide", timeout=10_000))

    @property
    def browser_name(self) -> str:
        return self.options.browser

    @property
    def system_name(self) -> str:
        return "remote" if self.engine.url else platform.system()

    def _evaluate(self, expression: str, frame: Any = None) -> Any:
        return self._on_node(lambda: (frame or self.window.current.main_frame).evaluate(expression))

    def _outer_frames(self, frame: Any) -> list[Any]:
        parent = frame.parent_frame
        return [parent, *self._outer_frames(parent)] if parent else []

    def activity(self, *, for_absence: bool = False) -> Activity:
        if not for_absence and not self._is_dead and (rest := self.window.take_noted_rest()):
            return rest
        return self._on_page(lambda page: self.window.rest.activity(page, for_absence=for_absence))

    def take_troubles(self) -> Troubles:
        if self._window is None:
            return Troubles()
        return self._window.traffic.take_troubles()

    def _ask(self, node: Node, name: str, *parameters: Any) -> Any:
        handle = handle_of(node)
        return self._on_node(lambda: frames.call(handle.frame, name, handle.id, *parameters))

    def _read_main(self, name: str, *parameters: Any) -> Screen:
        return self._on_page(lambda page: frames.read_frame(page.main_frame, name, *parameters))

    def _read(self, name: str, *parameters: Any) -> Screen:
        return self._read_with(lambda frame: self._look_in(frame, name, *parameters))

    async def _look_in(self, frame: Frame, name: str, *parameters: Any) -> Any:
        if frame.parent_frame:
            return await frames.call(frame, name, *parameters)
        return await self.window.rest.call_and_note(frame.page, name, *parameters)

    def _read_with(self, reader: frames.Reader, locator: Locator | None = None) -> Screen:
        async def read(page: Page) -> tuple[Screen, bool]:
            try:
                screen = await frames.read_frames(page, reader)
            except Error as error:
                if frames.is_gone(error) and not self._is_dead:
                    raise NotDelivered(first_line(error)) from error
                if locator and not self._is_dead:
                    raise invalid_selector(locator) from error
                raise
            screen.complete &= not screen.url.startswith(_ERROR_PAGES)
            return screen, not self.window.has_moved_on(page)

        # Read again if the page was being left or was half loaded, since the page that follows is what counts.
        screen = Screen(complete=False)
        for _ in range(3):
            with contextlib.suppress(NotDelivered):
                screen, is_current = self._on_page(read)
                if is_current:
                    break
        return screen


async def _title(page: Page) -> str:
    try:
        return await page.title()
    except Error:
        return ""
