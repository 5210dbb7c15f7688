"""The pool of a server's sessions: starting, finding and stopping them."""

import asyncio
import threading
from http import HTTPStatus
from typing import Any

from optics.errors import Code
from optics.server.project import ServedProject, SessionRequest
from optics.server.replies import RequestError
from optics.server.session_thread import SessionThread
from optics.words import plural, shorten

LARGEST_BODY = 10 * 1024 * 1024


class SessionPool:
    def __init__(self, served: ServedProject, most_sessions: int, idle_seconds: float) -> None:
        self._project = served
        self._most_sessions = most_sessions
        self._idle_seconds = idle_seconds
        self._sessions: dict[str, SessionThread] = {}
        self._closed = False

    async def start(self, session_request: SessionRequest) -> dict[str, Any]:
        if self._closed or len(self._sessions) >= self._most_sessions:
            limit = plural(self._most_sessions, "session")
            message = f"the server is at its limit of {limit}. Stop one, or raise --max-sessions."
            raise RequestError.with_message(Code.DRIVER_DID_NOT_START, message, HTTPStatus.TOO_MANY_REQUESTS)
        session_thread = SessionThread(self._project, self._idle_seconds, self._forget)
        self._sessions[session_thread.id] = session_thread
        try:
            details = await session_thread.open(session_request)
            return {"session_id": session_thread.id, **details, "status": "created"}
        except BaseException:
            self._forget(session_thread)
            threading.Thread(target=session_thread.end).start()
            raise

    def find(self, session_id: str) -> SessionThread:
        session_thread = self._sessions.get(session_id)
        if session_thread and not session_thread.ended:
            return session_thread
        why = f"A session ends after {self._idle_seconds:g} s without a request. Start another."
        raise RequestError.with_message(
            Code.NO_DRIVER, f"there is no session '{shorten(session_id)}'. {why}", HTTPStatus.NOT_FOUND
        )

    async def stop(self, session_id: str) -> dict[str, str]:
        await asyncio.to_thread(self.find(session_id).end)
        return {"status": "terminated"}

    def close(self) -> None:
        """Close every browser, in parallel."""
        self._closed = True
        closers = [threading.Thread(target=session_thread.end) for session_thread in self._sessions.copy().values()]
        for closer in closers:
            closer.start()
        for closer in closers:
            closer.join()

    def _forget(self, session_thread: SessionThread) -> None:
        self._sessions.pop(session_thread.id, None)
