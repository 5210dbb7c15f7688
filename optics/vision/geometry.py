"""How boxes lie to each other."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from optics.screen import Box

T = TypeVar("T")


def around(boxes: Iterable[Box]) -> Box:
    corners = [(box.x, box.y, box.x + box.width, box.y + box.height) for box in boxes]
    lefts, tops, rights, bottoms = zip(*corners, strict=True)
    return Box(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))


def scaled(box: Box, factor: float) -> Box:
    return Box(*(measure * factor for measure in box))


def grown(box: Box, across: float, down: float) -> Box:
    return Box(box.x - across, box.y - down, box.width + 2 * across, box.height + 2 * down)


def gap_across(left: Box, right: Box) -> float:
    return right.x - left.x - left.width


def gap_down(upper: Box, lower: Box) -> float:
    return lower.y - upper.y - upper.height


def share_a_line(one: Box, other: Box) -> bool:
    return -max(gap_down(one, other), gap_down(other, one)) >= min(one.height, other.height) / 2


def coincidence(one: Box, other: Box) -> float:
    """The part of the two boxes' area that they share, from 0 to 1."""
    both = around([one, other])
    shared = max(one.width + other.width - both.width, 0) * max(one.height + other.height - both.height, 0)
    return shared / (one.area + other.area - shared) if shared else 0


def in_reading_order(things: Iterable[T], box_of: Callable[[T], Box]) -> list[T]:
    """Line by line, and from left to right in each, though the boxes of a line differ by a few pixels."""
    lines: list[list[T]] = []
    for thing in sorted(things, key=lambda thing: box_of(thing).centre.y):
        if not lines or not share_a_line(box_of(lines[-1][0]), box_of(thing)):
            lines.append([])
        lines[-1].append(thing)
    return [thing for line in lines for thing in sorted(line, key=lambda thing: box_of(thing).x)]
