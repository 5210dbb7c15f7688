"""Having a model carry out an objective, one guarded step at a time, and keeping the steps."""

from collections.abc import Callable

from optics.agent import authoring_prompt
from optics.agent.answers import Answer, Refusal, answer_schema
from optics.agent.dead_ends import appearance, without_dead_ends
from optics.agent.screen_listing import ScreenListing
from optics.agent.screenshots import MaskedScreenshots
from optics.agent.step_builder import StepBuilder
from optics.agent.task import AuthoringTask, ProposedStep, SessionView
from optics.errors import Code, OpticsError
from optics.llm.model import BadReply, Model, ModelUnavailable, Prompt
from optics.safety.dialogs import guarding_dialogs
from optics.screen import Screen
from optics.words import plural, shorten

MOST_CALLS = 15
PURPOSE = "authoring"


class AuthoringStopped(Exception):
    """Authoring has ended short of its objective. The text is a masked clause that says why."""


class Author:
    """One objective, in one stretch or several.

    `perform` runs a move's step, best with healing off so that it reaches the element that the guards saw. It may
    raise Refusal or OpticsError, of which the model is told, or Stopped. `confirm` is asked about a move that has a
    `risk`; without it such a move is refused.
    """

    def __init__(
        self,
        model: Model,
        session: SessionView,
        task: AuthoringTask,
        perform: Callable[[ProposedStep], object],
        confirm: Callable[[ProposedStep], bool] | None = None,
        most_calls: int = MOST_CALLS,
    ) -> None:
        self._model, self._session, self._task = model, session, task
        self._perform, self._confirm = perform, confirm
        self._driver, self._step_builder = session.finder.driver, StepBuilder(session, task)
        self._most_calls, self._calls_before = most_calls, model.budget.usage[PURPOSE].model_calls
        self._turns: list[str] = []
        self._refused = ""

    def tell(self, news: str) -> None:
        """Add a line to what the model knows of the objective so far."""
        self._turns.append(news)

    def write_steps(self, goal: str = "") -> list[ProposedStep]:
        """The moves up to the model's `completed` or `done`, less dead ends. `goal` says where to stop.

        Raises Stopped, or OpticsError when the driver has died.
        """
        proposed_steps: list[ProposedStep] = []
        screen, is_complete = self._screen(), False
        while not is_complete:
            listing = ScreenListing(screen, self._session.secrets, [self._task.objective, *self._task.meaning.names])
            answer = self._ask(listing, goal)
            self._stop_at_late_dialog()
            if answer and answer.action == "done":
                break
            proposed = answer and self._follow(answer, listing)
            screen = self._screen()
            if answer and proposed:
                proposed.changed_screen = appearance(screen) != appearance(proposed.screen)
                proposed_steps.append(proposed)
                is_complete = answer.completed
        return without_dead_ends(proposed_steps, screen)

    def refuse(self, what: str, why: str) -> None:
        self._refused = why
        self.tell(f"{what} was refused: {why}.")

    def _screen(self) -> Screen:
        if not self._driver.has_app:
            return Screen()
        self._driver.settle()
        screen = self._driver.screen()
        self._stop_at_late_dialog()
        return screen

    def _stop_at_late_dialog(self) -> None:
        """The move that opened it has been kept, and cannot be taken back."""
        if (guard := self._driver.dialog_guard) and guard.objection:
            raise self._stop(guard.objection)

    def _ask(self, listing: ScreenListing, goal: str) -> Answer | None:
        calls_left = self._most_calls - (self._model.budget.usage[PURPOSE].model_calls - self._calls_before)
        if calls_left <= 0:
            raise self._stop(f"{plural(self._most_calls, 'call')} did not meet the objective")
        text = authoring_prompt.situation(
            self._task, self._step_builder.naming.data_names(), self._turns, goal, listing
        )
        wants_picture = self._model.sends_screenshots and self._driver.has_app
        picture = (
            MaskedScreenshots(self._driver, self._session.secrets, self._session.finder.detector_cache).take()
            if wants_picture
            else None
        )
        instructions = authoring_prompt.instructions(self._task, self._driver.platform)
        prompt = Prompt(instructions, text, picture, answer_schema([known.slug for known in self._task.keywords]))
        try:
            answer = Answer.read(self._model.ask(prompt, purpose=PURPOSE, calls_left=calls_left))
        except (BadReply, Refusal) as fault:
            self.refuse("Your reply", f"it could not be used: {str(fault).rstrip('.')}")
            return None
        except ModelUnavailable as stop:
            raise AuthoringStopped(stop.reason.rstrip(".")) from stop
        if answer.action == "give_up":
            raise self._stop(f"the model gave up ({answer.reason or 'no reason given'})")
        return answer

    def _stop(self, why: str) -> AuthoringStopped:
        after = f"; the last refusal: {self._refused}" if self._refused else ""
        return AuthoringStopped(self._session.secrets.mask(why + after))

    def _follow(self, answer: Answer, listing: ScreenListing) -> ProposedStep | None:
        what = shorten(f"{answer.keyword} {list(answer.params)}", 200)
        try:
            proposed = self._step_builder.write(answer, listing)
            if proposed.risk and not (self._confirm and self._confirm(proposed)):
                raise Refusal(proposed.risk)
            self._perform_guarded(proposed)
        except Refusal as refusal:
            self.refuse(what, str(refusal))
            return None
        except OpticsError as error:
            if error.code in (Code.DRIVER_DIED, Code.INTERNAL):
                raise
            self.refuse(what, f"it failed: {error.message.rstrip('.')}")
            return None
        self._refused = ""
        self.tell(f"{what}{f' on {proposed.node}' if proposed.node else ''}: done.")
        return proposed

    def _perform_guarded(self, proposed: ProposedStep) -> None:
        if proposed.risk:
            # A person has confirmed it, risk and all.
            self._perform(proposed)
            return
        with guarding_dialogs(self._driver, self._step_builder.guards) as guard:
            self._perform(proposed)
            if self._driver.has_app:
                self._driver.settle()
        if guard.objection:
            self._driver.dialog_guard = None
            raise Refusal(guard.objection)
