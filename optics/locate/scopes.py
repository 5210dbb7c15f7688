"""Reading a locator with scopes, such as `in=Orders >> row=Acme Ltd >> Edit`, one part after another."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from optics.locate import columns, nearness
from optics.locate.dialogs import top_dialog
from optics.locate.mentions import Mention, mentions_of
from optics.locate.query import Interaction, PartialScope
from optics.locate.regions import Region, best_ranked, contains
from optics.locate.rows import rows_holding
from optics.locate.sections import outermost, sections_named
from optics.locate.text_match import TextMatch, best_matches, worded
from optics.locator import PLACE_KINDS, Kind, Locator
from optics.screen import Node, Screen
from optics.words import did_you_mean, fold

_MOST_LISTED = 5
_NOUNS = {Kind.ROW: "rows", Kind.SECTION: "sections", Kind.COLUMN: "columns", Kind.NEAR: "texts"}
_MISSING = {
    Kind.ROW: "no row holds '{}'",
    Kind.SECTION: "no section is named '{}'",
    Kind.COLUMN: "no column is headed '{}'",
    Kind.NEAR: "the text '{}' is not there",
}


@dataclass(frozen=True)
class Scope:
    """What some parts of a locator have found."""

    regions: Sequence[Region] | None = None  # None stands for the whole screen.
    anchors: Sequence[Region] = ()  # The texts of a `near=` that the next part must be close to.
    missing: str = ""  # Which part found nothing.
    ambiguity: str = ""  # Which part fits several places, and those places.
    fitted: Sequence[Region] = ()  # Those places.
    partial_matches: tuple[PartialScope, ...] = ()
    warning: str = ""

    def holds(self, node: Node) -> bool:
        """The node may come from another reading of the screen."""
        return self.regions is None or any(outer.handle in self._handles for outer in node.lineage())

    def holds_as_its_own(self, node: Node) -> bool:
        """Whether it holds the node, and not only in a row inside its row."""
        for outer in node.lineage():
            if outer.handle in self._handles:
                return True
            if outer.handle in self._inner_rows:
                return False
        return self.regions is None

    @cached_property
    def _handles(self) -> frozenset[object]:
        return frozenset(node.handle for region in self.regions or () for node in region.nodes)

    @cached_property
    def _inner_rows(self) -> frozenset[object]:
        return frozenset(row.handle for region in self.regions or () for row in region.without)


@dataclass
class ScopedScreen(Screen):
    """A lookup's screen with only what lies in the locator's scopes."""

    scope: Scope = field(default_factory=Scope)
    has_searched: bool = True  # False when a scope found nothing, so that the last part was not looked for.


def scope_of(screen: Screen) -> Scope:
    return screen.scope if isinstance(screen, ScopedScreen) else Scope()


class ScopeReader:
    """For one look at the app. It reads the whole screen at most once."""

    def __init__(self, read: Callable[[Locator], Screen], read_whole: Callable[[], Screen], *, strict: bool) -> None:
        self._read = read
        self._read_whole = read_whole
        self._strict = strict
        self._is_consistent = True  # False once two readings have shown different pages.

    @cached_property
    def _whole(self) -> Screen:
        return self._read_whole()

    @cached_property
    def _by_handle(self) -> dict[object, Node]:
        return {node.handle: node for node in self._whole.nodes}

    def read(self, locator: Locator, interaction: Interaction) -> ScopedScreen:
        if locator.kind in PLACE_KINDS:
            return self._read_place(locator, interaction)
        last = locator.last
        # Read first, so that a match which the whole screen then lacks shows that the page has changed meanwhile.
        found = self._read(last)
        scope = self.resolve(locator.scopes)
        # An action takes a row's own control, and never that of a row inside it.
        holds = scope.holds if interaction is Interaction.INSPECT else scope.holds_as_its_own
        nodes = list(filter(holds, found.nodes))
        matches = list(filter(holds, found.matches))
        if scope.anchors:
            nodes = matches = self._nearest_matches(scope, last, nodes if last.is_wording else matches, interaction)
            if len(nodes) > 1 and not scope.ambiguity:
                ambiguity = f"{len(nodes)} matches of '{last}' are equally near {scope.anchors[0]}"
                scope = replace(scope, ambiguity=ambiguity)
        self._compare(found)
        return self._screen(replace(found, nodes=nodes, matches=matches), scope, has_searched=not scope.missing)

    def resolve(self, parts: Sequence[Locator]) -> Scope:
        scope = Scope()
        for part in parts:
            scope = self._narrowed(scope, part)
            if scope.missing:
                break
        return scope

    def _read_place(self, locator: Locator, interaction: Interaction) -> ScopedScreen:
        """For a locator that ends in a row, a section, a column or `near=`."""
        outer = self.resolve(locator.scopes)
        scope = outer if outer.missing else self._narrowed(outer, locator.last)
        matches = [region.node for region in scope.regions or ()]
        if scope.anchors:
            inside = Screen([node for node in self._whole.nodes if scope.holds(node)])
            matches = [node for anchor in scope.anchors for node in nearness.beside(anchor, inside, interaction)]
        found = replace(self._whole, matches=list(dict.fromkeys(matches)))
        return self._screen(found, scope, has_searched=not outer.missing)

    def _screen(self, found: Screen, scope: Scope, *, has_searched: bool) -> ScopedScreen:
        screen = ScopedScreen(**vars(found), scope=scope, has_searched=has_searched)
        screen.complete &= self._whole.complete and self._is_consistent
        return screen

    def _narrowed(self, outer: Scope, part: Locator) -> Scope:
        found = self._in_dialog_first(best_ranked(self._within(outer, part)))
        if part.kind is Kind.SECTION:
            found = outermost(found)
        if outer.anchors:
            nodes = self._nearest(outer, [region.node for region in found])
            found = [region for region in found if region.node in nodes]
        if not found:
            return Scope([], missing=self._why_missing(part))
        if len(found) == 1 and _names_something_else(part, found[0]):
            return Scope([], missing=self._why_missing(part))
        partial = [PartialScope(part, region.partial_text) for region in found[:1] if region.partial_text]
        scope = Scope(found, (), "", _ambiguity(part, found), found, (*outer.partial_matches, *partial), outer.warning)
        if part.kind is Kind.NEAR:
            return replace(scope, regions=outer.regions, anchors=found)
        if part.kind is not Kind.COLUMN:
            return scope
        cells = _cells(found, outer)
        if outer.ambiguity:
            # A column does not settle which of two rows was meant.
            scope = replace(scope, ambiguity=outer.ambiguity, fitted=outer.fitted)
        is_whole_column = outer.holds(found[0].node)
        warning = columns.undrawn_rows(found[0].node, [cell.node for cell in cells]) if is_whole_column else ""
        return replace(scope, regions=cells, warning=warning)

    def _within(self, outer: Scope, part: Locator) -> Iterable[Region]:
        if part.kind is Kind.COLUMN:
            headers = columns.headers_among(self._mentions(part))
            return [header for header in headers if _serves(header, outer)]
        if part.kind not in PLACE_KINDS:
            return [Region((node,)) for node in self._elements(part) if outer.holds(node)]
        mentions = [mention for mention in self._mentions(part) if outer.holds(mention.node)]
        if part.kind is Kind.NEAR:
            return nearness.anchors_among(mentions)
        found = rows_holding(mentions) if part.kind is Kind.ROW else sections_named(mentions, self._whole)
        # `column=Owner >> row=Ana` is the whole row that has Ana in that column.
        is_by_column = part.kind is Kind.ROW and any(region.header for region in outer.regions or ())
        return [region for region in found if is_by_column or outer.holds(region.node)]

    def _mentions(self, part: Locator) -> list[Mention]:
        mentioning = self._read(Locator(part.written, Kind.TEXT, part.value))
        self._compare(mentioning)
        return mentions_of(part, mentioning, self._whole, strict=self._strict)

    def _elements(self, part: Locator) -> list[Node]:
        """What an ordinary locator finds as a scope. One inside another adds no second place."""
        screen = self._read(part)
        found = list(worded(screen.nodes, part, TextMatch.ANY_CASE)) if part.is_wording else screen.matches
        twins = [twin for node in found if (twin := self._by_handle.get(node.handle))]
        nodes = [node for node in twins if node.visible] or twins
        chosen = set(nodes)
        return [node for node in nodes if chosen.isdisjoint(node.ancestors())]

    def _compare(self, reading: Screen) -> None:
        # A whole screen leaves out the shapes of a drawing.
        unknown = (node for node in reading.matches if node.visible and node.handle not in self._by_handle)
        has_changed = any(all(outer.tag != "svg" for outer in node.ancestors()) for node in unknown)
        self._is_consistent &= reading.complete and not has_changed

    def _in_dialog_first(self, regions: list[Region]) -> list[Region]:
        dialog = top_dialog(self._whole) if len(regions) > 1 else None
        return [region for region in regions if dialog and contains(dialog, region.node)] or regions

    def _nearest(self, scope: Scope, nodes: list[Node]) -> list[Node]:
        return [node for anchor in scope.anchors for node in nearness.nearest(anchor.node, nodes)]

    def _nearest_matches(self, scope: Scope, last: Locator, nodes: list[Node], interaction: Interaction) -> list[Node]:
        if last.is_wording:
            nodes = best_matches(worded(nodes, last, TextMatch.WHOLE_WORDS), interaction)
        twins = {twin: node for node in nodes if node.visible and (twin := self._by_handle.get(node.handle))}
        closest = list(dict.fromkeys(self._nearest(scope, list(twins))))
        return [twins[twin] for twin in closest]

    def _why_missing(self, part: Locator) -> str:
        if part.kind not in PLACE_KINDS:
            return f"'{part}' finds nothing"
        texts = {node.own_text for node in self._whole.nodes if node.visible and node.own_text}
        suggestion = did_you_mean(part.value, texts - {part.value}).strip()
        if part.kind is Kind.COLUMN and any(sections_named(self._mentions(part), self._whole)):
            suggestion = f"For a board's column, write in={part.value}"
        return _MISSING[part.kind].format(part.value) + (f" ({suggestion})" if suggestion else "")


def _names_something_else(part: Locator, region: Region) -> bool:
    """A title with words before the scope's is another's, as "Previous status" and "Deleted users" are."""
    if part.kind not in (Kind.SECTION, Kind.COLUMN) or not region.partial_text:
        return False
    before, _, _ = fold(region.partial_text).partition(fold(part.value))
    return any(map(str.isalpha, before))


def _serves(header: Region, scope: Scope) -> bool:
    """Whether the header is in the scope, or has cells in it, as it has in a row."""
    return scope.holds(header.node) or bool(_cells([header], scope))


def _cells(headers: list[Region], scope: Scope) -> list[Region]:
    cells = []
    for header in headers:
        # A table's footer sums its column up, so it counts only when its row is named.
        under = columns.cells_under(header.node, with_footer=not scope.holds(header.node))
        cells += [Region((cell,), header=header.node) for cell in under if scope.holds(cell)]
    return cells


def _ambiguity(part: Locator, regions: list[Region]) -> str:
    if len(regions) < 2:
        return ""
    listed = ", ".join(map(str, regions[:_MOST_LISTED]))
    if len(regions) > _MOST_LISTED:
        listed += f" and {len(regions) - _MOST_LISTED} more"
    return f"'{part}' fits {len(regions)} {_NOUNS.get(part.kind, 'elements')}: {listed}"
