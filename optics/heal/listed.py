"""A heal as a person decides on it, whether the memory holds it or the results of a run made elsewhere."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, Literal

from optics.heal.records import ElementKey, ElementRecord, KnownHeal, PageKey, StepPlace, heal_id
from optics.heal.store import MemoryStore
from optics.results import Heal, RunResult, SuggestedStep, as_data
from optics.secrets import MASK


@dataclass(frozen=True)
class ListedHeal:
    subject: ElementKey
    place: PageKey
    by: Literal["memory", "text", "model"]
    from_: str
    to: str
    was: str
    now: str
    evidence: tuple[str, ...]
    way: tuple[SuggestedStep, ...]
    steps: tuple[StepPlace, ...]
    stopped: str
    since: date
    is_confirmed: bool  # A test has passed with it, so runs use it.
    other_id: str = ""  # Its id in a report, where that is not `id`: an earlier Optics made it, or masked the heal.

    @cached_property
    def id(self) -> str:
        return heal_id(self.subject, self.place, self.from_, self.to, self.way, self.stopped)

    @property
    def ids(self) -> list[str]:
        return [self.id, self.other_id] if self.other_id else [self.id]

    @property
    def element(self) -> str:
        return self.subject.element

    @property
    def days(self) -> int:
        return (date.today() - self.since).days

    @property
    def has_moved(self) -> bool:
        """False if it only needs steps on the way."""
        return self.to != self.from_

    @property
    def adds_value(self) -> bool:
        return self.has_moved and self.subject.takes_new_value

    @property
    def is_masked(self) -> bool:
        return would_write_mask(self)

    def as_data(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "element": self.element,
            "from": self.from_,
            "to": self.to,
            "by": self.by,
            "confirmed": self.is_confirmed,
            "proposal": self.subject.for_checks,
            "stopped": self.stopped or None,
            "since": self.since.isoformat(),
            "was": self.was,
            "now": self.now,
            "evidence": list(self.evidence),
            "page": self.place.page,
            "first": [as_data(step) for step in self.way],
        }


def would_write_mask(heal: Heal | ListedHeal) -> bool:
    """Whether the mask stands in for a secret in what applying the heal would write."""
    return any(MASK in text for text in (heal.to, *(param for step in heal.way for param in step.params)))


def heals_in_record(record: ElementRecord) -> list[ListedHeal]:
    confirmed = [_from_memory(record.subject, heal, is_confirmed=True) for heal in record.heals]
    return confirmed + [_from_memory(record.subject, heal, is_confirmed=False) for heal in record.unconfirmed]


def _from_memory(subject: ElementKey, heal: KnownHeal, *, is_confirmed: bool) -> ListedHeal:
    return ListedHeal(
        subject=subject,
        place=heal.place,
        by=heal.by,
        from_=heal.from_,
        to=heal.to,
        was=heal.was,
        now=heal.now,
        evidence=heal.evidence,
        way=heal.way,
        steps=heal.steps,
        stopped=heal.stopped,
        since=heal.since,
        is_confirmed=is_confirmed,
        other_id="" if heal.needs_full_id else heal.short_id_for(subject),
    )


def is_in_use(heal: Heal) -> bool:
    """Whether later runs use the heal of a step, even if its own test has failed."""
    if heal.kept is None:
        return heal.confirmed or heal.replayed
    return heal.kept == "in_use"


def is_kept(heal: Heal) -> bool:
    """Whether the heal of a step is there to be decided on after its run."""
    return is_in_use(heal) or heal.kept == "waiting"


def note_what_is_kept(result: RunResult, store: MemoryStore) -> None:
    """Fill in `Heal.kept`. Another test, or an earlier run, may have confirmed what a failed test used."""
    heals = [heal for heal, _ in _reported_in(result) if not heal.confirmed]
    if not any(heal.id for heal in heals):
        return
    stored = {listed.id: listed for record in store.records() for listed in heals_in_record(record)}
    for heal in heals:
        if heal.id not in stored:
            heal.kept = "no"
        else:
            heal.kept = "in_use" if stored[heal.id].is_confirmed else "waiting"


def heals_of_run(result: RunResult) -> list[ListedHeal]:
    """The heals, proposals and stopped heals that the run's report offers. Steps that share an id share an entry."""
    by_id: dict[str, list[tuple[Heal, bool]]] = {}
    for heal, is_proposal in _reported_in(result):
        if heal.id and heal.locators and (is_proposal or heal.stopped or is_kept(heal)):
            by_id.setdefault(heal.id, []).append((heal, is_proposal))
    since = _day_of(result)
    return [_from_run([heal for heal, _ in same], since, for_checks=same[0][1]) for same in by_id.values()]


def _reported_in(result: RunResult) -> Iterator[tuple[Heal, bool]]:
    """Each heal that a report shows, and whether it is a proposal."""
    for test in (*result.hooks, *result.tests):
        for case in (test, *test.earlier_attempts):
            for step in (*case.every_step(), *case.set_aside):
                yield from ((heal, False) for heal in (step.heal, step.refused_heal) if heal)
                yield from ((proposal, True) for proposal in step.proposals)


def _from_run(same: list[Heal], since: date, *, for_checks: bool) -> ListedHeal:
    heal = same[0]
    element = heal.element or heal.locators[0]
    return ListedHeal(
        subject=ElementKey(element, bool(heal.element), tuple(heal.locators), heal.pick, for_checks),
        place=PageKey(heal.page, heal.screen_size),
        by=heal.by,
        from_=heal.from_,
        to=heal.to,
        was=heal.was,
        now=heal.now,
        evidence=tuple(heal.evidence),
        way=tuple(heal.way),
        steps=tuple(sorted({StepPlace(*place) for each in same for place in each.rewrites})),
        stopped=heal.stopped,
        since=since,
        is_confirmed=not (for_checks or heal.stopped) and any(map(is_in_use, same)),
        other_id=heal.id,
    )


def _day_of(result: RunResult) -> date:
    try:
        return date.fromisoformat(result.started[:10])
    except ValueError:
        return date.today()
