"""Authoring one objective anew, in stretches between the steps that are kept."""

from collections.abc import Sequence
from itertools import takewhile

from optics.agent.author import Author
from optics.agent.conversation import ModelStopped
from optics.agent.task import AuthoringTask, ProposedStep
from optics.authoring.failure_rules import FailedStep, RepeatGuard, has_effect, takes_away
from optics.authoring.task_builder import data_of
from optics.authoring.trial_run import TrialRun
from optics.keywords.binding import shown_cells
from optics.llm.model import Model
from optics.project.model import Step
from optics.safety.refusal import Refusal, RefusalKind
from optics.versions.expanded_test import (
    ObjectiveSteps,
    call_of,
    checks_in,
    is_absence_check,
    is_action,
    is_passive,
    is_screen_check,
    step_key,
)

_INCIDENTAL = ("event_name", "timeout")


class ObjectiveRewriter:
    def __init__(self, trial: TrialRun, model: Model, place: int, row: ObjectiveSteps, task: AuthoringTask) -> None:
        self._trial, self._place, self._row, self._task = trial, place, row, task
        self._author = Author(model, trial.session, task, self._perform)
        self._steps: list[Step] = []
        self._pending = list(row.steps)
        self._proposed_steps: list[ProposedStep] = []  # Of the last stretch, until a check has seen what they did.
        self._failed: FailedStep | None = None  # The kept step that the model is trying to get past.
        self._second_tries = RepeatGuard((), place, task.meaning, trial.project.settings.risky_words)
        self._has_acted = False

    def run(self, done: int = 0, failed_step: FailedStep | None = None) -> tuple[Step, ...]:
        """The objective's new steps. `done` have run already, and the next has failed with `failed_step`."""
        self._trial.begin(self._place, self._row.module)
        self._steps, self._pending = self._pending[:done], self._pending[done:]
        self._has_acted = any(is_action(step) and not is_passive(step) for step in self._steps)
        for step in self._steps:
            self._author.tell(f"{_line(step)}: done.")
        if failed_step and is_action(failed_step.step):
            self._note(failed_step)
            failed_step = None
        while self._pending:
            if replaced := list(takewhile(is_action, self._pending)):
                del self._pending[: len(replaced)]
                self._replace(replaced)
            else:
                self._keep(self._pending.pop(0), failed_step)
                failed_step = None
        self._note_lost_data()
        return tuple(self._steps)

    def _replace(self, replaced: Sequence[Step]) -> None:
        is_needed = not all(map(is_passive, replaced))
        self._proposed_steps = []
        self._write_steps()
        while is_needed and not self._acted(self._proposed_steps):
            if self._has_acted and self._proof_in(self._pending):
                self._trial.caution("recorded actions were dropped, and nothing took their place.")
                break
            self._author.refuse_to_end("nothing has been done for the objective, so act or give up")
            self._write_steps()

    def _keep(self, step: Step, failed_step: FailedStep | None) -> None:
        if self._task.checks and self._proposed_steps and step_key(self._proposed_steps[-1].step) == step_key(step):
            self._proposed_steps = []
            return
        if failed_step is None:
            self._require_cause_of_absence(step)
        while failed_step := failed_step or self._trial.attempt(step):
            if self._is_replaced(step) or self._get_past(failed_step):
                self._proposed_steps = []
                return
            failed_step = None
        self._steps.append(step)
        if self._proof_in([step]):
            self._trial.has_removed = None
        self._author.tell(f"The test's own step {_line(step)}: passed.")

    def _get_past(self, failed_step: FailedStep) -> bool:
        """Have the model go on. True when it has written another check in this one's place."""
        if why := failed_step.why_final(self._trial.project, self._row.steps):
            raise ModelStopped(f"{failed_step.failure.source or 'a kept step'} failed, and {why}")
        self._trial.stop_at_error_screen()
        self._note(failed_step)
        self._proposed_steps, self._failed = [], failed_step
        self._write_steps()
        # Running the step again after nothing would only give it more time than its author did.
        while not any(map(has_effect, self._proposed_steps)) and not self._is_replaced(failed_step.step):
            self._author.refuse_to_end(f"{_line(failed_step.step)} has failed, and nothing has changed since")
            self._write_steps()
        self._failed = None
        if not self._acted(self._proposed_steps) and not self._is_replaced(failed_step.step):
            self._trial.caution(f"'{_line(failed_step.step)}' passes only after steps that may just be waiting.")
        return self._is_replaced(failed_step.step) and not any(map(has_effect, self._proposed_steps))

    def _is_replaced(self, step: Step) -> bool:
        is_check = is_screen_check(step) and not any(cell.startswith("store_as=") for cell in step.cells)
        return (
            self._task.checks
            and is_check
            and bool(self._proposed_steps)
            and is_screen_check(self._proposed_steps[-1].step)
        )

    def _write_steps(self) -> None:
        upcoming = [self._failed.step] if self._failed else list(takewhile(lambda s: not is_action(s), self._pending))
        goal = f"Stop where the test's own next steps can run: {'; '.join(map(_line, upcoming[:5]))}" * bool(upcoming)
        self._trial.open_app()
        proposed_steps = self._author.write_steps(goal)
        self._proposed_steps += proposed_steps
        self._steps += [self._as_recorded(proposed.step) for proposed in proposed_steps]
        self._has_acted |= self._acted(proposed_steps)
        self._trial.has_removed = any(map(self._takes_away, self._proposed_steps))

    def _perform(self, proposed: ProposedStep) -> None:
        tries = self._second_tries
        if refusal := tries.check(proposed):
            raise refusal
        if self._failed and is_action(proposed.step):
            self._vet_after_failure(proposed, self._failed.step)
        self._trial.perform(proposed.step)
        if tries.is_repeat(proposed):
            self._trial.caution(f"{proposed.node} is now used a second time. Perhaps the first does not work.")
        if proposed.invented:
            self._trial.caution(f"the model made up what it typed into {proposed.node}.")
        tries.since.append(proposed)

    def _vet_after_failure(self, proposed: ProposedStep, failed: Step) -> None:
        if not self._second_tries.since and is_screen_check(failed) and self._trial.holds_by_now(failed):
            raise ModelStopped(
                "the check came true by itself after its timeout, so the app is slow and has not changed"
            )
        if self._awaits_absence([failed]) and not self._takes_away(proposed):
            raise Refusal(RefusalKind.HIDES_DEFECT, "this would only put out of sight what should be gone")

    def _require_cause_of_absence(self, step: Step) -> None:
        together = [step, *takewhile(lambda each: not is_action(each), self._pending)]
        if self._trial.has_removed is False and self._awaits_absence([step]) and not self._proof_in(together):
            raise ModelStopped(f"'{_line(step)}' would pass on any other screen, and no new step removes anything")

    def _note(self, failed_step: FailedStep) -> None:
        self._author.tell(f"The test's step {_line(failed_step.step)} failed: {failed_step.failure.message}")
        risky_words = self._trial.project.settings.risky_words
        self._second_tries = RepeatGuard(self._trial.result.steps, self._place, self._task.meaning, risky_words)
        if failed_step.saw_server_error:
            self._trial.caution("a request had ended in a server error when the step failed.")

    def _note_lost_data(self) -> None:
        entered = {argument.cell for step in self._steps for argument in data_of(step)}
        for value in self._task.values:
            if value.cell not in entered:
                self._trial.caution(f"the value for '{value.field or value.name}' is no longer entered.")

    def _as_recorded(self, step: Step) -> Step:
        """The user's own step, with its label and instruction, when the model has only done the same again."""
        return next((own for own in self._row.steps if _essence(own) == _essence(step) and is_action(own)), step)

    def _acted(self, proposed_steps: Sequence[ProposedStep]) -> bool:
        return any(
            has_effect(proposed) and is_action(proposed.step) and not is_passive(proposed.step)
            for proposed in proposed_steps
        )

    def _proof_in(self, steps: Sequence[Step]) -> bool:
        return not all(map(is_absence_check, checks_in(steps, self._trial.project)))

    def _awaits_absence(self, steps: Sequence[Step]) -> bool:
        return any(map(is_absence_check, checks_in(steps, self._trial.project)))

    def _takes_away(self, proposed: ProposedStep) -> bool:
        return takes_away(proposed, self._task.meaning, [value.cell for value in self._task.values])


def _essence(step: Step) -> object:
    call = call_of(step)
    given = {each.parameter.name: each.cell for each in call.arguments} if call else {}
    return step_key(step)[0], {name: cell for name, cell in given.items() if name not in _INCIDENTAL}


def _line(step: Step) -> str:
    return "  ".join([step.keyword, *filter(None, shown_cells(step))])
