"""Drafts, and the versions in each test's history, as items of the page."""

from dataclasses import dataclass, replace

from optics.errors import OpticsError
from optics.export.record import regenerate_exports
from optics.project.model import Case
from optics.results import CaseResult, DraftResult
from optics.review.file_diffs import file_diffs
from optics.review.items import ItemRow, ItemView, Offer, ReviewItem, key_of
from optics.review.pictures import ServedPictures
from optics.review.state import ReviewState
from optics.versions.apply import VersionWriter
from optics.versions.diff import diff_lines, heading, step_text
from optics.versions.expanded_test import expand_test
from optics.versions.format import USER, Version, VersionFile, VersionState
from optics.versions.named_draft import AlreadyDecided, NamedDraft, find_version
from optics.versions.store import AppliedVersion, VersionChange, declined_line

_FOR_ALL_TESTS = "shared"
_TONES = {VersionState.CURRENT: "passed", VersionState.DRAFT: "draft", VersionState.DECLINED: "failed"}


@dataclass
class HistoryOfTest:
    test: str
    items: "list[VersionItem]"  # The newest first.


def histories(state: ReviewState) -> list[HistoryOfTest]:
    found = []
    for case, history in _readable_histories(state):
        items = [VersionItem(state, case, history, version) for version in reversed(history.versions)]
        found.append(HistoryOfTest(case.name, items))
    return found


def draft_items(state: ReviewState) -> list[ReviewItem]:
    if run := state.run_from_folder:
        cases = {test.name: test.draft for test in run.tests if test.draft and test.name in state.project.cases}
        items = [_draft_of_run(state, state.project.cases[name], draft) for name, draft in cases.items()]
        return [item for item in items if item]
    waiting: list[ReviewItem] = []
    for case, history in _readable_histories(state):
        if version := history.in_state(VersionState.DRAFT):
            draft = DraftResult(version.number, version.author, cause=version.cause, cautions=version.cautions)
            draft.diff = state.version_store.diff(case, history, version)
            waiting.append(DraftItem(state, case, draft, NamedDraft(version.number, history.id_of(version))))
    return waiting


def _readable_histories(state: ReviewState) -> list[tuple[Case, VersionFile]]:
    found = []
    for case in state.version_store.tests_with_history():
        try:
            found.append((case, state.version_store.history(case)))
        except OpticsError as error:
            state.warn(str(error))
    return found


def _draft_of_run(state: ReviewState, case: Case, draft: DraftResult) -> "DraftItem | None":
    """None if it has been decided here."""
    named = NamedDraft(draft.version, draft.id, draft)
    try:
        version = find_version(state.version_store.history(case), named)
        if version and version.state is not VersionState.DRAFT:
            return None
        state.version_store.approval(case, named)
    except AlreadyDecided:
        return None
    except OpticsError:
        # Its view says why it cannot be approved.
        pass
    return DraftItem(state, case, replace(draft, auto_approved=False, notes=[]), named)


class DraftItem(ReviewItem):
    def __init__(self, state: ReviewState, case: Case, draft: DraftResult, named: NamedDraft) -> None:
        self._state = state
        self._case = case
        self._draft = draft
        self._named = named
        key = key_of(case.name, named.id, draft.cautions)
        self.row = ItemRow(key, "draft", case.name, "has new steps", f"version {draft.version}")

    def view(self, pictures: ServedPictures) -> ItemView:
        shown = CaseResult(self._case.name, draft=replace(self._draft))
        view = ItemView("draft", {"case": shown}, refuse=Offer("decline", "Decline"))
        try:
            change = self._state.version_store.approval(self._case, self._named)
            shown.draft = replace(self._draft, diff=_step_diff(self._state, self._case, change))
            return _with_offers(view, self._state, self._case, change, "Approve")
        except OpticsError as error:
            return replace(view, obstacles=[str(error)], refuse=None if self._named.of_run else view.refuse)

    def decide(self, action: str, seal: str) -> list[str]:
        store, case = self._state.version_store, self._case
        if action == "decline":
            return [declined_line(case.name, store.decline(case, self._named))]
        applied = store.approve(case, self._named, shared=action == _FOR_ALL_TESTS, shown=seal)
        return _lines_on(applied, self._state, case)


class VersionItem(ReviewItem):
    def __init__(self, state: ReviewState, case: Case, history: VersionFile, version: Version) -> None:
        self._state = state
        self._case = case
        self._history = history
        self._version = version
        author = "hand" if version.author == USER else version.author.replace("_", " ")
        words = f"{version.state}, by {author}{', approved automatically' if version.auto_approved else ''}"
        key, tone = key_of(case.name, version.number), _TONES.get(version.state, "skipped")
        self.row = ItemRow(
            key, f"{version.state} version", f"Version {version.number}", words, version.created[:10], tone
        )

    def view(self, pictures: ServedPictures) -> ItemView:
        store, version = self._state.version_store, self._version
        is_current = version.state is VersionState.CURRENT
        changes = _in_full(version) if is_current else store.diff(self._case, self._history, version)
        view = ItemView("version", {"cause": version.cause, "changes": changes, "state": version.state.value})
        if version.state is not VersionState.PAST:
            return view
        try:
            change = store.reversion(self._case, version.number)
            return _with_offers(view, self._state, self._case, change, f"Revert to version {version.number}")
        except OpticsError as error:
            return replace(view, obstacles=[str(error)])

    def decide(self, action: str, seal: str) -> list[str]:
        shared = action == _FOR_ALL_TESTS
        applied = self._state.version_store.revert(self._case, self._version.number, shared=shared, shown=seal)
        return _lines_on(applied, self._state, self._case)


def _in_full(version: Version) -> list[str]:
    lines = []
    for row in version.rows:
        lines += [f"@ {heading(row)}", *(f"  {step_text(step)}" for step in row.steps)]
    return lines


def _step_diff(state: ReviewState, case: Case, change: VersionChange) -> list[str]:
    store = state.version_store.secret_refs.store
    return diff_lines(store(expand_test(state.project, case)), store(change.test))


def _with_offers(view: ItemView, state: ReviewState, case: Case, change: VersionChange, label: str) -> ItemView:
    """A module that other tests use is copied, unless the alternative is taken."""

    def offer(action: str, label: str) -> Offer:
        writer = VersionWriter(state.project, case, change.test, shared=action == _FOR_ALL_TESTS)
        diffs = file_diffs(writer.edits, state, moves_steps=True)
        return Offer(action, label, writer.edits.seal(), diffs, writer.notes)

    own, shared = offer("own", label), offer(_FOR_ALL_TESTS, f"{label} for every test")
    return replace(view, accept=own, alternative=shared if shared.seal != own.seal else None)


def _lines_on(applied: AppliedVersion, state: ReviewState, case: Case) -> list[str]:
    return [" ".join(applied.in_words(case.name)), *applied.said, *regenerate_exports(state.project.root)]
