"""Keeping a heal inside the row or section that the step's locator names."""

from collections.abc import Sequence

from optics.locate.finder import Finder
from optics.locate.nearness import nearest
from optics.locate.query import PartialScope, Target
from optics.locate.scopes import Scope
from optics.locator import PLACE_KINDS, Kind, Locator
from optics.matching.fingerprint import Fingerprint
from optics.screen import DIALOG_ROLES, Node, Screen
from optics.words import fold

_POPUP_ROLES = DIALOG_ROLES | {"menu", "listbox", "tooltip"}


class NamedScopes:
    def __init__(self, finder: Finder, target: Target, remembered: Sequence[Fingerprint]) -> None:
        """With `remembered`, memory knows the element's row, and has its own vetoes for another."""
        self._finder = finder
        self._remembered = remembered
        self._locator = next((locator for locator in target.locators if locator.is_scoped), None)
        self._last: tuple[Screen, list[tuple[Locator, Scope]]] | None = None

    def why_outside(self, node: Node, screen: Screen, *, may_be_renamed: bool, may_be_in_popup: bool = False) -> str:
        """Why the node of this whole screen is not in the step's scopes. Empty if it may be.

        `may_be_renamed` lets a section or a column have another name now. A row with another is another row.
        """
        for part, scope in self._scopes_on(screen):
            if scope.ambiguity and part.kind is not Kind.COLUMN and part is self._parts[-1]:
                return scope.ambiguity
            if other_row := row_that_was_whole(scope.partial_matches, self._remembered):
                return f"{node} is in the row of '{other_row.text}'"
            if scope.missing:
                is_lost_row = part.kind is Kind.ROW and not self._remembered
                if is_lost_row or not may_be_renamed:
                    return scope.missing
            elif not _holds(scope, node) and not (may_be_in_popup and _is_in_popup(node)):
                return f"{node} is outside '{part}'"
        return ""

    def still_found(self, screen: Screen) -> tuple[Locator, ...]:
        """The locator's scopes, if each still finds its place."""
        is_lost = any(scope.missing for _, scope in self._scopes_on(screen))
        return () if is_lost or self._locator is None else self._locator.scopes

    @property
    def _parts(self) -> tuple[Locator, ...]:
        if self._locator is None:
            return ()
        last = self._locator.last
        return (*self._locator.scopes, last) if last.kind in PLACE_KINDS else self._locator.scopes

    def _scopes_on(self, screen: Screen) -> list[tuple[Locator, Scope]]:
        """Each part with what it finds, inside those before it that still find something."""
        if self._last is None or self._last[0] is not screen:
            scopes: list[tuple[Locator, Scope]] = []
            for part in self._parts:
                found = [earlier for earlier, scope in scopes if not scope.missing]
                scopes.append((part, self._finder.scope_for([*found, part], screen)))
            self._last = (screen, scopes)
        return self._last[1]


def row_that_was_whole(partial: Sequence[PartialScope], remembered: Sequence[Fingerprint]) -> PartialScope | None:
    """A `row=` that used to be a whole cell and is now a part of one. It has found another row."""
    rows = [fingerprint.row for fingerprint in remembered]
    whole_texts = {fold(text) for row in rows for text in (*row.keys, *row.words)}
    return next(
        (each for each in partial if each.scope.kind is Kind.ROW and fold(each.scope.value) in whole_texts), None
    )


def _holds(scope: Scope, node: Node) -> bool:
    is_near = all(nearest(anchor.node, [node]) for anchor in scope.anchors)
    return is_near and scope.holds_as_its_own(node)


def _is_in_popup(node: Node) -> bool:
    """A row's menu is often drawn at the end of the page."""
    return node.floating or any(outer.role in _POPUP_ROLES for outer in node.lineage())
