"""Following a test's actions in one run: when each took place, what it wrote, and what it did to the screen."""

import contextlib
import hashlib
import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from optics.audit.observations import Baseline, ObservedAction, ScreenChange, SetAside, StepKey, StepTime
from optics.audit.screen_texts import ScreenTexts
from optics.drivers.activity import Activity
from optics.drivers.network import READING_METHODS, Carrier, SentRequest
from optics.effects.requests import ReadRequest
from optics.effects.traffic import ActionSpan, PageTraffic
from optics.errors import OpticsError
from optics.keywords.call import Call
from optics.keywords.declaration import Effect, Group, Trait
from optics.locate.deadline import Deadline
from optics.report.lines import step_line
from optics.results import Status, StepResult
from optics.runner.session import Session
from optics.runner.steps import KeywordWrapper
from optics.screen import Screen

# A form may save itself this long after the last key.
_LONGEST_WAIT_FOR_WRITES = 5
_ENTRIES = (Effect.ENTER_DATA, Effect.CLEAR_DATA)
# A request's time is from the browser's clock, which counts in steps.
_CLOCK_MARGIN = 0.1

RequestIdentity = tuple[str, str, str]  # Its method, address and body.


@dataclass(eq=False)
class RecordedAction:
    observed: ObservedAction
    record: StepResult
    span: ActionSpan
    enters_data: bool


