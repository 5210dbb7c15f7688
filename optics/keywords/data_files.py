"""Read Data: rows from a CSV file, a JSON file or an environment variable."""

import io
import json
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from optics.errors import Code, Evidence, OpticsError, Problem, Source
from optics.keywords.compared_secrets import compared_with_secrets
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group
from optics.keywords.expression import Expression, parse_expression
from optics.keywords.number_marks import dots_are_in_doubt, is_dotted
from optics.keywords.operators import UnclearNumberError, bare, refusal
from optics.keywords.parameters import DATA_QUERY, FilePath, VariableName
from optics.keywords.registry import keyword
from optics.project.csv_table import Table, read_table
from optics.project.encoding import Decoder, read_text
from optics.secrets import MARK, is_secret_environment_name
from optics.variables import DottedNumber, Variables, as_text, whole_name
from optics.words import did_you_mean, plural, slug

if TYPE_CHECKING:
    from pandas import DataFrame

ENVIRONMENT = "ENV:"
_PART = re.compile(r"""(?:'[^']*'|"[^"]*"|`[^`]*`|[^;])+""")
_SELECT = re.compile(r"select\s*=(?!=)(.*)", re.IGNORECASE | re.DOTALL)
_ONLY_COLUMN = "value"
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


def check_suffix(written: str) -> None:
    if Path(written).suffix.lower() not in (".csv", ".tsv", ".txt", ".json"):
        raise refusal(f"cannot read '{written}'. Save it as .csv or .json, or name a variable as {ENVIRONMENT}NAME.")


@keyword(Group.DATA, Effect.NONE)
def read_data(
    context: Context, input_element: VariableName, file_path: FilePath, query: Annotated[str, DATA_QUERY] = ""
) -> Any:
    """Set a variable from a `.csv` or `.json` file, or from the environment with `ENV:NAME`. Cells stay text.

    The query holds filters and the column to take, divided by `;`: `tier == 'gold';select=email`. Each matching row
    gives one value, ready for Run Loop; several columns are joined by commas. The step fails when no row matches.
    """
    wanted = read_query(query, context.variables)
    if file_path.startswith(ENVIRONMENT):
        values = _from_environment(context, file_path, wanted if query else None)
    else:
        check_suffix(file_path)
        path = context.file(file_path)
        frame, warnings = _file_frame(path, file_path, context.project.settings.encoding, path.stat().st_mtime_ns)
        for warning in warnings:
            context.warn(str(warning))
        values = _query_values(frame, wanted, file_path, context.variables)
    context.variables.store(input_element, *values, rows=True)
    return values[0] if len(values) == 1 else values


def _from_environment(context: Context, name: str, query: RowQuery | None) -> list[str]:
    """The values from `ENV:NAME`. With a query its text is a table, in JSON or CSV. Without one it is the value."""
    variable = name.removeprefix(ENVIRONMENT).strip()
    text = context.environment(variable)
    if query is None:
        return [context.secrets.unmark(text)]
    if text.lstrip().startswith(("[", "{")):
        frame = _json_frame(text, name)
    else:
        frame = _csv_frame(text, name)
    values = _query_values(frame, query, name, context.variables)
    if is_secret_environment_name(variable):
        for value in values:
            context.secrets.add(value)
    return values


@lru_cache(maxsize=1)
def _file_frame(path: Path, name: str, encoding: str | None, _modified: int) -> tuple["DataFrame", list[Problem]]:
    """The file's rows, and the warnings about its encoding.

    It is cached until the file changes, because a loop often looks up one row in each turn.
    """
    decoder = Decoder(encoding)
    if path.suffix.lower() == ".json":
        frame = _json_frame(read_text(path, name, decoder), name)
    else:
        frame = _table_frame(read_table(path, name, decoder))
    return frame, decoder.warnings()


def _table_frame(table: Table) -> "DataFrame":
    """The table as a frame, with a number such as `1.250` marked where its dot may group thousands."""
    import pandas as pd

    for place, column in enumerate(zip(*table.rows, strict=True)):
        dotted = [row for row in table.rows if is_dotted(row[place])]
        if dotted and dots_are_in_doubt(column, table.separator):
            for row in dotted:
                row[place] = DottedNumber(row[place])
    return pd.DataFrame(table.rows, columns=table.header, dtype=object)


def _csv_frame(text: str, name: str) -> "DataFrame":
    import pandas as pd

    try:
        cells = pd.read_csv(io.StringIO(text), header=None, dtype=object, keep_default_na=False, skipinitialspace=True)
    except (pd.errors.ParserError, pd.errors.EmptyDataError):
        raise OpticsError(Code.UNPARSABLE, f"{name} holds neither JSON nor CSV rows that fit their header.") from None
    if cells.iloc[0].duplicated().any():
        raise OpticsError(Code.UNPARSABLE, f"two columns of {name} have the same name. Rename one.")
    cells.index -= 1
    header = list(cells.iloc[0])
    return cells[1:].fillna("").set_axis(header, axis="columns")


