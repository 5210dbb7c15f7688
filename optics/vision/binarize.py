"""Redraws a screenshot as black text on white.

Tesseract needs this: it takes buttons for pictures, and skips light text on dark.
"""

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray
from PIL import Image

_FAINTEST_EDGE = 24
_SHORTEST_LETTER = 12
_TALLEST_LETTER = 240
_SPARSEST_LETTERS = 0.3  # The least share of their box that the edges of letters fill.


def black_on_white(picture: Image.Image, zoom: int) -> Image.Image:
    """The picture with each shape that may be text in black, whatever its colours, and without frames and rules."""
    colours = cv2.resize(np.asarray(picture), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    gradient = cv2.morphologyEx(colours, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    strongest_gradient = np.maximum.reduce(cv2.split(gradient))
    edges = (strongest_gradient > _FAINTEST_EDGE).astype(np.uint8)
    # A component is one connected set of edge pixels. Number 0 is the background.
    _, components, stats, _ = cv2.connectedComponentsWithStats(edges)
    box_areas = stats[:, cv2.CC_STAT_WIDTH] * stats[:, cv2.CC_STAT_HEIGHT]
    page = np.full(edges.shape, 255, np.uint8)
    # Draw the smallest first, so that a letter such as O overwrites the component that is the edge of its hole.
    for number in sorted(range(1, len(stats)), key=lambda number: box_areas[number]):
        x, y, width, height, _ = stats[number]
        region = np.s_[y : y + height, x : x + width]
        if height <= _TALLEST_LETTER and not _is_frame(number, components[region]):
            page[region] = _dark_on_white(np.asarray(colours[region], np.float32))
    return Image.fromarray(page)


def _is_frame(number: int, components: MatLike) -> bool:
    """Whether this component is a frame or a rule. `components` has the component number of each pixel in its box."""
    height, width = components.shape
    is_line = max(width, height) > 12 * min(width, height)
    if is_line:
        return min(width, height) < _SHORTEST_LETTER or _is_sparse(number, components)
    is_wide = width > 1.4 * height
    if is_wide and _is_sparse(number, components):
        return True
    middle = components[height // 5 : height - height // 5, width // 4 : width - width // 4]
    in_middle = set(np.unique(middle)) - {0}
    is_hollow = number not in in_middle
    # A large O is hollow too, but it is not wide, and holds only the edge of its own hole.
    return is_hollow and (is_wide or len(in_middle) > 1)


def _is_sparse(number: int, components: MatLike) -> bool:
    return bool((components == number).mean() < _SPARSEST_LETTERS)


def _dark_on_white(patch: NDArray[np.float32]) -> NDArray[np.float32]:
    """The patch in grey: white for the colour along its border, and darker the more a pixel differs from that."""
    border = np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])
    background = np.median(border, axis=0)
    difference = np.abs(patch - background).sum(axis=2)
    full_contrast = max(difference.max(), 3 * _FAINTEST_EDGE)
    return np.asarray(255 - 255 * difference / full_contrast, np.float32)
