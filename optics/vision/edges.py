"""Finds edges: where a picture changes from one pixel to the next. That works for any colours and soft gradients."""

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from optics.screen import Box

Mask = NDArray[np.bool_]

STROKE = 24  # The least change of colour, out of 255, at the edge of a letter.
BORDER = 7  # The least change of colour at the edge of a button or a field.


def pixels(picture: Image, box: Box) -> NDArray[np.int16]:
    """The pixels in the part of the box that lies on the picture. There is always at least one."""
    left = min(max(round(box.x), 0), picture.width - 1)
    top = min(max(round(box.y), 0), picture.height - 1)
    right = max(min(round(box.x + box.width), picture.width), left + 1)
    bottom = max(min(round(box.y + box.height), picture.height), top + 1)
    return np.asarray(picture.crop((left, top, right, bottom)), np.int16)


def edge_mask(picture: Image, box: Box, min_change: int, *, downward: bool = False) -> Mask:
    """Which pixels of the box differ from the next to their right or, if `downward`, from the next below."""
    axis = 0 if downward else 1
    changed = np.abs(np.diff(pixels(picture, box), axis=axis)) >= min_change
    return np.asarray(changed[..., 0] | changed[..., 1] | changed[..., 2])


def runs(line: Mask) -> list[tuple[int, int]]:
    """The start and the end of each run of True values."""
    ends = np.flatnonzero(np.diff(line, prepend=False, append=False)).tolist()
    return list(zip(ends[::2], ends[1::2], strict=True))


def has_vertical_border(picture: Image, box: Box) -> bool:
    """Whether an edge runs through the box from its top to its bottom."""
    return bool(edge_mask(picture, box, BORDER).all(axis=0).any())


def has_horizontal_border(picture: Image, box: Box) -> bool:
    """Whether an edge runs through the box from its left to its right."""
    return bool(edge_mask(picture, box, BORDER, downward=True).all(axis=1).any())


def look_the_same(one: Image, other: Image, box: Box) -> bool:
    return one.size == other.size and bool(np.abs(pixels(one, box) - pixels(other, box)).max() < STROKE)


def has_writing(picture: Image, box: Box) -> bool:
    return _is_more_than_a_caret(edge_mask(picture, box, STROKE))


def writing_differs(one: Image, other: Image, box: Box) -> bool:
    """Whether letters came or went in the box. A new background is not enough."""
    if one.size != other.size:
        return True
    changed_strokes = edge_mask(one, box, STROKE) ^ edge_mask(other, box, STROKE)
    return _is_more_than_a_caret(changed_strokes)


def _is_more_than_a_caret(strokes: Mask) -> bool:
    # A caret is one narrow, straight bar, so all its rows are alike.
    columns = np.flatnonzero(strokes.any(axis=0))
    widest_caret = max(4, len(strokes) / 5)
    if len(columns) > 0 and columns[-1] - columns[0] > widest_caret:
        return True
    rows = strokes[strokes.any(axis=1)]
    return len(np.unique(rows, axis=0)) > 2
