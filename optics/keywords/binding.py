"""Matching a step's cells to its keyword's parameters."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from optics.errors import Code, OpticsError
from optics.keywords.compared_secrets import without_compared_secrets
from optics.keywords.context import Context
from optics.keywords.data_rows import read_row_targets, refuse_rows, rows_in
from optics.keywords.declaration import AREA_DEFAULTS, Effect, Group, Keyword, Parameter, Trait
from optics.keywords.evaluation import FORMULA
from optics.keywords.parameters import (
    ALTERNATIVES,
    CONDITIONS,
    DATA_QUERY,
    ELEMENT,
    ELEMENTS,
    LOOP_VALUES,
    TYPED,
    VARIABLE,
    CellType,
    ElementArgument,
)
from optics.keywords.registry import find_keyword
from optics.locate.query import Area, Target
from optics.locator import has_locator_prefix
from optics.project.entries import unescape
from optics.project.model import Step
from optics.secrets import MARK, MASK, is_secret_name
from optics.variables import UnknownVariable, Variables, whole_name
from optics.words import did_you_mean, plural, slug, words_of

STORE_AS = Parameter("store_as", VARIABLE, "")
_NAMED = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_NUMBER = re.compile(r"[\d.]+")
_MARKED_VALUE = re.compile(rf"""(?:^|[|"'])\s*{MARK}""")
_CUT_ADDRESS = re.compile(r"://[^/:@]*:(?!\d+$)[^/@]*$")


@dataclass(frozen=True)
class Argument:
    parameter: Parameter
    cell: str  # Without its `name=`, and with its escapes read.
    position: int  # Of the cell in the step.
    named: bool = False
    # The argument whose text this may be the end of, cut off at a comma or a space that needed quotes.
    continues: "Argument | None" = None

    def read(self, variables: Variables) -> Any:
        try:
            return self.parameter.type.read(self.cell, variables)
        except UnknownVariable:
            raise
        except OpticsError as error:
            if self.continues:
                message = (
                    f"{self.parameter.name}: parameter {self.position + 1} is not a valid {self.parameter.type.label}. "
                    "If the text before it holds a comma or spaces, put it in double quotes."
                )
                raise OpticsError(error.code, message) from None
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

    def of_type(self, cell_type: CellType) -> list[Argument]:
        return [argument for argument in self.arguments if argument.parameter.type is cell_type]

    @property
    def elements(self) -> list[Argument]:
        """The arguments that each name one element, in the order of the keyword's parameters."""
        return sorted(self.of_type(ELEMENT), key=lambda argument: self.keyword.parameters.index(argument.parameter))

    def element_for(self, target: Target) -> Argument | None:
        """The argument from which the keyword got this target."""
        return self.argument(target.parameter) if isinstance(target, ElementArgument) else None

    def picking_arguments(self, element: Argument) -> list[Argument]:
        """The index and the area that choose among this element's matches. They do not fit another locator."""
        if element.parameter is not self.keyword.elements[0]:
            return []
        return [argument for argument in self.arguments if argument.parameter.picks_a_match]

    @property
    def is_loop(self) -> bool:
        return self.keyword.takes(LOOP_VALUES)

    @property
    def checks_absence(self) -> bool:
        """Whether it passes when it finds nothing, as it would on almost any wrong screen."""
        state = self.argument("element_state")
        return Trait.CHECKS_ABSENCE in self.keyword.traits or (state is not None and slug(state.cell) == "invisible")

    @property
    def is_check_that_can_fail(self) -> bool:
        """As far as its cells tell. A `fail` that a variable gives counts as false."""
        if self.keyword.group is not Group.CHECK or Trait.NEVER_FAILS in self.keyword.traits:
            return False
        fail = self.argument("fail")
        return fail is None or slug(fail.cell) in ("true", "yes", "1")

    def assignments(self) -> dict[str, Argument]:
        """The variables that a loop or a formula sets, each with the argument that gives its value."""
        if self.is_loop:
            cells = self.of_type(LOOP_VALUES)
            variables, values = cells[::2], cells[1::2]
        else:
            variables, values = self.of_type(VARIABLE), self.of_type(FORMULA)
        names = [whole_name(variable.cell) or variable.cell for variable in variables]
        return dict(zip(names, values, strict=False))

    def run(self, context: Context) -> Any:
        variables = context.variables
        values = [(argument.parameter, self._read(argument, variables)) for argument in self.arguments]
        named = {parameter.name: value for parameter, value in values if not parameter.repeats}
        if self._must_find_every_row(variables):
            named["rule"] = "all"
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

    def _read(self, argument: Argument, variables: Variables) -> Any:
        """A check must take all of a variable's rows of data into account, or refuse them."""
        cell, parameter = argument.cell, argument.parameter
        if self.keyword.group is Group.CHECK and not parameter.is_label and variables.rows_behind(cell):
            if parameter.type is ELEMENTS:
                return read_row_targets(cell, variables)
            compares_rows = self.keyword.effect is Effect.NONE and rows_in(cell, variables)
            if not compares_rows:
                refuse_rows(cell, variables)
        value = argument.read(variables)
        if parameter.type is ELEMENT:
            return ElementArgument(value.locators, value.name, value.fixed, parameter.name, parameter.interaction)
        return value

    def _must_find_every_row(self, variables: Variables) -> bool:
        has_rule = any(parameter.name == "rule" for parameter in self.keyword.parameters)
        if self.keyword.group is not Group.CHECK or not has_rule or self.argument("rule"):
            return False
        return any(each.parameter.type is ELEMENTS and variables.rows_behind(each.cell) for each in self.arguments)


def bind(step: Step) -> Call:
    """Raises for an unknown keyword and for missing, surplus or repeated parameters. Values are read later."""
    keyword = find_keyword(step.keyword)
    arguments: list[Argument] = []
    places = 0
    for position, written in enumerate(step.cells):
        parameter, cell = _named(keyword, written, first=position == 0)
        named = parameter is not None
        if parameter is None:
            parameter = _positional(keyword, places, written, step)
            places += 1
        if parameter is None or not (cell or parameter.repeats):
            continue
        if not parameter.repeats and any(parameter is earlier.parameter for earlier in arguments):
            raise OpticsError(Code.BAD_PARAMETER, f"{keyword.name} is given '{parameter.name}' twice. Keep one.")
        escaped = step.escapes and parameter.type.escapes
        arguments.append(Argument(parameter, unescape(cell) if escaped else cell, position, named))
    _require(keyword, arguments)
    stored = next((argument.cell for argument in arguments if argument.parameter is STORE_AS), "")
    given = [argument for argument in arguments if argument.parameter is not STORE_AS]
    return Call(keyword, _with_tails(given), whole_name(stored) or stored)


def _with_tails(arguments: list[Argument]) -> tuple[Argument, ...]:
    """Marks the arguments that may be the end of a password, which a comma or a space has cut in two."""
    area = [argument for argument in arguments if argument.parameter.name in AREA_DEFAULTS]
    has_area = len(area) == len(AREA_DEFAULTS) and all(_NUMBER.fullmatch(argument.cell) for argument in area)
    marked: list[Argument] = []
    head = None
    for argument in arguments:
        follows = bool(marked) and argument.position == marked[-1].position + 1
        if head and follows and not has_area and _may_continue(head, argument):
            marked.append(replace(argument, continues=head))
        else:
            marked.append(argument)
            head = argument
    return tuple(marked)


def _may_continue(head: Argument, argument: Argument) -> bool:
    if argument.named or argument.parameter.repeats or whole_name(argument.cell) or whole_name(head.cell):
        return False
    if head.parameter.type is TYPED:
        return True
    if head.cell.startswith(MARK):
        return not _NUMBER.fullmatch(argument.cell)
    return "@" in argument.cell and _CUT_ADDRESS.search(head.cell) is not None


def _named(keyword: Keyword, cell: str, first: bool) -> tuple[Parameter | None, str]:
    named = _NAMED.fullmatch(cell)
    takes_element = bool(keyword.parameters) and keyword.parameters[0].is_element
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
        if parameter.is_label and (near := _near_name(keyword, cell)):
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


def shown_cells(step: Step, *, typed_in_the_open: bool = False, hidden_variables: Collection[str] = ()) -> list[str]:
    """The cells as reports show them. Text to type may be a password until it has gone into a plain field.

    So may the values that the step gives to `hidden_variables`.
    """
    try:
        call = bind(step)
    except OpticsError:
        return _shown_of_malformed(step)
    shown = list(step.cells)
    hidden = [each for name, each in call.assignments().items() if name in hidden_variables or is_secret_name(name)]
    for argument in call.arguments:
        if whole_name(argument.cell):
            continue
        if argument in hidden or _is_hidden(argument, call, typed_in_the_open):
            shown[argument.position] = MASK
        elif _has_expression(call.keyword):
            masked = without_compared_secrets(argument.cell, is_query=call.keyword.takes(DATA_QUERY))
            if masked != argument.cell:
                shown[argument.position] = f"{argument.parameter.name}=" * argument.named + masked
    return shown


def _has_expression(keyword: Keyword) -> bool:
    return any(parameter.type in (DATA_QUERY, CONDITIONS, FORMULA) for parameter in keyword.parameters)


def _is_hidden(argument: Argument, call: Call, typed_in_the_open: bool) -> bool:
    head = argument.continues or argument
    if _MARKED_VALUE.search(head.cell):
        return True
    if head.parameter.type is TYPED:
        return not typed_in_the_open
    if any(head is each.continues for each in call.arguments):
        return True
    # What a check expects of a password is one.
    names = (whole_name(each.cell) or "" for each in call.arguments if each.parameter.type is ALTERNATIVES)
    return head.parameter.type is ALTERNATIVES and any(map(is_secret_name, names))


def _shown_of_malformed(step: Step) -> list[str]:
    """Nothing tells which cell is the password, so only a first one that is no text to type is shown."""
    shown = [MASK] * len(step.cells)
    types_first = not {"direct", "keyboard"}.isdisjoint(words_of(step.keyword))
    if shown and not types_first and MARK not in step.cells[0] and not _CUT_ADDRESS.search(step.cells[0]):
        shown[0] = without_compared_secrets(step.cells[0])
    return shown
