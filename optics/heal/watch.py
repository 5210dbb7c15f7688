"""The two rungs that work inside the timeout: the user's own values, and a heal that has been confirmed."""

from optics.agent.answers import Refusal
from optics.agent.hands import Hands
from optics.errors import Code, OpticsError
from optics.heal.attempt import Attempt, Rung
from optics.heal.entries import KnownHeal, Look
from optics.heal.memory import Memory, Recollection
from optics.heal.vetting import Vetting
from optics.locate.finder import Finder
from optics.locate.query import Need, Obstacle, Query, Sighting, Target
from optics.locator import parse_locator
from optics.matching.matcher import match, relocated
from optics.matching.vetoes import Vetoes
from optics.project.settings import Settings
from optics.screen import Node, Screen
from optics.secrets import Secrets


class Watch:
    """Stands in for `Finder.look` during one attempt."""

    def __init__(
        self,
        attempt: Attempt[object],
        finder: Finder,
        memory: Memory,
        known: Recollection,
        secrets: Secrets,
        settings: Settings,
    ) -> None:
        self._attempt, self._finder, self._memory, self._known = attempt, finder, memory, known
        self._secrets, self._settings = secrets, settings
        self._heals = known.heals()
        self.walked: KnownHeal | None = None
        self.recognised: Look | None = None  # How the user's own element was remembered, if it is unchanged.
        self.replaying: KnownHeal | None = None  # The heal behind the last sighting.

    def look(self, query: Query) -> Sighting:
        # The user's own element counts as healed only if the steps on the way were there to reach it.
        self.replaying = self.walked if self.walked and self.walked.to == self.walked.from_ else None
        own = self._finder.look(query)
        self.recognised = self._known.recognise(own)
        in_doubt = self._is_in_doubt(own, self.recognised)
        if own.ready and not in_doubt:
            return own
        if (in_doubt or not own.is_blocked) and (replayed := self._replay(own)):
            return replayed
        own = self._unless_stale(own) if in_doubt else own
        if not own.ready and self._walk():
            return self.look(query)
        return own

    def own(self) -> Sighting:
        """The user's own values, and nothing else."""
        own = self._finder.look(self._attempt.query)
        return self._unless_stale(own) if self._is_in_doubt(own, self._known.recognise(own)) else own

    def _is_in_doubt(self, own: Sighting, recognised: Look | None) -> bool:
        """A path finds whatever has moved into its place, and a button's text may live on in a heading."""
        # Two controls without names look alike until the whole screen shows their icons.
        if not (own.node and own.locator and own.screen) or (recognised and own.node.wording):
            return False
        is_plain_text = self._attempt.query.need is Need.PRESS and own.locator.is_wording and not own.node.control()
        return (own.locator.is_positional or is_plain_text) and bool(self._known.expected(own.screen))

    def _unless_stale(self, own: Sighting) -> Sighting:
        if not (own.node and own.screen):
            return own
        screen = self._memory.redactor.screen(self._finder.driver.screen())
        expected = self._known.expected(own.screen)
        verdicts = [relocated(fingerprint, own.node, screen) for fingerprint in expected]
        wording = self._memory.redactor.text(own.node.wording)
        first = next(
            (node for node in screen.nodes if node.visible and node.is_control and node.wording == wording), None
        )
        # A path to the first row means whichever row is first, as in a queue that each run takes one item from.
        is_next_in_line = first is not None and first.handle == own.node.handle and expected[0].name == wording != ""
        if all(verdict.node or verdict.blocked or (verdict.impostor and not is_next_in_line) for verdict in verdicts):
            detail = f"its locator now finds {own.node}, which is not the {expected[0].describe()}"
            return Sighting(Obstacle.MISSING, detail=f"{detail} (never_heal turns this check off),")
        return own

    def _replay(self, own: Sighting) -> Sighting | None:
        for heal in self._heals:
            sighting = self._sight(heal.to, self._attempt.query.need)
            node, screen = sighting.ready, sighting.screen
            if not (node and screen) or sighting.equals > 1 or (own.node and own.node.handle == node.handle):
                continue
            if self._memory.place_of(screen) == heal.place and self._still_fits(heal, node):
                self.replaying = heal
                return sighting
        return None

    def _still_fits(self, heal: KnownHeal, found: Node) -> bool:
        """A replay skips the wait, and none of the checks. They need the whole screen, as they did the first time."""
        screen = self._finder.driver.screen()
        redacted = self._memory.redactor.screen(screen)
        node, twin = screen.twin(found), redacted.twin(found)
        if node is None or twin is None or Vetoes(heal.fingerprint, twin, redacted).as_the_same():
            return False
        if not self._memory.fits(heal.fingerprint, found) and match(heal.fingerprint, redacted).node is not twin:
            return False
        verdicts = [match(fingerprint, redacted) for fingerprint in self._known.fingerprints(screen)]
        originals = [original for verdict in verdicts if (original := verdict.node or verdict.blocked)]
        # The remembered element itself, in use or not, comes before whatever once stood in for it.
        if any(original not in twin.lineage() and twin not in original.lineage() for original in originals):
            return False
        # A heal that today's rules would not make from memory or text is held to what is asked of a model's.
        is_made_again = bool(originals) if heal.by == "memory" else self._settings.loose_text_heals
        rungs: set[Rung] = {heal.by} if is_made_again else {heal.by, "model"}
        vetting = self._vetting(screen)
        return not any(vetting.objection(node, screen, rung) for rung in rungs)

    def _walk(self) -> bool:
        """Take the steps on the way of a confirmed heal, once, if the first of them is there to be taken."""
        for heal in (heal for heal in self._heals if heal.way and not self.walked):
            first = heal.way[0]
            names_element = first.keyword in ("press_element", "enter_text")
            need = Need.TYPE if first.keyword == "enter_text" else Need.PRESS
            start = (
                self._sight(first.params[0], need) if names_element else Sighting(screen=self._finder.driver.screen())
            )
            if (
                not start.screen
                or (names_element and not start.ready)
                or self._memory.place_of(start.screen) != heal.start
            ):
                continue
            self.walked = heal
            hands = Hands(self._finder, self._vetting(start.screen).guards_on_the_way, self._secrets)
            try:
                for step in heal.way:
                    hands.take(step.keyword, step.params)
            except Refusal as refusal:
                self._attempt.record.notes.append(f"A confirmed heal no longer fits: {refusal}.")
            return True
        return False

    def _sight(self, written: str, need: Need) -> Sighting:
        try:
            return self._finder.look(Query(Target((parse_locator(written),)), need))
        except OpticsError as error:
            if error.code is Code.DRIVER_DIED:
                raise
            return Sighting()

    def _vetting(self, screen: Screen) -> Vetting:
        remembered, rejections = self._known.fingerprints(screen), self._known.rejections
        return Vetting(self._attempt, self._memory, remembered, rejections, self._secrets, self._settings.risky_words)
