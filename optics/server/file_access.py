"""Which of the host's files a client may name."""

import contextlib
import os
import re
from collections.abc import Iterable
from pathlib import Path

from optics.errors import Code, OpticsError
from optics.project.config import organization_file
from optics.project.discovery import CONFIG_NAMES, is_config
from optics.project.settings import Settings
from optics.words import shorten

# On Windows, even looking at such a path sends the user's credentials to the host that it names.
_NETWORK_PATH = re.compile(r"[\\/]{2}")
_USUAL_OUTPUT = Settings().execution_output_path


class FileAllowlist:
    """The served project, less what may hold its keys: hidden files, configs and the output of earlier runs."""

    def __init__(self, root: Path, closed: Iterable[Path] = ()) -> None:
        self.root = root.resolve()
        self._closed = {path.resolve() for path in (*closed, organization_file())} - {self.root}

    def admitted(self, written: str | Path, start: Path | None = None) -> Path | None:
        """The real path, with links followed. The answer says nothing of whether a file outside exists."""
        if _NETWORK_PATH.match(str(written)):
            return None
        with contextlib.suppress(OSError, ValueError, RuntimeError):
            path = ((start or self.root) / str(written).replace("\\", "/")).resolve()
            if path.is_relative_to(self.root) and not self._is_private(path):
                return path
        return None

    def path(self, written: str | Path, start: Path | None = None) -> Path:
        if path := self.admitted(written, start):
            return path
        rule = "A client may use the served project's files, except hidden ones, configs and reports."
        raise OpticsError(Code.BAD_PARAMETER, f"'{shorten(str(written), 200)}' is not served. {rule}")

    def file(self, written: str | Path, start: Path | None = None) -> Path:
        path = self.path(written, start)
        if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises for a name that is too long.
            message = f"there is no file '{shorten(str(written), 200)}'. Its path starts at the project's folder."
            raise OpticsError(Code.MISSING, message)
        return path

    def _is_private(self, path: Path) -> bool:
        is_hidden = any(part.startswith(".") or part == _USUAL_OUTPUT for part in path.relative_to(self.root).parts)
        is_closed = any(map(path.is_relative_to, self._closed))
        return is_hidden or is_closed or path.name.lower() in CONFIG_NAMES or is_config(path)
