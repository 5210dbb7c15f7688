"""Adaptive Heal, Dynamic Test and `optics author`: three ways to play a test with a model at hand."""

from dataclasses import replace
from functools import cached_property

from optics.agent.author import Author
from optics.agent.conversation import ModelStopped
from optics.agent.task import AuthoringTask
from optics.authoring.drafts import DraftProposal, file_proposals
from optics.authoring.failure_rules import FailedStep
from optics.authoring.rewrite import ObjectiveRewriter
from optics.authoring.task_builder import task_for
from optics.authoring.trial_run import Position, TrialRun
from optics.errors import Code, OpticsError, Problem
from optics.lint.names import UnknownModule
from optics.llm.model import Model
from optics.project.model import Case, Step
from optics.results import CaseResult, Failure, RunResult, Status
from optics.runner.cases import CaseRunner, RunStrategy, fail
from optics.runner.run_context import RunContext
from optics.versions.diff import changed_checks
from optics.versions.expanded_test import (
    ExpandedTest,
    ObjectiveSteps,
    does_the_same,
    is_action,
    is_screen_check,
    same_step_keys,
    script_of,
    step_key,
)
from optics.versions.format import stored_files
from optics.versions.store import VersionStore


class AuthoringStrategy(RunStrategy):
    """What the strategies share. `proposals` is all that they leave, and `finish` is the only writer."""

    name = ""

    def __init__(self, run_context: RunContext, model: Model) -> None:
        self._run_context, self._model, self._project = run_context, model, run_context.project
        self._keep_checks = run_context.project.settings.self_maintenance.keep_checks
        self.proposals: list[DraftProposal] = []
        self._pending: tuple[ExpandedTest, DraftProposal] | None = None

    @cached_property
    def _version_store(self) -> VersionStore:
        return VersionStore(self._project, self._run_context.secrets)

    def conclude(self, result: CaseResult) -> None:
        pending, self._pending = self._pending, None
        if pending and result.status is Status.PASSED:
            (script, proposal), secret_refs = pending, self._version_store.secret_refs
            for secret in self._run_context.secrets.values:
                secret_refs.secrets.add(secret)
            secret_refs.typed_in_the_open.update(cell for step in result.steps for cell in step.params)
            cause, cautions = secret_refs.secrets.scrub((proposal.cause, proposal.cautions))
            self.proposals.append(replace(proposal, rows=secret_refs.store(script), cause=cause, cautions=cautions))

    def finish(self, result: RunResult) -> None:
        file_proposals(self._run_context, self.proposals, result)

    def _propose(
        self, case: Case, script: ExpandedTest, trial: TrialRun, cause: str = "", *, replayed: bool = False
    ) -> None:
        if not does_the_same(script, script_of(self._project, case)):
            proposal = DraftProposal(
                case.name, trial.result.configuration, self.name, (), cause, trial.cautions, replayed
            )
            self._pending = script, proposal

    def _rewrite(
        self, trial: TrialRun, case: Case, script: ExpandedTest, start: Position, failed_step: FailedStep | None
    ) -> ExpandedTest:
        """Author the objective at `start`, from that step on, and every later one."""
        rows, own = list(script), script_of(self._project, case)
        for place, row in list(enumerate(script))[start[0] :]:
            recorded = list(dict.fromkeys([*own[place].steps, *row.steps]))
            task = task_for(row, recorded, script, trial.session, checks=not self._keep_checks)
            rewrite = ObjectiveRewriter(trial, self._model, place, row, task)
            rows[place] = replace(row, steps=rewrite.run(start[1], failed_step) if place == start[0] else rewrite.run())
        return tuple(rows)

    def _give_up(self, cases: CaseRunner, case: Case, trial: TrialRun, stop: Exception) -> None:
        """Fail a test that had no earlier failure to fall back on."""
        result, failed_step, place = trial.result, trial.last_failed_step, cases.step_runner.objective
        if failed_step and failed_step.records[0].objective == place and not _has_passed(failed_step, result):
            result.set_aside = [
                each for each in result.set_aside if not any(each is own for own in failed_step.records)
            ]
            result.steps += failed_step.records
            fail(result, failed_step.failure)
            failed_step.failure.notes.append(f"Authoring stopped: {_reason(stop)}.")
        else:
            row = case.objectives[place]
            message = f"the objective '{row.text or row.module}' was not authored: {_reason(stop)}."
            failure = Failure(stop.code if isinstance(stop, OpticsError) else Code.FAILED, message, str(row.source))
            record = cases.step_runner.record(Step("Author", (), row.source), row.module)
            record.status, record.error, record.screenshot = Status.FAILED, failure, cases.step_runner.photograph()
            fail(result, failure)
        result.screenshot = step.screenshot if (step := result.failed_step()) else None
        cases.skip(case, result, start=place + 1)


