"""Dragging with the mouse, which serves both the browser's own drag and drop and libraries that follow the pointer."""

import contextlib
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from optics.drivers.protocol import NotDelivered
from optics.drivers.web.pointer import PagePointer, PlacedFrame
from optics.drivers.web.tree import Handle
from optics.errors import Code, OpticsError
from optics.screen import Node, Point

# Libraries start a drag once the pointer has moved up to 10 pixels.
_LIFTING_PIXELS = (3, 6, 11, 14)
# Some start it only from a press that has lasted a quarter of a second.
_MS_BEFORE_LIFTING = 350
_APPROACH_PIXELS = (6, 3, 0)
_MOST_AIMS = 6
_PAUSE = 0.06
_LONGEST_ANIMATION = 1.5
_LONGEST_WAIT_FOR_REACTION = 3

DragState = dict[str, Any]


@dataclass
class _Drag:
    node: Node
    source: PlacedFrame
    start: Point = field(default_factory=lambda: Point(0, 0))
    at: Point = field(default_factory=lambda: Point(0, 0))
    over: PlacedFrame = field(default_factory=PlacedFrame)  # The frame that the pointer is in.
    frames: list[Any] = field(default_factory=list)  # Those that watch it, the source's first.
    replayed: dict[str, Any] | None = None  # What a native drag carries, if its events are replayed.


