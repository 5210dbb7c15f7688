"""What a picture of a web page needs of a browser driver: a page that holds still, and each part of an element."""

import contextlib
import json
from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

from optics.drivers.protocol import NotDelivered
from optics.drivers.web.evaluation import PageEvaluation
from optics.drivers.web.tree import handle_of, script_source
from optics.screen import Box, Node, Point


class ShownPart(NamedTuple):
    own_size: Point  # Of the element's box.
    size: Point  # Of its picture. For the body that is the whole page.
    offset: Point  # From the corner of its box to that of its picture.
    part: Box  # What shows of the picture, measured from its corner.


class PagePictures(PageEvaluation):
    @property
    @abstractmethod
    def system_name(self) -> str:
        """The operating system that draws the page, such as `linux`."""

    @abstractmethod
    def _outer_frames(self, frame: Any) -> list[Any]:
        """The frames around this one, the main frame among them."""

    def unfinished_drawing(self) -> str:
        """What will yet change the picture, such as "a font". Empty if nothing."""
        return str(self._call_pictures(None, "unfinished") or "")

    def still_screenshot(self) -> bytes:
        self._call_pictures(None, "freeze")
        try:
            return self._screenshot_of_frozen_page()
        finally:
            self._call_pictures(None, "thaw")

    def _screenshot_of_frozen_page(self) -> bytes:
        return self.screenshot()

    @contextlib.contextmanager
    def scrolling_restored(self, node: Node) -> Iterator[None]:
        """After the block, all that is around the node is scrolled as it was before."""
        handle = handle_of(node)
        outer = self._outer_frames(handle.frame)
        self._call_pictures(handle.frame, "rememberScrolling", handle.id)
        for frame in outer:
            self._call_pictures(frame, "rememberScrolling")
        try:
            yield
        finally:
            for frame in (handle.frame, *outer):
                with contextlib.suppress(NotDelivered):
                    self._call_pictures(frame, "restoreScrolling")

    def bring_into_view(self, node: Node) -> ShownPart:
        return self._show(node, "bringIntoView")

    def show_part(self, node: Node, corner: Point) -> ShownPart:
        """Scroll so that the node shows from this point of it on, with no pinned header or banner over it."""
        return self._show(node, "showPart", *corner)

    def _show(self, node: Node, name: str, *parameters: float) -> ShownPart:
        handle = handle_of(node)
        shown = self._call_pictures(handle.frame, name, handle.id, *parameters)
        if not shown:
            raise NotDelivered("a dialog came up")
        return ShownPart(Point(*shown["ownSize"]), Point(*shown["size"]), Point(*shown["offset"]), Box(*shown["part"]))

    def _call_pictures(self, frame: Any, name: str, *parameters: Any) -> Any:
        return self._evaluate(f"{script_source('pictures.js')}.{name}(...{json.dumps(parameters)})", frame)
