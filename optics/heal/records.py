"""What is stored about one element, and the updates that a run has for it. Field names are the file format."""

import hashlib
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from optics.effects.effect import ActionEffect
from optics.locate.query import WHOLE_SCREEN, Query
from optics.locator import parse_locator
from optics.matching.fingerprint import Fingerprint
from optics.results import SuggestedStep

FORMAT = 2
MOST_SNAPSHOTS_A_PLACE = 8
MOST_EFFECTS_A_SLOT = 8
_ELEMENT_DIGITS = 4
_CHANGE_DIGITS = 8


@dataclass(frozen=True)
class ElementKey:
    """Identifies an element in the memory, by the name, locators, index and area that steps use for it."""

    element: str  # Its name, or the locator itself where that is written straight into a step.
    named: bool
    locators: tuple[str, ...]
    pick: str = ""  # The index and area, where a step gives them.
    # What checks saw is kept apart. A check that passes on the wrong element must not make a press trust that element.
    for_checks: bool = False

    @classmethod
    def of(cls, query: Query, *, for_checks: bool = False) -> "ElementKey":
        area = query.area
        pick = []
        if query.index:
            pick.append(f"index={query.index}")
        if area != WHOLE_SCREEN:
            pick.append(f"area={area.x:g},{area.y:g},{area.width:g},{area.height:g}")
        target = query.target
        return cls(str(target), bool(target.name), tuple(map(str, target.locators)), " ".join(pick), for_checks)

    @property
    def takes_new_value(self) -> bool:
        """Whether `heals apply` can add the new locator to the element's values, and leave its steps alone.

        It cannot when a step gives an index or an area, since they choose among the old locator's matches.
        """
        return self.named and not self.pick

    @property
    def index(self) -> int:
        found = re.match(r"index=(\d+)", self.pick)
        return int(found[1]) if found else 0

    @property
    def has_path(self) -> bool:
        return any(parse_locator(locator).is_positional for locator in self.locators)

    @property
    def file_name(self) -> str:
        words = re.findall(r"[a-z0-9]+", self.element.lower()[-48:])
        # The digest keeps names apart on file systems that ignore case.
        digest = hashlib.sha256(f"{self.named}|{self.element}|{self.pick}".encode(errors="replace")).hexdigest()
        stem = "-".join([*words, digest[:8]])
        return f"{stem}-check.json" if self.for_checks else f"{stem}.json"


@dataclass(frozen=True, order=True)
class PageKey:
    """The page and screen size at which an element was seen. Fields of this type are called `place`."""

    page: str  # Its address, without the parts that change.
    size: str  # Of the screen.


# (page, purpose, test name). A new snapshot replaces the stored snapshots that have the same slot.
Slot = tuple[PageKey, str, str]


@dataclass(frozen=True)
class Snapshot:
    """How the element looked in one place."""

    place: PageKey
    fingerprint: Fingerprint
    # The test's name. Set only for a positional locator, since "the first row" is another row in another test.
    test: str = ""
    is_first_of_many: bool = False  # Its locator found others too.

    @property
    def slot(self) -> Slot:
        return self.place, self.fingerprint.purpose, self.test


@dataclass(frozen=True)
class KnownEffect:
    """One of the things that the element did on a page, as a step of one module. Sign in may also be refused."""

    page: str
    module: str = field(metadata={"public": True})
    purpose: str = field(metadata={"public": True})  # With the gesture, if that is not a plain press.
    effect: ActionEffect = field(default_factory=ActionEffect)
    test: str = ""  # As in `Snapshot`.

    @property
    def slot(self) -> tuple[str, str, str, str]:
        return self.page, self.purpose, self.test, self.module


@dataclass(frozen=True, order=True)
class StepPlace:
    """Identifies a step as the nth in its module that holds this cell. Adding unrelated steps does not change it."""

    module: str  # For a step that a keyword of the user's takes, its Python file.
    cell: str
    use: int = 0
    of: int = 0  # How many steps of the module hold the cell. 0 where that is not known.

    def shares_cell_with(self, other: "StepPlace") -> bool:
        return (self.module, self.cell) == (other.module, other.cell)


