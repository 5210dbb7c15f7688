"""The base of the strategies that run a test with a model, and two of them: Dynamic Test and `optics author`."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from optics.agent.author import Author
from optics.agent.conversation import ModelStopped
from optics.agent.task import AuthoringTask, ProposedStep
from optics.authoring.drafts import DraftProposal, save_proposals
from optics.authoring.failure_rules import FailedStep
from optics.authoring.rewrite import ObjectiveRewriter
from optics.authoring.task_builder import task_for
from optics.authoring.trial_run import StepPosition, TrialRun
from optics.errors import Code, OpticsError, Problem, Source
from optics.lint.names import UnknownModule
from optics.llm.model import Model
from optics.project.model import Case, Objective, Step
from optics.results import CaseResult, Failure, RunResult, Status
from optics.runner.cases import CaseRunner, RunStrategy, fail
from optics.runner.run_context import RunContext
from optics.versions.expanded_test import (
    ExpandedTest,
    ObjectiveSteps,
    all_steps,
    does_the_same,
    expand_test,
    is_action,
    is_screen_check,
)
from optics.versions.store import VersionStore


class _HeldProposal(NamedTuple):
    """New steps, held until their test passes. They are then put into `proposal`, with their secrets left out."""

    test: ExpandedTest
    proposal: DraftProposal


class AuthoringStrategy(RunStrategy):
    """Collects `proposals` while the tests run. Nothing is written to disk until `finish`."""

    name = ""
    authors = True

    def __init__(self, run_context: RunContext, model: Model) -> None:
        self._run_context = run_context
        self._model = model
        self._project = run_context.project
        self._keep_checks = run_context.project.settings.self_maintenance.keep_checks
        self.proposals: list[DraftProposal] = []
        self._held: _HeldProposal | None = None

    @cached_property
    def _version_store(self) -> VersionStore:
        return VersionStore(self._project, self._run_context.secrets)

    def conclude(self, result: CaseResult) -> None:
        held = self._held
        self._held = None
        if held is None or result.status is not Status.PASSED:
            return
        secret_refs = self._version_store.secret_refs
        for secret in self._run_context.secrets.values:
            secret_refs.secrets.add(secret)
        for step in result.steps:
            secret_refs.typed_in_the_open.update(step.params)
        cause, cautions = secret_refs.secrets.scrub((held.proposal.cause, held.proposal.cautions))
        stored = secret_refs.store(held.test)
        self.proposals.append(replace(held.proposal, rows=stored, cause=cause, cautions=cautions))

    def finish(self, result: RunResult) -> None:
        save_proposals(self._run_context, self.proposals, result)

    def _propose(
        self, case: Case, test: ExpandedTest, trial: TrialRun, cause: str = "", *, replayed: bool = False
    ) -> None:
        """Hold these steps as a proposal, unless they are the ones that the test already has."""
        if does_the_same(test, expand_test(self._project, case)):
            return
        proposal = DraftProposal(
            test=case.name,
            configuration=trial.result.configuration,
            author=self.name,
            rows=(),
            cause=cause,
            cautions=trial.cautions,
            replayed=replayed,
        )
        self._held = _HeldProposal(test, proposal)

    def _rewrite(
        self, trial: TrialRun, case: Case, test: ExpandedTest, start: StepPosition, failed_step: FailedStep | None
    ) -> ExpandedTest:
        """Return the test re-authored from `start` to its end."""
        objectives = list(test)
        users_test = expand_test(self._project, case)
        for index in range(start.objective, len(test)):
            objective = test[index]
            recorded = list(dict.fromkeys([*users_test[index].steps, *objective.steps]))
            task = task_for(objective, recorded, test, trial.session, checks=not self._keep_checks)
            rewriter = ObjectiveRewriter(trial, self._model, index, test, task)
            if index == start.objective:
                steps = rewriter.run(start.step, failed_step)
            else:
                steps = rewriter.run()
            objectives[index] = replace(objective, steps=steps)
        return tuple(objectives)

    def _give_up(self, cases: CaseRunner, case: Case, trial: TrialRun, stop: Exception) -> None:
        """Fail a test whose authoring has stopped, when it has no failure from an ordinary run to report."""
        result = trial.result
        failed_step = trial.last_failed_step
        index = cases.step_runner.objective
        if failed_step and failed_step.records[0].objective == index and not _passed_later(failed_step, result):
            _fail_at_step(result, failed_step, stop)
        else:
            _fail_at_objective(cases, result, case.objectives[index], stop)
        failed_record = result.failed_step()
        result.screenshot = failed_record.screenshot if failed_record else None
        cases.skip(case, result, start=index + 1)


class DynamicTest(AuthoringStrategy):
    """Has the model write the test's actions anew on every run."""

    name = "dynamic_test"

    def play(self, cases: CaseRunner, case: Case, result: CaseResult) -> None:
        test = expand_test(self._project, case)
        if self._model.unavailable or not any(map(is_action, all_steps(test))):
            cases.play(case, result)
            return
        trial = TrialRun(cases, result)
        try:
            new_test = self._rewrite(trial, case, test, StepPosition(0, 0), None)
            self._propose(case, new_test, trial)
        except (ModelStopped, OpticsError) as stop:
            self._give_up(cases, case, trial, stop)


