"""Taking one shot of the screen or of a whole element, with its masks, on any driver."""

import contextlib
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from optics.drivers.protocol import NotDelivered
from optics.drivers.web.pictures import PagePictures, ShownPart
from optics.drivers.web.tree import Handle
from optics.errors import Code, OpticsError
from optics.keywords.context import Context
from optics.locate.deadline import Deadline
from optics.locate.query import Inspection, Interaction, Query, Target
from optics.project.baselines import Variant
from optics.screen import Box, Node, Point

if TYPE_CHECKING:
    from optics.vision.shots import Shot
    from optics.vision.stitching import Tile

# Parts overlap by this much, since a browser rounds what it scrolls.
_OVERLAP = 8
_MOST_TILES = 40
_SHORTEST_WAIT_FOR_DRAWING = 2


class PictureTaker:
    variant: Variant  # Known after the first shot.

    def __init__(self, context: Context, query: Query | None, masks: Sequence[Target], timeout: float) -> None:
        self.seen = Inspection()  # The last look for the element.
        self.unfound_masks = list(masks)
        self.notes: list[str] = []  # What the last shot lacks.
        self._context = context
        self._driver = context.driver
        self._query = query
        self._masks = masks
        self._wait_for_drawing = max(timeout, _SHORTEST_WAIT_FOR_DRAWING)

    def take(self) -> "Shot | None":
        """None while the element does not show, or when the page changed meanwhile."""
        self.notes = []
        try:
            if self._query is None:
                return self._of_screen()
            self.seen = self._context.inspect(self._query)
            node = self.seen.best
            if node is None or not node.visible or node.veil:
                return None
            return self._of_element(node)
        except NotDelivered:
            return None

    def _of_screen(self) -> "Shot":
        from optics.vision.stitching import stitched

        tile = self._tile(None, None)
        return stitched([tile], Point(tile.part.width, tile.part.height))

    def _of_element(self, node: Node) -> "Shot | None":
        from optics.vision.stitching import stitched

        driver = self._driver
        if isinstance(driver, PagePictures) and isinstance(node.handle, Handle):
            self._await_drawing()
            with driver.scrolling_restored(node):
                shown = driver.bring_into_view(node)
                # An element may be drawn by another, as a hidden checkbox is by its label.
                if math.dist(shown.own_size, (node.box.width, node.box.height)) < 2:
                    tiles = self._tiles(driver, node, shown)
                    return stitched(tiles, shown.size) if tiles else None
        if not node.on_screen:
            driver.reveal(node)
        tile = self._tile(node, None)
        if not tile.part.area:
            return None
        if tile.part.area < node.box.area:
            self.notes.append("Only the part of the element that is on the screen was compared.")
        return stitched([tile], Point(node.box.width, node.box.height))

    def _tiles(self, driver: PagePictures, node: Node, shown: ShownPart) -> "list[Tile]":
        """The element's parts, row by row, as far as scrolling shows them."""
        size = shown.size
        if not shown.part.area:
            return []
        if shown.part.width >= size.x - 1 and shown.part.height >= size.y - 1:
            return [self._tile(node, shown)]
        tiles: list[Tile] = []
        corner = Point(0, 0)
        while len(tiles) < _MOST_TILES:
            shown = driver.show_part(node, corner)
            part = shown.part
            if not part.area:
                return tiles
            tiles.append(self._tile(node, shown))
            right, bottom = part.x + part.width, part.y + part.height
            if corner.x + _OVERLAP < right < size.x:
                corner = Point(right - _OVERLAP, corner.y)
            elif corner.y + _OVERLAP < bottom < size.y:
                corner = Point(0, bottom - _OVERLAP)
            else:
                if right < size.x - 1 or bottom < size.y - 1:
                    self.notes.append("The page cuts off a part of the element, which is grey in the picture.")
                return tiles
        message = f"{node} is larger than {_MOST_TILES} screens. Take pictures of its parts."
        raise OpticsError(Code.BAD_PARAMETER, message)

    def _tile(self, node: Node | None, shown: ShownPart | None) -> "Tile":
        """A screenshot. `shown` is the part of the node that is in it, by default all that lies on the screen."""
        from optics.vision.stitching import Tile, decoded

        self._await_drawing()
        origin = Point(0, 0)
        box = self._box_now(node) if node else None
        masks = self._mask_boxes()
        picture, screen, blanks = self._context.still_screenshot()
        # Read before and after the picture, since what is masked often changes its size.
        masks += self._mask_boxes()
        if not screen.width:
            raise NotDelivered("the page is being left")
        image = decoded(picture)
        density = image.width / screen.width
        part = Box(0, 0, screen.width, image.height / density)
        self.variant = Variant(self._makers(), round(part.width), round(part.height), round(density, 2))
        if box:
            whole = box.moved(shown.offset) if shown else box
            origin = Point(whole.x, whole.y)
            part = _common_part(part, shown.part.moved(origin) if shown else box)
        return Tile(image, screen.width, origin, part, [*masks, *blanks])

    def _box_now(self, node: Node) -> Box:
        now = self._context.finder.inspect(self._query).best if self._query else None
        if now is None or (isinstance(node.handle, Handle) and now.handle != node.handle):
            raise NotDelivered("it was replaced on the page")
        return now.box

    def _mask_boxes(self) -> list[Box]:
        boxes = []
        for mask in self._masks:
            query = Query(mask, Interaction.INSPECT)
            nodes = self._context.finder.inspect(query, until=lambda _: False).present
            visible = [node for node in nodes if node.visible]
            if visible:
                with contextlib.suppress(ValueError):
                    self.unfound_masks.remove(mask)
            boxes += [node.box for node in visible if node.on_screen]
        return boxes

    def _await_drawing(self) -> None:
        """Wait for fonts, images and short animations. All the waits of a step share one limit."""
        if not isinstance(self._driver, PagePictures):
            return
        deadline = Deadline(self._wait_for_drawing)
        for is_last in deadline.polls():
            unfinished = self._driver.unfinished_drawing()
            if not unfinished:
                break
            if is_last:
                self.notes.append(f"The picture was taken though {unfinished} had not finished.")
        self._wait_for_drawing = deadline.remaining

    def _makers(self) -> tuple[str, ...]:
        driver = self._driver
        system = driver.system_name if isinstance(driver, PagePictures) else driver.platform
        return driver.engine.name, driver.browser_name, system


def _common_part(one: Box, other: Box) -> Box:
    left, top = max(one.x, other.x), max(one.y, other.y)
    right = min(one.x + one.width, other.x + other.width)
    bottom = min(one.y + one.height, other.y + other.height)
    return Box(left, top, max(right - left, 0), max(bottom - top, 0))
