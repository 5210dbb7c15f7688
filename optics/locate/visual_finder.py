"""`VisualFinder`: also searches the screenshot for what the element tree lacks. In a conflict, the tree wins."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TypeVar

from optics.drivers.protocol import Driver
from optics.errors import Code, OpticsError
from optics.locate import visual_fields
from optics.locate.crosscheck import elements_behind, tree_contradicts
from optics.locate.finder import Finder, has_visible_best
from optics.locate.not_found import ElementNotFound, closest
from optics.locate.query import Inspection, Interaction, Lookup, Obstacle, Query, Target
from optics.locate.screenshot_source import Detection, ScreenshotSource, detection_of
from optics.locate.sources import ElementSource
from optics.locate.text_match import TextMatch, worded
from optics.locator import Kind, Locator
from optics.screen import Node, Screen
from optics.vision.detectors import Word

T = TypeVar("T")


class VisualFinder(Finder):
    """`sources` are those that read the tree, and may be empty."""

    def __init__(
        self,
        driver: Driver,
        sources: Sequence[ElementSource],
        strict: bool,
        screenshot_source: ScreenshotSource,
        screenshot_first: bool,
    ) -> None:
        super().__init__(driver, sources, strict)
        self._screenshots = screenshot_source
        self._screenshot_first = screenshot_first

    def look(self, query: Query) -> Lookup:
        # A tree lookup scrolls the page, so first try the screenshot with the locators that rank above the tree's.
        before_tree = self._locators_before_tree(query.target)
        if before_tree and not self._is_blocked_in_tree(query):
            lookup = self._look_in_screenshot(query, before_tree, Lookup())
            if lookup.ready:
                return lookup
        by_tree = self._ask_tree(query.target, partial(super().look, query)) or Lookup()
        if by_tree.is_blocked:
            return by_tree
        return self._look_in_screenshot(query, self._locators_after_tree(query.target, by_tree), by_tree)

    def inspect(self, query: Query, until: Callable[[Inspection], object] | None = None) -> Inspection:
        inspection = self._ask_tree(query.target, partial(super().inspect, query, until)) or Inspection()
        inspection.has_searched |= not any(locator.is_scoped for locator in query.target.locators)
        is_enough = until or has_visible_best
        if is_enough(inspection):
            return inspection
        read_tree = cache(self.driver.screen)
        loosest = self._loosest_match_in_checks
        for locator, screen in self._read_screenshot(_locators_for_screenshot(query.target)):
            nodes = self._matches(locator, screen, loosest, read_tree)
            if not nodes and locator.is_wording:
                nodes = self._matches(locator, self._with_labels_in_pairs(screen), loosest, read_tree)
            inspection.nodes += nodes
            inspection.present += nodes
            inspection.every = inspection.every or nodes
            if nodes and not has_visible_best(inspection):
                inspection.best = nodes[0]
            if is_enough(inspection):
                break
        return inspection

    def make_ready(self, node: Node, interaction: Interaction) -> Lookup:
        if node.by_sight:
            return self._make_detected_ready(node, interaction, self.driver.screen)
        return super().make_ready(node, interaction)

    def miss(self, query: Query, lookup: Lookup, waited: float) -> ElementNotFound:
        tree = self.driver.screen() if self.sources else Screen()
        names = [source.name for source in self.sources]
        if not any(map(self._screenshots.handles, query.target.locators)):
            return ElementNotFound(query, lookup, waited, names, tree)
        if self._screenshot_first:
            names.insert(0, self._screenshots.name)
        else:
            names.append(self._screenshots.name)
        error = ElementNotFound(query, lookup, waited, names, tree)
        if not lookup.is_blocked and any(locator.is_wording for locator in query.target.locators):
            any_text = replace(query, interaction=Interaction.READ)
            error.evidence.closest += map(str, closest(any_text, self._screen_of_labels()))
        return error

    def fill(self, field: Node, text: str) -> None:
        if field.by_sight:
            visual_fields.fill(field, text, self.driver, self._screenshots)
        else:
            super().fill(field, text)

    def text_of(self, node: Node) -> str:
        if not node.by_sight:
            return super().text_of(node)
        if not self._screenshots.reads_text:
            raise OpticsError(Code.MISSING, f"the text in {node} cannot be read. Enable rapidocr under text_detection.")
        if node.text:
            return node.text
        detection = detection_of(node)
        return visual_fields.text_within(detection.pixels, detection.screenshot)

    def screen_around(self, node: Node) -> Screen:
        if node.by_sight and self._screenshots.reads_text:
            return self._screen_of_labels()
        return super().screen_around(node)

    def page_text(self) -> str:
        if not self._screenshots.reads_text:
            return super().page_text()
        texts = []
        for labels in self._screenshots.take_screenshot().readings():
            texts += [label.text for label in labels]
        if self.sources:
            texts.insert(0, super().page_text())
        return " ".join(texts)

    def _screen_of_labels(self) -> Screen:
        """What the first text detector reads in a new screenshot."""
        screenshot = self._screenshots.take_screenshot()
        return next(self._screenshots.label_screens(screenshot), Screen())

    def _ask_tree(self, target: Target, search_tree: Callable[[], T]) -> T | None:
        """The result of `search_tree`, or None when only the screenshot can be searched for the target's locators."""
        try:
            return search_tree()
        except OpticsError as error:
            if error.code not in (Code.MISSING, Code.NOT_ON_THIS_PLATFORM):
                raise
            if any(map(self._screenshots.handles, _locators_for_screenshot(target))):
                return None
            for locator in target.locators:
                if setup_error := self._screenshots.setup_error(locator):
                    raise setup_error from error
            raise

    def _locators_before_tree(self, target: Target) -> Sequence[Locator]:
        """The locators to try in the screenshot before the tree gets its first one."""
        for place, locator in enumerate(target.locators):
            if any(source.handles(locator) for source in self.sources):
                return self._locators_outranking(target, place)
        return ()

    def _locators_after_tree(self, target: Target, by_tree: Lookup) -> Sequence[Locator]:
        """The locators to try in the screenshot once the tree has answered."""
        if by_tree.ready and by_tree.locator:
            place = [locator.written for locator in target.locators].index(by_tree.locator.written)
            return self._locators_outranking(target, place)
        locators = _locators_for_screenshot(target)
        if by_tree.node:
            # The tree found a caption whose field has gone, and the screenshot would only find that caption again.
            return [locator for locator in locators if locator.kind is not Kind.TEXT]
        return locators

    def _locators_outranking(self, target: Target, place: int) -> Sequence[Locator]:
        """The locators whose match in the screenshot wins over a match in the tree by the locator at `place`."""
        if self._screenshot_first:
            return target.locators[: place + 1]
        return target.locators[:place]

    def _is_blocked_in_tree(self, query: Query) -> bool:
        """Whether the tree has the element, and says that it is covered, hidden or disabled."""
        inspection = self._ask_tree(query.target, partial(super().inspect, query))
        if inspection is None or inspection.best is None:
            return False
        node = inspection.best
        return bool(node.cover) or not node.visible or not node.enabled

    def _look_in_screenshot(self, query: Query, locators: Sequence[Locator], nearest: Lookup) -> Lookup:
        """The first lookup that is ready or blocked, or else the nearest miss, starting from `nearest`."""
        read_tree = cache(self.driver.screen)
        for locator, screen in self._read_screenshot(locators):
            lookup = self._look_up_detected(query, locator, screen, read_tree)
            if lookup.ready or lookup.is_blocked:
                return lookup
            if not nearest.node and (lookup.node or lookup.detail):
                nearest = lookup
        return nearest

    def _read_screenshot(self, locators: Sequence[Locator]) -> Iterator[tuple[Locator, Screen]]:
        """Each locator with each detector's screen, lazily. At most one screenshot is taken for them all."""
        screenshot = cache(self._screenshots.take_screenshot)
        for locator in filter(self._screenshots.handles, locators):
            for screen in self._screenshots.screens(locator, screenshot()):
                yield locator, screen

    def _matches(
        self, locator: Locator, screen: Screen, loosest: TextMatch, read_tree: Callable[[], Screen]
    ) -> list[Node]:
        """The detected nodes that match and that the tree does not contradict: closest first, then in reading order."""
        if not locator.is_wording:
            return screen.matches
        matches = worded(screen.nodes, locator, loosest)
        nodes = sorted(matches, key=matches.__getitem__)
        if not self.sources:
            return nodes
        return [node for node in nodes if not tree_contradicts(elements_behind(node, read_tree()), locator, loosest)]

    def _with_labels_in_pairs(self, screen: Screen) -> Screen:
        """A screen on which each two neighbouring labels are one node, so that `Total` and `$5` match `Total $5`."""
        from optics.vision.labels import pairs_on_a_line

        detections = [detection_of(node) for node in screen.nodes]
        labels = [Word(detection.name, detection.pixels) for detection in detections]
        nodes = []
        for pair in pairs_on_a_line(labels):
            joined = Detection(pair.text, pair.box, detections[0].screenshot)
            nodes.append(self._screenshots.label_node(joined, screen))
        return replace(screen, nodes=nodes)

    def _look_up_detected(
        self, query: Query, locator: Locator, screen: Screen, read_tree: Callable[[], Screen]
    ) -> Lookup:
        """Choose among the nodes that one detector found for one locator, and check that the chosen one is ready."""
        matches = self._matches(locator, screen, TextMatch.ANY_CASE, read_tree)
        nodes = self.candidates(query, locator, replace(screen, nodes=matches))
        if not nodes:
            return Lookup()
        if query.index >= len(nodes):
            return Lookup(detail=f"index {query.index} is past the {len(nodes)} that were seen")
        node = nodes[query.index]
        lookup = self._make_detected_ready(node, query.interaction, read_tree)
        if query.interaction is Interaction.TYPE and lookup.ready is node:
            if field := visual_fields.field_for(node, screen, self._screenshots):
                lookup = Lookup(obstacle=None, node=field)
            else:
                lookup = Lookup(Obstacle.NOT_A_FIELD, node)
        return replace(lookup, locator=locator, screen=screen, match_count=len(nodes))

    def _make_detected_ready(self, node: Node, interaction: Interaction, read_tree: Callable[[], Screen]) -> Lookup:
        """Check that the element behind a detected node is not blocked, and that its pixels have not changed."""
        from optics.vision.edges import look_the_same

        behind = elements_behind(node, read_tree()) if self.sources else []
        if behind:
            innermost = behind[-1]
            by_tree = super().make_ready(innermost.control() or innermost, interaction)
            if by_tree.is_blocked:
                return by_tree
        # Reading a screenshot takes a while, and the screen may have changed meanwhile.
        detection = detection_of(node)
        if look_the_same(detection.screenshot.picture, self._screenshots.take_screenshot().picture, detection.pixels):
            detection.changes_in_a_row = 0
        else:
            detection.changes_in_a_row += 1
        # Only the first change counts, so that an animated element is accepted once it is found twice in one place.
        if detection.changes_in_a_row == 1:
            return Lookup(Obstacle.MOVING, node)
        return Lookup(obstacle=None, node=node)


def _locators_for_screenshot(target: Target) -> list[Locator]:
    """The locators to try in a screenshot. That is slow, so an obvious selector is not also tried as text."""
    return [
        locator for locator in target.locators_to_try if locator in target.locators or not locator.is_surely_selector
    ]
