"""Adaptive Heal, Dynamic Test and `optics author`: three ways to play a test with a model at hand."""

from dataclasses import replace
from functools import cached_property

from optics.agent.authoring import Author, Stopped
from optics.agent.brief import Brief
from optics.errors import Code, OpticsError, Problem
from optics.llm.model import Model
from optics.maintain.briefing import brief_for
from optics.maintain.changes import changed_checks
from optics.maintain.history import stored_files
from optics.maintain.ledger import Ledger
from optics.maintain.proposals import Proposal, file_proposals
from optics.maintain.rewrite import Rewrite
from optics.maintain.script import Row, Script, deed, does_the_same, is_action, is_screen_check, same_deeds, script_of
from optics.maintain.setback import Setback
from optics.maintain.stage import Position, Stage
from optics.project.model import Case, Step
from optics.results import CaseResult, Failure, RunResult, Status
from optics.runner.cases import CaseRunner, Maintenance, fail
from optics.runner.environment import Environment


class Authoring(Maintenance):
    """What the strategies share. `proposals` is all that they leave, and `finish` is the only writer."""

    name = ""

    def __init__(self, environment: Environment, model: Model) -> None:
        self._environment, self._model, self._project = environment, model, environment.project
        self._keep_checks = environment.project.settings.self_maintenance.keep_checks
        self.proposals: list[Proposal] = []
        self._pending: tuple[Script, Proposal] | None = None

    @cached_property
    def _ledger(self) -> Ledger:
        return Ledger(self._project, self._environment.secrets)

    def conclude(self, result: CaseResult) -> None:
        pending, self._pending = self._pending, None
        if pending and result.status is Status.PASSED:
            (script, proposal), vault = pending, self._ledger.vault
            for secret in self._environment.secrets.values:
                vault.secrets.add(secret)
            vault.typed_in_the_open.update(cell for step in result.steps for cell in step.params)
            cause, cautions = vault.secrets.scrub((proposal.cause, proposal.cautions))
            self.proposals.append(replace(proposal, rows=vault.store(script), cause=cause, cautions=cautions))

    def finish(self, result: RunResult) -> None:
        file_proposals(self._environment, self.proposals, result)

    def _propose(self, case: Case, script: Script, stage: Stage, cause: str = "", *, replayed: bool = False) -> None:
        if not does_the_same(script, script_of(self._project, case)):
            proposal = Proposal(case.name, stage.result.configuration, self.name, (), cause, stage.cautions, replayed)
            self._pending = script, proposal

    def _rewrite(self, stage: Stage, case: Case, script: Script, start: Position, setback: Setback | None) -> Script:
        """Author the objective at `start`, from that step on, and every later one."""
        rows, own = list(script), script_of(self._project, case)
        for place, row in list(enumerate(script))[start[0] :]:
            recorded = list(dict.fromkeys([*own[place].steps, *row.steps]))
            brief = brief_for(row, recorded, script, stage.session, checks=not self._keep_checks)
            rewrite = Rewrite(stage, self._model, place, row, brief)
            rows[place] = replace(row, steps=rewrite.run(start[1], setback) if place == start[0] else rewrite.run())
        return tuple(rows)

    def _give_up(self, cases: CaseRunner, case: Case, stage: Stage, stop: Exception) -> None:
        """Fail a test that had no earlier failure to fall back on."""
        result, setback, place = stage.result, stage.last_setback, cases.player.objective
        if setback and setback.records[0].objective == place and not _has_passed(setback, result):
            result.set_aside = [each for each in result.set_aside if not any(each is own for own in setback.records)]
            result.steps += setback.records
            fail(result, setback.failure)
            setback.failure.notes.append(f"Authoring stopped: {_reason(stop)}.")
        else:
            row = case.objectives[place]
            message = f"the objective '{row.text or row.module}' was not authored: {_reason(stop)}."
            failure = Failure(stop.code if isinstance(stop, OpticsError) else Code.FAILED, message, str(row.source))
            record = cases.player.record(Step("Author", (), row.source), row.module)
            record.status, record.error, record.screenshot = Status.FAILED, failure, cases.player.photograph()
            fail(result, failure)
        result.screenshot = step.screenshot if (step := result.failed_step()) else None
        cases.skip(case, result, start=place + 1)


