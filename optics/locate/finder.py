"""`Finder`: looks for an element by each of its locators in each source, and acts on it once it is ready."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from optics.drivers.protocol import Driver, NotDelivered
from optics.errors import Code, OpticsError
from optics.locate.captions import field_for
from optics.locate.deadline import Deadline
from optics.locate.not_found import ElementNotFound
from optics.locate.query import Inspection, Interaction, Lookup, Obstacle, Query, Target
from optics.locate.sources import ElementSource
from optics.locate.text_match import TextMatch, best_matches, is_visible_enough, suits, unspaced_match_warnings, worded
from optics.locator import InvalidLocator, Kind, Locator
from optics.screen import DIALOG_ROLES, Node, Screen
from optics.vision.cache import DetectorCache

T = TypeVar("T")

_NEED_A_FIELD = (Interaction.TYPE, Interaction.TOGGLE, Interaction.SELECT, Interaction.UPLOAD)
_NEED_TO_TOUCH = (Interaction.PRESS, Interaction.TOGGLE, Interaction.TYPE, Interaction.SELECT, Interaction.HOVER)
_WORK_WHEN_DISABLED = (Interaction.READ, Interaction.SCROLL, Interaction.HOVER, Interaction.INSPECT)


class Finder:
    def __init__(self, driver: Driver, sources: Sequence[ElementSource], strict: bool = False) -> None:
        self.driver = driver
        self.sources = sources
        self.strict = strict
        self.detector_cache: DetectorCache | None = None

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
            if is_last and _is_blank_value(query, lookup):
                # The element stayed blank for the whole timeout, so it is read as empty.
                lookup.obstacle = None
            if node := lookup.ready:
                try:
                    return deliver(lookup, node)
                except NotDelivered as refusal:
                    lookup = replace(lookup, obstacle=Obstacle.MOVING, detail=str(refusal))
        raise self.miss(query, lookup, deadline.seconds)

    def miss(self, query: Query, lookup: Lookup, waited: float) -> ElementNotFound:
        """The error to raise for an element that was not ready in time."""
        sources = [source.name for source in self.sources]
        return ElementNotFound(query, lookup, waited, sources, self.driver.screen())

    def look(self, query: Query) -> Lookup:
        """Look once for an action's element. Returns the first lookup that is ready, or else the nearest miss."""
        nearest = Lookup()
        doubts: list[str] = []
        for locator, screen in self.read_sources(query.target, doubts.append):
            lookup = self._look_up(query, locator, screen)
            if lookup.ready:
                return lookup
            if _nearness(lookup) > _nearness(nearest):
                nearest = lookup
        return replace(nearest, doubts=doubts)

    def inspect(self, query: Query, until: Callable[[Inspection], object] | None = None) -> Inspection:
        """Look once for a check's element. Locators are read only until `until` holds, by default a visible match."""
        is_enough = until or has_visible_best
        inspection = Inspection()
        for locator, screen in self.read_sources(query.target, inspection.doubts.append):
            if locator.is_wording:
                best = self._inspect_wording(query, locator, screen, inspection)
            else:
                best = self.candidates(query, locator, screen)
                inspection.nodes += screen.matches
                inspection.present += screen.matches
            inspection.complete &= screen.complete
            inspection.gap = inspection.gap or screen.gap
            if best and _improves_on(best[0], inspection.best):
                inspection.best = best[0]
                inspection.screen = screen
            if is_enough(inspection):
                break
        return inspection

    @property
    def _loosest_match_in_checks(self) -> TextMatch:
        return TextMatch.ANY_CASE if self.strict else TextMatch.WHOLE_WORDS

    def _inspect_wording(self, query: Query, locator: Locator, screen: Screen, inspection: Inspection) -> list[Node]:
        """Add the nodes with the locator's text to the inspection, and return the best of them."""
        matches = worded(screen.nodes, locator, self._loosest_match_in_checks)
        nodes = sorted(matches, key=matches.__getitem__)
        inspection.doubts += unspaced_match_warnings(matches, locator)
        inspection.nodes += nodes
        inspection.present += [node for node in nodes if node.visible]
        best = best_matches(matches, query.interaction)
        if best and query.interaction is Interaction.TOGGLE and not suits(best[0], query.interaction):
            return self._fields_named_by(best, query.interaction, locator)
        return best

    def read_sources(
        self, target: Target, add_doubt: Callable[[str], None] = lambda _: None
    ) -> Iterator[tuple[Locator, Screen]]:
        """Each locator with what each source returns for it, lazily and in order.

        If every locator is of a kind that this platform does not support, the first one's error is raised at the end.
        """
        attempts = self._attempts(target)
        unsupported: dict[str, OpticsError] = {}
        for locator, source in attempts:
            try:
                screen = source.read(locator)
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
            return best_matches(in_area, query.interaction)
        nodes = [node for node in screen.matches if query.area.holds(node, screen)]
        visible = [node for node in nodes if node.visible]
        return visible or nodes

    def make_ready(self, node: Node, interaction: Interaction) -> Lookup:
        """Scroll the node into reach if the interaction touches it, and say what still stands in the way."""
        try:
            if interaction in _NEED_TO_TOUCH and (node.visible or node.transparent):
                node = self._bring_into_reach(node)
        except NotDelivered as refusal:
            return Lookup(Obstacle.MOVING, node, detail=str(refusal))
        obstacle = _obstacle(node, interaction)
        if obstacle is Obstacle.COVERED:
            return Lookup(obstacle, node, detail=node.cover)
        if obstacle is Obstacle.VEILED:
            return Lookup(obstacle, node, detail=node.veil)
        return Lookup(obstacle, node)

    # These four go through the finder so that `VisualFinder` can override them for what it found in a screenshot.

    def fill(self, field: Node, text: str) -> None:
        self.driver.fill(field, text)

    def text_of(self, node: Node) -> str:
        return self.driver.text_of(node)

    def screen_around(self, node: Node) -> Screen:
        return self.driver.screen()

    def page_text(self) -> str:
        return self.driver.page_text()

    def _look_up(self, query: Query, locator: Locator, screen: Screen) -> Lookup:
        """Choose among the nodes that one locator found, and make the chosen one ready."""
        nodes = self.candidates(query, locator, screen)
        if not nodes:
            return Lookup(Obstacle.MISSING)
        if query.interaction in _NEED_A_FIELD and not suits(nodes[0], query.interaction):
            nodes = self._fields_named_by(nodes, query.interaction, locator)
        if len(nodes) > 1 and query.interaction in _NEED_TO_TOUCH:
            nodes = self._in_top_layer(nodes, query.interaction)
        if query.index >= len(nodes):
            detail = f"index {query.index} is past its {len(nodes)} matches, which count from 0"
            return Lookup(Obstacle.MISSING, detail=detail)
        lookup = self.make_ready(nodes[query.index], query.interaction)
        match_count = 1 if _lead_to_one_page(nodes) else len(nodes)
        return replace(lookup, locator=locator, screen=screen, match_count=match_count)

    def _fields_named_by(self, captions: list[Node], interaction: Interaction, locator: Locator) -> list[Node]:
        """The fields that belong to the captions, or the captions themselves when they have none."""
        # What a selector finds, and any control, can be pressed as it is. Only typing needs the field itself.
        if interaction is not Interaction.TYPE and (captions[0].is_control or not locator.is_wording):
            return captions
        screen = self.driver.screen()
        fields = []
        for caption in captions:
            if not caption.visible:
                continue
            if on_whole_screen := screen.twin(caption):
                field = field_for(on_whole_screen, screen, interaction)
                if field:
                    fields.append(field)
        return list(dict.fromkeys(fields)) or captions

    def _in_top_layer(self, nodes: list[Node], interaction: Interaction) -> list[Node]:
        """Only the nodes in a dialog or overlay, if that blocks the rest: "Delete" then means the dialog's Delete."""
        behind = [node for node in nodes if not _dialog_around(node) and not node.floating]
        above = [node for node in nodes if node not in behind and not node.cover]
        if above and behind and self._blocks(above, behind, interaction):
            return above
        return nodes

    def _blocks(self, above: list[Node], behind: list[Node], interaction: Interaction) -> bool:
        """Whether the layer with the nodes `above` keeps a person from all the nodes `behind`."""
        if any(map(_is_in_modal_dialog, above)):
            return True
        if self.make_ready(behind[0], interaction).obstacle is not Obstacle.COVERED:
            return False
        return all(node.cover or not node.on_screen for node in behind)

    def _bring_into_reach(self, node: Node) -> Node:
        if node.aimed and node.on_screen and not node.cover and not node.frame:
            return node
        node = self.driver.reveal(node)
        if node.transparent and self.driver.platform == "browser":
            self.driver.hover(node)
            node = self.driver.reveal(node)
        return node


