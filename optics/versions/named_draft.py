"""Finding the very draft that a command names, in the test's history or in the results of a run made elsewhere."""

from dataclasses import dataclass

from optics.errors import Code, OpticsError
from optics.results import DraftResult, RunResult
from optics.versions.format import USER, StoredTest, Version, VersionFile, VersionState, draft_id, rows_from_data

_ELSEWHERE = "For a run made elsewhere, such as in CI, download its output folder and add --from FOLDER."


class AlreadyDecided(OpticsError):
    """The very decision that was asked for has been made before. A command says so, and succeeds."""

    def __init__(self, test: str, number: int, verdict: str) -> None:
        super().__init__(Code.FAILED, f"Version {number} of '{test}' is already {verdict}, so nothing was changed.")


@dataclass(frozen=True)
class NamedDraft:
    """With nothing set, it is whichever draft waits."""

    number: int | None = None
    id: str | None = None
    of_run: DraftResult | None = None  # As a run made elsewhere has it.

    def in_run(self, run: RunResult, test: str) -> "NamedDraft":
        drafts = [case.draft for case in run.tests if case.name == test and case.draft]
        # A folder may hold a merged run beside its shards.
        draft = min(drafts, key=lambda each: each.id != self.id, default=None)
        if draft is None:
            raise OpticsError(Code.BAD_PARAMETER, f"that run has no draft of '{test}'. Name the folder of its report.")
        if self.number not in (None, draft.version) or self.id not in (None, draft.id):
            cause = (
                f"that run has another draft of '{test}': version {draft.version}, with the id {draft.id or 'none'}."
            )
            raise OpticsError(Code.BAD_PARAMETER, f"{cause} Look at its report, and use the command from there.")
        return NamedDraft(draft.version, draft.id, draft)


def rows_of(draft: DraftResult, test: str) -> tuple[StoredTest, StoredTest]:
    """The test before and after a draft from results, which must be exactly what its id stands for."""
    fix = "Run the test here with the same strategy, or take .optics/versions/ from where it ran."
    if not draft.id:
        raise OpticsError(Code.FAILED, f"an earlier Optics made that run, and left the steps of '{test}' out. {fix}")
    try:
        old, new = rows_from_data(draft.old_rows), rows_from_data(draft.new_rows)
    except ValueError:
        old = new = ()
    if draft_id(test, old, new) != draft.id or len(old) != len(new):
        raise OpticsError(Code.FAILED, f"results.json has the draft of '{test}' with a part masked or edited. {fix}")
    return old, new


def find_version(history: VersionFile, named: NamedDraft) -> Version | None:
    """The version that is named, in whichever state. None if the history does not have it."""
    if named.id is None:
        return history.in_state(VersionState.DRAFT) if named.number is None else history.numbered(named.number)
    same = [each for each in history.versions if each.author != USER and history.id_of(each) == named.id]
    if named.of_run:
        same = [each for each in same if each.state is not VersionState.SUPERSEDED]
    exact = [each for each in same if each.number == named.number and each.state is not VersionState.SUPERSEDED]
    return (exact or same)[-1] if same else None


def require_waiting(history: VersionFile, named: NamedDraft, version: Version | None, verdict: str) -> Version:
    """Return the version if it is the draft that waits. `verdict` is what was to be done: approved or declined."""
    test = history.test
    if version and version.state is VersionState.DRAFT:
        return version
    if version and _verdict_on(version) == verdict:
        raise AlreadyDecided(test, version.number, verdict)
    if version:
        cause = f"version {version.number} of '{test}' is {_verdict_on(version)}, so it cannot be {verdict}."
    elif named.id is not None:
        cause = f"'{test}' has no draft with the id {named.id} here."
    else:
        cause = f"'{test}' has no draft."
    if waiting := history.in_state(VersionState.DRAFT):
        fix = f"The draft that waits is version {waiting.number}. Look at it with 'optics versions diff' first."
    else:
        fix = "'optics versions list' shows each version's state."
    raise OpticsError(Code.FAILED, f"{cause} {fix}" if version else f"{cause} {fix} {_ELSEWHERE}")


def require_current(history: VersionFile, named_id: str) -> None:
    """Raise unless the draft with this id is the current version, so that a revert undoes nothing else."""
    version = find_version(history, NamedDraft(id=named_id))
    if version and version.state is VersionState.CURRENT:
        return
    if version and version.reverted:
        raise AlreadyDecided(history.test, version.number, "reverted")
    cause = f"the version of '{history.test}' with the id {named_id} is not the current one here."
    raise OpticsError(Code.FAILED, f"{cause} Choose one to go back to from 'optics versions list'.")


def _verdict_on(version: Version) -> str:
    if version.author == USER:
        return "your own"
    if version.state is VersionState.PAST:
        return "reverted" if version.reverted else "approved"
    if version.state is VersionState.SUPERSEDED:
        return "replaced by a newer draft"
    return "approved" if version.state is VersionState.CURRENT else "declined"
