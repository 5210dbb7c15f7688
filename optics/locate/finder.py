"""Finding an element through all its values and sources, and acting on it once it is ready."""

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
from optics.locate.text_match import TextMatch, best_worded, suits, unspaced_doubts, worded
from optics.locator import InvalidLocator, Kind, Locator
from optics.screen import DIALOG_ROLES, Node, Screen
from optics.vision.cache import DetectorCache

T = TypeVar("T")

_FIELD_NEEDS = (Interaction.TYPE, Interaction.TOGGLE, Interaction.SELECT, Interaction.UPLOAD)
_TOUCHING_NEEDS = (Interaction.PRESS, Interaction.TOGGLE, Interaction.TYPE, Interaction.SELECT, Interaction.HOVER)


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
        """Look until the element is ready, then deliver. Only an action that did not arrive is tried again."""
        deadline = Deadline(self.driver.element_timeout if timeout is None else timeout)
        lookup = Lookup()
        for last in deadline.polls():
            lookup = (look or self.look)(query)
            if last and query.interaction is Interaction.READ and lookup.node and lookup.node.blank:
                lookup.obstacle = None
            if node := lookup.ready:
                try:
                    return deliver(lookup, node)
                except NotDelivered as refusal:
                    lookup = replace(lookup, obstacle=Obstacle.MOVING, detail=str(refusal))
        raise self.miss(query, lookup, deadline.seconds)

    def miss(self, query: Query, lookup: Lookup, waited: float) -> ElementNotFound:
        sources = [source.name for source in self.sources]
        return ElementNotFound(query, lookup, waited, sources, self.driver.screen())

    def look(self, query: Query) -> Lookup:
        """One look for an action: the first value that is ready, or else the nearest miss."""
        nearest = Lookup()
        doubts: list[str] = []
        for locator, screen in self.readings(query.target, doubts.append):
            lookup = self._sight(query, locator, screen)
            if lookup.ready:
                return lookup
            if _nearness(lookup) > _nearness(nearest):
                nearest = lookup
        return replace(nearest, doubts=doubts)

    def inspect(self, query: Query, until: Callable[[Inspection], object] | None = None) -> Inspection:
        """One look for a check. Later values are read only until `until` is met, by default by a visible match."""
        seen = Inspection()
        for locator, screen in self.readings(query.target, seen.doubts.append):
            if locator.is_wording:
                fits = worded(screen.nodes, locator, TextMatch.ANY_CASE if self.strict else TextMatch.WHOLE_WORDS)
                seen.doubts += unspaced_doubts(fits, locator)
                nodes, best = sorted(fits, key=fits.__getitem__), best_worded(fits, query.interaction)
                if best and query.interaction is Interaction.TOGGLE and not suits(best[0], query.interaction):
                    best = self._fields_named_by(best, query.interaction, locator)
            else:
                nodes, best = screen.matches, self.candidates(query, locator, screen)
            seen.nodes += nodes
            seen.present += [node for node in nodes if node.visible or not locator.is_wording]
            seen.complete &= screen.complete
            seen.gap = seen.gap or screen.gap
            if best and not (seen.best and (seen.best.visible or not best[0].visible)):
                seen.best = best[0]
            if until(seen) if until else seen.best and seen.best.visible:
                break
        return seen

    def readings(
        self, target: Target, doubt: Callable[[str], None] = lambda _: None
    ) -> Iterator[tuple[Locator, Screen]]:
        """What each value gives in each source, lazily and in order."""
        usable = [
            (locator, source) for locator in target.readings for source in self.sources if source.handles(locator)
        ]
        if not usable:
            raise _no_source(target.locators[0])
        refusals: dict[str, OpticsError] = {}
        for locator, source in usable:
            try:
                screen = source.read(locator)
            except OpticsError as error:
                _pass_over(locator, error, target, doubt)
                if error.code is Code.NOT_ON_THIS_PLATFORM and (locator.is_surely_selector or locator.is_wording):
                    refusals[locator.written] = error
                continue
            if locator.written in refusals and worded(screen.nodes, locator, TextMatch.WHOLE_WORDS):
                del refusals[locator.written]
            yield locator, screen
        if refusals.keys() == {locator.written for locator, _ in usable}:
            raise next(iter(refusals.values()))

    def candidates(self, query: Query, locator: Locator, screen: Screen) -> list[Node]:
        """The visible nodes that the value means equally well, or else the hidden ones."""
        if locator.is_wording:
            fits = worded(screen.nodes, locator, TextMatch.ANY_CASE)
            return best_worded(
                {node: fit for node, fit in fits.items() if query.area.holds(node, screen)}, query.interaction
            )
        nodes = [node for node in screen.matches if query.area.holds(node, screen)]
        return [node for node in nodes if node.visible] or nodes

    def make_ready(self, node: Node, interaction: Interaction) -> Lookup:
        """Scroll the node into reach if the need calls for that, and say what still stands in the way."""
        try:
            if interaction in _TOUCHING_NEEDS and (node.visible or node.transparent):
                node = self._within_reach(node)
        except NotDelivered as refusal:
            return Lookup(Obstacle.MOVING, node, detail=str(refusal))
        obstacle = _obstacle(node, interaction)
        details = {Obstacle.COVERED: node.cover, Obstacle.VEILED: node.veil}
        return Lookup(obstacle, node, detail=details.get(obstacle, "") if obstacle else "")

    # What was found by sight is typed into and read in its own way, so these four go through the finder.

    def fill(self, field: Node, text: str) -> None:
        self.driver.fill(field, text)

    def text_of(self, node: Node) -> str:
        return self.driver.text_of(node)

    def screen_around(self, node: Node) -> Screen:
        return self.driver.screen()

    def page_text(self) -> str:
        return self.driver.page_text()

    def _sight(self, query: Query, locator: Locator, screen: Screen) -> Lookup:
        nodes = self.candidates(query, locator, screen)
        if nodes and query.interaction in _FIELD_NEEDS and not suits(nodes[0], query.interaction):
            nodes = self._fields_named_by(nodes, query.interaction, locator)
        if len(nodes) > 1 and query.interaction in _TOUCHING_NEEDS:
            nodes = self._in_top_layer(nodes, query.interaction)
        if query.index >= len(nodes):
            detail = f"index {query.index} is past its {len(nodes)} matches, which count from 0" if nodes else ""
            return Lookup(Obstacle.MISSING, detail=detail)
        lookup = self.make_ready(nodes[query.index], query.interaction)
        return replace(lookup, locator=locator, screen=screen, equals=1 if _lead_to_one_page(nodes) else len(nodes))

    def _fields_named_by(self, captions: list[Node], interaction: Interaction, locator: Locator) -> list[Node]:
        # What a selector finds, and any control, can be pressed as it is. Only typing needs the very field.
        if interaction is not Interaction.TYPE and (captions[0].is_control or not locator.is_wording):
            return captions
        screen = self.driver.screen()
        twins = filter(None, (screen.twin(caption) for caption in captions if caption.visible))
        fields = dict.fromkeys(field_for(caption, screen, interaction) for caption in twins)
        return [field for field in fields if field] or captions

    def _in_top_layer(self, nodes: list[Node], interaction: Interaction) -> list[Node]:
        """With a dialog over the page, a person means the dialog's Delete and not the one behind it."""
        behind = [node for node in nodes if not _dialog_around(node) and not node.floating]
        above = [node for node in nodes if node not in behind and not node.cover]
        if not above or not behind:
            return nodes
        modal = any(
            dialog.attributes.get("aria-modal") == "true" for dialog in filter(None, map(_dialog_around, above))
        )
        shut_out = modal or self.make_ready(behind[0], interaction).obstacle is Obstacle.COVERED
        return above if shut_out and all(node.cover or not node.on_screen or modal for node in behind) else nodes

    def _within_reach(self, node: Node) -> Node:
        if node.aimed and node.on_screen and not node.cover and not node.frame:
            return node
        node = self.driver.reveal(node)
        if node.transparent and self.driver.platform == "browser":
            self.driver.hover(node)
            node = self.driver.reveal(node)
        return node


