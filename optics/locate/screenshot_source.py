"""`ScreenshotSource`: turns what the detectors find in a screenshot into nodes, measured in the driver's units."""

from collections.abc import Iterator
from dataclasses import dataclass

from optics.drivers.protocol import Driver
from optics.errors import Code, OpticsError
from optics.locator import Kind, Locator
from optics.screen import Box, Node, Screen
from optics.vision.cache import AnalysedScreenshot, DetectorCache
from optics.vision.detectors import Word
from optics.vision.geometry import overlap_ratio, scaled
from optics.words import did_you_mean

_TEXT_KINDS = (Kind.TEXT, Kind.OCR_TEXT)
_SAME_PLACE = 0.7  # The least share of their area that two boxes have in common.


@dataclass(eq=False)
class Detection:
    """The handle of a node from a screenshot. It is reused while the same thing is detected in the same place."""

    name: str  # The text that was read, or the template's name.
    pixels: Box
    screenshot: AnalysedScreenshot  # The one that it was last detected in.
    changes_in_a_row: int = 0  # For how many lookups in a row its pixels changed while they were being read.


class ScreenshotSource:
    def __init__(self, name: str, driver: Driver, detector_cache: DetectorCache) -> None:
        self.name = name
        self._driver = driver
        self._detector_cache = detector_cache
        # By the template's name, or "" for text, and the detector's number.
        self._last_detections: dict[tuple[str, int], list[Detection]] = {}

    def handles(self, locator: Locator) -> bool:
        """Whether a detector can look for the locator. Calling this loads the detectors' libraries."""
        if locator.is_scoped:
            return False
        if locator.kind is Kind.IMAGE:
            return bool(self._detector_cache.template_file(locator.value) and self._detector_cache.images.ready)
        return locator.kind in _TEXT_KINDS and self.reads_text

    @property
    def reads_text(self) -> bool:
        return bool(self._detector_cache.text.ready)

    def setup_error(self, locator: Locator) -> OpticsError | None:
        """The error that says why no detector can look for an image or a text. None for any other kind of locator."""
        cache = self._detector_cache
        if locator.kind is Kind.IMAGE:
            if not cache.template_file(locator.value):
                fix = did_you_mean(locator.value, cache.files) or " Add the picture to the project."
                return OpticsError(Code.MISSING, f"the project has no image template '{locator}'.{fix}")
            return _no_detector_error(locator, cache.images.problems, "templatematch under image_detection")
        if locator.kind in _TEXT_KINDS:
            return _no_detector_error(locator, cache.text.problems, "rapidocr under text_detection")
        return None

    def take_screenshot(self) -> AnalysedScreenshot:
        return self._detector_cache.view(self._driver.screenshot())

    def screens(self, locator: Locator, screenshot: AnalysedScreenshot) -> Iterator[Screen]:
        """A screen from each detector, lazily: with every label for a text, or with a template's hits as `matches`."""
        file = None
        if locator.kind is Kind.IMAGE:
            file = self._detector_cache.template_file(locator.value)
        if file is None:
            yield from self.label_screens(screenshot)
            return
        for detector_number, boxes in enumerate(screenshot.template_hits(file)):
            hits = [Word(locator.value, box) for box in boxes]
            detections = self._track((locator.value, detector_number), hits, screenshot)
            screen = self._empty_screen(screenshot)
            screen.nodes = screen.matches = [self.node(detection, screen, tag="seen image") for detection in detections]
            yield screen

    def label_screens(self, screenshot: AnalysedScreenshot) -> Iterator[Screen]:
        """A screen from each text detector, lazily, with a node for each label that it read."""
        for detector_number, labels in enumerate(screenshot.readings()):
            screen = self._empty_screen(screenshot)
            detections = self._track(("", detector_number), labels, screenshot)
            screen.nodes = [self.label_node(detection, screen) for detection in detections]
            yield screen

    def label_node(self, detection: Detection, screen: Screen) -> Node:
        node = self.node(detection, screen, tag="seen text")
        node.text = node.own_text = detection.name
        node.name = _without_icons(detection.name)
        return node

    def node(self, detection: Detection, screen: Screen, tag: str) -> Node:
        picture = detection.screenshot.picture
        # A phone leaves its system bars out of the screen's size, on one side or the other.
        factor = max(screen.width / picture.width, screen.height / picture.height)
        box = scaled(detection.pixels, factor)
        return Node(tag=tag, name=detection.name, box=box, handle=detection, by_sight=True, aimed=True)

    def _empty_screen(self, screenshot: AnalysedScreenshot) -> Screen:
        width, height = self._driver.size()
        return Screen(width=width or screenshot.picture.width, height=height or screenshot.picture.height)

    def _track(self, key: tuple[str, int], found: list[Word], screenshot: AnalysedScreenshot) -> list[Detection]:
        """A `Detection` for each result. One in the same place as last time reuses its object, and so its handle."""
        earlier = self._last_detections.get(key, [])
        detections = []
        for name, box in found:
            same = (old for old in earlier if old.name == name and overlap_ratio(old.pixels, box) >= _SAME_PLACE)
            detection = next(same, None) or Detection(name, box, screenshot)
            detection.pixels = box
            detection.screenshot = screenshot
            detections.append(detection)
        self._last_detections[key] = detections
        return detections


def detection_of(node: Node) -> Detection:
    assert isinstance(node.handle, Detection)
    return node.handle


def _no_detector_error(locator: Locator, problems: list[str], setting: str) -> OpticsError:
    if problems:
        return OpticsError(Code.UNKNOWN_ENGINE, f"nothing can look for '{locator}'. {problems[0]}")
    return OpticsError(Code.MISSING, f"no enabled source can look for '{locator}'. Enable {setting}.")


def _without_icons(label: str) -> str:
    """The label without the symbols at its ends, since an arrow or a plus on a button is read as a character.

    A label with a number keeps them, because there they are part of the value.
    """
    words = label.split()
    real_word_places = [place for place, word in enumerate(words) if any(map(str.isalnum, word))]
    if not real_word_places or any(map(str.isdigit, label)):
        return label
    return " ".join(words[real_word_places[0] : real_word_places[-1] + 1])
