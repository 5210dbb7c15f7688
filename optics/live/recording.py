"""The recording of the steps that have passed and are not saved yet, and the file that keeps it through a crash."""

import contextlib
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from filelock import BaseFileLock, FileLock
from pydantic import TypeAdapter

from optics.keywords.parameters import MODULE
from optics.keywords.registry import keywords
from optics.project.model import Step
from optics.storage import STATE_FOLDER, local_folder, write_atomically
from optics.variables import names_in
from optics.words import slug

FORMAT = 1
# The backup file that all piped sessions reuse, so that files do not pile up. Overwriting it loses nothing, since a
# piped session's steps are in its input.
_PIPED = "piped"


@dataclass(frozen=True)
class ModuleEnd:
    name: str
    step_count: int  # How many of the recording's steps lie before the end.


@dataclass
class Recording:
    """The steps and elements of a live session. It never holds a secret's value."""

    format: int = FORMAT
    steps: list[Step] = field(default_factory=list)
    # The number of leading steps that are already saved. Each runs a module that an earlier /save wrote, to bring the
    # app to where the unsaved steps begin.
    saved: int = 0
    elements: dict[str, str] = field(default_factory=dict)  # Locators by name, for elements not yet in the project.
    named: list[str] = field(default_factory=list)  # Elements that the user named, which are kept even if unused.
    # Maps each secret's variable to the environment variable that holds its value, or to "" if none does.
    secrets: dict[str, str] = field(default_factory=dict)
    module_ends: list[ModuleEnd] = field(default_factory=list)  # The steps after the last are named when saved.

    @property
    def unsaved(self) -> list[Step]:
        return self.steps[self.saved :]

    @property
    def is_empty(self) -> bool:
        return not (self.unsaved or self.named)

    def used_names(self) -> set[str]:
        """Return the variables and elements that the steps use."""
        names: set[str] = set()
        for step in self.steps:
            for cell in step.cells:
                names.update(names_in(cell))
        return names

    def secret_readers(self) -> list[Step]:
        """Return a Read Data step for each secret that the steps use and the environment holds."""
        used = self.used_names()
        readers = []
        for name, source in self.secrets.items():
            if source and name in used:
                readers.append(Step("Read Data", (f"${{{name}}}", f"ENV:{source}")))
        return readers


def module_step(name: str) -> Step:
    return Step("Execute Module", (name,))


def module_run_by(step: Step) -> str | None:
    """Return the module's name, if all that the step does is to run one module that it names without a variable."""
    keyword = keywords().get(slug(step.keyword))
    if keyword is None:
        return None
    parameter_types = [parameter.type for parameter in keyword.parameters]
    if parameter_types != [MODULE] or len(step.cells) != 1:
        return None
    [cell] = step.cells
    if names_in(cell):
        return None
    return cell.removeprefix("module_name=")


_CODEC = TypeAdapter(Recording)


class _LockedRecording(NamedTuple):
    path: Path
    lock: BaseFileLock


class RecordingFile:
    """The backup of a recording. A session holds its file's lock, so a file whose lock is free was left behind."""

    def __init__(self, root: Path, warn: Callable[[str], None], *, piped: bool) -> None:
        self._root = root
        self._warn = warn
        self._piped = piped
        self._folder = root / STATE_FOLDER / "local" / "live"
        self._held: _LockedRecording | None = None

    def recover(self) -> Recording | None:
        """Take over the newest recording that was left behind."""
        for path in self._files_newest_first():
            try:
                if self._try_lock(path):
                    recording = _CODEC.validate_json(path.read_bytes())
                    if recording.format == FORMAT:
                        return recording
            except (OSError, ValueError):
                self._warn(f"The unsaved steps in {path} cannot be read, and are left as they are.")
            self.release()
        return None

    def write(self, recording: Recording) -> None:
        """Write the recording to this session's file, or delete the file if the recording is empty."""
        try:
            if recording.is_empty:
                self._discard()
                return
            if not self._held:
                self._lock_new_file()
            if self._held:
                write_atomically(self._held.path, _CODEC.dump_json(recording, indent=1))
        except OSError as error:
            self._warn(f"Unsaved steps will not survive a crash, since {self._folder} is closed: {error.strerror}.")

    def release(self) -> None:
        held = self._held
        self._held = None
        if held:
            held.lock.release()

    def _lock_new_file(self) -> None:
        (local_folder(self._root) / self._folder.name).mkdir(exist_ok=True)
        if self._piped and self._try_lock(self._folder / f"{_PIPED}.json"):
            return
        self._try_lock(self._folder / f"{uuid.uuid4().hex}.json")

    def _discard(self) -> None:
        if self._held:
            path = self._held.path
            path.unlink(missing_ok=True)
            self.release()
            with contextlib.suppress(OSError):
                path.with_suffix(".lock").unlink()

    def _files_newest_first(self) -> list[Path]:
        """Return the recordings' files, newest first. The piped sessions' file comes last, whatever its age."""
        with contextlib.suppress(OSError):
            return sorted(self._folder.glob("*.json"), key=lambda path: (path.stem == _PIPED, -path.stat().st_mtime))
        return []

    def _try_lock(self, path: Path) -> bool:
        lock = FileLock(path.with_suffix(".lock"), blocking=False)
        with contextlib.suppress(TimeoutError):
            lock.acquire()
            self._held = _LockedRecording(path, lock)
        return self._held is not None