def _pass_over(locator: Locator, error: OpticsError, target: Target, doubt: Callable[[str], None]) -> None:
    """Raises the error, unless the value is another platform's or may be text."""
    if isinstance(error, InvalidLocator) and locator.as_text() in target.readings:
        if locator.is_surely_selector:
            language = "XPath" if locator.kind is Kind.XPATH else "CSS"
            doubt(f"'{locator}' is not valid {language}, so it was looked for as text.")
    elif error.code is not Code.NOT_ON_THIS_PLATFORM:
        raise error


def _dialog_around(node: Node) -> Node | None:
    return next((outer for outer in node.ancestors() if outer.role in DIALOG_ROLES), None)


def _obstacle(node: Node, interaction: Interaction) -> Obstacle | None:
    if interaction is Interaction.TYPE and not node.editable:
        return Obstacle.NOT_A_FIELD if node.visible else Obstacle.MISSING
    if not node.visible and not (interaction is Interaction.UPLOAD and suits(node, interaction)):
        return Obstacle.HIDDEN
    if not node.enabled and interaction not in (
        Interaction.READ,
        Interaction.SCROLL,
        Interaction.HOVER,
        Interaction.INSPECT,
    ):
        return Obstacle.DISABLED
    if interaction is Interaction.READ and node.veil:
        return Obstacle.VEILED
    if interaction not in _TOUCHING_NEEDS:
        return None
    if interaction is Interaction.TYPE and node.read_only:
        return Obstacle.READ_ONLY
    if node.moving:
        return Obstacle.MOVING
    return Obstacle.COVERED if node.cover else None


def _nearness(lookup: Lookup) -> tuple[bool, bool, bool]:
    return lookup.is_blocked, lookup.node is not None and lookup.node.visible, bool(lookup.detail)


def _no_source(locator: Locator) -> OpticsError:
    fixes = {
        Kind.IMAGE: "a screenshot source under elements_sources and templatematch under image_detection",
        Kind.OCR_TEXT: "a screenshot source under elements_sources and rapidocr under text_detection",
    }
    text_hint = f" For text on the page, write text={locator}." if locator.kind is Kind.IMAGE else ""
    fix = fixes.get(locator.kind, "the driver's find_element or page_source under elements_sources")
    return OpticsError(Code.MISSING, f"no enabled source can look for '{locator}'. Enable {fix}.{text_hint}")


def _lead_to_one_page(nodes: list[Node]) -> bool:
    """A link that stands in both a menu and a breadcrumb leaves nothing to choose."""
    addresses = {node.attributes.get("href", "") for node in nodes}
    return len(addresses) == 1 and addresses.pop().startswith(("/", "http://", "https://"))
