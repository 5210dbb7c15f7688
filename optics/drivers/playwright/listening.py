"""Writing a browser context's requests and console into a test's `BrowserLog`."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary

from playwright.async_api import BrowserContext, ConsoleMessage, Error, Page, Request, Response, WebError

from optics.drivers.playwright.copying import id_of
from optics.drivers.tracing import Asset, BrowserLog, ConsoleLine, Exchange

T = TypeVar("T")

_ASSET_KINDS = ("stylesheet", "image", "font")
_LONGEST_LINE = 10_000
_LARGEST_BODY = 100_000
_LARGEST_ASSET = 3_000_000
_ALL_ASSETS = 100_000_000


class ContextListener:
    def __init__(self) -> None:
        self.log = BrowserLog()
        self._assets: dict[str, Asset] = {}
        self._asset_bytes = 0
        self._exchanges: WeakKeyDictionary[Request, Exchange] = WeakKeyDictionary()
        self._readings: set[asyncio.Task[None]] = set()

    def listen_to(self, context: BrowserContext) -> None:
        context.on("request", _harmless(self._began))
        context.on("response", _harmless(self._answered))
        context.on("requestfinished", _harmless(self._finished))
        context.on("requestfailed", _harmless(self._failed))
        context.on("console", _harmless(self._logged))
        context.on("weberror", _harmless(self._threw))

    def is_navigating(self, page: Page) -> bool:
        unanswered = (exchange for exchange in self._exchanges.values() if exchange.status < 0)
        return any(exchange.kind == "document" and exchange.tab == id_of(page) for exchange in unanswered)

    async def finish_readings(self, seconds: float) -> None:
        if self._readings:
            await asyncio.wait(self._readings, timeout=seconds)

    def end_log(self) -> None:
        """Leave the log to its reader. What comes between two tests goes into one that nobody reads."""
        log, self.log = self.log, BrowserLog()
        log.assets.update(self._assets.copy())

    def _began(self, request: Request) -> None:
        exchange = Exchange(request.method, request.url, request.resource_type, time.time())
        exchange.request_headers = request.headers
        exchange.request_body = (request.post_data_buffer or b"")[:_LARGEST_BODY]
        # A service worker's request has no frame, and nor has a new tab's first one.
        with contextlib.suppress(Error):
            exchange.tab = id_of(request.frame.page)
        self._exchanges[request] = exchange
        self.log.exchanges.append(exchange)

    def _answered(self, response: Response) -> None:
        if exchange := self._exchanges.get(response.request):
            exchange.status = response.status
            exchange.response_headers = response.headers

    def _failed(self, request: Request) -> None:
        if exchange := self._exchanges.pop(request, None):
            exchange.ended = time.time()
            exchange.failure = request.failure

    def _finished(self, request: Request) -> None:
        if exchange := self._exchanges.pop(request, None):
            exchange.ended = time.time()
            reading = asyncio.create_task(self._read(request, exchange))
            self._readings.add(reading)
            reading.add_done_callback(self._readings.discard)

    async def _read(self, request: Request, exchange: Exchange) -> None:
        if exchange.kind == "script":
            return
        # The browser forgets a body when its page is left.
        with contextlib.suppress(Error):
            response = await request.response()
            if response is None:
                return
            content_type = exchange.response_headers.get("content-type", "")
            is_sprite = exchange.kind == "other" and content_type.startswith("image/")
            if exchange.kind in _ASSET_KINDS or is_sprite:
                await self._keep_asset(response, content_type)
                return
            # Only these hold the cookies.
            exchange.request_headers = await request.all_headers()
            exchange.response_headers = await response.all_headers()
            if "json" in content_type:
                exchange.response_body = await _body_up_to(response, _LARGEST_BODY)

    async def _keep_asset(self, response: Response, content_type: str) -> None:
        request = response.request
        while request.redirected_from:
            request = request.redirected_from
        # Style sheets and fonts are read once, but a test may well change an image.
        is_known = request.url in self._assets and request.resource_type != "image"
        if is_known or response.status != 200:
            return
        if body := await _body_up_to(response, _LARGEST_ASSET):
            self._forget_asset(request.url)
            self._assets[request.url] = Asset(request.resource_type, content_type, body)
            self._asset_bytes += len(body)
        while self._asset_bytes > _ALL_ASSETS:
            self._forget_asset(next(iter(self._assets)))

    def _forget_asset(self, url: str) -> None:
        if asset := self._assets.pop(url, None):
            self._asset_bytes -= len(asset.body)

    def _logged(self, message: ConsoleMessage) -> None:
        place = message.location
        text = message.text[:_LONGEST_LINE]
        self.log.console.append(ConsoleLine(time.time(), message.type, text, place["url"], place["lineNumber"]))

    def _threw(self, event: WebError) -> None:
        text = f"Uncaught {event.error.stack or event.error}"
        self.log.console.append(ConsoleLine(time.time(), "error", text[:_LONGEST_LINE]))


def _harmless(handler: Callable[[T], None]) -> Callable[[T], None]:
    """Playwright raises a handler's error from its next call, where it would fail a step."""

    def handle(event: T) -> None:
        with contextlib.suppress(Exception):
            handler(event)

    return handle


async def _body_up_to(response: Response, limit: int) -> bytes:
    """The body, or nothing if it is larger."""
    sizes = await response.request.sizes()
    if sizes["responseBodySize"] > limit:
        return b""
    body = await response.body()
    return body if len(body) <= limit else b""
