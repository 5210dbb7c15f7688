"""Changes to a CSV suite file. Each gives the new text, in which every other row is as it was."""

from collections.abc import Sequence

from optics.project.csv_suite import CsvSuite, Header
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
        header, splices = self._widened(entries)
        end = max(row.end for row in (self.suite.header.row, *self.suite.rows.values()))
        rows = "".join(self._render(header, kind, name, entry) for entry in entries)
        return spliced(self.text, [*splices, Splice(end, end, rows)])

    def arrange(self, kind: ContentKind, name: str, plan: Plan) -> str:
        header, splices = self._widened([item for item in plan if not isinstance(item, int)])
        rows = self._rows(kind, name)
        for row, items in zip(rows, fill_places(plan, len(rows)), strict=True):
            texts = (
                self._raw(rows[item]) if isinstance(item, int) else self._render(header, kind, name, item)
                for item in items
            )
            splices.append(Splice(row.start, row.end, "".join(texts)))
        return spliced(self.text, splices)

    def prepend_value(self, name: str, value: ElementValue) -> str:
        start = self._rows(ContentKind.ELEMENTS, name)[0].start
        return spliced(
            self.text, [Splice(start, start, self._render(self.suite.header, ContentKind.ELEMENTS, name, value))]
        )

    def replace_cell(self, module: str, index: int, position: int, text: str) -> str:
        header, splices = self._widened([Step("", ("",) * position + (text,))])
        row = self._rows(ContentKind.MODULES, module)[index]
        return spliced(self.text, [*splices, self._with_cells(row, {header.parameters[position]: escape(text)})])

    def replace_module(self, test: str, index: int, module: str) -> str:
        row = self._rows(ContentKind.TESTS, test)[index]
        return spliced(self.text, [self._with_cells(row, {self.suite.header.values(ContentKind.TESTS)[0]: module})])

    def _rows(self, kind: ContentKind, name: str) -> list[CsvRow]:
        return [self.suite.rows[entry.source.line] for entry in self.contents.entries(kind, name) if entry.source]

    def _raw(self, row: CsvRow) -> str:
        return self.text[row.start : row.end]

    def _widened(self, entries: Sequence[Entry]) -> tuple[Header, list[Splice]]:
        """The header with the columns that these entries need, and the change that makes it so."""
        header = self.suite.header
        steps = [entry for entry in entries if isinstance(entry, Step)]
        missing = max((len(step.cells) for step in steps), default=0) - len(header.parameters)
        last = max((int("0" + "".join(filter(str.isdigit, header.keys[at]))) for at in header.parameters), default=0)
        titles = [f"param_{last + number}" for number in range(1, missing + 1)]
        if any(step.instruction for step in steps) and header.column("instruction") is None:
            titles.append("instruction")
        described = any(isinstance(entry, Objective) and entry.text for entry in entries)
        if described and header.column("objective") is None:
            titles.append("objective")
        wider = Header(header.row._replace(cells=[*header.row.cells, *titles]), self.separator)
        return wider, [self._with_cells(header.row, dict(enumerate(titles, len(header.keys))))] if titles else []

    def _with_cells(self, row: CsvRow, changed: dict[int, str]) -> Splice:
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
            written = entry.cells if entry.escapes else map(escape, entry.cells)
            cells |= zip(header.parameters, written, strict=False)
        elif isinstance(entry, Objective):
            cells |= {value_column: entry.module, header.column("objective"): entry.text}
        else:
            cells[value_column] = entry.text if entry.escapes else escape(entry.text)
        row = self.separator.join(self._quoted(cells.get(column, "")) for column in range(len(header.keys)))
        return row + line_end(self.text)

    def _quoted(self, text: str) -> str:
        cell = guarded(text)
        if any(character in cell for character in (self.separator, '"', "\n", "\r")):
            return '"' + cell.replace('"', '""') + '"'
        return cell
