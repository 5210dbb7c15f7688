"""What a browser driver supplies for the gestures that all of them make alike."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from optics.drivers.protocol import ToggleState
from optics.drivers.web.tree import Handle, handle_of
from optics.drivers.web.typing import PageTyping
from optics.screen import Node, Point, Screen

MouseStep = Point | Literal["down", "up"] | int  # A number is a pause in milliseconds.


class PlacedFrame(NamedTuple):
    """A frame, and where on the screen its content starts. The main frame may be None."""

    frame: Any = None
    corner: Point = Point(0, 0)

    def on_screen(self, point: Point) -> Point:
        return Point(point.x + self.corner.x, point.y + self.corner.y)


class PagePointer(PageTyping):
    @abstractmethod
    def _use_mouse(self, place: PlacedFrame, steps: Sequence[MouseStep]) -> None:
        """Take each step, and let the page draw after it. Points are measured from the frame's corner."""

    @abstractmethod
    def _change_in(self, frame: Any, name: str, *parameters: Any) -> Any:
        """Make a call that the app notices, only once. None if a dialog or a navigation cut off its result."""

    @abstractmethod
    def _read_in(self, frame: Any, name: str, *parameters: Any) -> Screen:
        """Make a call in one frame, and give its nodes in the coordinates of the whole screen."""

    def _frame_of(self, node: Node) -> PlacedFrame:
        if not isinstance(node.handle, Handle) or not node.frame:
            return PlacedFrame()
        box = self._read_in(node.handle.frame, "corner").matches[0].box
        return PlacedFrame(node.handle.frame, Point(box.x, box.y))

    def toggle_state(self, node: Node) -> ToggleState:
        handle = handle_of(node)
        state: ToggleState = self._call_in(handle.frame, "toggleState", handle.id)
        return state
