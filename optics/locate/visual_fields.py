"""Finds and fills a field in a screenshot.

A picture has no focus and no value, so a field is known by its border, and typing by the letters that appear in it.
"""

from dataclasses import replace

from optics.drivers.protocol import Driver
from optics.errors import Code, OpticsError
from optics.locate.deadline import Deadline
from optics.locate.screenshot_source import Detection, ScreenshotSource, detection_of
from optics.screen import Box, Node, Screen
from optics.secrets import is_secret_name
from optics.vision.cache import AnalysedScreenshot
from optics.vision.geometry import grown
from optics.words import fold

_DRAWING_SECONDS = 3  # How long the app may take to show what was typed.
_BORDER_SHARE = 0.15  # The part of a field's shorter side that is left out, at each edge, as its border.


def field_for(detected: Node, screen: Screen, source: ScreenshotSource) -> Node | None:
    """The field for a detected node. A template shows the field itself, and a text is its placeholder or caption."""
    from optics.vision.fields import field_named_by

    detection = detection_of(detected)
    box: Box | None = detection.pixels
    if detected.text:
        labels = [detection_of(label).pixels for label in screen.nodes]
        box = field_named_by(detection.pixels, labels, detection.screenshot.picture)
    if box is None:
        return None
    field = source.node(Detection(detected.name, box, detection.screenshot), screen, tag="seen field")
    return replace(field, editable=True, password=is_secret_name(detected.name))


def fill(field: Node, text: str, driver: Driver, source: ScreenshotSource) -> None:
    """Replace the field's text, and fail unless the screenshot changes, since lost keystrokes raise no error."""
    from optics.vision.edges import writing_differs

    detection = detection_of(field)
    border = _BORDER_SHARE * min(detection.pixels.width, detection.pixels.height)
    inside = grown(detection.pixels, -border, -border)
    driver.fill(field, "")
    before = detection.screenshot
    if text:
        # Taken once the field has the focus, so that the focus ring is not mistaken for typing.
        before = source.take_screenshot()
        driver.type_text(text)
    for _ in Deadline(_DRAWING_SECONDS).polls():
        now = source.take_screenshot()
        if writing_differs(before.picture, now.picture, inside):
            return
        if not text and _is_empty(field, now, inside):
            return
    problem = "showed nothing of what was typed" if text else "did not change"
    raise OpticsError(Code.FAILED, f"{field} {problem}. Check that it is a field, and that it takes typing.")


def text_within(box: Box, screenshot: AnalysedScreenshot) -> str:
    """The text in the box, from the first detector that reads any there."""
    for labels in screenshot.readings():
        if text := " ".join(label.text for label in labels if box.holds(label.box.centre)):
            return text
    return ""


def _is_empty(field: Node, screenshot: AnalysedScreenshot, inside: Box) -> bool:
    """Whether the field shows nothing, or only its placeholder."""
    from optics.vision.edges import has_writing

    return not has_writing(screenshot.picture, inside) or fold(text_within(inside, screenshot)) == fold(field.name)
