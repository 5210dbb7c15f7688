"""Reading tests, modules, elements and error screens from a CSV file."""

import re
from collections.abc import Collection, Sequence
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
TEST_OPTIONS = ("tags", "data")
_OPTIONAL_COLUMNS = {ContentKind.TESTS: ("objective", *TEST_OPTIONS), ContentKind.MODULES: ("instruction",)}
_ERROR_SCREEN_COLUMNS = ("description", "severity")
_LOCATOR = re.compile(r"\(*\.?/|(?:xpath|css|role)=|.*?\w[(\[]")
_DATA_FILE = re.compile(r"\S+\.(csv|json|xlsx)", re.IGNORECASE)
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
        """The kinds of content for which there is both a name column and a value column."""
        return [kind for kind in ContentKind if self.column(kind.name_column) is not None and self.values(kind)]

    @cached_property
    def parameters(self) -> list[int]:
        """The indexes of the `param_N` columns, in the order of N."""
        numbered = []
        for column, key in enumerate(self.keys):
            if match := _PARAMETER.fullmatch(key):
                numbered.append((int(match[1] or 0), column))
        return [column for _, column in sorted(numbered)]

    def column(self, title: str) -> int | None:
        key = key_of(title)
        return self.keys.index(key) if key in self.keys else None

    def values(self, kind: ContentKind) -> list[int]:
        """Return the indexes of the kind's value columns. Elements may have more, such as `Element_ID_2`."""
        wanted = key_of(kind.value_column)
        columns = [index for index, key in enumerate(self.keys) if key == wanted]
        if kind is ContentKind.ELEMENTS:
            columns += [index for index, key in enumerate(self.keys) if key != wanted and key.startswith(wanted)]
        return columns


def _header_candidates(text: str) -> list[Header]:
    """Return each of the first lines as a header, once for each separator that it holds."""
    first_lines = lines_of(text[:65536])[:HEADER_LINES]
    separators = separators_of(text)
    candidates = []
    for number, line in enumerate(first_lines, 1):
        for separator in separators:
            if separator in line:
                row = CsvRow(number, cells_of(line, separator), 0, 0)
                candidates.append(Header(row, separator))
    return candidates


def find_header(text: str) -> Header | None:
    return next((header for header in _header_candidates(text) if header.kinds), None)


def near_miss(text: str, file: str) -> Problem | None:
    """Return a warning if a file that has no suite header looks as if it was meant to have one."""
    for header in _header_candidates(text)[:10]:
        for kind in ContentKind:
            if fault := _header_fault(header, kind):
                return Problem(f"this file is ignored: {fault}", Source(file, header.row.line), warning=True)
    stem = key_of(PurePosixPath(file).stem)
    for kind in ContentKind:
        is_named_for_kind = kind.section and stem.endswith(key_of(kind.section))
        if is_named_for_kind and text.strip():
            fault = f"it has no header with the columns {kind.name_column} and {kind.value_column}."
            return Problem(f"this file is ignored: {fault}", Source(file, 1), warning=True)
    return None


def _header_fault(header: Header, kind: ContentKind) -> str:
    """Return the mistake in a row that is nearly a header of this kind, or "" if the row resembles no such header."""
    needed = (kind.name_column, kind.value_column)
    # In reverse, so that each title gets the first cell that resembles it.
    cell_by_title = {misspelling_of(cell, needed): cell for cell in reversed(header.row.cells[:50])}
    if all(title in cell_by_title for title in needed):
        for title in needed:
            if header.column(title) is None:
                return f"unknown column '{cell_by_title[title]}'. Did you mean '{title}'?"
    # Only the value column is a sign of a suite: data files have columns such as `test_case`, but hardly `test_step`.
    if header.column(kind.value_column) is not None:
        return f"it has the column {kind.value_column} but no {kind.name_column}."
    return ""


def cell_at(row: CsvRow, column: int | None) -> str:
    """Return the cell's text, or "" if the header or the row has no such column."""
    if column is None or column >= len(row.cells):
        return ""
    return unguarded(row.cells[column])


def _cells_at(row: CsvRow, columns: Sequence[int | None]) -> list[str]:
    return [cell_at(row, column) for column in columns]


