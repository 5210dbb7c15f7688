"""Changes to the user's files, gathered first and then written all or nothing."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from optics.errors import Code, OpticsError
from optics.project import journal
from optics.project.discovery import YAML_SUFFIXES
from optics.project.draft import FileDraft
from optics.project.encoding import digest
from optics.project.entries import Entry, meaning, plain_cells, plan_for
from optics.project.kinds import ContentKind
from optics.project.model import ElementValue, Objective, Project, Step
from optics.words import did_you_mean, slug

_NEW_FILE_COLUMNS = {ContentKind.MODULES: [f"param_{number}" for number in range(1, 6)]}


class _Definition(NamedTuple):
    """A test, a module or an element, and the file that defines it."""

    file: str
    entries: list[Entry]  # The same objects as in the project until an edit replaces them, so `_find` can use `is`.


class Edits:
    """A transaction of changes to a project. After `commit`, load the project again.

    Values are plain text, in which `${name}` keeps its meaning. A change that cannot be made raises OpticsError
    and leaves the earlier ones as they were.
    """

    def __init__(self, project: Project, keywords: Collection[str]) -> None:
        self.project = project
        self.keywords = frozenset(keywords)
        self._drafts: dict[str, FileDraft] = {}
        self._before: dict[str, bytes | None] = {}  # None for a file that did not exist.
        self._whole_files: dict[str, bytes | None] = {}  # From `write`. None deletes the file.
        self._defined: dict[tuple[ContentKind, str], _Definition] = {}
        for name, case in project.cases.items():
            self._remember(ContentKind.TESTS, name, case.objectives)
        for name, module in project.modules.items():
            self._remember(ContentKind.MODULES, name, module.steps)
        for name, values in project.elements.items():
            self._remember(ContentKind.ELEMENTS, name, values)

    def add_value(self, element: str, text: str) -> None:
        """Make this the element's first value. It is written just before the value that was first."""
        draft = self._draft(self._definition(ContentKind.ELEMENTS, element).file)
        value = ElementValue(text)
        old_values = draft.editor.contents.elements[element]
        if meaning(old_values[0]) == meaning(value):
            return
        expected = [value, *old_values]
        draft.change(ContentKind.ELEMENTS, element, expected, lambda editor: editor.prepend_value(element, value))

    def remove_value(self, element: str, text: str) -> bool:
        """False if the element has no such value, or no other."""
        kind = ContentKind.ELEMENTS
        draft = self._draft(self._definition(kind, element).file)
        values = draft.editor.contents.elements[element]
        index = next((at for at, value in enumerate(values) if meaning(value) == meaning(ElementValue(text))), None)
        if index is None or len(values) == 1:
            return False
        kept = [*values[:index], *values[index + 1 :]]
        draft.change(kind, element, kept, lambda editor: editor.remove_value(element, index))
        return True

    def add_element(self, name: str, *values: str) -> None:
        self._define(ContentKind.ELEMENTS, name, [ElementValue(text) for text in values])

    def replace_cell(self, step: Step, position: int, text: str) -> None:
        """Replace a whole cell, counted from 0, of one of the project's steps."""
        module, index = self._find(step)
        draft = self._draft(self._defined[ContentKind.MODULES, module].file)
        steps = list(draft.editor.contents.modules[module].steps)
        unescaped = replace(steps[index], cells=plain_cells(steps[index]), escapes=False)
        steps[index] = unescaped.with_cell(position, text)
        draft.change(
            ContentKind.MODULES, module, steps, lambda editor: editor.replace_cell(module, index, position, text)
        )

    def replace_steps(self, module: str, steps: Sequence[Step]) -> None:
        """Give the module these steps. The lines of steps that it already has are not rewritten."""
        self._arrange(ContentKind.MODULES, module, steps)

    def add_module(self, name: str, steps: Sequence[Step], *, beside: str | None = None) -> None:
        """Add a module. `beside` names a module whose file is to hold the new one."""
        file = None
        if beside:
            file = self._definition(ContentKind.MODULES, beside).file
        self._define(ContentKind.MODULES, name, steps, file)

    def set_test(self, name: str, objectives: Sequence[Objective]) -> None:
        """Add a test, or replace its rows."""
        if (ContentKind.TESTS, name) in self._defined:
            self._arrange(ContentKind.TESTS, name, objectives)
        else:
            self._define(ContentKind.TESTS, name, objectives)

    def point_row(self, test: str, index: int, module: str) -> None:
        """Have the test's row, counted from 0, run another module."""
        draft = self._draft(self._definition(ContentKind.TESTS, test).file)
        rows = list(draft.editor.contents.cases[test].objectives)
        rows[index] = replace(rows[index], module=module)
        draft.change(ContentKind.TESTS, test, rows, lambda editor: editor.replace_module(test, index, module))

    def write(self, path: Path | str, data: bytes | str | None) -> None:
        """Write a whole file in the same transaction, or with None delete it. The path is within the project."""
        file = Path(os.path.relpath(self.project.root / path, self.project.root)).as_posix()
        if not journal.is_inside(file) or file in self.project.files or file in self._drafts:
            raise OpticsError(Code.BAD_PARAMETER, f"'{path}' is a suite file or lies outside the project.")
        self._before.setdefault(file, journal.current_bytes(self.project.root, file))
        if isinstance(data, str):
            data = data.encode()
        self._whole_files[file] = data

    def changes(self) -> dict[str, bytes | None]:
        """The new bytes of each file that changes, by its path from the root."""
        new = {file: draft.data for file, draft in self._drafts.items()} | self._whole_files
        return {file: data for file, data in new.items() if data != self._before[file]}

    def suite_changes(self) -> list[journal.FileChange]:
        """The changes to the user's own files, without those to what Optics stores."""
        changes = [journal.FileChange(file, self._before[file], draft.data) for file, draft in self._drafts.items()]
        return [change for change in changes if change.after != change.before]

    def lines_of_changed_definitions(self, file: str) -> set[int]:
        """The lines, after the edits, on which the rows of the file's changed tests, modules and elements begin."""
        draft = self._drafts[file]
        entries = [entry for kind, name in draft.changed for entry in draft.editor.contents.entries(kind, name)]
        return {entry.source.line for entry in entries if entry.source}

    def seal(self) -> str:
        """A digest that is the same only for the same change to the same files."""
        return digest(ascii([(each.file, each.before, each.after) for each in self.suite_changes()]).encode())

    def commit(self, shown: str | None = None) -> list[str]:
        """Write every changed file or none, and return their paths. Raises if one has changed since it was loaded.

        `shown` is the `seal` of the edits that a person has seen. Any others are refused.
        """
        if shown is not None and self.changes() and shown != self.seal():
            raise OpticsError(Code.FAILED, "the change is no longer the one that was shown, so nothing was written.")
        changes = [journal.FileChange(file, self._before[file], data) for file, data in self.changes().items()]
        if changes:
            journal.commit(self.project.root, changes)
        return [change.file for change in changes]

    def _remember(self, kind: ContentKind, name: str, entries: Sequence[Entry]) -> None:
        if entries and entries[0].source:
            self._defined[kind, name] = _Definition(entries[0].source.file, list(entries))

    def _definition(self, kind: ContentKind, name: str) -> _Definition:
        if (kind, name) not in self._defined:
            known = (other for other_kind, other in self._defined if other_kind is kind)
            raise OpticsError(Code.BAD_PARAMETER, f"unknown {kind.noun} '{name}'.{did_you_mean(name, known)}")
        return self._defined[kind, name]

    def _find(self, step: Step) -> tuple[str, int]:
        """Return the step's module and its index there. A match by identity is preferred to a match by equality."""
        identical = []
        equal = []
        for (_, module), definition in self._defined.items():
            for index, entry in enumerate(definition.entries):
                if entry is step:
                    identical.append((module, index))
                elif entry == step:
                    equal.append((module, index))
        if not identical and not equal:
            raise OpticsError(Code.FAILED, "this step is no longer in its module.", step.source)
        return min(identical or equal)

    def _draft(self, file: str) -> FileDraft:
        if file not in self._drafts:
            data = journal.current_bytes(self.project.root, file)
            if data is None or digest(data) != self.project.files[file].digest:
                raise journal.changed_meanwhile(file)
            self._drafts[file] = FileDraft(file, data, self.keywords, self.project.settings.encoding)
            self._before[file] = data
        return self._drafts[file]

    def _arrange(self, kind: ContentKind, name: str, entries: Sequence[Entry]) -> None:
        """Replace the rows of an existing definition."""
        _require_rows(kind, name, entries)
        file, remembered_rows = self._definition(kind, name)
        draft = self._draft(file)
        old_rows = []
        for remembered, current in zip(remembered_rows, draft.editor.contents.entries(kind, name), strict=True):
            # The caller holds the remembered object, which is out of date if `replace_cell` has changed its row.
            is_unchanged = meaning(remembered) == meaning(current)
            old_rows.append(remembered if is_unchanged else current)
        plan = plan_for(old_rows, entries)
        draft.change(kind, name, entries, lambda editor: editor.arrange(kind, name, plan))
        self._defined[kind, name] = _Definition(file, list(entries))

    def _define(self, kind: ContentKind, name: str, entries: Sequence[Entry], file: str | None = None) -> None:
        _require_rows(kind, name, entries)
        if (kind, name) in self._defined:
            other_file = self._defined[kind, name].file
            message = f"the {kind.noun} '{name}' is already defined in {other_file}. Choose another name."
            raise OpticsError(Code.BAD_PARAMETER, message)
        file = file or self._file_for_new(kind)
        draft = self._draft(file) if file else self._new_file(kind)
        draft.change(kind, name, entries, lambda editor: editor.define(kind, name, entries))
        self._drafts[draft.file.name] = draft
        self._before.setdefault(draft.file.name, None)
        self._defined[kind, name] = _Definition(draft.file.name, list(entries))

    def _file_for_new(self, kind: ContentKind) -> str | None:
        """Return the file to add a definition to, or None when a new file is needed.

        That is a file which already holds this kind or, in a suite that is all YAML, any of its files.
        """
        kinds_by_file = self._kinds_by_file()
        candidates = [name for name, kinds in kinds_by_file.items() if kind in kinds]
        if not candidates and all(name.lower().endswith(YAML_SUFFIXES) for name in kinds_by_file):
            candidates = list(kinds_by_file)
        named_for_kind = [name for name in candidates if Path(name).stem == slug(kind.section)]
        return min(named_for_kind or candidates, default=None)

    def _kinds_by_file(self) -> dict[str, frozenset[ContentKind]]:
        """Return what each suite file holds, with the changes so far."""
        kinds_by_file = {name: file.kinds for name, file in self.project.files.items() if file.kinds}
        for name, draft in self._drafts.items():
            kinds_by_file[name] = frozenset(draft.editor.contents.kinds)
        return kinds_by_file

    def _new_file(self, kind: ContentKind) -> FileDraft:
        """Start a CSV file under the first free name of `modules.csv`, `modules_2.csv` and so on."""
        stem = slug(kind.section)
        name = f"{stem}.csv"
        number = 1
        while os.path.lexists(self.project.root / name):
            number += 1
            name = f"{stem}_{number}.csv"
        header = ",".join([kind.name_column, kind.value_column, *_NEW_FILE_COLUMNS.get(kind, [])])
        return FileDraft(name, f"{header}\n".encode(), self.keywords, self.project.settings.encoding)


def _require_rows(kind: ContentKind, name: str, entries: Sequence[Entry]) -> None:
    if not entries:
        raise OpticsError(Code.BAD_PARAMETER, f"the {kind.noun} '{name}' cannot be left empty.")
