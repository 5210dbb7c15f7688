"""The format of `.optics/versions/`: one file for each test, with each of its versions written out in full."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from optics.errors import Code, OpticsError, Source
from optics.storage import STATE_FOLDER, refuse_newer_format

FORMAT = 1
FOLDER = f"{STATE_FOLDER}/versions"
USER = "user"


class VersionState(StrEnum):
    CURRENT = "current"
    DRAFT = "draft"
    PAST = "past"
    DECLINED = "declined"
    SUPERSEDED = "superseded"


@dataclass(frozen=True)
class CellReference:
    """Points to a cell of the user's files that may hold a secret. It stays valid as other steps come and go."""

    module: str  # Empty when no file holds the value any more.
    keyword: str = ""
    element: str = ""  # The step's element or variable. Empty to count every step with this keyword.
    position: int = 0  # Of the cell in its step.
    use: int = 0  # The step's index among the module's steps that have this keyword and element.


@dataclass(frozen=True)
class StoredStep:
    keyword: str
    cells: tuple[str | CellReference, ...] = ()
    instruction: str = ""


@dataclass(frozen=True)
class StoredRow:
    """An objective with its module's steps."""

    module: str
    objective: str = ""
    steps: tuple[StoredStep, ...] = ()


StoredTest = tuple[StoredRow, ...]


@dataclass
class Version:
    number: int
    state: VersionState
    author: str
    created: str
    base: int = 0  # The version that it was drafted from.
    replaced: int = 0  # The version that was current before it.
    auto_approved: bool = False
    reverted: bool = False
    cause: str = ""  # The failure that led to it.
    cautions: list[str] = field(default_factory=list)  # Each is a reason for a person to look.
    seal: str = ""  # The `digest` at the time Optics wrote this version. A mismatch shows an edit by hand.
    rows: StoredTest = ()  # The test's objectives.
    id: str = ""  # Of a draft: its `draft_id` when a run last showed it.

    @property
    def digest(self) -> str:
        contents = ascii((self.base, self.cautions, self.rows))
        return hashlib.sha256(contents.encode()).hexdigest()[:16]

    @property
    def is_intact(self) -> bool:
        return self.seal == self.digest


@dataclass
class VersionFile:
    format: int
    test: str
    versions: list[Version]

    def in_state(self, state: VersionState) -> Version | None:
        """Return the newest version that is in this state."""
        for version in reversed(self.versions):
            if version.state is state:
                return version
        return None

    def numbered(self, number: int) -> Version:
        for version in self.versions:
            if version.number == number:
                return version
        known = ", ".join(str(version.number) for version in self.versions)
        raise OpticsError(Code.BAD_PARAMETER, f"'{self.test}' has no version {number}. It has {known}.")

    def id_of(self, draft: Version) -> str:
        """An earlier release stored none."""
        return draft.id or draft_id(self.test, self.numbered(draft.base).rows, draft.rows)

    def make_current(self, version: Version) -> None:
        if before := self.in_state(VersionState.CURRENT):
            before.state = VersionState.PAST
            version.replaced = before.number
        version.state = VersionState.CURRENT

    def as_json(self) -> str:
        data = _codec().dump_python(self, mode="json", exclude_defaults=True)
        return json.dumps(data, indent=1, ensure_ascii=False) + "\n"


def draft_id(test: str, old: StoredTest, new: StoredTest) -> str:
    """Stands for exactly this change. A number does not, since each machine counts for itself."""
    return hashlib.sha256(ascii((test, old, new)).encode()).hexdigest()[:10]


def rows_as_data(rows: StoredTest) -> list[Any]:
    return list(TypeAdapter(StoredTest).dump_python(rows, mode="json", exclude_defaults=True))


def rows_from_data(data: list[Any]) -> StoredTest:
    """Raises ValueError for anything but what `rows_as_data` gives."""
    return TypeAdapter(StoredTest).validate_python(data)


def file_of(test: str) -> str:
    """Return the path of the test's version file, from the project's root."""
    words = re.findall(r"[a-z0-9]+", test.lower()[:48])
    # The digest keeps names apart on file systems that ignore case.
    digest = hashlib.sha256(test.encode(errors="replace")).hexdigest()[:8]
    stem = "-".join([*words, digest])
    return f"{FOLDER}/{stem}.json"


def stored_files(root: Path) -> list[str]:
    return [f"{FOLDER}/{path.name}" for path in sorted((root / FOLDER).glob("*.json"))]


def read_history(root: Path, file: str) -> VersionFile | None:
    try:
        data = json.loads((root / file).read_bytes())
        refuse_newer_format(data, FORMAT, file)
        return _codec().validate_python(data)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise OpticsError(Code.MISSING, f"the file cannot be read: {error.strerror}.", Source(file)) from None
    except ValueError:
        message = "the file is damaged, perhaps by a merge. Restore one side, or delete it to start the history anew."
        raise OpticsError(Code.UNPARSABLE, message, Source(file)) from None


@cache
def _codec() -> TypeAdapter[VersionFile]:
    return TypeAdapter(VersionFile)
