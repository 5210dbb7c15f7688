"""How far a browser scrolls for a step, and at which point."""

from optics.drivers.protocol import Direction, displacement
from optics.screen import Node, Point

_SCREENFUL = 0.8


def scroll_offset(screen_size: Point, direction: Direction, distance: float | None) -> Point:
    """The x and y to scroll by. With no distance, most of a screenful."""
    if distance is None:
        length = screen_size.y if direction in ("up", "down") else screen_size.x
        distance = _SCREENFUL * length
    return displacement(direction, distance)


def scroll_point(screen_size: Point, origin: Node | Point | None) -> Point:
    """The point to scroll at. With no origin, the middle of the screen."""
    if origin is None:
        return Point(screen_size.x / 2, screen_size.y / 2)
    if isinstance(origin, Node):
        return origin.box.centre
    return origin
