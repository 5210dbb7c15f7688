"""The keywords that scroll and swipe."""

from collections.abc import Callable

from optics.drivers.protocol import Direction, NotDelivered
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group, ModelUse
from optics.keywords.parameters import (
    Element,
    ElementToScroll,
    Index,
    Percent,
    Pixels,
    Seconds,
)
from optics.keywords.registry import keyword
from optics.locate.deadline import Deadline
from optics.locate.query import WHOLE_SCREEN, Area, Interaction, Lookup, Query, Target
from optics.screen import Node, Point


@keyword(Group.ACTION, Effect.SCROLL, model=ModelUse.HEALING)
def scroll(context: Context, direction: Direction, event_name: str = "") -> None:
    """Scroll by most of a screenful. `down` reveals what is below."""
    context.driver.scroll(direction)


@keyword(Group.ACTION, Effect.SCROLL, heals=True, model=ModelUse.AUTHORING)
def scroll_from_element(
    context: Context,
    element: ElementToScroll,
    direction: Direction,
    scroll_length: Pixels,
    area: Area = WHOLE_SCREEN,
    event_name: str = "",
    index: Index = 0,
) -> None:
    """Scroll the area that an element is in, by a number of pixels. `down` reveals what is below."""
    query = element.query(index, area)
    context.act(query, lambda node: context.driver.scroll(direction, scroll_length, node))


@keyword(Group.ACTION, Effect.SWIPE, heals=True, model=ModelUse.AUTHORING)
def swipe_from_element(
    context: Context,
    element: ElementToScroll,
    direction: Direction,
    swipe_length: Pixels,
    area: Area = WHOLE_SCREEN,
    event_name: str = "",
    index: Index = 0,
) -> None:
    """Swipe from an element's centre, by a number of pixels. The direction is as for Swipe."""
    query = element.query(index, area)
    context.act(query, lambda node: context.driver.swipe(node, direction, swipe_length))


@keyword(Group.ACTION, Effect.SWIPE, model=ModelUse.AUTHORING)
def swipe(
    context: Context,
    coor_x: Pixels,
    coor_y: Pixels,
    direction: Direction = "right",
    swipe_length: Pixels = 50,
    event_name: str = "",
) -> None:
    """Swipe from a point, by a number of pixels.

    On a phone the direction is the finger's. In a browser it is the page's, so `down` reveals what is below.
    """
    context.driver.swipe(Point(coor_x, coor_y), direction, swipe_length)


@keyword(Group.ACTION, Effect.SWIPE, model=ModelUse.HEALING)
def swipe_by_percentage(
    context: Context,
    percent_x: Percent,
    percent_y: Percent,
    direction: Direction = "right",
    swipe_length: Percent = 50,
    event_name: str = "",
) -> None:
    """Swipe with the start and the length in percent of the screen. The direction is as for Swipe."""
    context.driver.swipe_by_percentage(percent_x, percent_y, direction, swipe_length)


@keyword(Group.ACTION, Effect.SCROLL, model=ModelUse.AUTHORING)
def scroll_until_element_appears(
    context: Context, element: Element, direction: Direction, timeout: Seconds, event_name: str = ""
) -> None:
    """Scroll until an element is on the screen, also in lists that load as they scroll."""
    _move_until_seen(context, element, timeout, lambda: context.driver.scroll(direction))


@keyword(Group.ACTION, Effect.SWIPE, model=ModelUse.AUTHORING)
def swipe_until_element_appears(
    context: Context, element: Element, direction: Direction, timeout: Seconds, event_name: str = ""
) -> None:
    """Swipe until an element is on the screen. The direction is as for Swipe."""
    _move_until_seen(context, element, timeout, lambda: swipe_by_percentage(context, 50, 50, direction, 40))


@keyword(Group.ACTION, Effect.SWIPE, model=ModelUse.AUTHORING)
def swipe_seekbar_to_right_android(context: Context, element: ElementToScroll, event_name: str = "") -> None:
    """Drag an Android seek bar to its right end."""
    if context.driver.platform != "android":
        raise context.driver.unsupported("Swipe Seekbar To Right Android")

    def drag(bar: Node) -> None:
        context.driver.swipe(Point(bar.box.x + 1, bar.box.centre.y), "right", bar.box.width - 2)

    context.act(element.query(), drag)


def _move_until_seen(context: Context, element: Target, timeout: float, move: Callable[[], None]) -> None:
    query = Query(element, Interaction.INSPECT)
    finder = context.finder
    for is_last in Deadline(timeout).polls():
        visible = [node for node in finder.inspect(query).nodes if node.visible]
        if seen := _bring_on_screen(context, visible):
            context.matched(str(seen))
            return
        if not is_last:
            move()
            context.driver.settle()
    raise finder.miss(query, Lookup(), timeout)


def _bring_on_screen(context: Context, nodes: list[Node]) -> Node | None:
    """The first node that is on the screen. If none is, the first of them, once it has been scrolled into view."""
    if not nodes:
        return None
    for node in nodes:
        if node.on_screen:
            return node
    try:
        revealed = context.driver.reveal(nodes[0])
    except NotDelivered:
        return None
    return revealed if revealed.on_screen else None
