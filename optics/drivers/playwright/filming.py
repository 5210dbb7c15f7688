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
# A screencast that is started while its tab changes pages gives neither a picture nor an error, so it is started again.
_FIRST_PICTURE_SECONDS = 0.3


class Camera:
    """It is made and used on Playwright's thread."""

    def __init__(self, film: Film, current_tab: Callable[[], Page | None]) -> None:
        self._film = film
        self._current_tab = current_tab
        self._tab: Page | None = None
        self._picture: bytes | None = None  # The newest, until it is on the film.
        self._restart_at: float | None = None  # None once the tab has given a picture.
        self._is_ending = False
        self._filming = asyncio.create_task(self._run())

    async def stop(self, seconds: float) -> None:
        """Wait for the picture of how the test has left the tab. Nothing is added to the film after this."""
        self._is_ending = True
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._filming, seconds)
        self._keep_picture()
        await asyncio.wait([asyncio.create_task(self._leave_tab())], timeout=max(seconds, _FRAME_SECONDS))

    async def _run(self) -> None:
        while True:
            is_last = self._is_ending
            await self._follow_current_tab()
            await asyncio.sleep(_FRAME_SECONDS)
            self._keep_picture()
            if is_last and self._restart_at is None:
                return

    def _keep_picture(self) -> None:
        picture, self._picture = self._picture, None
        if picture:
            self._film.add(time.time(), picture)

    async def _follow_current_tab(self) -> None:
        tab = self._current_tab()
        is_stuck = self._restart_at is not None and time.monotonic() > self._restart_at
        if tab is self._tab and not is_stuck:
            return
        await self._leave_tab()
        self._tab = tab
        self._restart_at = None
        if tab:
            self._restart_at = time.monotonic() + _FIRST_PICTURE_SECONDS
            with contextlib.suppress(Error):
                await tab.screencast.start(on_frame=self._received, quality=_QUALITY, size=tab.viewport_size)

    async def _leave_tab(self) -> None:
        if self._tab:
            with contextlib.suppress(Error):
                await self._tab.screencast.stop()

    def _received(self, frame: Mapping[str, Any]) -> None:
        self._picture = frame["data"]
        self._restart_at = None
