"""The reading that every browser driver does alike, given a way to call the page scripts."""

import time
from abc import abstractmethod
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from optics.drivers.activity import LONGEST_WAIT_FOR_REST, Activity
from optics.drivers.protocol import Driver, Option
from optics.drivers.web.tree import handle_of
from optics.errors import Code, OpticsError
from optics.screen import Node, Point, Screen

_FRAME_TAGS = ("iframe", "frame")
_PAUSE = 0.02


class PageReader(Driver):
    @abstractmethod
    def _read(self, name: str, *parameters: Any) -> Screen:
        """Make a call in every frame."""

    @abstractmethod
    def _read_main(self, name: str, *parameters: Any) -> Screen:
        """Make a call in the main frame alone."""

    @abstractmethod
    def _ask(self, node: Node, name: str, *parameters: Any) -> Any:
        """Make a call about one node, in its frame."""

    @abstractmethod
    def activity(self, *, for_absence: bool = False) -> Activity: ...

    def settle(self) -> None:
        self._wait_while(lambda: self.activity().awaited)

    @staticmethod
    def _wait_while(is_at_work: Callable[[], object]) -> None:
        end = time.monotonic() + LONGEST_WAIT_FOR_REST
        while is_at_work() and time.monotonic() < end:
            time.sleep(_PAUSE)

    def finish_last_action(self) -> None:
        """Wait only for what the last input caused, and not for what the page loads by itself."""
        try:
            self._wait_while(lambda: self.has_app and self.activity().is_prompted)
        except OpticsError as error:
            # An app that does not answer is no reason to stay on its page.
            if error.code is Code.DRIVER_DIED:
                raise

    def screen(self) -> Screen:
        return self._read("everything")

    def mentioning(self, text: str) -> Screen:
        return self._read("mentioning", text)

    def with_role(self, role: str, name: str) -> Screen:
        if role == "image":
            role = "img"
        return self._read("role", role, name)

    def add_details(self, nodes: Sequence[Node]) -> None:
        by_handle = {node.handle: node for node in nodes}
        for match in self._read("again", [handle_of(node).id for node in nodes]).matches if nodes else ():
            if node := by_handle.get(match.handle):
                node.obscured, node.veil, node.age, node.notice = match.obscured, match.veil, match.age, match.notice

    def node_at(self, point: Point) -> Node | None:
        node = next(iter(self._read_main("at", *point).matches), None)
        if node and node.tag in _FRAME_TAGS:
            return super().node_at(point)
        return node

    def focused(self) -> Node | None:
        return next((node for node in self._read("focused").matches if node.tag not in _FRAME_TAGS), None)

    def outline(self) -> Screen:
        """The page's size and address, with no nodes."""
        return self._read_main("elements", [])

    def size(self) -> Point:
        screen = self.outline()
        return Point(screen.width, screen.height)

    def text_of(self, node: Node) -> str:
        return str(self._ask(node, "text"))

    def texts_of(self, nodes: Sequence[Node]) -> list[str]:
        texts: list[str] = []
        for _, in_frame in groupby(nodes, key=lambda node: node.frame):
            first, *others = in_frame
            texts += self._ask(first, "texts", [handle_of(node).id for node in others])
        return texts

    def attribute_of(self, node: Node, name: str) -> str | None:
        value: str | None = self._ask(node, "attribute", name)
        return value

    def options_of(self, node: Node) -> list[Option] | None:
        if node.tag != "select" and not (node.tag == "input" and "list" in node.attributes):
            return None
        return [Option(*option) for option in self._ask(node, "options")]

    def page_text(self) -> str:
        return " ".join(node.text for node in self._read("pageText").matches if node.visible)
