"""What to suggest for a file that a project names and does not have."""

import os
from pathlib import Path

from optics.words import did_you_mean

WRITE_FROM_ROOT = " Write its path from the project's folder."


def files_in(folder: Path) -> list[str]:
    """Their names. A folder that is missing or cannot be read has none."""
    _, _, files = next(os.walk(folder), ("", [], []))
    return files


def fix_for_missing(path: Path, suffix: str = "") -> str:
    """A sentence to append to the error. Only a file with this suffix is suggested."""
    candidates = (name for name in files_in(path.parent) if name.endswith(suffix))
    return did_you_mean(path.name, candidates) or WRITE_FROM_ROOT
