"""Read Data: rows from a CSV file, a JSON file or an environment variable."""

import io
import json
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from optics.errors import Code, Evidence, OpticsError, Source
from optics.keywords.context import Context
from optics.keywords.expression import Expression, parse_expression
from optics.keywords.operators import Bare, refusal
from optics.keywords.parameters import AsWritten, FilePath, VariableName
from optics.keywords.registry import Group, keyword
from optics.project.table import read_table
from optics.project.text import read_text
from optics.secrets import MARK, is_secret_name
from optics.variables import Variables, as_text, whole_name
from optics.words import did_you_mean, plural, slug

if TYPE_CHECKING:
    from pandas import DataFrame

ENVIRONMENT = "ENV:"
_PART = re.compile(r"""(?:'[^']*'|"[^"]*"|`[^`]*`|[^;])+""")
_SELECT = re.compile(r"select\s*=(?!=)(.*)", re.IGNORECASE | re.DOTALL)
_ONLY_COLUMN = "value"


@dataclass(frozen=True)
class RowQuery:
    filters: list[Expression]
    selected: list[str]


def read_query(cell: str, variables: Variables) -> RowQuery:
    name = whole_name(cell)
    written = variables.templates(name)[0] if name and variables.is_written(name) else cell
    query = RowQuery([], [])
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


@keyword(Group.DATA)
def read_data(context: Context, input_element: VariableName, file_path: FilePath, query: AsWritten = "") -> Any:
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
        values = _values(_file_frame(path, file_path, path.stat().st_mtime_ns), wanted, file_path, context.variables)
    context.variables.store(input_element, *values)
    return values[0] if len(values) == 1 else values


def _from_environment(context: Context, name: str, query: RowQuery | None) -> list[str]:
    """With a query the value is a table, in JSON or CSV. Without one it is taken as it is."""
    text = context.environment(name.removeprefix(ENVIRONMENT).strip())
    if query is None:
        return [context.secrets.unmark(text)]
    frame = _json_frame(text, name) if text.lstrip().startswith(("[", "{")) else _text_frame(text, name)
    values = _values(frame, query, name, context.variables)
    return [_reveal(value, is_secret_name(name), context.variables) for value in values]


@lru_cache(maxsize=1)
def _file_frame(path: Path, name: str, _modified: int) -> "DataFrame":
    """Kept until the file changes, because a loop often looks up one row a turn."""
    import pandas as pd

    if path.suffix.lower() == ".json":
        return _json_frame(read_text(path, name), name)
    table = read_table(path, name)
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
    selected = [_column(frame, variables.fill(column), name) for column in query.selected] or list(frame.columns)
    matching = frame
    for expression in query.filters:
        matching = matching.loc[_matches(matching, expression, name, variables)]
    if matching.empty:
        actual = f"none of {plural(len(frame), 'row')}"
        evidence = Evidence("a matching row", actual)
        raise OpticsError(Code.FAILED, f"in '{name}', {actual} matches the query.", evidence=evidence)
    rows = matching[selected].itertuples(index=False, name=None)
    secret = [is_secret_name(column) for column in selected]
    return [",".join(_reveal(cell, hide, variables) for cell, hide in zip(row, secret, strict=True)) for row in rows]


def _reveal(cell: str, secret: bool, variables: Variables) -> str:
    value = variables.secrets.unmark(cell)
    if secret:
        variables.secrets.add(value)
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
        row = {word: Bare(cell.removeprefix(MARK)) for word, cell in zip(expression.names, cells, strict=True)}
        try:
            return bool(evaluate(row))
        except OpticsError as error:
            # An empty cell is neither above nor below any number.
            if "" in cells:
                return False
            for cell, column in zip(cells, columns, strict=True):
                _reveal(cell, is_secret_name(column), variables)
            raise refusal(f"in data row {position + 1} of '{name}', {error.message}") from None

    return [matches(*row) for row in frame[columns].itertuples(name=None)]
