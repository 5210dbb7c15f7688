"""Looking for an element within its timeout: by the user's own locators, by confirmed heals, and by sure ones."""

from dataclasses import dataclass

from optics.errors import Code, OpticsError
from optics.heal.candidate_check import CandidateCheck
from optics.heal.context import HealContext
from optics.heal.lateness import Lateness
from optics.heal.memory import RememberedElement
from optics.heal.records import KnownHeal, Snapshot
from optics.heal.request import HealCandidate, HealRequest, HealSource
from optics.heal.search import HealSearch
from optics.heal.stand_ins import OwnLookup, StandInCheck
from optics.keywords.registry import keywords
from optics.locate.deadline import Deadline
from optics.locate.query import Interaction, Lookup, Obstacle, Query, Target
from optics.locator import parse_locator
from optics.matching.matcher import match
from optics.matching.proposed_vetoes import ProposedElementVetoes
from optics.results import SuggestedStep
from optics.safety.refusal import Refusal
from optics.screen import Node, Screen


@dataclass
class RememberedLookup(Lookup):
    """A lookup, with what the memory says of the node that it found."""

    snapshot: Snapshot | None = None  # The stored snapshot that the step's own element still matches, if any.
    delay: float = 0  # How long the step's own element took to come, on a page at rest.
    warning: str = ""
    heal: KnownHeal | None = None  # The confirmed heal that led to the node, if one did.
    whole: Screen | None = None  # The screen on which that heal was checked.
    took_way: bool = False  # Whether a heal's steps on the way were taken first.
    candidate: HealCandidate | None = None  # A new heal that need not wait for the timeout.


