"""Which of an action's requests are stopped in the browser, when the user did not choose the action's element."""

import time
from collections.abc import Callable, Sequence
from urllib.parse import urlsplit

from optics.drivers.network import Decision, SentRequest
from optics.effects.effect import ActionEffect
from optics.effects.entries import SentEntry
from optics.effects.requests import ReadRequest, RequestPattern
from optics.effects.traffic import ActionSpan, PageTraffic

# A permitted write waits this long, so that it does not go out if one that was sent with it is stopped.
_GATHERING_SECONDS = 0.08
# A request that a service worker answers by itself is seen, but never comes to be decided on.
_LONGEST_DECISION = 0.5


class Hold:
    """Judges the requests of one action. `decide` is called on the driver's thread."""

    def __init__(self, traffic: PageTraffic, span: ActionSpan) -> None:
        self.span = span
        self._traffic = traffic
        self._background = traffic.background()
        self.stopped: list[ReadRequest] = []  # These fail the step.
        self.dropped: list[ReadRequest] = []  # These were stopped too, but fail nothing.
        self.page = ""  # The `Activity.page` on which it was found to have outlasted its step.
        self._decided: set[SentRequest] = set()

    @property
    def is_deciding(self) -> bool:
        """Whether one of the action's writes is waiting in the browser, and may yet be stopped."""
        writes = [request.sent for request in self._traffic.sent_in(self.span) if request.writes]
        return any(sent not in self._decided and time.time() - sent.sent_at < _LONGEST_DECISION for sent in writes)

    @property
    def awaits_later_step(self) -> bool:
        return False

    def decide(self, sent: SentRequest) -> Decision:
        decision = self._decide(sent)
        if decision is not Decision.ASK_AGAIN:
            self._decided.add(sent)
        return decision

    def end_test(self) -> None:
        """For a hold that spans steps."""

    def _decide(self, sent: SentRequest) -> Decision:
        request = self._traffic.read(sent)
        if not request.writes and not request.navigates:
            return Decision.SEND
        is_users = sent.input_at is not None and not self.span.has_input(sent.input_at)
        if not is_users and not request.navigates and any(request.kind == earlier.kind for earlier in self.stopped):
            # An app tries a failed request again, and may do so long after the step.
            return Decision.REFUSE
        if not self.span.may_have_sent(sent) or request in self._background:
            return Decision.SEND
        return self._decide_on_own(request)

    def _decide_on_own(self, request: ReadRequest) -> Decision:
        """Decide on a write or a navigation that the action may have caused."""
        raise NotImplementedError

    def _stop(self, request: ReadRequest) -> Decision:
        self.stopped.append(request)
        return Decision.STOP

    def _drop(self, request: ReadRequest) -> Decision:
        self.dropped.append(request)
        return Decision.STOP


class DeleteHold(Hold):
    """For a sure heal of a step that never deleted."""

    def _decide_on_own(self, request: ReadRequest) -> Decision:
        if request.method == "DELETE" and not request.sent.is_own:
            return self._stop(request)
        return Decision.SEND


class WayHold(Hold):
    """For a model's step on the way to an element, which may look around but change nothing."""

    def _decide_on_own(self, request: ReadRequest) -> Decision:
        if request.writes and not request.sent.is_own:
            return self._drop(request)
        return Decision.SEND


class EntryHold(Hold):
    """For the trial of a field. Its text may leave only in the field of a request in which it always left."""

    def __init__(self, traffic: PageTraffic, span: ActionSpan, entries: Sequence[SentEntry], text: str) -> None:
        super().__init__(traffic, span)
        self._entries = entries
        self._text = text
        self._is_proved = False
        self._has_ended = False

    @property
    def awaits_later_step(self) -> bool:
        return not (self._is_proved or self._has_ended or self.stopped)

    def end_test(self) -> None:
        self._has_ended = True

    def _decide(self, sent: SentRequest) -> Decision:
        request = self._traffic.read(sent)
        if not request.writes or request.tracks or not self.awaits_later_step:
            return super()._decide(sent)
        if any(entry.is_in(request, self._text) for entry in self._entries):
            self._is_proved = True
            return Decision.SEND
        if any(entry.is_due_in(request, self._text) for entry in self._entries):
            return self._stop(request)
        return super()._decide(sent)

    def _decide_on_own(self, request: ReadRequest) -> Decision:
        """The typing itself never wrote."""
        if not request.writes or request.sent.is_own or self._is_proved:
            return Decision.SEND
        return self._drop(request) if request.tracks else self._stop(request)


class TrialHold(Hold):
    """For an unsure heal. Only what the step has sent before goes out."""

    def __init__(
        self,
        traffic: PageTraffic,
        span: ActionSpan,
        effects: Sequence[ActionEffect],
        is_other_record: Callable[[RequestPattern, ReadRequest], bool],
        *,
        is_one_press: bool,
    ) -> None:
        super().__init__(traffic, span)
        self._patterns = [pattern for effect in effects for pattern in effect.requests]
        self._destinations = {effect.led_to.partition("#")[0] for effect in effects}
        self._is_other_record = is_other_record
        self._is_one_press = is_one_press
        self._known_hosts = traffic.hosts_written_to()
        self._permitted: list[ReadRequest] = []
        self._has_left_page = False

    def _decide_on_own(self, request: ReadRequest) -> Decision:
        if self._has_left_page and request.sent.input_at is None:
            # The page that the step has always led to is loading.
            return Decision.SEND
        if self._was_sent_before(request):
            return self._send_unless_others_are_stopped(request)
        if not request.navigates and (request.sent.is_own or self._is_to_new_host(request)):
            # It may be a first heartbeat or new analytics. It may also be a queue that holds the wrong guess's write.
            return self._drop(request)
        if any(pattern.tracks and pattern.path == request.path for pattern in self._patterns):
            # The app's own analytics tell of another control now.
            return self._drop(request)
        return self._stop(request)

    def _was_sent_before(self, request: ReadRequest) -> bool:
        fitting = [pattern for pattern in self._patterns if pattern.fits(request)]
        if not fitting:
            return self._leads_where_it_led(request)
        if all(self._is_other_record(pattern, request) for pattern in fitting):
            return False
        if request.writes and self._is_one_press and not any(each.repeats or each.tracks for each in fitting):
            return not any(_is_for_another_record(request, earlier) for earlier in self._permitted)
        return True

    def _leads_where_it_led(self, request: ReadRequest) -> bool:
        """Whether it is a plain link to a page that the step used to reach by a redirect or within the app."""
        if request.writes or request.commands or request.host + request.path not in self._destinations:
            return False
        return not any(pattern.path == request.path for pattern in self._patterns if pattern.navigates)

    def _send_unless_others_are_stopped(self, request: ReadRequest) -> Decision:
        if request not in self._permitted:
            self._permitted.append(request)
        if request.writes and time.time() - request.sent.sent_at < _GATHERING_SECONDS:
            return Decision.ASK_AGAIN
        if self.stopped:
            return Decision.STOP
        self._has_left_page |= request.navigates
        return Decision.SEND

    def _is_to_new_host(self, request: ReadRequest) -> bool:
        if urlsplit(request.sent.url).netloc in self._known_hosts:
            return False
        return all(pattern.host != request.host or pattern.tracks for pattern in self._patterns if pattern.writes)


def _is_for_another_record(request: ReadRequest, earlier: ReadRequest) -> bool:
    return request.kind == earlier.kind and request.record != earlier.record