class AdaptiveHeal(AuthoringStrategy):
    name = "adaptive_heal"

    def play(self, cases: CaseRunner, case: Case, result: CaseResult) -> None:
        cases.play(case, result)
        failed = (each for each in enumerate(result.steps) if each[1].status is Status.FAILED and not each[1].depth)
        first, record = next(failed, (0, None))
        error, screenshot = result.error, result.screenshot
        if record is None or error is None:
            return
        done = sum(each.objective == record.objective and not each.depth for each in result.steps[:first])
        rest, script = result.steps[first:], script_of(self._project, case)
        ran = [each for each in rest if each.status is not Status.SKIPPED]
        failed_step = FailedStep(script[record.objective].steps[done], ran)
        trial = TrialRun(cases, result)
        del result.steps[first:]
        result.error = result.screenshot = None
        try:
            self._mend(trial, case, script, (record.objective, done), failed_step)
        except BaseException as stop:
            result.set_aside = [*result.steps[first:], *result.set_aside]
            result.steps[first:], result.error, result.screenshot = rest, error, screenshot
            if not isinstance(stop, ModelStopped | OpticsError):
                raise
            error.notes += _account(result, stop)
        else:
            result.set_aside[:0], result.healed = ran, True

    def _mend(
        self, trial: TrialRun, case: Case, script: ExpandedTest, start: Position, failed_step: FailedStep
    ) -> None:
        self._require_hope(trial, script, start, failed_step)
        steps, halt, is_stored = script, (start, failed_step), False
        if waiting := self._waiting(case, script, start):
            steps, trial.cautions, is_stored = waiting
            if failed_step.saw_server_error:
                trial.cautions.append("A request had ended in a server error when the test failed.")
        if later := trial.replay(steps, start) if waiting else halt:
            self._require_hope(trial, steps, *later)
            steps, is_stored = self._rewrite(trial, case, steps, *later), False
        trial.stop_at_error_screen()
        if not is_action(failed_step.step) and does_the_same(steps, script):
            raise ModelStopped("the step passed only when it was given more time")
        self._propose(case, steps, trial, str(failed_step.failure), replayed=is_stored)

    def _require_hope(self, trial: TrialRun, script: ExpandedTest, start: Position, failed_step: FailedStep) -> None:
        if why := failed_step.why_final(self._project, script[start[0]].steps):
            raise ModelStopped(why)
        trial.stop_at_error_screen()

    def _waiting(
        self, case: Case, script: ExpandedTest, start: Position
    ) -> tuple[ExpandedTest, list[str], bool] | None:
        """Steps that are paid for and go on from this failure, with their cautions, and whether a draft has them."""
        offers = [
            (self._version_store.secret_refs.restore(proposal.rows), list(proposal.cautions), proposal.replayed)
            for proposal in reversed(self.proposals)
            if proposal.test == case.name
        ]
        try:
            if stored_files(self._project.root) and (draft := self._version_store.waiting(case)):
                # What it says of configurations is found out anew.
                offers.append((draft[1], [each for each in draft[0].cautions if each.startswith("In '")], True))
        except OpticsError as error:
            self._run_context.warn(f"The versions of '{case.name}' cannot be used: {error}")
        fitting = (offer for offer in offers if _goes_on_from(offer[0], script, start))
        return next((offer for offer in fitting if not self._weakens(offer[0], script)), None)

    def _weakens(self, draft: ExpandedTest, script: ExpandedTest) -> bool:
        return self._keep_checks and bool(changed_checks(script, draft, self._version_store.secret_refs))


