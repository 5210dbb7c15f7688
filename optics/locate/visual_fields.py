"""Typing by sight. A picture has no focus and no value, so the field is told by its box and the typing by its ink."""

from dataclasses import replace

from optics.drivers.protocol import Driver
from optics.errors import Code, OpticsError
from optics.locate.deadline import Deadline
from optics.locate.screenshot_source import Detection, ScreenshotSource, mark_of
from optics.screen import Box, Node, Screen
from optics.secrets import is_secret_name
from optics.vision.cache import AnalysedScreenshot
from optics.vision.geometry import grown
from optics.words import fold

_DRAWING_SECONDS = 3
_RIM = 0.15


def field_for(seen: Node, screen: Screen, sight: ScreenshotSource) -> Node | None:
    """A template is a picture of the field itself, and a text is its placeholder or its caption."""
    from optics.vision.fields import field_named_by

    mark = mark_of(seen)
    labels = [mark_of(label).pixels for label in screen.nodes]
    box = field_named_by(mark.pixels, labels, mark.view.picture) if seen.text else mark.pixels
    if box is None:
        return None
    field = sight.node(Detection(seen.name, box, mark.view), screen, tag="seen field")
    return replace(field, editable=True, password=is_secret_name(seen.name))


def fill(field: Node, text: str, driver: Driver, sight: ScreenshotSource) -> None:
    """Fails unless the field shows that it was done, since keys that reach nothing raise no error."""
    from optics.vision.edges import writing_differs

    mark = mark_of(field)
    rim = _RIM * min(mark.pixels.width, mark.pixels.height)
    inside = grown(mark.pixels, -rim, -rim)
    driver.fill(field, "")
    before = mark.view
    if text:
        # Taken with the focus already there, so that its ring does not pass for typing.
        before = sight.view()
        driver.type_text(text)
    for _ in Deadline(_DRAWING_SECONDS).polls():
        now = sight.view()
        if writing_differs(before.picture, now.picture, inside) or (not text and _is_empty(field, now, inside)):
            return
    what = "showed nothing of what was typed" if text else "did not change"
    raise OpticsError(Code.FAILED, f"{field} {what}. Check that it is a field, and that it takes typing.")


def text_within(box: Box, view: AnalysedScreenshot) -> str:
    texts = (" ".join(label.text for label in labels if box.holds(label.box.centre)) for labels in view.readings())
    return next(filter(None, texts), "")


def _is_empty(field: Node, view: AnalysedScreenshot, inside: Box) -> bool:
    from optics.vision.edges import has_writing

    return not has_writing(view.picture, inside) or fold(text_within(inside, view)) == fold(field.name)