class AdaptiveHeal(Authoring):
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
        setback = Setback(script[record.objective].steps[done], ran)
        stage = Stage(cases, result)
        del result.steps[first:]
        result.error = result.screenshot = None
        try:
            self._mend(stage, case, script, (record.objective, done), setback)
        except BaseException as stop:
            result.set_aside = [*result.steps[first:], *result.set_aside]
            result.steps[first:], result.error, result.screenshot = rest, error, screenshot
            if not isinstance(stop, Stopped | OpticsError):
                raise
            error.notes += _account(result, stop)
        else:
            result.set_aside[:0], result.healed = ran, True

    def _mend(self, stage: Stage, case: Case, script: Script, start: Position, setback: Setback) -> None:
        self._require_hope(stage, script, start, setback)
        steps, halt, is_stored = script, (start, setback), False
        if waiting := self._waiting(case, script, start):
            steps, stage.cautions, is_stored = waiting
            if setback.saw_server_error:
                stage.cautions.append("A request had ended in a server error when the test failed.")
        if later := stage.replay(steps, start) if waiting else halt:
            self._require_hope(stage, steps, *later)
            steps, is_stored = self._rewrite(stage, case, steps, *later), False
        stage.stop_at_error_screen()
        if not is_action(setback.step) and does_the_same(steps, script):
            raise Stopped("the step passed only when it was given more time")
        self._propose(case, steps, stage, str(setback.failure), replayed=is_stored)

    def _require_hope(self, stage: Stage, script: Script, start: Position, setback: Setback) -> None:
        if why := setback.why_final(self._project, script[start[0]].steps):
            raise Stopped(why)
        stage.stop_at_error_screen()

    def _waiting(self, case: Case, script: Script, start: Position) -> tuple[Script, list[str], bool] | None:
        """Steps that are paid for and go on from this failure, with their cautions, and whether a draft has them."""
        offers = [
            (self._ledger.vault.restore(proposal.rows), list(proposal.cautions), proposal.replayed)
            for proposal in reversed(self.proposals)
            if proposal.test == case.name
        ]
        try:
            if stored_files(self._project.root) and (draft := self._ledger.waiting(case)):
                # What it says of configurations is found out anew.
                offers.append((draft[1], [each for each in draft[0].cautions if each.startswith("In '")], True))
        except OpticsError as error:
            self._environment.warn(f"The versions of '{case.name}' cannot be used: {error}")
        fitting = (offer for offer in offers if _goes_on_from(offer[0], script, start))
        return next((offer for offer in fitting if not self._weakens(offer[0], script)), None)

    def _weakens(self, draft: Script, script: Script) -> bool:
        return self._keep_checks and bool(changed_checks(script, draft, self._ledger.vault))


class DynamicTest(Authoring):
    name = "dynamic_test"

    def play(self, cases: CaseRunner, case: Case, result: CaseResult) -> None:
        script = script_of(self._project, case)
        if self._model.unavailable or not any(is_action(step) for row in script for step in row.steps):
            cases.play(case, result)
            return
        stage = Stage(cases, result)
        try:
            self._propose(case, self._rewrite(stage, case, script, (0, 0), None), stage)
        except (Stopped, OpticsError) as stop:
            self._give_up(cases, case, stage, stop)


class FirstAuthoring(Authoring):
    """Writes the modules that tests name and the project does not have."""

    name = "author"

    def __init__(self, environment: Environment, model: Model) -> None:
        super().__init__(environment, model)
        self._rows = {row.source for case in self._project.tests for row in case.objectives}

    def excuses(self, problem: Problem) -> bool:
        return problem.source in self._rows and problem.message.startswith("unknown module")

    def play(self, cases: CaseRunner, case: Case, result: CaseResult) -> None:
        stage, rows = Stage(cases, result), list(script_of(self._project, case))
        written = {row.module: row.steps for each in self.proposals for row in self._ledger.vault.restore(each.rows)}
        try:
            for place, row in enumerate(rows):
                stage.begin(place, row.module)
                steps = row.steps or written.get(row.module, ())
                if any(map(stage.attempt, steps)):
                    raise Stopped("a step that is already written failed")
                written[row.module] = steps or self._write(stage, row, is_last=place == len(rows) - 1)
                rows[place] = replace(row, steps=written[row.module])
            self._propose(case, tuple(rows), stage)
        except (Stopped, OpticsError) as stop:
            self._give_up(cases, case, stage, stop)

    def _write(self, stage: Stage, row: Row, *, is_last: bool) -> tuple[Step, ...]:
        brief = Brief(row.description, checks=True, launches=True)
        author = Author(self._model, stage.session, brief, lambda move: stage.perform(move.step))
        goal = "End with a check that shows that the objective was met."
        stage.open_app()
        moves = author.stretch(goal)
        while not moves or (is_last and not is_screen_check(moves[-1].step)):
            author.refuse("Ending here", "the test must end with a check" if moves else "no step has been written")
            moves += author.stretch(goal)
        return tuple(move.step for move in moves)


def _goes_on_from(draft: Script, script: Script, start: Position) -> bool:
    """Whether the draft has the steps that have run, and then something other than the one that failed."""
    (place, done), ours, theirs = start, script[start[0]].steps, draft[start[0]].steps
    ran_alike = does_the_same(draft[:place], script[:place]) and same_deeds(ours[:done], theirs[:done])
    return ran_alike and deed(ours[done]) not in map(deed, theirs[done : done + 1])


def _has_passed(setback: Setback, result: CaseResult) -> bool:
    failed = setback.records[0]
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
