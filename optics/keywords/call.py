"""A step whose cells are matched to its keyword's parameters, and how it is run."""

import re
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from optics.errors import OpticsError
from optics.keywords.context import Context
from optics.keywords.data_rows import read_row_targets, refuse_rows, rows_in
from optics.keywords.declaration import AREA_DEFAULTS, Effect, Group, Keyword, Parameter, Trait
from optics.keywords.evaluation import FORMULA
from optics.keywords.expected_counts import COUNT, parse_count
from optics.keywords.items import ITEMS
from optics.keywords.parameters import ELEMENT, ELEMENTS, LOOP_VALUES, VARIABLE, CellType, ElementArgument
from optics.keywords.soft import SOFT
from optics.locate.query import Area, Target
from optics.locator import has_locator_prefix
from optics.variables import UnknownVariable, Variables, whole_name
from optics.words import slug

NAMED_CELL = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)


@dataclass(frozen=True)
class Argument:
    parameter: Parameter
    cell: str  # Without its `name=`, and with its escapes read.
    position: int  # Of the cell in the step.
    named: bool = False
    # An unquoted comma or space splits a text into two cells. If this cell may be a later piece of such a text,
    # `continues` is the argument that holds the first piece.
    continues: "Argument | None" = None

    def read(self, variables: Variables) -> Any:
        """The cell's value, as its parameter's type. An error names the parameter."""
        try:
            return self.parameter.type.read(self.cell, variables)
        except UnknownVariable:
            raise
        except OpticsError as error:
            if self.continues:
                # The cell may be the end of a password, so the message must not show it.
                message = (
                    f"{self.parameter.name}: parameter {self.position + 1} is not a valid {self.parameter.type.label}. "
                    "If the text before it holds a comma or spaces, put it in double quotes."
                )
                raise OpticsError(error.code, message) from None
            hint = self._unknown_name_hint()
            raise OpticsError(error.code, f"{self.parameter.name}: {error.message}{hint}") from error

    def _unknown_name_hint(self) -> str:
        named = NAMED_CELL.fullmatch(self.cell)
        if named and not has_locator_prefix(self.cell):
            return f" This keyword has no parameter '{named[1]}'."
        return ""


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
        if isinstance(target, ElementArgument):
            return self.argument(target.parameter)
        return None

    def picking_arguments(self, element: Argument) -> list[Argument]:
        """The `index` and area arguments that choose among this element's matches.

        They are valid only for its locator.
        """
        if element.parameter is not self.keyword.elements[0]:
            return []
        return [argument for argument in self.arguments if argument.parameter.picks_a_match]

    @property
    def soft(self) -> Argument | None:
        return next((argument for argument in self.arguments if argument.parameter is SOFT), None)

    @property
    def is_loop(self) -> bool:
        return self.keyword.takes(LOOP_VALUES)

    @property
    def checks_absence(self) -> bool:
        """Whether it passes when it finds nothing, as it would on almost any wrong screen."""
        if Trait.CHECKS_ABSENCE in self.keyword.traits:
            return True
        counts = (parse_count(argument.cell) for argument in self.of_type(COUNT))
        if any(count and count.holds(0) for count in counts):
            return True
        state = self.argument("element_state")
        return state is not None and slug(state.cell) == "invisible"

    @property
    def is_check_that_can_fail(self) -> bool:
        """Whether it is a check that can fail, going by its cells. `fail=${variable}` counts as `fail=false`."""
        if self.keyword.group is not Group.CHECK or Trait.NEVER_FAILS in self.keyword.traits:
            return False
        fail = self.argument("fail")
        return fail is None or slug(fail.cell) in ("true", "yes", "1")

    def assignments(self) -> dict[str, Argument]:
        """The variables that a loop or a formula sets, each with the argument that gives its value."""
        if self.is_loop:
            pairs = self.of_type(LOOP_VALUES)
            variables = pairs[::2]
            values = pairs[1::2]
        else:
            variables = self.of_type(VARIABLE)
            values = self.of_type(FORMULA)
        names = [whole_name(variable.cell) or variable.cell for variable in variables]
        return dict(zip(names, values, strict=False))

    def run(self, context: Context) -> Any:
        """Read the arguments, call the keyword, and keep its result if the step has `store_as`."""
        named, repeated = self._read_arguments(context.variables)
        parameters = self.keyword.parameters
        leading = []
        if repeated:
            # Python takes the parameters before `*args` only by position.
            leading = [named.pop(each.name) for each in takewhile(lambda each: not each.repeats, parameters)]
        result = self.keyword.function(context, *leading, *repeated, **named)
        if self.store_as:
            context.variables.store(self.store_as, result)
        return result

    def _read_arguments(self, variables: Variables) -> tuple[dict[str, Any], list[Any]]:
        """The values for the keyword's function: those that it takes by name, and those of its `*args`."""
        named: dict[str, Any] = {}
        repeated = []
        for argument in self.arguments:
            value = self._read(argument, variables)
            if argument.parameter.repeats:
                repeated.append(value)
            elif argument.parameter is not SOFT:
                named[argument.parameter.name] = value
        if self._must_find_every_row(variables):
            named["rule"] = "all"

        # The function takes the four `aoi_` parameters as one Area.
        sides = {}
        for name in AREA_DEFAULTS:
            if name in named:
                sides[name.removeprefix("aoi_")] = named.pop(name)
        if sides:
            named["area"] = Area(**sides)
        return named, repeated

    def _read(self, argument: Argument, variables: Variables) -> Any:
        cell = argument.cell
        parameter = argument.parameter
        # A check must take all of a variable's rows of data into account, or refuse them.
        takes_rows = parameter.is_label or parameter.type is ITEMS
        if self.keyword.group is Group.CHECK and not takes_rows and variables.rows_used_by(cell):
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
        """Whether it is a check that looks for rows of data, and the step gives no `rule` of its own."""
        has_rule = any(parameter.name == "rule" for parameter in self.keyword.parameters)
        if self.keyword.group is not Group.CHECK or not has_rule or self.argument("rule"):
            return False
        return any(variables.rows_used_by(argument.cell) for argument in self.of_type(ELEMENTS))
