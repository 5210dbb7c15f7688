"""Seeing one session's requests through BiDi's events, and holding or answering them with an intercept."""

import base64
import contextlib
import threading
import time
from collections.abc import Callable, Iterable
from weakref import WeakValueDictionary

from optics.drivers.access import Access, Challenges
from optics.drivers.mocks import PREFLIGHT_HEADER, MockAnswer, preflight_answer
from optics.drivers.network import READING_METHODS, REFUSED_STATUS, Carrier, Decision, Judge, SentRequest
from optics.drivers.web.downloads import MARK_AS_STAYING
from optics.drivers.web.request_log import (
    ASK_AGAIN_SECONDS,
    LONGEST_BODY,
    RequestLog,
    await_turn,
)
from optics.drivers.webdriver.bidi import BidiError, BidiSocket, Message
from optics.drivers.webdriver.bidi_contexts import CONTEXT_EVENTS, BrowsingContexts
from optics.drivers.webdriver.preload import NOTES_CHANNEL

_REQUEST = "network.beforeRequestSent"
_ENDINGS = ("network.responseStarted", "network.fetchError")
_CHALLENGE = "network.authRequired"
_NOTE = "script.message"
_CALLS = ("fetch", "xmlhttprequest")
_QUESTION_SECONDS = 2


