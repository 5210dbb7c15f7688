"""The versions of a project's tests: adding a draft, and approving, declining or reverting."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from optics.errors import Code, OpticsError
from optics.project.model import Case, Project
from optics.secrets import Secrets
from optics.storage import local_folder, write_atomically
from optics.versions.apply import VersionWriter
from optics.versions.diff import cautions_about, diff_lines
from optics.versions.expanded_test import ExpandedTest, does_the_same, rebased, script_of
from optics.versions.format import (
    FOLDER,
    FORMAT,
    USER,
    Version,
    VersionFile,
    VersionState,
    file_of,
    read_history,
    stored_files,
)
from optics.versions.secret_refs import SecretRefs, is_whole
from optics.words import did_you_mean

# Begins the one caution that a later run can lift.
UNTRIED = "These steps have not passed under"
_LOCK_SECONDS = 30


@dataclass
class AppliedVersion:
    """What came of making a version current."""

    version: Version
    files: list[str]
    said: list[str]


class VersionStore:
    """It stands for the project as it was loaded, so make another after `approve` or `revert`."""

    def __init__(self, project: Project, secrets: Secrets | None = None) -> None:
        self.project = project
        self.secret_refs = SecretRefs(project, secrets)

    def case(self, name: str) -> Case:
        cases = self.project.cases
        alike = [case for case in cases.values() if case.name.lower() == name.lower()]
        if name not in cases and len(alike) != 1:
            raise OpticsError(Code.BAD_PARAMETER, f"unknown test '{name}'.{did_you_mean(name, cases)}")
        return cases.get(name) or alike[0]

    def tests_with_history(self) -> list[Case]:
        files = set(stored_files(self.project.root))
        return [case for case in self.project.cases.values() if files and file_of(case.name) in files]

    def history(self, case: Case) -> VersionFile:
        """With the files as they are now as its current version, which is the user's if they have edited them."""
        history = read_history(self.project.root, file_of(case.name)) or VersionFile(FORMAT, case.name, [])
        for version in history.versions:
            self.secret_refs.trust(version.rows)
        current, written = history.in_state(VersionState.CURRENT), self.secret_refs.store(script_of(self.project, case))
        if not current or self.secret_refs.store(self.secret_refs.restore(current.rows)) != written:
            history.make_current(_add(history, Version(0, VersionState.PAST, USER, "", rows=written)))
        return history

    def record_edits(self, case: Case) -> VersionFile:
        with self._locked():
            history = self.history(case)
            if history != read_history(self.project.root, file_of(case.name)):
                self._save(history)
        return history

    def script(self, case: Case, history: VersionFile, version: Version) -> ExpandedTest | None:
        """What the test would be with this version. None for a draft of steps that have been edited since."""
        script = self.secret_refs.restore(version.rows)
        if version.state is not VersionState.DRAFT:
            return script
        base = self.secret_refs.restore(history.numbered(version.base).rows)
        merged = rebased(script, base, script_of(self.project, case)) if len(base) == len(script) else None
        return merged if merged and is_whole(merged) else None

    def diff(self, case: Case, history: VersionFile, version: Version) -> list[str]:
        script = self.script(case, history, version) or self.secret_refs.restore(version.rows)
        return diff_lines(self.secret_refs.store(script_of(self.project, case)), self.secret_refs.store(script))

    def waiting(self, case: Case) -> tuple[Version, ExpandedTest] | None:
        """The draft, if there is one that still fits the test."""
        history = self.history(case)
        draft = history.in_state(VersionState.DRAFT)
        script = self.script(case, history, draft) if draft and draft.is_intact else None
        return (draft, script) if draft and script else None

    def propose(self, case: Case, script: ExpandedTest, author: str, cause: str, cautions: Sequence[str]) -> Version:
        """The new draft, or the waiting one if that has the same steps."""
        with self._locked():
            history, waiting = self.history(case), self.waiting(case)
            draft = history.in_state(VersionState.DRAFT)
            if not (draft and waiting and does_the_same(waiting[1], script)):
                if draft:
                    draft.state = VersionState.SUPERSEDED
                base = history.in_state(VersionState.CURRENT)
                draft = Version(0, VersionState.DRAFT, author, "", base.number if base else 0, cause=cause)
                _add(history, draft).rows = self.secret_refs.store(script)
            found = cautions_about(script_of(self.project, case), script, self.secret_refs)
            earlier = (each for each in draft.cautions if not each.startswith(UNTRIED))
            found += [*earlier, *cautions, *self._turned_down_before(history, script)]
            draft.cautions = list(dict.fromkeys(map(self.secret_refs.secrets.mask, found)))
            draft.seal = draft.digest
            self._save(history)
        return draft

    def approve(self, case: Case, *, automatic: int | None = None, shared: bool = False) -> AppliedVersion:
        """`automatic` is the number of the draft that a run has just seen pass."""
        with self._locked():
            history = self.history(case)
            draft = _draft_of(history)
            if automatic not in (None, draft.number):
                raise OpticsError(Code.FAILED, f"another run has replaced the draft of '{case.name}'.")
            if not draft.is_intact:
                message = f"the draft of '{case.name}' was edited in {FOLDER}, and drafts are not editable."
                raise OpticsError(Code.FAILED, f"{message} Restore or decline it, and edit the test itself.")
            script = self.script(case, history, draft)
            if script is None:
                message = f"the steps that the draft of '{case.name}' replaces have been edited since it was made."
                raise OpticsError(Code.FAILED, f"{message} Decline it, or run the test again for a new one.")
            draft.auto_approved = automatic is not None
            history.make_current(draft)
            return self._write(case, history, draft, script, shared)

    def decline(self, case: Case) -> Version:
        with self._locked():
            history = self.history(case)
            draft = _draft_of(history)
            draft.state = VersionState.DECLINED
            self._save(history)
        return draft

    def revert(self, case: Case, number: int | None = None, *, shared: bool = False) -> AppliedVersion:
        """Make a past version current again, by default the one before the current."""
        with self._locked():
            history = self.history(case)
            current = history.in_state(VersionState.CURRENT)
            if current is None or not (number or current.replaced):
                raise OpticsError(Code.FAILED, f"'{case.name}' has no earlier version to go back to.")
            version = history.numbered(number or current.replaced)
            unmasked = {self.secret_refs.secrets.mask(row.text): row.text for row in case.objectives}
            rows = self.secret_refs.restore(version.rows)
            script = tuple(replace(row, objective=unmasked.get(row.objective, row.objective)) for row in rows)
            if version.state is not VersionState.PAST:
                message = f"version {version.number} of '{case.name}' is {version.state}. Name one that is past."
                raise OpticsError(Code.BAD_PARAMETER, message)
            if not is_whole(script) or not all(row.steps for row in script):
                why = "has objectives with no steps" if is_whole(script) else "had a secret that no file holds now"
                fix = f"Edit the test by hand, with 'optics versions show' for version {version.number}."
                raise OpticsError(Code.FAILED, f"version {version.number} of '{case.name}' {why}. {fix}")
            current.state, current.reverted, version.state = VersionState.PAST, True, VersionState.CURRENT
            return self._write(case, history, version, script, shared)

    def _write(
        self, case: Case, history: VersionFile, version: Version, script: ExpandedTest, shared: bool
    ) -> AppliedVersion:
        """The user's files and the history change in one transaction."""
        placing = VersionWriter(self.project, case, script, shared=shared)
        after = SecretRefs(placing.project, self.secret_refs.secrets)
        after.typed_in_the_open = self.secret_refs.typed_in_the_open
        replaced = after.store(script_of(self.project, case))
        if not is_whole(after.restore(replaced)):
            placing.said.append("A step that may have held a secret is gone, and no version keeps its value.")
        # Secrets may have moved to other cells.
        for each in history.versions:
            was_intact = each.is_intact
            each.rows = after.store(placing.script if each is version else self.secret_refs.restore(each.rows))
            each.seal = each.digest if was_intact else each.seal
        placing.edits.write(file_of(case.name), history.as_json())
        files = [file for file in placing.edits.commit() if not file.startswith(FOLDER)]
        return AppliedVersion(version, files, placing.said)

    def _turned_down_before(self, history: VersionFile, script: ExpandedTest) -> Iterator[str]:
        for version in history.versions:
            is_unwanted = version.state is VersionState.DECLINED or (
                version.reverted and version.state is VersionState.PAST
            )
            if is_unwanted and does_the_same(self.secret_refs.restore(version.rows), script):
                verdict = "reverted" if version.reverted else "declined"
                yield f"These are the steps of version {version.number}, which was {verdict}."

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


def _add(history: VersionFile, version: Version) -> Version:
    version.number = max((each.number for each in history.versions), default=0) + 1
    version.created = datetime.now(UTC).isoformat(timespec="seconds")
    history.versions.append(version)
    return version


def _draft_of(history: VersionFile) -> Version:
    if draft := history.in_state(VersionState.DRAFT):
        return draft
    raise OpticsError(Code.FAILED, f"'{history.test}' has no draft. 'optics versions list' shows those that wait.")
