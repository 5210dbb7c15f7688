"""Screenshots that are safe to keep and to send."""

import io
from collections.abc import Iterable

from optics.drivers.protocol import Driver
from optics.screen import Box, Node, Screen
from optics.secrets import Secrets

_BLANK = "#3b3b3b"
_OUTLINE = "#e6007a"
_MARGIN = 3


class Camera:
    def __init__(self, driver: Driver, secrets: Secrets) -> None:
        self._driver, self._secrets = driver, secrets

    def take(self, outline: Node | None = None) -> bytes:
        """A PNG in which fields and text that hold a secret are blanked."""
        if not self._secrets.values and not outline:
            return self._driver.screenshot()
        return self.take_with_screen(outline)[0]

    def take_with_screen(self, outline: Node | None = None) -> tuple[bytes, Screen]:
        # Read on both sides of the picture, in case a secret appears or moves meanwhile.
        before = self._driver.screen()
        picture = self._driver.screenshot()
        screens = [before, self._driver.screen()] if self._secrets.values else [before]
        blanks = {box for screen in screens for box in self._secret_boxes(screen)}
        marked = (before.twin(outline) or outline).box if outline else None
        return painted(picture, before.width, blanks, marked) if blanks or marked else picture, before

    def _secret_boxes(self, screen: Screen) -> list[Box]:
        held_by = self._secrets.held_by
        holders = [
            node
            for node in screen.nodes
            if node.visible and (node.password or any(map(held_by, (node.value, node.own_text, node.text))))
        ]
        # A wrapper holds the secret only through its child, and blanking it would hide half the page.
        wrappers = {outer for node in holders for outer in node.ancestors() if not held_by(outer.own_text)}
        boxes = [node.box for node in holders if node not in wrappers]
        # What could not be read could show anything.
        frames = [node for node in screen.nodes if node.tag == "iframe" and node.visible and not node.children]
        if not screen.complete:
            boxes += [node.box for node in frames] if screen.nodes else [Box(0, 0, 100_000, 100_000)]
        return boxes


def painted(picture: bytes, screen_width: float, blanks: Iterable[Box], outline: Box | None) -> bytes:
    from PIL import Image, ImageDraw

    image = Image.open(io.BytesIO(picture)).convert("RGB")
    scale = image.width / screen_width if screen_width else 1
    draw = ImageDraw.Draw(image)

    def corners(box: Box, margin: float) -> list[float]:
        edges = (box.x - margin, box.y - margin, box.x + box.width + margin, box.y + box.height + margin)
        return [edge * scale for edge in edges]

    for box in blanks:
        draw.rectangle(corners(box, 1), fill=_BLANK)
    if outline:
        draw.rectangle(corners(outline, _MARGIN * 2), outline=_OUTLINE, width=max(1, round(_MARGIN * scale)))
    result = io.BytesIO()
    image.save(result, "PNG", compress_level=3)
    return result.getvalue()
