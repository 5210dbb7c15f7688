"""One suite file while it is being changed. Every change is read back before it is accepted."""

import contextlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from optics.errors import Code, OpticsError, Source
from optics.project.contents import Contents
from optics.project.csv_editor import CsvEditor
from optics.project.csv_suite import CsvSuite, find_header
from optics.project.discovery import CSV_SUFFIXES
from optics.project.encoding import Decoder, TextFile
from optics.project.entries import Entry, line_end, meaning
from optics.project.kinds import ContentKind
from optics.project.yaml_editor import YamlEditor
from optics.project.yaml_suite import YamlSuite

Editor = CsvEditor | YamlEditor


class FileDraft:
    def __init__(self, name: str, data: bytes, keywords: Collection[str], encoding: str | None) -> None:
        self.data = data
        self.changed: set[tuple[ContentKind, str]] = set()
        self.keywords = keywords
        self.decoder = Decoder(encoding)
        self.file = self.decoder.decode(data, name)
        # Code pages such as cp932 have two ways to write some characters.
        if self.file.text and self.file.encode() != data:
            message = f"writing this file as {self.file.encoding} would change other rows. Save it as UTF-8."
            raise OpticsError(Code.UNPARSABLE, message, Source(name))
        # Editors work on whole lines, so a missing last line end is added for them, and removed again on writing.
        self.added_line_end = ""
        if not self.file.text.endswith(("\n", "\r")):
            self.added_line_end = line_end(self.file.text)
        self.editor = self._editor(self.file)
        if errors := self.editor.contents.errors:
            first = errors[0]
            raise OpticsError(first.code, f"fix this before the file is changed: {first.message}", first.source)

    def change(self, kind: ContentKind, name: str, expected: Sequence[Entry], edit: Callable[[Editor], str]) -> None:
        """Make the edit, if afterwards this one definition holds `expected` and nothing else has changed."""
        wanted = _meanings(self.editor.contents)
        wanted[kind, name] = list(map(meaning, expected))
        text = edit(self.editor).removesuffix(self.added_line_end)
        data = self._encoded(text)
        try:
            editor = self._editor(self.decoder.decode(data, self.file.name))
        except OpticsError:
            editor = None
        if editor is None or editor.contents.errors or _meanings(editor.contents) != wanted:
            in_yaml = isinstance(self.editor, YamlEditor)
            cause = "is shared through a YAML alias" if in_yaml else "has spaces at its ends"
            message = (
                f"the {kind.noun} '{name}' would not read back as it was meant, as happens when a value {cause}. "
                "Make this change by hand."
            )
            raise OpticsError(Code.FAILED, message, Source(self.file.name))
        self.data = data
        self.editor = editor
        self.changed.add((kind, name))

    def _encoded(self, text: str) -> bytes:
        # A plain ASCII file fits most encodings, so use the project's `encoding` setting if it can hold the new text.
        project_encoding = self.decoder.encoding
        with contextlib.suppress(UnicodeEncodeError):
            if project_encoding and self.file.text.encode(project_encoding) == self.file.encode():
                return text.encode(project_encoding)
        return replace(self.file, text=text).encode()

    def _editor(self, file: TextFile) -> Editor:
        text = file.text + self.added_line_end
        if PurePosixPath(file.name).suffix.lower() not in CSV_SUFFIXES:
            return YamlEditor(YamlSuite(file.name, text, self.keywords, is_config=True))
        header = find_header(text)
        if header is None:
            raise OpticsError(Code.UNPARSABLE, "this file has no suite header.", Source(file.name))
        return CsvEditor(CsvSuite(file.name, text, header))


def _meanings(contents: Contents) -> dict[object, object]:
    """Return all that the file defines, without line numbers, to compare it before and after an edit."""
    names_by_kind: dict[ContentKind, Collection[str]] = {
        ContentKind.TESTS: contents.cases,
        ContentKind.MODULES: contents.modules,
        ContentKind.ELEMENTS: contents.elements,
    }
    found: dict[object, object] = {
        "apis": [replace(call, source=None) for call in contents.apis.values()],
        "tags": {name: set(test.tags) for name, test in contents.cases.items() if test.tags},
        "data": {name: test.data.path for name, test in contents.cases.items() if test.data},
        "error screens": [replace(screen, source=None) for screen in contents.error_screens],
    }
    for kind, names in names_by_kind.items():
        for name in names:
            found[kind, name] = list(map(meaning, contents.entries(kind, name)))
    return found
