"""Taps and gestures on a phone. Each is sent once, as W3C actions."""

import contextlib
import time
from collections.abc import Iterator

from selenium.webdriver.remote.command import Command

from optics.drivers.appium.reading import PhoneReading
from optics.drivers.mobile.hit_test import aim, scrolling_area, touch_point
from optics.drivers.mobile.tree import NativeHandle, Tree
from optics.drivers.protocol import Direction, NotDelivered, displacement
from optics.drivers.web.tree import Handle
from optics.drivers.webdriver import inputs
from optics.drivers.webdriver.page import Page
from optics.errors import Code, OpticsError
from optics.screen import Box, Node, Point

# The longest drag, as a share of the scrolling area. A longer drag would start at the edge and trigger a system
# gesture.
_SCREENFUL = 0.6
_SWIPE_MS = 300
_DRAG_MS = 600
_HOLD_MS = 200
_MOST_DRAGS = 8


class PhoneTouches(PhoneReading):
    unfocused_field: str | None = None  # The server's id of the last field filled, if it did not get the focus.

    @contextlib.contextmanager
    def acting(self) -> Iterator[None]:
        try:
            yield
        finally:
            self.source_cache.drop()
            self.last_action = time.monotonic()
            self.unfocused_field = None
            self.has_acted_in_page = False
            self.watch.acted()

    @contextlib.contextmanager
    def acting_in_page(self) -> Iterator[Page]:
        with self.acting(), self.web_views.page() as page:
            yield page
        self.has_acted_in_page = True

    def reveal(self, node: Node) -> Node:
        if isinstance(node.handle, Handle):
            with self.web_views.page() as page:
                return self.web_views.placed(page.reveal(node))
        if not isinstance(node.handle, NativeHandle):
            return node
        before = None
        for _ in range(_MOST_DRAGS):
            node, tree = self._aimed(node)
            if not node.cover or node.box == before or not self._drag_towards(node, tree):
                return node
            before = node.box
        raise NotDelivered("it is still out of view")

    def _aimed(self, node: Node) -> tuple[Node, Tree]:
        node, tree = self.present(node)
        if node in tree.toasts:
            raise NotDelivered("it is a toast, which takes no touch")
        aim(node, tree)
        return node, tree

    def _drag_towards(self, node: Node, tree: Tree) -> bool:
        """Scroll to a row that iOS lists though it is scrolled away or under a bar. False if no drag can help."""
        scroller = tree.scroller_around(node)
        if scroller is None:
            return False
        area = scrolling_area(tree, scroller)
        target = node.box.centre
        if not area.area or area.holds(target):
            return False
        if area.y <= target.y <= area.y + area.height:
            across = target.x - area.centre.x
            self._scroll_area(area, "right" if across > 0 else "left", abs(across))
        else:
            down = target.y - area.centre.y
            self._scroll_area(area, "down" if down > 0 else "up", abs(down))
        return True

    def press(self, node: Node) -> None:
        if isinstance(node.handle, Handle):
            with self.acting_in_page() as page:
                page.press(node)
        else:
            self._touch(inputs.tap(self._point_on(node)))

    def _point_on(self, node: Node) -> Point:
        if not isinstance(node.handle, NativeHandle):
            return node.box.centre
        node, _ = self._aimed(node)
        if node.cover:
            raise NotDelivered(f"{node.cover} came over it")
        if not node.enabled:
            raise NotDelivered("it became disabled")
        return touch_point(node)

    def press_at(self, point: Point) -> None:
        self._touch(inputs.tap(point))

    def scroll(self, direction: Direction, distance: float | None = None, origin: Node | Point | None = None) -> None:
        if origin is None or distance is None:
            area = scrolling_area(self.source_cache.current().tree, vertical=direction in ("up", "down"))
            self._scroll_area(area, direction, distance)
        else:
            start, end = self._stroke(origin, displacement(direction, -distance))
            self._touch(inputs.drag(start, end, _DRAG_MS, hold_ms=_HOLD_MS))

    def swipe(self, origin: Node | Point, direction: Direction, distance: float) -> None:
        start, end = self._stroke(origin, displacement(direction, distance))
        self._touch(inputs.drag(start, end, _SWIPE_MS))

    def _scroll_area(self, area: Box, direction: Direction, distance: float | None) -> None:
        length = area.height if direction in ("up", "down") else area.width
        longest = _SCREENFUL * length
        half = displacement(direction, min(longest, distance or longest) / 2)
        start = area.moved(half).centre
        end = area.moved(Point(-half.x, -half.y)).centre
        self._touch(inputs.drag(start, end, _DRAG_MS, hold_ms=_HOLD_MS))

    def _stroke(self, origin: Node | Point, by: Point) -> tuple[Point, Point]:
        """Where the finger starts and ends. It stops at the screen's edge."""
        if isinstance(origin, Node):
            node = self.reveal(origin)
            origin = touch_point(node) if isinstance(node.handle, NativeHandle) else node.box.centre
        width, height = self.size()
        if not Box(0, 0, width - 1, height - 1).holds(origin):
            message = f"the point {origin.x:g}, {origin.y:g} is outside the screen, which is {width:g} by {height:g}."
            raise OpticsError(Code.BAD_PARAMETER, message)
        end_x = min(max(origin.x + by.x, 0), width - 1)
        end_y = min(max(origin.y + by.y, 0), height - 1)
        return origin, Point(end_x, end_y)

    def _touch(self, source: inputs.InputSource) -> None:
        with self.acting():
            self.session.send(Command.W3C_ACTIONS, actions=[source])
