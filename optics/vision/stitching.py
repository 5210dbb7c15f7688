"""Joining the parts of an element, each cut from a screenshot, into one shot."""

import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from PIL import Image

from optics.screen import Box, Point
from optics.vision.geometry import grown, scaled
from optics.vision.shots import Shot, corners

_NEVER_SHOWN = "#d9d9e0"
# Boxes are rounded, and a letter may reach a little past its own.
_MASK_MARGIN = 2


@dataclass(frozen=True)
class Tile:
    """One screenshot. Its boxes are in the screen's units, and not in pixels."""

    image: Image.Image
    screen_width: float
    origin: Point  # Where the top left corner of the whole element is, on or off the screen.
    part: Box  # What shows of the element.
    masks: Sequence[Box]

    @property
    def density(self) -> float:
        return self.image.width / self.screen_width


def decoded(picture: bytes) -> Image.Image:
    return Image.open(io.BytesIO(picture)).convert("RGB")


def stitched(tiles: Sequence[Tile], size: Point) -> Shot:
    density = tiles[0].density
    image = Image.new("RGB", (max(round(size.x * density), 1), max(round(size.y * density), 1)), _NEVER_SHOWN)
    masks: list[Box] = []
    # Where tiles overlap the earlier one stays, since only the first shows the element's own fixed layers.
    for tile in reversed(tiles):
        back = Point(-tile.origin.x, -tile.origin.y)
        piece = tile.image.crop(corners(Box(*map(round, scaled(tile.part, density)))))
        image.paste(piece, corners(scaled(tile.part.moved(back), density))[:2])
        shown = (mask for mask in tile.masks if mask.overlaps(tile.part))
        masks += _in_pixels((mask.moved(back) for mask in shown), density, image)
    return Shot.masked(image, masks)


def _in_pixels(masks: Iterable[Box], density: float, image: Image.Image) -> Iterable[Box]:
    for mask in masks:
        x, y, width, height = scaled(grown(mask, _MASK_MARGIN, _MASK_MARGIN), density)
        left, top = max(math.floor(x), 0), max(math.floor(y), 0)
        right, bottom = min(math.ceil(x + width), image.width), min(math.ceil(y + height), image.height)
        if right > left and bottom > top:
            yield Box(left, top, right - left, bottom - top)
