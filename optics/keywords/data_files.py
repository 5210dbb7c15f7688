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
from optics.keywords.parameters import (
    DATA_QUERY,
    FilePath,
    VariableName,
)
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
# A shorter value in a filter, such as 0 or 1, would be masked in every other step too.
_SHORTEST_KEPT_SECRET = 4


@dataclass(frozen=True)
class RowQuery:
    filters: list[Expression]
    selected: list[str]
    secrets: list[str]  # What its filters compare with a secret: texts, variables or other columns.


def read_query(cell: str, variables: Variables) -> RowQuery:
    name = whole_name(cell)
    written = variables.templates(name)[0] if name and variables.is_written(name) else cell
    query = RowQuery([], [], compared_with_secrets(written))
    for part in filter(None, map(str.strip, _PART.findall(written))):
        if select := _SELECT.fullmatch(part):
            query.selected.extend(column.strip(" `'\"") for column in select[1].split(","))
        elif (expression := parse_expression(part)).names:
            query.filters.append(expression)
        else:
            raise refusal("the query names no column. Write one such as tier == 'gold';select=email.")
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
        values = _values(frame, wanted, file_path, context.variables)
    context.variables.store(input_element, *values, rows=True)
    return values[0] if len(values) == 1 else values


def _from_environment(context: Context, name: str, query: RowQuery | None) -> list[str]:
    """With a query the value is a table, in JSON or CSV. Without one it is taken as it is."""
    variable = name.removeprefix(ENVIRONMENT).strip()
    text = context.environment(variable)
    if query is None:
        return [context.secrets.unmark(text)]
    frame = _json_frame(text, name) if text.lstrip().startswith(("[", "{")) else _text_frame(text, name)
    values = _values(frame, query, name, context.variables)
    for value in values if is_secret_environment_name(variable) else ():
        context.secrets.add(value)
    return values


@lru_cache(maxsize=1)
def _file_frame(path: Path, name: str, encoding: str | None, _modified: int) -> tuple["DataFrame", list[Problem]]:
    """With the warnings about its encoding. Kept until the file changes, as a loop often looks up one row a turn."""
    decoder = Decoder(encoding)
    if path.suffix.lower() == ".json":
        frame = _json_frame(read_text(path, name, decoder), name)
    else:
        frame = _table_frame(read_table(path, name, decoder))
    return frame, decoder.warnings()


def _table_frame(table: Table) -> "DataFrame":
    import pandas as pd

    for place, column in enumerate(zip(*table.rows, strict=True)):
        dotted = [row for row in table.rows if is_dotted(row[place])]
        if dotted and dots_are_in_doubt(column, table.separator):
            for row in dotted:
                row[place] = DottedNumber(row[place])
    return pd.DataFrame(table.rows, columns=table.header, dtype=object)


def _text_frame(text: str, name: str) -> "DataFrame":
    import pandas as pd

    try:
        cells = pd.read_csv(io.StringIO(text), header=None, dtype=object, keep_default_na=False, skipinitialspace=True)
    except (pd.errors.ParserError, pd.errors.EmptyDataError):
        raise OpticsError(Code.UNPARSABLE, f"{name} holds neither JSON nor CSV rows that fit their header.") from None
    if cells.iloc[0].duplicated().any():
        raise OpticsError(Code.UNPARSABLE, f"two columns of {name} have the same name. Rename one.")
    cells.index -= 1
    return cells[1:].fillna("").set_axis(list(cells.iloc[0]), axis="columns")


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
    """An object that only wraps one list, as in {"users": [...]}, stands for that list."""
    column = _ONLY_COLUMN
    if isinstance(data, dict) and len(data) == 1 and isinstance(inner := next(iter(data.values())), list):
        column, data = next(iter(data)), inner
    return [item if isinstance(item, dict) else {column: item} for item in (data if isinstance(data, list) else [data])]


def _values(frame: "DataFrame", query: RowQuery, name: str, variables: Variables) -> list[str]:
    if frame.empty:
        raise OpticsError(Code.FAILED, f"'{name}' has no rows.", evidence=Evidence("a row", "none"))
    _keep_compared_secrets(frame, query, variables)
    selected = [_column(frame, variables.fill(column), name) for column in query.selected] or list(frame.columns)
    matching = frame
    for expression in query.filters:
        matching = matching.loc[_matches(matching, expression, name, variables)]
    if matching.empty:
        actual = f"none of {plural(len(frame), 'row')}"
        evidence = Evidence("a matching row", actual)
        raise OpticsError(Code.FAILED, f"in '{name}', {actual} matches the query.", evidence=evidence)
    rows = matching[selected].itertuples(index=False, name=None)
    return [_value(row, selected, variables) for row in rows]


def _keep_compared_secrets(frame: "DataFrame", query: RowQuery, variables: Variables) -> None:
    for cell in query.secrets:
        value = variables.fill(cell).removeprefix(MARK)
        if len(value) >= _SHORTEST_KEPT_SECRET and slug(cell.strip("`")) not in map(slug, frame.columns):
            variables.secrets.add(value)


def _value(cells: tuple[str, ...], columns: list[str], variables: Variables) -> str:
    values = [_reveal(cell, column, variables) for cell, column in zip(cells, columns, strict=True)]
    # Joining would turn a lone DottedNumber into plain text.
    return values[0] if len(values) == 1 else ",".join(values)


def _reveal(cell: str, column: str, variables: Variables) -> str:
    value = variables.secrets.unmark(cell)
    variables.secrets.add_named(column, value)
    return value


def _column(frame: "DataFrame", written: str, name: str) -> str:
    columns = list(frame.columns)
    alike = [column for column in columns if slug(column) == slug(written)]
    if written in columns or len(alike) == 1:
        return written if written in columns else alike[0]
    fix = did_you_mean(written, columns) or f" It has {', '.join(columns[:20])}. In a filter, put text in quotes."
    raise refusal(f"'{name}' has no column '{written}'.{fix}")


def _matches(frame: "DataFrame", expression: Expression, name: str, variables: Variables) -> list[bool]:
    evaluate = expression.bound(variables)
    columns = [_column(frame, word, name) for word in expression.names]

    def matches(position: int, *cells: str) -> bool:
        row = {word: bare(cell.removeprefix(MARK), cell) for word, cell in zip(expression.names, cells, strict=True)}
        try:
            return bool(evaluate(row))
        except OpticsError as error:
            # An empty cell is neither above nor below any number.
            if "" in cells and not isinstance(error, UnclearNumberError):
                return False
            for cell, column in zip(cells, columns, strict=True):
                _reveal(cell, column, variables)
            raise refusal(f"in data row {position + 1} of '{name}', {error.message}") from None

    return [matches(*row) for row in frame[columns].itertuples(name=None)]
