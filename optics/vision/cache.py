"""`DetectorCache`: the enabled detectors, and their results for the last few screenshots."""

import io
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from optics.plugins import IMAGE_DETECTORS, TEXT_DETECTORS
from optics.project.model import Project
from optics.screen import Box
from optics.vision.detectors import Detectors, ImageDetector, TextDetector, Word
from optics.vision.geometry import in_reading_order
from optics.vision.templates import load_template

if TYPE_CHECKING:
    from PIL.Image import Image

# More than one, because a caret that blinks makes two pictures of one screen.
_PICTURES_KEPT = 4


class DetectorCache:
    def __init__(self, project: Project, warn: Callable[[str], None]) -> None:
        self.text: Detectors[TextDetector] = Detectors(TEXT_DETECTORS, project.settings.text_detection, warn)
        self.images: Detectors[ImageDetector] = Detectors(IMAGE_DETECTORS, project.settings.image_detection, warn)
        self.files = project.images
        self.view = lru_cache(_PICTURES_KEPT)(lambda png: AnalysedScreenshot(png, self))

    def template_file(self, written: str) -> Path | None:
        return self.files.get(PureWindowsPath(written).name)


class AnalysedScreenshot:
    """One screenshot. Each detector reads it at most once, and only when the caller asks for that detector's result."""

    def __init__(self, png: bytes, detector_cache: DetectorCache) -> None:
        self._png = png
        self._detector_cache = detector_cache
        self._labels: dict[str, list[Word]] = {}
        self._hits: dict[tuple[str, bytes], list[Box]] = {}

    @cached_property
    def picture(self) -> "Image":
        from PIL import Image

        return Image.open(io.BytesIO(self._png)).convert("RGB")

    def readings(self) -> Iterator[list[Word]]:
        """The labels that each text detector reads, one list for each detector, lazily."""
        for name, detector in self._detector_cache.text.ready.items():
            if name not in self._labels:
                from optics.vision.labels import labels_of

                words = [word for word in detector.read(self.picture) if word.text.strip()]
                self._labels[name] = labels_of(words, self.picture)
            yield self._labels[name]

    def template_hits(self, file: Path) -> Iterator[list[Box]]:
        """Where each image detector finds the template, in reading order. One list for each detector, lazily."""
        template = load_template(file)
        for name, detector in self._detector_cache.images.ready.items():
            # Cached by the template's content, because a session may be given a new picture under an old name.
            key = (name, template.tobytes())
            if key not in self._hits:
                self._hits[key] = in_reading_order(detector.find(template, self.picture), lambda box: box)
            yield self._hits[key]