def has_visible_best(inspection: Inspection) -> bool:
    return inspection.best is not None and inspection.best.visible


def _improves_on(node: Node, best: Node | None) -> bool:
    """Whether a later locator's node replaces the best so far. Only a visible one replaces a hidden one."""
    return best is None or (node.visible and not best.visible)


def _is_blank_value(query: Query, lookup: Lookup) -> bool:
    return query.interaction is Interaction.READ and lookup.node is not None and lookup.node.blank


def _skip_or_raise(locator: Locator, error: OpticsError, target: Target, add_doubt: Callable[[str], None]) -> None:
    """Raise the error, unless the locator is for another platform or will also be tried as text."""
    if isinstance(error, InvalidLocator) and locator.as_text() in target.locators_to_try:
        if locator.is_surely_selector:
            language = "XPath" if locator.kind is Kind.XPATH else "CSS"
            add_doubt(f"'{locator}' is not valid {language}, so it was looked for as text.")
    elif error.code is not Code.NOT_ON_THIS_PLATFORM:
        raise error


def _dialog_around(node: Node) -> Node | None:
    return next((outer for outer in node.ancestors() if outer.role in DIALOG_ROLES), None)


def _is_in_modal_dialog(node: Node) -> bool:
    dialog = _dialog_around(node)
    return dialog is not None and dialog.attributes.get("aria-modal") == "true"


def _obstacle(node: Node, interaction: Interaction) -> Obstacle | None:
    """What keeps the node from being used for this interaction, if anything does."""
    if interaction is Interaction.TYPE and not node.editable:
        return Obstacle.NOT_A_FIELD if node.visible else Obstacle.MISSING
    if not is_visible_enough(node, interaction):
        return Obstacle.HIDDEN
    if not node.enabled and interaction not in _WORK_WHEN_DISABLED:
        return Obstacle.DISABLED
    if interaction is Interaction.READ and node.veil:
        return Obstacle.VEILED
    if interaction in _NEED_TO_TOUCH:
        return _obstacle_to_touch(node, interaction)
    return None


def _obstacle_to_touch(node: Node, interaction: Interaction) -> Obstacle | None:
    if interaction is Interaction.TYPE and node.read_only:
        return Obstacle.READ_ONLY
    if node.moving:
        return Obstacle.MOVING
    if node.cover:
        return Obstacle.COVERED
    return None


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
