"""`Region`, a part of the screen that a scope has found, and what the kinds of scope have in common."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile

from optics.screen import Box, Node
from optics.words import shorten, words_of


@dataclass(frozen=True)
class Region:
    """One element, or several where nothing wraps them, such as a heading and what follows it."""

    nodes: tuple[Node, ...]
    rank: tuple[int, ...] = ()  # Of the regions that a scope finds, only those with the lowest count.
    without: tuple[Node, ...] = ()  # The rows inside it, as in a tree. They have controls of their own.
    header: Node | None = None  # For a cell that `column=` has found.
    partial_text: str = ""  # The longer text of which the scope's is only a part.

    @property
    def node(self) -> Node:
        return self.nodes[0]

    @cached_property
    def _handles(self) -> frozenset[object]:
        return frozenset(node.handle for node in self.nodes)

    def holds(self, node: Node) -> bool:
        """The node may come from another reading of the screen."""
        return any(outer.handle in self._handles for outer in node.lineage())

    def __str__(self) -> str:
        text = " ".join(filter(None, (node.text for node in self.nodes))) or self.node.wording
        return f"'{shorten(text, 60)}'"


def best_ranked(regions: Iterable[Region]) -> list[Region]:
    """The regions with the lowest rank, each once."""
    by_nodes: dict[tuple[Node, ...], Region] = {}
    for region in regions:
        if region.nodes not in by_nodes or region.rank < by_nodes[region.nodes].rank:
            by_nodes[region.nodes] = region
    lowest = min((region.rank for region in by_nodes.values()), default=())
    return [region for region in by_nodes.values() if region.rank == lowest]


def pieces_in(outer: Node) -> Iterator[Node]:
    """What a person sees in the element: each control, and each text outside one."""
    pending = [outer]
    while pending:
        node = pending.pop()
        is_whole_control = node is not outer and node.is_control and (bool(node.role) or not node.children)
        is_drawn = node.visible or node.transparent
        if is_drawn and (is_whole_control or _has_words(node.own_text)):
            yield node
        if not is_whole_control or node.role in ("listitem", "row"):
            pending += reversed(node.children)


def count_pieces(outer: Node, most: int) -> int:
    return len(list(islice(pieces_in(outer), most)))


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def visible_children(node: Node) -> list[Node]:
    return [child for child in node.children if child.visible]


def contains(outer: Node, node: Node) -> bool:
    return any(part is outer for part in node.lineage())


def on_one_line(one: Box, other: Box) -> bool:
    lower, higher = sorted((one, other), key=lambda box: box.height)
    return higher.y <= lower.centre.y <= higher.y + higher.height


def last_words_of_classes(node: Node) -> set[str]:
    """What its tag and classes call it: `card` for `sl-card`, `ant-card` and `MuiCard-root`, but not `card-body`."""
    names = [node.tag, *node.attributes.get("class", "").split()]
    words = ([word for word in words_of(name) if word != "root"] for name in names)
    return {each[-1] for each in words if each}


def classes_of(node: Node) -> set[str]:
    return set(node.attributes.get("class", "").split())


def are_alike(one: Node, other: Node) -> bool:
    """Whether one template may have made both. A state, such as being selected, adds or swaps a class."""
    if (one.tag, one.role) != (other.tag, other.role):
        return False
    own, others = classes_of(one), classes_of(other)
    fewest = min(len(own), len(others))
    return 2 * len(own & others) >= fewest


def counterparts(node: Node, outer: Node, other: Node) -> list[Node]:
    """What stands in `other` where the node stands in `outer`."""
    steps: Sequence[Node] = list(takewhile(lambda part: part is not outer, node.lineage()))[::-1]
    found = [other] if are_alike(outer, other) else []
    for step in steps:
        found = [child for parent in found for child in parent.children if are_alike(step, child)]
    return [each for each in found if each.visible]
