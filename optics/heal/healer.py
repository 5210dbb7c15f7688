"""Acting on an element with every rung behind it, and remembering what worked."""

import contextlib
import logging
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING, Any, TypeVar

from optics.drivers.protocol import NotDelivered
from optics.heal.candidate_check import intent_of
from optics.heal.memory import Memory, RememberedElement
from optics.heal.records import ElementKey, KnownHeal, PageKey, StepPlace
from optics.heal.replay import HealReplayer
from optics.heal.request import HealCandidate, HealRequest, HealSource, Pictures
from optics.heal.search import HealSearch
from optics.heal.store import MemoryStore
from optics.heal.thumbnails import ElementThumbnails, Pair
from optics.locate.finder import Finder
from optics.locate.not_found import ElementNotFound
from optics.locate.query import Lookup
from optics.matching.fingerprint import Fingerprint
from optics.project.model import Project
from optics.project.selection import matches_any
from optics.results import Heal, SuggestedStep
from optics.safety.dialogs import guarding_dialogs
from optics.safety.guards import Guards
from optics.screen import Node
from optics.secrets import Secrets

if TYPE_CHECKING:
    from optics.llm.model import Model

T = TypeVar("T")


class Healer:
    def __init__(
        self, finder: Finder, project: Project, secrets: Secrets, store: MemoryStore, log: logging.Logger
    ) -> None:
        self.finder = finder
        self.memory = Memory(store, secrets)
        self._pictures: dict[tuple[ElementKey, object], Pictures] = {}
        self.enabled = True
        self.model: Model | None = None
        self.thumbnails: ElementThumbnails | None = None
        self._project, self._settings, self._secrets, self._log = project, project.settings, secrets, log

    def act(self, request: HealRequest[T]) -> T:
        is_exempt = matches_any(str(request.query.target), self._settings.never_heal)
        may_heal = self.enabled and request.may_heal and not is_exempt
        known = self.memory.recall(request) if self._settings.auto_heal else None
        replayer = None
        if known and may_heal:
            replayer = HealReplayer(request, self.finder, self.memory, known, self._secrets, self._settings)

        def deliver(lookup: Lookup, node: Node) -> T:
            if known and replayer and replayer.replaying:
                return self._deliver_replayed(
                    request, lookup, node, known, replayer.replaying, replayer.walked is not None
                )
            return self._deliver_own(request, lookup, node, known, replayer)

        try:
            return self.finder.act(request.query, deliver, request.timeout, replayer.look if replayer else None)
        except ElementNotFound as miss:
            if not may_heal:
                raise
            return self._search(request, miss, known, replayer)

    def _deliver_own(
        self,
        request: HealRequest[T],
        lookup: Lookup,
        node: Node,
        known: RememberedElement | None,
        replayer: HealReplayer | None,
    ) -> T:
        if node.by_sight:
            return request.deliver(lookup, node)
        look = recognised = replayer.recognised if replayer else known and known.recognise(lookup)
        # Read before the action, which may well take the element off the screen.
        if known and not look and lookup.screen and known.has_room(lookup.screen):
            look = known.new_look(node, self.finder.driver.screen())
        if known and look and self.thumbnails and (self.thumbnails.lacks(known.subject, look.place) or not recognised):
            self.thumbnails.take(known.subject, look.place, node)
        result = request.deliver(lookup, node)
        if known and look:
            known.saw(look)
        return result

    def _deliver_replayed(
        self,
        request: HealRequest[T],
        lookup: Lookup,
        node: Node,
        known: RememberedElement,
        heal: KnownHeal,
        walked: bool,
    ) -> T:
        pictures = self._pictures_of_replay(request, node, known, heal)
        with self._guarding(request, heal.by, known.fingerprints(lookup.screen) if lookup.screen else []):
            result = request.deliver(lookup, node)
        way = heal.way if walked else ()
        known.healed(replace(heal, steps=self._step_places(request, way)))
        steps = [*way, _suggested(request, heal.to)]
        report = Heal(heal.by, heal.from_, heal.to, steps, was=heal.was, now=heal.now, evidence=list(heal.evidence))
        report.replayed, (report.before, report.after) = known.is_from_earlier_run(heal), pictures
        self._report(request, report)
        return result

    def _pictures_of_replay(
        self, request: HealRequest[T], node: Node, known: RememberedElement, heal: KnownHeal
    ) -> Pictures:
        """One pair serves every step and every run that replays the heal, since a picture costs ten steps."""
        key = (known.subject, heal.identity)
        if key not in self._pictures:
            pair = self.thumbnails.recall_heal(known.subject, heal) if self.thumbnails else None
            if pair is None:
                pair = self._photograph(request, node, known, heal.place)
                self._keep_pair(known, heal, pair)
            self._pictures[key] = request.keep_pictures(*pair)
        return self._pictures[key]

    def _photograph(self, request: HealRequest[T], node: Node, known: RememberedElement | None, place: PageKey) -> Pair:
        return self.thumbnails.recall(known.subject, place) if known and self.thumbnails else None, request.picture(
            node
        )

    def _keep_pair(self, known: RememberedElement, heal: KnownHeal, pair: Pair) -> None:
        if self.thumbnails:
            self.thumbnails.keep_heal(known.subject, heal, pair)

    def _search(
        self,
        request: HealRequest[T],
        miss: ElementNotFound,
        known: RememberedElement | None,
        replayer: HealReplayer | None,
    ) -> T:
        look_again = replayer.own if replayer else lambda: self.finder.look(request.query)
        search = HealSearch(
            request, miss, look_again, self.finder, self.memory, known, self._secrets, self._settings, self._log
        )
        candidate = search.without_model() if self._settings.auto_heal else None
        # The original may have come while the screen was being read.
        if candidate and (late := look_again()).ready and late.node:
            with contextlib.suppress(NotDelivered):
                return self._deliver_own(request, late, late.node, known, None)
        if candidate is None and self.model:
            candidate = search.with_model(self.model)
        if candidate is None:
            raise miss
        try:
            return self._deliver_healed(request, candidate, search, known)
        except NotDelivered as refusal:
            miss.evidence.notes.append(f"The heal to {candidate.node} was not carried out: {refusal}.")
            raise miss from refusal

    def _deliver_healed(
        self, request: HealRequest[T], candidate: HealCandidate, search: HealSearch, known: RememberedElement | None
    ) -> T:
        node, screen = candidate.node, candidate.screen
        written = request.query.target.locators[0].written
        to = written if candidate.is_original else search.locator_for(node, screen)
        fingerprint = self.memory.fingerprint(node, screen, request.purpose)
        was = search.remembered[0].describe() if search.remembered else ""
        now = fingerprint.describe() if fingerprint else str(node)
        pair = self._photograph(request, node, known, self.memory.place_of(screen))
        pictures = request.keep_pictures(*pair)
        with self._guarding(request, candidate.by, search.remembered):
            result = request.deliver(Lookup(None, node, screen=screen), node)

        steps = [*candidate.way, _suggested(request, to or node.wording)]
        heal = Heal(candidate.by, written, to or now, steps, was=was, now=now, evidence=candidate.evidence)
        heal.usage, (heal.before, heal.after) = candidate.usage, pictures
        self._report(request, heal)
        if candidate.by == "model":
            keyword = request.call.keyword.slug
            self._log.warning("AI self-heal: recovered '%s' via keyword '%s'", keyword, keyword)
        # An element that was merely late leaves nothing to replay.
        if (
            known
            and to
            and fingerprint
            and (candidate.way or not candidate.is_original)
            and self._may_store(to, candidate)
        ):
            evidence = tuple(map(self.memory.redactor.text, candidate.evidence))
            place, today = self.memory.place_of(screen), date.today()
            start = self.memory.place_of(search.screen) if candidate.way else None
            details = (was, evidence, tuple(candidate.way), start, self._step_places(request, candidate.way))
            learned = KnownHeal(place, candidate.by, written, to, now, fingerprint, today, *details)
            known.healed(learned)
            self._keep_pair(known, learned, pair)
        return result

    def _guarding(
        self, request: HealRequest[T], by: HealSource, remembered: Sequence[Fingerprint]
    ) -> AbstractContextManager[Any]:
        """The other rungs have shown that the element is the step's own, and so are its questions."""
        if by != "model":
            return contextlib.nullcontext()
        return guarding_dialogs(self.finder.driver, Guards(intent_of(request, remembered), self._settings.risky_words))

    def _may_store(self, to: str, candidate: HealCandidate) -> bool:
        """A locator that quotes what this run typed would put that in the store, and miss in the next run."""
        texts = [to, *(param for step in candidate.way for param in step.params)]
        return all(self.memory.redactor.text(text) == text for text in texts)

    def _report(self, request: HealRequest[Any], heal: Heal) -> None:
        heal.element = request.query.target.name
        self._log.warning("Healed '%s' to '%s' by %s at %s", heal.from_, heal.to, heal.by, request.step.source)
        # A step that repeats its press reports the first heal, which has the evidence.
        if not request.record.heal:
            request.record.healed, request.record.heal = True, heal
            self.memory.await_verdict(heal)

    def _step_places(self, request: HealRequest[Any], way: Sequence[SuggestedStep]) -> tuple[StepPlace, ...]:
        subject, element = ElementKey.of(request.query), request.call.element_for(request.query.target)
        module = self._project.modules.get(request.record.module)
        if module is None or element is None or (subject.takes_new_value and not way):
            return ()
        cell = request.step.cells[element.position]
        uses = (step for step in module.steps if cell in step.cells)
        return tuple(StepPlace(module.name, cell, use) for use, step in enumerate(uses) if step is request.step)


def _suggested(request: HealRequest[Any], locator: str) -> SuggestedStep:
    """The step as it would be written with the new locator."""
    cells = request.record.params
    params = [locator]
    for argument in request.call.arguments:
        parameter, cell = argument.parameter, cells[argument.position]
        if not parameter.is_element and not parameter.picks_a_match:
            value = cell if request.step.cells[argument.position] != cell else argument.cell
            in_place = request.call.keyword.parameters.index(parameter) == len(params)
            params.append(value if in_place else f"{parameter.name}={value}")
    stored = [f"store_as={request.call.store_as}"] * bool(request.call.store_as)
    return SuggestedStep(request.call.keyword.slug, params + stored)
