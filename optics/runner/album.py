"""The pictures and captures that a run keeps in its output folder."""

import contextlib
import re
import uuid
from collections.abc import Callable
from pathlib import Path

FOLDERS = ("screenshots", "captures")
_OUR_FILE = re.compile(r"[\w-]*-[0-9a-f]{8}\.(png|txt)")


class Album:
    def __init__(self, output_folder: Path, warn: Callable[[str], None]) -> None:
        self._output_folder = output_folder
        self._warn = warn

    def keep(self, folder: str, label: str, suffix: str, data: bytes) -> str | None:
        """The file's path from the output folder, or None when it could not be written."""
        stem = "-".join(re.findall(r"[a-z0-9]+", label.lower()))[:60]
        name = f"{folder}/{stem}-{uuid.uuid4().hex[:8]}{suffix}"
        try:
            (self._output_folder / folder).mkdir(parents=True, exist_ok=True)
            (self._output_folder / name).write_bytes(data)
        except OSError as error:
            self._warn(f"Cannot write into {self._output_folder / folder}: {error.strerror}.")
            return None
        return name

    def clear(self) -> None:
        """Remove an earlier run's files. The folder may be the user's own, so only names that we give are touched."""
        for folder in FOLDERS:
            for file in (self._output_folder / folder).glob("*"):
                if _OUR_FILE.fullmatch(file.name):
                    with contextlib.suppress(OSError):
                        file.unlink()
