"""The folder outside the tree that holds installs, builds and what the oracles found."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

CACHE = Path(os.environ.get("OPTICS_UPGRADES_CACHE") or user_cache_path("optics-upgrades"))


def cached(name: str, key: str, fill: Callable[[Path], object]) -> Path:
    """A folder that is filled once for each key. It is filled in place, because a venv cannot be moved."""
    folder = CACHE / f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:12]}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not (folder / ".complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(folder)
            (folder / ".complete").touch()
    return folder


def digest(paths: Iterable[Path]) -> str:
    """A key for the content of files, and of the files in folders."""
    files = [file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    contents = [file.read_bytes() for file in files if file.is_file() and "__pycache__" not in file.parts]
    return hashlib.sha256(b"\0".join(contents)).hexdigest()
