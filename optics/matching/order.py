"""The screen as one sequence of controls and texts, in which an element is known by what comes before and after it."""

import zlib
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence

from optics.matching import attributes
from optics.matching.screen_index import ScreenIndex, text_of
from optics.matching.spelling import index_key
from optics.screen import Node

_EACH_SIDE = 5
_MOST_CONTROLS_KEPT = 120


def token_of(node: Node) -> str:
    """A checksum of what a person sees of a control or a text, so that no page's text is stored for it."""
    if not node.is_control:
        seen = text_of(node)
    else:
        seen = attributes.name_of(node) or " ".join(attributes.icon_of(node)) or f"<{attributes.kind_of(node)}>"
    return f"{zlib.crc32(index_key(seen).encode(errors='replace')) & 0xFFFF:04x}"


def _tokens_at(positions: Sequence[int], index: ScreenIndex) -> list[str]:
    for at in positions:
        if at not in index.tokens:
            index.tokens[at] = token_of(index.nodes[at])
    return [index.tokens[at] for at in positions]


def order_around(node: Node, index: ScreenIndex) -> tuple[str, str]:
    """The tokens before the node and those after it, nearest first, each joined by spaces."""
    whole = index.list_boxes.get(node, node)
    start = bisect_left(index.items, index.position[whole])
    end = bisect_right(index.items, index.end(whole))
    before = [at for at in index.items[max(0, start - _EACH_SIDE) : start] if not index.contains(index.nodes[at], node)]
    after = index.items[end : end + _EACH_SIDE]
    return " ".join(_tokens_at(before[::-1], index)), " ".join(_tokens_at(after, index))


def order_score(old: tuple[str, str], new: tuple[str, str]) -> float:
    """From 0 to 1. A neighbour counts most at its old distance, and less when another has come or gone between."""
    earned = possible = 0.0
    for old_side, new_side in zip(map(str.split, old), map(str.split, new), strict=True):
        for distance, token in enumerate(old_side):
            weight = 1 / (distance + 1)
            possible += weight
            shifts = [abs(at - distance) for at, other in enumerate(new_side) if other == token]
            earned += weight / (1 + min(shifts)) if shifts else 0
    return earned / possible if possible else 0


def controls_around(node: Node, index: ScreenIndex) -> str:
    """The tokens of the nearest other controls, joined by spaces, and twice if several controls have one."""
    position = index.position[node]
    middle = bisect_left(index.control_positions, position)
    near = index.control_positions[max(0, middle - 2 * _MOST_CONTROLS_KEPT) : middle + 2 * _MOST_CONTROLS_KEPT]
    others = [at for at in near if index.nodes[at].visible and not index.are_nested(index.nodes[at], node)]
    others.sort(key=lambda at: abs(at - position))
    counts = Counter(_tokens_at(others, index))
    kept = list(counts)[:_MOST_CONTROLS_KEPT]
    return " ".join(sorted(token for token in kept for _ in range(min(counts[token], 2))))
