"""A browser's requests, joined with what `origins.js` tells of where each came from."""

import contextlib
import json
import math
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakSet

from optics.drivers.mocks import Mock, glob_pattern
from optics.drivers.network import (
    EARLIEST_INPUT,
    READING_METHODS,
    Carrier,
    Decision,
    Judge,
    Network,
    SentRequest,
    WriteMock,
    step_input,
)

LONGEST_BODY = 200_000
ASK_AGAIN_SECONDS = 0.01
HAS_SERVICE_WORKER = "!!navigator.serviceWorker?.controller"
HAS_SHARED_WORKER = "window.__opticsRecord?.workerScripts.size > 0"
PAST_WORKER = "the page has a {} worker, whose requests this browser lets through. Use Chromium on this machine"
# Any script of the page can hand in a note.
UNREADABLE_NOTE = (ValueError, KeyError, TypeError)
_MOST_REQUESTS = 2000
_MOST_OF_A_TEST = 20_000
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
    request: SentRequest | None = None  # The one that it was joined with.


def await_turn(mock: Mock, url: str, is_cut_short: Callable[[], bool] = lambda: False) -> None:
    """Give the request to the mock, and wait out its delay."""
    asked_at = mock.take_on(url)
    while not (mock.is_due(asked_at) or is_cut_short()):
        time.sleep(ASK_AGAIN_SECONDS)


