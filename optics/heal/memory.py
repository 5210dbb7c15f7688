"""A session's view of the store: what it recalls, and what the running test has yet to earn by passing."""

from optics.heal.attempt import Attempt
from optics.heal.entries import MOST_LOOKS_A_PLACE, KnownHeal, Lesson, Look, Place, Rejection, Subject
from optics.heal.redaction import Redactor
from optics.heal.store import Store
from optics.locate.query import Sighting
from optics.matching.fingerprint import Fingerprint, Purpose, capture, is_unchanged, page_of
from optics.results import Heal
from optics.screen import Node, Screen
from optics.secrets import Secrets


class Memory:
    def __init__(self, store: Store, secrets: Secrets) -> None:
        self._store = store
        self._secrets = secrets
        self.redactor = Redactor(secrets)
        self._pending: dict[Subject, Lesson] = {}
        self._reported: list[Heal] = []

    def recall(self, attempt: Attempt[object]) -> "Recollection | None":
        """None for an element that cannot be remembered: one made from the run's values, or holding a secret."""
        target = attempt.query.target
        if not target.fixed or any(self._secrets.held_by(locator.written) for locator in target.locators):
            return None
        subject = Subject.of(attempt.query)
        return Recollection(self, attempt, self._store, self._pending.setdefault(subject, Lesson(subject)))

    def await_verdict(self, heal: Heal) -> None:
        self._reported.append(heal)

    def conclude(self, *, passed: bool, lasting: bool) -> None:
        for heal in self._reported:
            heal.confirmed = passed
        pending = self._pending.values()
        self._store.learn(pending if passed else (Lesson(each.subject, glimpsed=each.seen) for each in pending))
        self._pending, self._reported = {}, []
        self.redactor.end_test(lasting=lasting)

    def place_of(self, screen: Screen) -> Place:
        return Place(page_of(self.redactor.text(screen.url)), f"{screen.width:g}x{screen.height:g}")

    def fits(self, fingerprint: Fingerprint, node: Node) -> bool:
        return is_unchanged(fingerprint, node) or is_unchanged(fingerprint, self.redactor.node(node))

    def fingerprint(self, node: Node, screen: Screen, purpose: Purpose) -> Fingerprint | None:
        """None when the node has left the screen."""
        redacted = self.redactor.screen(screen)
        twin = redacted.twin(node)
        return capture(twin, redacted, purpose) if twin else None


class Recollection:
    """What is known of one attempt's element."""

    def __init__(self, memory: Memory, attempt: Attempt[object], store: Store, pending: Lesson) -> None:
        self._memory, self._attempt, self._pending = memory, attempt, pending
        self._stored, self._this_run = store.stored(pending.subject), store.lesson(pending.subject)
        self.subject = pending.subject
        query = attempt.query
        is_positional = any(locator.is_positional for locator in query.target.locators)
        self._test = attempt.case if is_positional else ""

    @property
    def rejections(self) -> tuple[Rejection, ...]:
        return self._stored.rejected

    def heals(self) -> list[KnownHeal]:
        """The running test's own first, then those that other tests confirmed."""
        heals = [*self._pending.heals, *self._this_run.heals, *self._stored.heals]
        unique = {heal.identity: heal for heal in reversed(heals) if heal.fingerprint.purpose is self._attempt.purpose}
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

    def recognise(self, sighting: Sighting) -> Look | None:
        if not (sighting.node and sighting.screen):
            return None
        slot = (self._memory.place_of(sighting.screen), self._attempt.purpose, self._test)
        looks = (look for look in self._looks(stored_only=False) if look.slot == slot)
        return next((look for look in looks if self._memory.fits(look.fingerprint, sighting.node)), None)

    def new_look(self, node: Node, screen: Screen) -> Look | None:
        fingerprint = self._memory.fingerprint(node, screen, self._attempt.purpose)
        return Look(self._memory.place_of(screen), fingerprint, self._test) if fingerprint else None

    def has_room(self, screen: Screen) -> bool:
        """An element that looks different every time is not worth reading the whole screen for again and again."""
        slot = (self._memory.place_of(screen), self._attempt.purpose, self._test)
        return sum(look.slot == slot for look in (*self._pending.seen, *self._this_run.seen)) < MOST_LOOKS_A_PLACE

    def saw(self, look: Look) -> None:
        self._pending.absorb(Lesson(self._pending.subject, seen=[look], recovered=[look.place]))

    def healed(self, heal: KnownHeal) -> None:
        self._pending.absorb(Lesson(self._pending.subject, heals=[heal]))

    def _looks(self, *, stored_only: bool) -> list[Look]:
        fresh = () if stored_only else (*self._pending.seen, *self._this_run.seen, *self._this_run.glimpsed)
        return [look for look in (*self._stored.looks, *fresh) if look.fingerprint.purpose is self._attempt.purpose]
