"""Acting on a step's element, and healing it when it is lost. `Healer.act` has the whole order of events."""

import contextlib
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from optics.drivers.protocol import NotDelivered
from optics.heal.candidate_check import CandidateCheck
from optics.heal.context import HealContext
from optics.heal.delivery import Delivery
from optics.heal.memory import RememberedElement
from optics.heal.pictures import HealPictures
from optics.heal.replay import HealReplayer
from optics.heal.request import ActionResult, HealRequest, SearchResult
from optics.heal.search import HealSearch
from optics.heal.thumbnails import ElementThumbnails
from optics.locate.not_found import ElementNotFound
from optics.locate.query import Obstacle

if TYPE_CHECKING:
    from optics.llm.model import Model

T = TypeVar("T")


class Healer:
    def __init__(self, context: HealContext, thumbnails: ElementThumbnails | None, model: "Model | None") -> None:
        self._context = context
        self._finder = context.finder
        self._settings = context.project.settings
        self.pictures = HealPictures(thumbnails)
        self._model = model

    def act(self, request: HealRequest[T]) -> ActionResult[T]:
        """Deliver the action to the first of these that is there. Raises ElementNotFound when none is.

        1. Within the timeout: what the step's own locators find, a heal that an earlier test confirmed, or, once the
           page is at rest, an element that is surely the remembered one.
        2. After it: the element that memory recognises, that the step's own words name, or that has taken its place.
        3. The element that a model names.

        A heal that is not sure is a trial, which `Trials.judge` ends when the step does.
        """
        may_heal = self._context.may_heal(request)
        known = self._context.memory.recall(request) if self._settings.auto_heal else None
        delivery = Delivery(self._context, self.pictures, request, known)
        replayer = HealReplayer(self._context, request, known) if known and may_heal else None
        look = replayer.look if replayer else None
        try:
            return self._finder.act(request.query, delivery.to_found, request.timeout, look)
        except ElementNotFound as not_found:
            if not may_heal or not_found.lookup.obstacle is Obstacle.AMBIGUOUS:
                raise
            return self._heal(request, not_found, known, replayer, delivery)

    def _heal(
        self,
        request: HealRequest[T],
        not_found: ElementNotFound,
        known: RememberedElement | None,
        replayer: HealReplayer | None,
        delivery: Delivery[T],
    ) -> ActionResult[T]:
        look_for_own = replayer.look_for_own if replayer else partial(self._finder.look, request.query)
        check = CandidateCheck(self._context, request, known, not_found.screen)

        found = SearchResult()
        if self._settings.auto_heal and not not_found.lookup.is_blocked:
            search = HealSearch(self._context, request, check, not_found.screen)
            found = search.run(in_its_place=replayer.renamed if replayer else None)
            _add_evidence(not_found, found)
        if found.candidate:
            # The step's own element may have come while the screen was being read.
            late = look_for_own()
            if late.ready:
                with contextlib.suppress(NotDelivered):
                    return delivery.to_found(late, late.ready)
        elif self._model:
            from optics.heal.by_model import ModelHealer

            before = self.pictures.before(known, self._context.memory.place_of(not_found.screen))
            healer = ModelHealer(self._context, request, check, self._model, look_for_own, not_found.lookup)
            found = healer.run(found.blocked, before)
            _add_evidence(not_found, found)
        if found.candidate is None:
            raise not_found

        try:
            return delivery.to_candidate(check, found.candidate, not_found.screen)
        except NotDelivered as not_delivered:
            not_found.evidence.notes.append(f"The heal to {found.candidate.node} was not carried out: {not_delivered}.")
            raise not_found from not_delivered


def _add_evidence(not_found: ElementNotFound, found: SearchResult) -> None:
    evidence = not_found.evidence
    evidence.turned_down = list(dict.fromkeys([*evidence.turned_down, *found.turned_down]))
    evidence.notes += found.notes
