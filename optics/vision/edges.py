"""Where a picture changes from one pixel to the next, which holds for any colours and for soft gradients."""

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from optics.screen import Box

Mask = NDArray[np.bool_]

STROKE = 24  # The least step, out of 255, at the side of a letter.
BORDER = 7  # The least step at the side of a button or a field.


def pixels(picture: Image, box: Box) -> NDArray[np.int16]:
    left, top = min(max(round(box.x), 0), picture.width - 1), min(max(round(box.y), 0), picture.height - 1)
    right, bottom = min(round(box.x + box.width), picture.width), min(round(box.y + box.height), picture.height)
    return np.asarray(picture.crop((left, top, max(right, left + 1), max(bottom, top + 1))), np.int16)


def steps(picture: Image, box: Box, least: int, *, downward: bool = False) -> Mask:
    """Which pixels of the box differ from the next to their right, or from the next below."""
    change = np.abs(np.diff(pixels(picture, box), axis=0 if downward else 1)) >= least
    return np.asarray(change[..., 0] | change[..., 1] | change[..., 2])


def runs(line: Mask) -> list[tuple[int, int]]:
    """The start and the end of each stretch that is set."""
    ends = np.flatnonzero(np.diff(line, prepend=False, append=False)).tolist()
    return list(zip(ends[::2], ends[1::2], strict=True))


def look_the_same(one: Image, other: Image, box: Box) -> bool:
    return one.size == other.size and bool(np.abs(pixels(one, box) - pixels(other, box)).max() < STROKE)


def has_writing(picture: Image, box: Box) -> bool:
    return _is_more_than_a_caret(steps(picture, box, STROKE))


def writing_differs(one: Image, other: Image, box: Box) -> bool:
    """Whether letters came or went in the box. A new background is not enough."""
    return one.size != other.size or _is_more_than_a_caret(steps(one, box, STROKE) ^ steps(other, box, STROKE))


def _is_more_than_a_caret(strokes: Mask) -> bool:
    """A caret is one narrow, straight bar, so all its rows are alike."""
    columns = np.flatnonzero(strokes.any(axis=0))
    is_wide = len(columns) > 0 and columns[-1] - columns[0] > max(4, len(strokes) / 5)
    return bool(is_wide) or len(np.unique(strokes[strokes.any(axis=1)], axis=0)) > 2
