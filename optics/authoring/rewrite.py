"""Re-authoring one objective: a model replaces each series of actions, and the steps between them are kept."""

from collections.abc import Sequence
from itertools import takewhile

from optics.agent.author import Author
from optics.agent.conversation import ModelStopped
from optics.agent.task import AuthoringTask, ProposedStep
from optics.authoring.early_checks import checks_hold_already
from optics.authoring.failure_rules import FailedStep, RepeatGuard, could_remove_something, has_effect
from optics.authoring.task_builder import data_of
from optics.authoring.trial_run import TrialRun
from optics.keywords.binding import shown_cells
from optics.llm.model import Model
from optics.project.model import Step
from optics.safety.refusal import Refusal, RefusalKind
from optics.versions.expanded_test import (
    ExpandedTest,
    all_steps,
    call_of,
    checks_in,
    is_absence_check,
    is_action,
    is_passive,
    is_screen_check,
    step_key,
)
from optics.words import slug

# Two actions that differ only in these count as the same.
_INCIDENTAL_PARAMETERS = ("event_name", "timeout")
_UPCOMING_STEPS_SHOWN = 5


class ObjectiveRewriter:
    def __init__(self, trial: TrialRun, model: Model, index: int, test: ExpandedTest, task: AuthoringTask) -> None:
        """`index` is the objective's place in the test."""
        objective = test[index]
        self._later_steps = list(all_steps(test[index + 1 :]))
        self._trial = trial
        self._index = index
        self._objective = objective
        self._task = task
        self._author = Author(model, trial.session, task, self._perform)
        self._steps: list[Step] = []  # The objective's new steps so far.
        self._pending = list(objective.steps)  # Its recorded steps that are still to be replaced or kept.
        # What the model wrote for the latest series of actions, or to get past the latest failure.
        self._proposed_steps: list[ProposedStep] = []
        self._failed: FailedStep | None = None  # The kept step that the model is trying to get past.
        self._repeat_guard = RepeatGuard((), index, task.meaning, trial.project.settings.risky_words)
        self._has_acted = False

    def run(self, done: int = 0, failed_step: FailedStep | None = None) -> tuple[Step, ...]:
        """Return the objective's new steps. The first `done` have run already, and `failed_step` is the next."""
        self._trial.begin(self._index, self._objective.module)
        self._steps = self._pending[:done]
        self._pending = self._pending[done:]
        if failed_step and failed_step.tried_press:
            self._steps.append(failed_step.tried_press)
        self._has_acted = any(map(_is_real_action, self._steps))
        for step in self._steps:
            self._author.tell(f"{_step_line(step)}: done.")
        if failed_step and is_action(failed_step.step):
            self._note_failure(failed_step)
            failed_step = None
        while self._pending:
            if actions := list(takewhile(is_action, self._pending)):
                del self._pending[: len(actions)]
                self._replace(actions)
            else:
                self._keep(self._pending.pop(0), failed_step)
                failed_step = None
        self._note_lost_data()
        return tuple(self._steps)

    def _replace(self, actions: Sequence[Step]) -> None:
        """Have the model write steps in place of these recorded actions."""
        must_act = not all(map(is_passive, actions))
        self._proposed_steps = []
        self._write_steps()
        while must_act and not _any_acted(self._proposed_steps):
            if self._has_acted and self._has_positive_check(self._pending):
                self._trial.caution("recorded actions were dropped, and nothing took their place.")
                break
            self._author.refuse_to_end("nothing has been done for the objective, so act or give up")
            self._write_steps()

    def _keep(self, step: Step, failed_step: FailedStep | None) -> None:
        """Run a step that is kept as written. `failed_step` is given if it has run and failed already."""
        if self._model_just_wrote(step):
            self._proposed_steps = []
            return
        if failed_step is None:
            self._require_cause_of_absence(step)
            failed_step = self._trial.attempt(step)
        while failed_step:
            if self._is_replaced(step) or self._get_past(failed_step):
                self._proposed_steps = []
                return
            failed_step = self._trial.attempt(step)
        self._steps.append(step)
        if self._has_positive_check([step]):
            self._trial.may_have_removed = None
        self._author.tell(f"The test's own step {_step_line(step)}: passed.")

    def _model_just_wrote(self, step: Step) -> bool:
        if not self._task.checks or not self._proposed_steps:
            return False
        return step_key(self._proposed_steps[-1].step) == step_key(step)

    def _get_past(self, failed_step: FailedStep) -> bool:
        """Have the model add steps before a kept step that failed.

        Return True if the failed step is a check, and the model wrote a new check in its place and changed nothing.
        """
        step = failed_step.step
        if why := failed_step.why_not_to_reauthor(self._trial.project, self._objective.steps):
            raise ModelStopped(f"{failed_step.failure.source or 'a kept step'} failed, and {why}")
        self._trial.stop_at_error_screen()
        self._note_failure(failed_step)
        self._proposed_steps = []
        self._failed = failed_step
        self._write_steps()
        # If nothing has changed, running the step again would only give it more time than its author allowed.
        while not any(map(has_effect, self._proposed_steps)) and not self._is_replaced(step):
            self._author.refuse_to_end(f"{_step_line(step)} has failed, and nothing has changed since")
            self._write_steps()
        self._failed = None
        if not _any_acted(self._proposed_steps) and not self._is_replaced(step):
            self._trial.caution(f"'{_step_line(step)}' passes only after steps that may just be waiting.")
        return self._is_replaced(step) and not any(map(has_effect, self._proposed_steps))

    def _is_replaced(self, step: Step) -> bool:
        """Whether the step is a check that the model may replace, and the model's last step is a check."""
        if not self._task.checks or not self._proposed_steps:
            return False
        stores_result = any(cell.startswith("store_as=") for cell in step.cells)
        if stores_result or not is_screen_check(step):
            return False
        return is_screen_check(self._proposed_steps[-1].step)

    def _write_steps(self) -> None:
        where_to_stop = self._where_to_stop()
        self._trial.open_app()
        proposed_steps = self._author.write_steps(where_to_stop)
        self._proposed_steps += proposed_steps
        self._steps += [self._as_recorded(proposed.step) for proposed in proposed_steps]
        if _any_acted(proposed_steps):
            self._has_acted = True
        self._trial.may_have_removed = any(map(self._could_remove_something, self._proposed_steps))

    def _where_to_stop(self) -> str:
        if self._failed:
            upcoming = [self._failed.step]
        else:
            upcoming = self._kept_steps_ahead()
        if not upcoming:
            return ""
        lines = "; ".join(map(_step_line, upcoming[:_UPCOMING_STEPS_SHOWN]))
        return f"Stop where the test's own next steps can run: {lines}"

    def _kept_steps_ahead(self) -> list[Step]:
        """Return the pending steps up to the next action."""
        return list(takewhile(lambda step: not is_action(step), self._pending))

    def _perform(self, proposed: ProposedStep) -> None:
        """Run one of the model's steps, unless it would hide a defect."""
        guard = self._repeat_guard
        if refusal := guard.check(proposed):
            raise refusal
        if self._failed and is_action(proposed.step):
            self._check_action_after_failure(proposed, self._failed.step)
        is_unchecked = self._is_new_and_unchecked(proposed.step)
        self._trial.perform(proposed.step)
        if is_unchecked:
            line = _step_line(proposed.step)
            self._trial.caution(f"the test's checks were true before '{line}', so they would not notice it failing.")
        if guard.is_repeat(proposed):
            reused = next(iter(proposed.pressed_by_key), proposed.node)
            self._trial.caution(f"{reused} is now used a second time. Perhaps the first does not work.")
        if proposed.invented:
            self._trial.caution(f"the model made up what it typed into {proposed.node}.")
        guard.new_steps.append(proposed)

    def _is_new_and_unchecked(self, step: Step) -> bool:
        """Call this before the step runs."""
        if not _is_real_action(step) or self._as_recorded(step) is not step:
            return False
        failed = [self._failed.step] if self._failed else []
        return checks_hold_already(self._trial, [*failed, *self._pending, *self._later_steps])

    def _check_action_after_failure(self, proposed: ProposedStep, failed: Step) -> None:
        is_first_new_step = not self._repeat_guard.new_steps
        if is_first_new_step and is_screen_check(failed) and self._trial.passes_now(failed):
            raise ModelStopped(
                "the check came true by itself after its timeout, so the app is slow and has not changed"
            )
        if self._has_absence_check([failed]) and not self._could_remove_something(proposed):
            raise Refusal(RefusalKind.HIDES_DEFECT, "this would only put out of sight what should be gone")

    def _require_cause_of_absence(self, step: Step) -> None:
        """Raise ModelStopped for an absence check that might pass only because the model left the screen.

        That is when no new step could have removed anything, and no check for presence comes before the next action.
        """
        # None means that the model has written no steps yet, or that a check has since confirmed the screen.
        if self._trial.may_have_removed is not False:
            return
        kept_steps = [step, *self._kept_steps_ahead()]
        if self._has_absence_check([step]) and not self._has_positive_check(kept_steps):
            raise ModelStopped(f"'{_step_line(step)}' would pass on any other screen, and no new step removes anything")

    def _note_failure(self, failed_step: FailedStep) -> None:
        """Tell the model of the failure, and from now on refuse to repeat what ran before it."""
        self._author.tell(f"The test's step {_step_line(failed_step.step)} failed: {failed_step.failure.message}")
        risky_words = self._trial.project.settings.risky_words
        self._repeat_guard = RepeatGuard(self._trial.result.steps, self._index, self._task.meaning, risky_words)
        if failed_step.saw_server_error:
            self._trial.caution("a request had ended in a server error when the step failed.")

    def _note_lost_data(self) -> None:
        entered: set[str] = set()
        for step in self._steps:
            entered.update(argument.cell for argument in data_of(step))
        for value in self._task.values:
            if value.cell not in entered:
                self._trial.caution(f"the value for '{value.field or value.name}' is no longer entered.")

    def _as_recorded(self, step: Step) -> Step:
        """Return the user's own step, with its label and instruction, if the model has written the same action."""
        for recorded in self._objective.steps:
            if _action_key(recorded) == _action_key(step) and is_action(recorded):
                return recorded
        return step

    def _has_positive_check(self, steps: Sequence[Step]) -> bool:
        """Whether the steps have a check that is not for absence, and so would fail on a wrong screen."""
        return not all(map(is_absence_check, checks_in(steps, self._trial.project)))

    def _has_absence_check(self, steps: Sequence[Step]) -> bool:
        return any(map(is_absence_check, checks_in(steps, self._trial.project)))

    def _could_remove_something(self, proposed: ProposedStep) -> bool:
        recorded_data = [value.cell for value in self._task.values]
        return could_remove_something(proposed, self._task.meaning, recorded_data)


def _is_real_action(step: Step) -> bool:
    return is_action(step) and not is_passive(step)


def _any_acted(proposed_steps: Sequence[ProposedStep]) -> bool:
    return any(has_effect(proposed) and _is_real_action(proposed.step) for proposed in proposed_steps)


def _action_key(step: Step) -> tuple[str, dict[str, str]]:
    """Return the step's keyword and its arguments by name, without the incidental ones."""
    arguments = {}
    if call := call_of(step):
        for argument in call.arguments:
            if argument.parameter.name not in _INCIDENTAL_PARAMETERS:
                arguments[argument.parameter.name] = argument.cell
    return slug(step.keyword), arguments


def _step_line(step: Step) -> str:
    cells = [cell for cell in shown_cells(step) if cell]
    return "  ".join([step.keyword, *cells])
