"""`.optics/memory/`: a small sorted file per element, so that branches merge and an unchanged app causes no diff."""

import json
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path

from pydantic import TypeAdapter

from optics.heal.records import FORMAT, ElementKey, ElementRecord, MemoryUpdate
from optics.secrets import Secrets
from optics.storage import STATE_FOLDER, NewerFormat, local_folder, refuse_newer_format, write_atomically

_LOCK_SECONDS = 3


class MemoryStore:
    def __init__(self, project_root: Path, warn: Callable[[str], None], secrets: Secrets | None = None) -> None:
        self._secrets = secrets or Secrets()
        self.saved: list[MemoryUpdate] = []  # The updates of the last `save`, even those that changed no file.
        self._root = project_root
        self.folder = project_root / STATE_FOLDER / "memory"
        self._warn = warn
        self._stored: dict[ElementKey, ElementRecord] = {}
        self._updates: dict[ElementKey, MemoryUpdate] = {}
        self._mutex = threading.RLock()

    def stored(self, subject: ElementKey) -> ElementRecord:
        """The element's record as earlier runs left it."""
        with self._mutex:
            if subject not in self._stored:
                record = self._read(self.folder / subject.file_name) or ElementRecord(FORMAT, subject)
                self._stored[subject] = record.for_subject(subject)
            return self._stored[subject]

    def update(self, subject: ElementKey) -> MemoryUpdate:
        """What this run has learned so far."""
        return self._updates.get(subject) or MemoryUpdate(subject)

    def learn(self, updates: Iterable[MemoryUpdate]) -> None:
        with self._mutex:
            for update in updates:
                self._updates.setdefault(update.subject, MemoryUpdate(update.subject)).absorb(update)

    def updates(self) -> list[MemoryUpdate]:
        """All that this run has learned, masked again since a later step may have shown a text to be secret."""
        scrub = self._secrets.scrub
        return [
            replace(scrub(update), subject=update.subject, recovered=update.recovered)
            for update in self._updates.values()
        ]

    def records(self) -> list[ElementRecord]:
        records = map(self._read, sorted(self.folder.glob("*.json")))
        return [record for record in records if record]

    def save(self) -> None:
        """Merge the updates into the files as they are now, since another run may have written meanwhile."""
        with self._mutex:
            self.saved = self.updates()
            changes = [update for update in self.saved if self._changes_its_record(update)]
            self._updates.clear()
            self._stored.clear()
        if not changes:
            return
        try:
            with self.locked():
                for update in changes:
                    self._merge(update)
        except OSError as error:
            reason = error.strerror or "another run holds it"
            self._warn(f"What this run learned was not saved, because {self.folder} cannot be written: {reason}.")

    @contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import FileLock

        with FileLock(local_folder(self._root) / "memory.lock", timeout=_LOCK_SECONDS):
            yield

    def path_of(self, record: ElementRecord) -> Path:
        return self.folder / record.subject.file_name

    def _changes_its_record(self, update: MemoryUpdate) -> bool:
        record = self.stored(update.subject)
        return record.after(update) != record

    def _merge(self, update: MemoryUpdate) -> None:
        path = self.folder / update.subject.file_name
        try:
            record = _parse(path.read_bytes(), path.name)
        except FileNotFoundError:
            record = ElementRecord(FORMAT, update.subject)
        except NewerFormat:
            return
        except ValueError:
            spares = (path.with_name(f"{path.name}.damaged{number or ''}") for number in count())
            path.rename(next(spare for spare in spares if not spare.exists()))
            record = ElementRecord(FORMAT, update.subject)
        write_atomically(path, as_json(record.after(update)))

    def _read(self, path: Path) -> ElementRecord | None:
        name = path.relative_to(self._root).as_posix()
        try:
            return _parse(path.read_bytes(), name)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            self._warn(f"{name} cannot be read: {error.strerror}. Its element runs without memory.")
        except NewerFormat as newer:
            self._warn(newer.message)
        except ValueError:
            self._warn(f"{name} is damaged, perhaps by a merge. It is kept as .damaged once its element is seen again.")
        return None


def as_json(record: ElementRecord) -> str:
    data = _codec().dump_python(replace(record, format=FORMAT), mode="json", by_alias=True, exclude_defaults=True)
    return json.dumps(data, indent=1, ensure_ascii=False) + "\n"


def _parse(data: bytes, file: str) -> ElementRecord:
    plain = json.loads(data)
    refuse_newer_format(plain, FORMAT, file)
    return _codec().validate_python(plain)


@cache
def _codec() -> TypeAdapter[ElementRecord]:
    return TypeAdapter(ElementRecord)
