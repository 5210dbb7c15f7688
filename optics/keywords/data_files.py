"""Read Data: rows from a CSV file, a JSON file or an environment variable."""

import io
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated, Any

from optics.errors import Code, Evidence, OpticsError, Problem
from optics.keywords.compared_secrets import compared_with_secrets
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group
from optics.keywords.expression import Expression, parse_expression
from optics.keywords.operators import UnclearNumberError, bare, refusal
from optics.keywords.packed_table import PackedTable
from optics.keywords.parameters import DATA_QUERY, FilePath, VariableName
from optics.keywords.registry import keyword
from optics.project.csv_table import csv_table
from optics.project.data_tables import check_suffix, open_data, split_sheet
from optics.project.encoding import Decoder
from optics.project.json_table import json_table
from optics.secrets import MARK, is_secret_environment_name
from optics.variables import Variables, whole_name
from optics.words import did_you_mean, plural, slug

ENVIRONMENT = "ENV:"
_PART = re.compile(r"""(?:'[^']*'|"[^"]*"|`[^`]*`|[^;])+""")
_SELECT = re.compile(r"select\s*=(?!=)(.*)", re.IGNORECASE | re.DOTALL)
# A filter's value is registered as a secret only from this length. Otherwise 0 or 1 would be masked in every step.
_SHORTEST_KEPT_SECRET = 4


@dataclass(frozen=True)
class RowQuery:
    filters: list[Expression]
    selected: list[str]
    secrets: list[str]  # What its filters compare with a secret: texts, variables or other columns.


def read_query(cell: str, variables: Variables) -> RowQuery:
    """Parse a query such as `tier == 'gold';select=email`. It may also be in a variable that the user wrote."""
    written = cell
    name = whole_name(cell)
    if name and variables.is_written(name):
        written = variables.templates(name)[0]
    query = RowQuery([], [], compared_with_secrets(written))
    for part in map(str.strip, _PART.findall(written)):
        if not part:
            continue
        if select := _SELECT.fullmatch(part):
            query.selected.extend(column.strip(" `'\"") for column in select[1].split(","))
            continue
        expression = parse_expression(part)
        if not expression.names:
            raise refusal("the query names no column. Write one such as tier == 'gold';select=email.")
        query.filters.append(expression)
    return query


@keyword(Group.DATA, Effect.NONE)
def read_data(
    context: Context, input_element: VariableName, file_path: FilePath, query: Annotated[str, DATA_QUERY] = ""
) -> Any:
    """Set a variable from a `.csv`, `.json` or `.xlsx` file, or from the environment with `ENV:NAME`. Cells stay text.

    The query holds filters and the column to take, divided by `;`: `tier == 'gold';select=email`. Each matching row
    gives one value, ready for Run Loop; several columns are joined by commas. The step fails when no row matches.
    """
    wanted = read_query(query, context.variables)
    if file_path.startswith(ENVIRONMENT):
        values = _from_environment(context, file_path, wanted if query else None)
    else:
        check_suffix(file_path)
        path = context.file(split_sheet(file_path)[0])
        table, warnings = _file_table(path, file_path, context.project.settings.encoding, path.stat().st_mtime_ns)
        for warning in warnings:
            context.warn(str(warning))
        values = _query_values(table, wanted, file_path, context.variables)
    stored = context.variables.store_rows(input_element, values)
    return stored[0] if len(stored) == 1 else stored


def _from_environment(context: Context, name: str, query: RowQuery | None) -> Iterable[str]:
    """The values from `ENV:NAME`. With a query its text is a table, in JSON or CSV. Without one it is the value."""
    variable = name.removeprefix(ENVIRONMENT).strip()
    text = context.environment(variable)
    if query is None:
        return [context.secrets.unmark(text)]
    read = json_table if text.lstrip().startswith(("[", "{")) else csv_table
    table = read(partial(io.StringIO, text, newline=""), name)
    packed = PackedTable(table)
    for warning in table.warnings:
        context.warn(str(warning))
    values = list(_query_values(packed, query, name, context.variables))
    if is_secret_environment_name(variable):
        for value in values:
            context.secrets.add(value)
    return values


