"""Seeing the requests of each user's browser context, and holding or answering them."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from playwright.async_api import Browser, BrowserContext, Error, Request, Route

from optics.drivers.access import Access
from optics.drivers.mocks import Mock
from optics.drivers.network import READING_METHODS, REFUSED_STATUS, Carrier, Decision, Judge, SentRequest
from optics.drivers.playwright.whole_browser import WholeBrowser, empty_memory_caches
from optics.drivers.web.request_log import (
    ASK_AGAIN_SECONDS,
    HAS_SERVICE_WORKER,
    HAS_SHARED_WORKER,
    LONGEST_BODY,
    PAST_WORKER,
    RequestLog,
)

_CALLS = ("fetch", "xhr")


class PlaywrightNetwork(RequestLog):
    def __init__(self, ignored: Sequence[str], run: Callable[[Coroutine[Any, Any, Any]], Any]) -> None:
        """`run` runs a coroutine on Playwright's thread."""
        super().__init__(ignored)
        self._run = run
        self._contexts: dict[str, BrowserContext] = {}  # By user.
        self._routed: set[BrowserContext] = set()
        self._judge: Judge | None = None
        self._is_chromium = False
        self._has_redirect_passed_mock = False
        self._whole_browser: WholeBrowser | None = None
        self._logged: WeakKeyDictionary[Request, SentRequest] = WeakKeyDictionary()

    async def watch_browser(self, browser: Browser, access: Access) -> None:
        """For a Chromium that no other program uses, before it has a context."""
        self._whole_browser = WholeBrowser(await browser.new_browser_cdp_session(), self, access)
        await self._whole_browser.intercept(for_mocks=False)

    async def watch(self, context: BrowserContext, user: str, *, is_chromium: bool) -> None:
        self._contexts[user] = context
        self._is_chromium = is_chromium

        def began(request: Request) -> None:
            self._log(request, user)

        context.on("request", began)
        context.on("response", lambda response: self._log(response.request, user).conclude())
        context.on("requestfailed", lambda request: self._log(request, user).conclude(request.failure or ""))
        await context.expose_function("__opticsTell", lambda written: self.take_written_note(written, user))
        await self._intercept_as_needed()

    def forget_context(self, user: str) -> None:
        self._routed.discard(self._contexts.pop(user))
        if not self._contexts:
            self._judge = None

    @property
    def can_hold(self) -> bool:
        context = self._contexts.get(self.user)
        return context is not None and not self._slips_past_routes(context)

    def hold(self, judge: Judge | None) -> None:
        if self._contexts:
            self._judge = judge
            self._run(self._intercept_as_needed())

    def obstacle_to_mocks(self) -> str:
        if self._whole_browser:
            return ""
        if self._has_redirect_passed_mock:
            return "one has followed a redirect, which this browser lets through. Mock the address that redirects"
        for context in self._contexts.values():
            if self._slips_past_routes(context):
                return PAST_WORKER.format("service")
            if self._run(_is_true_in_any_tab(context, HAS_SHARED_WORKER)):
                return PAST_WORKER.format("shared")
        return ""

    def mock(self, mocks: Sequence[Mock]) -> None:
        super().mock(mocks)
        self._has_redirect_passed_mock = False
        self._run(self._intercept_as_needed())
        if self._whole_browser and any(not mock.has_ended for mock in mocks):
            for context in self._contexts.values():
                self._run(empty_memory_caches(context))

    async def _intercept_as_needed(self) -> None:
        """A route switches the cache off and allows every preflight, so it is there only while it is needed."""
        if self._whole_browser:
            await self._whole_browser.intercept(for_mocks=bool(self._mocks))
        is_needed = self._judge or (self._mocks and not self._whole_browser)
        for user, context in self._contexts.items():
            if is_needed and context not in self._routed:
                self._routed.add(context)
                await context.route("**/*", partial(self._route, user))
            elif context in self._routed and not is_needed:
                self._routed.discard(context)
                await context.unroute("**/*")

    def _slips_past_routes(self, context: BrowserContext) -> bool:
        # Only in Chromium does Playwright route the requests that pass through a service worker.
        return not self._is_chromium and self._run(_is_true_in_any_tab(context, HAS_SERVICE_WORKER))

    def _log(self, request: Request, user: str) -> SentRequest:
        """The request's entry, which is made at the first call."""
        if request in self._logged:
            return self._logged[request]
        sent = SentRequest(request.method, request.url, _carrier_of(request), time.time(), _page_url_of(request))
        sent.user = user
        sent.awaits_answer = True
        if request.method not in READING_METHODS:
            sent.read_headers(request.headers)
            sent.body = (request.post_data_buffer or b"")[:LONGEST_BODY].decode(errors="replace")
        if request.redirected_from and self.mock_for(sent.method, sent.url):
            self._has_redirect_passed_mock = True
        self._logged[request] = sent
        self.add(sent)
        return sent

    async def _route(self, user: str, route: Route, request: Request) -> None:
        sent = self._log(request, user)
        while (decision := self.decide(sent, self._judge)) is Decision.ASK_AGAIN:
            await asyncio.sleep(ASK_AGAIN_SECONDS)
        # The page or the whole browser may close while a request is held.
        with contextlib.suppress(Error):
            if decision is Decision.SEND:
                await self._send(route, sent)
            elif request.is_navigation_request():
                # A browser stays on its page when the answer has no content.
                await route.fulfill(status=204)
            elif decision is Decision.REFUSE:
                await route.fulfill(status=REFUSED_STATUS)
            else:
                await route.abort("aborted")

    async def _send(self, route: Route, sent: SentRequest) -> None:
        mock = self.mock_answering(sent)
        if mock is None:
            await route.continue_()
            return
        asked_at = mock.take_on(sent.url)
        while not mock.is_due(asked_at):
            await asyncio.sleep(ASK_AGAIN_SECONDS)
        answer = mock.answer(sent.url, route.request.headers.get("origin", ""))
        await route.fulfill(status=answer.status, headers=answer.headers, body=answer.body.encode(errors="replace"))


async def _is_true_in_any_tab(context: BrowserContext, expression: str) -> bool:
    for page in context.pages:
        with contextlib.suppress(Error):
            if await page.evaluate(expression):
                return True
    return False


def _carrier_of(request: Request) -> Carrier:
    if request.redirected_from:
        return Carrier.OTHER
    if request.is_navigation_request():
        return Carrier.OTHER if _fills_new_frame(request) else Carrier.NAVIGATION
    if request.resource_type == "ping":
        return Carrier.BEACON
    if request.resource_type in _CALLS or request.method not in READING_METHODS:
        return Carrier.CALL
    return Carrier.OTHER


def _fills_new_frame(request: Request) -> bool:
    """Whether it only loads a frame that the page has added, which leaves no page behind."""
    try:
        frame = request.frame
    except Error:
        return False
    return request.method == "GET" and frame.parent_frame is not None and frame.url in ("", "about:blank")


def _page_url_of(request: Request) -> str:
    try:
        return request.frame.page.url
    except Error:
        # A service worker's request, or a new tab's first one.
        return ""
