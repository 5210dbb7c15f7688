"""Tests, modules, elements and error screens from CSV."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from optics.errors import Problem, Source
from optics.project.conflicts import CONFLICT, conflict_line, is_marker
from optics.project.contents import Contents
from optics.project.csv_table import HEADER_LINES, CsvRow, cells_of, lines_of, rows_of, separators_of, width_fault
from optics.project.formulas import unguarded
from optics.project.kinds import ContentKind, key_of, misspelling_of
from optics.project.model import Case, ElementValue, ErrorScreen, Module, Objective, Step
from optics.words import slug

_PARAMETER = re.compile(r"param(?:eter)?s?(\d{0,4})")
_OPTIONAL_COLUMNS = {ContentKind.TESTS: ("objective",), ContentKind.MODULES: ("instruction",)}
_ERROR_SCREEN_COLUMNS = ("description", "severity")
_LOCATOR = re.compile(r"\(*\.?/|(?:xpath|css|role)=|.*?\w[(\[]")
_NAME_THEN_SEPARATOR = re.compile(r"(.+?)\s*[,;\t]")


@dataclass
class Header:
    row: CsvRow
    separator: str

    @cached_property
    def keys(self) -> list[str]:
        return [key_of(cell) for cell in self.row.cells]

    @cached_property
    def kinds(self) -> list[ContentKind]:
        return [kind for kind in ContentKind if self.column(kind.name_column) is not None and self.values(kind)]

    @cached_property
    def parameters(self) -> list[int]:
        numbered = ((_PARAMETER.fullmatch(key), index) for index, key in enumerate(self.keys))
        return [index for _, index in sorted((int(match[1] or 0), index) for match, index in numbered if match)]

    def column(self, title: str) -> int | None:
        return self.keys.index(key_of(title)) if key_of(title) in self.keys else None

    def values(self, kind: ContentKind) -> list[int]:
        wanted = key_of(kind.value_column)
        exact = [index for index, key in enumerate(self.keys) if key == wanted]
        further = [index for index, key in enumerate(self.keys) if key != wanted and key.startswith(wanted)]
        return exact + further if kind is ContentKind.ELEMENTS else exact


def _header_candidates(text: str) -> list[Header]:
    return [
        Header(CsvRow(number, cells_of(line, separator), 0, 0), separator)
        for number, line in enumerate(lines_of(text[:65536])[:HEADER_LINES], 1)
        for separator in separators_of(text)
        if separator in line
    ]


def find_header(text: str) -> Header | None:
    return next((header for header in _header_candidates(text) if header.kinds), None)


def near_miss(text: str, file: str) -> Problem | None:
    """A warning for a file that has no suite header, but looks as if it was meant to."""
    faults = (
        (header.row.line, _header_fault(header, kind))
        for header in _header_candidates(text)[:10]
        for kind in ContentKind
    )
    for line, fault in faults:
        if fault:
            return Problem(f"this file is ignored: {fault}", Source(file, line), warning=True)
    for kind in ContentKind:
        if kind.section and key_of(PurePosixPath(file).stem).endswith(key_of(kind.section)) and text.strip():
            fault = f"it has no header with the columns {kind.name_column} and {kind.value_column}."
            return Problem(f"this file is ignored: {fault}", Source(file, 1), warning=True)
    return None


def _header_fault(header: Header, kind: ContentKind) -> str:
    needed = (kind.name_column, kind.value_column)
    meant = {misspelling_of(cell, needed): cell for cell in reversed(header.row.cells[:50])}
    slips = [title for title in needed if title in meant and header.column(title) is None]
    if slips and all(title in meant for title in needed):
        return f"unknown column '{meant[slips[0]]}'. Did you mean '{slips[0]}'?"
    # Data files have columns such as `test_case` too, but hardly `test_step`.
    if header.column(kind.value_column) is not None:
        return f"it has the column {kind.value_column} but no {kind.name_column}."
    return ""


def cell_at(row: CsvRow, column: int | None) -> str:
    return unguarded(row.cells[column]) if column is not None and column < len(row.cells) else ""


class CsvSuite:
    def __init__(self, file: str, text: str, layout: Header) -> None:
        self.text = text
        header_row, *rows = rows_of(lines_of(text), layout.separator, layout.row.line - 1)
        self.header = Header(header_row, layout.separator)
        self.contents = Contents(file, set(self.header.kinds))
        self.rows = {row.line: row for row in rows if row.fault or not self._is_filler(row)}
        if conflict := conflict_line(text):
            self.contents.error(conflict, CONFLICT)
            self.rows = {line: row for line, row in self.rows.items() if not is_marker(cell_at(row, 0))}
        self._used = {*self.header.parameters, *(at for kind in self.header.kinds for at in self._columns(kind))}
        if ContentKind.ERROR_SCREENS in self.header.kinds:
            self._used |= set(map(self.header.column, _ERROR_SCREEN_COLUMNS))
        self._check_header()
        self._faulty: set[int] = set()
        for row in (header_row, *self.rows.values()):
            self._check_shape(row)
        for kind in self.header.kinds:
            self._read(kind)

    def _is_filler(self, row: CsvRow) -> bool:
        """Whether the row is empty, a comment, or the header over again."""
        if len(row.cells) <= 1:
            return row.empty or row.cells[0].startswith("#")
        keys = self.header.keys
        return len(row.cells) == len(keys) and all(
            key_of(cell) == key for cell, key in zip(row.cells, keys, strict=True)
        )

    def _check_header(self) -> None:
        header, line = self.header, self.header.row.line
        for kind in header.kinds:
            for title in (kind.name_column, kind.value_column):
                if header.keys.count(key_of(title)) > 1 and title != ContentKind.ELEMENTS.value_column:
                    self.contents.error(line, f"two columns are named '{title}'. Rename or remove one.")
        for column, title in enumerate(header.row.cells):
            if column not in self._used and any(cell_at(row, column) for row in self.rows.values()):
                self._check_unused_column(column, title)

    def _check_shape(self, row: CsvRow) -> None:
        """No message quotes a cell: it may be the end of a password that holds the separator."""
        header = self.header
        surplus = width_fault(row, header.row, header.separator)
        if row.fault or (surplus and len(header.keys) - 1 in self._used):
            self.contents.error(row.line, row.fault or surplus)
            self._faulty.add(row.line)
        elif surplus:
            self.contents.warn(row.line, f"the cells after the last column are ignored: {surplus}")

    def _check_unused_column(self, column: int, title: str) -> None:
        kinds, line = self.header.kinds, self.header.row.line
        letters, number = re.sub(r"\d", "", title), re.sub(r"\D", "", title)
        optional = [name for kind in kinds for name in _OPTIONAL_COLUMNS.get(kind, ())]
        optional += [ContentKind.ELEMENTS.value_column] * (ContentKind.ELEMENTS in kinds)
        if ContentKind.MODULES in kinds and misspelling_of(letters, ("param", "parameter", "arg", "argument")):
            self.contents.error(line, f"unknown column '{title}'. Did you mean 'param_{number or 1}'?")
        elif meant := misspelling_of(letters, optional):
            self.contents.warn(line, f"the column '{title}' is ignored. Did you mean '{meant}'?")
        elif not title and any(self.header.keys[:column]):
            self.contents.warn(line, f"column {column + 1} has no name, so its cells are ignored. Name it.")

    def _columns(self, kind: ContentKind) -> list[int | None]:
        titles = (kind.name_column, *_OPTIONAL_COLUMNS.get(kind, ()))
        return [*map(self.header.column, titles), *self._value_columns(kind)]

    def _value_columns(self, kind: ContentKind) -> list[int]:
        return self.header.values(kind) + (self.header.parameters if kind is ContentKind.MODULES else [])

    def _read(self, kind: ContentKind) -> None:
        name_column, *other_columns = self._columns(kind)
        value_columns = self._value_columns(kind)
        extra_titles = _OPTIONAL_COLUMNS.get(kind, _ERROR_SCREEN_COLUMNS)
        extra_columns = [self.header.column(title) for title in extra_titles]
        bare: list[tuple[CsvRow, str]] = []
        names: dict[str, int] = {}
        for row in self.rows.values():
            name = cell_at(row, name_column)
            if not any(cell_at(row, column) for column in other_columns):
                bare += [(row, name)] * bool(name)
            elif not name:
                message = f"this row has no {kind.name_column}. Write the {kind.noun}'s name on each of its rows."
                self.contents.error(row.line, message)
            else:
                names.setdefault(name, row.line)
                self._check_cells(row, name, value_columns)
                values = [cell_at(row, column) for column in value_columns]
                extras = [cell_at(row, column) for column in extra_columns]
                self._add(kind, name, values, extras, Source(self.contents.file, row.line))
        for row, name in bare:
            self._report_bare(kind, row, name, names)
        if kind in (ContentKind.TESTS, ContentKind.MODULES):
            self._report_respellings(kind, names)

    def _report_respellings(self, kind: ContentKind, names: dict[str, int]) -> None:
        """A slip in one row's name takes that row out of its test or module."""
        spellings: dict[str, str] = {}
        for name, line in names.items():
            if (first := spellings.setdefault(slug(name).rstrip("."), name)) != name:
                message = f"'{name}' is a different {kind.noun} from '{first}' on line {names[first]}."
                self.contents.warn(line, f"{message} If they are one, spell them alike.")

    def _add(self, kind: ContentKind, name: str, values: list[str], extras: list[str], source: Source) -> None:
        contents = self.contents
        if kind is ContentKind.TESTS:
            # An objective that has no module yet lends its text as the module's name.
            objective = Objective(values[0] or extras[0], extras[0], source)
            contents.cases.setdefault(name, Case(name, [], source)).objectives.append(objective)
        elif kind is ContentKind.MODULES:
            if not values[0]:
                contents.error(source.line, "this row has no module_step. Write its keyword there.")
            while len(values) > 1 and not values[-1]:
                values.pop()
            step = Step(values[0], tuple(values[1:]), source, extras[0], escapes=True)
            contents.modules.setdefault(name, Module(name, [], source)).steps.append(step)
        elif kind is ContentKind.ELEMENTS:
            contents.elements.setdefault(name, []).extend(ElementValue(text, source, True) for text in values if text)
        else:
            contents.error_screens.append(ErrorScreen(name, values[0], extras[0], extras[1], source))

    def _check_cells(self, row: CsvRow, name: str, columns: list[int]) -> None:
        """Catch the slips of quoting that still leave a row of the right width."""
        separator = self.header.separator
        if row.line in self._faulty:
            return
        for column in columns:
            cell = cell_at(row, column)
            if f"\n{name}{separator}" in cell:
                self.contents.error(row.line, "a quote opened here swallows the rows below. Close it on this row.")
            elif _open_brackets(cell) > 0 and _LOCATOR.match(cell) and self._closes_later(row, column):
                message = f"a {separator!r} inside brackets splits a cell in two. Put that cell in double quotes."
                self.contents.error(row.line, message)
                return

    def _closes_later(self, row: CsvRow, column: int) -> bool:
        return any(_open_brackets(cell) < 0 for cell in row.cells[column + 1 :])

    def _report_bare(self, kind: ContentKind, row: CsvRow, name: str, names: dict[str, int]) -> None:
        """A row with a name and nothing else is a heading or a note, unless it is a whole row in one cell."""
        start = _NAME_THEN_SEPARATOR.match(name)
        if row.fault:
            return
        if start and (start[1] in names or not names):
            message = (
                f"this whole row is one cell. Separate its cells with {self.header.separator!r}, as the header does."
            )
            self.contents.error(row.line, message)
        else:
            self.contents.warn(row.line, f"this row has no {kind.value_column}, so it is ignored.")


def _open_brackets(cell: str) -> int:
    return cell.count("(") + cell.count("[") - cell.count(")") - cell.count("]")
