"""Filming whichever tab is the current one."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Mapping
from typing import Any

from playwright.async_api import Error, Page

from optics.drivers.tracing import FRAMES_A_SECOND, Film

_FRAME_SECONDS = 1 / FRAMES_A_SECOND
_QUALITY = 80
_ANSWER_SECONDS = 1


class Camera:
    """It is made and used on Playwright's thread."""

    def __init__(self, film: Film, current_tab: Callable[[], Page | None]) -> None:
        self._film = film
        self._current_tab = current_tab
        self._tab: Page | None = None
        self._picture: bytes | None = None  # The newest, until it is on the film.
        self._has_picture = asyncio.Event()  # Of the tab that is being filmed.
        self._is_ending = False
        self._filming = asyncio.create_task(self._run())

    async def stop(self, seconds: float) -> None:
        """Wait for the picture of how the test has left the tab. Nothing is added to the film after this."""
        self._is_ending = True
        try:
            await asyncio.wait_for(self._filming, seconds)
        except TimeoutError:
            self._keep_picture()
        await asyncio.wait([asyncio.create_task(self._leave_tab())], timeout=max(seconds, _FRAME_SECONDS))

    async def _run(self) -> None:
        while not self._is_ending:
            await self._follow_current_tab()
            await asyncio.sleep(_FRAME_SECONDS)
            self._keep_picture()
        await self._follow_current_tab()
        if self._tab:
            await self._has_picture.wait()
            await asyncio.sleep(_FRAME_SECONDS)
        self._keep_picture()

    def _keep_picture(self) -> None:
        picture, self._picture = self._picture, None
        if picture:
            self._film.add(time.time(), picture)

    async def _follow_current_tab(self) -> None:
        tab = self._current_tab()
        if tab is self._tab:
            return
        await self._leave_tab()
        self._tab = tab
        self._has_picture.clear()
        if tab:
            with contextlib.suppress(Error):
                await tab.screencast.start(on_frame=self._received, quality=_QUALITY, size=tab.viewport_size)

    async def _leave_tab(self) -> None:
        if self._tab:
            with contextlib.suppress(Error, TimeoutError):
                await asyncio.wait_for(self._tab.screencast.stop(), _ANSWER_SECONDS)

    def _received(self, frame: Mapping[str, Any]) -> None:
        self._picture = frame["data"]
        self._has_picture.set()
