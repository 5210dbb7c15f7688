"""What re-authoring hands over at the end of a run, and the one writer that turns it into versions."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from optics.errors import OpticsError
from optics.keywords.registry import keywords
from optics.project.load import load_project
from optics.results import CaseResult, DraftResult, RunResult, Status
from optics.runner.run_context import RunContext
from optics.versions.expanded_test import does_the_same
from optics.versions.format import StoredScript, stored_files
from optics.versions.store import UNTRIED, VersionStore


@dataclass
class DraftProposal:
    """Steps on which a test passed under one configuration. It is plain data and holds no secret."""

    test: str
    configuration: str
    author: str
    rows: StoredScript
    cause: str = ""
    cautions: list[str] = field(default_factory=list)
    replayed: bool = False  # They are those of a draft from an earlier run.


def file_proposals(run_context: RunContext, proposals: Sequence[DraftProposal], result: RunResult) -> None:
    """Make one draft for each test, approve those that may be, and tell the results. Never raises OpticsError."""
    if not proposals and not stored_files(run_context.project.root):
        return
    version_store = VersionStore(run_context.project, run_context.secrets)
    for case in version_store.tests_with_history():
        try:
            version_store.record_edits(case)
        except OpticsError as error:
            run_context.warn(f"The versions of '{case.name}' are not up to date: {error}")
    drafts = {}
    for test in dict.fromkeys(proposal.test for proposal in proposals):
        runs = [each for each in result.tests if each.name == test]
        try:
            drafts[test] = _file(run_context, version_store, [each for each in proposals if each.test == test], runs)
        except OpticsError as error:
            run_context.warn(f"The new steps of '{test}' were not saved: {error}")
    if run_context.project.settings.self_maintenance.auto_approve and result.status is not Status.INTERRUPTED:
        for test, draft in drafts.items():
            passed = all(each.status is Status.PASSED for each in result.tests if each.name == test)
            if passed and not draft.cautions:
                _approve(run_context, test, draft)


def _file(
    run_context: RunContext, version_store: VersionStore, group: list[DraftProposal], runs: list[CaseResult]
) -> DraftResult:
    for proposal in group:
        version_store.secret_refs.trust(proposal.rows)
    # A later configuration starts from the steps of the earlier ones.
    last, case = group[-1], version_store.case(group[-1].test)
    script = version_store.secret_refs.restore(last.rows)
    agreeing = [each for each in group if does_the_same(version_store.secret_refs.restore(each.rows), script)]
    cautions = [caution for proposal in agreeing for caution in proposal.cautions]
    tried = [proposal.configuration for proposal in agreeing]
    untried = [name for name in run_context.project.settings.configurations if name not in tried]
    if untried:
        cautions.append(f"{UNTRIED} {', '.join(map(repr, untried))}.")
    version = version_store.propose(case, script, last.author, agreeing[0].cause, cautions)
    draft = DraftResult(version.number, version.author, cause=version.cause, cautions=version.cautions)
    draft.replayed = all(proposal.replayed for proposal in agreeing)
    draft.diff = version_store.diff(case, version_store.history(case), version)
    for run in runs:
        if run.configuration in (proposal.configuration for proposal in group):
            run.draft = draft
    return draft


def _approve(run_context: RunContext, test: str, draft: DraftResult) -> None:
    try:
        # The user, or the approval before this one, may have changed the files since the run loaded them.
        project = load_project(run_context.project.root, keywords())
        if problem := next((problem for problem in project.problems if not problem.warning), None):
            raise OpticsError(problem.code, problem.message, problem.source)
        version_store = VersionStore(project, run_context.secrets)
        change = version_store.approve(version_store.case(test), automatic=draft.version)
    except OpticsError as error:
        run_context.warn(f"The draft of '{test}' was not approved: {error}")
    else:
        draft.auto_approved, draft.notes = True, change.said
