"""A browser's requests, joined with what `origins.js` tells of where each came from."""

import contextlib
import json
import re
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from optics.drivers.network import READING_METHODS, Carrier, Decision, Judge, Network, SentRequest

LONGEST_BODY = 200_000
ASK_AGAIN_SECONDS = 0.01
# Any script of the page can hand in a note.
UNREADABLE_NOTE = (ValueError, KeyError, TypeError)
_MOST_REQUESTS = 2000
_NOTE_SECONDS = 0.15
_REPORT_SECONDS = 0.5
_CLOCK_ERROR = 0.05
# The page's note and the browser's report of one request come this close together, in either order.
_JOIN_SECONDS = 2
_MOST_UNJOINED = 50
_CARRIERS = {"call": Carrier.CALL, "beacon": Carrier.BEACON, "form": Carrier.NAVIGATION, "socket": Carrier.SOCKET}

Note = dict[str, Any]


@dataclass
class _ToldNote:
    note: Note
    at: float
    is_used: bool = False


def is_judged(request: SentRequest) -> bool:
    return request.method not in READING_METHODS or request.carrier is Carrier.NAVIGATION


def glob_pattern(glob: str) -> re.Pattern[str]:
    """The pattern for an entry of `ignore_requests`, in which only `*` is special."""
    return re.compile(re.escape(glob).replace(r"\*", ".*"), re.DOTALL)


class RequestLog(Network):
    """A driver's thread adds to it while the test's thread reads it."""

    def __init__(self, ignored: Sequence[str]) -> None:
        self._ignored = [glob_pattern(glob) for glob in ignored]
        self._requests: deque[SentRequest] = deque(maxlen=_MOST_REQUESTS)
        self._notes: deque[_ToldNote] = deque(maxlen=_MOST_UNJOINED)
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
        self._append(request)
        recent = [told for told in self._notes if request.sent_at - told.at < _JOIN_SECONDS]
        fitting = [told for told in recent if _is_about(told.note, request)]
        # Requests to one address, such as GraphQL's, are reported in the order of their notes.
        if unused := next((told for told in fitting if not told.is_used), None):
            unused.is_used = True
            self._join(request, unused.note)
        elif fitting and request.carrier is not Carrier.NAVIGATION:
            # A service worker sends the page's request again. Or its own note is still to come, and replaces this.
            self._describe(request, fitting[-1].note)

    def take_written_note(self, written: str) -> None:
        """Take what the page has told, as JSON, of a request that the browser reports too."""
        with contextlib.suppress(*UNREADABLE_NOTE):
            self._take_note(json.loads(written))

    def _take_note(self, note: Note) -> None:
        if note["carrier"] == "socket":
            self.add_from_note(note)
            return
        # This raises for a note that is not whole, before it is kept.
        noted = self._request_of(note)
        if self.is_ignored(noted.url):
            return
        told = _ToldNote(note, time.time())
        earliest = max(noted.sent_at - _CLOCK_ERROR, told.at - _JOIN_SECONDS)
        latest_requests = list(islice(reversed(self._requests), _MOST_UNJOINED))
        for request in reversed(latest_requests):
            if _is_about(note, request) and request not in self._noted and request.sent_at >= earliest:
                told.is_used = True
                self._join(request, note)
                break
        self._notes.append(told)

    def add_from_note(self, note: Note) -> None:
        """Add a request that only the page tells of."""
        if not self.is_ignored(note["url"]):
            request = self._request_of(note)
            self._join(request, note)
            self._append(request)

    def awaits_note(self, request: SentRequest) -> bool:
        """Whether it is a write whose note may still come."""
        is_recent = time.time() - request.sent_at < _NOTE_SECONDS
        return is_recent and request.method not in READING_METHODS and request not in self._noted

    def awaits_write(self) -> bool:
        """Whether the page has just told of a write that the browser has yet to report."""
        unused = [told for told in self._notes.copy() if not told.is_used and time.time() - told.at < _REPORT_SECONDS]
        return any(told.note["method"] not in READING_METHODS for told in unused)

    def decide(self, request: SentRequest, judge: Judge) -> Decision:
        """Put a held request to the judge, once its note has had time to come."""
        decision = Decision.ASK_AGAIN if self.awaits_note(request) else judge(request)
        request.was_stopped = decision in (Decision.STOP, Decision.REFUSE)
        return decision

    def _append(self, request: SentRequest) -> None:
        if len(self._requests) == _MOST_REQUESTS:
            self._noted.discard(self._requests[0])
        self._requests.append(request)

    def _request_of(self, note: Note) -> SentRequest:
        request = SentRequest(note["method"], note["url"], _CARRIERS[note["carrier"]], self.our_time(note["sentAt"]))
        self._describe(request, note)
        return request

    def _join(self, request: SentRequest, note: Note) -> None:
        self._describe(request, note)
        if not request.body:
            request.body = note.get("body", "")
        self._noted.add(request)

    def _describe(self, request: SentRequest, note: Note) -> None:
        origin = note["origin"]
        request.is_own = origin == 0
        request.input_at = self.our_time(origin) if origin else None
        request.page_url = request.page_url or note["page"]
        request.fields = tuple((name, value) for name, value in note.get("fields", ()))
        if note["carrier"] == "beacon":
            request.carrier = Carrier.BEACON


def _is_about(note: Note, request: SentRequest) -> bool:
    return bool(note["method"] == request.method and note["url"] == request.url.partition("#")[0])