class CsvSuite:
    """Parses the file into `contents`, which also collects its errors and warnings."""

    def __init__(self, file: str, text: str, layout: Header) -> None:
        self.text = text
        header_row, *rows = rows_of(lines_of(text), layout.separator, layout.row.line - 1)
        self.header = Header(header_row, layout.separator)
        self.contents = Contents(file, set(self.header.kinds))
        self.rows = {row.line: row for row in rows if row.fault or not self._is_filler(row)}
        self._drop_conflict_markers()
        self._used_columns = self._find_used_columns()
        self._check_header()
        self._faulty_lines: set[int] = set()
        for row in (header_row, *self.rows.values()):
            self._check_shape(row)
        for kind in self.header.kinds:
            self._read(kind)

    def _drop_conflict_markers(self) -> None:
        """Report a merge conflict once, and leave its marker lines out of the rows."""
        if conflict := conflict_line(self.text):
            self.contents.error(conflict, CONFLICT)
            self.rows = {line: row for line, row in self.rows.items() if not is_marker(cell_at(row, 0))}

    def _find_used_columns(self) -> set[int | None]:
        used: set[int | None] = set(self.header.parameters)
        for kind in self.header.kinds:
            used.update(self._columns(kind))
        if ContentKind.ERROR_SCREENS in self.header.kinds:
            used.update(map(self.header.column, _ERROR_SCREEN_COLUMNS))
        return used

    def _is_filler(self, row: CsvRow) -> bool:
        """Whether the row is empty, a comment, or the header over again."""
        if len(row.cells) <= 1:
            return row.empty or row.cells[0].startswith("#")
        keys = self.header.keys
        if len(row.cells) != len(keys):
            return False
        return all(key_of(cell) == key for cell, key in zip(row.cells, keys, strict=True))

    def _check_header(self) -> None:
        header = self.header
        for kind in header.kinds:
            for title in (kind.name_column, kind.value_column):
                if header.keys.count(key_of(title)) > 1 and title != ContentKind.ELEMENTS.value_column:
                    self.contents.error(header.row.line, f"two columns are named '{title}'. Rename or remove one.")
        for column, title in enumerate(header.row.cells):
            if column not in self._used_columns and any(cell_at(row, column) for row in self.rows.values()):
                self._check_unused_column(column, title)

    def _check_shape(self, row: CsvRow) -> None:
        """Report misplaced quotes and surplus cells.

        No message quotes a cell, since it may be the end of a password that holds the separator.
        """
        header = self.header
        too_wide = width_fault(row, header.row, header.separator)
        is_last_column_used = len(header.keys) - 1 in self._used_columns
        if row.fault or (too_wide and is_last_column_used):
            self.contents.error(row.line, row.fault or too_wide)
            self._faulty_lines.add(row.line)
        elif too_wide:
            self.contents.warn(row.line, f"the cells after the last column are ignored: {too_wide}")

    def _check_unused_column(self, column: int, title: str) -> None:
        """Report a column that has data but is not read, if its title is misspelt or missing."""
        kinds = self.header.kinds
        line = self.header.row.line
        letters = re.sub(r"\d", "", title)
        number = re.sub(r"\D", "", title)
        optional: list[str] = []
        for kind in kinds:
            optional += _OPTIONAL_COLUMNS.get(kind, ())
        if ContentKind.ELEMENTS in kinds:
            optional.append(ContentKind.ELEMENTS.value_column)
        if ContentKind.MODULES in kinds and misspelling_of(letters, ("param", "parameter", "arg", "argument")):
            self.contents.error(line, f"unknown column '{title}'. Did you mean 'param_{number or 1}'?")
        elif meant := misspelling_of(letters, optional) or self._data_column_meant(column):
            self.contents.warn(line, f"the column '{title}' is ignored. Did you mean '{meant}'?")
        elif not title and any(self.header.keys[:column]):
            self.contents.warn(line, f"column {column + 1} has no name, so its cells are ignored. Name it.")

    def _data_column_meant(self, column: int) -> str | None:
        """`data` for a column of the tests that has another title, and names data files."""
        names_files = any(_DATA_FILE.fullmatch(cell_at(row, column)) for row in self.rows.values())
        return "data" if names_files and ContentKind.TESTS in self.header.kinds else None

    def _columns(self, kind: ContentKind) -> list[int | None]:
        """Return the indexes of the kind's name column, optional columns and value columns, in that order."""
        titles = (kind.name_column, *_OPTIONAL_COLUMNS.get(kind, ()))
        return [*map(self.header.column, titles), *self._value_columns(kind)]

    def _value_columns(self, kind: ContentKind) -> list[int]:
        if kind is ContentKind.MODULES:
            return self.header.values(kind) + self.header.parameters
        return self.header.values(kind)

    def _read(self, kind: ContentKind) -> None:
        name_column, *other_columns = self._columns(kind)
        value_columns = self._value_columns(kind)
        extra_titles = _OPTIONAL_COLUMNS.get(kind, _ERROR_SCREEN_COLUMNS)
        extra_columns = [self.header.column(title) for title in extra_titles]
        name_only_rows: list[tuple[CsvRow, str]] = []
        first_lines: dict[str, int] = {}  # By name.
        for row in self.rows.values():
            name = cell_at(row, name_column)
            has_content = any(cell_at(row, column) for column in other_columns)
            if has_content and name:
                first_lines.setdefault(name, row.line)
                self._check_cells(row, name, value_columns)
                source = Source(self.contents.file, row.line)
                self._add(kind, name, _cells_at(row, value_columns), _cells_at(row, extra_columns), source)
            elif has_content:
                message = f"this row has no {kind.name_column}. Write the {kind.noun}'s name on each of its rows."
                self.contents.error(row.line, message)
            elif name:
                name_only_rows.append((row, name))
        for row, name in name_only_rows:
            self._report_name_only(kind, row, name, first_lines)
        if kind in (ContentKind.TESTS, ContentKind.MODULES):
            self._report_respellings(kind, first_lines)
        if kind is ContentKind.TESTS:
            self._drop_tests_without_steps(first_lines)

    def _drop_tests_without_steps(self, first_lines: dict[str, int]) -> None:
        """A test whose rows hold only tags or data would pass without doing anything."""
        for name, line in first_lines.items():
            if not self.contents.cases[name].objectives:
                del self.contents.cases[name]
                self.contents.warn(line, f"the test '{name}' has no test_step, so it is ignored.")

    def _report_respellings(self, kind: ContentKind, first_lines: dict[str, int]) -> None:
        """Warn of names that are nearly the same, since a typo in one row takes it out of its test or module."""
        first_spellings: dict[str, str] = {}
        for name, line in first_lines.items():
            first = first_spellings.setdefault(slug(name).rstrip("."), name)
            if first != name:
                message = f"'{name}' is a different {kind.noun} from '{first}' on line {first_lines[first]}."
                self.contents.warn(line, f"{message} If they are one, spell them alike.")

    def _add(self, kind: ContentKind, name: str, values: list[str], extras: list[str], source: Source) -> None:
        """Add one row to its definition. `extras` are the cells of the kind's optional columns."""
        contents = self.contents
        if kind is ContentKind.TESTS:
            text, tags, data = extras
            test = contents.cases.setdefault(name, Case(name, [], source))
            contents.add_options(test, [tags] if tags else [], data, source.line)
            # A row that has no module yet uses its objective's text as the module's name.
            if module := values[0] or text:
                test.objectives.append(Objective(module, text, source))
        elif kind is ContentKind.MODULES:
            if not values[0]:
                contents.error(source.line, "this row has no module_step. Write its keyword there.")
            while len(values) > 1 and not values[-1]:
                values.pop()
            keyword, *cells = values
            step = Step(keyword, tuple(cells), source, instruction=extras[0], escapes=True)
            contents.modules.setdefault(name, Module(name, [], source)).steps.append(step)
        elif kind is ContentKind.ELEMENTS:
            element_values = [ElementValue(value, source, escapes=True) for value in values if value]
            contents.elements.setdefault(name, []).extend(element_values)
        else:
            description, severity = extras
            contents.error_screens.append(ErrorScreen(name, values[0], description, severity, source))

    def _check_cells(self, row: CsvRow, name: str, columns: list[int]) -> None:
        """Report the quoting mistakes that still leave a row of the right width."""
        separator = self.header.separator
        if row.line in self._faulty_lines:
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
        """Whether a later cell of the row closes a bracket that it did not open."""
        return any(_open_brackets(cell) < 0 for cell in row.cells[column + 1 :])

    def _report_name_only(self, kind: ContentKind, row: CsvRow, name: str, defined: Collection[str]) -> None:
        """Warn of a row with only a name, such as a heading or a note. A whole row in one cell is an error."""
        if row.fault:
            return
        start = _NAME_THEN_SEPARATOR.match(name)
        if start and (start[1] in defined or not defined):
            separator = self.header.separator
            message = f"this whole row is one cell. Separate its cells with {separator!r}, as the header does."
            self.contents.error(row.line, message)
        else:
            self.contents.warn(row.line, f"this row has no {kind.value_column}, so it is ignored.")


def _open_brackets(cell: str) -> int:
    return cell.count("(") + cell.count("[") - cell.count(")") - cell.count("]")
