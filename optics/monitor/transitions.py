"""Finding the tests whose state has changed since the last alert."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from optics.monitor import steadiness
from optics.monitor.state import AnnouncedState, CaseHealth
from optics.project.settings import Monitor
from optics.report import lines
from optics.report.outline import subject_of
from optics.results import CaseResult, DraftResult, RunResult, Status

# The subject of an alert about the run as a whole. No test can have this name.
THE_RUN = ""


class TransitionKind(StrEnum):
    """The kinds of change, in the order in which an alert lists them."""

    FAILING = "failing"
    STILL_FAILING = "still failing"
    UNSTEADY = "unsteady"
    GONE = "gone"
    DRAFT = "draft waiting"
    HEALED = "healed"
    RECOVERED = "recovered"
    STEADY = "steady again"


@dataclass(frozen=True)
class Transition:
    subject: str  # A test's title, or THE_RUN.
    kind: TransitionKind
    details: tuple[str, ...] = ()
    failed_run: str = ""  # For UNSTEADY, the folder of the test's latest failed run, if that run has one.


@dataclass(frozen=True)
class _Observation:
    """What one run showed about one test."""

    health: CaseHealth
    details: tuple[str, ...] = ()
    heals: tuple[str, ...] = ()
    auto_approved: bool = False  # A draft has been written into the test, so the next plain pass needs no alert.


def note_changes(
    states: dict[str, AnnouncedState],
    result: RunResult,
    run: str,
    settings: Monitor,
    now: float,
    *,
    is_held: bool = False,
) -> list[Transition]:
    """Update `states` from the result, and return what to announce. A test that the run did not reach is left as is.

    While alerts are held, runs are counted and nothing is announced. The next run then compares with the last alert.
    """
    names = {case.title: case.name for case in (*result.hooks, *result.tests)}
    changes: list[Transition] = []
    for subject, observation in dict(_observations(result)).items():
        state = states.setdefault(subject, AnnouncedState())
        state.test = names.get(subject, THE_RUN)
        if observation.health is CaseHealth.FAILING:
            steadiness.count_failure(state, run, observation.details)
        else:
            steadiness.count_pass(state, settings.alert_after)
        if is_held:
            _hold(state, observation)
            continue
        changes += _announce_health(subject, state, observation, run, settings, now)
        changes += _announce_steadiness(subject, state)
    return changes


def is_complete(result: RunResult) -> bool:
    """Whether the run reached all of its tests."""
    return bool(result.tests) and not result.error and not result.count(Status.SKIPPED)


def forget_unwatched(states: dict[str, AnnouncedState], result: RunResult) -> None:
    """After a run that reached all of its tests, forget any others."""
    if is_complete(result):
        for removed in states.keys() - dict(_observations(result)).keys():
            del states[removed]


def note_gone(states: dict[str, AnnouncedState], defined: Collection[str], hints: Sequence[str]) -> list[Transition]:
    """Forget the tests that the project no longer defines, and return a transition for each.

    A test that a filter leaves out is still defined.
    """
    changes = []
    for subject, state in list(states.items()):
        # Older releases stored only the title, which is `name [configuration]`.
        name = state.test or subject.rpartition(" [")[0]
        if subject == THE_RUN or subject in defined or name in defined:
            continue
        detail = "The project no longer has it, so nothing watches it."
        if state.health is CaseHealth.FAILING:
            detail += " It was failing."
        changes.append(Transition(subject, TransitionKind.GONE, (detail, *hints)))
        del states[subject]
    return changes


def _hold(state: AnnouncedState, observation: _Observation) -> None:
    """Note what the next run could not tell by itself."""
    state.reminder_held = state.health is CaseHealth.FAILING
    if observation.auto_approved:
        state.approval_held = list(observation.details)


def _announce_health(
    subject: str, state: AnnouncedState, observation: _Observation, run: str, settings: Monitor, now: float
) -> Iterator[Transition]:
    if observation.health is CaseHealth.FAILING:
        change = _failing_transition(subject, state, observation, settings, now)
    else:
        change = _passing_transition(subject, state, observation, now)
    if change:
        _mark_announced(state, change, observation, run, now)
        yield change
    if state.approval_held:
        yield Transition(subject, TransitionKind.HEALED, tuple(state.approval_held))
    state.reminder_held = False
    state.approval_held = []


def _announce_steadiness(subject: str, state: AnnouncedState) -> Iterator[Transition]:
    if state.health is CaseHealth.FAILING:
        return
    if state.is_unsteady and not state.unsteady_announced:
        state.unsteady_announced = True
        state.unsteady_run = state.failed_run
        failed, runs = steadiness.failed_of_latest(state)
        details = (f"It failed {failed} of its last {runs} runs. The latest failure:", *state.failed_details)
        yield Transition(subject, TransitionKind.UNSTEADY, details, state.failed_run)
    elif state.unsteady_announced and steadiness.is_steady(state):
        state.unsteady_announced = False
        state.unsteady_run = ""
        yield Transition(subject, TransitionKind.STEADY, (f"It has passed {steadiness.STEADY_PASSES} runs in a row.",))


def _failing_transition(
    subject: str, state: AnnouncedState, observation: _Observation, settings: Monitor, now: float
) -> Transition | None:
    """Announce a failure after `alert_after` runs in a row, and remind of it every `remind_every` and after a mute."""
    if state.health is CaseHealth.FAILING:
        is_reminder_due = settings.remind_every and now - state.announced >= settings.remind_every
        if is_reminder_due or state.reminder_held:
            details = (*observation.details, _first_reported(state, now))
            return Transition(subject, TransitionKind.STILL_FAILING, details)
    elif state.failures >= settings.alert_after:
        return Transition(subject, TransitionKind.FAILING, observation.details)
    return None


def _passing_transition(
    subject: str, state: AnnouncedState, observation: _Observation, now: float
) -> Transition | None:
    """Announce a recovery, a new heal or a draft."""
    has_new_heals = not set(observation.heals) <= set(state.heals)
    if observation.health is state.health and not has_new_heals and not observation.auto_approved:
        return None
    was_failing = state.health is CaseHealth.FAILING
    if observation.health is CaseHealth.PASSING:
        detail = _first_reported(state, now) if was_failing else "It passes as written."
        return Transition(subject, TransitionKind.RECOVERED, (detail,))
    details = observation.details
    if was_failing:
        details = ("It has recovered, but not as written.", *details)
    if observation.health is CaseHealth.DRAFT:
        return Transition(subject, TransitionKind.DRAFT, details)
    return Transition(subject, TransitionKind.HEALED, details)


def _mark_announced(state: AnnouncedState, change: Transition, observation: _Observation, run: str, now: float) -> None:
    state.announced = now
    if change.kind is not TransitionKind.STILL_FAILING:
        state.since = now
        state.run = run
    state.health = CaseHealth.PASSING if observation.auto_approved else observation.health
    if observation.heals:
        state.heals = sorted({*state.heals, *observation.heals})
    else:
        state.heals = []


def _first_reported(state: AnnouncedState, now: float) -> str:
    hours, minutes = divmod(round((now - state.since) / 60), 60)
    if hours > 0:
        return f"First reported {hours} h {minutes} min ago."
    return f"First reported {minutes} min ago."


def _observations(result: RunResult) -> Iterator[tuple[str, _Observation]]:
    if error := result.error:
        yield THE_RUN, _Observation(CaseHealth.FAILING, (f"{error.code} {error}", *error.notes))
    else:
        yield THE_RUN, _Observation(CaseHealth.PASSING)
    # A suite hook runs again when a browser has died. Failures come last, so that they replace a pass of that hook.
    for case in sorted((*result.hooks, *result.tests), key=lambda case: case.status is Status.FAILED):
        if case.status in (Status.PASSED, Status.FAILED):
            yield case.title, _observation(case)


def _observation(case: CaseResult) -> _Observation:
    if case.status is Status.FAILED:
        return _failure_observation(case)
    if case.draft:
        return _draft_observation(case.draft)
    details = []
    subjects = []
    for step in case.every_step():
        if step.heal:
            details.append(f"{step.keyword} ({step.source}): {lines.heal_line(step.heal)}")
            subjects.append(subject_of(step.heal))
    health = CaseHealth.HEALED if case.healed else CaseHealth.PASSING
    return _Observation(health, tuple(dict.fromkeys(details)), tuple(subjects))


def _failure_observation(case: CaseResult) -> _Observation:
    step, failure = lines.cause_of(case)
    details = []
    if step:
        details.append(f"Step: {lines.step_line(step)} ({step.source})")
    if failure:
        details.append(f"Cause: {failure.code} {failure.message}")
    return _Observation(CaseHealth.FAILING, tuple(details))


def _draft_observation(draft: DraftResult) -> _Observation:
    details = [f"Re-authored: {lines.draft_line(draft)}."]
    if draft.cause:
        details.append(f"Cause: {draft.cause}")
    details += draft.cautions
    health = CaseHealth.HEALED if draft.auto_approved else CaseHealth.DRAFT
    return _Observation(health, tuple(details), auto_approved=draft.auto_approved)
