"""Handling a variable that holds several rows of data, where one value is expected.

To take the first row, or any row, would let a check pass while the other rows are wrong.
"""

from itertools import groupby

from optics.errors import Code, OpticsError
from optics.keywords.targets import read_target, read_targets
from optics.locate.query import Target
from optics.variables import DataRows, Variables, literal, whole_name


def refuse_rows(cell: str, variables: Variables) -> None:
    """Raise if the cell uses a variable that holds several different rows."""
    if name := variables.rows_used_by(cell):
        message = (
            f"'${{{name}}}' holds {len(variables.values(name, data=False))} rows of data, and one value is needed "
            "here. Narrow the query or path that sets it to one row, or take each in turn with Run Loop."
        )
        raise OpticsError(Code.BAD_PARAMETER, message)


def rows_in(cell: str, variables: Variables) -> DataRows | None:
    """The rows of data, if the cell is exactly `${name}` and that variable holds several different ones."""
    name = whole_name(cell)
    if not name or not variables.rows_used_by(cell):
        return None
    values = variables.values(name, data=False)
    return values if isinstance(values, DataRows) else None


def read_row_targets(cell: str, variables: Variables) -> list[Target]:
    """Like `read_targets`, but each row of data becomes a separate target, instead of a fallback locator of one."""
    targets: list[Target] = []
    for rows, parts in groupby(cell.split("|"), key=lambda part: rows_in(part.strip(), variables)):
        if rows:
            targets += [read_target(literal(row), variables) for row in dict.fromkeys(rows)]
        else:
            written = "|".join(parts)
            refuse_rows(written, variables)
            targets += read_targets(written, variables)
    return targets
