"""Geometry of boxes: bounds, gaps, overlap and reading order."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from optics.screen import Box

T = TypeVar("T")


def around(boxes: Iterable[Box]) -> Box:
    """The smallest box that holds them all."""
    corners = [(box.x, box.y, box.x + box.width, box.y + box.height) for box in boxes]
    lefts, tops, rights, bottoms = zip(*corners, strict=True)
    return Box(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))


def scaled(box: Box, factor: float) -> Box:
    return Box(*(measure * factor for measure in box))


def grown(box: Box, across: float, down: float) -> Box:
    """The box with a margin added on each side. A negative margin shrinks it."""
    return Box(box.x - across, box.y - down, box.width + 2 * across, box.height + 2 * down)


def gap_across(left: Box, right: Box) -> float:
    return right.x - left.x - left.width


def gap_down(upper: Box, lower: Box) -> float:
    return lower.y - upper.y - upper.height


def share_a_line(one: Box, other: Box) -> bool:
    """Whether they overlap vertically by at least half of the smaller height."""
    overlap = -max(gap_down(one, other), gap_down(other, one))
    return overlap >= min(one.height, other.height) / 2


def overlap_ratio(one: Box, other: Box) -> float:
    """The share of the two boxes' area that they have in common, from 0 to 1 (intersection over union)."""
    both = around([one, other])
    shared_width = max(one.width + other.width - both.width, 0)
    shared_height = max(one.height + other.height - both.height, 0)
    shared = shared_width * shared_height
    if not shared:
        return 0
    return shared / (one.area + other.area - shared)


def in_reading_order(things: Iterable[T], box_of: Callable[[T], Box]) -> list[T]:
    """Sorted line by line, and from left to right in each. The boxes of one line may differ by a few pixels."""
    lines: list[list[T]] = []
    for thing in sorted(things, key=lambda thing: box_of(thing).centre.y):
        if not lines or not share_a_line(box_of(lines[-1][0]), box_of(thing)):
            lines.append([])
        lines[-1].append(thing)
    ordered = []
    for line in lines:
        ordered += sorted(line, key=lambda thing: box_of(thing).x)
    return ordered
