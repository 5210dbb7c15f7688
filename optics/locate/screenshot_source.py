"""The screenshot as a source of elements: what the detectors find becomes nodes, in the driver's units."""

from collections.abc import Iterator
from dataclasses import dataclass

from optics.drivers.protocol import Driver
from optics.errors import Code, OpticsError
from optics.locator import Kind, Locator
from optics.screen import Box, Node, Screen
from optics.vision.cache import AnalysedScreenshot, DetectorCache
from optics.vision.detectors import Word
from optics.vision.geometry import coincidence, scaled
from optics.words import did_you_mean

_TEXT_KINDS = (Kind.TEXT, Kind.OCR_TEXT)
_SAME_PLACE = 0.7


@dataclass(eq=False)
class Detection:
    """The handle of a node that was found by sight. It lasts while the same thing is seen in the same place."""

    what: str
    pixels: Box
    view: AnalysedScreenshot  # The picture that it was last seen in.
    stirs: int = 0  # For how many looks in a row its pixels changed while they were being read.


class ScreenshotSource:
    def __init__(self, name: str, driver: Driver, detector_cache: DetectorCache) -> None:
        self.name = name
        self._driver, self._detector_cache = driver, detector_cache
        self._marks: dict[tuple[str, int], list[Detection]] = {}

    def handles(self, locator: Locator) -> bool:
        """Asking loads the detectors' libraries."""
        if locator.kind is Kind.IMAGE:
            return bool(self._detector_cache.template_file(locator.value) and self._detector_cache.images.ready)
        return locator.kind in _TEXT_KINDS and self.reads_text

    @property
    def reads_text(self) -> bool:
        return bool(self._detector_cache.text.ready)

    def refusal(self, locator: Locator) -> OpticsError | None:
        """Why it cannot look for a value of a kind that sight could find."""
        if locator.kind not in (Kind.IMAGE, *_TEXT_KINDS):
            return None
        is_image = locator.kind is Kind.IMAGE
        if is_image and not self._detector_cache.template_file(locator.value):
            fix = did_you_mean(locator.value, self._detector_cache.files) or " Add the picture to the project."
            return OpticsError(Code.MISSING, f"the project has no image template '{locator}'.{fix}")
        if problems := (self._detector_cache.images if is_image else self._detector_cache.text).problems:
            return OpticsError(Code.UNKNOWN_ENGINE, f"nothing can look for '{locator}'. {problems[0]}")
        fix = "templatematch under image_detection" if is_image else "rapidocr under text_detection"
        return OpticsError(Code.MISSING, f"no enabled source can look for '{locator}'. Enable {fix}.")

    def view(self) -> AnalysedScreenshot:
        return self._detector_cache.view(self._driver.screenshot())

    def screens(self, locator: Locator, view: AnalysedScreenshot) -> Iterator[Screen]:
        """One for each detector, lazily: every label for a text, and a template's places as `matches`."""
        file = self._detector_cache.template_file(locator.value) if locator.kind is Kind.IMAGE else None
        if file is None:
            yield from self.labels(view)
            return
        for place, boxes in enumerate(view.places(file)):
            marks = self._marked((locator.value, place), [Word(locator.value, box) for box in boxes], view)
            screen = self._screen(view)
            screen.nodes = screen.matches = [self.node(mark, screen, tag="seen image") for mark in marks]
            yield screen

    def labels(self, view: AnalysedScreenshot) -> Iterator[Screen]:
        for place, labels in enumerate(view.readings()):
            screen = self._screen(view)
            screen.nodes = [self.label(mark, screen) for mark in self._marked(("", place), labels, view)]
            yield screen

    def label(self, mark: Detection, screen: Screen) -> Node:
        node = self.node(mark, screen, tag="seen text")
        node.text = node.own_text = mark.what
        node.name = _without_icons(mark.what)
        return node

    def node(self, mark: Detection, screen: Screen, tag: str) -> Node:
        picture = mark.view.picture
        # A phone leaves its system bars out of the screen's size, on one side or the other.
        factor = max(screen.width / picture.width, screen.height / picture.height)
        return Node(tag=tag, name=mark.what, box=scaled(mark.pixels, factor), handle=mark, by_sight=True, aimed=True)

    def _screen(self, view: AnalysedScreenshot) -> Screen:
        width, height = self._driver.size()
        return Screen(width=width or view.picture.width, height=height or view.picture.height)

    def _marked(self, subject: tuple[str, int], found: list[Word], view: AnalysedScreenshot) -> list[Detection]:
        earlier, marks = self._marks.get(subject, []), []
        for what, box in found:
            same = (mark for mark in earlier if mark.what == what and coincidence(mark.pixels, box) >= _SAME_PLACE)
            mark = next(same, None) or Detection(what, box, view)
            mark.pixels, mark.view = box, view
            marks.append(mark)
        self._marks[subject] = marks
        return marks


def mark_of(node: Node) -> Detection:
    assert isinstance(node.handle, Detection)
    return node.handle


def _without_icons(label: str) -> str:
    """An arrow or a plus beside a button's words is read as a character. Beside a number it is part of the value."""
    words = label.split()
    lettered = [place for place, word in enumerate(words) if any(map(str.isalnum, word))]
    if not lettered or any(map(str.isdigit, label)):
        return label
    return " ".join(words[lettered[0] : lettered[-1] + 1])
