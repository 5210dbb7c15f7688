"""Matching a step's cells to its keyword's parameters."""

import re
from dataclasses import dataclass
from typing import Any

from optics.errors import Code, OpticsError
from optics.keywords.context import Context
from optics.keywords.parameters import ELEMENT, ELEMENTS, TYPED, VARIABLE
from optics.keywords.registry import AREA_DEFAULTS, Keyword, Parameter, find_keyword
from optics.locate.query import Area
from optics.locator import has_locator_prefix
from optics.project.entries import unescape
from optics.project.model import Step
from optics.secrets import MARK, MASK, is_secret_name
from optics.variables import Variables, whole_name
from optics.words import did_you_mean, plural

STORE_AS = Parameter("store_as", VARIABLE, "")
# These choose among one locator's matches, so they do not carry over to another locator.
PICKING = ("index", *AREA_DEFAULTS)
_NAMED = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)


@dataclass(frozen=True)
class Argument:
    parameter: Parameter
    cell: str  # Without its `name=`, and with its escapes read.
    position: int  # Of the cell in the step.

    def read(self, variables: Variables) -> Any:
        try:
            return self.parameter.type.read(self.cell, variables)
        except OpticsError as error:
            if error.message.startswith("unknown variable"):
                raise
            raise OpticsError(error.code, f"{self.parameter.name}: {error.message}{self._hint()}") from error

    def _hint(self) -> str:
        named = _NAMED.fullmatch(self.cell)
        misspelt = named and not has_locator_prefix(self.cell)
        return f" This keyword has no parameter '{named[1]}'." if named and misspelt else ""


@dataclass(frozen=True)
class Call:
    keyword: Keyword
    arguments: tuple[Argument, ...]
    store_as: str = ""

    def argument(self, name: str) -> Argument | None:
        return next((argument for argument in self.arguments if argument.parameter.name == name), None)

    def run(self, context: Context) -> Any:
        values = [(argument.parameter, argument.read(context.variables)) for argument in self.arguments]
        named = {parameter.name: value for parameter, value in values if not parameter.repeats}
        if sides := {name.removeprefix("aoi_"): named.pop(name) for name in AREA_DEFAULTS if name in named}:
            named["area"] = Area(**sides)
        if any(parameter.repeats for parameter in self.keyword.parameters):
            leading = [named[parameter.name] for parameter in self.keyword.parameters if not parameter.repeats]
            result = self.keyword.function(context, *leading, *(value for each, value in values if each.repeats))
        else:
            result = self.keyword.function(context, **named)
        if self.store_as:
            context.variables.store(self.store_as, result)
        return result


def bind(step: Step) -> Call:
    """Raises for an unknown keyword and for missing, surplus or repeated parameters. Values are read later."""
    keyword = find_keyword(step.keyword)
    arguments: list[Argument] = []
    places = 0
    for position, written in enumerate(step.cells):
        parameter, cell = _named(keyword, written, first=position == 0)
        if parameter is None:
            parameter = _positional(keyword, places, written, step)
            places += 1
        if parameter is None or not (cell or parameter.repeats):
            continue
        if not parameter.repeats and any(parameter is earlier.parameter for earlier in arguments):
            raise OpticsError(Code.BAD_PARAMETER, f"{keyword.name} is given '{parameter.name}' twice. Keep one.")
        escaped = step.escapes and parameter.type.escapes
        arguments.append(Argument(parameter, unescape(cell) if escaped else cell, position))
    _require(keyword, arguments)
    stored = next((argument.cell for argument in arguments if argument.parameter is STORE_AS), "")
    given = tuple(argument for argument in arguments if argument.parameter is not STORE_AS)
    return Call(keyword, given, whole_name(stored) or stored)


def _named(keyword: Keyword, cell: str, first: bool) -> tuple[Parameter | None, str]:
    named = _NAMED.fullmatch(cell)
    takes_element = bool(keyword.parameters) and keyword.parameters[0].type in (ELEMENT, ELEMENTS)
    if not named or (first and takes_element and has_locator_prefix(cell)):
        return None, cell
    name = keyword.aliases.get(named[1], named[1])
    parameter = next((known for known in (*keyword.parameters, STORE_AS) if known.name == name), None)
    return (parameter, named[2]) if parameter and not parameter.repeats else (None, cell)


def _positional(keyword: Keyword, place: int, cell: str, step: Step) -> Parameter | None:
    parameters = keyword.parameters
    if place < len(parameters) or (parameters and parameters[-1].repeats):
        parameter = parameters[min(place, len(parameters) - 1)]
        # Any text is a fair label, so a misspelt `timeout=` or `store_as=` would be lost in this place.
        if parameter.name == "event_name" and (near := _near_name(keyword, cell)):
            raise OpticsError(Code.BAD_PARAMETER, f"{keyword.name} has no parameter '{cell.split('=')[0]}'.{near}")
        return parameter
    if not cell:
        return None
    fix = _near_name(keyword, cell) or ("" if step.escapes else " Put quotes around a value that holds spaces.")
    takes = f"{plural(len(parameters), 'parameter')} ({', '.join(each.name for each in parameters) or 'none'})"
    raise OpticsError(Code.BAD_PARAMETER, f"{keyword.name} takes at most {takes}, but has {len(step.cells)}.{fix}")


def _near_name(keyword: Keyword, cell: str) -> str:
    named = _NAMED.fullmatch(cell)
    return did_you_mean(named[1], (known.name for known in (*keyword.parameters, STORE_AS))) if named else ""


def _require(keyword: Keyword, arguments: list[Argument]) -> None:
    given = {argument.parameter.name for argument in arguments}
    for parameter in keyword.parameters:
        if parameter.default is None and parameter.name not in given:
            fix = " For no text, write ${EMPTY}." if parameter.type.label == "text" and not parameter.repeats else ""
            raise OpticsError(Code.BAD_PARAMETER, f"{keyword.name} needs its parameter '{parameter.name}'.{fix}")


def shown_cells(step: Step, *, typed_in_the_open: bool = False) -> list[str]:
    """The cells as reports show them. Text to type may be a password until it has gone into a plain field."""
    try:
        call = bind(step)
    except OpticsError:
        # Nothing tells which cell of a malformed step is the password.
        return [cell if place == 0 and MARK not in cell else MASK for place, cell in enumerate(step.cells)]
    shown = list(step.cells)
    for argument in call.arguments:
        unknown = argument.parameter.type is TYPED and not typed_in_the_open and not whole_name(argument.cell)
        # Evaluate and Run Loop give the variable that one cell names the value in the next.
        before = step.cells[argument.position - 1] if argument.position else ""
        sets_secret = call.keyword.slug in ("evaluate", "run_loop") and is_secret_name(whole_name(before) or "")
        unknown |= sets_secret and not whole_name(argument.cell)
        if unknown or argument.cell.startswith(MARK) or f"|{MARK}" in argument.cell or f'"{MARK}' in argument.cell:
            shown[argument.position] = MASK
    return shown
