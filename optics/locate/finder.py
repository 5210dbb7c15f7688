"""`Finder`: looks for an element by each of its locators in each source, and acts on it once it is ready."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeVar

from optics.drivers.protocol import Driver, NotDelivered
from optics.errors import Code, OpticsError
from optics.locate.captions import fields_named_by
from optics.locate.deadline import Deadline
from optics.locate.dialogs import dialog_around, dialog_first
from optics.locate.drawn_values import shown_value
from optics.locate.filled_form import FilledForm
from optics.locate.inspecting import add_reading, add_selected, add_worded
from optics.locate.not_found import ElementNotFound
from optics.locate.query import Inspection, Interaction, Lookup, Obstacle, Query, Target
from optics.locate.readiness import NEED_TO_TOUCH, readiness_of
from optics.locate.scopes import Scope, ScopeReader, scope_of
from optics.locate.segmented_fields import fill_segments, is_segmented
from optics.locate.sliders import is_set_by_keys, set_slider
from optics.locate.sources import ElementSource, TreeSource
from optics.locate.text_match import TextMatch, best_matches, worded
from optics.locator import PLACE_KINDS, InvalidLocator, Kind, Locator
from optics.matching.drawn import opens_calendar
from optics.screen import Node, Screen
from optics.vision.cache import DetectorCache

T = TypeVar("T")


class Finder:
    def __init__(self, driver: Driver, sources: Sequence[ElementSource], strict: bool = False) -> None:
        self.driver = driver
        self.sources = sources
        self.strict = strict
        self.detector_cache: DetectorCache | None = None
        self._filled_form = FilledForm()

    def act(
        self,
        query: Query,
        deliver: Callable[[Lookup, Node], T],
        timeout: float | None = None,
        look: Callable[[Query], Lookup] | None = None,
    ) -> T:
        """Poll until the element is ready, then call `deliver`. Only an action that did not arrive is tried again."""
        if timeout is None:
            timeout = self.driver.element_timeout
        look = look or self.look
        deadline = Deadline(timeout)
        lookup = Lookup()
        for is_last in deadline.polls():
            lookup = look(query)
            if lookup.obstacle is Obstacle.COVERED and self._filled_form.close_popup(self.driver):
                lookup = look(query)
            if is_last and _is_blank_value(query, lookup):
                # The element stayed blank for the whole timeout, so it is read as empty.
                lookup.obstacle = None
            if node := lookup.ready:
                try:
                    result = deliver(lookup, node)
                    self.note_action(node, query.interaction)
                    return result
                except NotDelivered as refusal:
                    lookup = replace(lookup, obstacle=Obstacle.MOVING, detail=str(refusal))
        raise self.miss(query, lookup, deadline.seconds)

    def note_action(self, node: Node, interaction: Interaction) -> None:
        self._filled_form.note(node, interaction)

    def miss(self, query: Query, lookup: Lookup, waited: float) -> ElementNotFound:
        """The error to raise for an element that was not ready in time."""
        sources = [source.name for source in self.sources]
        return ElementNotFound(query, lookup, waited, sources, self.driver.screen())

    def look(self, query: Query) -> Lookup:
        """Look once for an action's element. Returns the first lookup that is ready, or else the nearest miss."""
        nearest = Lookup()
        doubts: list[str] = []
        for locator, screen in self.read_sources(query, doubts.append):
            lookup = self._look_up(query, locator, screen)
            if nearest.obstacle is Obstacle.AMBIGUOUS and lookup.match_count > 1:
                continue
            if lookup.ready:
                return lookup
            if _nearness(lookup) > _nearness(nearest):
                nearest = lookup
        return replace(nearest, doubts=doubts)

    def inspect(self, query: Query, until: Callable[[Inspection], object] | None = None) -> Inspection:
        """Look once for a check's element. Locators are read only until `until` holds, by default a visible match."""
        is_enough = until or has_visible_best
        inspection = Inspection()
        for locator, screen in self.read_sources(query, inspection.doubts.append):
            if locator.is_wording:
                best = add_worded(inspection, query, locator, screen, self._loosest_match_in_checks)
                best = fields_named_by(best, query, locator, self.driver.screen, scope_of(screen).holds)
            else:
                best = add_selected(inspection, self.candidates(query, locator, screen), screen)
            add_reading(inspection, best, screen)
            if is_enough(inspection):
                break
        return inspection

    def scope_for(self, parts: Sequence[Locator], whole: Screen | None = None) -> Scope:
        """What these parts of a locator find, on a whole screen that has just been read or on a new one."""
        read_whole = self.driver.screen if whole is None else lambda: whole
        return ScopeReader(TreeSource("", self.driver).read, read_whole, strict=self.strict).resolve(parts)

    @property
    def _loosest_match_in_checks(self) -> TextMatch:
        return TextMatch.ANY_CASE if self.strict else TextMatch.WHOLE_WORDS

    def read_sources(
        self, query: Query, add_doubt: Callable[[str], None] = lambda _: None, whole: Screen | None = None
    ) -> Iterator[tuple[Locator, Screen]]:
        """Each locator with what each source returns for it, lazily and in order.

        If every locator is of a kind that this platform does not support, the first one's error is raised at the end.
        `whole` saves a scope from reading the whole screen again.
        """
        target = query.target
        read_whole = cache(self.driver.screen) if whole is None else lambda: whole
        attempts = self._attempts(target)
        unsupported: dict[str, OpticsError] = {}
        for locator, source in attempts:
            try:
                screen = self._read(source, locator, query.interaction, read_whole)
            except OpticsError as error:
                _skip_or_raise(locator, error, target, add_doubt)
                if error.code is Code.NOT_ON_THIS_PLATFORM and (locator.is_surely_selector or locator.is_wording):
                    unsupported[locator.written] = error
                continue
            if locator.written in unsupported and worded(screen.nodes, locator, TextMatch.WHOLE_WORDS):
                # It only looked like a selector, and the screen shows it as text.
                del unsupported[locator.written]
            yield locator, screen
        if unsupported.keys() == {locator.written for locator, _ in attempts}:
            raise next(iter(unsupported.values()))

    def _read(
        self, source: ElementSource, locator: Locator, interaction: Interaction, read_whole: Callable[[], Screen]
    ) -> Screen:
        if not locator.is_scoped:
            return source.read(locator)
        screen = ScopeReader(source.read, read_whole, strict=self.strict).read(locator, interaction)
        if locator.kind in PLACE_KINDS and interaction not in NEED_TO_TOUCH:
            self.driver.add_details(screen.matches)
        return screen

    def _attempts(self, target: Target) -> list[tuple[Locator, ElementSource]]:
        """Each locator with each source that handles it. Raises when there is no such pair."""
        attempts = []
        for locator in target.locators_to_try:
            attempts += [(locator, source) for source in self.sources if source.handles(locator)]
        if not attempts:
            raise _no_source_error(target.locators[0])
        return attempts

    def candidates(self, query: Query, locator: Locator, screen: Screen) -> list[Node]:
        """The visible nodes that match the locator equally well, or else the hidden ones."""
        if locator.is_wording:
            matches = worded(screen.nodes, locator, TextMatch.ANY_CASE)
            in_area = {node: match for node, match in matches.items() if query.area.holds(node, screen)}
            if query.interaction is Interaction.PRESS and not query.index:
                in_area = self._filled_form.submit_first(in_area)
            return best_matches(in_area, query.interaction)
        nodes = [node for node in screen.matches if query.area.holds(node, screen)]
        visible = [node for node in nodes if node.visible]
        return visible or nodes

    def make_ready(self, node: Node, interaction: Interaction) -> Lookup:
        """Scroll the node into reach if the interaction touches it, and say what still stands in the way."""
        return readiness_of(node, interaction, self.driver)

    # These four go through the finder so that `VisualFinder` can override them for what it found in a screenshot.

    def fill(self, field: Node, text: str) -> None:
        if is_set_by_keys(field):
            set_slider(self.driver, field, text)
        elif is_segmented(field):
            fill_segments(self.driver, field, text)
        else:
            if opens_calendar(field):
                # A day that comes up under the pointer may put its own date in the field.
                self.driver.hover(field)
            self.driver.fill(field, text)
        self._filled_form.note(field, Interaction.TYPE)

    def text_of(self, node: Node) -> str:
        return shown_value(self.driver, node)

    def screen_around(self, node: Node) -> Screen:
        return self.driver.screen()

    def page_text(self) -> str:
        return self.driver.page_text()

    def _look_up(self, query: Query, locator: Locator, screen: Screen) -> Lookup:
        """Choose among the nodes that one locator found, and make the chosen one ready."""
        scope = scope_of(screen)
        if scope.ambiguity:
            return Lookup(Obstacle.AMBIGUOUS, locator=locator, detail=scope.ambiguity)
        nodes = self.candidates(query, locator, screen)
        if not nodes:
            return Lookup(Obstacle.MISSING, detail=scope.missing)
        nodes = fields_named_by(nodes, query, locator, self.driver.screen, scope.holds)
        if len(nodes) > 1 and query.interaction in NEED_TO_TOUCH:
            nodes = self._in_top_layer(nodes, query.interaction)
        elif query.interaction is Interaction.READ and not query.index:
            nodes = dialog_first(nodes, screen)
        if query.index >= len(nodes):
            detail = f"index {query.index} is past its {len(nodes)} matches, which count from 0"
            return Lookup(Obstacle.MISSING, detail=detail)
        lookup = self.make_ready(nodes[query.index], query.interaction)
        match_count = 1 if _lead_to_one_page(nodes) else len(nodes)
        lookup.partial_scopes = list(scope.partial_matches)
        return replace(lookup, locator=locator, screen=screen, match_count=match_count)

    def _in_top_layer(self, nodes: list[Node], interaction: Interaction) -> list[Node]:
        """Only the nodes in a dialog or overlay, if that blocks the rest: "Delete" then means the dialog's Delete."""
        behind = [node for node in nodes if not dialog_around(node) and not node.floating]
        above = [node for node in nodes if node not in behind and not node.cover]
        if above and behind and self._blocks(above, behind, interaction):
            return above
        # Of two dialogs, the one on top has the matches that are not covered.
        if above and not behind and any(map(dialog_around, above)):
            return above
        return nodes

    def _blocks(self, above: list[Node], behind: list[Node], interaction: Interaction) -> bool:
        """Whether the layer with the nodes `above` keeps a person from all the nodes `behind`."""
        dialogs = filter(None, map(dialog_around, above))
        if any(dialog.attributes.get("aria-modal") == "true" for dialog in dialogs):
            return True
        # The page behind a dialog may be made inert in place of being covered.
        if any(map(dialog_around, above)) and not any(node.enabled for node in behind):
            return True
        if self.make_ready(behind[0], interaction).obstacle is not Obstacle.COVERED:
            return False
        return all(node.cover or not node.on_screen for node in behind)