class RequestLog(Network):
    """A driver's thread adds to it while the test's thread reads it."""

    def __init__(self, ignored: Sequence[str]) -> None:
        self._ignored = [glob_pattern(glob) for glob in ignored]
        self._requests: deque[SentRequest] = deque(maxlen=_MOST_REQUESTS)
        self._of_test: deque[SentRequest] = deque(maxlen=_MOST_OF_A_TEST)
        self._test_began = 0.0
        self._mocks: Sequence[Mock] = ()
        self._joinable: deque[SentRequest] = deque(maxlen=_MOST_UNJOINED)
        self._notes: deque[_ToldNote] = deque(maxlen=_MOST_UNJOINED)
        self._noted: WeakSet[SentRequest] = WeakSet()

    def requests(self) -> list[SentRequest]:
        return list(self._requests.copy())

    def begin_test(self) -> None:
        self._test_began = time.time()
        self._of_test.clear()

    def requests_of_test(self) -> list[SentRequest]:
        gone_out = [sent for sent in self._of_test.copy() if not sent.was_stopped and not sent.is_undecided]
        # A request's note tells whether an earlier test has caused it.
        return [sent for sent in gone_out if not self.awaits_note(sent) and not self._is_left_over(sent)]

    def _is_left_over(self, request: SentRequest) -> bool:
        """Whether it is an earlier test's, which a timer may send much later."""
        return (request.step_input_at or request.sent_at) < self._test_began

    def mock(self, mocks: Sequence[Mock]) -> None:
        self._mocks = tuple(mocks)

    def delayed_addresses(self) -> list[str]:
        return [url for mock in self._mocks for url in mock.delayed_addresses()]

    def has_mock_for(self, method: str, url: str) -> bool:
        """Whether `mock_answering` may give one, depending on what the request holds and where it came from."""
        return bool(self._write_mocks_for(method, url)) or self.mock_for(method, url, EARLIEST_INPUT + 1) is not None

    def await_origin(self, request: SentRequest) -> None:
        """Tell a request that has just been intercepted where it came from, going by the page's note."""
        while time.time() - request.sent_at < _NOTE_SECONDS:
            recent = [told.note for told in self._notes.copy() if request.sent_at - told.at < _REPORT_SECONDS]
            fitting = [note for note in recent if (note["method"], note["url"]) == (request.method, request.url)]
            if fitting:
                # Requests to one address, such as GraphQL's, differ only in their bodies.
                note = ([note for note in fitting if note.get("body") == request.body] or fitting)[-1]
                request.user = note["user"]
                self._describe(request, note)
                return
            time.sleep(ASK_AGAIN_SECONDS)

    def mock_answering(self, request: SentRequest) -> Mock | None:
        """Call this once for a request that is about to leave."""
        if mock := self.mock_for(request.method, request.url, request.input_at):
            return mock
        return next((mock for mock in self._write_mocks_for(request.method, request.url) if mock.picks(request)), None)

    def _write_mocks_for(self, method: str, url: str) -> list[WriteMock]:
        if method in READING_METHODS or self.is_ignored(url):
            return []
        return [mock for mock in self._mocks if isinstance(mock, WriteMock)]

    def mock_for(self, method: str, url: str, input_at: float | None = None) -> Mock | None:
        """A mock that has ended still answers the writes that its test's inputs lead to, such as retries."""
        caused_at = step_input(input_at) or math.inf
        for mock in reversed(self._mocks):
            is_late_write = method not in READING_METHODS and caused_at < mock.ended_at
            if (is_late_write or not mock.has_ended) and mock.requests.fits(method, url):
                return mock
        return None

    def is_ignored(self, url: str) -> bool:
        return any(pattern.fullmatch(url) for pattern in self._ignored)

    def compare_clocks(self, page_milliseconds: float, asked_at: float) -> None:
        """Allow for a browser on another machine. The page read its clock between `asked_at` and now."""
        page_time, now = page_milliseconds / 1000, time.time()
        is_in_step = asked_at - 0.002 <= page_time <= now + 0.002
        self.clock_lead = 0 if is_in_step else page_time - (asked_at + now) / 2

    def add(self, request: SentRequest) -> None:
        """Add a request that the browser has reported."""
        self.record(request)
        if request.carrier is Carrier.OTHER:
            return
        self._append(request)
        self._joinable.append(request)
        recent = [told for told in self._notes.copy() if request.sent_at - told.at < _JOIN_SECONDS]
        fitting = [told for told in recent if _is_about(told.note, request)]
        # Requests to one address, such as GraphQL's, are reported in the order of their notes.
        if unused := next((told for told in fitting if not told.request), None):
            unused.request = request
            self._join(request, unused.note)
        elif fitting and request.carrier is not Carrier.NAVIGATION:
            # A service worker sends the page's request again. Or its own note is still to come, and replaces this.
            self._describe(request, fitting[-1].note)

    def record(self, request: SentRequest) -> None:
        """Add a request to `requests_of_test` alone."""
        self._of_test.append(request)

    def describe_recorded(self, noted: SentRequest) -> None:
        """Give a recorded request what only the page could tell of it."""
        for request in self._of_test.copy():
            is_in_time = -_CLOCK_ERROR <= request.sent_at - noted.sent_at < _JOIN_SECONDS
            if is_in_time and _key_of(request) == _key_of(noted) and request not in self._noted:
                request.input_at, request.fields = noted.input_at, noted.fields
                self._noted.add(request)
                return

    def take_written_note(self, written: str, user: str) -> None:
        """Take what the page has told, as JSON, of a request that the browser reports too."""
        with contextlib.suppress(*UNREADABLE_NOTE):
            self._take_note({**json.loads(written), "user": user})

    def _take_note(self, note: Note) -> None:
        if note["carrier"] == "socket":
            self.add_from_note(note)
            return
        if "blobText" in note:
            self._add_blob_text(note)
            return
        # This raises for a note that is not whole, before it is kept.
        noted = self._request_of(note)
        told = _ToldNote(note, time.time())
        earliest = max(noted.sent_at - _CLOCK_ERROR, told.at - _JOIN_SECONDS)
        for request in self._joinable.copy():
            if _is_about(note, request) and request not in self._noted and request.sent_at >= earliest:
                told.request = request
                self._join(request, note)
                break
        self._notes.append(told)

    def _add_blob_text(self, note: Note) -> None:
        """It follows a note that is the same but for the text."""
        text = str(note.pop("blobText"))
        if told := next((told for told in self._notes if told.note == note), None):
            told.note["blobText"] = text
            if told.request:
                told.request.blob_text = text

    def add_from_note(self, note: Note) -> SentRequest:
        """Add a request that only the page tells of."""
        request = self._request_of(note)
        self._join(request, note)
        self._append(request)
        return request

    def awaits_note(self, request: SentRequest) -> bool:
        """Whether it is a write whose note may still come."""
        is_recent = time.time() - request.sent_at < _NOTE_SECONDS
        return is_recent and request.method not in READING_METHODS and request not in self._noted

    def awaits_write(self) -> bool:
        """Whether the page has just told of a write that the browser has yet to report."""
        unused = [told for told in self._notes.copy() if not told.request and time.time() - told.at < _REPORT_SECONDS]
        writes = [told.note for told in unused if told.note["method"] not in READING_METHODS]
        return any(not self.is_ignored(note["url"]) for note in writes)

    def decide(self, request: SentRequest, judge: Judge | None) -> Decision:
        """Put a held request to the judge, once its note has had time to come. A mock may answer one that is sent."""
        if not self._is_judged(request):
            judge = None
        if (judge or self.has_mock_for(request.method, request.url)) and self.awaits_note(request):
            decision = Decision.ASK_AGAIN
        else:
            decision = judge(request) if judge else Decision.SEND
        request.was_stopped = decision in (Decision.STOP, Decision.REFUSE)
        request.is_undecided = decision is Decision.ASK_AGAIN
        return decision

    def _is_judged(self, request: SentRequest) -> bool:
        if request.carrier is Carrier.OTHER or self.is_ignored(request.url):
            return False
        return request.method not in READING_METHODS or request.carrier is Carrier.NAVIGATION

    def _append(self, request: SentRequest) -> None:
        if not self.is_ignored(request.url):
            request.is_mocked = self.mock_for(request.method, request.url) is not None
            self._requests.append(request)

    def _request_of(self, note: Note) -> SentRequest:
        request = SentRequest(note["method"], note["url"], _CARRIERS[note["carrier"]], self.our_time(note["sentAt"]))
        request.user = note["user"]
        self._describe(request, note)
        return request

    def _join(self, request: SentRequest, note: Note) -> None:
        self._describe(request, note)
        if not request.body:
            request.body = note.get("body", "")
        request.blob_text = note.get("blobText", "")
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
    return (note["user"], note["method"], note["url"]) == _key_of(request)


def _key_of(request: SentRequest) -> tuple[str, str, str]:
    return request.user, request.method, request.url.partition("#")[0]
