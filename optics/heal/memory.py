"""What a session remembers of each element. What the running test learns is held back until it has passed."""

import hashlib
from collections import Counter

from optics.drivers.protocol import Driver
from optics.effects.effect import ActionEffect
from optics.heal.records import (
    MOST_EFFECTS_A_SLOT,
    MOST_SNAPSHOTS_A_PLACE,
    ElementKey,
    KnownEffect,
    KnownHeal,
    MemoryUpdate,
    PageKey,
    RejectedHeal,
    Slot,
    Snapshot,
)
from optics.heal.redaction import Redactor
from optics.heal.request import HealRequest
from optics.heal.store import MemoryStore
from optics.keywords.declaration import Trait
from optics.locate.query import Lookup
from optics.matching.fingerprint import Fingerprint, Purpose, capture, is_unchanged, page_of
from optics.results import Heal
from optics.screen import Node, Screen
from optics.secrets import Secrets


class Memory:
    def __init__(self, store: MemoryStore, secrets: Secrets) -> None:
        self._store = store
        self.secrets = secrets
        self.redactor = Redactor(secrets)
        self._pending: dict[ElementKey, MemoryUpdate] = {}
        self._reported: list[Heal] = []
        self._pages_with_heals: set[str] = set()
        self.times_watched: Counter[object] = Counter()

    def recall(self, request: HealRequest[object], *, for_checks: bool = False) -> "RememberedElement | None":
        """The memory of the step's element. None if its locator was built during the run or holds a secret."""
        target = request.query.target
        if not target.fixed or any(self.secrets.held_by(locator.written) for locator in target.locators):
            return None
        subject = ElementKey.of(request.query, for_checks=for_checks)
        pending = self._pending.setdefault(subject, MemoryUpdate(subject))
        return RememberedElement(self, request, self._store, pending)

    def await_verdict(self, heal: Heal, screen: Screen) -> None:
        """Have `conclude` mark this heal as confirmed if the test passes."""
        self._reported.append(heal)
        self._pages_with_heals.add(self.place_of(screen).page)

    def withdraw(self, heal: Heal) -> None:
        self._reported = [other for other in self._reported if other is not heal]

    def has_healed_on(self, driver: Driver) -> bool:
        """Whether an element of the current page has had to heal in this session."""
        if not self._pages_with_heals or driver.platform != "browser":
            return False
        return page_of(self.redactor.text(driver.url())) in self._pages_with_heals

    def conclude(self, *, passed: bool, lasting: bool, held_on_proposals: bool = False) -> None:
        """Hand what the test has learned to the store. `lasting` is for a suite's setup: see `Redactor.end_test`."""
        for heal in self._reported:
            heal.confirmed = passed
        updates = list(self._pending.values())
        if not passed:
            updates = [_after_failure(update, keeps_heals=held_on_proposals) for update in updates]
        self._store.learn(updates)
        self._pending = {}
        self._reported = []
        self.redactor.end_test(lasting=lasting)

    def place_of(self, screen: Screen) -> PageKey:
        return PageKey(page_of(self.redactor.text(screen.url)), f"{screen.width:g}x{screen.height:g}")

    def fits(self, fingerprint: Fingerprint, node: Node) -> bool:
        """Whether the node is unchanged since the fingerprint. It needs only the node and its ancestors."""
        return is_unchanged(fingerprint, node) or is_unchanged(fingerprint, self.redactor.node(node))

    def fingerprint(self, node: Node, screen: Screen, purpose: Purpose) -> Fingerprint | None:
        """None when the node has left the screen."""
        redacted = self.redactor.screen(screen)
        twin = redacted.twin(node)
        return capture(twin, redacted, purpose) if twin else None


def _after_failure(update: MemoryUpdate, *, keeps_heals: bool) -> MemoryUpdate:
    """A failed test confirms no heal, and what it saw may have been the wrong element."""
    unconfirmed = [*update.unconfirmed, *update.heals] if keeps_heals else update.unconfirmed
    return MemoryUpdate(update.subject, glimpsed=update.seen, unconfirmed=unconfirmed)


