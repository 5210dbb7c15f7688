"""Finds a template in a picture at any size, and scores how alike the two are at each hit.

Correlation finds the places but cannot judge them: it is blind to colour, and gives a plus and a minus on the same
button a nearly perfect score. So each hit is scored by its worst pixel instead.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike
from PIL.Image import Image

from optics.screen import Box
from optics.vision.geometry import overlap_ratio

_SCALE_STEP = 1.1
_SCALES = [_SCALE_STEP**power for power in range(-13, 14)]
_SMALLEST_SIDE = 12  # Smaller than this, one icon is much like another.
_ROUGH_SIDE = 16  # The rough search shrinks the template to about this size.
_COMPARED_SIDE = 64  # A hit is scored with its shorter side at most this long.
_MIN_ROUGH_CORRELATION = 0.65
_MIN_CORRELATION = 0.75
_MOST_HITS = 150
_HALF_OPAQUE = 128
_WHITE = 255
_BLACK = 0
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class TemplateHit(NamedTuple):
    box: Box
    score: float


def find_template(template: Image, picture: Image) -> list[TemplateHit]:
    """The hits for an RGBA template in an RGB picture, the best first. A score is at most 1."""
    template_pixels = np.asarray(template)
    screen = np.asarray(picture)
    grey_screen = cv2.cvtColor(screen, cv2.COLOR_RGB2GRAY)
    backgrounds = [_WHITE]
    if template_pixels[..., 3].min() < _HALF_OPAQUE:
        # What lies behind a transparent template may be light or dark.
        backgrounds.append(_BLACK)
    hits = []
    for background in backgrounds:
        grey_template = cv2.cvtColor(_on_background(template_pixels, background), cv2.COLOR_RGB2GRAY)
        for box in _boxes_with_same_shape(grey_template, grey_screen):
            hits.append(TemplateHit(box, _likeness(template_pixels, screen, box)))
    return _without_overlaps(hits, max_overlap=0.3)


def _boxes_with_same_shape(template: MatLike, screen: MatLike) -> Iterator[Box]:
    """Where the grey template correlates well with the grey screen."""
    if _is_blank(template):
        return
    rough_hits = list(_rough_hits(template, screen))
    for rough_hit in _without_overlaps(rough_hits, max_overlap=0.6):
        hit = _refine(template, screen, rough_hit.box)
        if hit.score >= _MIN_CORRELATION:
            yield hit.box


def _is_blank(picture: MatLike) -> bool:
    return not np.ptp(picture)


def _on_background(template: MatLike, background: float | MatLike) -> MatLike:
    """The RGBA template as RGB, drawn over a background colour."""
    opacity = template[..., 3:] / 255
    blended = template[..., :3] * opacity + background * (1 - opacity)
    return np.asarray(blended).round().astype(np.uint8)


def _resized(picture: MatLike, width: float, height: float) -> MatLike:
    interpolation = cv2.INTER_AREA if width < picture.shape[1] else cv2.INTER_LINEAR
    size = (max(round(width), 1), max(round(height), 1))
    return cv2.resize(picture, size, interpolation=interpolation)


def _blurred(picture: MatLike) -> MatLike:
    return cv2.GaussianBlur(picture, (0, 0), 0.8, borderType=cv2.BORDER_REPLICATE)


def _correlation(picture: MatLike, template: MatLike) -> MatLike:
    """The correlation at each position. A single zero when the template is too large or blank."""
    is_too_large = template.shape[0] > picture.shape[0] or template.shape[1] > picture.shape[1]
    if is_too_large or _is_blank(template):
        return np.zeros((1, 1), np.float32)
    return cv2.matchTemplate(picture, template, cv2.TM_CCOEFF_NORMED)


def _rough_hits(template: MatLike, screen: MatLike) -> Iterator[TemplateHit]:
    """Approximate hits at every scale, found on shrunken copies that are just large enough to show the shape."""

    @cache
    def shrunken_screen(divisor: int) -> MatLike:
        return _blurred(_resized(screen, screen.shape[1] / divisor, screen.shape[0] / divisor))

    for scale in _SCALES:
        height = template.shape[0] * scale
        width = template.shape[1] * scale
        shorter_side = min(width, height)
        if shorter_side < min(_SMALLEST_SIDE, *template.shape):
            continue
        mean_side = (width * height) ** 0.5
        divisor = max(1, round(min(mean_side / _ROUGH_SIDE, shorter_side / 6)))
        shrunken_template = _blurred(_resized(template, width / divisor, height / divisor))
        scores = _correlation(shrunken_screen(divisor), shrunken_template)
        for x, y in _peaks(scores):
            yield TemplateHit(Box(x * divisor, y * divisor, width, height), float(scores[y, x]))


def _peaks(scores: MatLike) -> list[tuple[int, int]]:
    """The x and y of each local maximum that is high enough, the highest first."""
    is_local_maximum = scores == cv2.dilate(scores, _NEIGHBOURS, iterations=2)
    rows, columns = np.nonzero((scores >= _MIN_ROUGH_CORRELATION) & is_local_maximum)
    highest_first = np.argsort(-scores[rows, columns])
    return [(int(columns[at]), int(rows[at])) for at in highest_first[:_MOST_HITS]]


def _without_overlaps(hits: list[TemplateHit], max_overlap: float) -> list[TemplateHit]:
    """The hits, best first, without each that overlaps a better one too much (non-maximum suppression)."""
    kept: list[TemplateHit] = []
    for hit in sorted(hits, key=lambda hit: -hit.score):
        overlapping = (other.box for other in kept if other.box.overlaps(hit.box))
        if all(overlap_ratio(hit.box, box) <= max_overlap for box in overlapping):
            kept.append(hit)
        if len(kept) == _MOST_HITS:
            break
    return kept


def _refine(template: MatLike, screen: MatLike, rough: Box) -> TemplateHit:
    """The size and the position near a rough hit that correlate best, to the pixel."""
    longer_side = max(rough.width, rough.height)
    margin = 3 + 0.12 * longer_side
    left = max(round(rough.x - margin), 0)
    top = max(round(rough.y - margin), 0)
    right = round(rough.x + rough.width + margin)
    bottom = round(rough.y + rough.height + margin)
    surroundings = _blurred(screen[top:bottom, left:right])

    @cache
    def at_size(width: int, height: int) -> TemplateHit:
        scores = _correlation(surroundings, _blurred(_resized(template, width, height)))
        _, best_score, _, (x, y) = cv2.minMaxLoc(scores)
        return TemplateHit(Box(left + x, top + y, width, height), best_score)

    def at_scale(scale: float) -> TemplateHit:
        return at_size(round(rough.width * scale), round(rough.height * scale))

    # Move to the best of three scales, and halve the step until it changes the size by half a pixel at most.
    scale = 1.0
    step = _SCALE_STEP - 1
    while step * longer_side > 0.5:
        scale = max((scale, scale - step, scale + step), key=lambda scale: at_scale(scale).score)
        step /= 2
    return at_scale(scale)


def _likeness(template: MatLike, screen: MatLike, box: Box) -> float:
    """1 minus the worst difference in any colour, measured as a share of the template's own contrast."""
    x, y, width, height = map(int, box)
    # Compare at the smaller of the two sizes, since the larger has detail that the other cannot show.
    factor = min(1, template.shape[1] / width, _COMPARED_SIDE / min(width, height))
    size = (width * factor, height * factor)
    actual = _resized(screen[y : y + height, x : x + width], *size)
    is_transparent = _resized(template[..., 3], *size) < _HALF_OPAQUE
    behind_template = actual[is_transparent]
    background = np.median(behind_template, axis=0) if len(behind_template) else _WHITE
    expected = _resized(_on_background(template, background), *size)
    actual = _blurred(actual.astype(np.float32))
    expected = _blurred(expected.astype(np.float32))
    worst = max(_worst_difference(actual, expected), _worst_difference(expected, actual))
    contrast = float(np.ptp(expected, axis=(0, 1)).max())
    return 1 - worst / max(contrast, 1)


def _worst_difference(one: MatLike, other: MatLike) -> float:
    """The most by which a pixel of `one` is lighter or darker than every pixel of `other` within one pixel of it.

    Neighbouring pixels count because edges shift between scales.
    """
    lighter_by = one - cv2.dilate(other, _NEIGHBOURS)
    darker_by = cv2.erode(other, _NEIGHBOURS) - one
    difference = np.maximum(lighter_by, darker_by)
    return max(float(difference[1:-1, 1:-1].max(initial=0)), 0)