class BidiRequests:
    def __init__(self, socket: BidiSocket, log: RequestLog, access: Access, on_lost_hold: Callable[[], None]) -> None:
        """Raises BidiError if the browser lacks one of the events. The browser is the log's current user's."""
        self.socket = socket
        self.unread: set[SentRequest] = set()  # The writes whose body or note is still to come.
        self.is_closing = False  # Mocks then answer at once.
        self._log = log
        self._user = log.user
        self._access = access
        self._has_mocks = False
        self._challenges = Challenges(access)
        self._redirected_to: dict[str, str] = {}  # By request.
        self._unanswered: WeakValueDictionary[str, SentRequest] = WeakValueDictionary()
        self._past_proxy: set[str] = set()
        self._on_lost_hold = on_lost_hold
        self._contexts = BrowsingContexts()
        self._judge: Judge | None = None
        self._intercept = ""
        self._held: set[str] = set()
        self._collector = ""
        socket.listeners.append(self._take_event)
        socket.on_break = self._let_go
        socket.call("session.subscribe", events=[_REQUEST, *_ENDINGS, _CHALLENGE, _NOTE, *CONTEXT_EVENTS])
        if access.answers_challenges:
            socket.call("network.addIntercept", phases=["authRequired"])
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

    def is_true_in_any_tab(self, expression: str) -> bool:
        for tab in self._contexts.tabs():
            with contextlib.suppress(BidiError):
                answer = self.socket.call("script.evaluate", _QUESTION_SECONDS, **_script(expression, tab))
                if answer.get("result", {}).get("value"):
                    return True
        return False

    def hold(self, judge: Judge | None) -> None:
        """Raises BidiError."""
        self._judge = judge
        self._intercept_as_needed()

    def intercept_for_mocks(self, has_mocks: bool) -> None:
        """Raises BidiError."""
        if has_mocks != self._has_mocks:
            self.socket.call("network.setCacheBehavior", cacheBehavior="bypass" if has_mocks else "default")
        self._has_mocks = has_mocks
        self._intercept_as_needed()

    def _intercept_as_needed(self) -> None:
        """An intercept delays every request, so it is there only while it is needed."""
        is_needed = self._judge or self._has_mocks or self._access.open_headers or self._access.secret_headers
        if is_needed and not self._intercept:
            self._intercept = self.socket.call("network.addIntercept", phases=["beforeRequestSent"])["intercept"]
        elif self._intercept and not is_needed:
            self.socket.call("network.removeIntercept", intercept=self._intercept)
            self._intercept = ""

    def _take_event(self, name: str, event: Message) -> None:
        if name == _REQUEST:
            self._began(event)
        elif name in _ENDINGS and (sent := self._unanswered.pop(event["request"]["request"], None)):
            sent.conclude(event.get("errorText", ""))
        elif name == _CHALLENGE and event["isBlocked"]:
            self._answer_challenge(event)
        elif name in CONTEXT_EVENTS:
            self._contexts.take_event(name, event)
        elif name == _NOTE and event["channel"] == NOTES_CHANNEL:
            self._log.take_written_note(event["data"].get("value"), self._user)

    def _began(self, event: Message) -> None:
        request = event["request"]
        headers = _headers_of(request)
        if event["redirectCount"] and self._access.answers_challenges:
            self._redirected_to[request["request"]] = request["url"]
        if PREFLIGHT_HEADER in headers or not request["url"].startswith(("http", "file")):
            if event["isBlocked"]:
                self._answer_browsers_own(request, headers)
            return
        sent = self._request_in(event, headers)
        sent.awaits_answer = True
        # What follows a redirect has the same id.
        if redirected := self._unanswered.get(request["request"]):
            redirected.conclude()
        self._unanswered[request["request"]] = sent
        if sent.method not in READING_METHODS:
            self.unread.add(sent)
        if event["isBlocked"]:
            self._held.add(request["request"])
            sent.is_undecided = True
        self._log.add(sent)
        if event["isBlocked"] or sent in self.unread:
            # The body and the note come in later messages, which this thread has to go on reading.
            threading.Thread(target=self._follow, args=(event, sent, self._judge), daemon=True).start()

    def _answer_browsers_own(self, request: Message, headers: dict[str, str]) -> None:
        if self._log.mock_for(headers.get(PREFLIGHT_HEADER, ""), request["url"]):
            self._respond(request["request"], preflight_answer(headers))
        else:
            self._let_through(request)

    def _request_in(self, event: Message, headers: dict[str, str]) -> SentRequest:
        method, url = event["request"]["method"], event["request"]["url"].partition("#")[0]
        sent = SentRequest(method, url, self._carrier_of(event), time.time(), self._contexts.page_url(event["context"]))
        sent.user = self._user
        sent.loads_page = bool(event["navigation"])
        sent.read_headers(headers)
        return sent

    def _carrier_of(self, event: Message) -> Carrier:
        request = event["request"]
        if event["redirectCount"]:
            return Carrier.OTHER
        if event["navigation"]:
            # Loading a frame that the page has added leaves no page behind.
            fills_new_frame = request["method"] == "GET" and self._contexts.is_new_frame(event["context"])
            return Carrier.OTHER if fills_new_frame else Carrier.NAVIGATION
        if request.get("initiatorType") in ("beacon", "ping"):
            return Carrier.BEACON
        if request.get("initiatorType") in _CALLS or request["method"] not in READING_METHODS:
            return Carrier.CALL
        return Carrier.OTHER

    def _follow(self, event: Message, sent: SentRequest, judge: Judge | None) -> None:
        decision = Decision.STOP
        try:
            if sent in self.unread:
                self._read_write(event["request"], sent)
            while event["isBlocked"] and (decision := self._log.decide(sent, judge)) is Decision.ASK_AGAIN:
                time.sleep(ASK_AGAIN_SECONDS)
        finally:
            self.unread.discard(sent)
            if event["isBlocked"]:
                self._answer(event, sent, decision)

    def _read_write(self, request: Message, sent: SentRequest) -> None:
        if self._collector and request["bodySize"]:
            wanted = {"request": request["request"], "dataType": "request", "collector": self._collector}
            with contextlib.suppress(BidiError):
                data = self.socket.call("network.getData", _QUESTION_SECONDS, disown=True, **wanted)
                sent.body = _text_of(data["bytes"])
        while self._log.awaits_note(sent):
            time.sleep(ASK_AGAIN_SECONDS)
        self.unread.discard(sent)

    def _answer(self, event: Message, sent: SentRequest, decision: Decision) -> None:
        request = event["request"]["request"]
        if decision is Decision.SEND:
            self._send(event["request"], sent)
        elif event["navigation"]:
            # A browser stays on its page when the answer has no content. The page took itself to be leaving.
            self._respond(request, MockAnswer(204, {}))
            self.socket.send("script.evaluate", **_script(MARK_AS_STAYING, event["context"]))
        elif decision is Decision.REFUSE:
            self._respond(request, MockAnswer(REFUSED_STATUS, {}))
        else:
            self.socket.send("network.failRequest", request=request)
        if self.socket.is_open:
            self._held.discard(request)

    def _send(self, request: Message, sent: SentRequest) -> None:
        mock = self._log.mock_answering(sent)
        if mock is None:
            self._let_through(request)
            return
        await_turn(mock, sent.url, lambda: self.is_closing)
        self._respond(request["request"], mock.answer(sent.url, _headers_of(request).get("origin", "")))

    def _let_through(self, request: Message) -> None:
        own = [(header["name"], _text_of(header["value"])) for header in request["headers"]]
        headers = self._access.headers_for(request["url"], own)
        changes: Message = {"headers": _for_bidi(headers)} if headers != own else {}
        self.socket.send("network.continueRequest", request=request["request"], **changes)

    def _respond(self, request: str, answer: MockAnswer) -> None:
        # Without a body, a browser may let the request go on to the server.
        body = {"type": "base64", "value": base64.b64encode(answer.body.encode(errors="replace")).decode()}
        headers = _for_bidi(answer.headers.items())
        self.socket.send(
            "network.provideResponse", request=request, statusCode=answer.status, headers=headers, body=body
        )

    def _answer_challenge(self, event: Message) -> None:
        """Firefox repeats here the address and the status of the request's first challenge, whoever asks now."""
        request = event["request"]["request"]
        url = self._redirected_to.get(request, event["request"]["url"])
        is_proxy = event["response"]["status"] == 407 and request not in self._past_proxy
        if is_proxy:
            self._past_proxy.add(request)
        credentials = self._challenges.answer(request, url, is_proxy=is_proxy)
        answer: Message = {"action": "cancel"}
        if credentials:
            answer = {"action": "provideCredentials", "credentials": {"type": "password", **credentials}}
        self.socket.send("network.continueWithAuth", request=request, **answer)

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


def _headers_of(request: Message) -> dict[str, str]:
    return {header["name"].lower(): _text_of(header["value"]) for header in request["headers"]}


def _for_bidi(headers: Iterable[tuple[str, str]]) -> list[Message]:
    return [{"name": name, "value": {"type": "string", "value": value}} for name, value in headers]


def _text_of(value: Message) -> str:
    if value["type"] == "base64":
        return base64.b64decode(value["value"]).decode(errors="replace")
    return str(value["value"])
