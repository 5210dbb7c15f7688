"""The versions of a project's tests: adding a draft, and approving, declining or reverting."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NamedTuple

from optics.errors import Code, OpticsError
from optics.project.model import Case, Project
from optics.results import DraftResult
from optics.secrets import Secrets
from optics.storage import local_folder, write_atomically
from optics.versions.apply import VersionWriter
from optics.versions.cautions import is_untried_caution, turned_down_caution
from optics.versions.diff import cautions_about, diff_lines
from optics.versions.expanded_test import ExpandedTest, does_the_same, expand_test, rebased
from optics.versions.format import (
    FOLDER,
    FORMAT,
    USER,
    Version,
    VersionFile,
    VersionState,
    draft_id,
    file_of,
    read_history,
    stored_files,
)
from optics.versions.named_draft import (
    AlreadyDecided,
    NamedDraft,
    find_version,
    require_current,
    require_waiting,
    rows_of,
)
from optics.versions.secret_refs import SecretRefs, has_lost_secret
from optics.words import did_you_mean

_LOCK_SECONDS = 30
_ANY_DRAFT = NamedDraft()


@dataclass
class AppliedVersion:
    """The result of making a version current."""

    version: Version
    files: list[str]  # The user's files that changed.
    said: list[str]  # Notes for the user.

    def in_words(self, test: str) -> tuple[str, str]:
        """What has happened, and to which files."""
        files = f"Changed {', '.join(self.files)}." if self.files else "The files already had its steps."
        return f"Version {self.version.number} of '{test}' is now current.", files


def declined_line(test: str, version: Version) -> str:
    return f"Declined version {version.number} of '{test}'. The test is unchanged."


class VersionChange(NamedTuple):
    """A version that is about to become current."""

    history: VersionFile  # As it will be.
    version: Version
    test: ExpandedTest


class WaitingDraft(NamedTuple):
    version: Version
    test: ExpandedTest  # What the test would be if the draft were approved.


class VersionStore:
    """Works on the project as it was loaded, so make a new store after `approve` or `revert`."""

    def __init__(self, project: Project, secrets: Secrets | None = None) -> None:
        self.project = project
        self.secret_refs = SecretRefs(project, secrets)

    def case(self, name: str) -> Case:
        """Return the test with this name. Letter case is ignored if that leaves one match."""
        cases = self.project.cases
        if name in cases:
            return cases[name]
        matches = [case for case in cases.values() if case.name.lower() == name.lower()]
        if len(matches) != 1:
            raise OpticsError(Code.BAD_PARAMETER, f"unknown test '{name}'.{did_you_mean(name, cases)}")
        return matches[0]

    def tests_with_history(self) -> list[Case]:
        files = set(stored_files(self.project.root))
        if not files:
            return []
        return [case for case in self.project.cases.values() if file_of(case.name) in files]

    def history(self, case: Case) -> VersionFile:
        """Return the test's versions.

        If the user has edited the test, the edit is added, unsaved, as the current one.
        """
        history = read_history(self.project.root, file_of(case.name)) or VersionFile(FORMAT, case.name, [])
        for version in history.versions:
            self.secret_refs.trust(version.rows)
        current = history.in_state(VersionState.CURRENT)
        in_files = self.secret_refs.store(expand_test(self.project, case))
        if not current or self.secret_refs.store(self.secret_refs.restore(current.rows)) != in_files:
            edited = Version(number=0, state=VersionState.PAST, author=USER, created="", rows=in_files)
            _add_version(history, edited)
            history.make_current(edited)
        return history

    def record_edits(self, case: Case) -> VersionFile:
        """Save the user's edits of the test as a version, and return its history."""
        with self._locked():
            history = self.history(case)
            if history != read_history(self.project.root, file_of(case.name)):
                self._save(history)
        return history

    def script(self, case: Case, history: VersionFile, version: Version) -> ExpandedTest | None:
        """Return what the test would be with this version. None for a draft of steps that have been edited since."""
        test = self.secret_refs.restore(version.rows)
        if version.state is not VersionState.DRAFT:
            return test
        base = self.secret_refs.restore(history.numbered(version.base).rows)
        if len(base) != len(test):
            return None
        merged = rebased(test, base, expand_test(self.project, case))
        if not merged or has_lost_secret(merged):
            return None
        return merged

    def diff(self, case: Case, history: VersionFile, version: Version) -> list[str]:
        test = self.script(case, history, version) or self.secret_refs.restore(version.rows)
        current = expand_test(self.project, case)
        return diff_lines(self.secret_refs.store(current), self.secret_refs.store(test))

    def waiting(self, case: Case) -> WaitingDraft | None:
        """Return the test's draft, if it has one that is unedited and still fits the test."""
        history = self.history(case)
        draft = history.in_state(VersionState.DRAFT)
        if draft is None or not draft.is_intact:
            return None
        test = self.script(case, history, draft)
        if not test:
            return None
        return WaitingDraft(draft, test)

    def propose(self, case: Case, test: ExpandedTest, author: str, cause: str, cautions: Sequence[str]) -> Version:
        """Save these steps as the test's draft, and return it. A waiting draft with the same steps is reused."""
        with self._locked():
            history = self.history(case)
            waiting = self.waiting(case)
            draft = history.in_state(VersionState.DRAFT)
            if draft is None or waiting is None or not does_the_same(waiting.test, test):
                if draft:
                    draft.state = VersionState.SUPERSEDED
                draft = self._add_draft(history, test, author, cause)
            draft.id = draft_id(case.name, history.numbered(draft.base).rows, draft.rows)

            all_cautions = cautions_about(expand_test(self.project, case), test, self.secret_refs)
            all_cautions += [caution for caution in draft.cautions if not is_untried_caution(caution)]
            all_cautions += cautions
            all_cautions += self._turned_down_before(history, test)
            masked_cautions = map(self.secret_refs.secrets.mask, all_cautions)
            draft.cautions = list(dict.fromkeys(masked_cautions))
            draft.seal = draft.digest
            self._save(history)
        return draft

    def _add_draft(self, history: VersionFile, test: ExpandedTest, author: str, cause: str) -> Version:
        draft = Version(number=0, state=VersionState.DRAFT, author=author, created="", cause=cause)
        if current := history.in_state(VersionState.CURRENT):
            draft.base = current.number
        _add_version(history, draft)
        draft.rows = self.secret_refs.store(test)
        return draft

    def approve(
        self,
        case: Case,
        named: NamedDraft = _ANY_DRAFT,
        *,
        automatic: int | None = None,
        shared: bool = False,
        shown: str | None = None,
    ) -> AppliedVersion:
        """Write the draft into the user's files.

        `automatic` is the number of a draft that a run has just seen pass. `shown` is as for `Edits.commit`.
        """
        with self._locked():
            change = self.approval(case, named)
            if automatic not in (None, change.version.number):
                raise OpticsError(Code.FAILED, f"another run has replaced the draft of '{case.name}'.")
            change.version.auto_approved = automatic is not None
            return self._write(case, change, shared, shown)

    def approval(self, case: Case, named: NamedDraft) -> VersionChange:
        """What `approve` would write. Raises if it would refuse."""
        history = self.history(case)
        draft = self._named_draft(case, history, named, "approved")
        if not draft.is_intact:
            message = f"the draft of '{case.name}' was edited in {FOLDER}, and drafts are not editable."
            raise OpticsError(Code.FAILED, f"{message} Restore or decline it, and edit the test itself.")
        test = self.script(case, history, draft)
        if test is None:
            raise _edited_since(case, "Decline it, or run the test again for a new one.")
        history.make_current(draft)
        return VersionChange(history, draft, test)

    def decline(self, case: Case, named: NamedDraft = _ANY_DRAFT) -> Version:
        with self._locked():
            history = self.history(case)
            draft = self._named_draft(case, history, named, "declined")
            draft.state = VersionState.DECLINED
            self._save(history)
        return draft

    def _named_draft(self, case: Case, history: VersionFile, named: NamedDraft, verdict: str) -> Version:
        version = find_version(history, named) if named.id or not named.of_run else None
        if version is None and named.of_run:
            version = self._add_draft_of_run(case, history, named.of_run, verdict)
        draft = require_waiting(history, named, version, verdict)
        draft.id = history.id_of(draft)
        return draft

    def _add_draft_of_run(self, case: Case, history: VersionFile, of_run: DraftResult, verdict: str) -> Version:
        """Add the draft of a run made elsewhere. A draft that waits here stays, unless it has the same steps."""
        old, new = rows_of(of_run, case.name)
        self.secret_refs.trust((*old, *new))
        current = expand_test(self.project, case)
        test = rebased(self.secret_refs.restore(new), self.secret_refs.restore(old), current)
        if not test or has_lost_secret(test):
            raise _edited_since(case, "Run the test again for a new one.")
        if does_the_same(test, current):
            if verdict == "approved":
                raise AlreadyDecided(case.name, of_run.version, verdict)
            raise OpticsError(Code.FAILED, f"'{case.name}' has the steps of that draft already. Revert it instead.")
        waiting = self.waiting(case)
        if waiting and does_the_same(waiting.test, test):
            history.numbered(waiting.version.number).state = VersionState.SUPERSEDED
        draft = self._add_draft(history, test, of_run.author, of_run.cause)
        draft.id, draft.cautions = of_run.id, list(of_run.cautions)
        draft.seal = draft.digest
        return draft

    def revert(
        self,
        case: Case,
        number: int | None = None,
        *,
        current_id: str | None = None,
        shared: bool = False,
        shown: str | None = None,
    ) -> AppliedVersion:
        """Make a past version current again, by default the one before the current.

        With `current_id`, only while the draft with that id is the current version.
        """
        with self._locked():
            if current_id is not None:
                require_current(self.history(case), current_id)
            return self._write(case, self.reversion(case, number), shared, shown)

    def reversion(self, case: Case, number: int | None) -> VersionChange:
        """What `revert` would write. Raises if it would refuse."""
        history = self.history(case)
        current = history.in_state(VersionState.CURRENT)
        if current is None or not (number or current.replaced):
            raise OpticsError(Code.FAILED, f"'{case.name}' has no earlier version to go back to.")
        version = history.numbered(number or current.replaced)
        test = self._restore_with_unmasked_objectives(case, version)
        _require_revertible(case, version, test)
        current.state = VersionState.PAST
        current.reverted = True
        version.state = VersionState.CURRENT
        return VersionChange(history, version, test)

    def _restore_with_unmasked_objectives(self, case: Case, version: Version) -> ExpandedTest:
        """Restore a version. Objectives' texts are stored masked, so take them from the test where they match."""
        mask = self.secret_refs.secrets.mask
        unmasked = {mask(objective.text): objective.text for objective in case.objectives}
        objectives = []
        for restored in self.secret_refs.restore(version.rows):
            text = unmasked.get(restored.objective, restored.objective)
            objectives.append(replace(restored, objective=text))
        return tuple(objectives)

    def _write(self, case: Case, change: VersionChange, shared: bool, shown: str | None) -> AppliedVersion:
        """Write the user's files and the history, in one transaction."""
        history, version, test = change
        writer = VersionWriter(self.project, case, test, shared=shared)
        new_refs = SecretRefs(writer.project, self.secret_refs.secrets)
        new_refs.typed_in_the_open = self.secret_refs.typed_in_the_open
        replaced = new_refs.store(expand_test(self.project, case))
        if has_lost_secret(new_refs.restore(replaced)):
            writer.notes.append("A step that may have held a secret is gone, and no version keeps its value.")
        # Secrets may have moved to other cells, so every version's references are made again.
        for stored in history.versions:
            was_intact = stored.is_intact
            if stored is version:
                stored.rows = new_refs.store(writer.test)
            else:
                stored.rows = new_refs.store(self.secret_refs.restore(stored.rows))
            if was_intact:
                stored.seal = stored.digest
        writer.edits.write(file_of(case.name), history.as_json())
        files = [file for file in writer.edits.commit(shown) if not file.startswith(FOLDER)]
        return AppliedVersion(version, files, writer.notes)

    def _turned_down_before(self, history: VersionFile, test: ExpandedTest) -> Iterator[str]:
        """Yield a caution for each declined or reverted version that has these steps."""
        for version in history.versions:
            was_declined = version.state is VersionState.DECLINED
            was_reverted = version.reverted and version.state is VersionState.PAST
            if (was_declined or was_reverted) and does_the_same(self.secret_refs.restore(version.rows), test):
                yield turned_down_caution(version.number, reverted=version.reverted)

    def _save(self, history: VersionFile) -> None:
        write_atomically(self.project.root / file_of(history.test), history.as_json())

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        try:
            with FileLock(local_folder(self.project.root) / "versions.lock", timeout=_LOCK_SECONDS):
                yield
        except OSError as error:
            reason = error.strerror or "another command holds it"
            raise OpticsError(Code.FAILED, f"{FOLDER} cannot be written: {reason}.") from None


def _add_version(history: VersionFile, version: Version) -> None:
    """Append the version, and give it its number and its time of creation."""
    version.number = max((earlier.number for earlier in history.versions), default=0) + 1
    version.created = datetime.now(UTC).isoformat(timespec="seconds")
    history.versions.append(version)


def _require_revertible(case: Case, version: Version, test: ExpandedTest) -> None:
    if version.state is not VersionState.PAST:
        message = f"version {version.number} of '{case.name}' is {version.state}. Name one that is past."
        raise OpticsError(Code.BAD_PARAMETER, message)
    if has_lost_secret(test):
        why = "had a secret that no file holds now"
    elif not all(objective.steps for objective in test):
        why = "has objectives with no steps"
    else:
        return
    fix = f"Edit the test by hand, with 'optics versions show' for version {version.number}."
    raise OpticsError(Code.FAILED, f"version {version.number} of '{case.name}' {why}. {fix}")


def _edited_since(case: Case, fix: str) -> OpticsError:
    message = f"the steps that the draft of '{case.name}' replaces have been edited since it was made."
    return OpticsError(Code.FAILED, f"{message} {fix}")
