"""The requests of WebDriver browsers: from BiDi's events where they serve, and otherwise from the page's notes.

In Chrome and Edge, the DevTools socket adds mocks, and a record of every request.
"""

import contextlib
import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from optics.drivers.access import Access
from optics.drivers.mocks import Mock, RequestGlob
from optics.drivers.network import Carrier, Judge, SentRequest
from optics.drivers.web.devtools_requests import DevToolsRequests
from optics.drivers.web.request_log import (
    ASK_AGAIN_SECONDS,
    HAS_SERVICE_WORKER,
    HAS_SHARED_WORKER,
    PAST_WORKER,
    UNREADABLE_NOTE,
    RequestLog,
)
from optics.drivers.webdriver.bidi import BidiError, BidiSocket
from optics.drivers.webdriver.bidi_requests import BidiRequests
from optics.drivers.webdriver.devtools import empty_memory_cache
from optics.drivers.webdriver.errors import WebDriverError
from optics.drivers.webdriver.preload import preload_in_session
from optics.drivers.webdriver.session import WebDriverSession
from optics.errors import OpticsError
from optics.project.origins import origin_of

NEEDS_SOCKET = "it takes Chrome, Edge or Firefox, on this machine or on a grid with the capability webSocketUrl: true"
# chromedriver keeps a BiDi command waiting behind a classic one, so a click would wait for its own held request.
_HOLDING_BROWSERS = ("firefox",)
_TAKE_NOTES = "return window.__opticsRecord?.takeNotes()"
_FRESH_SECONDS = 0.1
_LONGEST_DECISION = 1


@dataclass
class _Link:
    """The ways to one user's browser."""

    session: WebDriverSession | None = None
    socket: BidiSocket | None = None
    bidi: BidiRequests | None = None
    devtools: BidiSocket | None = None
    visited: set[str] = field(default_factory=set)

    @property
    def live_bidi(self) -> BidiRequests | None:
        return self.bidi if self.bidi and self.bidi.socket.is_open else None

    @property
    def is_intercepted(self) -> bool:
        return self.live_bidi is not None or (self.devtools is not None and self.devtools.is_open)

    def close(self) -> None:
        for socket in filter(None, (self.socket, self.devtools)):
            socket.close()


