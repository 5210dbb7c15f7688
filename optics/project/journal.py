"""Changing several files all or nothing, even if the process is killed halfway."""

import base64
import contextlib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from optics.errors import Code, OpticsError, Problem, Source
from optics.project.encoding import problem_of
from optics.storage import STATE_FOLDER, local_folder, write_atomically

FORMAT = 1
JOURNAL = f"{STATE_FOLDER}/local/edit-journal.json"
_LOCK_SECONDS = 30


@dataclass
class FileChange:
    file: str  # Relative to the project.
    before: bytes | None  # None for a file that is not there.
    after: bytes | None
    done: bool = False


def current_bytes(root: Path, file: str) -> bytes | None:
    try:
        return (root / file).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def changed_meanwhile(file: str) -> OpticsError:
    message = "this file has changed since it was read, so nothing was written. Run the command again."
    return OpticsError(Code.FAILED, message, Source(file))


def commit(root: Path, changes: list[FileChange]) -> None:
    try:
        with _locked(root):
            _settle(root)
            for change in changes:
                _check(root, change)
            try:
                _save(root, changes)
                _complete(root, changes)
            except BaseException:
                # If this fails too, the journal stays for the next load.
                _roll_back(root, changes)
                raise
    except OSError as error:
        raise OpticsError(Code.FAILED, f"the files could not be written: {error}.") from None


def recover(root: Path) -> list[Problem]:
    """Finish or undo the change that a killed process left behind."""
    if not os.path.lexists(root / JOURNAL):
        return []
    try:
        with _locked(root):
            return _settle(root)
    except OpticsError as error:
        return [problem_of(error)]
    except OSError as error:
        return [Problem(f"an interrupted change could not be finished: {error}.", Source(JOURNAL), Code.FAILED)]


@contextlib.contextmanager
def _locked(root: Path) -> Iterator[None]:
    from filelock import FileLock

    with FileLock(local_folder(root) / "edit.lock", timeout=_LOCK_SECONDS):
        yield


def _check(root: Path, change: FileChange) -> None:
    if current_bytes(root, change.file) != change.before:
        raise changed_meanwhile(change.file)
    if change.before is not None and not os.access(root / change.file, os.W_OK):
        raise OpticsError(Code.FAILED, "this file is read-only, so nothing was written.", Source(change.file))


def _settle(root: Path) -> list[Problem]:
    changes = _load(root)
    waiting = [change for change in changes if not change.done]
    edited = [change for change in waiting if current_bytes(root, change.file) not in (change.before, change.after)]
    if not edited:
        _complete(root, changes)
        return []
    kept = _roll_back(root, changes)
    message = "this file was edited after a change to it was interrupted, so that change was undone. Make it again."
    if kept:
        message += f" Check {', '.join(kept)}, which was edited too and still holds its part."
    return [Problem(message, Source(edited[0].file), Code.FAILED, warning=True)]


def _complete(root: Path, changes: list[FileChange]) -> None:
    for change in changes:
        if not change.done:
            _put(root / change.file, change.after)
            change.done = True
            _save(root, changes)
    (root / JOURNAL).unlink(missing_ok=True)


def _roll_back(root: Path, changes: list[FileChange]) -> list[str]:
    """Restore the files, and name those that were changed but have been edited since."""
    kept = []
    for change in changes:
        now = current_bytes(root, change.file)
        if now == change.after:
            _put(root / change.file, change.before)
        elif change.done and now != change.before:
            kept.append(change.file)
    (root / JOURNAL).unlink(missing_ok=True)
    return kept


def _put(path: Path, data: bytes | None) -> None:
    if data is None:
        path.unlink(missing_ok=True)
    else:
        write_atomically(path, data)


def _save(root: Path, changes: list[FileChange]) -> None:
    def packed(data: bytes | None) -> str | None:
        return None if data is None else base64.b64encode(data).decode()

    entries = [[change.file, packed(change.before), packed(change.after), change.done] for change in changes]
    write_atomically(root / JOURNAL, json.dumps({"format": FORMAT, "changes": entries}))


def _load(root: Path) -> list[FileChange]:
    def unpacked(text: str | None) -> bytes | None:
        return None if text is None else base64.b64decode(text)

    data = current_bytes(root, JOURNAL)
    if data is None:
        return []
    with contextlib.suppress(ValueError, KeyError, TypeError):
        stored = json.loads(data)
        changes = [FileChange(file, unpacked(old), unpacked(new), done) for file, old, new, done in stored["changes"]]
        if stored["format"] == FORMAT and all(is_inside(change.file) for change in changes):
            # A roll-back that was itself killed leaves files that are marked done but are as they were.
            for change in changes:
                change.done &= current_bytes(root, change.file) != change.before
            return changes
    message = (
        "this record of an interrupted change is damaged or from a newer Optics. Check your files, then delete it."
    )
    raise OpticsError(Code.UNPARSABLE, message, Source(JOURNAL))


def is_inside(file: str) -> bool:
    return not Path(file).anchor and ".." not in Path(file).parts
