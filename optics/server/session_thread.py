"""The thread that runs one client session's requests in order, and the stream of its step events."""

import asyncio
import contextlib
import queue
import sys
import threading
import time
import traceback
import uuid
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, InvalidStateError
from functools import partial
from http import HTTPStatus
from typing import Any, TypeVar

from optics.errors import Code, OpticsError
from optics.results import StepResult
from optics.runner.events import Listener
from optics.server.operations import SessionOperations
from optics.server.project import ServedProject, SessionRequest
from optics.server.replies import RequestError, step_event

T = TypeVar("T")
StepEvent = dict[str, Any]

MOST_WAITING = 100
_MOST_UNREAD_EVENTS = 1000
_HEARTBEAT_SECONDS = 15


class SessionThread(Listener):
    def __init__(self, project: ServedProject, idle_seconds: float, on_end: Callable[["SessionThread"], None]) -> None:
        self.id = str(uuid.uuid4())
        self.ended = False
        self._project = project
        self._idle_seconds = idle_seconds
        self._on_end = on_end
        self._operations: SessionOperations | None = None
        self._jobs: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._waiting: set[Future[Any]] = set()
        self._watchers: list[Callable[[StepEvent | None], object]] = []
        self._last_used = time.monotonic()
        self._closing = threading.Lock()
        # A daemon, so that a step that sleeps for an hour does not keep a stopped server alive.
        threading.Thread(target=self._work, name=f"optics-session-{self.id[:8]}", daemon=True).start()

    async def open(self, session_request: SessionRequest) -> dict[str, Any]:
        def open_session() -> dict[str, Any]:
            run_context = self._project.run_context_for(session_request)
            run_context.listener.listeners.append(self)
            self._operations = SessionOperations(run_context, self._project.pages)
            return self._operations.open()

        return await self._submit(open_session, keeps_alive=True)

    async def do(self, work: Callable[[SessionOperations], T], *, keeps_alive: bool = True) -> T:
        """Run `work` on the session's thread, and return its result.

        Without `keeps_alive`, as for watching the screen, it does not put off the idle timeout.
        """
        if self._operations is None:
            raise self._ended_error()
        return await self._submit(partial(work, self._operations), keeps_alive=keeps_alive)

    async def _submit(self, work: Callable[[], T], *, keeps_alive: bool) -> T:
        if len(self._waiting) >= MOST_WAITING:
            message = f"the session has {MOST_WAITING} requests waiting. Wait for their answers."
            raise RequestError.with_message(Code.FAILED, message, HTTPStatus.TOO_MANY_REQUESTS)
        future: Future[T] = Future()
        self._waiting.add(future)
        future.add_done_callback(self._waiting.discard)
        if self.ended:
            future.cancel()
            raise self._ended_error()
        self._jobs.put(partial(self._run_job, future, work, keeps_alive))
        return await asyncio.wrap_future(future)

    def _run_job(self, future: Future[T], work: Callable[[], T], keeps_alive: bool) -> None:
        if future.done():
            return
        # The future is done already when its client has given up or the session has been stopped.
        with contextlib.suppress(InvalidStateError):
            try:
                result = work()
            except Exception as error:  # noqa: BLE001 - The outer edge: one request's fault must not end the session.
                future.set_exception(self._as_request_error(error))
            else:
                future.set_result(result)
        if keeps_alive:
            self._last_used = time.monotonic()

    def _as_request_error(self, error: Exception) -> RequestError:
        secrets = self._operations.secrets if self._operations else self._project.secrets
        if isinstance(error, RequestError):
            return error
        if isinstance(error, OpticsError):
            return RequestError.of(error, secrets)
        if not self.ended:
            print(secrets.mask("".join(traceback.format_exception(error))), file=sys.stderr)
        message = f"Optics itself failed ({type(error).__name__}). The server's log has the details."
        return RequestError.with_message(Code.FAILED, message, HTTPStatus.INTERNAL_SERVER_ERROR)

    def _work(self) -> None:
        while not self.ended:
            seconds_left = self._last_used + self._idle_seconds - time.monotonic()
            if seconds_left <= 0:
                break
            with contextlib.suppress(queue.Empty):
                job = self._jobs.get(timeout=min(seconds_left, threading.TIMEOUT_MAX))
                job()
        # Call `end` even if it has run before: the earlier call may have come while the browser was still starting.
        self.end()

    def end(self) -> None:
        """End the session, and return once its browser is closed. A step that is running is cut short."""
        self.ended = True
        self._jobs.put(lambda: None)  # Wakes the thread.
        for future in self._waiting.copy():
            with contextlib.suppress(InvalidStateError):
                future.set_exception(self._ended_error())
        self._publish(None)
        with self._closing:
            if self._operations:
                self._operations.close()
        self._on_end(self)

    def _ended_error(self) -> RequestError:
        return RequestError.with_message(Code.NO_DRIVER, "the session has ended. Start another.", HTTPStatus.NOT_FOUND)

    def step_started(self, step: StepResult) -> None:
        if self._watchers:
            self._publish(step_event(step, running=True))

    def step_finished(self, step: StepResult) -> None:
        if self._watchers:
            self._publish(step_event(step, running=False))

    def _publish(self, event: StepEvent | None) -> None:
        for watcher in self._watchers.copy():
            # The watcher's loop may have closed.
            with contextlib.suppress(RuntimeError):
                watcher(event)

    async def events(self) -> AsyncIterator[StepEvent | None]:
        """Yield an event when a step starts and when it ends.

        None is yielded first, as soon as no event can be missed, and later as a heartbeat.
        """
        unread: asyncio.Queue[StepEvent | None] = asyncio.Queue()
        loop = asyncio.get_running_loop()

        def keep(event: StepEvent | None) -> None:
            if unread.qsize() >= _MOST_UNREAD_EVENTS:
                unread.get_nowait()
            unread.put_nowait(event)

        def watcher(event: StepEvent | None) -> None:
            loop.call_soon_threadsafe(keep, event)

        self._watchers.append(watcher)
        try:
            yield None
            while not (self.ended and unread.empty()):
                try:
                    yield await asyncio.wait_for(unread.get(), _HEARTBEAT_SECONDS)
                except TimeoutError:
                    yield None
        finally:
            self._watchers.remove(watcher)
