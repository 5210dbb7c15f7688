"""Adding what one locator has found to a check's `Inspection`."""

from collections.abc import Iterable
from itertools import pairwise

from optics.locate.dialogs import dialog_first
from optics.locate.query import Inspection, Query
from optics.locate.scopes import ScopedScreen
from optics.locate.text_match import TextMatch, best_matches, unspaced_match_warnings, worded
from optics.locator import Locator
from optics.matching.drawn import is_under_its_drawing
from optics.screen import Node, Screen


def add_worded(
    inspection: Inspection, query: Query, locator: Locator, screen: Screen, loosest: TextMatch
) -> list[Node]:
    """Add the nodes with the locator's text, and return the best of them."""
    matches = worded(screen.nodes, locator, loosest)
    _show_drawn_fields(matches)
    visible = [node for node in matches if node.visible]
    whole = [node for node in visible if matches[node] is not TextMatch.WHOLE_WORDS]
    first = dialog_first(whole or visible, screen)
    is_in_dialog = len(first) < len(whole or visible)
    nodes = sorted(matches, key=lambda node: (is_in_dialog and node not in first, matches[node]))
    inspection.doubts += unspaced_match_warnings(matches, locator)
    inspection.nodes += nodes
    inspection.present += [node for node in nodes if node.visible]
    inspection.every = inspection.every or _in_reading_order(_without_labels(first))
    return best_matches({node: matches[node] for node in first} if is_in_dialog else matches, query.interaction)


def add_selected(inspection: Inspection, candidates: list[Node], screen: Screen) -> list[Node]:
    """Add a selector's matches, and return the best of them."""
    first = dialog_first(candidates, screen)
    inspection.nodes += screen.matches
    inspection.present += screen.matches
    inspection.every = inspection.every or _in_reading_order([node for node in first if node.visible])
    return first


def add_reading(inspection: Inspection, best: list[Node], screen: Screen) -> None:
    _show_drawn_fields(best)
    inspection.complete &= screen.complete
    inspection.gap = inspection.gap or screen.gap
    inspection.has_searched |= not isinstance(screen, ScopedScreen) or screen.has_searched
    if isinstance(screen, ScopedScreen):
        scope = screen.scope
        inspection.why_missing = inspection.why_missing or scope.missing
        inspection.partial_scopes += scope.partial_matches
        inspection.doubts += filter(None, [scope.warning])
        if scope.ambiguity:
            holders = {outer.handle for node in inspection.present if node.visible for outer in node.lineage()}
            inspection.ambiguity = scope.ambiguity
            inspection.is_undecided = not all(
                any(node.handle in holders for node in place.nodes) for place in scope.fitted
            )
            return
    if best and _improves_on(best[0], inspection.best):
        inspection.best = best[0]
        inspection.screen = screen
        inspection.is_undecided = False


def _show_drawn_fields(nodes: Iterable[Node]) -> None:
    """To a check, the unseen field of a list or a slider is the control that a person sees."""
    for field in filter(is_under_its_drawing, nodes):
        field.on_screen = next(outer for outer in field.ancestors() if outer.visible).on_screen
        field.visible = True


def _improves_on(node: Node, best: Node | None) -> bool:
    """Whether a later locator's node replaces the best so far. Only a visible one replaces a hidden one."""
    return best is None or (node.visible and not best.visible)


def _without_labels(nodes: list[Node]) -> list[Node]:
    """A field and its label are one match."""
    labels = {node.label for node in nodes if node.label and node.is_control}
    return [
        node
        for node in nodes
        if node.is_control or not any(outer.tag == "label" and outer.text in labels for outer in node.lineage())
    ]


def _in_reading_order(nodes: list[Node]) -> list[Node]:
    """A list that reuses its rows draws them in another order than the page has them."""
    from_the_top = sorted(nodes, key=lambda node: node.box.y)
    is_one_stack = all(
        upper.box.centre.y < lower.box.y and abs(upper.box.x - lower.box.x) < max(upper.box.width, lower.box.width)
        for upper, lower in pairwise(from_the_top)
    )
    return from_the_top if is_one_stack else nodes
