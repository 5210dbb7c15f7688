"""Copies of the files that the person has uploaded. A page knows a file's name and content, but not its path."""

import base64
import contextlib
from collections.abc import Collection, Iterator
from itertools import count
from pathlib import Path, PurePosixPath

from optics.errors import Code, OpticsError
from optics.project.discovery import every_file
from optics.runner.download_names import safe_name

_FOLDER = "uploads"


class Uploads:
    def __init__(self, root: Path, output_folder: Path) -> None:
        self._root = root
        self._output_folder = output_folder
        self._copies: list[str] = []

    def path_for(self, name: str) -> str:
        """A path from the project that no other file has."""
        return next(path for path in _numbered(safe_name(name)) if not (self._root / path).exists())

    def keep(self, name: str, content_in_base64: str) -> str:
        """The path of this file in the project. It is copied there unless the project has it."""
        content = base64.b64decode(content_in_base64)
        for file in every_file(self._root, [self._output_folder], [], skip_projects=True):
            if file.name in (name, safe_name(name)) and file.is_file() and file.read_bytes() == content:
                return file.relative_to(self._root).as_posix()
        path = self.path_for(name)
        try:
            (self._root / path).parent.mkdir(parents=True, exist_ok=True)
            (self._root / path).write_bytes(content)
        except OSError as error:
            raise OpticsError(
                Code.FAILED, f"{path} cannot be written: {error.strerror}. Put the file there."
            ) from error
        self._copies.append(path)
        return path

    def remove_copies_except(self, used: Collection[str]) -> list[str]:
        """Return the copies that stay."""
        for path in (self._root / path for path in self._copies if path not in used):
            with contextlib.suppress(OSError):
                path.unlink()
                path.parent.rmdir()
        return [path for path in self._copies if path in used]


def _numbered(name: str) -> Iterator[str]:
    """The app may show or check the file's name, so another file of that name gets a folder of its own."""
    yield f"{_FOLDER}/{name}"
    for number in count(2):
        yield str(PurePosixPath(_FOLDER, str(number), name))
