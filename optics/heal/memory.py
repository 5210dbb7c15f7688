"""A session's view of the store: what it recalls, and what the running test has yet to earn by passing."""

from optics.heal.records import MOST_LOOKS_A_PLACE, ElementKey, KnownHeal, MemoryUpdate, PageKey, RejectedHeal, Snapshot
from optics.heal.redaction import Redactor
from optics.heal.request import HealRequest
from optics.heal.store import MemoryStore
from optics.locate.query import Lookup
from optics.matching.fingerprint import Fingerprint, Purpose, capture, is_unchanged, page_of
from optics.results import Heal
from optics.screen import Node, Screen
from optics.secrets import Secrets


class Memory:
    def __init__(self, store: MemoryStore, secrets: Secrets) -> None:
        self._store = store
        self._secrets = secrets
        self.redactor = Redactor(secrets)
        self._pending: dict[ElementKey, MemoryUpdate] = {}
        self._reported: list[Heal] = []

    def recall(self, request: HealRequest[object]) -> "RememberedElement | None":
        """None for an element that cannot be remembered: one made from the run's values, or holding a secret."""
        target = request.query.target
        if not target.fixed or any(self._secrets.held_by(locator.written) for locator in target.locators):
            return None
        subject = ElementKey.of(request.query)
        return RememberedElement(self, request, self._store, self._pending.setdefault(subject, MemoryUpdate(subject)))

    def await_verdict(self, heal: Heal) -> None:
        self._reported.append(heal)

    def conclude(self, *, passed: bool, lasting: bool) -> None:
        for heal in self._reported:
            heal.confirmed = passed
        pending = self._pending.values()
        self._store.learn(pending if passed else (MemoryUpdate(each.subject, glimpsed=each.seen) for each in pending))
        self._pending, self._reported = {}, []
        self.redactor.end_test(lasting=lasting)

    def place_of(self, screen: Screen) -> PageKey:
        return PageKey(page_of(self.redactor.text(screen.url)), f"{screen.width:g}x{screen.height:g}")

    def fits(self, fingerprint: Fingerprint, node: Node) -> bool:
        return is_unchanged(fingerprint, node) or is_unchanged(fingerprint, self.redactor.node(node))

    def fingerprint(self, node: Node, screen: Screen, purpose: Purpose) -> Fingerprint | None:
        """None when the node has left the screen."""
        redacted = self.redactor.screen(screen)
        twin = redacted.twin(node)
        return capture(twin, redacted, purpose) if twin else None


class RememberedElement:
    """What is known of one attempt's element."""

    def __init__(self, memory: Memory, request: HealRequest[object], store: MemoryStore, pending: MemoryUpdate) -> None:
        self._memory, self._request, self._pending = memory, request, pending
        self._stored, self._this_run = store.stored(pending.subject), store.update(pending.subject)
        self.subject = pending.subject
        query = request.query
        is_positional = any(locator.is_positional for locator in query.target.locators)
        self._test = request.case if is_positional else ""

    @property
    def rejections(self) -> tuple[RejectedHeal, ...]:
        return self._stored.rejected

    def heals(self) -> list[KnownHeal]:
        """The running test's own first, then those that other tests confirmed."""
        heals = [*self._pending.heals, *self._this_run.heals, *self._stored.heals]
        unique = {heal.identity: heal for heal in reversed(heals) if heal.fingerprint.purpose is self._request.purpose}
        return list(unique.values())[::-1]

    def is_from_earlier_run(self, heal: KnownHeal) -> bool:
        return any(heal.identity == stored.identity for stored in self._stored.heals)

    def fingerprints(self, screen: Screen) -> list[Fingerprint]:
        """Those from the place most like this one."""
        place = self._memory.place_of(screen)
        looks = self._looks(stored_only=False)
        same_page = [look for look in looks if look.place.page == place.page]
        same_size = [look for look in same_page or looks if look.place.size == place.size]
        nearest = same_size or same_page or looks
        ours = [look for look in nearest if look.test == self._test] or nearest
        return list(dict.fromkeys(look.fingerprint for look in ours))

    def expected(self, screen: Screen) -> list[Fingerprint]:
        """How earlier runs of this test saw it here. This run's own sightings say nothing of a change in the app."""
        place = self._memory.place_of(screen)
        looks = self._looks(stored_only=True)
        here = [look for look in looks if look.test == self._test and look.place.size == place.size]
        return [look.fingerprint for look in [look for look in here if look.place == place] or here]

    def recognise(self, lookup: Lookup) -> Snapshot | None:
        if not (lookup.node and lookup.screen):
            return None
        slot = (self._memory.place_of(lookup.screen), self._request.purpose, self._test)
        looks = (look for look in self._looks(stored_only=False) if look.slot == slot)
        return next((look for look in looks if self._memory.fits(look.fingerprint, lookup.node)), None)

    def new_snapshot(self, node: Node, screen: Screen) -> Snapshot | None:
        fingerprint = self._memory.fingerprint(node, screen, self._request.purpose)
        return Snapshot(self._memory.place_of(screen), fingerprint, self._test) if fingerprint else None

    def has_room(self, screen: Screen) -> bool:
        """An element that looks different every time is not worth reading the whole screen for again and again."""
        slot = (self._memory.place_of(screen), self._request.purpose, self._test)
        return sum(look.slot == slot for look in (*self._pending.seen, *self._this_run.seen)) < MOST_LOOKS_A_PLACE

    def saw(self, look: Snapshot) -> None:
        self._pending.absorb(MemoryUpdate(self._pending.subject, seen=[look], recovered=[look.place]))

    def healed(self, heal: KnownHeal) -> None:
        self._pending.absorb(MemoryUpdate(self._pending.subject, heals=[heal]))

    def _looks(self, *, stored_only: bool) -> list[Snapshot]:
        fresh = () if stored_only else (*self._pending.seen, *self._this_run.seen, *self._this_run.glimpsed)
        return [look for look in (*self._stored.looks, *fresh) if look.fingerprint.purpose is self._request.purpose]
