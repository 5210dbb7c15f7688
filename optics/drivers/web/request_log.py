"""A browser's requests, joined with what `origins.js` tells of where each came from."""

import re
import time
from collections import deque
from collections.abc import Sequence
from itertools import islice
from typing import Any

from optics.drivers.network import Carrier, Network, SentRequest

LONGEST_BODY = 200_000
_MOST_REQUESTS = 2000
# The page's note and the browser's report of one request come this close together, in either order.
_JOIN_SECONDS = 2
_MOST_UNJOINED = 50
_CARRIERS = {"call": Carrier.CALL, "beacon": Carrier.BEACON, "form": Carrier.NAVIGATION, "socket": Carrier.SOCKET}

Note = dict[str, Any]


def glob_pattern(glob: str) -> re.Pattern[str]:
    """The pattern for an entry of `ignore_requests`, in which only `*` is special."""
    return re.compile(re.escape(glob).replace(r"\*", ".*"), re.DOTALL)


class RequestLog(Network):
    """A driver's thread adds to it while the test's thread reads it."""

    def __init__(self, ignored: Sequence[str]) -> None:
        self._ignored = [glob_pattern(glob) for glob in ignored]
        self._requests: deque[SentRequest] = deque(maxlen=_MOST_REQUESTS)
        self._notes: deque[tuple[float, Note]] = deque(maxlen=_MOST_UNJOINED)
        self._noted: set[SentRequest] = set()

    def requests(self) -> list[SentRequest]:
        return list(self._requests.copy())

    def is_ignored(self, url: str) -> bool:
        return any(pattern.fullmatch(url) for pattern in self._ignored)

    def compare_clocks(self, page_milliseconds: float, asked_at: float) -> None:
        """Allow for a browser on another machine. The page read its clock between `asked_at` and now."""
        page_time, now = page_milliseconds / 1000, time.time()
        is_in_step = asked_at - 0.002 <= page_time <= now + 0.002
        self.clock_lead = 0 if is_in_step else page_time - (asked_at + now) / 2

    def add(self, request: SentRequest) -> None:
        """Add a request that the browser has reported."""
        if len(self._requests) == _MOST_REQUESTS:
            self._noted.discard(self._requests[0])
        self._requests.append(request)
        # A note may serve twice, since a service worker sends the page's request again.
        for told_at, note in reversed(self._notes):
            if _is_about(note, request) and request.sent_at - told_at < _JOIN_SECONDS:
                self._join(request, note)
                return

    def take_note(self, note: Note) -> None:
        """Take what the page has told of a request that the browser reports too."""
        if note["carrier"] == "socket":
            self.add_from_note(note)
            return
        now = time.time()
        self._notes.append((now, note))
        for request in islice(reversed(self._requests), _MOST_UNJOINED):
            if _is_about(note, request) and request not in self._noted and now - request.sent_at < _JOIN_SECONDS:
                self._join(request, note)

    def add_from_note(self, note: Note) -> None:
        """Add a request that only the page tells of."""
        if self.is_ignored(note["url"]):
            return
        sent_at = self.our_time(note["sentAt"])
        request = SentRequest(note["method"], note["url"], _CARRIERS[note["carrier"]], sent_at)
        self.add(request)
        self._join(request, note)

    def has_note(self, request: SentRequest) -> bool:
        return request in self._noted

    def _join(self, request: SentRequest, note: Note) -> None:
        self._noted.add(request)
        origin = note["origin"]
        request.is_own = origin == 0
        request.input_at = self.our_time(origin) if origin else None
        request.page_url = request.page_url or note["page"]
        request.body = request.body or note.get("body", "")
        request.fields = tuple((name, value) for name, value in note.get("fields", ()))
        if note["carrier"] == "beacon":
            request.carrier = Carrier.BEACON


def _is_about(note: Note, request: SentRequest) -> bool:
    return bool(note["method"] == request.method and note["url"] == request.url.partition("#")[0])
