"""The sessions of one server."""

import asyncio
import threading
from http import HTTPStatus
from typing import Any

from optics.errors import Code
from optics.server.hosted import Hosted
from optics.server.replies import Rejection
from optics.server.served import Served, Wishes
from optics.words import plural, shorten

LARGEST_BODY = 10 * 1024 * 1024


class Pool:
    def __init__(self, served: Served, most_sessions: int, idle_seconds: float) -> None:
        self._served, self._most, self._idle_seconds = served, most_sessions, idle_seconds
        self._sessions: dict[str, Hosted] = {}
        self._closed = False

    async def start(self, wishes: Wishes) -> dict[str, Any]:
        if self._closed or len(self._sessions) >= self._most:
            message = (
                f"the server is at its limit of {plural(self._most, 'session')}. Stop one, or raise --max-sessions."
            )
            raise Rejection.saying(Code.DRIVER_DID_NOT_START, message, HTTPStatus.TOO_MANY_REQUESTS)
        hosted = Hosted(self._served, self._idle_seconds, self._forget)
        self._sessions[hosted.id] = hosted
        try:
            return {"session_id": hosted.id, **await hosted.open(wishes), "status": "created"}
        except BaseException:
            self._forget(hosted)
            threading.Thread(target=hosted.end).start()
            raise

    def find(self, session_id: str) -> Hosted:
        hosted = self._sessions.get(session_id)
        if hosted and not hosted.ended:
            return hosted
        why = f"A session ends after {self._idle_seconds:g} s without a request. Start another."
        raise Rejection.saying(
            Code.NO_DRIVER, f"there is no session '{shorten(session_id)}'. {why}", HTTPStatus.NOT_FOUND
        )

    async def stop(self, session_id: str) -> dict[str, str]:
        await asyncio.to_thread(self.find(session_id).end)
        return {"status": "terminated"}

    def close(self) -> None:
        """Close every browser, side by side."""
        self._closed = True
        endings = [threading.Thread(target=hosted.end) for hosted in self._sessions.copy().values()]
        for ending in endings:
            ending.start()
        for ending in endings:
            ending.join()

    def _forget(self, hosted: Hosted) -> None:
        self._sessions.pop(hosted.id, None)
