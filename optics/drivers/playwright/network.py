"""Seeing a browser context's requests, and holding them back with `context.route`."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Coroutine, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from playwright.async_api import BrowserContext, Error, Request, Route

from optics.drivers.network import READING_METHODS, REFUSED_STATUS, Carrier, Decision, Judge, SentRequest
from optics.drivers.web.request_log import ASK_AGAIN_SECONDS, LONGEST_BODY, RequestLog, is_judged

_CALLS = ("fetch", "xhr")


class PlaywrightNetwork(RequestLog):
    def __init__(self, ignored: Sequence[str], run: Callable[[Coroutine[Any, Any, Any]], Any]) -> None:
        """`run` runs a coroutine on Playwright's thread."""
        super().__init__(ignored)
        self._run = run
        self._context: BrowserContext | None = None
        self._judge: Judge | None = None
        self._is_chromium = False
        self._logged: WeakKeyDictionary[Request, SentRequest] = WeakKeyDictionary()

    async def watch(self, context: BrowserContext, *, is_chromium: bool) -> None:
        self._context = context
        self._is_chromium = is_chromium
        context.on("request", self._began)
        await context.expose_function("__opticsTell", self.take_written_note)

    def forget_context(self) -> None:
        self._context = self._judge = None

    @property
    def can_hold(self) -> bool:
        if self._context is None:
            return False
        # Only in Chromium does Playwright route the requests that pass through a service worker.
        return self._is_chromium or not self._run(self._has_service_worker(self._context))

    def hold(self, judge: Judge | None) -> None:
        was_holding = self._judge is not None
        context = self._context
        if context is None:
            return
        self._judge = judge
        # A route switches the browser's cache off, so it is there only while it is needed.
        if judge and not was_holding:
            self._run(context.route("**/*", self._route))
        elif was_holding and not judge:
            self._run(context.unroute("**/*", self._route))

    @staticmethod
    async def _has_service_worker(context: BrowserContext) -> bool:
        for page in context.pages:
            with contextlib.suppress(Error):
                if await page.evaluate("!!navigator.serviceWorker?.controller"):
                    return True
        return False

    def _began(self, request: Request) -> None:
        self._log(request)

    def _log(self, request: Request) -> SentRequest | None:
        """The request's entry, which is made at the first call. None if it is of no account, as a picture is."""
        if request in self._logged:
            return self._logged[request]
        carrier = _carrier_of(request)
        if carrier is None or request.redirected_from or self.is_ignored(request.url):
            return None
        sent = SentRequest(request.method, request.url, carrier, time.time(), _page_url_of(request))
        if request.method not in READING_METHODS:
            sent.read_headers(request.headers)
            sent.body = (request.post_data_buffer or b"")[:LONGEST_BODY].decode(errors="replace")
        self._logged[request] = sent
        self.add(sent)
        return sent

    async def _route(self, route: Route) -> None:
        sent = self._log(route.request)
        decision = await self._decide(sent) if sent else Decision.SEND
        # The page or the whole browser may close while a request is held.
        with contextlib.suppress(Error):
            if decision is Decision.SEND:
                await route.continue_()
            elif route.request.is_navigation_request():
                # A browser stays on its page when the answer has no content.
                await route.fulfill(status=204)
            elif decision is Decision.REFUSE:
                await route.fulfill(status=REFUSED_STATUS)
            else:
                await route.abort("aborted")

    async def _decide(self, sent: SentRequest) -> Decision:
        judge = self._judge
        if judge is None or not is_judged(sent):
            return Decision.SEND
        while (decision := self.decide(sent, judge)) is Decision.ASK_AGAIN:
            await asyncio.sleep(ASK_AGAIN_SECONDS)
        return decision


def _carrier_of(request: Request) -> Carrier | None:
    if request.is_navigation_request():
        return None if _fills_new_frame(request) else Carrier.NAVIGATION
    if request.resource_type == "ping":
        return Carrier.BEACON
    if request.resource_type in _CALLS or request.method not in READING_METHODS:
        return Carrier.CALL
    return None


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
