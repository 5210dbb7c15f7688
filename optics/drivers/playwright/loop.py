"""Playwright's event loop, on a thread of its own.

The caller's thread then stays free to take a signal or to give up on a page that hangs, and dialogs and new tabs are
handled even while a step sleeps.
"""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


class Loop:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        # Ignore unhandled errors. They come from abandoned calls, which fail later when the browser closes.
        self._loop.set_exception_handler(lambda *_: None)
        self._thread = threading.Thread(target=self._loop.run_forever, name="optics-playwright", daemon=True)
        self._thread.start()

    def begin(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def run(self, work: Coroutine[Any, Any, T], seconds: float) -> T:
        """Raises TimeoutError when the work takes longer."""
        future = self.begin(work)
        try:
            return future.result(seconds)
        finally:
            future.cancel()

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join(1)
