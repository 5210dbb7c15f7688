"""Holding a healed action's requests, and failing its step when it does not do what the step's element used to do."""

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from optics.drivers.activity import Activity
from optics.drivers.network import Decision, SentRequest
from optics.drivers.protocol import Driver
from optics.effects.traffic import ActionSpan, PageTraffic
from optics.errors import Code, Evidence, OpticsError
from optics.heal.watching import WatchedAction
from optics.locate.deadline import Deadline, growing_pauses
from optics.results import Heal, Status, StepResult
from optics.safety.holds import EntryHold, Hold, WayHold

_STRICTEST_FIRST = (Decision.REFUSE, Decision.STOP, Decision.ASK_AGAIN)
_SHORTEST_TRIAL_SECONDS = 2
_LONGEST_WAIT_FOR_TIMERS = 10
_PAUSE = 0.01


@dataclass
class HeldHeal:
    """A heal whose action has been taken, and which may yet be withdrawn."""

    action: WatchedAction
    heal: Heal
    record: StepResult
    hold: Hold | None
    forget: Callable[[], None]  # Takes it out of what the test has learned. One that was stopped is kept for review.
    is_judged: bool = False

    @property
    def awaits_entry(self) -> bool:
        """Whether it is a field's trial, which a later step's request proves, and that has yet to come."""
        return isinstance(self.hold, EntryHold) and not self.action.has_sent_text_as_before()


class HealRefused(OpticsError):
    """A heal was carried out, and did not do what the step's element used to do."""

    def __init__(self, heal: Heal, message: str, notes: list[str]) -> None:
        super().__init__(Code.FAILED, message, evidence=Evidence(notes=notes))
        self.heal = heal


