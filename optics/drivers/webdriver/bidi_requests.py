"""Seeing one session's requests through BiDi's events, and holding them back with an intercept."""

import base64
import contextlib
import threading
import time
from collections.abc import Callable

from optics.drivers.network import READING_METHODS, REFUSED_STATUS, Carrier, Decision, Judge, SentRequest
from optics.drivers.web.downloads import MARK_AS_STAYING
from optics.drivers.web.request_log import ASK_AGAIN_SECONDS, LONGEST_BODY, RequestLog, is_judged
from optics.drivers.webdriver.bidi import BidiError, BidiSocket, Message
from optics.drivers.webdriver.bidi_contexts import CONTEXT_EVENTS, BrowsingContexts
from optics.drivers.webdriver.preload import NOTES_CHANNEL

_REQUEST = "network.beforeRequestSent"
_NOTE = "script.message"
_CALLS = ("fetch", "xmlhttprequest")
_QUESTION_SECONDS = 2
_HAS_SERVICE_WORKER = "!!navigator.serviceWorker?.controller"


class BidiRequests:
    def __init__(self, socket: BidiSocket, log: RequestLog, on_lost_hold: Callable[[], None]) -> None:
        """Raises BidiError if the browser lacks one of the events."""
        self.socket = socket
        self.unread: set[SentRequest] = set()  # The writes whose body or note is still to come.
        self._log = log
        self._on_lost_hold = on_lost_hold
        self._contexts = BrowsingContexts()
        self._judge: Judge | None = None
        self._intercept = ""
        self._held: set[str] = set()
        self._collector = ""
        socket.listeners.append(self._take_event)
        socket.on_break = self._let_go
        socket.call("session.subscribe", events=[_REQUEST, _NOTE, *CONTEXT_EVENTS])
        # An older browser shows no request's body, which the page's note then supplies.
        with contextlib.suppress(BidiError):
            added = socket.call("network.addDataCollector", dataTypes=["request"], maxEncodedDataSize=LONGEST_BODY)
            self._collector = added["collector"]

    @property
    def is_holding(self) -> bool:
        return self._judge is not None

    @property
    def is_deciding(self) -> bool:
        return bool(self._held)

    def has_service_worker(self) -> bool:
        for tab in self._contexts.tabs():
            with contextlib.suppress(BidiError):
                answer = self.socket.call("script.evaluate", _QUESTION_SECONDS, **_script(_HAS_SERVICE_WORKER, tab))
                if answer.get("result", {}).get("value"):
                    return True
        return False

    def hold(self, judge: Judge | None) -> None:
        """Raises BidiError."""
        self._judge = judge
        # An intercept delays every request, so it is there only while it is needed.
        if judge and not self._intercept:
            self._intercept = self.socket.call("network.addIntercept", phases=["beforeRequestSent"])["intercept"]
        elif self._intercept and not judge:
            self.socket.call("network.removeIntercept", intercept=self._intercept)
            self._intercept = ""

    def _take_event(self, name: str, event: Message) -> None:
        if name == _REQUEST:
            self._began(event)
        elif name in CONTEXT_EVENTS:
            self._contexts.take_event(name, event)
        elif name == _NOTE and event["channel"] == NOTES_CHANNEL:
            self._log.take_written_note(event["data"].get("value"))

    def _began(self, event: Message) -> None:
        sent = self._request_in(event)
        if sent and sent.method not in READING_METHODS:
            self.unread.add(sent)
        if sent:
            self._log.add(sent)
        judge = self._judge if event["isBlocked"] and sent and is_judged(sent) else None
        if judge:
            self._held.add(event["request"]["request"])
        elif event["isBlocked"]:
            self._answer(event, Decision.SEND)
        if judge or sent in self.unread:
            # The body and the note come in later messages, which this thread has to go on reading.
            threading.Thread(target=self._follow, args=(event, sent, judge), daemon=True).start()

    def _request_in(self, event: Message) -> SentRequest | None:
        """None if it is of no account, as a picture is."""
        method, url = event["request"]["method"], event["request"]["url"].partition("#")[0]
        carrier = self._carrier_of(event)
        headers = {header["name"].lower(): _text_of(header["value"]) for header in event["request"]["headers"]}
        is_browsers_own = event["redirectCount"] or "access-control-request-method" in headers
        if carrier is None or is_browsers_own or not url.startswith(("http", "file")) or self._log.is_ignored(url):
            return None
        sent = SentRequest(method, url, carrier, time.time(), self._contexts.page_url(event["context"]))
        sent.read_headers(headers)
        return sent

    def _carrier_of(self, event: Message) -> Carrier | None:
        request = event["request"]
        if event["navigation"]:
            # Loading a frame that the page has added leaves no page behind.
            fills_new_frame = request["method"] == "GET" and self._contexts.is_new_frame(event["context"])
            return None if fills_new_frame else Carrier.NAVIGATION
        if request.get("initiatorType") in ("beacon", "ping"):
            return Carrier.BEACON
        if request.get("initiatorType") in _CALLS or request["method"] not in READING_METHODS:
            return Carrier.CALL
        return None

    def _follow(self, event: Message, sent: SentRequest, judge: Judge | None) -> None:
        decision = Decision.STOP
        try:
            if sent in self.unread:
                self._read_write(event["request"], sent)
            while judge and (decision := self._log.decide(sent, judge)) is Decision.ASK_AGAIN:
                time.sleep(ASK_AGAIN_SECONDS)
        finally:
            self.unread.discard(sent)
            if judge:
                self._answer(event, decision)

    def _read_write(self, request: Message, sent: SentRequest) -> None:
        if self._collector and request["bodySize"]:
            wanted = {"request": request["request"], "dataType": "request", "collector": self._collector}
            with contextlib.suppress(BidiError):
                data = self.socket.call("network.getData", _QUESTION_SECONDS, disown=True, **wanted)
                sent.body = _text_of(data["bytes"])
        while self._log.awaits_note(sent):
            time.sleep(ASK_AGAIN_SECONDS)
        self.unread.discard(sent)

    def _answer(self, event: Message, decision: Decision) -> None:
        request = event["request"]["request"]
        if decision is Decision.SEND:
            self.socket.send("network.continueRequest", request=request)
        elif event["navigation"]:
            # A browser stays on its page when the answer has no content. The page took itself to be leaving.
            self._respond(request, 204)
            self.socket.send("script.evaluate", **_script(MARK_AS_STAYING, event["context"]))
        elif decision is Decision.REFUSE:
            self._respond(request, REFUSED_STATUS)
        else:
            self.socket.send("network.failRequest", request=request)
        if self.socket.is_open:
            self._held.discard(request)

    def _respond(self, request: str, status: int) -> None:
        # Without a body, a browser may let the request go on to the server.
        body = {"type": "string", "value": ""}
        self.socket.send("network.provideResponse", request=request, statusCode=status, headers=[], body=body)

    def _let_go(self) -> None:
        """An intercept outlives its socket, so it is ended through a new one."""
        if not (self._intercept or self._judge):
            return
        self._on_lost_hold()
        with contextlib.suppress(BidiError), contextlib.closing(BidiSocket(self.socket.address)) as spare:
            spare.send("network.removeIntercept", intercept=self._intercept)
            for request in self._held.copy():
                spare.send("network.failRequest", request=request)
            # Its answer shows that the browser has read the others.
            spare.call("session.status")


def _script(expression: str, context: str) -> Message:
    return {"expression": expression, "target": {"context": context}, "awaitPromise": False}


def _text_of(value: Message) -> str:
    if value["type"] == "base64":
        return base64.b64decode(value["value"]).decode(errors="replace")
    return str(value["value"])