@dataclass(frozen=True)
class KnownHeal:
    __pydantic_config__ = ConfigDict(validate_by_name=True)

    place: PageKey
    by: Literal["memory", "text", "model"] = field(metadata={"public": True})
    from_: Annotated[str, Field(alias="from")]
    to: str
    now: str  # What the element looks like now, in words.
    fingerprint: Fingerprint
    since: date
    was: str = ""
    evidence: tuple[str, ...] = ()
    way: tuple[SuggestedStep, ...] = ()  # The steps that must be taken first, such as opening a menu.
    start: PageKey | None = None  # The page on which the first step of `way` is taken.
    steps: tuple[StepPlace, ...] = ()  # The steps that `heals apply` must rewrite, if a new value is not enough.
    stopped: str = ""  # The request that it tried to send, and that was stopped.
    is_in_place: bool = False  # The step's own path finds it, under another name.
    needs_full_id: bool = False  # Its steps on the way or its stopped request came after any report with its short id.

    @property
    def identity(self) -> tuple[PageKey, str, str]:
        return self.place, self.fingerprint.purpose, self.to

    def id_for(self, subject: ElementKey) -> str:
        return heal_id(subject, self.place, self.from_, self.to, self.way, self.stopped)

    def short_id_for(self, subject: ElementKey) -> str:
        """The id that earlier reports have. It leaves out the steps on the way and the stopped request."""
        parts = [subject.file_name, self.place.page, self.place.size, self.fingerprint.purpose, self.to]
        return hashlib.sha256("|".join(parts).encode(errors="replace")).hexdigest()[:8]


def heal_id(
    subject: ElementKey, place: PageKey, from_: str, to: str, way: Sequence[SuggestedStep], stopped: str
) -> str:
    """The name by which `optics heals` knows exactly this change. It is the same on every machine.

    Its first digits stand for the element alone, so that an outdated id still leads to the element's newer heal.
    """
    steps = [(step.keyword, list(step.params)) for step in way]
    change = (subject.file_name, place.page, place.size, from_, to, steps, stopped)
    return _digest(subject.file_name)[:_ELEMENT_DIGITS] + _digest(change)[:_CHANGE_DIGITS]


def is_id(name: str) -> bool:
    return re.fullmatch(r"[0-9a-f]{8,}", name) is not None


def is_id_of_same_element(name: str, other_id: str) -> bool:
    return is_id(name) and len(name) == len(other_id) and name.startswith(other_id[:_ELEMENT_DIGITS])


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


@dataclass(frozen=True, order=True)
class RejectedHeal:
    to: str
    now: str


@dataclass
class MemoryUpdate:
    """What tests learned about one element. It is plain data, so that workers and shards can hand it in."""

    subject: ElementKey
    seen: list[Snapshot] = field(default_factory=list)  # In tests that passed, whether new or as remembered.
    glimpsed: list[Snapshot] = field(default_factory=list)  # In tests that failed, and so perhaps of the wrong element.
    heals: list[KnownHeal] = field(default_factory=list)  # Used by tests that passed.
    recovered: list[PageKey] = field(default_factory=list)  # Where the user's own locator worked in a test that passed.
    effects: list[KnownEffect] = field(default_factory=list)  # In tests that passed.
    unconfirmed: list[KnownHeal] = field(default_factory=list)  # See `ElementRecord`.
    delay: float = 0

    def absorb(self, other: "MemoryUpdate") -> None:
        _add_new(self.seen, other.seen)
        _add_new(self.glimpsed, other.glimpsed)
        self.heals += [heal for heal in other.heals if heal not in self.heals]
        self.recovered = sorted({*self.recovered, *other.recovered})
        self.effects = _with_effects(self.effects, other.effects)
        self.unconfirmed += [heal for heal in other.unconfirmed if heal not in self.unconfirmed]
        self.delay = max(self.delay, other.delay)


