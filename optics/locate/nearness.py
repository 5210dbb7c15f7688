"""`near=`: what is closest to a text, as a reader judges it."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from optics.locate.columns import is_header_row
from optics.locate.mentions import Mention
from optics.locate.query import Interaction
from optics.locate.regions import Region, classes_of, contains, counterparts, on_one_line
from optics.locate.rows import row_around
from optics.locate.sections import section_under
from optics.locate.text_match import TextMatch, is_visible_enough, suits
from optics.matching.drawn import is_field
from optics.matching.screen_index import is_heading
from optics.screen import Box, Node, Screen
from optics.words import holds_words

_MOST_TRIED = 10
_CAPTION_TAGS = ("dt", "label", "th")
_VALUE_TAGS = ("dd", "td", "output")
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
    """The closest of the nodes, or several if they are equally close. One that belongs to another text is never."""
    is_header = _is_in_header(anchor)
    distances = {node: _nearness(anchor, node) for node in nodes if not (is_header and _is_in_header(node))}
    for least in sorted(set(distances.values()))[:_MOST_TRIED]:
        closest = [node for node, distance in distances.items() if distance == least]
        if own := [node for node in closest if is_header or not _belongs_elsewhere(node, anchor)]:
            return own
    return []


def beside(anchor: Region, screen: Screen, interaction: Interaction) -> list[Node]:
    """What `near=` finds alone: the closest thing that can be used in this way."""
    text = anchor.node
    usable = [node for node in screen.nodes if is_visible_enough(node, interaction) and _is_usable(node, interaction)]
    if interaction not in (Interaction.READ, Interaction.INSPECT):
        found = nearest(text, [node for node in usable if node is not text or text.editable])
        return [node for node in found if not _is_another_captions_field(node, text)]
    # In `<p>Total: 25</p>` and `<p><b>Total</b> 25</p>`, the value has no element of its own.
    if anchor.partial_text and not text.children:
        return [text.parent if text.parent and text.parent.own_text else text]
    if text.parent and text.parent in usable and not text.parent.is_control:
        return [text.parent]
    empty_values = [node for node in screen.nodes if node.tag in _VALUE_TAGS and node.laid_out and not node.text]
    values = (node for node in usable if not (node.tag == text.tag and node.tag in _CAPTION_TAGS))
    others = [node for node in values if not contains(node, text) and not _is_part_of_caption(node, text)]
    others += [node for node in empty_values if not node.children and node.box.width]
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


def _is_another_captions_field(node: Node, text: Node) -> bool:
    if not is_field(node) or not node.label or node is text or section_under(text):
        return False
    is_in_its_row = any(contains(part, node) for part in row_around(text, may_be_lone=False))
    return not is_in_its_row and not on_one_line(text.box, node.box) and not holds_words(node.label, text.text)


def _is_part_of_caption(node: Node, text: Node) -> bool:
    """Whether it lies inside the text, and the text has no words of its own that lead up to it."""
    return contains(text, node) and not text.own_text


def _is_in_header(node: Node) -> bool:
    row = next((outer for outer in node.lineage() if outer.role == "row"), None)
    return row is not None and is_header_row(row)


def _belongs_elsewhere(node: Node, text: Node) -> bool:
    """Whether it is in another row or section than the text, or has another caption between."""
    row = row_around(text, may_be_lone=False)
    if any(contains(part, node) for part in row):
        return False
    other_row = row_around(node, may_be_lone=False) if row else ()
    if other_row and other_row[0].parent is row[0].parent:
        return True
    section = section_under(text)
    if any(part.text != text.text for part in section[:1]) or len(section) > 1:
        return not any(contains(part, node) for part in section)
    if on_one_line(text.box, node.box):
        return False
    if _is_in_other_pair(node, text):
        return True
    return any(is_heading(other) or _is_like_caption(other, text) for other in _texts_between(text, node))


def _is_in_other_pair(node: Node, text: Node) -> bool:
    """Whether the two are in blocks of one template, each of which has a caption and a place for its value."""
    own = next((outer for outer in text.lineage() if outer.parent and contains(outer.parent, node)), text)
    other = next((outer for outer in node.lineage() if outer.parent is own.parent), node)
    return own is not text and len(own.children) > 1 and bool(counterparts(text, own, other))


def _texts_between(one: Node, other: Node) -> list[Node]:
    shared = next((outer for outer in one.lineage() if contains(outer, other)), None)
    parts = list(shared.descendants()) if shared and shared not in (one, other) else []
    if not parts:
        return []
    first, last = sorted((parts.index(one), parts.index(other)))
    between = (part for part in parts[first + 1 : last] if part.visible and part.text)
    return [part for part in between if not any(contains(part, end) or contains(end, part) for end in (one, other))]


def _is_like_caption(node: Node, caption: Node) -> bool:
    return bool(node.own_text) and node.tag == caption.tag and classes_of(node) == classes_of(caption)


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
