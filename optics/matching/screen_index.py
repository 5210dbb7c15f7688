"""Indexes of one screen, each built when it is first needed."""

import weakref
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from functools import cached_property

from optics.matching.attributes import address_of, holds_value, identities_of, name_of
from optics.matching.spelling import index_key
from optics.screen import Node, Screen

_TELLING_ROLES = frozenset({"heading", "status", "alert", "log", "timer", "main", "list", "table", "feed", "grid"})
_HEADING_TAGS = frozenset({"legend", "caption"})


def text_of(node: Node) -> str:
    """The text that this node adds to the screen. A picture adds its description, and a field its name."""
    if holds_value(node):
        return name_of(node)
    return node.own_text or ("" if node.children else node.name)


def is_heading(node: Node) -> bool:
    return node.role == "heading" or node.tag in _HEADING_TAGS


def role_mark(node: Node) -> str:
    """A page has one main heading, and often one status line. Such a role singles out as a rare class does."""
    return f"role={node.tag if node.role == 'heading' else node.role}"


class ScreenIndex:
    def __init__(self, screen: Screen) -> None:
        self.url, self.title, self.scroll = screen.url, screen.title, screen.scroll
        # A frame's nodes come last in the screen's list, and here they come inside their host.
        self.nodes = [node for root in screen.nodes if not root.parent for node in (root, *root.descendants())]
        self.index = {node: at for at, node in enumerate(self.nodes)}
        self.controls = [node for node in self.nodes if node.clickable or node.editable]
        self._ends: dict[Node, int] = {}
        self.header_rows: dict[Node, list[Node]] = {}
        self.looks: dict[Node, object] = {}

    def end(self, node: Node) -> int:
        """The position of its last descendant."""
        if node not in self._ends:
            last = node
            while last.children:
                last = last.children[-1]
            self._ends[node] = self.index[last]
        return self._ends[node]

    def holds(self, outer: Node, inner: Node) -> bool:
        return self.index[outer] <= self.index[inner] <= self.end(outer)

    def within(self, positions: list[int], outer: Node) -> list[int]:
        return positions[bisect_left(positions, self.index[outer]) : bisect_right(positions, self.end(outer))]

    def count_within(self, positions: list[int], outer: Node) -> int:
        return bisect_right(positions, self.end(outer)) - bisect_left(positions, self.index[outer])

    def texts(self, seen_from: Node) -> list[int]:
        """The positions of the nodes that hold text. Hidden text counts only around a hidden node."""
        return self.visible_texts if seen_from.visible else self.all_texts

    @cached_property
    def all_texts(self) -> list[int]:
        values = {
            inner for node in self.controls if node.children and holds_value(node) for inner in node.descendants()
        }
        worded = [at for at, node in enumerate(self.nodes) if node.own_text or (node.name and not node.children)]
        return [at for at in worded if self.nodes[at] not in values] if values else worded

    @cached_property
    def visible_texts(self) -> list[int]:
        return [at for at in self.all_texts if self.nodes[at].visible]

    @cached_property
    def squeezed_texts(self) -> list[str]:
        """In step with `all_texts`."""
        return index_key("\0".join([text_of(self.nodes[at]).replace("\0", "") for at in self.all_texts])).split("\0")

    def saying(self, text: str) -> list[int]:
        """The positions of the nodes that hold just this text."""
        return self._by_text.get(index_key(text), [])

    @cached_property
    def _by_text(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for at, text in zip(self.all_texts, self.squeezed_texts, strict=False):
            found[text].append(at)
        return dict(found)

    @cached_property
    def headings(self) -> list[int]:
        return [at for at, node in enumerate(self.nodes) if is_heading(node) and node.text]

    @cached_property
    def control_positions(self) -> list[int]:
        return [self.index[node] for node in self.controls]

    @cached_property
    def controls_by_name(self) -> dict[str, list[Node]]:
        return _by_name(self.controls)

    @cached_property
    def plain_by_name(self) -> dict[str, list[Node]]:
        """Text outside every control. Of the wrappers around one text, only the innermost is listed."""
        plain, pressed_until = [], -1
        for at, node in enumerate(self.nodes):
            if at <= pressed_until:
                continue
            if node.clickable or node.editable:
                pressed_until = self.end(node) if node.children and not self.is_backdrop(node) else at
            elif node.own_text or ((node.name or node.text) and node.text not in [c.text for c in node.children]):
                plain.append(node)
        return _by_name(plain)

    def is_backdrop(self, control: Node) -> bool:
        """A whole area that listens for presses is not the control that a press inside it means."""
        return not control.role and self.count_within(self.control_positions, control) > 3

    @cached_property
    def by_identity(self) -> dict[str, list[Node]]:
        found = defaultdict(list)
        for node in self.nodes:
            if node.attributes:
                for identity in identities_of(node):
                    found[identity].append(node)
        return dict(found)

    @cached_property
    def by_href(self) -> dict[str, list[Node]]:
        found = defaultdict(list)
        for node in self.controls:
            if "href" in node.attributes:
                found[node.attributes["href"]].append(node)
        return dict(found)

    def links_to(self, address: str) -> list[Node]:
        # Resolving every link of a large page is slow, so only those that share a part with the address are.
        path, _, query = address.partition("#")[0].partition("?")
        part = query.partition("=")[0] or path.rpartition("/")[2].partition("*")[0]
        near = [href for href in self.by_href if (part in href if part else href.count("/") < 4)]
        return [node for href in near if address_of(href, self.url) == address for node in self.by_href[href]]

    @cached_property
    def class_counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for classes, times in Counter([node.attributes.get("class", "") for node in self.nodes]).items():
            for style in classes.split():
                counts[style] += times
        return counts

    @cached_property
    def by_role(self) -> dict[str, list[Node]]:
        found = defaultdict(list)
        for node in self.nodes:
            if node.role in _TELLING_ROLES and node.visible:
                found[role_mark(node)].append(node)
        return dict(found)

    def is_sole_style(self, style: str) -> bool:
        return len(self.by_role.get(style, [])) == 1 if style.startswith("role=") else self.class_counts[style] == 1

    @cached_property
    def bottom(self) -> float:
        last = [self.nodes[at].box for at in self.visible_texts[-20:]]
        return max((box.y + box.height for box in last), default=0) + self.scroll.y


_surveys: dict[int, ScreenIndex] = {}


def index_of_screen(screen: Screen) -> ScreenIndex:
    """One for each screen, since a heal holds a screen against several fingerprints."""
    if id(screen) not in _surveys:
        _surveys[id(screen)] = ScreenIndex(screen)
        weakref.finalize(screen, _surveys.pop, id(screen), None)
    return _surveys[id(screen)]


def _by_name(nodes: list[Node]) -> dict[str, list[Node]]:
    by_wording = defaultdict(list)
    for node in nodes:
        by_wording[name_of(node)].append(node)
    found: dict[str, list[Node]] = {}
    for name, named in by_wording.items():
        found.setdefault(index_key(name), []).extend(named)
    return found