class Trials:
    """A hold outlasts its step for as long as the action's timers and requests may still send something."""

    def __init__(self, driver: Driver, traffic: PageTraffic) -> None:
        self._driver = driver
        self._traffic = traffic
        self._holds: list[Hold] = []
        self._is_holding = False
        self._heals: list[HeldHeal] = []
        self._late_refusal: HealRefused | None = None  # For a step that had passed by then.

    @property
    def has_trial(self) -> bool:
        return any(held.heal.trial for held in self._heals)

    def hold(self, hold: Hold) -> None:
        self._holds = [*self._holds, hold]
        self._is_holding = True
        self._driver.network.hold(self._decide)

    def follow(self, held: HeldHeal) -> None:
        self._heals.append(held)

    @contextmanager
    def dropping_writes(self) -> Iterator[Hold]:
        """Wrap a step on the way to an element."""
        hold = WayHold(self._traffic, self._traffic.new_span())
        self.hold(hold)
        try:
            yield hold
        finally:
            hold.span.ended = hold.span.followed_at = time.time()

    def judge(self) -> None:
        """Call this at the end of a step. Raises HealRefused for its own heal, or for an earlier one's late request."""
        for held in [held for held in self._heals if not held.is_judged]:
            held.is_judged = True
            if held.heal.trial and not isinstance(held.hold, EntryHold):
                self._await_proof(held)
            while held.hold and held.hold.is_deciding:
                time.sleep(_PAUSE)
        self.raise_if_stopped()

    def step_failed(self) -> None:
        """Give up on the step's own trial. Raises HealRefused if a request was stopped, which is the likelier cause."""
        self.raise_if_stopped()
        for held in [held for held in self._heals if not held.is_judged]:
            self._heals.remove(held)
            held.forget()

    def raise_if_stopped(self) -> None:
        for held in self._heals:
            if held.hold and held.hold.stopped:
                raise self._stopped(held, str(held.hold.stopped[0]))

    def await_late_requests(self) -> None:
        """Call this before a test's verdict, so that a trial is not confirmed while its timers may still send."""
        if self._late_refusal:
            # A Condition or a model may have gone on past it.
            raise self._late_refusal
        self.await_timers()
        for held in self._heals:
            if held.awaits_entry:
                raise self._unproved(held)

    def await_timers(self) -> None:
        """Call this before the page is closed or left, which would end its timers unheard."""
        spans = [held.action.span for held in self._heals if held.heal.trial]
        if not (self._holds or spans) or not self._driver.has_app:
            return
        for _ in Deadline(_LONGEST_WAIT_FOR_TIMERS).polls():
            activity = self._driver.activity(for_absence=True)
            self.raise_if_stopped()
            if not activity.is_prompted and not any(_may_still_send(span, activity) for span in spans):
                break
        time.sleep(_PAUSE)
        self.judge()
        for held in self._heals:
            if held.heal.trial:
                self._fail_on_unheld_write(held)

    def release_finished(self, *, is_before_heal: bool) -> None:
        """Call this before the app gets another input, to end the holds whose actions have nothing more to send."""
        own = [hold for hold in self._holds if hold.span.user == self._driver.network.user]
        # Another user's page cannot be asked now, and may still send.
        kept = [hold for hold in self._holds if hold not in own]
        if own and self._driver.has_app:
            activity = self._driver.activity(for_absence=True)
            kept += [hold for hold in own if _is_still_needed(hold, activity)]
        self._holds = kept
        # Switching the browser's interception takes time, and a heal is likely to need it again.
        if self._is_holding and not self._holds and not is_before_heal:
            self._is_holding = False
            self._driver.network.hold(None)

    def end_test(self) -> bool:
        """Whether every heal stood. The holds stay, since the page lives on until the next test leaves it."""
        has_stop = self._late_refusal or any(held.hold and held.hold.stopped for held in self._heals)
        is_unproved = any(held.awaits_entry for held in self._heals)
        for hold in self._holds:
            hold.end_test()
        self._heals = []
        self._late_refusal = None
        return not has_stop and not is_unproved

    def keep_only_holds_of(self, users: Collection[str]) -> None:
        """The pages of any other user have been closed."""
        self._holds = [hold for hold in self._holds if hold.span.user in users]

    def _decide(self, request: SentRequest) -> Decision:
        decisions = {hold.decide(request) for hold in self._holds if hold.span.user == request.user}
        return next((each for each in _STRICTEST_FIRST if each in decisions), Decision.SEND)

    def _await_proof(self, held: HeldHeal) -> None:
        action, driver = held.action, self._driver
        deadline = Deadline(max(driver.element_timeout, _SHORTEST_TRIAL_SECONDS))
        timers_deadline = Deadline(_LONGEST_WAIT_FOR_TIMERS)
        for pause in growing_pauses():
            time.sleep(pause)
            if action.wants_screen and driver.has_app:
                action.see(driver.screen())
            if held.hold and held.hold.stopped:
                return
            if proof := self._proof_of(held):
                held.heal.effect = "same"
                held.heal.outcome = proof
                return
            if not deadline.remaining and not (timers_deadline.remaining and self._is_still_at_work(action.span)):
                raise self._unproved(held)

    def _proof_of(self, held: HeldHeal) -> str:
        self._fail_on_unheld_write(held)
        if held.hold and held.hold.is_deciding:
            return ""
        return held.action.proof()

    def _fail_on_unheld_write(self, held: HeldHeal) -> None:
        """Nothing could stop the write, but the test must not pass."""
        if held.hold is None and held.action.new_writes():
            raise self._unproved(held)

    def _is_still_at_work(self, span: ActionSpan) -> bool:
        return self._driver.has_app and _may_still_send(span, self._driver.activity(for_absence=True))

    def _unproved(self, held: HeldHeal) -> HealRefused:
        heal = held.heal
        heal.effect = "changed" if held.action.effect().is_comparable else "unknown"
        heal.outcome = held.action.difference()
        self._withdraw(held)
        dropped = held.hold.dropped if held.hold else []
        notes = [f"{request} was dropped, since the step never sent it." for request in dropped]
        return HealRefused(heal, f"{_tried(heal)}. It {heal.outcome}.", notes)

    def _stopped(self, held: HeldHeal, request: str) -> HealRefused:
        heal = held.heal
        heal.stopped = request
        heal.effect = "changed"
        heal.outcome = f"tried to send {request}, which was stopped"
        self._withdraw(held)
        notes = [f"The step's element {did}." for did in held.action.remembered_in_words()]
        if heal.id:
            notes.append(f"If the app has changed its request too, and this is right: optics heals apply {heal.id}")
        is_late = held.record.status is Status.PASSED
        where = f" at {held.record.source}" if is_late else ""
        same_address = any(str(each) == request for effect in held.action.remembered for each in effect.requests)
        otherwise = " with other fields or values" if same_address else ""
        what = f"It tried to send {request}{otherwise}, which the step never sent"
        if isinstance(held.hold, EntryHold):
            what = f"{request} did not carry its text in the field that always had it"
        message = f"{_tried(heal)}{where}. {what}, so that was stopped."
        refusal = HealRefused(heal, message, notes)
        if is_late:
            self._late_refusal = refusal
        return refusal

    def _withdraw(self, held: HeldHeal) -> None:
        self._heals.remove(held)
        held.forget()
        if held.record.heal is held.heal:
            held.record.heal = None
            held.record.healed = False


def _tried(heal: Heal) -> str:
    return f"'{heal.element or heal.from_}' is gone, and {heal.now} was tried in its place"


def _may_still_send(span: ActionSpan, activity: Activity) -> bool:
    return activity.is_prompted or any(span.has_input(timer.input_at) for timer in activity.timers)


def _is_still_needed(hold: Hold, activity: Activity) -> bool:
    # After a stop the page may try again at any time, or as it is left.
    is_page_suspect = bool(hold.stopped) and hold.page in ("", activity.page)
    hold.page = hold.page or activity.page
    return is_page_suspect or hold.awaits_later_step or _may_still_send(hold.span, activity)
