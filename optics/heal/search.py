"""Looking for a lost element without a model: by memory, by the step's own words, and by its place."""

from dataclasses import replace

from optics.heal.by_text import adds_nothing, beginning_with_its_text, named_by_instruction
from optics.heal.candidate_check import CandidateCheck
from optics.heal.context import HealContext
from optics.heal.request import HealCandidate, HealRequest, HealSource, SearchResult
from optics.locate.query import Interaction, Lookup
from optics.matching.drawn import surfaces_of
from optics.matching.matcher import Verdict, match
from optics.matching.replacements import likeliest_replacement
from optics.screen import Node, Screen

_MOST_EXPLAINED = 3


class HealSearch:
    def __init__(
        self, context: HealContext, request: HealRequest[object], check: CandidateCheck, screen: Screen
    ) -> None:
        self._context = context
        self._request = request
        self._check = check
        self._screen = screen
        self._turned_down: list[str] = []
        self._notes: list[str] = []

    def run(self, in_its_place: Node | None = None) -> SearchResult:
        """`in_its_place` is the control with another name that the step's path finds, and that has been checked."""
        result = self._by_memory() or self._by_path(in_its_place) or self._by_text() or self._by_place()
        result = result or SearchResult()
        return SearchResult(result.candidate, result.blocked, self._turned_down, self._notes)

    def run_early(self, in_its_place: Node | None) -> HealCandidate | None:
        """The heal that need not wait for the timeout: a sure one, or a trial of what the step's own path finds."""
        result = self._by_memory(only_sure=in_its_place is None) or self._by_path(in_its_place)
        return result.candidate if result else None

    def _by_path(self, found: Node | None) -> SearchResult | None:
        node = self._screen.twin(found) if found else None
        if node is None:
            return None
        result = self._made_ready("memory", node, ["the step's own path finds it"])
        if result.candidate:
            return replace(result, candidate=replace(result.candidate, is_in_place=True))
        return result

    def _by_place(self) -> SearchResult | None:
        """The new control that has taken the element's place, which only a trial can prove."""
        if not self._check.has_effect_to_prove(self._screen) and not self._check.can_follow_text():
            return None
        redacted = self._context.memory.redactor.screen(self._screen)
        verdicts = [likeliest_replacement(fingerprint, redacted) for fingerprint in self._check.remembered]
        found = {verdict.node.handle: verdict for verdict in verdicts if verdict.node}
        if len(found) != 1:
            return None
        [verdict] = found.values()
        node = self._screen.twin(verdict.node) if verdict.node else None
        if node is None:
            return None
        if refusal := self._check.against_blind_trial(node, self._screen):
            self._turned_down.append(str(refusal))
            return None
        result = self._made_ready("memory", node, verdict.evidence)
        return replace(result, candidate=replace(result.candidate, is_blind=True)) if result.candidate else result

    def _by_memory(self, *, only_sure: bool = False) -> SearchResult | None:
        """Search by fingerprint. None if that finds no acceptable element, whether usable or blocked."""
        remembered = self._check.remembered
        if not remembered:
            return None
        redacted = self._context.memory.redactor.screen(self._screen)
        verdicts = [match(fingerprint, redacted) for fingerprint in remembered]
        matches = {verdict.node.handle: verdict for verdict in verdicts if verdict.node}
        if len(matches) > 1:
            fitting = " and ".join(str(verdict.node) for verdict in matches.values())
            self._turned_down.append(f"{fitting} each fit one of the ways that the element has looked")
            return None
        for verdict in matches.values():
            if verdict.node and (node := self._screen.twin(verdict.node)):
                if (only_sure and not verdict.is_sure) or not self._passes(node, "memory", is_sure=verdict.is_sure):
                    return None
                return self._made_ready("memory", node, verdict.evidence, is_sure=verdict.is_sure)
        return self._explain_no_match(verdicts)

    def _explain_no_match(self, verdicts: list[Verdict]) -> SearchResult | None:
        for verdict in verdicts:
            self._turned_down += [f"{node}: {why}" for node, why in verdict.turned_down]
        blocked = next((verdict.blocked for verdict in verdicts if verdict.blocked), None)
        if blocked is None:
            self._notes.append(
                f"Auto-Heal: nothing on the screen is clearly the {self._check.remembered[0].describe()}."
            )
            return None
        state = "disabled" if blocked.visible else "hidden"
        self._notes.append(f"Auto-Heal: the element is still there as {blocked}, but {state}.")
        return SearchResult(blocked=blocked)

    def _by_text(self) -> SearchResult | None:
        query, instruction = self._request.query, self._request.step.instruction
        with_longer_name = [] if self._context.finder.strict else self._with_longer_name()
        if result := self._the_only_one(with_longer_name, "its name begins with the step's text"):
            return result
        named = named_by_instruction(instruction, query, self._screen) if instruction else []
        return self._the_only_one(named, "the instruction names it")

    def _the_only_one(self, nodes: list[Node], evidence: str) -> SearchResult | None:
        passing = [node for node in nodes if self._passes(node, "text")]
        if len(passing) == 1:
            return self._made_ready("text", passing[0], [evidence])
        if passing:
            listed = " and ".join(map(str, passing[:_MOST_EXPLAINED]))
            self._turned_down.append(f"{listed} fit the step's words equally")
        return None

    def _with_longer_name(self) -> list[Node]:
        """The elements whose name is the step's text plus neutral words, or plus any words with `loose_text_heals`."""
        query = self._request.query
        longer = beginning_with_its_text(query, self._screen)
        if self._context.project.settings.loose_text_heals:
            return longer
        doubtful = [node for node in longer if not adds_nothing(query, node)]
        for node in doubtful[:_MOST_EXPLAINED]:
            if self._passes(node, "text"):
                self._turned_down.append(
                    f"{node} says more than the step does, so it may be another action. If it is the same, "
                    "write its whole name in the step, or set 'loose_text_heals: true'"
                )
        return [node for node in longer if node not in doubtful]

    def _passes(self, node: Node, by: HealSource, *, is_sure: bool = False) -> bool:
        refusal = self._check.against_new_heal(node, self._screen, by, is_sure=is_sure)
        if refusal:
            self._turned_down.append(str(refusal))
        return refusal is None

    def _first_ready(self, node: Node) -> Lookup:
        """The control's first surface that can be used, or else why the first cannot."""
        interaction = self._request.query.interaction
        is_pressed = interaction in (Interaction.PRESS, Interaction.TOGGLE, Interaction.SELECT) and node.enabled
        lookups = []
        for surface in surfaces_of(node) if is_pressed else [node]:
            lookups.append(self._context.finder.make_ready(surface, interaction))
            if lookups[-1].ready:
                return lookups[-1]
        return lookups[0]

    def _made_ready(self, by: HealSource, node: Node, evidence: list[str], *, is_sure: bool = False) -> SearchResult:
        lookup = self._first_ready(node)
        if lookup.ready:
            return SearchResult(HealCandidate(by, lookup.ready, self._screen, evidence, is_sure=is_sure))
        cause = f"{lookup.obstacle} by {lookup.detail}" if lookup.detail else lookup.obstacle
        self._notes.append(f"Auto-Heal: the element is now {node}, but that is {cause}.")
        return SearchResult(blocked=node)
