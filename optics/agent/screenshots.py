"""Screenshots that are safe to keep and to send."""

import io
from collections.abc import Callable, Iterable

from optics.drivers.protocol import Driver
from optics.screen import Box, Node, Screen
from optics.secrets import SHORTEST_MASKED_INSIDE, Secrets
from optics.vision.cache import DetectorCache
from optics.vision.geometry import grown, scaled
from optics.words import fold, holds_words

_BLANK = "#3b3b3b"
_OUTLINE = "#e6007a"
_MARGIN = 3
_NEAR_ENOUGH = 75


class MaskedScreenshots:
    def __init__(self, driver: Driver, secrets: Secrets, detector_cache: DetectorCache | None = None) -> None:
        """With `detector_cache`, OCR also finds and blanks secrets that exist only as pixels, as on a canvas."""
        self._driver = driver
        self._secrets = secrets
        self._detector_cache = detector_cache

    def take(self, outline: Node | None = None) -> bytes:
        """A PNG in which fields and text that hold a secret are blanked."""
        if not self._secrets.values and not outline:
            return self._driver.screenshot()
        return self.take_with_screen(outline)[0]

    def take_with_screen(self, outline: Node | None = None) -> tuple[bytes, Screen]:
        """The screen's nodes may change with the driver's next reading."""
        if self._secrets.values:
            screen, screenshot = self._driver.screen(), self._driver.screenshot
        else:
            screen, screenshot = self._driver.screen_to_learn_from(), self._driver.quick_screenshot
        picture, _, _ = self._take_blanked(screenshot, outline, screen)
        return picture, screen

    def take_still(self) -> tuple[bytes, Screen, list[Box]]:
        """A still picture with its screen, and the boxes that were blanked. Password fields are always among them."""
        return self._take_blanked(self._driver.still_screenshot, None, self._driver.screen())

    def _take_blanked(
        self, screenshot: Callable[[], bytes], outline: Node | None, before: Screen
    ) -> tuple[bytes, Screen, list[Box]]:
        picture = screenshot()
        blanks = set(self._secret_boxes(before))
        # Read the screen again, in case a secret has appeared or moved meanwhile.
        if self._secrets.values:
            blanks.update(self._secret_boxes(self._driver.screen()))
        blanks.update(self._drawn_secrets(picture, before.width))
        outline_box = (before.twin(outline) or outline).box if outline else None
        if blanks or outline_box:
            picture = painted(picture, before.width, blanks, outline_box)
        return picture, before, list(blanks)

    def _drawn_secrets(self, picture: bytes, screen_width: float) -> list[Box]:
        if not (self._detector_cache and self._secrets.values):
            return []
        view = self._detector_cache.view(picture)
        labels = [label for labels in view.readings() for label in labels if self._may_be_secret(label.text)]
        factor = screen_width / view.picture.width or 1
        return [scaled(grown(box, box.height / 2, box.height / 3), factor) for _, box in labels]

    def _may_be_secret(self, read: str) -> bool:
        """Whether OCR text resembles a secret. Fuzzy, since OCR misreads letters and a field may show only a part."""
        from rapidfuzz.fuzz import partial_ratio

        def resembles(secret: str) -> bool:
            one, other = (fold(text).replace(" ", "") for text in (secret, read))
            if min(len(one), len(other)) < SHORTEST_MASKED_INSIDE:
                return one == other or holds_words(read, secret)
            return partial_ratio(one, other) >= _NEAR_ENOUGH

        return any(map(resembles, self._secrets.values.copy()))

    def _secret_boxes(self, screen: Screen) -> list[Box]:
        visible = [node for node in screen.nodes if node.visible]
        texts = list(dict.fromkeys(text for node in visible for text in _texts_of(node)))
        masked_texts = self._secrets.mask_together(texts)
        secret = {text for text, masked in zip(texts, masked_texts, strict=True) if masked != text}
        holders = [node for node in visible if node.password or not secret.isdisjoint(_texts_of(node))]
        # A wrapper holds the secret only through its child, and blanking it would hide half the page.
        wrappers = {outer for node in holders for outer in node.ancestors() if outer.own_text not in secret}
        boxes = [node.box for node in holders if node not in wrappers]
        if not screen.complete:
            boxes += _unread_areas(screen)
        return boxes


def _texts_of(node: Node) -> list[str]:
    return [text for text in (node.value, node.own_text, node.text) if text]


def _unread_areas(screen: Screen) -> list[Box]:
    """The boxes of the page or frames that could not be read. They could show a secret, so they are blanked too."""
    if not screen.nodes:
        return [Box(0, 0, 100_000, 100_000)]
    return [node.box for node in screen.nodes if node.tag == "iframe" and node.visible and not node.children]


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
    image.save(result, "PNG", compress_level=2)
    return result.getvalue()
