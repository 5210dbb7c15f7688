"""Comparing two shots. Pillow finds the pixels that differ, and pixelmatch tells which are only anti-aliasing."""

from dataclasses import dataclass

from PIL import Image, ImageChops, ImageFilter
from pixelmatch.contrib.PIL import pixelmatch

from optics.screen import Box
from optics.vision.geometry import overlap_ratio
from optics.vision.shots import MASK_COLOUR, Shot, count_unmasked, painted_over

_NOISE = 5  # In a colour channel, out of 255.
# Anti-aliasing changes a pixel by at most this share of its edge's contrast. By pixelmatch's rule alone, most of a
# changed letter in small print would be anti-aliasing.
_MOST_OF_CONTRAST = 0.2
# pixelmatch is slow, so it sees only the tiles that differ. Where more than these do, all that differs counts.
_TILE = 16
_MOST_TILES = 1000
_NEIGHBOURS = 2
# A masked clock or name changes its width with its text. Boxes that overlap less than this are other things.
_SAME_MASK = 0.25
_MARK_COLOUR = "#e6007a"
_HALO_COLOUR = "#ffc4e1"
_HALO_RADIUS = 16


@dataclass(frozen=True)
class Difference:
    changed: Image.Image  # White where the pixels differ.
    pixels: int
    percent: float  # Of the pixels that were compared.
    has_same_size: bool

    def is_within(self, tolerance: float) -> bool:
        return self.has_same_size and self.percent <= tolerance

    def __str__(self) -> str:
        if not self.has_same_size:
            return "the size differs"
        amount = "1 pixel differs" if self.pixels == 1 else f"{self.pixels:,} pixels differ"
        share = f"{self.percent:.2f}%" if self.percent >= 0.01 else "under 0.01%"
        return f"{amount} ({share})"

    def drawn_on(self, shot: Shot) -> Shot:
        """The shot, faded, with what differs marked. A halo shows where to look for a few pixels."""
        grey = _on_canvas(shot.image, self.changed.size).convert("L")
        image = grey.point(lambda level: 190 + level // 4).convert("RGB")
        halo = self.changed
        for _ in range(2):
            halo = _above(halo.filter(ImageFilter.BoxBlur(_HALO_RADIUS / 2)), 0)
        image.paste(ImageChops.multiply(image, Image.new("RGB", image.size, _HALO_COLOUR)), mask=halo)
        image.paste(_MARK_COLOUR, mask=self.changed)
        return Shot(image)


def compare(expected: Shot, actual: Shot) -> Difference:
    size = (max(expected.image.width, actual.image.width), max(expected.image.height, actual.image.height))
    masks = _shared_masks(expected, actual)
    one, other = (painted_over(_on_canvas(shot.image, size), masks, MASK_COLOUR) for shot in (expected, actual))
    changed = _changed_pixels(one, other)
    pixels = changed.histogram()[255]
    percent = 100 * pixels / max(count_unmasked(one, masks), 1)
    return Difference(changed, pixels, percent, expected.image.size == actual.image.size)


def _shared_masks(one: Shot, other: Shot) -> list[Box]:
    """The masks that both have in about the same place. One that has come, gone or moved away is a difference."""
    shared = []
    for mask in one.masks:
        for counterpart in other.masks:
            if overlap_ratio(mask, counterpart) >= _SAME_MASK:
                shared += [mask, counterpart]
    return shared


def _on_canvas(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    canvas = Image.new("RGB", size, _MARK_COLOUR)
    canvas.paste(image)
    return canvas


def _changed_pixels(one: Image.Image, other: Image.Image) -> Image.Image:
    changed = _above(_distance(one, other), _NOISE)
    tiles = _tiles_with_any(changed)
    if len(tiles) > _MOST_TILES:
        return changed
    not_anti_aliased = Image.new("L", one.size)
    for tile in tiles:
        not_anti_aliased.paste(_not_anti_aliased(one, other, tile), tile[:2])
    return ImageChops.darker(changed, not_anti_aliased)


def _distance(one: Image.Image, other: Image.Image) -> Image.Image:
    """For each pixel, the largest difference in any colour channel."""
    red, green, blue = ImageChops.difference(one, other).split()
    return ImageChops.lighter(red, ImageChops.lighter(green, blue))


def _contrast(image: Image.Image) -> Image.Image:
    return _distance(image.filter(ImageFilter.MaxFilter(3)), image.filter(ImageFilter.MinFilter(3)))


def _above(levels: Image.Image, limit: int) -> Image.Image:
    return levels.point(lambda level: 255 if level > limit else 0)


def _tiles_with_any(changed: Image.Image) -> list[tuple[int, int, int, int]]:
    left, top, right, bottom = changed.getbbox() or (0, 0, 0, 0)
    tiles = [(x, y, x + _TILE, y + _TILE) for y in range(top, bottom, _TILE) for x in range(left, right, _TILE)]
    return [tile for tile in tiles if changed.crop(tile).getbbox()]


def _not_anti_aliased(one: Image.Image, other: Image.Image, tile: tuple[int, int, int, int]) -> Image.Image:
    left, top, right, bottom = tile
    x, y = max(left - _NEIGHBOURS, 0), max(top - _NEIGHBOURS, 0)
    area = (x, y, min(right + _NEIGHBOURS, one.width), min(bottom + _NEIGHBOURS, one.height))
    one, other = one.crop(area), other.crop(area)
    marks = Image.new("RGBA", one.size)
    pixelmatch(one, other, marks, threshold=0, diff_mask=True)
    allowed = ImageChops.darker(_contrast(one), _contrast(other)).point(lambda level: int(level * _MOST_OF_CONTRAST))
    too_strong = _above(ImageChops.subtract(_distance(one, other), allowed), 0)
    return ImageChops.lighter(marks.getchannel("A"), too_strong).crop((left - x, top - y, right - x, bottom - y))