class HealReplayer:
    """Takes the place of `Finder.look` for one action."""

    def __init__(self, context: HealContext, request: HealRequest[object], known: RememberedElement) -> None:
        self._context = context
        self._finder = context.finder
        self._memory = context.memory
        self._request = request
        self._known = known
        self._heals = known.heals()
        self._heal_whose_way_was_taken: KnownHeal | None = None
        self._stand_ins = StandInCheck(context, request, known)
        self._lateness = Lateness(context.finder.driver, known.delay)
        self._first_half = Deadline(context.finder.driver.element_timeout / 2)
        self.renamed: Node | None = None  # The control with another name that the step's path found at the last look.

    def look(self, query: Query) -> Lookup:
        found = self._finder.look(query)
        snapshot = self._known.recognise(found)
        is_in_doubt = self._stand_ins.is_in_doubt(found, snapshot)
        if (is_in_doubt or not (found.ready or found.is_blocked)) and (replayed := self._replay(found)):
            return replayed
        own = self._stand_ins.resolve(found) if is_in_doubt else OwnLookup(found)
        self.renamed = own.renamed
        if not snapshot and self._is_premature(own.lookup):
            return Lookup(Obstacle.MISSING)
        if not own.lookup.ready and self._take_way():
            return self.look(query)
        if not (own.lookup.ready or own.lookup.is_blocked) and (early := self._heal_early()):
            return early
        # The step's own element counts as healed if steps on the way were needed to reach it.
        heal = self._heal_whose_way_was_taken
        if heal and heal.to != heal.from_:
            heal = None
        return RememberedLookup(
            **vars(own.lookup),
            snapshot=snapshot,
            delay=self._lateness.seconds_at_rest,
            warning=own.warning,
            heal=heal,
            took_way=heal is not None,
        )

    def look_for_own(self) -> Lookup:
        """By the user's own locators alone."""
        own = self._finder.look(self._request.query)
        if self._stand_ins.is_in_doubt(own, self._known.recognise(own)):
            return self._stand_ins.resolve(own).lookup
        return own

    def _is_premature(self, own: Lookup) -> bool:
        """Whether a path that is only a fallback has found something while the locator before it may yet find more.

        `heals apply` keeps the old path behind the new locator, and on the new page it may find anything.
        """
        if not (own.ready and own.locator and own.locator.is_positional):
            return False
        if own.locator == self._request.query.target.locators[0]:
            return False
        activity = self._finder.driver.activity()
        return bool(activity.awaited or activity.timer_due) and self._first_half.remaining > 0

    def _heal_early(self) -> RememberedLookup | None:
        """A sure heal, or a trial of what the path finds, once the element is later than it used to be."""
        self._lateness.note_miss(is_hurried=self._memory.has_healed_on(self._finder.driver))
        if not self._known.has_snapshots or not self._lateness.is_time_to_search():
            return None
        screen = self._finder.driver.screen()
        check = CandidateCheck(self._context, self._request, self._known, screen)
        candidate = HealSearch(self._context, self._request, check, screen).run_early(self.renamed)
        if candidate is None or not screen.complete or self.look_for_own().ready:
            return None
        return RememberedLookup(None, candidate.node, screen=screen, candidate=candidate)

    def _replay(self, own: Lookup) -> RememberedLookup | None:
        for heal in self._heals:
            lookup = self._look_up(heal.to, self._request.query.interaction)
            node, screen = lookup.ready, lookup.screen
            if not (node and screen) or lookup.match_count > 1:
                continue
            # A path that finds a renamed control has healed to that very control.
            if own.node and own.node.handle == node.handle and not heal.is_in_place:
                continue
            if self._memory.place_of(screen) != heal.place:
                continue
            whole = self._finder.driver.screen()
            if self._still_fits(heal, node, whole):
                took_way = self._heal_whose_way_was_taken is not None
                return RememberedLookup(**vars(lookup), heal=heal, whole=whole, took_way=took_way)
        return None

    def _still_fits(self, heal: KnownHeal, found: Node, screen: Screen) -> bool:
        """Whether `found` passes every check for a new heal, on a whole screen."""
        redacted = self._memory.redactor.screen(screen)
        node, twin = screen.twin(found), redacted.twin(found)
        if (
            node is None
            or twin is None
            or ProposedElementVetoes(heal.fingerprint, twin, redacted).veto_as_same_element()
        ):
            return False
        if not self._memory.fits(heal.fingerprint, found) and match(heal.fingerprint, redacted).node is not twin:
            return False
        check = CandidateCheck(self._context, self._request, self._known, screen)
        verdicts = [match(fingerprint, redacted) for fingerprint in check.remembered]
        originals = [original for verdict in verdicts if (original := verdict.node or verdict.blocked)]
        # If the remembered element is on the screen, even hidden or disabled, its former replacement is not used.
        if not all(_is_same_control(original, twin) for original in originals):
            return False
        return not any(check.against(node, screen, by) for by in self._rules_for(heal, is_recognised=bool(originals)))

    def _rules_for(self, heal: KnownHeal, *, is_recognised: bool) -> set[HealSource]:
        """The sources whose checks a replay must pass. Adds "model" if memory or text would not make the heal today."""
        if heal.by == "memory":
            is_made_again = is_recognised
        else:
            is_made_again = self._context.project.settings.loose_text_heals
        return {heal.by} if is_made_again else {heal.by, "model"}

    def _take_way(self) -> bool:
        """Replay the steps before a confirmed heal, such as opening a menu, at most once. True if they were tried."""
        if self._heal_whose_way_was_taken:
            return False
        for heal in self._heals:
            screen = self._screen_for(heal.way[0]) if heal.way else None
            if screen is None or self._memory.place_of(screen) != heal.start:
                continue
            self._heal_whose_way_was_taken = heal
            check = CandidateCheck(self._context, self._request, self._known, screen)
            actions = check.actions_on_the_way()
            try:
                for step in heal.way:
                    with check.on_the_way():
                        actions.take(step.keyword, step.params)
            except Refusal as refusal:
                self._request.running.note(f"A confirmed heal no longer fits: {refusal}.")
            return True
        return False

    def _screen_for(self, step: SuggestedStep) -> Screen | None:
        """The screen on which the step would be taken, or None while its element is not ready."""
        keyword = keywords().get(step.keyword)
        if keyword is None or not keyword.elements:
            return self._finder.driver.screen()
        lookup = self._look_up(step.params[0], keyword.elements[0].interaction)
        return lookup.screen if lookup.ready else None

    def _look_up(self, written: str, interaction: Interaction) -> Lookup:
        try:
            return self._finder.look(Query(Target((parse_locator(written),)), interaction))
        except OpticsError as error:
            if error.code is Code.DRIVER_DIED:
                raise
            return Lookup()


def _is_same_control(one: Node, other: Node) -> bool:
    """A button and the label inside it count as one."""
    return one in other.lineage() or other in one.lineage()
