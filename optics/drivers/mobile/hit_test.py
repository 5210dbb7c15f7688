"""Where a finger reaches a node, what lies over it, and where to drag to scroll."""

from optics.drivers.mobile.tree import Tree, intersection
from optics.screen import DIALOG_ROLES, Box, Node, Point, Screen

_GRID = (
    (0.5, 0.5),
    (0.25, 0.5),
    (0.75, 0.5),
    (0.5, 0.25),
    (0.5, 0.75),
    (0.08, 0.5),
    (0.92, 0.5),
    (0.5, 0.1),
    (0.5, 0.9),
)


def aim(node: Node, tree: Tree) -> None:
    """Set the node's `spot` or its `cover`. A touch goes by place alone, so the place must be no other control's."""
    node.aimed, node.cover, node.spot = True, "", None
    part = _part_in_view(node, tree)
    if not (node.on_screen and part.area):
        node.cover = "the edge of the screen"
        return
    around = set(node.lineage())
    modal = next((other for other in reversed(tree.nodes) if other.role in DIALOG_ROLES and other.visible), None)
    if modal and modal not in around and not any(bar in around and bar.tag.endswith("Keyboard") for bar in tree.bars):
        node.cover = str(modal)
        return
    near = [other for other in tree.nodes if other.on_screen and other not in around and other.box.overlaps(part)]
    controls = [other for other in near if other.is_control]
    covers = [other for other in near if node not in other.ancestors() and _lies_over(other, node, tree)]
    points = [Point(part.x + part.width * across, part.y + part.height * down) for across, down in _GRID]
    for avoided in (covers + controls, covers):
        if point := next((point for point in points if not any(other.box.holds(point) for other in avoided)), None):
            node.spot = Point(point.x - node.box.x, point.y - node.box.y)
            return
    cover = next(other for other in covers if other.box.holds(points[0]))
    node.cover = str(cover) if cover.is_control else f"the {cover.tag.removeprefix('XCUIElementType')}"


def node_under(point: Point, screen: Screen) -> Node | None:
    """The control that a touch there reaches, or else the smallest node. Empty layers lie over most screens."""
    under = [node for node in reversed(screen.nodes) if node.on_screen and node.box.holds(point)]
    # A toast has the whole screen for its box.
    under = [node for node in under if node.role != "status"]
    control = max((node for node in under if node.is_control), key=lambda node: node.floating, default=None)
    return control or min(under, key=lambda node: node.box.area, default=None)


def touch_point(node: Node) -> Point:
    return Point(node.box.x + node.spot.x, node.box.y + node.spot.y) if node.spot else node.box.centre


def scrolling_area(tree: Tree, scroller: Node | None = None, *, vertical: bool = True) -> Box:
    """The part of a scroller that no bar or keyboard lies over. By default, of the largest that runs that way."""

    def reach(other: Node) -> tuple[bool, float]:
        return other.floating, other.box.height if vertical else other.box.width

    shown = [other for other in tree.scrollers if other.on_screen]
    scroller = scroller or max(shown, key=reach, default=None) or (tree.nodes[0].children or tree.nodes)[0]
    area = intersection(scroller.box, tree.view)
    top, bottom = area.y, area.y + area.height
    for bar in (bar.box for bar in tree.bars if bar not in scroller.lineage() and bar.box.overlaps(area)):
        if bar.centre.y < area.centre.y:
            top = max(top, bar.y + bar.height)
        else:
            bottom = min(bottom, bar.y)
    return Box(area.x, top, area.width, bottom - top) if bottom > top else area


def _part_in_view(node: Node, tree: Tree) -> Box:
    part = intersection(node.box, tree.view)
    for outer in node.ancestors():
        part = intersection(part, outer.box) if outer in tree.scrollers else part
    return part


def _lies_over(other: Node, node: Node, tree: Tree) -> bool:
    if other in tree.bars:
        return other.tag.endswith("Keyboard") or not node.floating
    # A card often takes its presses through an empty view that it lays over its captions.
    is_own_overlay = not node.control() and not other.wording and other.box.area < tree.view.area / 3
    return not is_own_overlay and tree.is_over(other, node)
