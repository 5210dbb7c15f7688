"""A driver for a screen that has been read already. With it a locator is tried on a page that has since changed."""

from dataclasses import replace
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from soupsieve import SelectorSyntaxError

from optics.drivers.protocol import Driver
from optics.drivers.web.selectors import invalid_selector, page_call
from optics.errors import OpticsError
from optics.locate.text_match import TextMatch, match_of
from optics.locator import Kind, Locator
from optics.project.settings import Engine
from optics.screen import Node, Point, Screen
from optics.words import holds_words


class PastScreenDriver(Driver):
    def __init__(self) -> None:
        super().__init__(Engine(name="a screen that was read earlier"), Path())
        self.shown = Screen()

    def screen(self) -> Screen:
        return self.shown

    def mentioning(self, text: str) -> Screen:
        """A browser gives a heading's words to the heading, and not also to a panel around it that takes clicks."""
        locator = Locator(text, Kind.TEXT, text)
        nodes = [node for node in self.shown.nodes if not (node.clickable and _only_surrounds(node, locator))]
        return replace(self.shown, nodes=nodes)

    def select(self, locator: Locator) -> Screen:
        language, selector = page_call(locator) or ("", "")
        if language != "css":
            return super().select(locator)
        document, nodes_by_tag = _as_document(self.shown)
        try:
            matches = [nodes_by_tag[id(tag)] for tag in document.select(selector)]
        except SelectorSyntaxError as error:
            raise invalid_selector(locator) from error
        return Screen(self.shown.nodes, self.shown.width, self.shown.height, url=self.shown.url, matches=matches)

    def text_of(self, node: Node) -> str:
        return node.value if node.tag == "select" else super().text_of(node)

    def _read_only(self) -> OpticsError:
        return self.unsupported("Acting")

    def start(self) -> None: ...

    def stop(self) -> None: ...

    def close_app(self) -> None: ...

    def launch(self, app: str, activity: str = "") -> None:
        raise self._read_only()

    def screenshot(self) -> bytes:
        raise self.unsupported("A screenshot")

    def press_at(self, point: Point) -> None:
        raise self._read_only()

    def type_text(self, text: str) -> None:
        raise self._read_only()

    def press_key(self, key: str) -> None:
        raise self._read_only()


def _only_surrounds(node: Node, locator: Locator) -> bool:
    if match_of(node, locator) is not TextMatch.WHOLE_WORDS or holds_words(node.own_text, locator.value):
        return False
    return any(part.visible and match_of(part, locator) is not None for part in node.descendants())


def _as_document(screen: Screen) -> tuple[BeautifulSoup, dict[int, Node]]:
    """The screen as markup, and each of its tags' node by the tag's `id()`. Tags that look alike count as equal."""
    document = BeautifulSoup("", "html.parser")
    tags: dict[Node | None, Tag] = {}
    for node in screen.nodes:
        tags[node] = document.new_tag(node.tag, attrs=node.attributes)
        tags.get(node.parent, document).append(tags[node])
    return document, {id(tag): node for node, tag in tags.items() if node}
