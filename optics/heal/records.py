"""What is stored about one element, and the lessons that a run has for it."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from optics.locate.query import WHOLE_SCREEN, Query
from optics.matching.fingerprint import Fingerprint
from optics.results import SuggestedStep

FORMAT = 1
MOST_LOOKS_A_PLACE = 8


@dataclass(frozen=True)
class ElementKey:
    """An element as the steps ask for it."""

    element: str  # Its name, or the locator itself where that is written straight into a step.
    named: bool
    locators: tuple[str, ...]
    pick: str = ""  # The index and area, where a step gives them.

    @classmethod
    def of(cls, query: Query) -> "ElementKey":
        area = query.area
        pick = [f"index={query.index}"] * bool(query.index)
        pick += [f"area={area.x:g},{area.y:g},{area.width:g},{area.height:g}"] * (area != WHOLE_SCREEN)
        target = query.target
        return cls(str(target), bool(target.name), tuple(map(str, target.locators)), " ".join(pick))

    @property
    def takes_new_value(self) -> bool:
        """An index counts among the old value's matches, so a new value cannot serve every use of the element."""
        return self.named and not self.pick

    @property
    def file_name(self) -> str:
        """The digest keeps names apart on file systems that ignore case."""
        digest = hashlib.sha256(f"{self.named}|{self.element}|{self.pick}".encode(errors="replace")).hexdigest()
        return "-".join([*re.findall(r"[a-z0-9]+", self.element.lower()[-48:]), digest[:8]]) + ".json"


@dataclass(frozen=True, order=True)
class PageKey:
    page: str
    size: str


@dataclass(frozen=True)
class Snapshot:
    """How the element looked in one place."""

    place: PageKey
    fingerprint: Fingerprint
    # Only for a positional locator, since "the first row" is another row in another test.
    test: str = ""

    @property
    def slot(self) -> tuple[PageKey, str, str]:
        return self.place, self.fingerprint.purpose, self.test


@dataclass(frozen=True, order=True)
class StepPlace:
    """A step, in a way that lasts while others are added around it: the nth of its module to hold this cell."""

    module: str
    cell: str
    use: int = 0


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
    way: tuple[SuggestedStep, ...] = ()
    start: PageKey | None = None  # Where the way begins.
    steps: tuple[StepPlace, ...] = ()  # Those that `heals apply` must rewrite, where a new value is not enough.

    @property
    def identity(self) -> tuple[PageKey, str, str]:
        return self.place, self.fingerprint.purpose, self.to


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

    def absorb(self, other: "MemoryUpdate") -> None:
        for mine, theirs in ((self.seen, other.seen), (self.glimpsed, other.glimpsed)):
            mine += [look for place, look in enumerate(theirs) if look not in mine and look not in theirs[:place]]
        self.heals += [heal for heal in other.heals if heal not in self.heals]
        self.recovered = sorted({*self.recovered, *other.recovered})


@dataclass(frozen=True)
class ElementRecord:
    """One file of `.optics/memory/`."""

    format: int
    subject: ElementKey
    looks: tuple[Snapshot, ...] = ()
    heals: tuple[KnownHeal, ...] = ()
    rejected: tuple[RejectedHeal, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.looks or self.heals or self.rejected)

    def for_subject(self, subject: ElementKey) -> "ElementRecord":
        """Editing a locator drops what was remembered for it. A rejection is for good."""
        return self if self.subject == subject else ElementRecord(FORMAT, subject, rejected=self.rejected)

    def after(self, update: MemoryUpdate) -> "ElementRecord":
        entry = self.for_subject(update.subject)
        return replace(entry, looks=entry._looks_after(update), heals=entry._heals_after(update))

    def _looks_after(self, update: MemoryUpdate) -> tuple[Snapshot, ...]:
        changed = {look.slot for look in update.seen if look not in self.looks}
        looks = [look for look in self.looks if look.slot not in changed]
        looks += [look for look in update.seen if look.slot in changed]
        known = {look.slot for look in looks}
        looks += [look for look in update.glimpsed if look.slot not in known]
        return tuple(sorted(looks, key=lambda look: (look.slot, look.fingerprint.describe())))

    def _heals_after(self, update: MemoryUpdate) -> tuple[KnownHeal, ...]:
        # A heal that was not needed where it used to be has been outlived, by the original or by another heal.
        outlived = {*update.recovered, *(heal.place for heal in update.heals)}
        earlier = {heal.identity: heal for heal in self.heals}
        heals = {identity: heal for identity, heal in earlier.items() if heal.place not in outlived}
        for heal in update.heals:
            known = heals.get(heal.identity) or earlier.get(heal.identity) or heal
            heals[heal.identity] = replace(heal, since=known.since, steps=tuple(sorted({*known.steps, *heal.steps})))
        refused = {rejection.to for rejection in self.rejected}
        return tuple(heal for _, heal in sorted(heals.items()) if heal.to not in refused)
