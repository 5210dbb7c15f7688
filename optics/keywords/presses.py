"""The keywords that press, hover and upload."""

from optics.errors import Code, OpticsError
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group, ModelUse, Trait
from optics.keywords.parameters import (
    ElementToHover,
    ElementToPress,
    ElementToToggle,
    FileInput,
    FilePath,
    Index,
    Offset,
    Percent,
    Pixels,
    Repeat,
    Seconds,
)
from optics.keywords.registry import keyword
from optics.locate.deadline import Deadline
from optics.locate.query import WHOLE_SCREEN, Area
from optics.screen import Node, Point


@keyword(Group.ACTION, Effect.PRESS, heals=True, model=ModelUse.HEALING)
def press_element(
    context: Context,
    element: ElementToPress,
    repeat: Repeat = 1,
    offset_x: Offset = 0,
    offset_y: Offset = 0,
    index: Index = 0,
    area: Area = WHOLE_SCREEN,
    event_name: str = "",
) -> None:
    """Press an element once it is visible, enabled, still and not covered.

    The offsets are pixels from its centre. `index` counts from 0 among equal matches.
    """

    def press(node: Node) -> None:
        if offset_x or offset_y:
            context.driver.press_at(node.box.moved(Point(offset_x, offset_y)).centre)
        else:
            context.driver.press(node)

    for _ in range(repeat):
        context.act(element.query(index, area), press)


@keyword(Group.ACTION, Effect.PRESS, heals=True, model=ModelUse.AUTHORING, traits=Trait.OWN_EFFECTS)
def double_press_element(context: Context, element: ElementToPress, index: Index = 0) -> None:
    """Double-click an element, or tap it twice on a phone."""
    context.act(element.query(index), context.driver.double_press)


@keyword(Group.ACTION, Effect.PRESS, heals=True, model=ModelUse.AUTHORING, traits=Trait.OWN_EFFECTS)
def right_press_element(context: Context, element: ElementToPress, index: Index = 0) -> None:
    """Click an element with the right button, for example to open the app's context menu."""
    context.act(element.query(index), context.driver.right_press)


@keyword(Group.ACTION, Effect.PRESS, heals=True, model=ModelUse.AUTHORING, traits=Trait.OWN_EFFECTS)
def long_press_element(context: Context, element: ElementToPress, index: Index = 0) -> None:
    """Press an element, and hold it for just over a second."""
    context.act(element.query(index), context.driver.long_press)


@keyword(Group.ACTION, Effect.ENTER_DATA, heals=True, model=ModelUse.AUTHORING)
def press_checkbox(
    context: Context, element: ElementToToggle, area: Area = WHOLE_SCREEN, event_name: str = "", index: Index = 0
) -> None:
    """Press a checkbox or a switch, which turns it to its other state. A caption beside it finds it."""
    context.act(element.query(index, area), context.driver.press)


@keyword(Group.ACTION, Effect.ENTER_DATA, heals=True, model=ModelUse.AUTHORING)
def press_radio_button(
    context: Context, element: ElementToToggle, area: Area = WHOLE_SCREEN, event_name: str = "", index: Index = 0
) -> None:
    """Press a radio button. A caption beside it finds it."""
    press_checkbox(context, element, area, index=index)


@keyword(Group.ACTION, Effect.PRESS, model=ModelUse.AUTHORING)
def press_by_coordinates(
    context: Context, coor_x: Pixels, coor_y: Pixels, repeat: Repeat = 1, event_name: str = ""
) -> None:
    """Press a point, given in pixels from the top left of the screen."""
    width, height = context.driver.size()
    if coor_x >= width or coor_y >= height:
        message = f"the point {coor_x:g}, {coor_y:g} is outside the screen, which is {width:g} by {height:g}."
        raise OpticsError(Code.BAD_PARAMETER, message)
    for _ in range(repeat):
        context.driver.press_at(Point(coor_x, coor_y))


@keyword(Group.ACTION, Effect.PRESS, model=ModelUse.HEALING)
def press_by_percentage(
    context: Context, percent_x: Percent, percent_y: Percent, repeat: Repeat = 1, event_name: str = ""
) -> None:
    """Press a point, given in percent (0 to 100) of the screen's width and height."""
    point = context.driver.point(percent_x, percent_y)
    for _ in range(repeat):
        context.driver.press_at(point)


@keyword(Group.ACTION, Effect.PRESS, heals=True, model=ModelUse.AUTHORING, traits=Trait.OPTIONAL)
def detect_and_press(context: Context, element: ElementToPress, timeout: Seconds = 30, event_name: str = "") -> None:
    """Press an element if it appears within the timeout, and pass if it does not. Meant for optional pop-ups."""
    query = element.query()
    for _ in Deadline(timeout).polls():
        lookup = context.finder.look(query)
        if lookup.node and lookup.node.visible:
            context.act(query, context.driver.press)
            return
    context.note(f"'{element}' did not appear, so nothing was pressed.")


@keyword(Group.ACTION, Effect.HOVER, model=ModelUse.AUTHORING)
def hover_element(context: Context, element: ElementToHover) -> None:
    """Move the pointer over an element, for example to open a menu."""
    context.act(element.query(), context.driver.hover)


@keyword(Group.ACTION, Effect.ENTER_DATA, model=ModelUse.AUTHORING)
def upload_file(context: Context, element: FileInput, file_path: FilePath) -> None:
    """Give a file to a file input, or to the button that opens the file chooser.

    The path starts at the project's folder.
    """
    file = context.file(file_path)
    context.act(element.query(), lambda node: context.driver.upload(node, file))