class DynamicTest(AuthoringStrategy):
    name = "dynamic_test"

    def play(self, cases: CaseRunner, case: Case, result: CaseResult) -> None:
        script = script_of(self._project, case)
        if self._model.unavailable or not any(is_action(step) for row in script for step in row.steps):
            cases.play(case, result)
            return
        trial = TrialRun(cases, result)
        try:
            self._propose(case, self._rewrite(trial, case, script, (0, 0), None), trial)
        except (ModelStopped, OpticsError) as stop:
            self._give_up(cases, case, trial, stop)


class FirstAuthoring(AuthoringStrategy):
    """Writes the modules that tests name and the project does not have."""

    name = "author"

    def __init__(self, run_context: RunContext, model: Model) -> None:
        super().__init__(run_context, model)
        self._rows = {row.source for case in self._project.tests for row in case.objectives}

    def excuses(self, problem: Problem) -> bool:
        return problem.source in self._rows and isinstance(problem, UnknownModule)

    def play(self, cases: CaseRunner, case: Case, result: CaseResult) -> None:
        trial, rows = TrialRun(cases, result), list(script_of(self._project, case))
        written = {
            row.module: row.steps
            for each in self.proposals
            for row in self._version_store.secret_refs.restore(each.rows)
        }
        try:
            for place, row in enumerate(rows):
                trial.begin(place, row.module)
                steps = row.steps or written.get(row.module, ())
                if any(map(trial.attempt, steps)):
                    raise ModelStopped("a step that is already written failed")
                written[row.module] = steps or self._write(trial, row, is_last=place == len(rows) - 1)
                rows[place] = replace(row, steps=written[row.module])
            self._propose(case, tuple(rows), trial)
        except (ModelStopped, OpticsError) as stop:
            self._give_up(cases, case, trial, stop)

    def _write(self, trial: TrialRun, row: ObjectiveSteps, *, is_last: bool) -> tuple[Step, ...]:
        task = AuthoringTask(row.description, checks=True, launches=True)
        author = Author(self._model, trial.session, task, lambda proposed: trial.perform(proposed.step))
        goal = "End with a check that shows that the objective was met."
        trial.open_app()
        proposed_steps = author.write_steps(goal)
        while not proposed_steps or (is_last and not is_screen_check(proposed_steps[-1].step)):
            author.refuse_to_end("the test must end with a check" if proposed_steps else "no step has been written")
            proposed_steps += author.write_steps(goal)
        return tuple(proposed.step for proposed in proposed_steps)


def _goes_on_from(draft: ExpandedTest, script: ExpandedTest, start: Position) -> bool:
    """Whether the draft has the steps that have run, and then something other than the one that failed."""
    (place, done), ours, theirs = start, script[start[0]].steps, draft[start[0]].steps
    ran_alike = does_the_same(draft[:place], script[:place]) and same_step_keys(ours[:done], theirs[:done])
    return ran_alike and step_key(ours[done]) not in map(step_key, theirs[done : done + 1])


def _has_passed(failed_step: FailedStep, result: CaseResult) -> bool:
    failed = failed_step.records[0]
    return any((each.source, each.objective) == (failed.source, failed.objective) for each in result.steps)


def _reason(stop: BaseException) -> str:
    return (stop.message if isinstance(stop, OpticsError) else str(stop)).rstrip(".")


def _account(result: CaseResult, stop: BaseException) -> list[str]:
    """What re-authoring did to the app before it stopped."""
    taken = ["  ".join([step.keyword, *step.params]) for step in result.set_aside if step.authored]
    failed = [step.error for step in result.set_aside if step.error and step.source and not step.tried]
    notes = [f"Re-authoring stopped: {_reason(stop)}."]
    notes += [f"It had taken these steps: {'; '.join(taken)}."] if taken else []
    return notes + [f"After them, this failed: {failure}" for failure in failed[-1:]]