@dataclass(frozen=True)
class ElementRecord:
    """One file of `.optics/memory/`."""

    format: int
    subject: ElementKey
    looks: tuple[Snapshot, ...] = ()  # How the element has looked.
    heals: tuple[KnownHeal, ...] = ()
    rejected: tuple[RejectedHeal, ...] = ()
    effects: tuple[KnownEffect, ...] = ()
    # Proposals, stopped trials and the heals of a test that needed a proposal. No run uses them until they are applied.
    unconfirmed: tuple[KnownHeal, ...] = ()
    delay: float = 0  # The most seconds that the element has taken to come up on a page at rest.

    @property
    def is_empty(self) -> bool:
        return not (self.looks or self.heals or self.rejected or self.unconfirmed)

    def for_subject(self, subject: ElementKey) -> "ElementRecord":
        """The record to use for `subject`. If its locators were edited, only the rejected heals are kept."""
        if self.subject == subject:
            return self
        return ElementRecord(FORMAT, subject, rejected=self.rejected)

    def after(self, update: MemoryUpdate) -> "ElementRecord":
        record = self.for_subject(update.subject)
        return replace(
            record,
            looks=record._snapshots_after(update),
            heals=record._heals_after(update),
            effects=tuple(_with_effects(list(record.effects), update.effects)),
            unconfirmed=record._unconfirmed_after(update),
            delay=record._delay_after(update),
        )

    def _delay_after(self, update: MemoryUpdate) -> float:
        """A stored delay grows only when it has more than doubled, so that a busy machine changes no file."""
        least = max(1, 2 * self.delay) if self.looks else 0.3
        if update.delay < least:
            return self.delay
        return math.ceil(2 * update.delay) / 2

    def _snapshots_after(self, update: MemoryUpdate) -> tuple[Snapshot, ...]:
        """A slot in which a passing test saw something new is replaced. A failed test only fills empty slots."""
        changed_slots = {snapshot.slot for snapshot in update.seen if snapshot not in self.looks}
        snapshots = [snapshot for snapshot in self.looks if snapshot.slot not in changed_slots]
        snapshots += [snapshot for snapshot in update.seen if snapshot.slot in changed_slots]
        filled_slots = {snapshot.slot for snapshot in snapshots}
        snapshots += [snapshot for snapshot in update.glimpsed if snapshot.slot not in filled_slots]
        return tuple(sorted(snapshots, key=lambda snapshot: (snapshot.slot, snapshot.fingerprint.describe())))

    def _heals_after(self, update: MemoryUpdate) -> tuple[KnownHeal, ...]:
        # A stored heal is dropped where the step's own locator, or another heal, has worked instead.
        settled_places = {*update.recovered, *(heal.place for heal in update.heals)}
        # A confirmed heal that has begun to delete must not be replayed.
        stopped = {heal.identity for heal in update.unconfirmed if heal.stopped}
        heals = self._merged(self.heals, update.heals, settled_places)
        return tuple(heal for heal in heals if heal.identity not in stopped)

    def _unconfirmed_after(self, update: MemoryUpdate) -> tuple[KnownHeal, ...]:
        settled_places = {*update.recovered, *(heal.place for heal in (*update.heals, *update.unconfirmed))}
        confirmed = {heal.identity for heal in self._heals_after(update)}
        heals = self._merged(self.unconfirmed, update.unconfirmed, settled_places)
        return tuple(heal for heal in heals if heal.identity not in confirmed)

    def _merged(
        self, stored: tuple[KnownHeal, ...], new: list[KnownHeal], settled_places: set[PageKey]
    ) -> tuple[KnownHeal, ...]:
        earlier = {heal.identity: heal for heal in stored}
        heals = {identity: heal for identity, heal in earlier.items() if heal.place not in settled_places}
        for heal in new:
            known = heals.get(heal.identity) or earlier.get(heal.identity) or heal
            steps = _with_steps(known.steps, heal.steps)
            heals[heal.identity] = replace(heal, since=known.since, steps=steps)
        rejected_locators = {rejected.to for rejected in self.rejected}
        return tuple(heal for _, heal in sorted(heals.items()) if heal.to not in rejected_locators)


def _with_steps(known: Sequence[StepPlace], new: Sequence[StepPlace]) -> tuple[StepPlace, ...]:
    """A known place is dropped if its module has gained or lost a step with its cell."""
    valid = [old for old in known if all(old.of == place.of for place in new if place.shares_cell_with(old))]
    return tuple(sorted({*valid, *new}))


def _with_effects(known: list[KnownEffect], new: list[KnownEffect]) -> list[KnownEffect]:
    """The effects without any that another covers. Those that are known stay as they are, so that no file changes."""
    effects = list(known)
    for each in new:
        in_slot = [other for other in effects if other.slot == each.slot]
        if any(other.effect.covers(each.effect) for other in in_slot):
            continue
        outdated = [other for other in in_slot if each.effect.covers(other.effect)]
        if len(in_slot) - len(outdated) >= MOST_EFFECTS_A_SLOT:
            outdated.append(in_slot[0])
        effects = [*(other for other in effects if other not in outdated), each]
    return sorted(effects, key=lambda each: each.slot)


def _add_new(snapshots: list[Snapshot], more: list[Snapshot]) -> None:
    for snapshot in more:
        if snapshot not in snapshots:
            snapshots.append(snapshot)
