"""The field that a caption or a placeholder names, told by the box drawn around it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL.Image import Image

from optics.screen import Box
from optics.vision.edges import BORDER, runs, steps
from optics.vision.geometry import around, gap_across, gap_down, grown, share_a_line


class _BorderLine(NamedTuple):
    y: int
    left: int
    right: int


def field_named_by(caption: Box, labels: list[Box], picture: Image) -> Box | None:
    """The box around the words, or else the next to their right, or else the one just below them."""
    frames = list(_frames(picture, caption.height))
    fields = [frame for frame in frames if _is_field(frame, frames, labels)]

    def is_next(field: Box) -> bool:
        way = around([caption, Box(field.x, field.y, 1, 1)])
        return not any(label.overlaps(way) for label in labels if label != caption and not field.holds(label.centre))

    line = caption.height
    holding = [field for field in fields if field.holds(caption.centre)]
    beside = [field for field in fields if share_a_line(caption, field) and 0 <= gap_across(caption, field) < 25 * line]
    below = [
        field for field in fields if abs(field.x - caption.x) < 2 * line and 0 <= gap_down(caption, field) < 2 * line
    ]
    neighbours = [*sorted(beside, key=lambda field: field.x)[:1], *below]
    return next(iter([*holding, *filter(is_next, neighbours)]), None)


def _is_field(frame: Box, frames: list[Box], labels: list[Box]) -> bool:
    """A panel holds other boxes or several texts, and a button has its text in the middle."""
    inside = [label for label in labels if frame.holds(label.centre)]
    if len(inside) > 1 or any(other.area < 0.8 * frame.area and frame.holds(other.centre) for other in frames):
        return False
    return not any(abs(label.centre.x - frame.centre.x) < label.height / 2 for label in inside)


def _frames(picture: Image, line: float) -> Iterator[Box]:
    """Boxes that could hold a line of text: two rules of one length, closed at both ends."""
    level = steps(picture, Box(0, 0, *picture.size), BORDER, downward=True)
    rules = [
        _BorderLine(y + 1, left, right)
        for y in np.flatnonzero(level.sum(axis=1) >= 3 * line).tolist()
        for left, right in runs(level[y])
        if right - left >= 3 * line
    ]
    for top in rules:
        lower = (rule for rule in rules if line < rule.y - top.y < 12 * line)
        bottom = next((rule for rule in lower if abs(rule.left - top.left) + abs(rule.right - top.right) <= line), None)
        if bottom and _is_closed(frame := Box(top.left, top.y, top.right - top.left, bottom.y - top.y), picture):
            yield frame


def _is_closed(frame: Box, picture: Image) -> bool:
    # Round corners put the sides beyond the ends of the rules.
    reach = frame.height / 4
    sides = (Box(x, frame.centre.y) for x in (frame.x - reach, frame.x + frame.width + reach))
    return all(steps(picture, grown(side, reach + 3, 2), BORDER).all(axis=0).any() for side in sides)