def has_visible_best(inspection: Inspection) -> bool:
    return inspection.best is not None and inspection.best.visible


def _is_blank_value(query: Query, lookup: Lookup) -> bool:
    return query.interaction is Interaction.READ and lookup.node is not None and lookup.node.blank


def _skip_or_raise(locator: Locator, error: OpticsError, target: Target, add_doubt: Callable[[str], None]) -> None:
    """Raise the error, unless the locator is for another platform or will also be tried as text."""
    as_text = locator.ending_in_text() if locator.parts else locator.as_text()
    has_other_reading = as_text != locator and as_text in target.locators_to_try
    if isinstance(error, InvalidLocator) and (has_other_reading or locator.unchained()):
        if has_other_reading and locator.last.is_surely_selector:
            language = "XPath" if locator.kind is Kind.XPATH else "CSS"
            add_doubt(f"'{locator}' is not valid {language}, so it was looked for as text.")
    elif error.code is not Code.NOT_ON_THIS_PLATFORM:
        raise error


def _nearness(lookup: Lookup) -> tuple[bool, bool, bool]:
    """A sort key for how near a failed lookup came. The nearest is the one to report."""
    found_visible_node = lookup.node is not None and lookup.node.visible
    return lookup.is_blocked, found_visible_node, bool(lookup.detail)


def _no_source_error(locator: Locator) -> OpticsError:
    hint = ""
    if locator.kind is Kind.IMAGE:
        fix = "a screenshot source under elements_sources and templatematch under image_detection"
        hint = f" For text on the page, write text={locator}."
    elif locator.kind is Kind.OCR_TEXT:
        fix = "a screenshot source under elements_sources and rapidocr under text_detection"
    else:
        fix = "the driver's find_element or page_source under elements_sources"
    return OpticsError(Code.MISSING, f"no enabled source can look for '{locator}'. Enable {fix}.{hint}")


def _lead_to_one_page(nodes: list[Node]) -> bool:
    """Whether all are links to one page, as in a menu and a breadcrumb, so that it does not matter which is used."""
    addresses = {node.attributes.get("href", "") for node in nodes}
    return len(addresses) == 1 and addresses.pop().startswith(("/", "http://", "https://"))
