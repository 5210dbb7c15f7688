"""The two rungs that work inside the timeout: the user's own values, and a heal that has been confirmed."""

from optics.agent.actions import GuardedActions
from optics.agent.answers import Refusal
from optics.errors import Code, OpticsError
from optics.heal.candidate_check import CandidateCheck
from optics.heal.memory import Memory, RememberedElement
from optics.heal.records import KnownHeal, Snapshot
from optics.heal.request import HealRequest, HealSource
from optics.locate.finder import Finder
from optics.locate.query import Interaction, Lookup, Obstacle, Query, Target
from optics.locator import parse_locator
from optics.matching.matcher import match, relocated
from optics.matching.proposed_vetoes import ProposedElementVetoes
from optics.project.settings import Settings
from optics.screen import Node, Screen
from optics.secrets import Secrets


class HealReplayer:
    """Stands in for `Finder.look` during one attempt."""

    def __init__(
        self,
        request: HealRequest[object],
        finder: Finder,
        memory: Memory,
        known: RememberedElement,
        secrets: Secrets,
        settings: Settings,
    ) -> None:
        self._request, self._finder, self._memory, self._known = request, finder, memory, known
        self._secrets, self._settings = secrets, settings
        self._heals = known.heals()
        self.walked: KnownHeal | None = None
        self.recognised: Snapshot | None = None  # How the user's own element was remembered, if it is unchanged.
        self.replaying: KnownHeal | None = None  # The heal behind the last sighting.

    def look(self, query: Query) -> Lookup:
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

    def own(self) -> Lookup:
        """The user's own values, and nothing else."""
        own = self._finder.look(self._request.query)
        return self._unless_stale(own) if self._is_in_doubt(own, self._known.recognise(own)) else own

    def _is_in_doubt(self, own: Lookup, recognised: Snapshot | None) -> bool:
        """A path finds whatever has moved into its place, and a button's text may live on in a heading."""
        # Two controls without names look alike until the whole screen shows their icons.
        if not (own.node and own.locator and own.screen) or (recognised and own.node.wording):
            return False
        is_plain_text = (
            self._request.query.interaction is Interaction.PRESS and own.locator.is_wording and not own.node.control()
        )
        return (own.locator.is_positional or is_plain_text) and bool(self._known.expected(own.screen))

    def _unless_stale(self, own: Lookup) -> Lookup:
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
            return Lookup(Obstacle.MISSING, detail=f"{detail} (never_heal turns this check off),")
        return own

    def _replay(self, own: Lookup) -> Lookup | None:
        for heal in self._heals:
            lookup = self._sight(heal.to, self._request.query.interaction)
            node, screen = lookup.ready, lookup.screen
            if not (node and screen) or lookup.equals > 1 or (own.node and own.node.handle == node.handle):
                continue
            if self._memory.place_of(screen) == heal.place and self._still_fits(heal, node):
                self.replaying = heal
                return lookup
        return None

    def _still_fits(self, heal: KnownHeal, found: Node) -> bool:
        """A replay skips the wait, and none of the checks. They need the whole screen, as they did the first time."""
        screen = self._finder.driver.screen()
        redacted = self._memory.redactor.screen(screen)
        node, twin = screen.twin(found), redacted.twin(found)
        if node is None or twin is None or ProposedElementVetoes(heal.fingerprint, twin, redacted).as_the_same():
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
        sources: set[HealSource] = {heal.by} if is_made_again else {heal.by, "model"}
        candidate_check = self._candidate_check(screen)
        return not any(candidate_check.objection(node, screen, source) for source in sources)

    def _walk(self) -> bool:
        """Take the steps on the way of a confirmed heal, once, if the first of them is there to be taken."""
        for heal in (heal for heal in self._heals if heal.way and not self.walked):
            first = heal.way[0]
            names_element = first.keyword in ("press_element", "enter_text")
            interaction = Interaction.TYPE if first.keyword == "enter_text" else Interaction.PRESS
            start = (
                self._sight(first.params[0], interaction)
                if names_element
                else Lookup(screen=self._finder.driver.screen())
            )
            if (
                not start.screen
                or (names_element and not start.ready)
                or self._memory.place_of(start.screen) != heal.start
            ):
                continue
            self.walked = heal
            actions = GuardedActions(self._finder, self._candidate_check(start.screen).guards_on_the_way, self._secrets)
            try:
                for step in heal.way:
                    actions.take(step.keyword, step.params)
            except Refusal as refusal:
                self._request.record.notes.append(f"A confirmed heal no longer fits: {refusal}.")
            return True
        return False

    def _sight(self, written: str, interaction: Interaction) -> Lookup:
        try:
            return self._finder.look(Query(Target((parse_locator(written),)), interaction))
        except OpticsError as error:
            if error.code is Code.DRIVER_DIED:
                raise
            return Lookup()

    def _candidate_check(self, screen: Screen) -> CandidateCheck:
        remembered, rejections = self._known.fingerprints(screen), self._known.rejections
        return CandidateCheck(
            self._request, self._memory, remembered, rejections, self._secrets, self._settings.risky_words
        )