@lru_cache(maxsize=1)
def _file_table(path: Path, name: str, encoding: str | None, _modified: int) -> tuple[PackedTable, list[Problem]]:
    """The file's rows, and the warnings about it.

    It is cached until the file changes, because a loop often looks up one row in each turn.
    """
    decoder = Decoder(encoding)
    table = open_data(path, name, decoder)
    return PackedTable(table), [*decoder.warnings(), *table.warnings]


def _query_values(table: PackedTable, query: RowQuery, name: str, variables: Variables) -> Iterator[str]:
    """One value for each row that matches the query. Raises when none does."""
    if not table.rows or not table.columns:
        raise OpticsError(Code.FAILED, f"'{name}' has no rows.", evidence=Evidence("a row", "none"))
    _keep_compared_secrets(table, query, variables)
    selected = [_find_column(table, variables.fill(column), name) for column in query.selected]
    selected = selected or list(range(len(table.columns)))
    matching = _candidates(table, query, name, variables)
    for expression in query.filters:
        matching = array("I", _matches(table, matching, expression, name, variables))
    if not matching:
        actual = f"none of {plural(len(table.rows), 'row')}"
        evidence = Evidence("a matching row", actual)
        raise OpticsError(Code.FAILED, f"in '{name}', {actual} matches the query.", evidence=evidence)
    titles = [table.columns[place] for place in selected]
    rows = (table.rows[position] for position in matching)
    return (_row_value([row[place] for place in selected], titles, variables) for row in rows)


def _candidates(table: PackedTable, query: RowQuery, name: str, variables: Variables) -> Sequence[int]:
    """The positions of the rows that may match. A query that starts with `id == ${id}` has few."""
    if query.filters and (equality := query.filters[0].first_equality(variables)):
        column, value = equality
        return array("I", table.rows_like(_find_column(table, column, name), value))
    return range(len(table.rows))


def _keep_compared_secrets(table: PackedTable, query: RowQuery, variables: Variables) -> None:
    """Register as a secret each value that a filter compares with a secret, unless the value is a column's name."""
    for cell in query.secrets:
        value = variables.fill(cell).removeprefix(MARK)
        is_column = slug(cell.strip("`")) in map(slug, table.columns)
        if len(value) >= _SHORTEST_KEPT_SECRET and not is_column:
            variables.secrets.add(value)


def _row_value(cells: list[str], columns: list[str], variables: Variables) -> str:
    values = [_unmark_and_keep_secret(cell, column, variables) for cell, column in zip(cells, columns, strict=True)]
    # Joining would turn a lone DottedNumber into plain text.
    return values[0] if len(values) == 1 else ",".join(values)


def _unmark_and_keep_secret(cell: str, column: str, variables: Variables) -> str:
    """The cell without its secret mark. It becomes a secret if it was marked, or if its column is named like one."""
    value = variables.secrets.unmark(cell)
    variables.secrets.add_named(column, value)
    return value


def _find_column(table: PackedTable, written: str, name: str) -> int:
    """The place of the column with this name, or else of the only one that differs just in case and separators."""
    columns = table.columns
    if written in columns:
        return columns.index(written)
    alike = [place for place, column in enumerate(columns) if slug(column) == slug(written)]
    if len(alike) == 1:
        return alike[0]
    fix = did_you_mean(written, columns) or f" It has {', '.join(columns[:20])}. In a filter, put text in quotes."
    raise refusal(f"'{name}' has no column '{written}'.{fix}")


def _matches(
    table: PackedTable, positions: Sequence[int], expression: Expression, name: str, variables: Variables
) -> Iterator[int]:
    """Those of the rows at these positions of which the filter is true."""
    evaluate = expression.bound(variables)
    words = expression.names
    places = [_find_column(table, word, name) for word in words]
    columns = [table.column(place) for place in places]
    for position in positions:
        cells = [column[position] for column in columns]
        try:
            if evaluate({word: bare(cell.removeprefix(MARK), cell) for word, cell in zip(words, cells, strict=True)}):
                yield position
        except OpticsError as error:
            # An empty cell is neither above nor below any number.
            if "" in cells and not isinstance(error, UnclearNumberError):
                continue
            for cell, place in zip(cells, places, strict=True):
                _unmark_and_keep_secret(cell, table.columns[place], variables)
            raise refusal(f"in data row {position + 1} of '{name}', {error.message}") from None
