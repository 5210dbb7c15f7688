"""Intercepting for the whole of a Chromium, for mocks and for the headers that only some sites may get."""

import asyncio
import contextlib
from typing import Any

from playwright.async_api import BrowserContext, CDPSession, Error

from optics.drivers.access import Access
from optics.drivers.web.devtools_requests import EMPTYING_MEMORY_CACHE, PAUSED, DevToolsRequests
from optics.drivers.web.request_log import RequestLog

# Only a page that was opened while something was intercepted can be intercepted later, so this stands for "nothing".
_NO_ADDRESS = "optics:nothing"


class WholeBrowser:
    def __init__(self, session: CDPSession, log: RequestLog, access: Access) -> None:
        self._session = session
        self._access = access
        self._loop = asyncio.get_running_loop()
        self._pattern = ""
        requests = DevToolsRequests(self._send, log, access)
        session.on(PAUSED, lambda event: requests.take_event(PAUSED, event))

    async def intercept(self, *, for_mocks: bool) -> None:
        pattern = "http*" if for_mocks or self._access.secret_headers else _NO_ADDRESS
        if pattern != self._pattern:
            self._pattern = pattern
            await self._session.send("Fetch.enable", {"patterns": [{"urlPattern": pattern}]})

    def _send(self, method: str, **parameters: Any) -> None:
        asyncio.run_coroutine_threadsafe(self._session.send(method, parameters), self._loop)


async def empty_memory_caches(context: BrowserContext) -> None:
    for page in context.pages:
        # The tab may close meanwhile.
        with contextlib.suppress(Error):
            session = await context.new_cdp_session(page)
            for method, parameters in EMPTYING_MEMORY_CACHE:
                await session.send(method, parameters)
            await session.detach()
