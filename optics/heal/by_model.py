"""The last resort for a lost element: a model looks at the screen and proposes, and code decides."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from optics.agent.answers import Answer
from optics.agent.chosen_elements import made_ready, node_at, node_named, on_screen_now
from optics.agent.conversation import Conversation, ModelStopped, Rules
from optics.agent.screen_listing import ScreenListing
from optics.agent.still_screen import read_still_screen
from optics.errors import OpticsError
from optics.heal import prompt
from optics.heal.candidate_check import CandidateCheck
from optics.heal.context import HealContext
from optics.heal.request import HealCandidate, HealRequest, SearchResult
from optics.keywords.binding import bind
from optics.keywords.declaration import Effect, ModelUse
from optics.keywords.inputs import point_of
from optics.keywords.registry import find_keyword, keywords
from optics.llm.model import Model
from optics.locate.not_found import wanted_words
from optics.locate.query import Lookup
from optics.matching.replacements import likely_candidates
from optics.project.model import Step
from optics.results import SuggestedStep
from optics.safety.refusal import Refusal, RefusalKind, refusal_from
from optics.screen import Node, Screen
from optics.secrets import Secrets
from optics.variables import Variables
from optics.words import plural

MOST_ACTIONS = 5
MOST_CALLS = 6
PURPOSE = "healing"
_MOST_LIKELIEST = 5


class ModelHealer:
    def __init__(
        self,
        context: HealContext,
        request: HealRequest[object],
        check: CandidateCheck,
        model: Model,
        look_for_own: Callable[[], Lookup],
        missed: Lookup,
    ) -> None:
        """`missed` is the last failed lookup."""
        self._context = context
        self._finder = context.finder
        self._request = request
        self._check = check
        self._model = model
        self._look_for_own = look_for_own
        self._own = missed
        self._blocked: Node | None = None
        self._actions = check.actions_on_the_way()
        offered = [keyword for keyword in keywords().values() if keyword.model_use is ModelUse.HEALING]
        instructions = prompt.instructions(self._finder.driver.platform)
        rules = Rules(PURPOSE, instructions, offered, MOST_CALLS, goal_missed="reach the element")
        self._conversation = Conversation(model, self._finder, context.secrets, rules)
        self._way: list[SuggestedStep] = []
        self._reasons: list[str] = []  # The model's reasons for each step on the way, and for its latest answer.
        self._turned_down: list[str] = []

    def run(self, blocked: Node | None, picture_before: bytes | None) -> SearchResult:
        """`blocked` is the element, if memory found it hidden or disabled."""
        self._blocked = blocked
        self._conversation.earlier_picture = picture_before
        if self._model.unavailable:
            return SearchResult(notes=[f"AI self-heal was not tried. {self._model.unavailable}"])
        log, request = self._context.log, self._request
        locator = request.query.target.locators[0]
        log.warning("AI self-heal: attempting recovery for '%s' on '%s'", request.call.keyword.slug, locator)
        try:
            candidate = self._conversation.pursue(self)
        except ModelStopped as stop:
            why = f"AI self-heal stopped: {str(stop).rstrip('.')}."
            log.warning(why)
            return SearchResult(turned_down=self._turned_down, notes=[why])
        candidate = replace(candidate, way=self._way, usage=self._conversation.usage)
        return SearchResult(candidate, turned_down=self._turned_down)

    # The methods of the `Goal` protocol

    def look(self) -> ScreenListing:
        if len(self._way) == MOST_ACTIONS:
            calls = plural(self._conversation.usage.model_calls, "call")
            raise self._conversation.stopped(f"{plural(MOST_ACTIONS, 'action')} and {calls} did not reach the element")
        remembered_names = [fingerprint.name or fingerprint.caption for fingerprint in self._check.remembered]
        wanted = [*wanted_words(self._request.query), *remembered_names, self._request.step.instruction]
        screen = read_still_screen(self._finder.driver)
        phrases = list(filter(None, wanted))
        return ScreenListing(screen, self._context.secrets, phrases, likeliest=self._likeliest_on(screen))

    def _likeliest_on(self, screen: Screen) -> list[Node]:
        redacted = self._context.memory.redactor.screen(screen)
        found = [node for each in self._check.remembered[:3] for node in likely_candidates(each, redacted)]
        twins = dict.fromkeys(filter(None, map(screen.twin, found)))
        return list(twins)[:_MOST_LIKELIEST]

    def situation(self, turns: Sequence[str]) -> list[str]:
        return prompt.situation(self._request, self._own, self._check.remembered, self._check.effects, turns)

    def heard(self, answer: Answer) -> None:
        self._context.log.warning(
            "AI self-heal step %d/%d for '%s': action=%s keyword=%s params=%s reason=%s",
            len(self._way) + 1,
            MOST_ACTIONS,
            self._request.call.keyword.slug,
            answer.action,
            answer.keyword,
            list(answer.params),
            answer.reason,
        )

    def follow(self, answer: Answer, listing: ScreenListing) -> HealCandidate | None:
        self._reasons.append(answer.reason)
        if _names_the_element(answer):
            # The step's own element comes first, even when it has turned up only while the model was thinking.
            return self._own_element() or self._named_element(answer, listing)
        if answer.action == "keyword":
            with self._check.on_the_way():
                step = self._actions.take(answer.keyword, answer.params, listing)
            self._way.append(step)
            self._conversation.tell_done(f"{answer.keyword} {step.params}")
        own = self._own_element()
        if own is None and answer.action == "done":
            raise Refusal(
                RefusalKind.BAD_ANSWER, "the model said that it was done, but the element is still not usable"
            )
        return own

    def refused(self, refusal: Refusal) -> None:
        del self._reasons[len(self._way) :]
        self._turned_down.append(str(refusal))
        self._context.log.warning("AI self-heal: refused: %s", refusal)

    # The element

    def _own_element(self) -> HealCandidate | None:
        self._own = self._look_for_own()
        if not self._own.ready:
            return None
        return HealCandidate("model", self._own.ready, self._finder.driver.screen(), self._evidence(), is_original=True)

    def _named_element(self, answer: Answer, listing: ScreenListing) -> HealCandidate:
        if self._own.is_blocked:
            reason = f"the step's own element is there but {self._own.obstacle}, so no other may stand in"
            raise Refusal(RefusalKind.OTHER_ELEMENT, reason)
        named = self._node_of(answer, listing)
        screen = self._finder.driver.screen()
        node = on_screen_now(named, screen)
        if self._blocked and self._blocked.handle != node.handle:
            reason = f"the step's own element, {self._blocked}, is there but out of use, so no other may stand in"
            raise Refusal(RefusalKind.OTHER_ELEMENT, reason)
        if refusal := self._check.against_new_heal(node, screen, "model"):
            raise refusal
        ready = made_ready(node, self._request.query.interaction, self._finder)
        return HealCandidate("model", ready, screen, self._evidence())

    def _node_of(self, answer: Answer, listing: ScreenListing) -> Node | None:
        """The node that the answer names. Its keyword is not run, and only says if the params are a point or a row."""
        keyword = keywords().get(answer.keyword)
        if keyword and keyword.effect is Effect.PRESS and not keyword.elements:
            try:
                call = bind(Step(answer.keyword, answer.params))
                point = point_of(call, Variables({}, Secrets()), self._finder.driver)
            except OpticsError as error:
                raise refusal_from(error) from error
            return node_at(point, self._finder) if point else None
        if not answer.params:
            raise Refusal(RefusalKind.BAD_ANSWER, "it names no element")
        return node_named(answer.params[0], self._request.query.interaction, self._finder, listing)

    def _evidence(self) -> list[str]:
        return [f"The model said: {reason}" for reason in dict.fromkeys(self._reasons) if reason]


def _names_the_element(answer: Answer) -> bool:
    """Whether the model says that this is the step's element, and not a step on the way to it."""
    if answer.action == "done":
        return bool(answer.params)
    keyword = find_keyword(answer.keyword)
    return answer.completed and (bool(keyword.elements) or keyword.effect is Effect.PRESS)
