"""`TemplateMatch`, the built-in image detector, and the loading of template files."""

from pathlib import Path
from typing import TYPE_CHECKING

from optics.errors import Code, OpticsError
from optics.project.settings import Engine
from optics.screen import Box
from optics.vision.detectors import bad_capability

if TYPE_CHECKING:
    from PIL.Image import Image

_THRESHOLD = 0.8
_LEAST_CONTRAST = 16
_SHORTEST_SIDE = 6


class TemplateMatch:
    def __init__(self, engine: Engine) -> None:
        try:
            self._threshold = float(str(engine.capabilities.get("threshold", _THRESHOLD)))
        except ValueError:
            self._threshold = 0
        if not 0.5 <= self._threshold <= 1:
            raise bad_capability(engine, "threshold", "a number from 0.5 to 1")

    def prepare(self) -> None:
        import optics.vision.template_search  # noqa: F401

    def find(self, template: "Image", picture: "Image") -> list[Box]:
        from optics.vision.template_search import find_template

        return [hit.box for hit in find_template(template, picture) if hit.score >= self._threshold]


def load_template(path: Path) -> "Image":
    """Read a template as RGBA. Refuses a blank or tiny one, which would be found on any screen."""
    from PIL import Image

    try:
        with Image.open(path) as file:
            template = file.convert("RGBA")
    except (OSError, Image.DecompressionBombError) as error:
        message = f"the image template '{path.name}' cannot be read. Save it again as PNG, JPEG or BMP."
        raise OpticsError(Code.UNPARSABLE, message) from error
    if fault := _fault_in(template):
        message = f"the image template '{path.name}' is {fault}, so it would match anywhere. Cut out the whole element."
        raise OpticsError(Code.BAD_PARAMETER, message)
    return template


def _fault_in(template: "Image") -> str:
    if _contrast(template) < _LEAST_CONTRAST:
        return "blank"
    if min(template.size) < _SHORTEST_SIDE:
        return f"under {_SHORTEST_SIDE} pixels on one side"
    return ""


def _contrast(template: "Image") -> float:
    """The widest range of any colour channel, with the template drawn on white and on black."""
    from PIL import Image, ImageStat

    ranges = []
    for colour in ("white", "black"):
        flattened = Image.alpha_composite(Image.new("RGBA", template.size, colour), template)
        ranges += [high - low for low, high in ImageStat.Stat(flattened).extrema]
    return max(ranges)
