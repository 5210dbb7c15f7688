"""Editing a CSV suite file. Each method returns the new text, with every other row untouched."""

from collections.abc import Sequence

from optics.project.csv_suite import TEST_OPTIONS, CsvSuite, Header, cell_at
from optics.project.csv_table import CsvRow, raw_cells
from optics.project.entries import Entry, Plan, Splice, escape, fill_places, line_end, spliced
from optics.project.formulas import guarded
from optics.project.kinds import ContentKind
from optics.project.model import ElementValue, Objective, Step


class CsvEditor:
    def __init__(self, suite: CsvSuite) -> None:
        self.suite = suite
        self.contents = suite.contents
        self.text = suite.text
        self.separator = suite.header.separator

    def define(self, kind: ContentKind, name: str, entries: Sequence[Entry]) -> str:
        """Add a definition after the last row."""
        header, splices = self._widened(entries)
        end = max(row.end for row in (self.suite.header.row, *self.suite.rows.values()))
        rows = "".join(self._render(header, kind, name, entry) for entry in entries)
        return spliced(self.text, [*splices, Splice(end, end, rows)])

    def arrange(self, kind: ContentKind, name: str, plan: Plan) -> str:
        """Replace a definition's rows with those of the plan."""
        header, splices = self._widened([item for item in plan if not isinstance(item, int)])
        rows = self._rows(kind, name)

        def text_of(item: int | Entry) -> str:
            if isinstance(item, int):
                return self._raw(rows[item])
            return self._render(header, kind, name, item)

        for index, (row, items) in enumerate(zip(rows, fill_places(plan, len(rows)), strict=True)):
            options = self._options_alone(row) if kind is ContentKind.TESTS and index not in plan else ""
            splices.append(Splice(row.start, row.end, options + "".join(map(text_of, items))))
        return spliced(self.text, splices)

    def _options_alone(self, row: CsvRow) -> str:
        """What stays of a test's row that is removed: its tags and its data file, if it has any."""
        header = self.suite.header
        if not any(cell_at(row, header.column(title)) for title in TEST_OPTIONS):
            return ""
        columns = (*header.values(ContentKind.TESTS), header.column("objective"))
        return self._with_cells(row, {column: "" for column in columns if column is not None}).text + line_end(
            self.text
        )

    def prepend_value(self, name: str, value: ElementValue) -> str:
        start = self._rows(ContentKind.ELEMENTS, name)[0].start
        row = self._render(self.suite.header, ContentKind.ELEMENTS, name, value)
        return spliced(self.text, [Splice(start, start, row)])

    def remove_value(self, name: str, index: int) -> str:
        rows = self._rows(ContentKind.ELEMENTS, name)
        row = rows[index]
        if rows.count(row) == 1:
            return spliced(self.text, [Splice(row.start, row.end, "")])
        # The row has several values, in a column each.
        columns = [column for column in self.suite.header.values(ContentKind.ELEMENTS) if cell_at(row, column)]
        return spliced(self.text, [self._with_cells(row, {columns[index - rows.index(row)]: ""})])

    def replace_cell(self, module: str, index: int, position: int, text: str) -> str:
        step_with_that_cell = Step("").with_cell(position, text)
        header, splices = self._widened([step_with_that_cell])
        row = self._rows(ContentKind.MODULES, module)[index]
        column = header.parameters[position]
        return spliced(self.text, [*splices, self._with_cells(row, {column: escape(text)})])

    def replace_module(self, test: str, index: int, module: str) -> str:
        row = self._rows(ContentKind.TESTS, test)[index]
        column = self.suite.header.values(ContentKind.TESTS)[0]
        return spliced(self.text, [self._with_cells(row, {column: module})])

    def _rows(self, kind: ContentKind, name: str) -> list[CsvRow]:
        return [self.suite.rows[entry.source.line] for entry in self.contents.entries(kind, name) if entry.source]

    def _raw(self, row: CsvRow) -> str:
        return self.text[row.start : row.end]

    def _widened(self, entries: Sequence[Entry]) -> tuple[Header, list[Splice]]:
        """Return the header with the columns that these entries need, and the splice, if any, that adds them."""
        header = self.suite.header
        titles = _missing_titles(header, entries)
        wider = Header(header.row._replace(cells=[*header.row.cells, *titles]), self.separator)
        if not titles:
            return wider, []
        titles_by_column = dict(enumerate(titles, start=len(header.keys)))
        return wider, [self._with_cells(header.row, titles_by_column)]

    def _with_cells(self, row: CsvRow, changed: dict[int, str]) -> Splice:
        """Return the splice that writes these cells, by column, and leaves the row's others as they are written."""
        raw = self._raw(row).rstrip("\r\n")
        cells = raw_cells(raw, self.separator) or []
        cells += [""] * (max(changed) + 1 - len(cells))
        for column, text in changed.items():
            cells[column] = self._quoted(text)
        return Splice(row.start, row.start + len(raw), self.separator.join(cells))

    def _render(self, header: Header, kind: ContentKind, name: str, entry: Entry) -> str:
        value_column = header.values(kind)[0]
        cells: dict[int | None, str] = {header.column(kind.name_column): name}
        if isinstance(entry, Step):
            cells |= {value_column: entry.keyword, header.column("instruction"): entry.instruction}
            written = [_with_escapes(cell, entry) for cell in entry.cells]
            cells |= zip(header.parameters, written, strict=False)
        elif isinstance(entry, Objective):
            cells |= {value_column: entry.module, header.column("objective"): entry.text}
        else:
            cells[value_column] = _with_escapes(entry.text, entry)
        row = self.separator.join(self._quoted(cells.get(column, "")) for column in range(len(header.keys)))
        return row + line_end(self.text)

    def _quoted(self, text: str) -> str:
        cell = guarded(text)
        if any(character in cell for character in (self.separator, '"', "\n", "\r")):
            return '"' + cell.replace('"', '""') + '"'
        return cell


def _with_escapes(text: str, entry: Step | ElementValue) -> str:
    """Return one of the entry's texts as CSV writes it. An entry that came from CSV has its escapes already."""
    return text if entry.escapes else escape(text)


def _missing_titles(header: Header, entries: Sequence[Entry]) -> list[str]:
    """Return the titles of the columns that these entries need and the header lacks."""
    steps = [entry for entry in entries if isinstance(entry, Step)]
    titles = _missing_parameter_titles(header, steps)
    has_instruction = any(step.instruction for step in steps)
    if has_instruction and header.column("instruction") is None:
        titles.append("instruction")
    has_objective = any(isinstance(entry, Objective) and entry.text for entry in entries)
    if has_objective and header.column("objective") is None:
        titles.append("objective")
    return titles


def _missing_parameter_titles(header: Header, steps: list[Step]) -> list[str]:
    needed = max((len(step.cells) for step in steps), default=0)
    missing = needed - len(header.parameters)
    highest = max((_number_in(header.keys[column]) for column in header.parameters), default=0)
    return [f"param_{highest + number}" for number in range(1, missing + 1)]


def _number_in(title: str) -> int:
    digits = "".join(filter(str.isdigit, title))
    return int(digits or 0)
