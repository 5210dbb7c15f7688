"""The key, option, direction or point that a step sends to the app, whichever keyword it has."""

from dataclasses import dataclass

from optics.drivers.protocol import Driver
from optics.keywords.call import Call
from optics.keywords.declaration import Group
from optics.keywords.items import ITEMS
from optics.keywords.parameters import ALTERNATIVES, KEY
from optics.screen import Point
from optics.variables import Variables


@dataclass(frozen=True)
class Inputs:
    keys: tuple[str, ...] = ()
    options: tuple[str, ...] = ()  # The texts of what it may choose from a list.
    direction: str = ""  # Empty when the step leaves it at its default.
    point: Point | None = None


def inputs_of(call: Call, variables: Variables, driver: Driver) -> Inputs:
    keys = [argument.read(variables) for argument in call.of_type(KEY)]
    options: list[str] = []
    if call.keyword.group is Group.ACTION:
        for argument in [*call.of_type(ALTERNATIVES), *call.of_type(ITEMS)]:
            options += argument.read(variables)
    direction = call.argument("direction")
    return Inputs(
        keys=tuple(keys),
        options=tuple(options),
        direction=direction.read(variables) if direction else "",
        point=point_of(call, variables, driver),
    )


def point_of(call: Call, variables: Variables, driver: Driver) -> Point | None:
    """The point that the step gives as `percent_x` and `percent_y`, or in pixels as `coor_x` and `coor_y`, or None."""
    across, down = call.argument("percent_x"), call.argument("percent_y")
    if across and down:
        return driver.point(across.read(variables), down.read(variables))
    across, down = call.argument("coor_x"), call.argument("coor_y")
    if across and down:
        return Point(across.read(variables), down.read(variables))
    return None