class PageDragging(PagePointer):
    @property
    def _replays_native_drags(self) -> bool:
        """Whether the browser never ends a native drag that its driver began with a drop."""
        return False

    def drag(self, node: Node, target: Node | None, find_target: Callable[[], Node]) -> None:
        drag = _Drag(node, self._frame_of(node))
        notes = len(self.notes)
        try:
            is_wide = self._take_hold(drag, target)
            target = self._carry(drag, target, find_target, is_wide=is_wide)
            self._let_page_react()
            # A dialog or a new tab is an answer, and leaves a note.
            if len(self.notes) == notes:
                self._judge_drag(drag, target)
        finally:
            for frame in drag.frames:
                with contextlib.suppress(NotDelivered, OpticsError):
                    self._call_in(frame, "endDrag")

    def _watch(self, drag: _Drag, frame: Any) -> None:
        if frame not in drag.frames:
            self._call_in(frame, "watchDrag", {"replays": self._replays_native_drags})
            drag.frames.append(frame)

    def _take_hold(self, drag: _Drag, target: Node | None) -> bool:
        """Put the pointer on the element, and say whether that is wider than it is tall."""
        node, frame = drag.node, drag.source.frame
        element = node.handle.id if isinstance(node.handle, Handle) else None
        self._watch(drag, frame)
        # What is dragged in a frame may show in the page around it.
        self._watch(drag, None)
        grip = self._call_in(frame, "grip", element, node.box.centre)
        if grip is None:
            raise NotDelivered("something came over it")
        if target and isinstance(target.handle, Handle) and target.frame == node.frame:
            self._call_in(frame, "noteTarget", target.handle.id)
        drag.start = Point(*grip["point"])
        drag.over = drag.source
        self._move(drag, [drag.start])
        return bool(grip["isWide"])

    def _carry(self, drag: _Drag, target: Node | None, find_target: Callable[[], Node], *, is_wide: bool) -> Node:
        """From the press to the release. Gives the target."""
        try:
            self._lift(drag, is_wide=is_wide)
            try:
                target = target or find_target()
                self._move_onto(drag, target)
            except NotDelivered:
                # The app drew the target anew when the drag began.
                target = find_target()
                self._move_onto(drag, target)
        except NotDelivered as interruption:
            self._abandon(drag)
            raise OpticsError(Code.FAILED, f"the drag of {drag.node} was given up: {interruption}.") from interruption
        except BaseException:
            self._abandon(drag)
            raise
        self._release(drag)
        return target

    def _lift(self, drag: _Drag, *, is_wide: bool) -> None:
        # Along its longer side, so that the pointer does not enter a neighbour, which would make room for it.
        x, y = drag.start
        room = self.size()
        on_screen = drag.source.on_screen(drag.start)
        if is_wide:
            sign = 1 if on_screen.x < room.x / 2 else -1
            points = [Point(x + sign * pixels, y) for pixels in _LIFTING_PIXELS]
        else:
            sign = 1 if on_screen.y < room.y / 2 else -1
            points = [Point(x, y + sign * pixels) for pixels in _LIFTING_PIXELS]
        # Chromium's driver starts a native drag only from moves that come in one command with the press.
        self._use_mouse(drag.source, ["down", _MS_BEFORE_LIFTING, *points])
        drag.at = points[-1]
        drag.replayed = self._call_in(drag.source.frame, "replayedContents")
        self._await_stillness(drag)

    def _move_onto(self, drag: _Drag, target: Node) -> None:
        if not isinstance(target.handle, Handle):
            drag.over = PlacedFrame()
            self._approach(drag, target.box.centre)
            return
        self._follow(drag, target, target.handle.id, below_caption=True)
        states = self._states(drag)
        is_refused = any(state["isNative"] for state in states) and not any(state["isAccepted"] for state in states)
        if is_refused and self._call_in(drag.over.frame, "isAimedBelowCaption"):
            self._follow(drag, target, target.handle.id, below_caption=False)

    def _follow(self, drag: _Drag, target: Node, element: str, *, below_caption: bool) -> None:
        """Move onto the target, and again for as long as it moves away."""
        frame = self._frame_of(target).frame
        self._watch(drag, frame)
        point = self._call_in(frame, "aimDrop", element, {"belowCaption": below_caption})
        for _ in range(_MOST_AIMS):
            drag.over = self._frame_of(target) if frame else PlacedFrame()
            self._approach(drag, Point(*point))
            point = self._call_in(frame, "dropPoint")
            if point is None or math.dist(point, drag.at) <= _APPROACH_PIXELS[0]:
                return
        raise OpticsError(Code.FAILED, f"{target} kept moving, so {drag.node} was not dropped on it.")

    def _approach(self, drag: _Drag, point: Point) -> None:
        """Go straight there. Any list on the way would take the element in."""
        distance = math.dist(point, drag.at) or 1
        across, down = (drag.at.x - point.x) / distance, (drag.at.y - point.y) / distance
        self._move(drag, [Point(point.x + across * pixels, point.y + down * pixels) for pixels in _APPROACH_PIXELS])
        self._await_stillness(drag)
        # A list ignores the pointer while its rows are moving.
        self._move(drag, [Point(point.x - 1, point.y - 1), point])

    def _move(self, drag: _Drag, points: Sequence[Point]) -> None:
        if drag.replayed is None:
            self._use_mouse(drag.over, points)
        else:
            for point in points:
                self._change_in(drag.over.frame, "replayMove", point, drag.replayed)
        drag.at = points[-1]

    def _release(self, drag: _Drag) -> None:
        if drag.replayed is None:
            self._use_mouse(drag.over, ["up"])
            return
        # The page does not hear this release, but Optics takes the drop's requests for its result.
        self._use_mouse(drag.source, ["up"])
        with contextlib.suppress(NotDelivered):
            effect = self._change_in(drag.over.frame, "replayDrop")
            self._change_in(drag.source.frame, "replayEnd", effect or "move")

    def _abandon(self, drag: _Drag) -> None:
        """Take the element back, and release the button with no drop and no click."""
        with contextlib.suppress(NotDelivered, OpticsError):
            for frame in drag.frames:
                self._call_in(frame, "abandonDrag")
            drag.over = drag.source
            self._move(drag, [drag.start])
            if drag.replayed is None:
                self.press_key("Escape")
            else:
                self._change_in(drag.source.frame, "replayEnd", "none")
        with contextlib.suppress(NotDelivered, OpticsError):
            self._use_mouse(drag.source, ["up"])

    def _states(self, drag: _Drag) -> list[DragState]:
        """Each watching frame's. Raises NotDelivered if one of them has been left."""
        states = [self._call_in(frame, "dragState") for frame in drag.frames]
        if None in states:
            raise NotDelivered("the page was left")
        return states

    def _await_stillness(self, drag: _Drag) -> list[DragState]:
        end = time.monotonic() + _LONGEST_ANIMATION
        states = self._states(drag)
        while time.monotonic() < end:
            time.sleep(_PAUSE)
            earlier, states = states, self._states(drag)
            if states == earlier and not any(state["isAnimating"] for state in states):
                break
        return states

    def _judge_drag(self, drag: _Drag, target: Node) -> None:
        end = time.monotonic() + min(self.element_timeout, _LONGEST_WAIT_FOR_REACTION)
        while True:
            try:
                states = self._await_stillness(drag)
            except NotDelivered:
                return
            problem = _problem_with(states, drag.node, target)
            if not problem:
                return
            if time.monotonic() > end:
                raise OpticsError(Code.FAILED, problem)


def _problem_with(states: Sequence[DragState], node: Node, target: Node) -> str:
    """Why the drag certainly did not do its work. Empty if it may have."""
    is_native = any(state["isNative"] for state in states)
    if is_native and not any(state["isDropped"] for state in states):
        return f"{target} did not accept the drop of {node}. Name the area that takes it, or something in that area."
    if any(map(_has_reacted, states)):
        return ""
    unchanged = f"dragging {node} onto {target} changed nothing on the page and sent nothing."
    if is_native:
        return f"{unchanged} The app refused the drop, or it was there already."
    return f"{unchanged} The app refused the drop, or this is not what it drags. If it has a handle, name that."


def _has_reacted(state: DragState) -> bool:
    return bool(state["hasSent"] or state["isOpaque"] or state["digest"] not in state["earlierDigests"])