class ActionRecorder(KeywordWrapper):
    def __init__(self, session: Session) -> None:
        self._session = session
        self.traffic = PageTraffic(session.driver.network, session.secrets.mask)
        self.began = time.monotonic()
        self._turns: Counter[tuple[str, str]] = Counter()
        self._times: dict[StepKey, StepTime] = {}
        self._records: dict[StepKey, StepResult] = {}
        self._screens: dict[StepKey, str] = {}
        self._actions: list[RecordedAction] = []
        self._screens_met = hashlib.sha256()
        # The latest action, with the screen before it, until the app gets another input.
        self._open: tuple[RecordedAction, ScreenTexts] | None = None
        self._last_change = ScreenChange()

    def run(self, call: Call, record: StepResult, run_keyword: Callable[[], Any]) -> Any:
        self._turns[record.source, record.keyword] += 1
        key = StepKey(record.source, record.keyword, self._turns[record.source, record.keyword])
        self._records[key] = record
        action = None
        if call.keyword.gives_input and call.keyword.group is Group.ACTION:
            action = self._begin_action(key, call, record)
        elif call.keyword.gives_input:
            self.end_action()
        began = time.monotonic()
        try:
            return self._run_step(key, call, action, run_keyword)
        finally:
            ended = time.monotonic()
            self._times[key] = StepTime(ended - began, ended - self.began)
            if action:
                action.span.ended = time.time()

    def _run_step(self, key: StepKey, call: Call, action: RecordedAction | None, run_keyword: Callable[[], Any]) -> Any:
        return run_keyword()

    def _begin_action(self, key: StepKey, call: Call, record: StepResult) -> RecordedAction:
        before = self._read_screen()
        self.end_action(before)
        self._screens_met.update("\n".join(sorted(before.texts)).encode(errors="replace"))
        observed = ObservedAction(key, "", self._screens_met.hexdigest(), _needs_a_check(call))
        action = RecordedAction(observed, record, self.traffic.new_span(), call.keyword.effect in _ENTRIES)
        self._actions.append(action)
        self._open = action, before
        self._on_action_begun(action, before)
        return action

    def end_action(self, after: ScreenTexts | None = None) -> None:
        """Take the screen as it is now for what the latest action has left."""
        if self._open is None:
            return
        action, before = self._open
        self._open = None
        after = after or self._read_screen()
        action.span.followed_at = time.time()
        action.observed.change = self._last_change = after.change_since(before, self._last_change)
        self._screens[action.observed.key] = after.without_numbers
        self._on_action_ended(action, after)

    def _on_action_begun(self, action: RecordedAction, before: ScreenTexts) -> None: ...

    def _on_action_ended(self, action: RecordedAction, after: ScreenTexts) -> None: ...

    def _read_screen(self) -> ScreenTexts:
        screen = Screen()
        # A page that cannot be read is for the test's own steps to fail on.
        with contextlib.suppress(OpticsError):
            if self._session.is_running and self._session.driver.has_app:
                self._session.driver.settle()
                screen = self._session.driver.screen()
                self.traffic.page_url = screen.url
        return ScreenTexts(screen, self._session.secrets)

    def await_late_writes(self, is_enough: Callable[[], bool] = lambda: False) -> None:
        """Call this after the test's last step, which may have come before a timer that an action set."""
        with contextlib.suppress(OpticsError):
            for _ in Deadline(_LONGEST_WAIT_FOR_WRITES).polls():
                driver = self._session.driver
                if is_enough() or not driver.has_app or not self._may_still_write(driver.activity(for_absence=True)):
                    break
        if self._actions:
            self._actions[-1].span.followed_at = time.time()

    def _may_still_write(self, activity: Activity) -> bool:
        soon = [timer for timer in activity.timers if timer.due_in < _LONGEST_WAIT_FOR_WRITES and not timer.is_chained]
        has_timer = any(action.span.has_input(timer.input_at) for timer in soon for action in self._actions)
        return activity.is_prompted or has_timer

    def sender_of(self, sent: SentRequest) -> RecordedAction | None:
        """The action that caused the request. A driver's thread may call this."""
        if sent.is_own:
            return None
        actions = self._actions.copy()
        if sent.input_at is not None and sent.step_input_at is None:
            # A field saves itself as it loses the focus, which a later step takes from it.
            left = [action for action in actions if action.enters_data and action.span.ended <= sent.sent_at]
            return left[-1] if left else None
        # A page's own redrawing can raise an input event between steps. The request's time then tells its action.
        for request in (sent, replace(sent, input_at=None)):
            if senders := [action for action in actions if action.span.may_have_sent(request)]:
                return senders[-1]
        return None

    def baseline(self) -> Baseline:
        set_aside = self._count_writes_to_actions()
        done = [action for action in self._actions if action.record.status is Status.PASSED]
        for action in done:
            # Only now is it known whether what the step typed may be shown.
            action.observed.line = step_line(action.record)
        return Baseline([action.observed for action in done], self._times, self._screens, set_aside)

    def _count_writes_to_actions(self) -> dict[str, SetAside]:
        """Returns the writes that are no action's, though they came after one."""
        background = self.traffic.background()
        set_aside = {}
        senders: dict[RequestIdentity, list[StepKey]] = defaultdict(list)
        for request in self._writes_since_first_action():
            sender = self.sender_of(request.sent)
            if request.tracks:
                set_aside[str(request)] = SetAside.ANALYTICS
            elif sender is None or request in background:
                set_aside[str(request)] = SetAside.PAGES_OWN
            else:
                action, earlier = sender.observed, senders[identity_of(request.sent)]
                action.writes = list(dict.fromkeys([*action.writes, str(request)]))
                action.repeats_writes_of += earlier
                earlier.append(action.key)
        return set_aside

    def _writes_since_first_action(self) -> list[ReadRequest]:
        began = self._actions[0].span.began if self._actions else math.inf
        sent = [each for each in self._session.driver.network.requests() if each.method not in READING_METHODS]
        real = [each for each in sent if each.carrier is not Carrier.SOCKET and not each.is_mocked]
        requests = (self.traffic.read(each) for each in real if each.sent_at >= began - _CLOCK_MARGIN)
        return [request for request in requests if request.writes]


def identity_of(sent: SentRequest) -> RequestIdentity:
    return sent.method, sent.url, sent.body


def _needs_a_check(call: Call) -> bool:
    keyword = call.keyword
    # A script may only read, or be a check itself.
    if keyword.effect in (Effect.SCROLL, Effect.ANYTHING):
        return False
    return not keyword.traits & (Trait.OPTIONAL | Trait.SHOWS_THE_SAME)
