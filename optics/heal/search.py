"""The rungs that start only when the timeout is spent: the matcher, the step's own words, and the model."""

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING

from optics.heal.by_text import adds_nothing, beginning_with_its_text, named_by_instruction
from optics.heal.candidate_check import CandidateCheck
from optics.heal.memory import Memory, RememberedElement
from optics.heal.request import HealCandidate, HealRequest, HealSource
from optics.locate.durable import durable_locator
from optics.locate.finder import Finder
from optics.locate.not_found import ElementNotFound
from optics.locate.query import Lookup
from optics.locator import Kind
from optics.matching.matcher import Verdict, match
from optics.project.settings import Settings
from optics.screen import Node, Screen
from optics.secrets import Secrets

if TYPE_CHECKING:
    from optics.llm.model import Model

_MOST_EXPLAINED = 3


class HealSearch:
    def __init__(
        self,
        request: HealRequest[object],
        miss: ElementNotFound,
        look_again: Callable[[], Lookup],
        finder: Finder,
        memory: Memory,
        known: RememberedElement | None,
        secrets: Secrets,
        settings: Settings,
        log: logging.Logger,
    ) -> None:
        self.request, self.lookup, self.look_again = request, miss.lookup, look_again
        self.finder, self.secrets, self.log = finder, secrets, log
        self._memory, self.screen = memory, miss.screen
        self.remembered = known.fingerprints(miss.screen) if known else []
        self._rejections = known.rejections if known else ()
        self.candidate_check = CandidateCheck(
            request, memory, self.remembered, self._rejections, secrets, settings.risky_words
        )
        self._loose_text = settings.loose_text_heals
        self.blocked: Node | None = None  # The remembered element, found under a new locator but out of use.
        self.turned_down, self.notes = miss.evidence.turned_down, miss.evidence.notes

    def without_model(self) -> HealCandidate | None:
        if self.lookup.is_blocked:
            return None
        return self._by_memory() or (None if self.blocked else self._by_own_words())

    def with_model(self, model: "Model") -> HealCandidate | None:
        from optics.heal.by_model import ModelHealer

        if model.unavailable:
            self.notes.append(f"AI self-heal was not tried. {model.unavailable}")
            return None
        return ModelHealer(self, model).run()

    def objection(self, node: Node, screen: Screen, by: HealSource) -> str:
        objection = self.candidate_check.objection(node, screen, by)
        if not objection and self._rejections:
            return self.candidate_check.rejection(self.locator_for(node, screen) or "", self.portrait(node, screen))
        return objection

    def locator_for(self, node: Node, screen: Screen) -> str | None:
        """A locator in the style that the user wrote: plain text stays plain text."""
        query = self.request.query
        prefer_text = query.target.locators[0].kind is Kind.TEXT
        twin = screen.twin(node)
        if twin is None:
            return None
        return durable_locator(
            twin,
            screen,
            self.finder,
            query.interaction,
            self.secrets,
            prefer_text=prefer_text,
            avoid=self._echoes_by_chance,
        )

    def _echoes_by_chance(self, written: str) -> bool:
        """A locator with typed text is never stored. A row needs such text, but /admin/ only resembles a user name."""
        return written.startswith("css=") and self._memory.redactor.text(written) != written

    def portrait(self, node: Node, screen: Screen) -> str:
        fingerprint = self._memory.fingerprint(node, screen, self.request.purpose)
        return fingerprint.describe() if fingerprint else str(node)

    def _by_memory(self) -> HealCandidate | None:
        if not self.remembered:
            return None
        redacted = self._memory.redactor.screen(self.screen)
        verdicts = [match(fingerprint, redacted) for fingerprint in self.remembered]
        answers = {verdict.node.handle: verdict for verdict in verdicts if verdict.node}
        if len(answers) > 1:
            fitting = " and ".join(str(verdict.node) for verdict in answers.values())
            self.turned_down.append(f"{fitting} each fit one of the ways that the element has looked")
            return None
        verdict = next(iter(answers.values()), None)
        if verdict and verdict.node and (node := self.screen.twin(verdict.node)):
            return self._propose("memory", node, verdict.evidence) if self._passes(node, "memory") else None
        self._explain(verdicts)
        return None

    def _explain(self, verdicts: list[Verdict]) -> None:
        reasons = (f"{node}: {why}" for verdict in verdicts for node, why in verdict.turned_down)
        self.turned_down += dict.fromkeys(reasons)
        self.blocked = next((verdict.blocked for verdict in verdicts if verdict.blocked), None)
        if self.blocked:
            state = "disabled" if self.blocked.visible else "hidden"
            self.notes.append(f"Auto-Heal: the element is still there as {self.blocked}, but {state}.")
        else:
            self.notes.append(f"Auto-Heal: nothing on the screen is clearly the {self.remembered[0].describe()}.")

    def _by_own_words(self) -> HealCandidate | None:
        query, instruction = self.request.query, self.request.step.instruction
        partial = [] if self.finder.strict else self._longer_names()
        named = named_by_instruction(instruction, query, self.screen) if instruction else []
        for nodes, evidence in ((partial, "its name begins with the step's text"), (named, "the instruction names it")):
            harmless = [node for node in nodes if self._passes(node, "text")]
            if len(harmless) == 1:
                return self._propose("text", harmless[0], [evidence])
            if harmless:
                self.turned_down.append(f"{' and '.join(map(str, harmless[:3]))} fit the step's words equally")
        return None

    def _longer_names(self) -> list[Node]:
        query = self.request.query
        longer = beginning_with_its_text(query, self.screen)
        doubtful = [] if self._loose_text else [node for node in longer if not adds_nothing(query, node)]
        for node in doubtful[:_MOST_EXPLAINED]:
            if self._passes(node, "text"):
                self.turned_down.append(
                    f"{node} says more than the step does, so it may be another action. If it is the same, "
                    "write its whole name in the step, or set 'loose_text_heals: true'"
                )
        return [node for node in longer if node not in doubtful]

    def _passes(self, node: Node, by: HealSource) -> bool:
        objection = self.objection(node, self.screen, by)
        if objection and objection not in self.turned_down:
            self.turned_down.append(objection)
        return not objection

    def _propose(self, by: HealSource, node: Node, evidence: list[str]) -> HealCandidate | None:
        lookup = self.finder.make_ready(node, self.request.query.interaction)
        if lookup.ready:
            return HealCandidate(by, lookup.ready, self.screen, evidence)
        self.blocked = node
        cause = f"{lookup.obstacle} by {lookup.detail}" if lookup.detail else lookup.obstacle
        self.notes.append(f"Auto-Heal: the element is now {node}, but that is {cause}.")
        return None
