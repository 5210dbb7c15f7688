"""Keeping a heal inside the row or section that the step's locator names."""

from optics.locate.finder import Finder
from optics.locate.nearness import nearest
from optics.locate.query import Target
from optics.locate.scopes import Scope
from optics.locator import PLACE_KINDS, Kind, Locator
from optics.screen import DIALOG_ROLES, Node, Screen

_POPUP_ROLES = DIALOG_ROLES | {"menu", "listbox", "tooltip"}


class NamedScopes:
    def __init__(self, finder: Finder, target: Target, *, is_remembered: bool) -> None:
        """`is_remembered` says that memory knows the element's row, and has its own vetoes for another."""
        self._finder = finder
        self._is_remembered = is_remembered
        self._locator = next((locator for locator in target.locators if locator.is_scoped), None)
        self._last: tuple[Screen, list[tuple[Locator, Scope]]] | None = None

    def why_outside(self, node: Node, screen: Screen, *, may_be_renamed: bool, may_be_in_popup: bool = False) -> str:
        """Why the node of this whole screen is not in the step's scopes. Empty if it may be.

        `may_be_renamed` lets a section or a column have another name now. A row with another is another row.
        """
        for part, scope in self._scopes_on(screen):
            if scope.ambiguity and part.kind is not Kind.COLUMN and part is self._parts[-1]:
                return scope.ambiguity
            if scope.missing:
                is_lost_row = part.kind is Kind.ROW and not self._is_remembered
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


def _holds(scope: Scope, node: Node) -> bool:
    is_near = all(nearest(anchor.node, [node]) for anchor in scope.anchors)
    return is_near and scope.holds(node)


def _is_in_popup(node: Node) -> bool:
    """A row's menu is often drawn at the end of the page."""
    return node.floating or any(outer.role in _POPUP_ROLES for outer in node.lineage())
