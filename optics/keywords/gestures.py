"""The keywords that scroll and swipe."""

import contextlib
import time
from collections.abc import Iterator
from typing import NamedTuple

from optics.drivers.protocol import Direction, NotDelivered
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group, ModelUse
from optics.keywords.parameters import (
    AreaToScroll,
    Element,
    ElementArgument,
    ElementToScroll,
    Index,
    Percent,
    Pixels,
    Seconds,
)
from optics.keywords.registry import keyword
from optics.locate.deadline import Deadline, growing_pauses
from optics.locate.query import WHOLE_SCREEN, Area, Interaction, Lookup, Query, Target
from optics.screen import Node, Point


class _SearchStep(NamedTuple):
    area: Node | None = None  # The element counts only in this.
    has_moved: bool = False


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
    """Swipe from an element's centre, by a number of pixels. The direction is as for Swipe.

    In a browser it only scrolls, and fails where there is nothing to scroll. Drag Element drags.
    """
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

    On a phone the finger moves in that direction. In a browser the view does, so `down` reveals what is below.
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
    context: Context,
    element: Element,
    direction: Direction,
    timeout: Seconds,
    event_name: str = "",
    *,
    within: AreaToScroll = None,
) -> None:
    """Scroll until an element is on the screen, also in lists that load as they scroll.

    To scroll and search only one list, give `within` a locator of that list, of its heading or of one of its rows.
    """
    _move_until_seen(context, element, timeout, _search_steps(context, direction, within))


@keyword(Group.ACTION, Effect.SWIPE, model=ModelUse.AUTHORING)
def swipe_until_element_appears(
    context: Context, element: Element, direction: Direction, timeout: Seconds, event_name: str = ""
) -> None:
    """Swipe until an element is on the screen. The direction is as for Swipe."""
    _move_until_seen(context, element, timeout, _swipe_steps(context, direction))


@keyword(Group.ACTION, Effect.SWIPE, model=ModelUse.AUTHORING)
def swipe_seekbar_to_right_android(context: Context, element: ElementToScroll, event_name: str = "") -> None:
    """Drag an Android seek bar to its right end."""
    if context.driver.platform != "android":
        raise context.driver.unsupported("Swipe Seekbar To Right Android")

    def drag(bar: Node) -> None:
        context.driver.swipe(Point(bar.box.x + 1, bar.box.centre.y), "right", bar.box.width - 2)

    context.act(element.query(), drag)


def _search_steps(context: Context, direction: Direction, within: ElementArgument | None) -> Iterator[_SearchStep]:
    """Yields before the first scroll, and after each. An area that the app replaces is looked up again."""
    driver = context.driver
    while True:
        area = context.act(within.query(), lambda node: driver.area_meant_by(node, direction)) if within else None
        yield _SearchStep(area)
        with contextlib.suppress(NotDelivered):
            for has_moved in driver.scroll_steps(direction, area):
                yield _SearchStep(area, has_moved)


def _swipe_steps(context: Context, direction: Direction) -> Iterator[_SearchStep]:
    while True:
        yield _SearchStep()
        swipe_by_percentage(context, 50, 50, direction, 40)
        context.driver.settle()


def _move_until_seen(context: Context, element: Target, timeout: float, steps: Iterator[_SearchStep]) -> None:
    query = Query(element, Interaction.INSPECT)
    finder = context.finder
    deadline = Deadline(timeout)
    pauses = growing_pauses()
    for step in steps:
        is_last = not deadline.remaining
        visible = [node for node in finder.inspect(query).nodes if node.visible and _is_in(context, node, step.area)]
        if seen := _bring_on_screen(context, visible):
            context.driver.end_scroll_steps(seen)
            context.matched(str(seen))
            return
        if is_last:
            break
        if not step.has_moved:
            time.sleep(min(next(pauses), deadline.remaining))
    raise finder.miss(query, Lookup(), timeout)


def _is_in(context: Context, node: Node, area: Node | None) -> bool:
    if area is None:
        return True
    if node.by_sight or context.driver.platform != "browser":
        return area.box.holds(node.box.centre)
    return any(outer.handle == area.handle for outer in node.lineage())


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
