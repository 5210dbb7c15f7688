"""Writing files so that a crash or a full disk never leaves half of one."""

import itertools
import os
import shutil
import uuid
from pathlib import Path

STATE_FOLDER = ".optics"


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


def local_folder(project_root: Path) -> Path:
    """The place for what belongs to one machine, such as locks and history. It keeps itself out of git."""
    folder = project_root / STATE_FOLDER / "local"
    folder.mkdir(parents=True, exist_ok=True)
    ignore = folder / ".gitignore"
    if not ignore.exists():
        ignore.write_text("*\n", encoding="utf-8")
    return folder
