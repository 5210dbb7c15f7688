"""Sorting a browser's requests into those of an action and those that the page sends by itself."""

import math
import time
from collections import defaultdict
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from optics.drivers.network import DEFAULT_USER, READING_METHODS, Carrier, Network, SentRequest
from optics.effects.addresses import Redact
from optics.effects.background import Background
from optics.effects.requests import ReadRequest, RequestPattern

_LATE_SECONDS = 1
_TURNS_OF_A_POLL = 3
_MOST_PATTERNS = 8
# A browser's clock counts whole milliseconds.
_CLOCK_STEP = 0.002


@dataclass
class ActionSpan:
    """When an action took place, by `time.time`."""

    began: float
    ended: float = math.inf  # When its step ended.
    followed_at: float = math.inf  # When the next step that gives the app any input began.
    user: str = DEFAULT_USER

    def has_input(self, input_at: float | None) -> bool:
        return input_at is not None and self.began - _CLOCK_STEP <= input_at <= self.ended

    def may_have_sent(self, request: SentRequest) -> bool:
        """Whether the request came of the action's input or, where its origin is not known, in the action's time."""
        if request.user != self.user:
            return False
        if request.input_at is not None:
            return self.has_input(request.input_at)
        return self.began <= request.sent_at < self.followed_at


class PageTraffic:
    """The requests of the running test, and what earlier tests have shown of the page's own."""

    def __init__(self, network: Network, redact: Redact) -> None:
        self.page_url = ""  # That of the latest action. A new tab's or a service worker's request has no page.
        self._network = network
        self._redact = redact
        self._read: dict[SentRequest, ReadRequest] = {}
        self._test_began = 0.0
        self._earlier_background = Background()
        self._earlier_hosts: set[str] = set()

    def end_test(self) -> None:
        self._earlier_background = self.background()
        self._earlier_hosts = self.hosts_written_to()
        self._test_began = time.time()
        self._read = {}

    def new_span(self) -> ActionSpan:
        """For an action of the current user that begins now."""
        return ActionSpan(time.time(), user=self._network.user)

    def met_mock(self, span: ActionSpan) -> bool:
        """Whether a mock answered something that the action caused."""
        return any(request.sent.is_mocked for request in self.caused_by(span))

    def read(self, sent: SentRequest) -> ReadRequest:
        page_url = sent.page_url if sent.page_url.startswith("http") else self.page_url
        request = self._read.get(sent) or ReadRequest(sent, page_url, self._redact)
        return self._read.setdefault(sent, request)

    def sent_in(self, span: ActionSpan) -> list[ReadRequest]:
        """All that the action may have sent, with some of the page's own among it."""
        return [self.read(sent) for sent in self._sent() if span.may_have_sent(sent) and not _is_own_read(sent)]

    def sent_since(self, span: ActionSpan) -> list[ReadRequest]:
        """All that any input of the action's user may have sent since the action began."""
        sent = [each for each in self._sent() if each.sent_at >= span.began and each.user == span.user]
        return [self.read(each) for each in sent if not each.is_own and not _is_own_read(each)]

    def caused_by(self, span: ActionSpan) -> list[ReadRequest]:
        requests = [request for request in self.sent_in(span) if not request.sent.is_own]
        if not any(request.writes for request in requests):
            return requests
        background = self.background()
        return [request for request in requests if request not in background]

    def background(self) -> Background:
        own = []
        late_turns = defaultdict(list)
        for sent in self._writes():
            if sent.is_own:
                own.append(self.read(sent))
            elif _is_late(sent):
                late_turns[self.read(sent).kind, sent.input_at].append(self.read(sent))
        # An input may start a poll, as signing in does.
        for turns in late_turns.values():
            if len({round(turn.sent.sent_at, 1) for turn in turns}) >= _TURNS_OF_A_POLL:
                own += turns
        return Background(own, self._earlier_background)

    def patterns_of(self, span: ActionSpan, pressed_name: str | None, button_field: str) -> tuple[RequestPattern, ...]:
        """One pattern for each kind of request that the action caused. If there are too many, reads are left out first.

        `button_field` is the field that the pressed control adds to its form.
        """
        by_kind = defaultdict(list)
        for request in self.caused_by(span):
            by_kind[request.kind].append(request)
        patterns = set()
        for alike in by_kind.values():
            first = alike[0]
            repeats = first.writes and len({(each.sent.url, each.sent.body) for each in alike}) > 1
            telling = self.background().fields_that_differ(first) if first.writes and not repeats else set()
            pattern = first.pattern(pressed_name, {button_field, *telling})
            patterns.add(replace(pattern, repeats=repeats, is_late=_is_late(first.sent)))
        deciding = sorted(pattern for pattern in patterns if pattern.writes or pattern.navigates)
        reads = sorted(patterns.difference(deciding))
        return (*deciding, *reads[: max(0, _MOST_PATTERNS - len(deciding))])

    def hosts_written_to(self) -> set[str]:
        urls = {self.page_url, *(sent.url for sent in self._writes())}
        return self._earlier_hosts | {urlsplit(url).netloc for url in urls}

    def uses_socket(self, span: ActionSpan | None = None) -> bool:
        """Whether this action, or without one any input of the test, has sent a message on a WebSocket."""
        messages = [sent for sent in self._of_this_test() if sent.carrier is Carrier.SOCKET]
        return any(span is None or span.has_input(message.input_at) for message in messages)

    def _of_this_test(self) -> list[SentRequest]:
        return [sent for sent in self._network.requests() if sent.sent_at >= self._test_began]

    def _sent(self) -> list[SentRequest]:
        return [sent for sent in self._of_this_test() if not sent.was_stopped and sent.carrier is not Carrier.SOCKET]

    def _writes(self) -> list[SentRequest]:
        return [sent for sent in self._sent() if sent.method not in READING_METHODS]


def _is_own_read(sent: SentRequest) -> bool:
    """The page tells of each read that an input led to, so any other is its own."""
    return sent.method == "GET" and sent.carrier is not Carrier.NAVIGATION and sent.input_at is None


def _is_late(sent: SentRequest) -> bool:
    return sent.input_at is not None and sent.sent_at - sent.input_at > _LATE_SECONDS
