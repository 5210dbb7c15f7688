"""Which list of a phone's screen to scroll in search of an element."""

from optics.drivers.mobile.tree import Tree
from optics.screen import Node

_LEVELS_AROUND_CAPTION = 2


def scroller_meant_by(node: Node, tree: Tree) -> Node | None:
    """The scroller that the node is, holds, names or is in."""
    if own := _scroller_in(node, tree):
        return own
    around = tree.scroller_around(node)
    for line in list(node.lineage())[: _LEVELS_AROUND_CAPTION + 1]:
        if line is around or line.parent is None:
            break
        siblings = line.parent.children
        below = [other for other in siblings[siblings.index(line) + 1 :] if other.box.y >= node.box.centre.y]
        if below:
            return _scroller_in(below[0], tree) or around
    return around


def _scroller_in(node: Node, tree: Tree) -> Node | None:
    return next((part for part in (node, *node.descendants()) if part in tree.scrollers), None)


def scrollers_to_search(tree: Tree, *, vertical: bool) -> list[Node]:
    """The scrollers on the screen whose rows run along the axis. Those in a dialog keep a finger from the rest."""
    shown = [each for each in tree.scrollers if each.on_screen and not _runs_across(each, vertical=vertical)]
    return [each for each in shown if each.floating] or shown


def _runs_across(scroller: Node, *, vertical: bool) -> bool:
    rows = [row.box for row in scroller.children if row.visible]
    along = {row.y if vertical else row.x for row in rows}
    across = {row.x if vertical else row.y for row in rows}
    return len(along) == 1 and len(across) > 1


def innermost(scrollers: list[Node]) -> list[Node]:
    """A drag that starts on an inner list moves that list, so it must be sized for it."""
    around = {outer for scroller in scrollers for outer in scroller.ancestors()}
    return [scroller for scroller in scrollers if scroller not in around]


def same_scroller(earlier: Node, tree: Tree) -> Node | None:
    """The scroller in a later reading. Its handle may have changed with its first row."""
    in_its_place = (each for each in tree.scrollers if (each.tag, each.box) == (earlier.tag, earlier.box))
    return tree.screen.twin(earlier) or next(in_its_place, None)


def rows_of(scroller: Node) -> list[object]:
    """A value that changes when the scroller moves."""
    return [(part.wording, part.box) for part in scroller.descendants()]
