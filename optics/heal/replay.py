"""Looking for an element within its timeout: by the user's own locators, and by heals that tests have confirmed."""

from dataclasses import dataclass

from optics.errors import Code, OpticsError
from optics.heal.candidate_check import CandidateCheck
from optics.heal.context import HealContext
from optics.heal.memory import RememberedElement
from optics.heal.records import KnownHeal, Snapshot
from optics.heal.request import HealRequest, HealSource
from optics.keywords.registry import keywords
from optics.locate.query import Interaction, Lookup, Obstacle, Query, Target
from optics.locator import parse_locator
from optics.matching.matcher import Verdict, match, relocated
from optics.matching.proposed_vetoes import ProposedElementVetoes
from optics.results import SuggestedStep
from optics.safety.refusal import Refusal
from optics.screen import Node, Screen


@dataclass
class RememberedLookup(Lookup):
    """A lookup, with what the memory says of the node that it found."""

    snapshot: Snapshot | None = None  # The stored snapshot that the step's own element still matches, if any.
    heal: KnownHeal | None = None  # The heal that led to the node, if one did.
    took_way: bool = False  # Whether a heal's steps on the way were taken first.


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

    def look(self, query: Query) -> Lookup:
        own = self._finder.look(query)
        snapshot = self._known.recognise(own)
        is_in_doubt = self._is_in_doubt(own, snapshot)
        if (is_in_doubt or not (own.ready or own.is_blocked)) and (replayed := self._replay(own)):
            return replayed
        if is_in_doubt:
            own = self._unless_another_element(own)
        if not own.ready and self._take_way():
            return self.look(query)
        # The step's own element counts as healed if steps on the way were needed to reach it.
        heal = self._heal_whose_way_was_taken
        if heal and heal.to != heal.from_:
            heal = None
        return RememberedLookup(**vars(own), snapshot=snapshot, heal=heal, took_way=heal is not None)

    def look_for_own(self) -> Lookup:
        """By the user's own locators alone."""
        own = self._finder.look(self._request.query)
        if self._is_in_doubt(own, self._known.recognise(own)):
            return self._unless_another_element(own)
        return own

    def _is_in_doubt(self, own: Lookup, snapshot: Snapshot | None) -> bool:
        """Whether the locator may have found another element than it used to.

        A path finds whatever has moved into its place, and a removed button's text may still appear in a heading.
        """
        if not (own.node and own.locator and own.screen):
            return False
        # Two controls without names look alike until the whole screen shows their icons.
        if snapshot and own.node.wording:
            return False
        is_for_press = self._request.query.interaction is Interaction.PRESS
        presses_plain_text = is_for_press and own.locator.is_wording and not own.node.control()
        return (own.locator.is_positional or presses_plain_text) and bool(self._known.expected(own.screen))

    def _unless_another_element(self, own: Lookup) -> Lookup:
        """The lookup itself, or a miss when its node is clearly not the element that earlier runs saw."""
        if not (own.node and own.screen):
            return own
        screen = self._memory.redactor.screen(self._finder.driver.screen())
        expected = self._known.expected(own.screen)
        verdicts = [relocated(fingerprint, own.node, screen) for fingerprint in expected]
        # A path to the first row means whichever row is first, as in a queue that each run takes one item from.
        is_next_in_line = self._is_first_with_name(own.node, expected[0].name, screen)

        def shows_another(verdict: Verdict) -> bool:
            is_elsewhere = verdict.node or verdict.blocked
            return bool(is_elsewhere or (verdict.impostor and not is_next_in_line))

        if not all(map(shows_another, verdicts)):
            return own
        detail = f"its locator now finds {own.node}, which is not the {expected[0].describe()}"
        return Lookup(Obstacle.MISSING, detail=f"{detail} (never_heal turns this check off),")

    def _is_first_with_name(self, node: Node, name: str, screen: Screen) -> bool:
        if not name or self._memory.redactor.text(node.wording) != name:
            return False
        namesakes = (other for other in screen.nodes if other.visible and other.is_control and other.wording == name)
        first = next(namesakes, None)
        return first is not None and first.handle == node.handle

    def _replay(self, own: Lookup) -> RememberedLookup | None:
        for heal in self._heals:
            lookup = self._look_up(heal.to, self._request.query.interaction)
            node, screen = lookup.ready, lookup.screen
            if not (node and screen) or lookup.match_count > 1:
                continue
            is_the_own_node = own.node is not None and own.node.handle == node.handle
            if not is_the_own_node and self._memory.place_of(screen) == heal.place and self._still_fits(heal, node):
                return RememberedLookup(**vars(lookup), heal=heal, took_way=self._heal_whose_way_was_taken is not None)
        return None

    def _still_fits(self, heal: KnownHeal, found: Node) -> bool:
        """Whether `found` passes every check for a new heal. Reads the whole screen, as the first heal did."""
        screen = self._finder.driver.screen()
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
            actions = CandidateCheck(self._context, self._request, self._known, screen).actions_on_the_way()
            try:
                for step in heal.way:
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
