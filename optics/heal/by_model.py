"""The last rung: a model looks at the screen and proposes, and code decides."""

from typing import TYPE_CHECKING

from optics.agent.actions import KEYWORDS, GuardedActions, object_to
from optics.agent.answers import Answer, Refusal, answer_schema
from optics.agent.screen_listing import ScreenListing
from optics.agent.screenshots import MaskedScreenshots
from optics.heal import prompt
from optics.heal.request import HealCandidate
from optics.llm.model import BadReply, Model, ModelUnavailable, Prompt
from optics.locate.not_found import wanted_words
from optics.results import SuggestedStep, Usage
from optics.words import plural

if TYPE_CHECKING:
    from optics.heal.search import HealSearch

MOST_ACTIONS = 5
MOST_CALLS = 6
PURPOSE = "healing"
_NAMING = ("press_element", "enter_text", "press_by_percentage")


class ModelHealer:
    def __init__(self, search: "HealSearch", model: Model) -> None:
        self._search, self._model = search, model
        self._request, self._finder, self._log = search.request, search.finder, search.log
        self._actions = GuardedActions(search.finder, search.candidate_check.guards_on_the_way, search.secrets)
        self._keyword = search.request.call.keyword.slug
        self._before = self._model.budget.usage[PURPOSE]
        self._lookup = search.lookup
        self._turns: list[str] = []
        self._reasons: list[str] = []
        self._way: list[SuggestedStep] = []
        self._refused = ""

    def run(self) -> HealCandidate | None:
        """None when it has stopped, with the reason added to the climb's notes."""
        subject = self._request.query.target.locators[0]
        self._log.warning("AI self-heal: attempting recovery for '%s' on '%s'", self._keyword, subject)
        try:
            candidate = self._converse()
        except (Refusal, ModelUnavailable) as stop:
            why = f"AI self-heal stopped: {str(stop).rstrip('.')}."
            self._log.warning(why)
            self._search.notes.append(why)
            return None
        candidate.way, candidate.usage = self._way, self._used
        return candidate

    def _converse(self) -> HealCandidate:
        while self._used.model_calls < MOST_CALLS:
            listing = ScreenListing(self._finder.driver.screen(), self._search.secrets, self._wanted())
            try:
                answer = Answer.read(self._ask(listing))
            except (BadReply, Refusal) as fault:
                self._note_refusal("Your reply", f"the reply could not be used: {str(fault).rstrip('.')}")
                continue
            self._log_answer(answer)
            if answer.action == "give_up":
                after = f", after a refusal: {self._refused}" if self._refused else ""
                raise Refusal(f"the model gave up ({answer.reason or 'no reason given'}){after}")
            if len(self._way) == MOST_ACTIONS:
                break
            try:
                if candidate := self._follow(answer, listing):
                    return candidate
            except Refusal as refusal:
                self._note_refusal(f"{answer.keyword or answer.action} {list(answer.params)}", str(refusal))
            if len(self._way) == MOST_ACTIONS:
                break
        spent = plural(len(self._way), "action") + " and " + plural(self._used.model_calls, "call")
        raise Refusal(
            f"{spent} did not reach the element" + (f"; the last refusal: {self._refused}" * bool(self._refused))
        )

    def _follow(self, answer: Answer, listing: ScreenListing) -> HealCandidate | None:
        if answer.action == "keyword" and answer.keyword not in KEYWORDS:
            raise Refusal(f"'{answer.keyword}' is not one of the allowed keywords")
        self._reasons.append(answer.reason)
        names_target = answer.params if answer.action == "done" else answer.completed and answer.keyword in _NAMING
        if names_target:
            return self._target(answer, listing)
        if answer.action == "keyword":
            self._way.append(self._actions.take(answer.keyword, answer.params, listing))
            self._turns.append(f"{answer.keyword} {self._way[-1].params}: done.")
        if original := self._original():
            return original
        if answer.action == "done":
            raise Refusal("the model said that it was done, but the element is still not usable")
        return None

    def _target(self, answer: Answer, listing: ScreenListing) -> HealCandidate:
        # The user's own element comes first, even when it has turned up only while the model was thinking.
        if original := self._original():
            return original
        if self._lookup.is_blocked:
            raise Refusal(f"the step's own element is there but {self._lookup.obstacle}, so no other may stand in")
        interaction = self._request.query.interaction
        node, screen = self._actions.named(answer.keyword, answer.params, interaction, listing)
        if (blocked := self._search.blocked) and blocked.handle != node.handle:
            raise Refusal(f"the step's own element, {blocked}, is there but out of use, so no other may stand in")
        object_to(self._search.objection(node, screen, "model"))
        return HealCandidate("model", self._actions.ready(node, interaction), screen, self._evidence())

    def _original(self) -> HealCandidate | None:
        self._lookup = self._search.look_again()
        if node := self._lookup.ready:
            return HealCandidate("model", node, self._finder.driver.screen(), self._evidence(), is_original=True)
        return None

    def _ask(self, listing: ScreenListing) -> dict[str, object]:
        driver = self._finder.driver
        text = prompt.situation(self._request, self._lookup, self._search.remembered, self._turns, listing)
        screenshots = MaskedScreenshots(driver, self._search.secrets, self._finder.detector_cache)
        picture = screenshots.take() if self._model.sends_screenshots else None
        question = Prompt(prompt.instructions(driver.platform), text, picture, answer_schema(KEYWORDS))
        return self._model.ask(question, purpose=PURPOSE, calls_left=MOST_CALLS - self._used.model_calls)

    def _wanted(self) -> list[str]:
        remembered = [each.name or each.caption for each in self._search.remembered]
        return [*wanted_words(self._request.query), *filter(None, [*remembered, self._request.step.instruction])]

    def _evidence(self) -> list[str]:
        return [f"The model said: {reason}" for reason in dict.fromkeys(self._reasons) if reason]

    def _note_refusal(self, what: str, why: str) -> None:
        self._refused = why
        self._reasons = self._reasons[: len(self._way)]
        self._turns.append(f"{what} was refused, and nothing was done: {why}.")
        self._log.warning("AI self-heal: refused: %s", why)
        if why not in self._search.turned_down:
            self._search.turned_down.append(why)

    def _log_answer(self, answer: Answer) -> None:
        self._log.warning(
            "AI self-heal step %d/%d for '%s': action=%s keyword=%s params=%s reason=%s",
            min(len(self._way) + 1, MOST_ACTIONS),
            MOST_ACTIONS,
            self._keyword,
            answer.action,
            answer.keyword,
            list(answer.params),
            answer.reason,
        )

    @property
    def _used(self) -> Usage:
        return self._model.budget.usage[PURPOSE] - self._before
