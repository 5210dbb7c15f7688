"""Gathering a test's trace and video, across its browser contexts.

Playwright's own tracing is not used. It writes every secret to disk, copies the page twice for each of the many calls
by which Optics reads it, and has nothing to give once the browser has crashed.
"""

import asyncio
import contextlib
import time
from collections.abc import Callable, Coroutine
from typing import Any

from playwright.async_api import BrowserContext, Error, Page

from optics.drivers.playwright.copying import copy_frames, id_of
from optics.drivers.playwright.filming import Camera
from optics.drivers.playwright.listening import ContextListener
from optics.drivers.tracing import BrowserLog, Film, TabCopy, Tracer
from optics.drivers.web.tree import Handle
from optics.screen import Node

_COPY_SECONDS = 5
# A longer wait for the next page would add to the time that the test allows the app.
_COPY_SECONDS_WHILE_NAVIGATING = 0.3
_READING_SECONDS = 0.5


class PlaywrightTracer(Tracer):
    can_record = True

    def __init__(self, run: Callable[[Coroutine[Any, Any, Any]], Any], current_tab: Callable[[], Page | None]) -> None:
        """`run` runs a coroutine on Playwright's thread."""
        self._run = run
        self._current_tab = current_tab
        self._contexts: list[BrowserContext] = []
        self._listener: ContextListener | None = None  # From the first traced test on.
        self._camera: Camera | None = None

    async def watch(self, context: BrowserContext) -> None:
        """Called for each new context, before it has a tab."""
        self._contexts.append(context)
        if self._listener:
            self._listener.listen_to(context)

    async def release(self, context: BrowserContext) -> None:
        """Called before a context is closed."""
        self._contexts = [other for other in self._contexts if other is not context]
        if self._listener:
            await self._listener.finish_readings(_READING_SECONDS)

    def start(self, log: BrowserLog | None, film: Film | None) -> None:
        async def start() -> None:
            if log:
                self._listening().log = log
            if film is not None:
                self._camera = Camera(film, self._current_tab)

        self._run(start())

    def _listening(self) -> ContextListener:
        if self._listener is None:
            self._listener = ContextListener()
            for context in self._contexts:
                self._listener.listen_to(context)
        return self._listener

    def copy_tab(self, target: Node | None = None) -> TabCopy | None:
        handle = target.handle if target and isinstance(target.handle, Handle) else None
        copied: TabCopy | None = self._run(self._copy_tab(handle))
        return copied

    async def _copy_tab(self, target: Handle | None) -> TabCopy | None:
        page = self._current_tab()
        if page is None:
            return None
        copying = asyncio.create_task(copy_frames(page, target))
        await asyncio.wait([copying], timeout=_COPY_SECONDS_WHILE_NAVIGATING)
        seconds = 0 if self._listening().is_navigating(page) else _COPY_SECONDS
        with contextlib.suppress(Error, TimeoutError):
            frames = await asyncio.wait_for(copying, seconds)
            return TabCopy(id_of(page), time.time(), frames)
        return None

    def stop(self, seconds: float) -> None:
        camera, self._camera = self._camera, None

        async def stop() -> None:
            if self._listener:
                await self._listener.finish_readings(min(seconds, _READING_SECONDS))
            if camera:
                await camera.stop(seconds)

        try:
            self._run(stop())
        finally:
            if self._listener:
                self._listener.end_log()