def _json_frame(text: str, name: str) -> "DataFrame":
    import pandas as pd

    try:
        records = _records(json.loads(text, parse_int=str, parse_float=str, parse_constant=str))
        return pd.json_normalize(records).astype(object).fillna("").map(as_text)
    except json.JSONDecodeError as error:
        message = f"this is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}."
        raise OpticsError(Code.UNPARSABLE, message, Source(name, error.lineno)) from None
    except RecursionError:
        raise OpticsError(Code.UNPARSABLE, "the JSON is nested too deeply. Flatten it.", Source(name)) from None


def _records(data: Any) -> list[dict[str, Any]]:
    """Parsed JSON as rows. An object that only wraps one list, as in {"users": [...]}, stands for that list."""
    column = _ONLY_COLUMN
    if isinstance(data, dict) and len(data) == 1:
        [(key, inner)] = data.items()
        if isinstance(inner, list):
            column = key
            data = inner
    if not isinstance(data, list):
        data = [data]
    return [item if isinstance(item, dict) else {column: item} for item in data]


def _query_values(frame: "DataFrame", query: RowQuery, name: str, variables: Variables) -> list[str]:
    """One value for each row that matches the query. Raises when none does."""
    if frame.empty:
        raise OpticsError(Code.FAILED, f"'{name}' has no rows.", evidence=Evidence("a row", "none"))
    _keep_compared_secrets(frame, query, variables)
    selected = [_find_column(frame, variables.fill(column), name) for column in query.selected] or list(frame.columns)
    matching = frame
    for expression in query.filters:
        matching = matching.loc[_matches(matching, expression, name, variables)]
    if matching.empty:
        actual = f"none of {plural(len(frame), 'row')}"
        evidence = Evidence("a matching row", actual)
        raise OpticsError(Code.FAILED, f"in '{name}', {actual} matches the query.", evidence=evidence)
    rows = matching[selected].itertuples(index=False, name=None)
    return [_row_value(row, selected, variables) for row in rows]


def _keep_compared_secrets(frame: "DataFrame", query: RowQuery, variables: Variables) -> None:
    """Register as a secret each value that a filter compares with a secret, unless the value is a column's name."""
    for cell in query.secrets:
        value = variables.fill(cell).removeprefix(MARK)
        is_column = slug(cell.strip("`")) in map(slug, frame.columns)
        if len(value) >= _SHORTEST_KEPT_SECRET and not is_column:
            variables.secrets.add(value)


def _row_value(cells: tuple[str, ...], columns: list[str], variables: Variables) -> str:
    values = [_unmark_and_keep_secret(cell, column, variables) for cell, column in zip(cells, columns, strict=True)]
    # Joining would turn a lone DottedNumber into plain text.
    return values[0] if len(values) == 1 else ",".join(values)


def _unmark_and_keep_secret(cell: str, column: str, variables: Variables) -> str:
    """The cell without its secret mark. It becomes a secret if it was marked, or if its column is named like one."""
    value = variables.secrets.unmark(cell)
    variables.secrets.add_named(column, value)
    return value


def _find_column(frame: "DataFrame", written: str, name: str) -> str:
    """The column with exactly this name, or else the only one that differs from it just in case and separators."""
    columns = list(frame.columns)
    if written in columns:
        return written
    alike = [column for column in columns if slug(column) == slug(written)]
    if len(alike) == 1:
        return alike[0]
    fix = did_you_mean(written, columns) or f" It has {', '.join(columns[:20])}. In a filter, put text in quotes."
    raise refusal(f"'{name}' has no column '{written}'.{fix}")


def _matches(frame: "DataFrame", expression: Expression, name: str, variables: Variables) -> list[bool]:
    """For each row, whether the filter is true of it."""
    evaluate = expression.bound(variables)
    columns = [_find_column(frame, word, name) for word in expression.names]

    def matches(position: int, *cells: str) -> bool:
        row = {word: bare(cell.removeprefix(MARK), cell) for word, cell in zip(expression.names, cells, strict=True)}
        try:
            return bool(evaluate(row))
        except OpticsError as error:
            # An empty cell is neither above nor below any number.
            if "" in cells and not isinstance(error, UnclearNumberError):
                return False
            for cell, column in zip(cells, columns, strict=True):
                _unmark_and_keep_secret(cell, column, variables)
            raise refusal(f"in data row {position + 1} of '{name}', {error.message}") from None

    return [matches(*row) for row in frame[columns].itertuples(name=None)]
