"""`near=`: what is closest to a text, as a reader judges it."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from optics.locate.columns import is_header_row
from optics.locate.mentions import Mention
from optics.locate.query import Interaction
from optics.locate.regions import Region, contains, on_one_line
from optics.locate.rows import row_around
from optics.locate.text_match import TextMatch, suits
from optics.screen import Box, Node, Screen

_TOUCHING = 8  # In pixels, between the pieces of one amount.
_BEFORE_COUNTS = 2  # A caption leads its value, so what comes before it counts as this many times as far.


class _Nearness(NamedTuple):
    """It sorts nearest first."""

    levels: int  # How many of the text's ancestors do not hold the node.
    on_other_line: bool
    gap: int
    between_centres: int


def anchors_among(mentions: list[Mention]) -> Iterator[Region]:
    for mention in mentions:
        node = mention.node
        is_tied_field = node.editable or (node.label and not node.text)
        if node.visible:
            rank = (mention.match is TextMatch.WHOLE_WORDS, bool(is_tied_field), _is_in_header(node))
            yield Region((node,), rank, partial_text=mention.partial_text)


def nearest(anchor: Node, nodes: list[Node]) -> list[Node]:
    """The closest of the nodes, or several if they are equally close. One in another row than the text is never."""
    row = row_around(anchor, may_be_lone=False)
    is_header = _is_in_header(anchor)
    distances = {node: _nearness(anchor, node) for node in nodes if not (is_header and _is_in_header(node))}
    for least in sorted(set(distances.values())):
        closest = [node for node, distance in distances.items() if distance == least]
        if row and not is_header:
            closest = [node for node in closest if not _is_in_other_row(node, row)]
        if closest:
            return closest
    return []


def beside(anchor: Region, screen: Screen, interaction: Interaction) -> list[Node]:
    """What `near=` finds alone: the closest thing that can be used in this way."""
    text = anchor.node
    usable = [node for node in screen.nodes if node.visible and _is_usable(node, interaction)]
    if interaction not in (Interaction.READ, Interaction.INSPECT):
        return nearest(text, [node for node in usable if node is not text or text.editable])
    # In `<p>Total: 25</p>` and `<p><b>Total</b> 25</p>`, the value has no element of its own.
    if anchor.partial_text and not text.children:
        return [text.parent if text.parent and text.parent.own_text else text]
    if text.parent and text.parent in usable and not text.parent.is_control:
        return [text.parent]
    others = [node for node in usable if not contains(node, text) and not _is_part_of_caption(node, text)]
    return list(dict.fromkeys(whole_value(node, text) for node in nearest(text, others)))


def whole_value(piece: Node, outside: Node | None = None) -> Node:
    """The element with all of a value that is drawn in pieces, such as `$`, `361` and `.80`."""
    value = piece
    for outer in piece.ancestors():
        if value.is_control or (outside and contains(outer, outside)) or not _reads_as_one(outer):
            break
        if outer.text != value.text:
            value = outer
    return value


def _reads_as_one(outer: Node) -> bool:
    if outer.role in ("row", "listitem") or len(outer.text) > 80:
        return False
    parts = [node for node in outer.descendants() if node.visible]
    if any(node.is_control or node.role for node in parts if node.role != "img"):
        return False
    boxes = sorted((node.box for node in parts if node.own_text), key=lambda box: box.x)
    if outer.own_text:
        return all(on_one_line(box, outer.box) and 2 * box.height > outer.box.height for box in boxes)
    return all(on_one_line(one, other) and _gap(one, other) <= _TOUCHING for one, other in pairwise(boxes))


def _is_usable(node: Node, interaction: Interaction) -> bool:
    if interaction in (Interaction.PRESS, Interaction.HOVER, Interaction.SCROLL):
        return node.is_control
    if interaction in (Interaction.READ, Interaction.INSPECT):
        return node.is_control or any(map(str.isalnum, node.own_text))
    return suits(node, interaction)


def _is_part_of_caption(node: Node, text: Node) -> bool:
    """Whether it lies inside the text, and the text has no words of its own that lead up to it."""
    return contains(text, node) and not text.own_text


def _is_in_header(node: Node) -> bool:
    row = next((outer for outer in node.lineage() if outer.role == "row"), None)
    return row is not None and is_header_row(row)


def _is_in_other_row(node: Node, row: tuple[Node, ...]) -> bool:
    if any(contains(part, node) for part in row):
        return False
    other_row = row_around(node, may_be_lone=False)
    return bool(other_row) and other_row[0].parent is row[0].parent


def _nearness(text: Node, node: Node) -> _Nearness:
    around_node = set(node.lineage())
    # A wrapper that adds nothing to see is no step away.
    outside = (outer for outer in text.lineage() if outer not in around_node)
    levels = len({outer.text for outer in outside})
    is_on_line = on_one_line(text.box, node.box)
    comes_before = node.box.centre.x < text.box.x if is_on_line else node.box.centre.y < text.box.y
    gap = _gap(text.box, node.box) + 1
    between_centres = math.dist(text.box.centre, node.box.centre)
    return _Nearness(levels, not is_on_line, round(gap * _BEFORE_COUNTS if comes_before else gap), int(between_centres))


def _gap(one: Box, other: Box) -> float:
    across = max(one.x - other.x - other.width, other.x - one.x - one.width, 0)
    down = max(one.y - other.y - other.height, other.y - one.y - one.height, 0)
    return math.hypot(across, down)
