"""One browser context: its tabs, which of them is current, and its dialogs."""

import asyncio
import contextlib
import math
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from playwright.async_api import BrowserContext, Dialog, Download, Error, Frame, Page

from optics.drivers.activity import Activity
from optics.drivers.playwright.downloads import PlaywrightDownloads
from optics.drivers.playwright.opening_tabs import OpeningTabs
from optics.drivers.playwright.page_rest import PageRest
from optics.drivers.playwright.saved_sessions import fill_tab_storage
from optics.drivers.playwright.tab_session import open_session, session_of
from optics.drivers.playwright.traffic import Traffic
from optics.drivers.web.users import BrowserUsers
from optics.errors import Code, OpticsError
from optics.project.capabilities import BrowserOptions
from optics.words import shorten

T = TypeVar("T")

# Waits for the next animation frame, or for a timer in a background tab, which draws none. A frame clears the timer,
# since a timer left running would be mistaken for the app's own and waited for.
_NEXT_FRAME = """new Promise((done) => {
  const fallback = setTimeout(done, 50);
  requestAnimationFrame(() => { clearTimeout(fallback); setTimeout(done); });
})"""
# A page may ask for a navigation that never begins, as a `mailto:` link does.
_NAVIGATION_START_SECONDS = 1
# A slower one is waited for by the next call, up to navigation_timeout_ms.
_NAVIGATION_SECONDS = 4


