"""Redrawing a screen as a printed page. Tesseract takes buttons for pictures, and skips light text on dark."""

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray
from PIL import Image

_FAINTEST_EDGE = 24
_SHORTEST_LETTER, _TALLEST_LETTER = 12, 240
_SPARSEST_LETTERS = 0.3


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
        if height <= _TALLEST_LETTER and not _is_frame(number, owners[place]):
            page[place] = _inked(np.asarray(colours[place], np.float32))
    return Image.fromarray(page)


def _is_frame(number: int, owners: MatLike) -> bool:
    """`owners` numbers the mark that each pixel of this mark's box belongs to."""
    height, width = owners.shape
    if max(width, height) > 12 * min(width, height):
        return bool(min(width, height) < _SHORTEST_LETTER or (owners == number).mean() < _SPARSEST_LETTERS)
    if width > 1.4 * height and (owners == number).mean() < _SPARSEST_LETTERS:
        return True
    within = set(np.unique(owners[height // 5 : height - height // 5, width // 4 : width - width // 4])) - {0}
    # A large O is hollow too, and holds the edge of its own hole.
    return number not in within and (width > 1.4 * height or len(within) > 1)


def _inked(patch: NDArray[np.float32]) -> NDArray[np.float32]:
    paper = np.median(np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]]), axis=0)
    ink = np.abs(patch - paper).sum(axis=2)
    return np.asarray(255 - 255 * ink / max(ink.max(), 3 * _FAINTEST_EDGE), np.float32)
