"""A step from the arguments of a call in Python or from a client."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import Any

from optics.errors import Code, OpticsError
from optics.keywords.binding import STORE_AS
from optics.keywords.declaration import Keyword
from optics.keywords.registry import find_keyword
from optics.project.model import Step
from optics.variables import Variables, as_text
from optics.words import did_you_mean


@contextmanager
def step_for(keyword: str, positional: Sequence[Any], named: Mapping[str, Any], variables: Variables) -> Iterator[Step]:
    """A list stands for fallback values, and None leaves a parameter at its default. Raises for an unknown name."""
    known = find_keyword(keyword)
    given = _given_by_name(known, named)
    if any(parameter.repeats for parameter in known.parameters):
        positional = [*positional, *_in_order(known, given)]
    lists: list[str] = []
    cells = [_cell(value, lists, variables) for value in positional]
    # In the keyword's own order, because a first cell of `text=...` would be read as a locator.
    cells += [f"{name}={_cell(value, lists, variables)}" for name, value in given.items()]
    try:
        yield Step(known.name, tuple(cells))
    finally:
        for name in lists:
            variables.forget(name)


def _cell(value: Any, lists: list[str], variables: Variables) -> str:
    """A list becomes a temporary variable with those values, whose name is added to `lists`."""
    if value == "":
        return "${EMPTY}"
    if not isinstance(value, list | tuple):
        return _text(value)
    name = f"value {len(lists) + 1}"
    lists.append(name)
    texts: list[str] = []
    for item in value:
        texts += variables.expand(_text(item), data=False)
    variables.store(name, *texts)
    return f"${{{name}}}"


def _text(value: Any) -> str:
    if isinstance(value, Enum):
        return value.name
    return str(value) if isinstance(value, PurePath | Decimal | date) else as_text(value)


def _given_by_name(keyword: Keyword, named: Mapping[str, Any]) -> dict[str, Any]:
    """The values that are not None, in the keyword's own order. Raises for a name that it does not have."""
    names = [*(parameter.name for parameter in keyword.parameters), *keyword.aliases, STORE_AS.name]
    for name in named:
        if name not in names:
            message = f"{keyword.name} has no parameter '{name}'.{did_you_mean(name, names)}"
            raise OpticsError(Code.BAD_PARAMETER, message)
    return {name: named[name] for name in names if named.get(name) is not None}


def _in_order(keyword: Keyword, given: dict[str, Any]) -> list[Any]:
    """Pop the parameters from `given` as positional values. A repeating parameter's list becomes one value per item."""
    values: list[Any] = []
    for parameter in keyword.parameters:
        if parameter.name in given:
            value = given.pop(parameter.name)
            values += value if parameter.repeats and isinstance(value, list | tuple) else [value]
        if parameter.repeats:
            break
    return values