class PlaywrightWindow:
    def __init__(
        self,
        context: BrowserContext,
        options: BrowserOptions,
        driver: BrowserUsers,
        downloads: PlaywrightDownloads,
        chromium: bool,
    ) -> None:
        """It is the current user's."""
        self.context = context
        self.downloads = downloads
        self._user = driver.user
        self.traffic = Traffic(context, driver.ignored_requests)
        self.opening_tabs = OpeningTabs(self.traffic, options)
        self.crashed = False
        self.answers_dialogs = True  # False while a person is at the browser, and answers them.
        self.tab_storage: dict[str, dict[str, str]] = {}  # From a saved session, for the first tab.
        self.rest = PageRest(driver, self.traffic, options.settle_timeout_ms, self.has_moved_on)
        self._options = options
        self._driver = driver
        self._chromium = chromium
        self._visited: list[Page] = []  # The current tab is last.
        self._loading: set[Page] = set()
        self._is_staying = False
        context.on("page", self._opened)
        context.on("dialog", self._answer)

    @property
    def is_open(self) -> bool:
        return bool(self._visited)

    @property
    def current(self) -> Page:
        return self._visited[-1]

    async def new_tab(self) -> Page:
        self.opening_tabs.follow(False)
        page = await self.context.new_page()
        stored, self.tab_storage = self.tab_storage, {}
        await fill_tab_storage(page, stored)
        self.make_current(page)
        return page

    def make_current(self, page: Page) -> None:
        others = [other for other in self._visited if other is not page]
        self._visited = [*others, page]

    async def page(self) -> Page:
        """The current tab, once a tab that is opening has opened and a page that is loading has loaded."""
        if self.opening_tabs.count:
            await self._until(lambda: not self.opening_tabs.count, self._options.navigation_timeout_ms / 1000)
            self.opening_tabs.drop_all()
        if not self._visited:
            raise OpticsError(Code.NO_DRIVER, "no app is open. Start the test with Launch App.")
        page = self._visited[-1]
        await self._await_navigation(page)
        if page in self._loading:
            self._loading.discard(page)
            await self._await_load(page)
        if page.is_closed() and page not in self._visited:
            return await self.page()
        return page

    async def await_asked_navigation(self, page: Page, begun_before: int) -> None:
        """Wait for a navigation that the page has asked for, since Playwright hears of it only a moment later."""

        def has_begun() -> bool:
            return self.traffic.navigations_of(page) > begun_before or page in self._loading or page.is_closed()

        await self._until(has_begun, _NAVIGATION_START_SECONDS)
        await self._until(lambda: page.is_closed() or not self.traffic.is_navigating(page), _NAVIGATION_SECONDS)

    def has_moved_on(self, page: Page) -> bool:
        """Whether this tab has begun to navigate since it was last handed out as the current one."""
        return page in self._loading or self.traffic.is_navigating(page)

    def acting(self, *, may_open_tab: bool = False) -> None:
        self.rest.acting()
        self.opening_tabs.follow(may_open_tab)

    async def unless_called_off(self, navigation: Awaitable[T]) -> T | None:
        """None if the page asks whether to leave and is told no, after which Playwright would wait in vain."""
        task = asyncio.ensure_future(navigation)
        self._is_staying = False
        try:
            await self._until(lambda: task.done() or self._is_staying, math.inf)
            return None if self._is_staying else task.result()
        finally:
            task.cancel()

    async def let_page_react(self) -> None:
        """Wait for the page's next frame, by which time the requests that the last input started have been reported."""
        if self._visited:
            with contextlib.suppress(Error, TimeoutError):
                await asyncio.wait_for(self._visited[-1].evaluate(_NEXT_FRAME), 1)

    def take_noted_rest(self) -> Activity | None:
        """See `PageRest.take_noted`. It says nothing of a tab that is opening or loading."""
        # Read once, since the browser's thread may close the tab meanwhile.
        page = next(reversed(self._visited), None)
        return self.rest.take_noted(None if self.opening_tabs.count or page in self._loading else page)

    async def _await_navigation(self, page: Page) -> None:
        seconds = self._options.navigation_timeout_ms / 1000
        if self.traffic.is_navigating(page):
            await self._until(lambda: page.is_closed() or not self.traffic.is_navigating(page), seconds)
            self.rest.arrived()
        if self.traffic.is_navigating(page) and not page.is_closed():
            fix = "Check that it is up, or raise navigation_timeout_ms."
            raise OpticsError(Code.FAILED, f"the app did not answer within {seconds:g} s. {fix}")

    async def _await_load(self, page: Page) -> None:
        state = self._options.navigation_wait_until
        with contextlib.suppress(Error):
            if state != "commit":
                # To Playwright a timeout of 0 means no limit, so 1 ms stands for "do not wait".
                await page.wait_for_load_state(state, timeout=self._options.navigation_timeout_ms or 1)
                # Many pages wire their controls only on `load`, but a slow picture is not worth a long wait.
                await page.wait_for_load_state("load", timeout=self._options.settle_timeout_ms or 1)
        if self._chromium and not session_of(page):
            with contextlib.suppress(Error):
                await open_session(page, self.opening_tabs.expect)

    def _opened(self, page: Page) -> None:
        if not page.url:
            # It opened only for a download, and will never show a page.
            self.opening_tabs.drop_one()
            return
        self._loading.add(page)
        self.traffic.arrived(page)
        page.on("close", self._closed)
        page.on("crash", self._crash)
        page.on("download", self._downloading)
        page.on("framenavigated", self._navigated)
        if self.opening_tabs.are_followed:
            self.opening_tabs.drop_one()
            self._driver.notes.append(f"A new tab opened and is now the current one: {shorten(page.url, 200)}")
            self.make_current(page)
        else:
            self._visited.insert(0, page)

    def _downloading(self, _: Download) -> None:
        self.opening_tabs.drop_all()

    def _closed(self, page: Page) -> None:
        self._visited = [other for other in self._visited if other is not page]
        self._loading.discard(page)

    def _crash(self, _: Page) -> None:
        self.crashed = True

    def _navigated(self, frame: Frame) -> None:
        if frame.parent_frame is None:
            self._loading.add(frame.page)
            self.traffic.arrived(frame.page)

    async def _answer(self, dialog: Dialog) -> None:
        if not self.answers_dialogs:
            return
        accept, text = self._driver.take_dialog_answer_of(self._user, dialog.type, dialog.message)
        self._is_staying = dialog.type == "beforeunload" and not accept
        with contextlib.suppress(Error):
            if not accept:
                await dialog.dismiss()
            elif text is None:
                await dialog.accept(dialog.default_value)
            else:
                await dialog.accept(text)

    @staticmethod
    async def _until(condition: Callable[[], bool], seconds: float) -> bool:
        end = time.monotonic() + seconds
        while not condition():
            if time.monotonic() >= end:
                return False
            await asyncio.sleep(0.005)
        return True
