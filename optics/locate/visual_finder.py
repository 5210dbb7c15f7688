"""A finder that also looks at the screenshot. Sight adds what the tree lacks, and never overrules it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TypeVar

from optics.drivers.protocol import Driver
from optics.errors import Code, OpticsError
from optics.locate import visual_fields
from optics.locate.crosscheck import elements_behind, says_otherwise
from optics.locate.finder import Finder
from optics.locate.not_found import ElementNotFound, closest
from optics.locate.query import Inspection, Interaction, Lookup, Obstacle, Query, Target
from optics.locate.screenshot_source import Detection, ScreenshotSource, mark_of
from optics.locate.sources import ElementSource
from optics.locate.text_match import TextMatch, worded
from optics.locator import Kind, Locator
from optics.screen import Node, Screen
from optics.vision.detectors import Word

T = TypeVar("T")


class VisualFinder(Finder):
    """`sources` are those of the tree, and may be none."""

    def __init__(
        self, driver: Driver, sources: Sequence[ElementSource], strict: bool, sight: ScreenshotSource, sight_first: bool
    ) -> None:
        super().__init__(driver, sources, strict)
        self._sight_source, self._sight_first = sight, sight_first

    def look(self, query: Query) -> Lookup:
        # A look in the tree scrolls to what it finds, so sight takes its earlier turn before that.
        if (ahead := self._values_ahead_of_tree(query.target)) and not self._tree_objects(query):
            lookup = self._look_by_sight(query, ahead, Lookup())
            if lookup.ready:
                return lookup
        by_tree = self._ask_tree(query.target, partial(super().look, query)) or Lookup()
        if by_tree.is_blocked:
            return by_tree
        return self._look_by_sight(query, self._values_left_to_sight(query.target, by_tree), by_tree)

    def inspect(self, query: Query, until: Callable[[Inspection], object] | None = None) -> Inspection:
        seen = self._ask_tree(query.target, partial(super().inspect, query, until)) or Inspection()
        is_met = until or (lambda seen: seen.best and seen.best.visible)
        if is_met(seen):
            return seen
        tree = cache(self.driver.screen)
        loosest = TextMatch.ANY_CASE if self.strict else TextMatch.WHOLE_WORDS
        for locator, screen in self._seen(_values_for_sight(query.target)):
            nodes = self._matches(locator, screen, loosest, tree)
            if not nodes and locator.is_wording:
                nodes = self._matches(locator, self._in_pairs(screen), loosest, tree)
            seen.nodes += nodes
            seen.present += nodes
            if nodes and not (seen.best and seen.best.visible):
                seen.best = nodes[0]
            if is_met(seen):
                break
        return seen

    def make_ready(self, node: Node, interaction: Interaction) -> Lookup:
        return (
            self._ready_by_sight(node, interaction, self.driver.screen)
            if node.by_sight
            else super().make_ready(node, interaction)
        )

    def miss(self, query: Query, lookup: Lookup, waited: float) -> ElementNotFound:
        sight = self._sight_source
        tree = self.driver.screen() if self.sources else Screen()
        names = [source.name for source in self.sources]
        if not any(map(sight.handles, query.target.locators)):
            return ElementNotFound(query, lookup, waited, names, tree)
        names.insert(0 if self._sight_first else len(names), sight.name)
        miss = ElementNotFound(query, lookup, waited, names, tree)
        if not lookup.is_blocked and any(locator.is_wording for locator in query.target.locators):
            labels = next(sight.labels(sight.view()), Screen())
            miss.evidence.closest += map(str, closest(replace(query, interaction=Interaction.READ), labels))
        return miss

    def fill(self, field: Node, text: str) -> None:
        if field.by_sight:
            visual_fields.fill(field, text, self.driver, self._sight_source)
        else:
            super().fill(field, text)

    def text_of(self, node: Node) -> str:
        if not node.by_sight:
            return super().text_of(node)
        if not self._sight_source.reads_text:
            raise OpticsError(Code.MISSING, f"the text in {node} cannot be read. Enable rapidocr under text_detection.")
        return node.text or visual_fields.text_within(mark_of(node).pixels, mark_of(node).view)

    def screen_around(self, node: Node) -> Screen:
        if not (node.by_sight and self._sight_source.reads_text):
            return super().screen_around(node)
        return next(self._sight_source.labels(self._sight_source.view()), Screen())

    def page_text(self) -> str:
        sight = self._sight_source
        if not sight.reads_text:
            return super().page_text()
        seen = [label.text for labels in sight.view().readings() for label in labels]
        return " ".join([super().page_text(), *seen] if self.sources else seen)

    def _ask_tree(self, target: Target, question: Callable[[], T]) -> T | None:
        """None when the tree has no way to look for any of the values, and sight has."""
        try:
            return question()
        except OpticsError as error:
            if error.code not in (Code.MISSING, Code.NOT_ON_THIS_PLATFORM):
                raise
            if any(map(self._sight_source.handles, _values_for_sight(target))):
                return None
            if refusal := next(filter(None, map(self._sight_source.refusal, target.locators)), None):
                raise refusal from error
            raise

    def _values_ahead_of_tree(self, target: Target) -> Sequence[Locator]:
        for place, locator in enumerate(target.locators):
            if any(source.handles(locator) for source in self.sources):
                return target.locators[: place + self._sight_first]
        return ()

    def _tree_objects(self, query: Query) -> bool:
        node = (self._ask_tree(query.target, partial(super().inspect, query)) or Inspection()).best
        return node is not None and bool(node.cover or not node.visible or not node.enabled)

    def _look_by_sight(self, query: Query, locators: Sequence[Locator], nearest: Lookup) -> Lookup:
        tree = cache(self.driver.screen)
        for locator, screen in self._seen(locators):
            lookup = self._aim(query, locator, screen, tree)
            if lookup.ready or lookup.is_blocked:
                return lookup
            if not nearest.node and (lookup.node or lookup.detail):
                nearest = lookup
        return nearest

    def _values_left_to_sight(self, target: Target, by_tree: Lookup) -> Sequence[Locator]:
        if by_tree.ready and by_tree.locator:
            place = [locator.written for locator in target.locators].index(by_tree.locator.written)
            return target.locators[: place + self._sight_first]
        # A caption whose field has gone is no better for being seen.
        return [locator for locator in _values_for_sight(target) if not (by_tree.node and locator.kind is Kind.TEXT)]

    def _seen(self, locators: Sequence[Locator]) -> Iterator[tuple[Locator, Screen]]:
        view = cache(self._sight_source.view)
        for locator in filter(self._sight_source.handles, locators):
            for screen in self._sight_source.screens(locator, view()):
                yield locator, screen

    def _matches(self, locator: Locator, screen: Screen, loosest: TextMatch, tree: Callable[[], Screen]) -> list[Node]:
        """The best fitting first, and otherwise in reading order."""
        if not locator.is_wording:
            return screen.matches
        fits = worded(screen.nodes, locator, loosest)
        nodes = sorted(fits, key=fits.__getitem__)
        if not self.sources:
            return nodes
        return [node for node in nodes if not says_otherwise(elements_behind(node, tree()), locator, loosest)]

    def _in_pairs(self, screen: Screen) -> Screen:
        from optics.vision.labels import pairs_on_a_line

        marks = list(map(mark_of, screen.nodes))
        pairs = pairs_on_a_line([Word(mark.what, mark.pixels) for mark in marks])
        return replace(
            screen, nodes=[self._sight_source.label(Detection(*pair, marks[0].view), screen) for pair in pairs]
        )

    def _aim(self, query: Query, locator: Locator, screen: Screen, tree: Callable[[], Screen]) -> Lookup:
        matches = replace(screen, nodes=self._matches(locator, screen, TextMatch.ANY_CASE, tree))
        nodes = self.candidates(query, locator, matches)
        if query.index >= len(nodes):
            return Lookup(detail=f"index {query.index} is past the {len(nodes)} that were seen" if nodes else "")
        node = nodes[query.index]
        lookup = self._ready_by_sight(node, query.interaction, tree)
        if query.interaction is Interaction.TYPE and lookup.ready is node:
            field = visual_fields.field_for(node, screen, self._sight_source)
            lookup = Lookup(None, field) if field else Lookup(Obstacle.NOT_A_FIELD, node)
        return replace(lookup, locator=locator, screen=screen, equals=len(nodes))

    def _ready_by_sight(self, node: Node, interaction: Interaction, tree: Callable[[], Screen]) -> Lookup:
        from optics.vision.edges import look_the_same

        if self.sources and (behind := elements_behind(node, tree())):
            by_tree = super().make_ready(behind[-1].control() or behind[-1], interaction)
            if by_tree.is_blocked:
                return by_tree
        # Reading takes a while, and the screen may have moved on. What is always astir counts once it has stayed put.
        mark = mark_of(node)
        is_still = look_the_same(mark.view.picture, self._sight_source.view().picture, mark.pixels)
        mark.stirs = 0 if is_still else mark.stirs + 1
        return Lookup(Obstacle.MOVING if mark.stirs == 1 else None, node)


def _values_for_sight(target: Target) -> list[Locator]:
    """Reading a screenshot is slow, so what is surely a selector is not also looked for as text."""
    return [locator for locator in target.readings if locator in target.locators or not locator.is_surely_selector]
