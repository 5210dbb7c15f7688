"""The lines of the suite's files as they were typed, with the quotes and comments that a loaded step has lost."""

import re

from optics.errors import OpticsError, Source
from optics.project.encoding import Decoder, composed
from optics.project.model import Project


class Lines:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._files: dict[str, list[str]] = {}

    def at(self, source: Source | None) -> str:
        """The line that a step was written on. Empty for a step that is in no file."""
        if source is None:
            return ""
        if source.file not in self._files:
            self._files[source.file] = self._read(source.file)
        lines = self._files[source.file]
        if 0 < source.line <= len(lines):
            return lines[source.line - 1]
        return ""

    def _read(self, file: str) -> list[str]:
        try:
            text = Decoder(self._project.settings.encoding).read(self._project.root / file, file)
        except OpticsError:
            return []
        return re.split(r"\r\n|\r|\n", composed(text))