def _purpose_of_effects(request: HealRequest[object]) -> str:
    """A double press does something else than a press, and so does a drag onto another target."""
    call = request.call
    if Trait.OWN_EFFECTS not in call.keyword.traits:
        return request.purpose.value
    own = call.element_for(request.query.target)
    cells = sorted(each.cell for each in call.arguments if each is not own and not each.parameter.picks_a_match)
    # A cell may hold a secret.
    digest = hashlib.sha256("|".join(cells).encode(errors="replace")).hexdigest()[:4] if cells else ""
    return f"{call.keyword.slug} {digest}".strip()


class RememberedElement:
    """What earlier runs, this run and the running test know of one step's element."""

    def __init__(self, memory: Memory, request: HealRequest[object], store: MemoryStore, pending: MemoryUpdate) -> None:
        self.subject = pending.subject
        self._memory = memory
        self.purpose = request.purpose
        self._purpose_of_effects = _purpose_of_effects(request)
        self._module = request.record.module
        self._this_test = pending
        self._this_run = store.update(self.subject)
        self._stored = store.stored(self.subject)
        is_positional = any(locator.is_positional for locator in request.query.target.locators)
        self._test = request.case if is_positional else ""

    @property
    def rejections(self) -> tuple[RejectedHeal, ...]:
        return self._stored.rejected

    def heals(self) -> list[KnownHeal]:
        """The known heals, without duplicates: first this test's, then this run's, then the stored ones."""
        newest_first = [*self._this_test.heals, *self._this_run.heals, *self._stored.heals]
        fitting = [heal for heal in newest_first if heal.fingerprint.purpose is self.purpose]
        by_identity = {heal.identity: heal for heal in reversed(fitting)}
        return list(reversed(by_identity.values()))

    def is_from_earlier_run(self, heal: KnownHeal) -> bool:
        return any(heal.identity == stored.identity for stored in self._stored.heals)

    def fingerprints(self, screen: Screen) -> list[Fingerprint]:
        """The fingerprints to heal from."""
        return list(dict.fromkeys(snapshot.fingerprint for snapshot in self._nearest_snapshots(screen)))

    def effects(self, screen: Screen) -> list[ActionEffect]:
        """What the element did where `fingerprints` saw it. Empty when that is not known."""
        slots = {(each.place.page, self._purpose_of_effects, each.test) for each in self._nearest_snapshots(screen)}
        known = [each for each in (*self._stored.effects, *self._this_run.effects) if each.slot[:3] in slots]
        known = [each for each in known if each.module == self._module] or known
        return list(dict.fromkeys(each.effect for each in known))

    def begins_to_learn_effect(self, screen: Screen) -> bool:
        """Whether to watch this action in full. That reads the whole screen, so it is done only a few times."""
        slot = self._known_effect(ActionEffect(), screen).slot
        if any(each.slot == slot for each in self._stored.effects):
            return False
        self._memory.times_watched[self.subject, slot] += 1
        return self._memory.times_watched[self.subject, slot] <= MOST_EFFECTS_A_SLOT

    def did_nothing(self, screen: Screen) -> None:
        """Give back the turn that `begins_to_learn_effect` has counted."""
        key = self.subject, self._known_effect(ActionEffect(), screen).slot
        self._memory.times_watched[key] = max(0, self._memory.times_watched[key] - 1)

    @property
    def has_snapshots(self) -> bool:
        return bool(self._all_snapshots())

    @property
    def delay(self) -> float:
        return max(self._stored.delay, self._this_run.delay)

    def expected(self, screen: Screen) -> list[Snapshot]:
        """The snapshots that earlier runs of this test stored here. Only earlier runs can show a changed app."""
        place = self._memory.place_of(screen)
        of_this_test = [snapshot for snapshot in self._stored_snapshots() if snapshot.test == self._test]
        of_this_size = [snapshot for snapshot in of_this_test if snapshot.place.size == place.size]
        on_this_page = [snapshot for snapshot in of_this_size if snapshot.place == place]
        return on_this_page or of_this_size

    def recognise(self, lookup: Lookup) -> Snapshot | None:
        """The snapshot that the node still fits, if it is unchanged."""
        if not (lookup.node and lookup.screen):
            return None
        slot = self._slot(lookup.screen)
        for snapshot in sorted(self._all_snapshots(), key=lambda each: -each.fingerprint.edition):
            if snapshot.slot == slot and self._memory.fits(snapshot.fingerprint, lookup.node):
                return snapshot
        return None

    def stored_at(self, screen: Screen) -> list[Snapshot]:
        slot = self._slot(screen)
        return [snapshot for snapshot in self._stored_snapshots() if snapshot.slot == slot]

    def new_snapshot(self, node: Node, screen: Screen, *, is_first_of_many: bool = False) -> Snapshot | None:
        fingerprint = self._memory.fingerprint(node, screen, self.purpose)
        if fingerprint is None:
            return None
        return Snapshot(self._memory.place_of(screen), fingerprint, self._test, is_first_of_many)

    def has_room(self, screen: Screen) -> bool:
        """Whether another snapshot may be taken here. Each reads the whole screen, and some elements never repeat."""
        slot = self._slot(screen)
        taken = [snapshot for snapshot in (*self._this_test.seen, *self._this_run.seen) if snapshot.slot == slot]
        return len(taken) < MOST_SNAPSHOTS_A_PLACE

    def saw(self, snapshot: Snapshot) -> None:
        """Record that the step's own locator found the element."""
        self._this_test.absorb(MemoryUpdate(self.subject, seen=[snapshot], recovered=[snapshot.place]))

    def healed(self, heal: KnownHeal) -> None:
        self._this_test.absorb(MemoryUpdate(self.subject, heals=[heal]))

    def withdraw(self, heal: KnownHeal) -> None:
        self._this_test.heals = [other for other in self._this_test.heals if other.identity != heal.identity]

    def suggested(self, heal: KnownHeal) -> None:
        """Keep a proposal or a stopped heal for review, whether the test passes or not."""
        self._this_test.absorb(MemoryUpdate(self.subject, unconfirmed=[heal]))

    def did(self, effect: ActionEffect, screen: Screen) -> None:
        self._this_test.absorb(MemoryUpdate(self.subject, effects=[self._known_effect(effect, screen)]))

    def came_after(self, seconds: float) -> None:
        self._this_test.delay = max(self._this_test.delay, seconds)

    def _known_effect(self, effect: ActionEffect, screen: Screen) -> KnownEffect:
        page = self._memory.place_of(screen).page
        return KnownEffect(page, self._module, self._purpose_of_effects, effect, self._test)

    def _nearest_snapshots(self, screen: Screen) -> list[Snapshot]:
        """The snapshots, narrowed to this page, screen size and test wherever that leaves any."""
        place = self._memory.place_of(screen)
        snapshots = self._all_snapshots()
        snapshots = [snapshot for snapshot in snapshots if snapshot.place.page == place.page] or snapshots
        snapshots = [snapshot for snapshot in snapshots if snapshot.place.size == place.size] or snapshots
        return [snapshot for snapshot in snapshots if snapshot.test == self._test] or snapshots

    def _slot(self, screen: Screen) -> Slot:
        return self._memory.place_of(screen), self.purpose, self._test

    def _stored_snapshots(self) -> list[Snapshot]:
        return [snapshot for snapshot in self._stored.looks if snapshot.fingerprint.purpose is self.purpose]

    def _all_snapshots(self) -> list[Snapshot]:
        fresh = (*self._this_test.seen, *self._this_run.seen, *self._this_run.glimpsed)
        fitting = [snapshot for snapshot in fresh if snapshot.fingerprint.purpose is self.purpose]
        return self._stored_snapshots() + fitting