class WebDriverNetwork(RequestLog):
    """It lasts through all the sessions of a driver."""

    def __init__(self, ignored: Sequence[str], access: Access) -> None:
        super().__init__(ignored)
        self.access = access
        self._links: dict[str, _Link] = {}  # By user.
        self._was_intercepted = True  # Whether the last browser to close was, as the next one will be.
        self._collected_at = 0.0

    def watch(self, session: WebDriverSession) -> None:
        """Call this when the current user's session has opened, before its first page."""
        self._links[self.user] = _Link(session)
        with contextlib.suppress(WebDriverError, TypeError):
            # The first script of a session is slow, which would blur the comparison.
            session.script("return 0")
            asked_at = time.time()
            self.compare_clocks(session.script("return Date.now()"), asked_at)
        address = session.capabilities.get("webSocketUrl")
        if isinstance(address, str):
            with contextlib.suppress(BidiError):
                self._connect(session, address)

    def _connect(self, session: WebDriverSession, address: str) -> None:
        def give_up() -> None:
            # Nobody can answer a request that was held as the socket broke, so only a new browser is sound.
            session.give_up("BiDi was lost while requests were held")

        socket = self._link.socket = BidiSocket(address)
        bidi = None
        if str(session.capabilities.get("browserName")).lower() in _HOLDING_BROWSERS:
            with contextlib.suppress(BidiError):
                bidi = BidiRequests(socket, self, self.access, give_up)
        preload_in_session(socket, tells_notes=bidi is not None)
        if bidi:
            bidi.intercept_for_mocks(bool(self._mocks))
        self._link.bidi = bidi

    def watch_through_devtools(self, socket: BidiSocket) -> None:
        """Call this after `watch`. Raises BidiError."""
        self._link.devtools = socket
        socket.listeners.append(DevToolsRequests(socket.send, self, self.access, self.user).take_event)
        patterns = [{"urlPattern": "http*"}]
        socket.call("Fetch.enable", patterns=patterns, handleAuthRequests=self.access.answers_challenges)

    def forget_session(self) -> None:
        if link := self._links.pop(self.user, None):
            self._was_intercepted = bool(link.bidi or link.devtools)
            link.close()

    def forget_sessions(self) -> None:
        while self._links:
            self._links.popitem()[1].close()

    @property
    def _link(self) -> _Link:
        return self._links.get(self.user) or _Link()

    @property
    def socket(self) -> BidiSocket | None:
        return self._link.socket

    @property
    def devtools(self) -> BidiSocket | None:
        return self._link.devtools

    @property
    def is_intercepted(self) -> bool:
        return self._link.is_intercepted

    def visited_origins(self) -> set[str]:
        """Those of the pages that the current user's browser has shown."""
        return self._link.visited.copy()

    def record(self, request: SentRequest) -> None:
        super().record(request)
        link = self._links.get(request.user)
        if link and request.loads_page and (origin := origin_of(request.url)):
            link.visited.add(origin)

    def requests(self) -> list[SentRequest]:
        self._collect_unless_fresh()
        return self._without_unread(super().requests())

    def requests_of_test(self) -> list[SentRequest]:
        self._collect_unless_fresh()
        return self._without_unread(super().requests_of_test())

    def _without_unread(self, requests: list[SentRequest]) -> list[SentRequest]:
        """What is read of a request is kept, so it must not be read before it is whole."""
        unread = [link.bidi.unread for link in self._links.copy().values() if link.bidi]
        return [sent for sent in requests if not any(sent in each for each in unread)]

    @property
    def blind_spot(self) -> str:
        if self.is_intercepted:
            return ""
        return "This browser shows only its writes, and the calls that an input has led to."

    # Holding and answering

    @property
    def can_hold(self) -> bool:
        bidi = self._link.live_bidi
        # Firefox reports a request that passes through a service worker as held, and lets it go.
        return bidi is not None and not bidi.is_true_in_any_tab(HAS_SERVICE_WORKER)

    @property
    def is_holding(self) -> bool:
        bidi = self._link.live_bidi
        return bidi is not None and bidi.is_holding

    def hold(self, judge: Judge | None) -> None:
        with self._needing_bidi():
            for link in self._links.values():
                if link.bidi:
                    link.bidi.hold(judge)

    def obstacle_to_mocks(self) -> str:
        if not self._links and not self._was_intercepted:
            return NEEDS_SOCKET
        for link in self._links.values():
            if not link.is_intercepted:
                return NEEDS_SOCKET
            for kind, question in (("service", HAS_SERVICE_WORKER), ("shared", HAS_SHARED_WORKER)):
                if link.bidi and link.bidi.is_true_in_any_tab(question):
                    return PAST_WORKER.format(kind)
        return ""

    def mock(self, mocks: Sequence[Mock]) -> None:
        super().mock(mocks)
        with self._needing_bidi():
            for link in self._links.values():
                if link.live_bidi:
                    link.live_bidi.intercept_for_mocks(bool(mocks))
                elif link.session and link.devtools and any(not mock.has_ended for mock in mocks):
                    empty_memory_cache(link.session)

    @contextlib.contextmanager
    def empty_page(self, origin: str) -> Iterator[str]:
        """Gives an address of that origin which, inside the block, is answered with an empty page."""
        address = f"{origin}/__optics_empty"
        mocks = self._mocks
        # The page names its icon, so that the browser asks the server for none.
        self.mock([*mocks, Mock(RequestGlob(address), body="<html><link rel=icon href=data:,>")])
        try:
            yield address
        finally:
            self.mock(mocks)
            for sent in self._of_test.copy():
                sent.was_stopped |= sent.url == address

    @contextlib.contextmanager
    def _needing_bidi(self) -> Iterator[None]:
        try:
            yield
        except BidiError as error:
            session = next(link.session for link in self._links.values() if link.session)
            raise session.lost(f"the browser no longer answers through BiDi: {error}") from error

    def answer_delayed(self) -> None:
        """Call this before a browser is closed, when Firefox sends the requests that still wait for a mock's answer."""
        bidi = self._link.live_bidi
        if bidi is None or not self._mocks:
            return
        bidi.is_closing = True
        end = time.monotonic() + _LONGEST_DECISION
        while bidi.is_deciding and time.monotonic() < end:
            time.sleep(ASK_AGAIN_SECONDS)
        with contextlib.suppress(BidiError):
            # Its answer shows that the browser has read the others.
            bidi.socket.call("session.status", _LONGEST_DECISION)

    def await_decisions(self) -> None:
        """Wait until the writes that an input has just sent are judged. BiDi reports them after the command returns."""
        bidi = self._link.live_bidi
        end = time.monotonic() + _LONGEST_DECISION
        while bidi and bidi.is_holding and (self.awaits_write() or bidi.is_deciding) and time.monotonic() < end:
            time.sleep(ASK_AGAIN_SECONDS)

    # Notes

    @property
    def needs_notes(self) -> bool:
        """Whether the page's notes have to be fetched."""
        return self._link.live_bidi is None

    def _collect_unless_fresh(self) -> None:
        if time.monotonic() - self._collected_at > _FRESH_SECONDS:
            self.collect_notes()

    def collect_notes(self) -> None:
        """Fetch the current page's notes, with a command of their own. It leaves a dialog open, and never raises."""
        session = self._link.session
        if session and self.needs_notes and session.is_ready:
            written = None
            with contextlib.suppress(OpticsError):
                written = session.script(_TAKE_NOTES)
            self.take_collected(written)

    def take_collected(self, written: str | None) -> None:
        """Take the answer of the page's `takeNotes`."""
        self._collected_at = time.monotonic()
        with contextlib.suppress(*UNREADABLE_NOTE):
            for note in json.loads(written or "[]"):
                noted = self.add_from_note({**note, "user": self.user})
                if self.is_intercepted:
                    self.describe_recorded(noted)
                elif noted.carrier is not Carrier.SOCKET:
                    self.record(noted)
