"""How cells are read for the parameters of a user's own function, going by their annotations."""

import inspect
import types
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from pydantic import TypeAdapter

from optics.errors import Code, OpticsError
from optics.keywords.context import Context
from optics.keywords.data_rows import refuse_rows
from optics.keywords.declaration import Parameter
from optics.keywords.items import ITEMS
from optics.keywords.parameters import FILE, FLAG, TEXT, TYPED, CellType, choice, number
from optics.secrets import is_secret_name
from optics.variables import Variables, as_text, literal
from optics.words import slug

SUPPORTED = "str, int, float, bool, Decimal, date, Path, a Literal, an Enum, or a list of one of these"


class OwnParameter(NamedTuple):
    declared: Parameter
    finish: Callable[[Any, Context], Any]  # Turns what its cell type has read into the function's argument.


class UnsupportedType(Exception):
    pass


def own_parameter(written: inspect.Parameter, annotation: Any) -> OwnParameter:
    has_default = written.default is not written.empty
    if annotation is written.empty:
        annotation = type(written.default) if has_default and written.default is not None else str
    annotation = _without_none(annotation)
    repeats = written.kind is written.VAR_POSITIONAL
    default = _shown(written.default) if has_default else None
    if is_secret_name(written.name) and default:
        default = ""
    if get_origin(annotation) in (list, Sequence) or annotation is list:
        item_type = _cell_type(next(iter(get_args(annotation)), str))
        cell_type, finish = ITEMS, _list_of(item_type)
    else:
        cell_type = _cell_type(annotation)
        finish = _finisher(cell_type)
        if is_secret_name(written.name) and annotation is str:
            cell_type, finish = TYPED, _kept_secret
        elif is_secret_name(written.name) and annotation is int:
            cell_type = _secret(cell_type)
    return OwnParameter(Parameter(written.name, cell_type, "" if repeats else default, repeats), finish)


def _without_none(annotation: Any) -> Any:
    if get_origin(annotation) is Annotated:
        annotation = get_args(annotation)[0]
    if get_origin(annotation) not in (Union, types.UnionType):
        return annotation
    options = [option for option in get_args(annotation) if option is not types.NoneType]
    if str in options:
        return str
    if len(options) == 1:
        return options[0]
    if set(options) == {int, float}:
        return float
    raise UnsupportedType


def _shown(default: object) -> str:
    if isinstance(default, Enum):
        return default.name.lower()
    return as_text(default) if isinstance(default, bool | float | None) else str(default)


def _cell_type(annotation: Any) -> CellType:
    if annotation is Path:
        return FILE
    if get_origin(annotation) is Literal:
        return _one_value(_choice({as_text(value): value for value in get_args(annotation)}))
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return _one_value(_choice({member.name: member for member in annotation}))
    if annotation not in _plain_types():
        raise UnsupportedType
    return _one_value(_plain_types()[annotation])


@cache
def _plain_types() -> dict[Any, CellType]:
    return {
        str: TEXT,
        Any: TEXT,
        bool: FLAG,
        float: number("number"),
        int: _parsed(int, "integer", "a whole number"),
        Decimal: _parsed(TypeAdapter(Decimal).validate_python, "decimal", "a number such as 12.50"),
        date: _parsed(date.fromisoformat, "date", "a date such as 2030-01-31"),
    }


def _parsed(parse: Callable[[str], Any], label: str, wanted: str) -> CellType:
    def read(cell: str, variables: Variables) -> Any:
        text = TEXT.read(cell, variables).strip()
        try:
            return parse(text)
        except ValueError:
            raise OpticsError(Code.BAD_PARAMETER, f"'{text}' is not {wanted}.") from None

    return CellType(label, read)


def _choice(values: dict[str, Any]) -> CellType:
    by_slug = {slug(name): value for name, value in values.items()}
    names = choice(*by_slug)
    return replace(names, read=lambda cell, variables: by_slug[names.read(cell, variables)])


def _one_value(cell_type: CellType) -> CellType:
    """A function that got only the first of several rows of data could pass while the others are wrong."""

    def read(cell: str, variables: Variables) -> Any:
        refuse_rows(cell, variables)
        return cell_type.read(cell, variables)

    return replace(cell_type, read=read)


def _secret(cell_type: CellType) -> CellType:
    def read(cell: str, variables: Variables) -> Any:
        variables.secrets.add(TEXT.read(cell, variables))
        return cell_type.read(cell, variables)

    return replace(cell_type, read=read, is_secret=True)


def _finisher(cell_type: CellType) -> Callable[[Any, Context], Any]:
    if cell_type is FILE:
        return lambda written, context: context.file(written)
    return lambda value, _: value


def _kept_secret(text: str, context: Context) -> str:
    context.secrets.add(text)
    return text


def _list_of(item_type: CellType) -> Callable[[Any, Context], Any]:
    finish = _finisher(item_type)
    return lambda items, context: [finish(item_type.read(literal(item), context.variables), context) for item in items]
