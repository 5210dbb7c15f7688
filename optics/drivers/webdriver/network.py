"""A WebDriver browser's requests: from BiDi's events where they serve, and otherwise from the page's notes alone."""

import contextlib
import json
import time
from collections.abc import Sequence

from optics.drivers.network import Judge, SentRequest
from optics.drivers.web.request_log import ASK_AGAIN_SECONDS, UNREADABLE_NOTE, RequestLog
from optics.drivers.webdriver.bidi import BidiError, BidiSocket
from optics.drivers.webdriver.bidi_requests import BidiRequests
from optics.drivers.webdriver.errors import WebDriverError
from optics.drivers.webdriver.preload import preload_in_session
from optics.drivers.webdriver.session import WebDriverSession
from optics.errors import OpticsError

# chromedriver keeps a BiDi command waiting behind a classic one, so a click would wait for its own held request.
_HOLDING_BROWSERS = ("firefox",)
_TAKE_NOTES = "return window.__opticsRecord?.takeNotes()"
_FRESH_SECONDS = 0.1
_LONGEST_DECISION = 1


class WebDriverNetwork(RequestLog):
    """It lasts through all the sessions of a driver."""

    def __init__(self, ignored: Sequence[str]) -> None:
        super().__init__(ignored)
        self._session: WebDriverSession | None = None
        self._socket: BidiSocket | None = None
        self._bidi: BidiRequests | None = None
        self._collected_at = 0.0

    def watch(self, session: WebDriverSession) -> None:
        """Call this when a session has opened, before its first page."""
        self._session = session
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
        socket = self._socket = BidiSocket(address)
        bidi = None
        if str(session.capabilities.get("browserName")).lower() in _HOLDING_BROWSERS:
            with contextlib.suppress(BidiError):
                # Nobody can answer a request that was held as the socket broke, so only a new browser is sound.
                bidi = BidiRequests(socket, self, lambda: session.give_up("BiDi was lost while requests were held"))
        preload_in_session(socket, tells_notes=bidi is not None)
        self._bidi = bidi

    def forget_session(self) -> None:
        socket = self._socket
        self._session = self._socket = self._bidi = None
        if socket:
            socket.close()

    @property
    def socket(self) -> BidiSocket | None:
        return self._socket

    @property
    def _live_bidi(self) -> BidiRequests | None:
        bidi = self._bidi
        return bidi if bidi and bidi.socket.is_open else None

    def requests(self) -> list[SentRequest]:
        if time.monotonic() - self._collected_at > _FRESH_SECONDS:
            self.collect_notes()
        requests = super().requests()
        bidi = self._bidi
        # What is read of a request is kept, so it must not be read before it is whole.
        return [sent for sent in requests if sent not in bidi.unread] if bidi else requests

    # Holding

    @property
    def can_hold(self) -> bool:
        bidi = self._live_bidi
        # Firefox reports a request that passes through a service worker as held, and lets it go.
        return bidi is not None and not bidi.has_service_worker()

    @property
    def is_holding(self) -> bool:
        bidi = self._live_bidi
        return bidi is not None and bidi.is_holding

    def hold(self, judge: Judge | None) -> None:
        if self._bidi is None:
            return
        try:
            self._bidi.hold(judge)
        except BidiError as error:
            if self._session:
                raise self._session.lost(f"the browser no longer answers through BiDi: {error}") from error

    def await_decisions(self) -> None:
        """Wait until the writes that an input has just sent are judged. BiDi reports them after the command returns."""
        bidi = self._live_bidi
        end = time.monotonic() + _LONGEST_DECISION
        while bidi and bidi.is_holding and (self.awaits_write() or bidi.is_deciding) and time.monotonic() < end:
            time.sleep(ASK_AGAIN_SECONDS)

    # Notes

    @property
    def needs_notes(self) -> bool:
        """Whether the page's notes have to be fetched."""
        return self._live_bidi is None

    def collect_notes(self) -> None:
        """Fetch the current page's notes, with a command of their own. It leaves a dialog open, and never raises."""
        session = self._session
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
                self.add_from_note(note)
