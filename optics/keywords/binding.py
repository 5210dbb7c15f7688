"""Matching a step's cells to its keyword's parameters."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from optics.errors import Code, OpticsError
from optics.keywords.call import NAMED_CELL, Argument, Call
from optics.keywords.declaration import AREA_DEFAULTS, Keyword, Parameter
from optics.keywords.masking import CUT_ADDRESS, masked_cells, masked_cells_of_malformed
from optics.keywords.parameters import TYPED, VARIABLE
from optics.keywords.registry import find_keyword
from optics.keywords.soft import SOFT
from optics.locator import has_locator_prefix
from optics.project.entries import unescape
from optics.project.model import Step
from optics.secrets import MARK
from optics.variables import whole_name
from optics.words import did_you_mean, plural

STORE_AS = Parameter("store_as", VARIABLE, "")
_NUMBER = re.compile(r"[\d.]+")


def bind(step: Step) -> Call:
    """The step as a call of its keyword. Values are read later, when it runs.

    Raises for an unknown keyword and for missing, surplus or repeated parameters.
    """
    keyword = find_keyword(step.keyword)
    arguments: list[Argument] = []
    for argument in _arguments_of(step, keyword):
        _refuse_given_twice(keyword, argument.parameter, arguments)
        arguments.append(argument)
    _refuse_missing(keyword, arguments)

    store_as = next((argument.cell for argument in arguments if argument.parameter is STORE_AS), "")
    for_keyword = [argument for argument in arguments if argument.parameter is not STORE_AS]
    return Call(keyword, _mark_continuations(for_keyword), whole_name(store_as) or store_as)


def shown_cells(step: Step, *, typed_in_the_open: bool = False, hidden_variables: Collection[str] = ()) -> list[str]:
    """The cells as reports show them, with whatever may be a secret masked.

    Text to type is masked until `typed_in_the_open` says that it has gone into a plain field. So are the values that
    the step gives to `hidden_variables`.
    """
    try:
        call = bind(step)
    except OpticsError:
        return masked_cells_of_malformed(step)
    return masked_cells(step, call, typed_in_the_open, hidden_variables)


def _arguments_of(step: Step, keyword: Keyword) -> Iterator[Argument]:
    """Yield each cell with its parameter, chosen by the cell's `name=` or else by its place among the unnamed cells."""
    unnamed_count = 0
    for position, written in enumerate(step.cells):
        parameter, cell = _split_name(keyword, written, is_first=position == 0)
        named = parameter is not None
        if parameter is None:
            parameter = _positional_parameter(keyword, unnamed_count, written, step)
            unnamed_count += 1
        if parameter is None:
            continue
        keeps_default = not cell and not parameter.repeats
        if keeps_default:
            continue
        if step.escapes and parameter.type.escapes:
            cell = unescape(cell)
        yield Argument(parameter, cell, position, named)


def _split_name(keyword: Keyword, cell: str, is_first: bool) -> tuple[Parameter | None, str]:
    """The parameter and the value of a `name=value` cell. For any other cell, None and the whole cell."""
    named = NAMED_CELL.fullmatch(cell)
    if not named:
        return None, cell
    # As a first cell, `text=Save` is a locator, though the keyword may have a parameter `text`.
    starts_with_element = bool(keyword.parameters) and keyword.parameters[0].is_element
    if is_first and starts_with_element and has_locator_prefix(cell):
        return None, cell
    name = keyword.aliases.get(named[1], named[1])
    for parameter in (*keyword.parameters, STORE_AS):
        if parameter.name == name and not parameter.repeats:
            return parameter, named[2]
    return None, cell


