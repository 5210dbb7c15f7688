"""Writing the actions as steps, with the tabs that they need and variables for their secrets."""

from collections.abc import Sequence
from typing import NamedTuple

from optics.live.recording import ModuleEnd
from optics.live.session import LiveSession
from optics.project.model import Step
from optics.record.actions import ActionKind, PersonAction
from optics.record.cells import text_cell
from optics.record.entries import entry_steps, secret_hint_of
from optics.secrets import MASK
from optics.words import fold


class WrittenStep(NamedTuple):
    step: Step
    action: PersonAction


class StepWriter:
    def __init__(self, live: LiveSession) -> None:
        self._live = live
        self.written: list[WrittenStep] = []

    def write(self, actions: Sequence[PersonAction]) -> None:
        """Make the live session's recording from the actions."""
        self._free_names_of_dropped_secrets(actions)
        titles = {action.input.tab: action.screen.title for action in actions if action.screen.title}
        self.written = []
        ends = []
        current_tab = None
        for action in (action for action in actions if not action.is_doubtful):
            steps = [*action.way, *filter(None, [self._answer_of(action)]), *self._own_steps(action)]
            if current_tab not in (None, action.input.tab) and action.opened_tab != action.input.tab:
                steps.insert(0, Step("Switch Tab", (_tab_cell(action, titles),)))
            current_tab = action.input.tab if action.opened_tab is None else action.opened_tab
            self.written += [WrittenStep(step, action) for step in steps]
            if action.module:
                ends.append(ModuleEnd(action.module, len(self.written)))
        # Only now are all the passwords known, and a check may repeat one.
        replacer = self._live.secret_replacer
        self.written = [WrittenStep(replacer.step(step), action) for step, action in self.written]
        recording = self._live.recording
        recording.steps = [step for step, _ in self.written]
        recording.module_ends = ends
        self._live.back_up_recording()

    def _own_steps(self, action: PersonAction) -> list[Step]:
        locator = [action.element.locator] if action.element else []
        if action.kind is not ActionKind.ENTRY:
            return [Step(action.keyword, (*locator, *action.cells))]
        secret = MASK
        # Each beginning of a password would be taken for a secret of its own.
        if action.is_secret and action.text and (action.is_over or action.keys_after):
            secret = self._variable_for(action.text, secret_hint_of(action))
        return entry_steps(action, locator[0], secret)

    def _answer_of(self, action: PersonAction) -> Step | None:
        answer = action.dialog_answer
        if answer is None:
            return None
        cells = ["accept" if answer.accepted else "dismiss"]
        if answer.text is not None:
            is_secret = answer.secret_hint and answer.text
            cells.append(self._variable_for(answer.text, answer.secret_hint) if is_secret else text_cell(answer.text))
        return Step("Answer Next Dialog", tuple(cells))

    def _variable_for(self, secret: str, hint: str) -> str:
        self._live.session.secrets.add(secret)
        return self._live.secret_replacer.variable_for(secret, hint)

    def _free_names_of_dropped_secrets(self, actions: Sequence[PersonAction]) -> None:
        """A password that was mistyped and corrected must not leave the right one as `password_2`."""
        variables, secrets = self._live.session.variables, self._live.recording.secrets
        typed = {action.text for action in actions}
        typed |= {action.dialog_answer.text or "" for action in actions if action.dialog_answer}
        for name in [name for name in secrets if variables.values(name)[0] not in typed]:
            variables.forget(name)
            del secrets[name]


def _tab_cell(action: PersonAction, titles: dict[int, str]) -> str:
    """The first tab is always 1. A later one's number depends on which tabs the app has closed."""
    tab, title = action.input.tab, action.screen.title
    others = {fold(other) for number, other in titles.items() if number != tab}
    is_telling = title and not title.isdecimal() and fold(title) not in others
    return text_cell(title) if tab and is_telling else str(tab + 1)
