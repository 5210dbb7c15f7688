"""Acting on a step's element, and healing it when it is lost. `Healer.act` has the whole order of events."""

import contextlib
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from optics.drivers.protocol import NotDelivered
from optics.heal.candidate_check import CandidateCheck
from optics.heal.context import HealContext
from optics.heal.memory import RememberedElement
from optics.heal.new_locator import locator_for
from optics.heal.pictures import HealPictures
from optics.heal.records import KnownHeal
from optics.heal.replay import HealReplayer, RememberedLookup
from optics.heal.reporting import heal_to_remember, report_of_new_heal, report_of_replay, step_places
from optics.heal.request import ActionResult, HealCandidate, HealRequest, SearchResult
from optics.heal.search import HealSearch
from optics.heal.thumbnails import ElementThumbnails
from optics.locate.not_found import ElementNotFound
from optics.locate.query import Lookup
from optics.project.selection import matches_any
from optics.results import Heal
from optics.screen import Node, Screen

if TYPE_CHECKING:
    from optics.llm.model import Model

T = TypeVar("T")


class Healer:
    def __init__(self, context: HealContext, thumbnails: ElementThumbnails | None, model: "Model | None") -> None:
        self._context = context
        self._finder = context.finder
        self._memory = context.memory
        self._settings = context.project.settings
        self._thumbnails = thumbnails
        self._pictures = HealPictures(thumbnails)
        self._model = model

    def act(self, request: HealRequest[T]) -> ActionResult[T]:
        """Deliver the action to the first of these that is there. Raises ElementNotFound when none is.

        1. Within the timeout: what the step's own locators find, or a heal that an earlier test confirmed.
        2. After it: the element that memory recognises, or that the step's own words name.
        3. The element that a model names.
        """
        is_exempt = matches_any(str(request.query.target), self._settings.never_heal)
        may_heal = request.may_heal and not is_exempt
        known = self._memory.recall(request) if self._settings.auto_heal else None
        replayer = HealReplayer(self._context, request, known) if known and may_heal else None
        look = replayer.look if replayer else None
        try:
            return self._finder.act(request.query, partial(self._deliver_found, request, known), request.timeout, look)
        except ElementNotFound as not_found:
            if not may_heal:
                raise
            return self._heal(request, not_found, known, replayer)

    def _heal(
        self,
        request: HealRequest[T],
        not_found: ElementNotFound,
        known: RememberedElement | None,
        replayer: HealReplayer | None,
    ) -> ActionResult[T]:
        look_for_own = replayer.look_for_own if replayer else partial(self._finder.look, request.query)
        check = CandidateCheck(self._context, request, known, not_found.screen)

        found = SearchResult()
        if self._settings.auto_heal and not not_found.lookup.is_blocked:
            found = HealSearch(self._context, request, check, not_found.screen).run()
            _add_evidence(not_found, found)
        if found.candidate:
            # The step's own element may have come while the screen was being read.
            late = look_for_own()
            if late.ready:
                with contextlib.suppress(NotDelivered):
                    return self._deliver_found(request, known, late, late.ready)
        elif self._model:
            from optics.heal.by_model import ModelHealer

            found = ModelHealer(
                self._context, request, check, self._model, look_for_own, not_found.lookup, found.blocked
            ).run()
            _add_evidence(not_found, found)
        if found.candidate is None:
            raise not_found

        try:
            return self._deliver_healed(request, known, check, found.candidate, not_found.screen)
        except NotDelivered as not_delivered:
            not_found.evidence.notes.append(f"The heal to {found.candidate.node} was not carried out: {not_delivered}.")
            raise not_found from not_delivered

    def _deliver_found(
        self, request: HealRequest[T], known: RememberedElement | None, lookup: Lookup, node: Node
    ) -> ActionResult[T]:
        if known and isinstance(lookup, RememberedLookup) and lookup.heal:
            return self._deliver_replayed(request, known, lookup.heal, lookup, node)
        if known is None or node.by_sight:
            return ActionResult(request.deliver(node), lookup, node)
        recognised = lookup.snapshot if isinstance(lookup, RememberedLookup) else known.recognise(lookup)
        snapshot = recognised
        # Read before the action, which may well take the element off the screen.
        if not snapshot and lookup.screen and known.has_room(lookup.screen):
            snapshot = known.new_snapshot(node, self._finder.driver.screen())
        thumbnails = self._thumbnails
        if snapshot and thumbnails and (thumbnails.lacks(known.subject, snapshot.place) or not recognised):
            thumbnails.take(known.subject, snapshot.place, node)
        value = request.deliver(node)
        if snapshot:
            known.saw(snapshot)
        return ActionResult(value, lookup, node)

    def _deliver_replayed(
        self, request: HealRequest[T], known: RememberedElement, heal: KnownHeal, lookup: RememberedLookup, node: Node
    ) -> ActionResult[T]:
        paths = self._pictures.of_replay(request, known, heal, node)
        with CandidateCheck(self._context, request, known, lookup.screen).guarding_dialogs(heal.by):
            value = request.deliver(node)

        way = heal.way if lookup.took_way else ()
        known.healed(replace(heal, steps=step_places(request, self._context.project, way)))
        report = report_of_replay(request, heal, way, is_from_earlier_run=known.is_from_earlier_run(heal))
        report.before, report.after = paths
        self._announce(request, report)
        return ActionResult(value, lookup, node, report)

    def _deliver_healed(
        self,
        request: HealRequest[T],
        known: RememberedElement | None,
        check: CandidateCheck,
        candidate: HealCandidate,
        first_screen: Screen,
    ) -> ActionResult[T]:
        """`first_screen` is the one on which the element was missed, before any step on the way."""
        node, screen = candidate.node, candidate.screen
        # All that describes the element is read before the action changes the screen.
        if candidate.is_original:
            locator: str | None = request.query.target.locators[0].written
        else:
            locator = locator_for(self._context, request.query, node, screen)
        fingerprint = self._memory.fingerprint(node, screen, request.purpose)
        pictures = self._pictures.take(request, known, self._memory.place_of(screen), node)
        paths = request.running.keep_pictures(*pictures)
        with check.guarding_dialogs(candidate.by):
            value = request.deliver(node)

        report = report_of_new_heal(request, candidate, locator, check.remembered, fingerprint)
        report.before, report.after = paths
        self._announce(request, report)
        if candidate.by == "model":
            keyword = request.call.keyword.slug
            self._context.log.warning("AI self-heal: recovered '%s' via keyword '%s'", keyword, keyword)
        if known and locator and fingerprint:
            heal = heal_to_remember(self._context, request, candidate, report, fingerprint, first_screen)
            if heal:
                known.healed(heal)
                self._pictures.remember(known, heal, pictures)
        return ActionResult(value, Lookup(None, node, screen=screen), node, report)

    def _announce(self, request: HealRequest[object], heal: Heal) -> None:
        self._context.log.warning("Healed '%s' to '%s' by %s at %s", heal.from_, heal.to, heal.by, request.step.source)
        self._memory.await_verdict(heal)


def _add_evidence(not_found: ElementNotFound, found: SearchResult) -> None:
    evidence = not_found.evidence
    evidence.turned_down = list(dict.fromkeys([*evidence.turned_down, *found.turned_down]))
    evidence.notes += found.notes
