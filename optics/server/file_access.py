"""The allowlist of the host's files that a client may name."""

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

# A UNC path, such as `\\host\share`. On Windows, even looking at one sends the user's credentials to that host.
_NETWORK_PATH = re.compile(r"[\\/]{2}")
_USUAL_OUTPUT = Settings().execution_output_path


class FileAllowlist:
    """Allows the served project's files, except what may hold its keys: hidden files, configs and runs' output."""

    def __init__(self, root: Path, excluded: Iterable[Path] = ()) -> None:
        self.root = root.resolve()
        self._excluded = {path.resolve() for path in (*excluded, organization_file())} - {self.root}

    def allowed_path(self, written: str | Path, start: Path | None = None) -> Path | None:
        """Return the real path, with links followed, or None if it is not allowed.

        The answer does not reveal whether a file outside the project exists.
        """
        if _NETWORK_PATH.match(str(written)):
            return None
        with contextlib.suppress(OSError, ValueError, RuntimeError):
            folder = start or self.root
            path = (folder / str(written).replace("\\", "/")).resolve()
            if path.is_relative_to(self.root) and not self._is_private(path):
                return path
        return None

    def path(self, written: str | Path, start: Path | None = None) -> Path:
        """Return the real path. Raises if it is not allowed."""
        if path := self.allowed_path(written, start):
            return path
        rule = "A client may use the served project's files, except hidden ones, configs and reports."
        raise OpticsError(Code.BAD_PARAMETER, f"'{shorten(str(written), 200)}' is not served. {rule}")

    def file(self, written: str | Path, start: Path | None = None) -> Path:
        """Return the real path. Raises unless it is an allowed file that exists."""
        path = self.path(written, start)
        if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises for a name that is too long.
            message = f"there is no file '{shorten(str(written), 200)}'. Its path starts at the project's folder."
            raise OpticsError(Code.MISSING, message)
        return path

    def _is_private(self, path: Path) -> bool:
        is_hidden = any(part.startswith(".") or part == _USUAL_OUTPUT for part in path.relative_to(self.root).parts)
        is_excluded = any(map(path.is_relative_to, self._excluded))
        return is_hidden or is_excluded or path.name.lower() in CONFIG_NAMES or is_config(path)
