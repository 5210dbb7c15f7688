"""The Adaptive Heal strategy: run a test as written, and re-author it from the step that fails."""

from typing import NamedTuple

from optics.agent.conversation import ModelStopped
from optics.authoring.failure_rules import FailedStep
from optics.authoring.strategies import AuthoringStrategy, stop_reason
from optics.authoring.trial_run import FailurePoint, StepPosition, TrialRun
from optics.errors import OpticsError
from optics.project.model import Case
from optics.results import CaseResult, Status, StepResult
from optics.runner.cases import CaseRunner
from optics.versions.cautions import SERVER_ERROR, is_authoring_caution
from optics.versions.diff import changed_checks
from optics.versions.expanded_test import ExpandedTest, does_the_same, expand_test, is_action, same_step_keys, step_key
from optics.versions.format import stored_files


class _ExistingDraft(NamedTuple):
    """Steps that a model has already written for the test. Replaying them needs no model call."""

    test: ExpandedTest
    cautions: list[str]
    is_stored: bool  # Whether the steps come from the draft of an earlier run.


class AdaptiveHeal(AuthoringStrategy):
    name = "adaptive_heal"

    def play(self, cases: CaseRunner, case: Case, result: CaseResult) -> None:
        cases.play(case, result)
        failed_index = _first_failed_index(result.steps)
        error = result.error
        screenshot = result.screenshot
        if failed_index is None or error is None:
            return
        if result.soft_failures():
            error.notes.append("It was not re-authored, since a soft check had already failed it.")
            return
        test = expand_test(self._project, case)
        position = _position_of(result.steps, failed_index)
        records_from_failure = result.steps[failed_index:]
        failed_records = [record for record in records_from_failure if record.status is not Status.SKIPPED]
        failed_step = FailedStep(test[position.objective].steps[position.step], failed_records)

        trial = TrialRun(cases, result)
        del result.steps[failed_index:]
        result.error = None
        result.screenshot = None
        try:
            self._reauthor(trial, case, test, FailurePoint(position, failed_step))
        except BaseException as stop:
            # Whatever stopped it, the test is left with its original failure.
            result.set_aside = [*result.steps[failed_index:], *result.set_aside]
            result.steps[failed_index:] = records_from_failure
            result.error = error
            result.screenshot = screenshot
            if not isinstance(stop, ModelStopped | OpticsError):
                raise
            error.notes += _notes_on_stop(result, stop)
        else:
            result.set_aside[:0] = failed_records
            result.healed = True

    def _reauthor(self, trial: TrialRun, case: Case, test: ExpandedTest, failure: FailurePoint) -> None:
        """Finish the test with an existing draft, the model or both, and propose those steps. Raises if it cannot."""
        self._require_fixable(trial, test, failure)
        failed_step = failure.failed_step
        new_test = test
        is_stored = False
        remaining_failure: FailurePoint | None = failure

        draft = self._draft_to_replay(case, test, failure.position)
        if draft and (start := _start_in(draft.test, failure)):
            new_test = draft.test
            is_stored = draft.is_stored
            trial.cautions = draft.cautions
            if failed_step.saw_server_error:
                trial.cautions.append(SERVER_ERROR)
            remaining_failure = trial.replay(new_test, start)

        if remaining_failure:
            self._require_fixable(trial, new_test, remaining_failure)
            new_test = self._rewrite(trial, case, new_test, remaining_failure.position, remaining_failure.failed_step)
            is_stored = False

        trial.stop_at_error_screen()
        if not is_action(failed_step.step) and does_the_same(new_test, test):
            raise ModelStopped("the step passed only when it was given more time")
        self._propose(case, new_test, trial, str(failed_step.failure), replayed=is_stored)

    def _require_fixable(self, trial: TrialRun, test: ExpandedTest, failure: FailurePoint) -> None:
        objective = test[failure.position.objective]
        if why := failure.failed_step.why_not_to_reauthor(self._project, objective.steps):
            raise ModelStopped(why)
        trial.stop_at_error_screen()

    def _draft_to_replay(self, case: Case, test: ExpandedTest, failed_at: StepPosition) -> _ExistingDraft | None:
        """Return an existing draft that continues from the failed step."""
        for draft in self._existing_drafts(case):
            if _continues_from(draft.test, test, failed_at) and not self._changes_kept_checks(draft.test, test):
                return draft
        return None

    def _existing_drafts(self, case: Case) -> list[_ExistingDraft]:
        """Return this run's proposals for the test, newest first, and then its stored draft."""
        drafts = []
        for proposal in reversed(self.proposals):
            if proposal.test == case.name:
                test = self._version_store.secret_refs.restore(proposal.rows)
                drafts.append(_ExistingDraft(test, list(proposal.cautions), is_stored=proposal.replayed))
        try:
            if stored_draft := self._stored_draft(case):
                drafts.append(stored_draft)
        except OpticsError as error:
            self._run_context.warn(f"The versions of '{case.name}' cannot be used: {error}")
        return drafts

    def _stored_draft(self, case: Case) -> _ExistingDraft | None:
        if not stored_files(self._project.root):
            return None
        waiting = self._version_store.waiting(case)
        if waiting is None:
            return None
        # The other cautions, such as the one about untried configurations, are worked out again.
        cautions = [caution for caution in waiting.version.cautions if is_authoring_caution(caution)]
        return _ExistingDraft(waiting.test, cautions, is_stored=True)

    def _changes_kept_checks(self, draft: ExpandedTest, test: ExpandedTest) -> bool:
        return self._keep_checks and bool(changed_checks(test, draft, self._version_store.secret_refs))


def _first_failed_index(records: list[StepResult]) -> int | None:
    """Return the index of the first failed step that is not nested in another."""
    for index, record in enumerate(records):
        if record.status is Status.FAILED and not record.depth:
            return index
    return None


def _position_of(records: list[StepResult], index: int) -> StepPosition:
    objective = records[index].objective
    earlier_steps = sum(record.objective == objective and not record.depth for record in records[:index])
    return StepPosition(objective, earlier_steps)


def _start_in(draft: ExpandedTest, failure: FailurePoint) -> StepPosition | None:
    """Where to go on in the draft. None if a refused trial has made a press that the draft does not begin with."""
    objective, done = failure.position
    tried = failure.failed_step.tried_press
    if tried is None:
        return failure.position
    if same_step_keys([tried], draft[objective].steps[done : done + 1]):
        return StepPosition(objective, done + 1)
    return None


def _continues_from(draft: ExpandedTest, test: ExpandedTest, failed_at: StepPosition) -> bool:
    """Whether the draft matches the test up to the failed step, and differs from it at that step."""
    objective, done = failed_at
    test_steps = test[objective].steps
    draft_steps = draft[objective].steps
    if not does_the_same(draft[:objective], test[:objective]):
        return False
    if not same_step_keys(test_steps[:done], draft_steps[:done]):
        return False
    return len(draft_steps) <= done or step_key(draft_steps[done]) != step_key(test_steps[done])


def _notes_on_stop(result: CaseResult, stop: BaseException) -> list[str]:
    """Return notes that say why re-authoring stopped, and what it had done to the app by then."""
    notes = [f"Re-authoring stopped: {stop_reason(stop)}."]
    taken = ["  ".join([step.keyword, *step.params]) for step in result.set_aside if step.authored]
    if taken:
        notes.append(f"It had taken these steps: {'; '.join(taken)}.")
    failures = [step.error for step in result.set_aside if step.error and step.source and not step.tried]
    if failures:
        notes.append(f"After them, this failed: {failures[-1]}")
    return notes