class FirstAuthoring(AuthoringStrategy):
    """Writes the modules that tests name and the project does not have."""

    name = "author"

    def __init__(self, run_context: RunContext, model: Model) -> None:
        super().__init__(run_context, model)
        self._objective_sources: set[Source | None] = set()
        for case in self._project.tests:
            self._objective_sources.update(objective.source for objective in case.objectives)

    def excuses(self, problem: Problem) -> bool:
        return problem.source in self._objective_sources and isinstance(problem, UnknownModule)

    def play(self, cases: CaseRunner, case: Case, result: CaseResult) -> None:
        trial = TrialRun(cases, result)
        objectives = list(expand_test(self._project, case))
        steps_by_module = self._proposed_modules()
        try:
            for index, objective in enumerate(objectives):
                trial.begin(index, objective.module)
                steps = objective.steps or steps_by_module.get(objective.module, ())
                for step in steps:
                    if trial.attempt(step):
                        raise ModelStopped("a step that is already written failed")
                if not steps:
                    steps = self._write_module(trial, objective, is_last=index == len(objectives) - 1)
                steps_by_module[objective.module] = steps
                objectives[index] = replace(objective, steps=steps)
            self._propose(case, tuple(objectives), trial)
        except (ModelStopped, OpticsError) as stop:
            self._give_up(cases, case, trial, stop)

    def _proposed_modules(self) -> dict[str, tuple[Step, ...]]:
        """Return the steps of the modules in this run's earlier proposals, so that none is written twice."""
        steps_by_module = {}
        for proposal in self.proposals:
            for objective in self._version_store.secret_refs.restore(proposal.rows):
                steps_by_module[objective.module] = objective.steps
        return steps_by_module

    def _write_module(self, trial: TrialRun, objective: ObjectiveSteps, *, is_last: bool) -> tuple[Step, ...]:
        task = AuthoringTask(objective.description, checks=True, launches=True)
        author = Author(self._model, trial.session, task, lambda proposed: trial.perform(proposed.step))
        where_to_stop = "End with a check that shows that the objective was met."
        trial.open_app()
        proposed_steps = author.write_steps(where_to_stop)
        while why := _why_unfinished(proposed_steps, is_last=is_last):
            author.refuse_to_end(why)
            proposed_steps += author.write_steps(where_to_stop)
        return tuple(proposed.step for proposed in proposed_steps)


def stop_reason(stop: BaseException) -> str:
    """Return why authoring stopped, without a full stop."""
    if isinstance(stop, OpticsError):
        return stop.message.rstrip(".")
    return str(stop).rstrip(".")


def _why_unfinished(proposed_steps: list[ProposedStep], *, is_last: bool) -> str | None:
    if not proposed_steps:
        return "no step has been written"
    if is_last and not is_screen_check(proposed_steps[-1].step):
        return "the test must end with a check"
    return None


def _passed_later(failed_step: FailedStep, result: CaseResult) -> bool:
    failed = failed_step.records[0]
    return any(record.source == failed.source and record.objective == failed.objective for record in result.steps)


def _fail_at_step(result: CaseResult, failed_step: FailedStep, stop: Exception) -> None:
    """Move the failed step's records back among the test's steps, and fail the test with its error."""
    moved = {id(record) for record in failed_step.records}
    result.set_aside = [record for record in result.set_aside if id(record) not in moved]
    result.steps += failed_step.records
    fail(result, failed_step.failure)
    failed_step.failure.notes.append(f"Authoring stopped: {stop_reason(stop)}.")


def _fail_at_objective(cases: CaseRunner, result: CaseResult, objective: Objective, stop: Exception) -> None:
    """Fail the test with a made-up step, `Author`, since none of its own steps is to blame."""
    message = f"the objective '{objective.text or objective.module}' was not authored: {stop_reason(stop)}."
    code = stop.code if isinstance(stop, OpticsError) else Code.FAILED
    failure = Failure(code, message, str(objective.source))
    record = cases.step_runner.record(Step("Author", (), objective.source), objective.module)
    record.screenshot = cases.step_runner.photograph()
    record.status = Status.FAILED
    record.error = failure
    fail(result, failure)
