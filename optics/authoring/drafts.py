"""Draft proposals, which authoring collects during a run, and saving them as versions when the run ends."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from optics.errors import OpticsError
from optics.keywords.own_files import load_with_keywords
from optics.results import CaseResult, DraftResult, RunResult, Status
from optics.runner.run_context import RunContext
from optics.versions.cautions import untried_caution
from optics.versions.expanded_test import does_the_same
from optics.versions.format import StoredTest, rows_as_data, stored_files
from optics.versions.store import VersionStore


@dataclass
class DraftProposal:
    """Steps on which a test passed under one configuration. It is plain data and holds no secret."""

    test: str
    configuration: str
    author: str
    rows: StoredTest  # The test's objectives with their new steps.
    cause: str = ""  # The failure that led to them.
    cautions: list[str] = field(default_factory=list)
    replayed: bool = False  # Whether the steps come from the draft of an earlier run.


def save_proposals(run_context: RunContext, proposals: Sequence[DraftProposal], result: RunResult) -> None:
    """Save one draft for each test, auto-approve those that qualify, and add the drafts to the results.

    Nothing else in a run writes versions. Never raises OpticsError.
    """
    if not proposals and not stored_files(run_context.project.root):
        return
    version_store = VersionStore(run_context.project, run_context.secrets)
    _record_user_edits(run_context, version_store)

    proposals_by_test: dict[str, list[DraftProposal]] = {}
    for proposal in proposals:
        proposals_by_test.setdefault(proposal.test, []).append(proposal)
    drafts = {}
    for test, test_proposals in proposals_by_test.items():
        try:
            drafts[test] = _save_draft(run_context, version_store, test_proposals)
        except OpticsError as error:
            run_context.warn(f"The new steps of '{test}' were not saved: {error}")
        else:
            _add_to_results(drafts[test], test_proposals, _runs_of(test, result))

    if run_context.project.settings.self_maintenance.auto_approve and result.status is not Status.INTERRUPTED:
        _auto_approve(run_context, drafts, result)


def _record_user_edits(run_context: RunContext, version_store: VersionStore) -> None:
    for case in version_store.tests_with_history():
        try:
            version_store.record_edits(case)
        except OpticsError as error:
            run_context.warn(f"The versions of '{case.name}' are not up to date: {error}")


def _runs_of(test: str, result: RunResult) -> list[CaseResult]:
    """Return the test's results, one for each configuration."""
    return [run for run in result.tests if run.name == test]


def _save_draft(run_context: RunContext, version_store: VersionStore, proposals: list[DraftProposal]) -> DraftResult:
    """Save one draft from the proposals that one test made under its configurations."""
    secret_refs = version_store.secret_refs
    for proposal in proposals:
        secret_refs.trust(proposal.rows)
    # The last proposal is used, since each configuration starts from the steps that earlier ones proposed.
    last = proposals[-1]
    case = version_store.case(last.test)
    test = secret_refs.restore(last.rows)
    agreeing = [proposal for proposal in proposals if does_the_same(secret_refs.restore(proposal.rows), test)]

    version = version_store.propose(case, test, last.author, agreeing[0].cause, _cautions_of(agreeing, run_context))
    draft = DraftResult(version.number, version.author, cause=version.cause, cautions=version.cautions)
    draft.replayed = all(proposal.replayed for proposal in agreeing)
    history = version_store.history(case)
    draft.diff = version_store.diff(case, history, version)
    draft.id = version.id
    draft.old_rows = rows_as_data(history.numbered(version.base).rows)
    draft.new_rows = rows_as_data(version.rows)
    return draft


def _cautions_of(proposals: list[DraftProposal], run_context: RunContext) -> list[str]:
    cautions = []
    for proposal in proposals:
        cautions += proposal.cautions
    tried = [proposal.configuration for proposal in proposals]
    untried = [name for name in run_context.project.settings.configurations if name not in tried]
    if untried:
        cautions.append(untried_caution(untried))
    return cautions


def _add_to_results(draft: DraftResult, proposals: list[DraftProposal], runs: list[CaseResult]) -> None:
    configurations = {proposal.configuration for proposal in proposals}
    for run in runs:
        if run.configuration in configurations:
            run.draft = draft


def _auto_approve(run_context: RunContext, drafts: dict[str, DraftResult], result: RunResult) -> None:
    for test, draft in drafts.items():
        passed = all(run.status is Status.PASSED for run in _runs_of(test, result))
        if passed and not draft.cautions:
            _approve(run_context, test, draft)


def _approve(run_context: RunContext, test: str, draft: DraftResult) -> None:
    try:
        # The user, or the approval before this one, may have changed the files since the run loaded them.
        project = load_with_keywords(run_context.project.root, environment=run_context.project.environment or None)
        for problem in project.problems:
            if not problem.warning:
                raise OpticsError(problem.code, problem.message, problem.source)
        version_store = VersionStore(project, run_context.secrets)
        applied = version_store.approve(version_store.case(test), automatic=draft.version)
    except OpticsError as error:
        run_context.warn(f"The draft of '{test}' was not approved: {error}")
    else:
        draft.auto_approved = True
        draft.notes = applied.said
