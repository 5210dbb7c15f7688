"""Writing files so that a crash or a full disk never leaves one half written, and refusing newer file formats."""

import itertools
import os
import shutil
import uuid
from pathlib import Path
from urllib.parse import quote

from optics.errors import Code, OpticsError
from optics.words import slug

STATE_FOLDER = ".optics"


class NewerFormat(OpticsError):
    """A later release wrote the file, which must be left as it is."""


def refuse_newer_format(stored: object, known_format: int, file: Path | str) -> None:
    """Raise NewerFormat if the "format" number in `stored`, the file's parsed content, is above `known_format`."""
    found = stored.get("format") if isinstance(stored, dict) else None
    if isinstance(found, int) and found > known_format:
        cause = f"{file} was written by a newer Optics: it has format {found}, and this Optics reads {known_format}."
        raise NewerFormat(Code.UNPARSABLE, f"{cause} It is left alone. Upgrade Optics to use it.")


def write_atomically(path: Path, data: bytes | str) -> None:
    """Replace the file in one step, keeping its permissions and any link that points to it."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(data.encode(errors="replace") if isinstance(data, str) else data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def set_aside(path: Path) -> Path:
    """Rename the file to the first of NAME.bak, NAME.bak1... that is free."""
    names = (path.with_name(f"{path.name}.bak{number or ''}") for number in itertools.count())
    return path.rename(next(name for name in names if not os.path.lexists(name)))


def environment_folder(project_root: Path, environment: str) -> Path:
    """Where an environment's history and the monitor's state are. With no environment, that is the local folder."""
    local = project_root / STATE_FOLDER / "local"
    if not environment:
        return local
    return local / "environments" / quote(slug(environment), safe="").replace(".", "%2E")


def local_folder(project_root: Path) -> Path:
    """Create and return the git-ignored folder for files that belong to one machine, such as locks and history."""
    folder = project_root / STATE_FOLDER / "local"
    folder.mkdir(parents=True, exist_ok=True)
    ignore = folder / ".gitignore"
    if not ignore.exists():
        ignore.write_text("*\n", encoding="utf-8")
    return folder