def _positional_parameter(keyword: Keyword, place: int, cell: str, step: Step) -> Parameter | None:
    """The parameter for an unnamed cell, or None for an empty cell after the last parameter."""
    parameters = _in_places(keyword)
    if place < len(parameters):
        parameter = parameters[place]
    elif parameters and parameters[-1].repeats:
        parameter = parameters[-1]
    # Any other cell here is more likely the end of a text that lacks its quotes.
    elif place == len(parameters) and SOFT in keyword.parameters and cell.lower() in SOFT.type.choices:
        parameter = SOFT
    elif cell:
        raise _too_many_cells(keyword, cell, step)
    else:
        return None
    # `event_name` accepts any text, so a misspelt `timeout=` or `store_as=` in its position would go unnoticed.
    if parameter.is_label:
        suggestion = _suggest_parameter(keyword, cell)
        if suggestion:
            name = cell.split("=")[0]
            raise OpticsError(Code.BAD_PARAMETER, f"{keyword.name} has no parameter '{name}'.{suggestion}")
    return parameter


def _in_places(keyword: Keyword) -> list[Parameter]:
    """The parameters that unnamed cells go to. None comes after one that repeats."""
    parameters = []
    for parameter in keyword.parameters:
        if parameter is not SOFT:
            parameters.append(parameter)
        if parameter.repeats:
            break
    return parameters


def _too_many_cells(keyword: Keyword, surplus_cell: str, step: Step) -> OpticsError:
    fix = _suggest_parameter(keyword, surplus_cell)
    if not fix and not step.escapes:
        fix = " Put quotes around a value that holds spaces."
    parameters = _in_places(keyword)
    names = ", ".join(parameter.name for parameter in parameters) or "none"
    takes = f"{plural(len(parameters), 'parameter')} ({names})"
    return OpticsError(Code.BAD_PARAMETER, f"{keyword.name} takes at most {takes}, but has {len(step.cells)}.{fix}")


def _suggest_parameter(keyword: Keyword, cell: str) -> str:
    """A "Did you mean" for a `name=value` cell whose name is close to a parameter's. Otherwise empty."""
    named = NAMED_CELL.fullmatch(cell)
    if not named:
        return ""
    return did_you_mean(named[1], (parameter.name for parameter in (*keyword.parameters, STORE_AS)))


def _refuse_given_twice(keyword: Keyword, parameter: Parameter, earlier: list[Argument]) -> None:
    if not parameter.repeats and any(argument.parameter is parameter for argument in earlier):
        raise OpticsError(Code.BAD_PARAMETER, f"{keyword.name} is given '{parameter.name}' twice. Keep one.")


def _refuse_missing(keyword: Keyword, arguments: list[Argument]) -> None:
    given = {argument.parameter.name for argument in arguments}
    for parameter in keyword.parameters:
        if parameter.default is None and parameter.name not in given:
            message = f"{keyword.name} needs its parameter '{parameter.name}'."
            if parameter.type.label == "text" and not parameter.repeats:
                message += " For no text, write ${EMPTY}."
            raise OpticsError(Code.BAD_PARAMETER, message)


def _mark_continuations(arguments: list[Argument]) -> tuple[Argument, ...]:
    """Set `continues` on each argument that may be the end of a password which a comma or a space has cut in two."""
    if _has_whole_area(arguments):
        return tuple(arguments)
    marked: list[Argument] = []
    head = None
    for argument in arguments:
        follows_previous = bool(marked) and argument.position == marked[-1].position + 1
        if head and follows_previous and _may_continue(head, argument):
            marked.append(replace(argument, continues=head))
        else:
            marked.append(argument)
            head = argument
    return tuple(marked)


def _has_whole_area(arguments: list[Argument]) -> bool:
    """Whether all four sides of the area are numbers, which shows that the cells are where the user meant them."""
    sides = [argument for argument in arguments if argument.parameter.name in AREA_DEFAULTS]
    return len(sides) == len(AREA_DEFAULTS) and all(_NUMBER.fullmatch(side.cell) for side in sides)


def _may_continue(head: Argument, argument: Argument) -> bool:
    """Whether the argument may be the rest of `head`: a text to type, a marked secret, or an address's password."""
    if argument.named or argument.parameter.repeats:
        return False
    if whole_name(argument.cell) or whole_name(head.cell):
        return False
    if head.parameter.type is TYPED:
        return True
    if head.cell.startswith(MARK):
        return not _NUMBER.fullmatch(argument.cell)
    return "@" in argument.cell and CUT_ADDRESS.search(head.cell) is not None
