"""The steps that have passed and are not saved yet, and the draft file in which they outlive a crash."""

import contextlib
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from filelock import BaseFileLock, FileLock
from pydantic import TypeAdapter

from optics.keywords.parameters import MODULE
from optics.keywords.registry import keywords
from optics.project.model import Step
from optics.storage import STATE_FOLDER, local_folder, write_atomically
from optics.variables import names_in
from optics.words import slug

FORMAT = 1
# A script is its own record, so each piped session takes over this one draft and they do not pile up.
_PIPED = "piped"


@dataclass
class Recording:
    """It never holds a secret's value."""

    format: int = FORMAT
    steps: list[Step] = field(default_factory=list)
    saved: int = 0  # The first steps run modules that an earlier /save wrote, and lead to where the others begin.
    elements: dict[str, str] = field(default_factory=dict)  # Those that the project does not have yet.
    named: list[str] = field(default_factory=list)  # Elements that the user named, which are kept even if unused.
    secrets: dict[str, str] = field(default_factory=dict)  # Variables, each with the environment's name for it or "".

    @property
    def unsaved(self) -> list[Step]:
        return self.steps[self.saved :]

    @property
    def is_empty(self) -> bool:
        return not (self.unsaved or self.named)

    def used_names(self) -> set[str]:
        return {name for step in self.steps for cell in step.cells for name in names_in(cell)}

    def secret_readers(self) -> list[Step]:
        used = self.used_names()
        sources = ((name, source) for name, source in self.secrets.items() if source and name in used)
        return [Step("Read Data", (f"${{{name}}}", f"ENV:{source}")) for name, source in sources]


def module_step(name: str) -> Step:
    return Step("Execute Module", (name,))


def module_run_by(step: Step) -> str | None:
    keyword = keywords().get(slug(step.keyword))
    only_runs_module = keyword is not None and [each.type for each in keyword.parameters] == [MODULE]
    is_plain = only_runs_module and len(step.cells) == 1 and not names_in(step.cells[0])
    return step.cells[0].removeprefix("module_name=") if is_plain else None


_CODEC = TypeAdapter(Recording)


class RecordingFile:
    """A session holds its draft's lock, so a draft whose lock is free has been left behind."""

    def __init__(self, root: Path, warn: Callable[[str], None], *, piped: bool) -> None:
        self._root, self._warn, self._piped = root, warn, piped
        self._folder = root / STATE_FOLDER / "local" / "live"
        self._held: tuple[Path, BaseFileLock] | None = None

    def recover(self) -> Recording | None:
        """Take over the newest draft that was left behind."""
        for path in self._left_behind():
            try:
                if self._take(path) and (recording := _CODEC.validate_json(path.read_bytes())).format == FORMAT:
                    return recording
            except (OSError, ValueError):
                self._warn(f"The unsaved steps in {path} cannot be read, and are left as they are.")
            self.release()
        return None

    def keep(self, recording: Recording) -> None:
        try:
            if recording.is_empty:
                self._discard()
                return
            if not self._held:
                (local_folder(self._root) / self._folder.name).mkdir(exist_ok=True)
                names = [_PIPED] * self._piped + [uuid.uuid4().hex]
                any(self._take(self._folder / f"{name}.json") for name in names)
            if self._held:
                write_atomically(self._held[0], _CODEC.dump_json(recording, indent=1))
        except OSError as error:
            self._warn(f"Unsaved steps will not survive a crash, since {self._folder} is closed: {error.strerror}.")

    def release(self) -> None:
        held, self._held = self._held, None
        if held:
            held[1].release()

    def _discard(self) -> None:
        if self._held:
            path = self._held[0]
            path.unlink(missing_ok=True)
            self.release()
            with contextlib.suppress(OSError):
                path.with_suffix(".lock").unlink()

    def _left_behind(self) -> list[Path]:
        with contextlib.suppress(OSError):
            return sorted(self._folder.glob("*.json"), key=lambda path: (path.stem == _PIPED, -path.stat().st_mtime))
        return []

    def _take(self, path: Path) -> bool:
        lock = FileLock(path.with_suffix(".lock"), blocking=False)
        with contextlib.suppress(TimeoutError):
            lock.acquire()
            self._held = path, lock
        return self._held is not None
