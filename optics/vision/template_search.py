"""Where a template shows in a picture, at any size, and how alike the two are there.

Correlation finds the places but cannot judge them: it is blind to colour, and gives a plus and a minus on the same
button nearly full marks. So each place is scored by its worst spot instead.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike
from PIL.Image import Image

from optics.screen import Box
from optics.vision.geometry import coincidence

_STEP = 1.1
_SCALES = [_STEP**power for power in range(-13, 14)]
# Smaller than this, one icon is much like another.
_SMALLEST_SIDE = 12
_SKETCH_SIDE = 16
_COMPARED_SIDE = 64
_PROMISING = 0.65
_SAME_SHAPE = 0.75
_MOST_PLACES = 150
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class TemplateHit(NamedTuple):
    box: Box
    score: float


def places_like(template: Image, picture: Image) -> list[TemplateHit]:
    """The best first, each with a likeness of at most 1."""
    wanted, screen = np.asarray(template), np.asarray(picture)
    grey, places = cv2.cvtColor(screen, cv2.COLOR_RGB2GRAY), []
    # What lies behind a transparent template may be light or dark.
    for paper in (255, 0) if wanted[..., 3].min() < 128 else (255,):
        shape = cv2.cvtColor(_over(wanted, paper), cv2.COLOR_RGB2GRAY)
        if np.ptp(shape):
            fitted = (_fit(shape, grey, rough.box) for rough in _apart(list(_sketched(shape, grey)), 0.6))
            places += [
                TemplateHit(box, _likeness(wanted, screen, box)) for box, score in fitted if score >= _SAME_SHAPE
            ]
    return _apart(places, 0.3)


def _over(template: MatLike, paper: float | MatLike) -> MatLike:
    opacity = template[..., 3:] / 255
    return np.asarray(template[..., :3] * opacity + paper * (1 - opacity)).round().astype(np.uint8)


def _resized(picture: MatLike, width: float, height: float) -> MatLike:
    way = cv2.INTER_AREA if width < picture.shape[1] else cv2.INTER_LINEAR
    return cv2.resize(picture, (max(round(width), 1), max(round(height), 1)), interpolation=way)


def _soft(picture: MatLike) -> MatLike:
    return cv2.GaussianBlur(picture, (0, 0), 0.8, borderType=cv2.BORDER_REPLICATE)


def _correlation(picture: MatLike, shape: MatLike) -> MatLike:
    if shape.shape[0] > picture.shape[0] or shape.shape[1] > picture.shape[1] or not np.ptp(shape):
        return np.zeros((1, 1), np.float32)
    return cv2.matchTemplate(picture, shape, cv2.TM_CCOEFF_NORMED)


def _sketched(shape: MatLike, grey: MatLike) -> Iterator[TemplateHit]:
    """Rough places at every scale, found on copies just large enough to show the shape."""

    @cache
    def reduced(times: int) -> MatLike:
        return _soft(_resized(grey, grey.shape[1] / times, grey.shape[0] / times))

    for scale in _SCALES:
        height, width = shape.shape[0] * scale, shape.shape[1] * scale
        if min(width, height) < min(_SMALLEST_SIDE, *shape.shape):
            continue
        times = max(1, round(min((width * height) ** 0.5 / _SKETCH_SIDE, min(width, height) / 6)))
        scores = _correlation(reduced(times), _soft(_resized(shape, width / times, height / times)))
        rows, columns = np.nonzero((scores >= _PROMISING) & (scores == cv2.dilate(scores, _NEIGHBOURS, iterations=2)))
        for at in np.argsort(-scores[rows, columns])[:_MOST_PLACES]:
            y, x = int(rows[at]), int(columns[at])
            yield TemplateHit(Box(x * times, y * times, width, height), float(scores[y, x]))


def _apart(places: list[TemplateHit], most_shared: float) -> list[TemplateHit]:
    kept: list[TemplateHit] = []
    for place in sorted(places, key=lambda place: -place.score):
        near = (other.box for other in kept if other.box.overlaps(place.box))
        if all(coincidence(place.box, box) <= most_shared for box in near):
            kept.append(place)
        if len(kept) == _MOST_PLACES:
            break
    return kept


def _fit(shape: MatLike, grey: MatLike, rough: Box) -> TemplateHit:
    """The size and the position near a rough place that fit best, to the pixel."""
    margin = 3 + 0.12 * max(rough.width, rough.height)
    left, top = max(round(rough.x - margin), 0), max(round(rough.y - margin), 0)
    near = _soft(grey[top : round(rough.y + rough.height + margin), left : round(rough.x + rough.width + margin)])

    @cache
    def at_size(width: int, height: int) -> TemplateHit:
        _, score, _, (x, y) = cv2.minMaxLoc(_correlation(near, _soft(_resized(shape, width, height))))
        return TemplateHit(Box(left + x, top + y, width, height), score)

    def at_scale(scale: float) -> TemplateHit:
        return at_size(round(rough.width * scale), round(rough.height * scale))

    scale, step = 1.0, _STEP - 1
    while step * max(rough.width, rough.height) > 0.5:
        scale = max((scale, scale - step, scale + step), key=lambda scale: at_scale(scale).score)
        step /= 2
    return at_scale(scale)


def _likeness(template: MatLike, screen: MatLike, box: Box) -> float:
    """One less the worst difference in any colour, as a part of the template's own contrast."""
    x, y, width, height = map(int, box)
    # At the coarser of the two sizes, since the finer has detail that the other cannot show.
    factor = min(1, template.shape[1] / width, _COMPARED_SIDE / min(width, height))
    size = (width * factor, height * factor)
    seen = _resized(screen[y : y + height, x : x + width], *size)
    behind = seen[_resized(template[..., 3], *size) < 128]
    wanted = _resized(_over(template, np.median(behind, axis=0) if len(behind) else 255), *size)
    seen, wanted = _soft(seen.astype(np.float32)), _soft(wanted.astype(np.float32))
    worst = max(_excess(seen, wanted), _excess(wanted, seen))
    return 1 - worst / max(float(np.ptp(wanted, axis=(0, 1)).max()), 1)


def _excess(one: MatLike, other: MatLike) -> float:
    """How far a pixel lies outside all that the other has within a pixel of it, since edges shift between scales."""
    beyond = np.maximum(one - cv2.dilate(other, _NEIGHBOURS), cv2.erode(other, _NEIGHBOURS) - one)
    return max(float(beyond[1:-1, 1:-1].max(initial=0)), 0)
