"""`Shot`: a picture with the areas that are left out of comparing it, and its stored form."""

import io
import json
from collections.abc import Iterable
from dataclasses import dataclass

from PIL import Image, PngImagePlugin

from optics.errors import Code, OpticsError
from optics.project.baselines import FORMAT
from optics.screen import Box
from optics.storage import refuse_newer_format

MASK_COLOUR = "#8e8e9e"
_NOTES_KEY = "optics"


@dataclass(frozen=True)
class Shot:
    image: Image.Image
    masks: tuple[Box, ...] = ()  # In whole pixels. They are painted over.

    @classmethod
    def masked(cls, image: Image.Image, masks: Iterable[Box]) -> "Shot":
        boxes = tuple(sorted(set(masks)))
        return cls(painted_over(image, boxes, MASK_COLOUR), boxes)

    @classmethod
    def from_png(cls, data: bytes, file: str) -> "Shot":
        """Raises E0503 for a damaged file, and NewerFormat for a later release's."""
        try:
            image = Image.open(io.BytesIO(data), formats=("PNG",))
            # A tool that makes pictures smaller may have dropped the notes.
            notes = json.loads(image.info.get(_NOTES_KEY, '{"masks": []}'))
            refuse_newer_format(notes, FORMAT, file)
            return cls(image.convert("RGB"), tuple(Box(*map(int, box)) for box in notes["masks"]))
        except (OSError, SyntaxError, ValueError, KeyError, TypeError, Image.DecompressionBombError) as error:
            fix = "Restore it, or write it anew with: optics execute --update-baselines"
            raise OpticsError(Code.UNPARSABLE, f"{file} is not a readable PNG. {fix}") from error

    def to_png(self) -> bytes:
        notes = PngImagePlugin.PngInfo()
        notes.add_text(_NOTES_KEY, json.dumps({"format": FORMAT, "masks": self.masks}))
        data = io.BytesIO()
        self.image.save(data, "PNG", pnginfo=notes)
        return data.getvalue()

    @property
    def size(self) -> str:
        return f"{self.image.width} by {self.image.height} pixels"

    @property
    def masked_share(self) -> float:
        return 1 - count_unmasked(self.image, self.masks) / (self.image.width * self.image.height)

    def detail_share(self, margin: int = 0) -> float:
        """The share of the unmasked pixels that lack the commonest colour. `margin` is cut off the right and bottom."""
        area = (0, 0, self.image.width - margin, self.image.height - margin)
        unmasked = _unmasked(self.image, self.masks).crop(area)
        image = self.image.crop(area)
        image.putalpha(unmasked)
        colours = image.getcolors(image.width * image.height) or []
        counts = [count for count, colour in colours if isinstance(colour, tuple) and colour[3]]
        return 1 - max(counts) / sum(counts) if counts else 0


def corners(box: Box) -> tuple[int, int, int, int]:
    return round(box.x), round(box.y), round(box.x + box.width), round(box.y + box.height)


def painted_over(image: Image.Image, boxes: Iterable[Box], colour: str) -> Image.Image:
    copy = image.copy()
    for box in boxes:
        copy.paste(colour, corners(box))
    return copy


def count_unmasked(image: Image.Image, masks: Iterable[Box]) -> int:
    return _unmasked(image, masks).histogram()[255]


def _unmasked(image: Image.Image, masks: Iterable[Box]) -> Image.Image:
    return painted_over(Image.new("L", image.size, "white"), masks, "black")
