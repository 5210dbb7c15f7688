"""Answering a whole Chromium's requests through the DevTools protocol: mocks, headers and credentials.

What is intercepted for the browser includes what no tab can hold: a worker's request, the one that follows a redirect,
and a beacon from a page that is closing.
"""

import base64
import threading
import time
from collections.abc import Callable
from typing import Any

from optics.drivers.access import Access, Challenges
from optics.drivers.mocks import PREFLIGHT_HEADER, Mock, MockAnswer, preflight_answer
from optics.drivers.network import Carrier, SentRequest
from optics.drivers.web.request_log import LONGEST_BODY, RequestLog, await_turn

PAUSED = "Fetch.requestPaused"
CHALLENGED = "Fetch.authRequired"

Message = dict[str, Any]

# For a tab. What it finds in that cache, such as a script, it does not ask for, and so no mock could answer.
EMPTYING_MEMORY_CACHE: list[tuple[str, Message]] = [
    ("Network.enable", {}),
    ("Network.setCacheDisabled", {"cacheDisabled": True}),
    ("Network.setCacheDisabled", {"cacheDisabled": False}),
]


class DevToolsRequests:
    def __init__(self, send: Callable[..., None], log: RequestLog, access: Access, user: str | None = None) -> None:
        """Any thread may call `send`. With a `user`, each request is also put on record as that user's."""
        self._send = send
        self._log = log
        self._access = access
        self._user = user
        self._challenges = Challenges(access)

    def take_event(self, name: str, event: Message) -> None:
        if name == PAUSED:
            self._paused(event)
        elif name == CHALLENGED:
            self._answer_challenge(event)

    def _paused(self, event: Message) -> None:
        key, request = event["requestId"], event["request"]
        url = request["url"]
        headers = {name.lower(): value for name, value in request["headers"].items()}
        is_preflight = PREFLIGHT_HEADER in headers
        if self._user and not is_preflight:
            self._log.record(_sent_request(event, headers, self._user))
        method = headers.get(PREFLIGHT_HEADER, request["method"])
        if self._log.has_mock_for(method, url):
            # A delay, or the page's note, must not hold up the other requests.
            threading.Thread(target=self._mock, args=(event, method, headers), daemon=True).start()
        else:
            self._let_go(key, request)

    def _mock(self, event: Message, method: str, headers: dict[str, str]) -> None:
        key, request = event["requestId"], event["request"]
        url = request["url"]
        mock = self._log.mock_for(method, url) or self._mock_by_origin(event, method, headers)
        if mock is None:
            self._let_go(key, request)
        elif PREFLIGHT_HEADER in headers:
            self._answer(key, preflight_answer(headers))
        else:
            await_turn(mock, url)
            self._answer(key, mock.answer(url, headers.get("origin", "")))

    def _mock_by_origin(self, event: Message, method: str, headers: dict[str, str]) -> Mock | None:
        sent = _sent_request(event, headers, self._user or self._log.user)
        sent.method = method
        self._log.await_origin(sent)
        if PREFLIGHT_HEADER in headers:
            # It has no body to go by. The write that follows it is intercepted too.
            return self._log.mock_for(method, sent.url, sent.input_at)
        return self._log.mock_answering(sent)

    def _let_go(self, key: str, request: Message) -> None:
        own = list(request["headers"].items())
        headers = self._access.headers_for(request["url"], own)
        changes = {"headers": [{"name": name, "value": value} for name, value in headers]} if headers != own else {}
        self._send("Fetch.continueRequest", requestId=key, **changes)

    def _answer(self, key: str, answer: MockAnswer) -> None:
        self._send(
            "Fetch.fulfillRequest",
            requestId=key,
            responseCode=answer.status,
            # The browser refuses a status for which it knows no phrase, unless it is given one.
            responsePhrase="Mocked",
            responseHeaders=[{"name": name, "value": value} for name, value in answer.headers.items()],
            body=base64.b64encode(answer.body.encode(errors="replace")).decode(),
        )

    def _answer_challenge(self, event: Message) -> None:
        key = event["requestId"]
        is_proxy = event["authChallenge"].get("source") == "Proxy"
        credentials = self._challenges.answer(key, event["request"]["url"], is_proxy=is_proxy)
        answer = {"response": "ProvideCredentials", **credentials} if credentials else {"response": "CancelAuth"}
        self._send("Fetch.continueWithAuth", requestId=key, authChallengeResponse=answer)


def _sent_request(event: Message, headers: dict[str, str], user: str) -> SentRequest:
    request = event["request"]
    sent = SentRequest(request["method"], request["url"], Carrier.OTHER, time.time(), user=user)
    sent.loads_page = event["resourceType"] == "Document"
    sent.read_headers(headers)
    body = b"".join(base64.b64decode(entry.get("bytes", "")) for entry in request.get("postDataEntries", ()))
    sent.body = body[:LONGEST_BODY].decode(errors="replace")
    return sent
