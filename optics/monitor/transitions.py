"""Which tests have changed state since the last alert."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from optics.monitor.state import AnnouncedState, CaseHealth
from optics.project.settings import Monitor
from optics.report import lines
from optics.report.outline import subject_of
from optics.results import CaseResult, RunResult, Status

# No test can have this name.
THE_RUN = ""


class TransitionKind(StrEnum):
    FAILING = "failing"
    STILL_FAILING = "still failing"
    GONE = "gone"
    DRAFT = "draft waiting"
    HEALED = "healed"
    RECOVERED = "recovered"


@dataclass(frozen=True)
class Transition:
    subject: str
    news: TransitionKind
    details: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Observation:
    health: CaseHealth
    details: tuple[str, ...] = ()
    heals: tuple[str, ...] = ()
    settled: bool = False  # The change has been written into the test, so the next plain pass is no news.


def note_changes(
    standings: dict[str, AnnouncedState], result: RunResult, run: str, settings: Monitor, now: float
) -> list[Transition]:
    """Bring the standings up to date. A test that the run did not reach keeps its own."""
    sightings = dict(_sightings(result))
    names = {case.title: case.name for case in (*result.hooks, *result.tests)}
    changes = []
    for subject, observation in sightings.items():
        standing = standings.setdefault(subject, AnnouncedState())
        standing.test = names.get(subject, THE_RUN)
        if change := _change(subject, standing, observation, settings, now):
            changes.append(change)
            if change.news is not TransitionKind.STILL_FAILING:
                standing.since, standing.run = now, run
            standing.health = CaseHealth.PASSING if observation.settled else observation.health
            standing.announced = now
            standing.heals = sorted({*standing.heals, *observation.heals}) if observation.heals else []
    if result.tests and not result.error and not result.count(Status.SKIPPED):
        for removed in standings.keys() - sightings.keys():
            del standings[removed]
    return changes


def note_gone(standings: dict[str, AnnouncedState], defined: Collection[str], hints: Sequence[str]) -> list[Transition]:
    """Forget the tests that the project no longer defines. One that a filter leaves out is still defined."""
    changes = []
    for subject, standing in list(standings.items()):
        name = standing.test or subject.rpartition(" [")[0]
        if subject == THE_RUN or subject in defined or name in defined:
            continue
        was = " It was failing." if standing.health is CaseHealth.FAILING else ""
        changes.append(
            Transition(
                subject, TransitionKind.GONE, (f"The project no longer has it, so nothing watches it.{was}", *hints)
            )
        )
        del standings[subject]
    return changes


def _change(
    subject: str, standing: AnnouncedState, observation: _Observation, settings: Monitor, now: float
) -> Transition | None:
    was, health, details = standing.health, observation.health, observation.details
    standing.failures = standing.failures + 1 if health is CaseHealth.FAILING else 0
    if health is CaseHealth.FAILING and was is CaseHealth.FAILING:
        due = settings.remind_every and now - standing.announced >= settings.remind_every
        return Transition(subject, TransitionKind.STILL_FAILING, (*details, _lasted(standing, now))) if due else None
    if health is CaseHealth.FAILING:
        return (
            Transition(subject, TransitionKind.FAILING, details) if standing.failures >= settings.alert_after else None
        )
    if health is was and set(observation.heals) <= set(standing.heals) and not observation.settled:
        return None
    if health is CaseHealth.PASSING:
        return Transition(
            subject,
            TransitionKind.RECOVERED,
            (_lasted(standing, now) if was is CaseHealth.FAILING else "It passes as written.",),
        )
    if was is CaseHealth.FAILING:
        details = ("It has recovered, but not as written.", *details)
    return Transition(subject, TransitionKind.DRAFT if health is CaseHealth.DRAFT else TransitionKind.HEALED, details)


def _lasted(standing: AnnouncedState, now: float) -> str:
    minutes = round((now - standing.since) / 60)
    hours = f"{minutes // 60} h " if minutes >= 60 else ""
    return f"First reported {hours}{minutes % 60} min ago."


def _sightings(result: RunResult) -> Iterator[tuple[str, _Observation]]:
    if error := result.error:
        yield THE_RUN, _Observation(CaseHealth.FAILING, (f"{error.code} {error}", *error.notes))
    else:
        yield THE_RUN, _Observation(CaseHealth.PASSING)
    # A suite hook runs again when a browser has died, and then its failure is what counts.
    for case in sorted((*result.hooks, *result.tests), key=lambda case: case.status is Status.FAILED):
        if case.status in (Status.PASSED, Status.FAILED):
            yield case.title, _observation(case)


def _observation(case: CaseResult) -> _Observation:
    if case.status is Status.FAILED:
        step, failure = lines.cause_of(case)
        details = [f"Step: {lines.step_line(step)} ({step.source})"] if step else []
        details += [f"Cause: {failure.code} {failure.message}"] if failure else []
        return _Observation(CaseHealth.FAILING, tuple(details))
    if draft := case.draft:
        details = [f"Re-authored: {lines.draft_line(draft)}.", *[f"Cause: {draft.cause}"] * bool(draft.cause)]
        health = CaseHealth.HEALED if draft.auto_approved else CaseHealth.DRAFT
        return _Observation(health, (*details, *draft.cautions), settled=draft.auto_approved)
    healed = [(step, step.heal) for step in case.every_step() if step.heal]
    said = dict.fromkeys(f"{step.keyword} ({step.source}): {lines.heal_line(heal)}" for step, heal in healed)
    subjects = tuple(subject_of(heal) for _, heal in healed)
    return _Observation(CaseHealth.HEALED if case.healed else CaseHealth.PASSING, tuple(said), subjects)
