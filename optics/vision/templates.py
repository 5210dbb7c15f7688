"""Image detection by template matching, and reading a template's file."""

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
        from optics.vision.template_search import places_like

        return [box for box, likeness in places_like(template, picture) if likeness >= self._threshold]


def load_template(path: Path) -> "Image":
    """In RGBA. A template with nothing in it would be found on any empty part of any screen."""
    from PIL import Image, ImageStat

    try:
        with Image.open(path) as file:
            template = file.convert("RGBA")
    except (OSError, Image.DecompressionBombError) as error:
        message = f"the image template '{path.name}' cannot be read. Save it again as PNG, JPEG or BMP."
        raise OpticsError(Code.UNPARSABLE, message) from error
    flattened = (
        Image.alpha_composite(Image.new("RGBA", template.size, paper), template) for paper in ("white", "black")
    )
    contrast = max(high - low for each in flattened for low, high in ImageStat.Stat(each).extrema)
    if contrast < _LEAST_CONTRAST or min(template.size) < _SHORTEST_SIDE:
        fault = "blank" if contrast < _LEAST_CONTRAST else f"under {_SHORTEST_SIDE} pixels on one side"
        message = f"the image template '{path.name}' is {fault}, so it would match anywhere. Cut out the whole element."
        raise OpticsError(Code.BAD_PARAMETER, message)
    return template
