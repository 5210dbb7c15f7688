"""Grouping a container's texts into blocks that are read as one: the texts of a list item, or texts side by side."""

from typing import NamedTuple

from optics.screen import Box, Node

_BETWEEN_CELLS = "\t"


class _Block(NamedTuple):
    text: str
    line: Box | None  # Where it stands, if it may be a cell of a row.


def divide_into_blocks(nodes: list[Node]) -> None:
    """Set each node's `blocks`. The nodes are in document order, and the first is the whole screen."""
    found: dict[Node, list[_Block]] = {}
    around_lists = _nodes_around_lists(nodes)
    for node in reversed(nodes):
        blocks = _in_rows(_parts_of(node, found))
        # A pager's pages are list items too. They are told by their height, and are not joined into one block.
        is_item = node.role == "listitem" and node.box.height < nodes[0].box.height / 2
        if blocks and is_item and node not in around_lists:
            text = _BETWEEN_CELLS.join(block.text for block in blocks)
            blocks = [_Block(text, None)]
        found[node] = blocks
        if node.children:
            node.blocks = tuple(block.text for block in blocks)


def _nodes_around_lists(nodes: list[Node]) -> set[Node]:
    around: set[Node] = set()
    for node in nodes:
        if node.role in ("list", "listitem"):
            around.update(node.ancestors())
    return around


def _parts_of(node: Node, found: dict[Node, list[_Block]]) -> list[list[_Block]]:
    """The node's own text, and then the blocks of each child that has any."""
    parts = []
    if node.own_text:
        parts.append([_Block(node.own_text, node.box)])
    for child in node.children:
        is_shown = child.visible or not node.visible
        if is_shown and found[child]:
            parts.append(found[child])
    return parts


def _in_rows(parts: list[list[_Block]]) -> list[_Block]:
    """Join the blocks that stand side by side.

    A part with several blocks is a column or a card, and is not joined to its neighbours.
    """
    blocks: list[_Block] = []
    for part in parts:
        if len(part) > 1:
            blocks += [_Block(block.text, None) for block in part]
        elif blocks and are_side_by_side(blocks[-1].line, part[0].line):
            blocks[-1] = _Block(blocks[-1].text + _BETWEEN_CELLS + part[0].text, part[0].line)
        else:
            blocks += part
    return blocks


def are_side_by_side(one: Box | None, other: Box | None) -> bool:
    if one is None or other is None:
        return False
    shared_height = min(one.y + one.height, other.y + other.height) - max(one.y, other.y)
    shared_width = min(one.x + one.width, other.x + other.width) - max(one.x, other.x)
    return shared_height > min(one.height, other.height) / 2 and shared_width < min(one.width, other.width) / 2
