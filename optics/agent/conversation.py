"""The one loop in which a model is shown the screen and answers, for healing, authoring and plain English."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from optics.agent.answers import Answer, answer_schema
from optics.agent.screen_listing import ScreenListing
from optics.agent.screenshots import MaskedScreenshots
from optics.keywords.declaration import Keyword, Parameter
from optics.keywords.parameters import ADDRESS
from optics.llm.model import BadReply, Model, ModelUnavailable, Prompt
from optics.locate.finder import Finder
from optics.results import Usage
from optics.safety.refusal import Refusal, RefusalKind
from optics.secrets import Secrets
from optics.words import plural

T = TypeVar("T", covariant=True)

_ABOUT_PICTURES = "The first picture is the screen now. A second is from before, with the step's element outlined."


class ModelStopped(Exception):
    """The conversation has ended short of its goal. The text is a masked clause that says why."""


class Goal(Protocol[T]):
    """What a conversation is for. It says what the model sees, and acts on each answer."""

    def look(self) -> ScreenListing: ...

    def situation(self, turns: Sequence[str]) -> list[str]:
        """The lines of the prompt that come before the screen."""

    def heard(self, answer: Answer) -> None:
        """Called for every answer that could be read, before anything is done about it."""

    def follow(self, answer: Answer, listing: ScreenListing) -> T | None:
        """The result, or None to ask again. It may raise Refusal, of which the model is told."""

    def refused(self, refusal: Refusal) -> None: ...


@dataclass(frozen=True)
class Rules:
    purpose: str  # The name under which the calls are counted.
    instructions: str
    keywords: Sequence[Keyword]
    most_calls: int
    goal_missed: str  # Completes the message "6 calls did not ...", as "reach the element" does.


class Conversation:
    """An exchange with a model. Its history and its count of calls carry over from one `pursue` to the next."""

    def __init__(self, model: Model, finder: Finder, secrets: Secrets, rules: Rules) -> None:
        self._model = model
        self._finder = finder
        self._secrets = secrets
        self._rules = rules
        self._usage_before = model.budget.usage[rules.purpose]
        self._turns: list[str] = []
        self._last_refusal: Refusal | None = None
        self.earlier_picture: bytes | None = None  # Of the screen before the app changed, with its secrets blanked.

    @property
    def usage(self) -> Usage:
        return self._model.budget.usage[self._rules.purpose] - self._usage_before

    def pursue(self, goal: Goal[T]) -> T:
        """Ask until the goal has a result. Raises ModelStopped, or OpticsError when the driver has died."""
        while True:
            listing = goal.look()
            about = "Your reply"
            try:
                answer = self._ask(goal, listing)
                about = str(answer)
                goal.heard(answer)
                self._require_usable(answer)
                result = goal.follow(answer, listing)
            except Refusal as refusal:
                self.refuse(about, refusal)
                goal.refused(refusal)
                continue
            if result is not None:
                return result

    def tell(self, line: str) -> None:
        """Add a line to what the model knows so far."""
        self._turns.append(line)

    def tell_done(self, step: str) -> None:
        self._last_refusal = None
        self.tell(f"{step}: done.")

    def refuse(self, what: str, refusal: Refusal) -> None:
        self._last_refusal = refusal
        self.tell(f"{what} was refused: {refusal}.")

    def stopped(self, why: str) -> ModelStopped:
        """The error to raise. The last refusal often explains why the model got no further."""
        if self._last_refusal:
            why += f"; the last refusal: {self._last_refusal}"
        return ModelStopped(self._secrets.mask(why))

    def _ask(self, goal: Goal[T], listing: ScreenListing) -> Answer:
        rules = self._rules
        calls_left = rules.most_calls - self.usage.model_calls
        if calls_left <= 0:
            raise self.stopped(f"{plural(rules.most_calls, 'call')} did not {rules.goal_missed}")
        try:
            reply = self._model.ask(self._prompt(goal, listing), purpose=rules.purpose, calls_left=calls_left)
        except BadReply as fault:
            raise Refusal(RefusalKind.BAD_ANSWER, f"the reply could not be used: {str(fault).rstrip('.')}") from fault
        except ModelUnavailable as unavailable:
            raise ModelStopped(unavailable.reason.rstrip(".")) from unavailable
        return Answer.read(reply)

    def _prompt(self, goal: Goal[T], listing: ScreenListing) -> Prompt:
        rules, driver = self._rules, self._finder.driver
        instructions = [rules.instructions, "Keywords and their params:", *map(_signature, rules.keywords)]
        title = json.dumps(listing.screen.title[:100], ensure_ascii=False)
        text = [*goal.situation(self._turns), "", f"The screen, titled {title}:", str(listing)]
        picture = None
        if self._model.sends_screenshots and driver.has_app:
            picture = MaskedScreenshots(driver, self._secrets, self._finder.detector_cache).take()
        earlier = self.earlier_picture if picture else None
        if earlier:
            text += ["", _ABOUT_PICTURES]
        return Prompt("\n".join(instructions), "\n".join(text), picture, answer_schema(rules.keywords), earlier)

    def _require_usable(self, answer: Answer) -> None:
        if answer.action == "give_up":
            raise self.stopped(f"the model gave up ({answer.reason or 'no reason given'})")
        is_offered = any(keyword.slug == answer.keyword for keyword in self._rules.keywords)
        if answer.action == "keyword" and not is_offered:
            raise Refusal(RefusalKind.NOT_ALLOWED, f"'{answer.keyword}' is not one of the allowed keywords")


def _signature(keyword: Keyword) -> str:
    shown = filter(_is_worth_showing, keyword.parameters)
    params = ", ".join(" | ".join(parameter.type.choices) or parameter.name for parameter in shown)
    return f"- {keyword.slug}: [{params}] {keyword.summary}"


def _is_worth_showing(parameter: Parameter) -> bool:
    return parameter.default is None or parameter.name == "direction" or parameter.type is ADDRESS
