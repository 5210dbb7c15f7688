"""Redrawing a screen as a printed page. Tesseract takes buttons for pictures, and skips light text on dark."""

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

_FAINTEST_EDGE = 24
_TALLEST_LETTER = 240


def black_on_white(picture: Image.Image, zoom: int) -> Image.Image:
    """Each mark that may be lettering, in black whatever its colours, without the frames and rules around it."""
    colours = cv2.resize(np.asarray(picture), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    steps = cv2.morphologyEx(colours, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    edges = (np.maximum.reduce(cv2.split(steps)) > _FAINTEST_EDGE).astype(np.uint8)
    _, owners, marks, _ = cv2.connectedComponentsWithStats(edges)
    page = np.full(edges.shape, 255, np.uint8)
    # The smallest first, so that a letter is drawn over what the edge of its own hole gave.
    for number in sorted(range(1, len(marks)), key=lambda number: marks[number][2] * marks[number][3]):
        x, y, width, height, _ = marks[number]
        place = np.s_[y : y + height, x : x + width]
        if height <= _TALLEST_LETTER and not _is_frame(owners[place] == number):
            page[place] = _inked(np.asarray(colours[place], np.float32))
    return Image.fromarray(page)


def _is_frame(mark: NDArray[np.bool_]) -> bool:
    height, width = mark.shape
    is_rule = max(width, height) > 12 * min(width, height)
    is_hollow = not mark[height // 3 : height - height // 3, width // 4 : width - width // 4].any()
    return bool(is_rule or (is_hollow and width > 1.4 * height))


def _inked(patch: NDArray[np.float32]) -> NDArray[np.float32]:
    paper = np.median(np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]]), axis=0)
    ink = np.abs(patch - paper).sum(axis=2)
    return np.asarray(255 - 255 * ink / max(ink.max(), 3 * _FAINTEST_EDGE), np.float32)
