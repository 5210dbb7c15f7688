"""Having a model carry out an objective, one guarded step at a time, and keeping the steps."""

from collections.abc import Callable, Sequence

from optics.agent import authoring_prompt
from optics.agent.answers import Answer
from optics.agent.conversation import Conversation, Rules
from optics.agent.dead_ends import appearance, without_dead_ends
from optics.agent.element_names import ElementNamer
from optics.agent.screen_listing import ScreenListing
from optics.agent.step_builder import StepBuilder
from optics.agent.still_screen import read_still_screen
from optics.agent.task import AuthoringTask, ProposedStep, SessionView
from optics.errors import Code, OpticsError
from optics.llm.model import Model
from optics.safety.gate import Gate
from optics.safety.refusal import Refusal, RefusalKind
from optics.screen import Screen

MOST_CALLS = 15
PURPOSE = "authoring"


class Author:
    """Writes the steps of one objective, in one part or several.

    `perform` runs a proposed step with healing off, so that it reaches the element that the gate saw. It may raise
    Refusal or OpticsError, of which the model is told, or ModelStopped. `confirm` is asked about a step that has a
    `risk`. Without it, such a step is refused.
    """

    def __init__(
        self,
        model: Model,
        session: SessionView,
        task: AuthoringTask,
        perform: Callable[[ProposedStep], object],
        confirm: Callable[[ProposedStep, Refusal], bool] | None = None,
    ) -> None:
        self._session = session
        self._driver = session.finder.driver
        self._task = task
        self._perform = perform
        self._confirm = confirm
        self._gate = Gate(self._driver, task.meaning, session.project.settings.risky_words)
        self._namer = ElementNamer(session, task.elements)
        self._step_builder = StepBuilder(session, task, self._gate, self._namer)
        instructions = authoring_prompt.instructions(task, self._driver.platform)
        rules = Rules(PURPOSE, instructions, task.keywords, MOST_CALLS, goal_missed="meet the objective")
        self._conversation = Conversation(model, session.finder, session.secrets, rules)
        self._where_to_stop = ""
        self._taken: list[ProposedStep] = []
        self._screen_after_step: Screen | None = None

    def write_steps(self, where_to_stop: str = "") -> list[ProposedStep]:
        """The steps up to the model's `completed` or `done`, without its dead ends.

        Raises ModelStopped, or OpticsError when the driver has died.
        """
        self._where_to_stop = where_to_stop
        self._taken = []
        self._screen_after_step = None
        return self._conversation.pursue(self)

    def tell(self, line: str) -> None:
        """Add a line to what the model knows of the objective so far."""
        self._conversation.tell(line)

    def refuse_to_end(self, why: str) -> None:
        """Tell the model why it is asked again, though it said that it was done."""
        self._conversation.refuse("Ending here", Refusal(RefusalKind.BAD_ANSWER, why))

    # The methods of the `Goal` protocol

    def look(self) -> ScreenListing:
        screen = self._screen_after_step or self._read_screen()
        self._screen_after_step = None
        return ScreenListing(screen, self._session.secrets, [self._task.objective, *self._task.meaning.names])

    def situation(self, turns: Sequence[str]) -> list[str]:
        return authoring_prompt.situation(self._task, self._namer.data_names(), turns, self._where_to_stop)

    def heard(self, answer: Answer) -> None:
        self._stop_at_late_dialog()

    def follow(self, answer: Answer, listing: ScreenListing) -> list[ProposedStep] | None:
        if answer.action == "done":
            return without_dead_ends(self._taken, listing.screen)
        proposed = self._step_builder.build(answer, listing)
        self._take(proposed)
        self._conversation.tell_done(
            f"{answer} on {listing.in_history(proposed.node)}" if proposed.node else str(answer)
        )
        screen = self._screen_after_step = self._read_screen()
        proposed.changed_screen = appearance(screen) != appearance(proposed.screen)
        self._taken.append(proposed)
        return without_dead_ends(self._taken, screen) if answer.completed else None

    def refused(self, refusal: Refusal) -> None:
        """Does nothing: a refusal is reported only if the model then stops."""

    # Taking a step

    def _take(self, proposed: ProposedStep) -> None:
        risk = proposed.risk
        if risk and not (self._confirm and self._confirm(proposed, risk)):
            raise risk
        try:
            if risk and risk.kind is not RefusalKind.OPPOSITE:
                # The person who agreed to the risk has also agreed to its "Are you sure?".
                self._perform(proposed)
            else:
                self._perform_guarding_dialogs(proposed)
        except OpticsError as error:
            if error.code in (Code.DRIVER_DIED, Code.INTERNAL):
                raise
            raise Refusal(RefusalKind.UNUSABLE, f"it failed: {error.message.rstrip('.')}") from error

    def _perform_guarding_dialogs(self, proposed: ProposedStep) -> None:
        with self._gate.guarding_dialogs(self._task.origin) as guard:
            self._perform(proposed)
            if self._driver.has_app:
                self._driver.settle()
        if guard.dismissal:
            self._driver.dialog_guard = None
            raise Refusal(RefusalKind.DIALOG, guard.dismissal)

    def _read_screen(self) -> Screen:
        if not self._driver.has_app:
            return Screen()
        screen = read_still_screen(self._driver)
        self._stop_at_late_dialog()
        return screen

    def _stop_at_late_dialog(self) -> None:
        """Stop if a risky dialog opened after its step ended. That step is already recorded, and cannot be refused."""
        guard = self._driver.dialog_guard
        if guard and guard.dismissal:
            raise self._conversation.stopped(guard.dismissal)
