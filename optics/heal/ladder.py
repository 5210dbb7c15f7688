"""Acting on an element with every rung behind it, and remembering what worked."""

import contextlib
import logging
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING, Any, TypeVar

from optics.agent.dialogs import guarding_dialogs
from optics.agent.guards import Guards
from optics.drivers.protocol import NotDelivered
from optics.heal.attempt import Attempt, Pictures, Proposal, Rung
from optics.heal.climb import Climb
from optics.heal.entries import KnownHeal, Place, StepPlace, Subject
from optics.heal.memory import Memory, Recollection
from optics.heal.portraits import Pair, Portraits
from optics.heal.store import Store
from optics.heal.vetting import intent_of
from optics.heal.watch import Watch
from optics.keywords.binding import PICKING
from optics.locate.finder import Finder
from optics.locate.miss import ElementMiss
from optics.locate.query import Sighting
from optics.matching.fingerprint import Fingerprint
from optics.project.model import Project
from optics.project.selection import matches_any
from optics.results import Heal, SuggestedStep
from optics.screen import Node
from optics.secrets import Secrets

if TYPE_CHECKING:
    from optics.llm.model import Model

T = TypeVar("T")


class Healer:
    def __init__(self, finder: Finder, project: Project, secrets: Secrets, store: Store, log: logging.Logger) -> None:
        self.finder = finder
        self.memory = Memory(store, secrets)
        self._pictures: dict[tuple[Subject, object], Pictures] = {}
        self.enabled = True
        self.model: Model | None = None
        self.portraits: Portraits | None = None
        self._project, self._settings, self._secrets, self._log = project, project.settings, secrets, log

    def act(self, attempt: Attempt[T]) -> T:
        is_exempt = matches_any(str(attempt.query.target), self._settings.never_heal)
        may_heal = self.enabled and attempt.may_heal and not is_exempt
        known = self.memory.recall(attempt) if self._settings.auto_heal else None
        watch = None
        if known and may_heal:
            watch = Watch(attempt, self.finder, self.memory, known, self._secrets, self._settings)

        def deliver(sighting: Sighting, node: Node) -> T:
            if known and watch and watch.replaying:
                return self._deliver_replayed(attempt, sighting, node, known, watch.replaying, watch.walked is not None)
            return self._deliver_own(attempt, sighting, node, known, watch)

        try:
            return self.finder.act(attempt.query, deliver, attempt.timeout, watch.look if watch else None)
        except ElementMiss as miss:
            if not may_heal:
                raise
            return self._climb(attempt, miss, known, watch)

    def _deliver_own(
        self, attempt: Attempt[T], sighting: Sighting, node: Node, known: Recollection | None, watch: Watch | None
    ) -> T:
        if node.by_sight:
            return attempt.deliver(sighting, node)
        look = recognised = watch.recognised if watch else known and known.recognise(sighting)
        # Read before the action, which may well take the element off the screen.
        if known and not look and sighting.screen and known.has_room(sighting.screen):
            look = known.new_look(node, self.finder.driver.screen())
        if known and look and self.portraits and (self.portraits.lacks(known.subject, look.place) or not recognised):
            self.portraits.take(known.subject, look.place, node)
        result = attempt.deliver(sighting, node)
        if known and look:
            known.saw(look)
        return result

    def _deliver_replayed(
        self, attempt: Attempt[T], sighting: Sighting, node: Node, known: Recollection, heal: KnownHeal, walked: bool
    ) -> T:
        pictures = self._pictures_of_replay(attempt, node, known, heal)
        with self._guarding(attempt, heal.by, known.fingerprints(sighting.screen) if sighting.screen else []):
            result = attempt.deliver(sighting, node)
        way = heal.way if walked else ()
        known.healed(replace(heal, steps=self._step_places(attempt, way)))
        steps = [*way, _suggested(attempt, heal.to)]
        report = Heal(heal.by, heal.from_, heal.to, steps, was=heal.was, now=heal.now, evidence=list(heal.evidence))
        report.replayed, (report.before, report.after) = known.is_from_earlier_run(heal), pictures
        self._report(attempt, report)
        return result

    def _pictures_of_replay(self, attempt: Attempt[T], node: Node, known: Recollection, heal: KnownHeal) -> Pictures:
        """One pair serves every step and every run that replays the heal, since a picture costs ten steps."""
        key = (known.subject, heal.identity)
        if key not in self._pictures:
            pair = self.portraits.recall_heal(known.subject, heal) if self.portraits else None
            if pair is None:
                pair = self._photograph(attempt, node, known, heal.place)
                self._keep_pair(known, heal, pair)
            self._pictures[key] = attempt.keep_pictures(*pair)
        return self._pictures[key]

    def _photograph(self, attempt: Attempt[T], node: Node, known: Recollection | None, place: Place) -> Pair:
        return self.portraits.recall(known.subject, place) if known and self.portraits else None, attempt.picture(node)

    def _keep_pair(self, known: Recollection, heal: KnownHeal, pair: Pair) -> None:
        if self.portraits:
            self.portraits.keep_heal(known.subject, heal, pair)

    def _climb(self, attempt: Attempt[T], miss: ElementMiss, known: Recollection | None, watch: Watch | None) -> T:
        look_again = watch.own if watch else lambda: self.finder.look(attempt.query)
        climb = Climb(
            attempt, miss, look_again, self.finder, self.memory, known, self._secrets, self._settings, self._log
        )
        proposal = climb.without_model() if self._settings.auto_heal else None
        # The original may have come while the screen was being read.
        if proposal and (late := look_again()).ready and late.node:
            with contextlib.suppress(NotDelivered):
                return self._deliver_own(attempt, late, late.node, known, None)
        if proposal is None and self.model:
            proposal = climb.with_model(self.model)
        if proposal is None:
            raise miss
        try:
            return self._deliver_healed(attempt, proposal, climb, known)
        except NotDelivered as refusal:
            miss.evidence.notes.append(f"The heal to {proposal.node} was not carried out: {refusal}.")
            raise miss from refusal

    def _deliver_healed(self, attempt: Attempt[T], proposal: Proposal, climb: Climb, known: Recollection | None) -> T:
        node, screen = proposal.node, proposal.screen
        written = attempt.query.target.locators[0].written
        to = written if proposal.is_original else climb.locator_for(node, screen)
        fingerprint = self.memory.fingerprint(node, screen, attempt.purpose)
        was = climb.remembered[0].describe() if climb.remembered else ""
        now = fingerprint.describe() if fingerprint else str(node)
        pair = self._photograph(attempt, node, known, self.memory.place_of(screen))
        pictures = attempt.keep_pictures(*pair)
        with self._guarding(attempt, proposal.by, climb.remembered):
            result = attempt.deliver(Sighting(None, node, screen=screen), node)

        steps = [*proposal.way, _suggested(attempt, to or node.wording)]
        heal = Heal(proposal.by, written, to or now, steps, was=was, now=now, evidence=proposal.evidence)
        heal.usage, (heal.before, heal.after) = proposal.usage, pictures
        self._report(attempt, heal)
        if proposal.by == "model":
            keyword = attempt.call.keyword.slug
            self._log.warning("AI self-heal: recovered '%s' via keyword '%s'", keyword, keyword)
        # An element that was merely late leaves nothing to replay.
        if (
            known
            and to
            and fingerprint
            and (proposal.way or not proposal.is_original)
            and self._may_store(to, proposal)
        ):
            evidence = tuple(map(self.memory.redactor.text, proposal.evidence))
            place, today = self.memory.place_of(screen), date.today()
            start = self.memory.place_of(climb.screen) if proposal.way else None
            details = (was, evidence, tuple(proposal.way), start, self._step_places(attempt, proposal.way))
            learned = KnownHeal(place, proposal.by, written, to, now, fingerprint, today, *details)
            known.healed(learned)
            self._keep_pair(known, learned, pair)
        return result

    def _guarding(
        self, attempt: Attempt[T], by: Rung, remembered: Sequence[Fingerprint]
    ) -> AbstractContextManager[Any]:
        """The other rungs have shown that the element is the step's own, and so are its questions."""
        if by != "model":
            return contextlib.nullcontext()
        return guarding_dialogs(self.finder.driver, Guards(intent_of(attempt, remembered), self._settings.risky_words))

    def _may_store(self, to: str, proposal: Proposal) -> bool:
        """A locator that quotes what this run typed would put that in the store, and miss in the next run."""
        texts = [to, *(param for step in proposal.way for param in step.params)]
        return all(self.memory.redactor.text(text) == text for text in texts)

    def _report(self, attempt: Attempt[Any], heal: Heal) -> None:
        heal.element = attempt.query.target.name
        self._log.warning("Healed '%s' to '%s' by %s at %s", heal.from_, heal.to, heal.by, attempt.step.source)
        # A step that repeats its press reports the first heal, which has the evidence.
        if not attempt.record.heal:
            attempt.record.healed, attempt.record.heal = True, heal
            self.memory.await_verdict(heal)

    def _step_places(self, attempt: Attempt[Any], way: Sequence[SuggestedStep]) -> tuple[StepPlace, ...]:
        subject, element = Subject.of(attempt.query), attempt.call.argument("element")
        module = self._project.modules.get(attempt.record.module)
        if module is None or element is None or (subject.takes_new_value and not way):
            return ()
        cell = attempt.step.cells[element.position]
        uses = (step for step in module.steps if cell in step.cells)
        return tuple(StepPlace(module.name, cell, use) for use, step in enumerate(uses) if step is attempt.step)


def _suggested(attempt: Attempt[Any], locator: str) -> SuggestedStep:
    """The step as it would be written with the new locator."""
    cells = attempt.record.params
    params = [locator]
    for argument in attempt.call.arguments:
        parameter, cell = argument.parameter, cells[argument.position]
        if parameter.name != "element" and parameter.name not in PICKING:
            value = cell if attempt.step.cells[argument.position] != cell else argument.cell
            in_place = attempt.call.keyword.parameters.index(parameter) == len(params)
            params.append(value if in_place else f"{parameter.name}={value}")
    stored = [f"store_as={attempt.call.store_as}"] * bool(attempt.call.store_as)
    return SuggestedStep(attempt.call.keyword.slug, params + stored)
