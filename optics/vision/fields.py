"""Finds the field that a caption or a placeholder names, by the box drawn around the field."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL.Image import Image

from optics.screen import Box
from optics.vision.edges import BORDER, edge_mask, has_vertical_border, runs
from optics.vision.geometry import around, gap_across, gap_down, grown, share_a_line


class _BorderLine(NamedTuple):
    y: int
    left: int
    right: int


def field_named_by(caption: Box, labels: list[Box], picture: Image) -> Box | None:
    """The field around the caption, or else the next one to its right, or else the one just below it."""
    frames = list(_frames(picture, line_height=caption.height))
    fields = [frame for frame in frames if _is_field(frame, frames, labels)]
    for field in fields:
        if field.holds(caption.centre):
            return field
    for field in _neighbours(caption, fields):
        if not _has_label_between(caption, field, labels):
            return field
    return None


def _neighbours(caption: Box, fields: list[Box]) -> list[Box]:
    """The nearest field to the caption's right, and then those just below it."""
    line_height = caption.height
    to_right = []
    below = []
    for field in fields:
        if share_a_line(caption, field) and 0 <= gap_across(caption, field) < 25 * line_height:
            to_right.append(field)
        is_aligned = abs(field.x - caption.x) < 2 * line_height
        if is_aligned and 0 <= gap_down(caption, field) < 2 * line_height:
            below.append(field)
    to_right.sort(key=lambda field: field.x)
    return [*to_right[:1], *below]


def _has_label_between(caption: Box, field: Box, labels: list[Box]) -> bool:
    top_left_corner = Box(field.x, field.y, 1, 1)
    between = around([caption, top_left_corner])
    others = (label for label in labels if label != caption and not field.holds(label.centre))
    return any(label.overlaps(between) for label in others)


def _is_field(frame: Box, frames: list[Box], labels: list[Box]) -> bool:
    """Whether the frame looks like a field.

    A panel (inner frames or several texts) or a button (centred text) does not.
    """
    inside = [label for label in labels if frame.holds(label.centre)]
    if len(inside) > 1:
        return False
    if any(other.area < 0.8 * frame.area and frame.holds(other.centre) for other in frames):
        return False
    has_centred_text = any(abs(label.centre.x - frame.centre.x) < label.height / 2 for label in inside)
    return not has_centred_text


def _frames(picture: Image, line_height: float) -> Iterator[Box]:
    """Boxes that could hold a line of text: two horizontal borders of one length, closed at both ends."""
    borders = _horizontal_borders(picture, min_length=3 * line_height)
    for top in borders:
        bottom = _matching_bottom(top, borders, line_height)
        if not bottom:
            continue
        frame = Box(top.left, top.y, top.right - top.left, bottom.y - top.y)
        if _is_closed(frame, picture):
            yield frame


def _horizontal_borders(picture: Image, min_length: float) -> list[_BorderLine]:
    edges = edge_mask(picture, Box(0, 0, *picture.size), BORDER, downward=True)
    rows_with_enough_edges = np.flatnonzero(edges.sum(axis=1) >= min_length).tolist()
    borders = []
    for y in rows_with_enough_edges:
        for left, right in runs(edges[y]):
            if right - left >= min_length:
                borders.append(_BorderLine(y + 1, left, right))
    return borders


def _matching_bottom(top: _BorderLine, borders: list[_BorderLine], line_height: float) -> _BorderLine | None:
    """The first border that is from 1 to 12 lines below `top` and has about the same ends."""
    for border in borders:
        if line_height < border.y - top.y < 12 * line_height:
            misalignment = abs(border.left - top.left) + abs(border.right - top.right)
            if misalignment <= line_height:
                return border
    return None


def _is_closed(frame: Box, picture: Image) -> bool:
    """Whether the frame has a vertical border at each end."""
    # Round corners put the sides beyond the ends of the horizontal borders.
    reach = frame.height / 4
    for x in (frame.x - reach, frame.x + frame.width + reach):
        around_side = grown(Box(x, frame.centre.y), reach + 3, 2)
        if not has_vertical_border(picture, around_side):
            return False
    return True
