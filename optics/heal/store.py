"""`.optics/memory/`: one small sorted file an element, so that branches merge and an unchanged app changes nothing."""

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
        self.saved: list[MemoryUpdate] = []  # Those of the last `save`, whether or not they changed anything.
        self._root = project_root
        self.folder = project_root / STATE_FOLDER / "memory"
        self._warn = warn
        self._stored: dict[ElementKey, ElementRecord] = {}
        self._updates: dict[ElementKey, MemoryUpdate] = {}
        self._mutex = threading.RLock()

    def stored(self, subject: ElementKey) -> ElementRecord:
        """As earlier runs left it."""
        with self._mutex:
            if subject not in self._stored:
                entry = self._read(self.folder / subject.file_name) or ElementRecord(FORMAT, subject)
                self._stored[subject] = entry.for_subject(subject)
            return self._stored[subject]

    def update(self, subject: ElementKey) -> MemoryUpdate:
        """What this run has learned so far."""
        return self._updates.get(subject) or MemoryUpdate(subject)

    def learn(self, updates: Iterable[MemoryUpdate]) -> None:
        with self._mutex:
            for update in updates:
                self._updates.setdefault(update.subject, MemoryUpdate(update.subject)).absorb(update)

    def updates(self) -> list[MemoryUpdate]:
        """Masked once more, since a later step can show that a text on the screen was a secret."""
        scrub = self._secrets.scrub
        return [
            replace(each, seen=scrub(each.seen), glimpsed=scrub(each.glimpsed), heals=scrub(each.heals))
            for each in self._updates.values()
        ]

    def entries(self) -> list[ElementRecord]:
        return [entry for path in sorted(self.folder.glob("*.json")) if (entry := self._read(path))]

    def save(self) -> None:
        """Merge the lessons into the files as they are now, since another run may have written meanwhile."""
        with self._mutex:
            self.saved = self.updates()
            news = [each for each in self.saved if self.stored(each.subject).after(each) != self.stored(each.subject)]
            self._updates.clear()
            self._stored.clear()
        if not news:
            return
        try:
            with self.locked():
                for update in news:
                    self._merge(update)
        except OSError as error:
            reason = error.strerror or "another run holds it"
            self._warn(f"What this run learned was not saved, because {self.folder} cannot be written: {reason}.")

    @contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import FileLock

        with FileLock(local_folder(self._root) / "memory.lock", timeout=_LOCK_SECONDS):
            yield

    def path_of(self, entry: ElementRecord) -> Path:
        return self.folder / entry.subject.file_name

    def _merge(self, update: MemoryUpdate) -> None:
        path = self.folder / update.subject.file_name
        try:
            entry = _parse(path.read_bytes())
        except FileNotFoundError:
            entry = ElementRecord(FORMAT, update.subject)
        except NewerFormat:
            return
        except ValueError:
            spares = (path.with_name(f"{path.name}.damaged{number or ''}") for number in count())
            path.rename(next(spare for spare in spares if not spare.exists()))
            entry = ElementRecord(FORMAT, update.subject)
        write_atomically(path, as_json(entry.after(update)))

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


def as_json(entry: ElementRecord) -> str:
    data = _codec().dump_python(replace(entry, format=FORMAT), mode="json", by_alias=True, exclude_defaults=True)
    return json.dumps(data, indent=1, ensure_ascii=False) + "\n"


def _parse(data: bytes, file: str = "The file") -> ElementRecord:
    plain = json.loads(data)
    refuse_newer_format(plain, FORMAT, file)
    return _codec().validate_python(plain)


@cache
def _codec() -> TypeAdapter[ElementRecord]:
    return TypeAdapter(ElementRecord)
