"""Scrolling in a browser: how far and at which point, in search of an element, and in place of a swipe."""

import contextlib
import time
from collections.abc import Iterator
from typing import Any

from optics.drivers.protocol import Direction, NotDelivered, displacement
from optics.drivers.web.pointer import PagePointer
from optics.drivers.web.tree import Handle, handle_of
from optics.errors import Code, OpticsError
from optics.screen import Node, Point

_SCREENFUL = 0.8
_PAUSE = 0.02
_LONGEST_WAIT_FOR_WHEEL = 0.5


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


def _axis_of(direction: Direction) -> str:
    return "y" if direction in ("up", "down") else "x"


class PageScrolling(PagePointer):
    def area_meant_by(self, node: Node, direction: Direction) -> Node | None:
        if not isinstance(node.handle, Handle):
            in_page = self.node_at(node.box.centre)
            return self.area_meant_by(in_page, direction) if in_page else None
        screen = self._read_in(node.handle.frame, "areaMeantBy", node.handle.id, _axis_of(direction))
        return next(iter(screen.matches), None)

    def scroll_steps(self, direction: Direction, area: Node | None) -> Iterator[bool]:
        sign = sum(displacement(direction, 1))
        element = handle_of(area).id if area else None
        frames = [handle_of(area).frame] if area else self._shown_frames()
        for frame in frames:
            self._call_in(frame, "forgetSearch")
        while True:
            moved = [each for each in frames if self._change_in(each, "searchStep", element, _axis_of(direction), sign)]
            if not moved and area is None:
                # A canvas answers only to the wheel.
                self.scroll(direction)
            self._let_page_react()
            self.settle()
            while any(self._call_in(frame, "isDrawingRows") for frame in moved):
                time.sleep(_PAUSE)
            yield bool(moved)
            if area is None and not moved:
                frames = self._shown_frames()

    def end_scroll_steps(self, found: Node) -> None:
        if not isinstance(found.handle, Handle):
            return
        # The list may have drawn the element anew by now.
        around = [handle_of(outer).id for outer in found.lineage()]
        for frame in self._shown_frames():
            with contextlib.suppress(NotDelivered):
                self._call_in(frame, "endSearch", around)

    def _shown_frames(self) -> list[Any]:
        roots = self._read("frameRoot").matches
        return [handle_of(root).frame for root in roots if root.parent is None or root.parent.visible]

    def swipe(self, origin: Node | Point, direction: Direction, distance: float) -> None:
        if not isinstance(origin, Node) or not isinstance(origin.handle, Handle) or not distance:
            self.scroll(direction, distance, origin)
            return
        frame, by = origin.handle.frame, displacement(direction, distance)
        start = self._call_in(frame, "beginSwipe", origin.handle.id, *by)
        try:
            if start["isSlider"]:
                fix = "Set it with Enter Number, or use Drag Element."
                raise OpticsError(Code.FAILED, f"{origin} is a slider, and in a browser a swipe only scrolls. {fix}")
            can_scroll = any(self._call_in(each, "hasAnythingToScroll", *by) for each in {frame, None})
            self.scroll(direction, distance, origin)
            is_plain_scroll = can_scroll and not start["isMeantToBeDragged"]
            if not (is_plain_scroll or start["isInList"] or start["isOpaque"] or self._has_swipe_moved(frame)):
                fix = "To drag it use Drag Element, and to set a slider use Enter Number."
                message = f"swiping {direction} from {origin} moved nothing: in a browser a swipe only scrolls. {fix}"
                raise OpticsError(Code.FAILED, message)
            if start["isMeantToBeDragged"]:
                self.notes.append(f"The swipe only scrolled. To move {origin} itself, use Drag Element.")
        finally:
            with contextlib.suppress(NotDelivered):
                self._call_in(frame, "endSwipe")

    def _has_swipe_moved(self, frame: Any) -> bool:
        end = time.monotonic() + _LONGEST_WAIT_FOR_WHEEL
        # A frame that has gone was left in answer to the swipe.
        with contextlib.suppress(NotDelivered):
            while not self._call_in(frame, "hasSwipeMoved"):
                if time.monotonic() > end:
                    return False
                time.sleep(_PAUSE)
        return True
