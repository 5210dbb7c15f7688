"""Changes to the user's files, gathered first and then written all or nothing."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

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


class Edits:
    """Values are plain text, in which `${name}` keeps its meaning. A change that cannot be made raises OpticsError
    and leaves the earlier ones as they were. After `commit`, load the project again."""

    def __init__(self, project: Project, keywords: Collection[str]) -> None:
        self.project = project
        self.keywords = frozenset(keywords)
        self._drafts: dict[str, FileDraft] = {}
        self._before: dict[str, bytes | None] = {}
        self._whole: dict[str, bytes | None] = {}
        # Each definition's file and rows. The rows are the project's own objects for as long as they last.
        self._defined: dict[tuple[ContentKind, str], tuple[str, list[Entry]]] = {}
        for name, case in project.cases.items():
            self._remember(ContentKind.TESTS, name, case.objectives)
        for name, module in project.modules.items():
            self._remember(ContentKind.MODULES, name, module.steps)
        for name, values in project.elements.items():
            self._remember(ContentKind.ELEMENTS, name, values)

    def add_value(self, element: str, text: str) -> None:
        """Put a value ahead of the element's others, where the first of them is written."""
        file, _ = self._definition(ContentKind.ELEMENTS, element)
        draft, value = self._draft(file), ElementValue(text)
        old = draft.editor.contents.elements[element]
        if meaning(old[0]) != meaning(value):
            draft.change(
                ContentKind.ELEMENTS, element, [value, *old], lambda editor: editor.prepend_value(element, value)
            )

    def add_element(self, name: str, *values: str) -> None:
        self._define(ContentKind.ELEMENTS, name, [ElementValue(text) for text in values])

    def replace_cell(self, step: Step, position: int, text: str) -> None:
        """Replace a whole cell, counted from 0, of one of the project's steps."""
        module, index = self._find(step)
        draft = self._draft(self._defined[ContentKind.MODULES, module][0])
        steps = list(draft.editor.contents.modules[module].steps)
        steps[index] = replace(steps[index], cells=plain_cells(steps[index]), escapes=False).with_cell(position, text)
        draft.change(
            ContentKind.MODULES, module, steps, lambda editor: editor.replace_cell(module, index, position, text)
        )

    def replace_steps(self, module: str, steps: Sequence[Step]) -> None:
        """Steps that the module already has keep their bytes."""
        self._arrange(ContentKind.MODULES, module, steps)

    def add_module(self, name: str, steps: Sequence[Step], *, beside: str | None = None) -> None:
        """`beside` names a module whose file is to hold the new one."""
        self._define(
            ContentKind.MODULES, name, steps, self._definition(ContentKind.MODULES, beside)[0] if beside else None
        )

    def set_test(self, name: str, objectives: Sequence[Objective]) -> None:
        """Add a test, or replace its rows."""
        if (ContentKind.TESTS, name) in self._defined:
            self._arrange(ContentKind.TESTS, name, objectives)
        else:
            self._define(ContentKind.TESTS, name, objectives)

    def point_row(self, test: str, index: int, module: str) -> None:
        """Have the test's row, counted from 0, run another module."""
        draft = self._draft(self._definition(ContentKind.TESTS, test)[0])
        rows = list(draft.editor.contents.cases[test].objectives)
        rows[index] = replace(rows[index], module=module)
        draft.change(ContentKind.TESTS, test, rows, lambda editor: editor.replace_module(test, index, module))

    def write(self, path: Path | str, data: bytes | str | None) -> None:
        """Write a whole file in the same transaction, or with None delete it. The path is within the project."""
        file = Path(os.path.relpath(self.project.root / path, self.project.root)).as_posix()
        if not journal.is_inside(file) or file in self.project.files or file in self._drafts:
            raise OpticsError(Code.BAD_PARAMETER, f"'{path}' is a suite file or lies outside the project.")
        self._before.setdefault(file, journal.current_bytes(self.project.root, file))
        self._whole[file] = data.encode() if isinstance(data, str) else data

    def changes(self) -> dict[str, bytes | None]:
        """The new bytes of each file that changes, by its path from the root."""
        new = {file: draft.data for file, draft in self._drafts.items()} | self._whole
        return {file: data for file, data in new.items() if data != self._before[file]}

    def commit(self) -> list[str]:
        """Write every file or none, and name them. Refuses if one has changed since it was loaded."""
        changes = [journal.FileChange(file, self._before[file], data) for file, data in self.changes().items()]
        if changes:
            journal.commit(self.project.root, changes)
        return [change.file for change in changes]

    def _remember(self, kind: ContentKind, name: str, entries: Sequence[Entry]) -> None:
        if entries and entries[0].source:
            self._defined[kind, name] = entries[0].source.file, list(entries)

    def _definition(self, kind: ContentKind, name: str) -> tuple[str, list[Entry]]:
        if (kind, name) not in self._defined:
            known = (other for other_kind, other in self._defined if other_kind is kind)
            raise OpticsError(Code.BAD_PARAMETER, f"unknown {kind.noun} '{name}'.{did_you_mean(name, known)}")
        return self._defined[kind, name]

    def _find(self, step: Step) -> tuple[str, int]:
        equal = [
            (entry is not step, name, index)
            for (_, name), (_, entries) in self._defined.items()
            for index, entry in enumerate(entries)
            if entry == step
        ]
        if not equal:
            raise OpticsError(Code.FAILED, "this step is no longer in its module.", step.source)
        return min(equal)[1:]

    def _draft(self, file: str) -> FileDraft:
        if file not in self._drafts:
            data = journal.current_bytes(self.project.root, file)
            if data is None or digest(data) != self.project.files[file].digest:
                raise journal.changed_meanwhile(file)
            self._drafts[file] = FileDraft(file, data, self.keywords, self.project.settings.encoding)
            self._before[file] = data
        return self._drafts[file]

    def _arrange(self, kind: ContentKind, name: str, entries: Sequence[Entry]) -> None:
        _require_rows(kind, name, entries)
        file, known = self._definition(kind, name)
        draft = self._draft(file)
        # A row whose cell was replaced since is no longer the object that the caller holds.
        pairs = zip(known, draft.editor.contents.entries(kind, name), strict=True)
        plan = plan_for([old if meaning(old) == meaning(now) else now for old, now in pairs], entries)
        draft.change(kind, name, entries, lambda editor: editor.arrange(kind, name, plan))
        self._defined[kind, name] = file, list(entries)

    def _define(self, kind: ContentKind, name: str, entries: Sequence[Entry], file: str | None = None) -> None:
        _require_rows(kind, name, entries)
        if (kind, name) in self._defined:
            message = (
                f"the {kind.noun} '{name}' is already defined in {self._defined[kind, name][0]}. Choose another name."
            )
            raise OpticsError(Code.BAD_PARAMETER, message)
        file = file or self._home_of(kind)
        draft = self._draft(file) if file else self._new_file(kind)
        draft.change(kind, name, entries, lambda editor: editor.define(kind, name, entries))
        self._drafts[draft.file.name] = draft
        self._before.setdefault(draft.file.name, None)
        self._defined[kind, name] = draft.file.name, list(entries)

    def _home_of(self, kind: ContentKind) -> str | None:
        """The file for a new definition: one that holds its kind, else a YAML suite's own file, else none yet."""
        kinds = {name: file.kinds for name, file in self.project.files.items() if file.kinds}
        kinds |= {name: frozenset(draft.editor.contents.kinds) for name, draft in self._drafts.items()}
        holders = [name for name in kinds if kind in kinds[name]]
        if not holders and all(name.lower().endswith(YAML_SUFFIXES) for name in kinds):
            holders = list(kinds)
        return min(holders, key=lambda name: (Path(name).stem != slug(kind.section), name), default=None)

    def _new_file(self, kind: ContentKind) -> FileDraft:
        names = (f"{slug(kind.section)}{f'_{number}' * (number > 1)}.csv" for number in count(1))
        name = next(name for name in names if not os.path.lexists(self.project.root / name))
        header = ",".join([kind.name_column, kind.value_column, *_NEW_FILE_COLUMNS.get(kind, [])])
        return FileDraft(name, f"{header}\n".encode(), self.keywords, self.project.settings.encoding)


def _require_rows(kind: ContentKind, name: str, entries: Sequence[Entry]) -> None:
    if not entries:
        raise OpticsError(Code.BAD_PARAMETER, f"the {kind.noun} '{name}' cannot be left empty.")
