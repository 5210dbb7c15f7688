"""Playwright's traces and videos, for each test and across its browser contexts."""

from collections.abc import Callable, Coroutine
from typing import Any

from playwright.async_api import BrowserContext, Page

from optics.drivers.tracing import Tracer


class PlaywrightTracer(Tracer):
    def __init__(self, run: Callable[[Coroutine[Any, Any, Any]], Any], current_tab: Callable[[], Page | None]) -> None:
        """`run` runs a coroutine on Playwright's thread."""
        self._run = run
        self._current_tab = current_tab

    async def watch(self, context: BrowserContext) -> None:
        """Called for each new context, before it has a tab."""

    async def release(self, context: BrowserContext) -> None:
        """Called before a context is closed."""
