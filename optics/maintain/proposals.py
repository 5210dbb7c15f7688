"""What re-authoring hands over at the end of a run, and the one writer that turns it into versions."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from optics.errors import OpticsError
from optics.keywords.registry import keywords
from optics.maintain.history import StoredScript, stored_files
from optics.maintain.ledger import UNTRIED, Ledger
from optics.maintain.script import does_the_same
from optics.project.load import load_project
from optics.results import CaseResult, DraftResult, RunResult, Status
from optics.runner.environment import Environment


@dataclass
class Proposal:
    """Steps on which a test passed under one configuration. It is plain data and holds no secret."""

    test: str
    configuration: str
    author: str
    rows: StoredScript
    cause: str = ""
    cautions: list[str] = field(default_factory=list)
    replayed: bool = False  # They are those of a draft from an earlier run.


def file_proposals(environment: Environment, proposals: Sequence[Proposal], result: RunResult) -> None:
    """Make one draft for each test, approve those that may be, and tell the results. Never raises OpticsError."""
    if not proposals and not stored_files(environment.project.root):
        return
    ledger = Ledger(environment.project, environment.secrets)
    for case in ledger.tests_with_history():
        try:
            ledger.record_edits(case)
        except OpticsError as error:
            environment.warn(f"The versions of '{case.name}' are not up to date: {error}")
    drafts = {}
    for test in dict.fromkeys(proposal.test for proposal in proposals):
        runs = [each for each in result.tests if each.name == test]
        try:
            drafts[test] = _file(environment, ledger, [each for each in proposals if each.test == test], runs)
        except OpticsError as error:
            environment.warn(f"The new steps of '{test}' were not saved: {error}")
    if environment.project.settings.self_maintenance.auto_approve and result.status is not Status.INTERRUPTED:
        for test, draft in drafts.items():
            passed = all(each.status is Status.PASSED for each in result.tests if each.name == test)
            if passed and not draft.cautions:
                _approve(environment, test, draft)


def _file(environment: Environment, ledger: Ledger, group: list[Proposal], runs: list[CaseResult]) -> DraftResult:
    for proposal in group:
        ledger.vault.trust(proposal.rows)
    # A later configuration starts from the steps of the earlier ones.
    last, case = group[-1], ledger.case(group[-1].test)
    script = ledger.vault.restore(last.rows)
    agreeing = [each for each in group if does_the_same(ledger.vault.restore(each.rows), script)]
    cautions = [caution for proposal in agreeing for caution in proposal.cautions]
    tried = [proposal.configuration for proposal in agreeing]
    untried = [name for name in environment.project.settings.configurations if name not in tried]
    if untried:
        cautions.append(f"{UNTRIED} {', '.join(map(repr, untried))}.")
    version = ledger.propose(case, script, last.author, agreeing[0].cause, cautions)
    draft = DraftResult(version.number, version.author, cause=version.cause, cautions=version.cautions)
    draft.replayed = all(proposal.replayed for proposal in agreeing)
    draft.diff = ledger.diff(case, ledger.history(case), version)
    for run in runs:
        if run.configuration in (proposal.configuration for proposal in group):
            run.draft = draft
    return draft


def _approve(environment: Environment, test: str, draft: DraftResult) -> None:
    try:
        # The user, or the approval before this one, may have changed the files since the run loaded them.
        project = load_project(environment.project.root, keywords())
        if problem := next((problem for problem in project.problems if not problem.warning), None):
            raise OpticsError(problem.code, problem.message, problem.source)
        ledger = Ledger(project, environment.secrets)
        change = ledger.approve(ledger.case(test), automatic=draft.version)
    except OpticsError as error:
        environment.warn(f"The draft of '{test}' was not approved: {error}")
    else:
        draft.auto_approved, draft.notes = True, change.said
