"""The text around an element: its caption, the heading above it and its neighbours."""

from bisect import bisect_left, bisect_right
from itertools import islice

from optics.matching.attributes import ControlKind, holds_value, kind_of
from optics.matching.screen_index import ScreenIndex, is_heading, text_of
from optics.screen import DIALOG_ROLES, TOGGLE_ROLES, Node

LONGEST_TEXT = 60
_COLUMN_GAP = 200  # A heading this far to the right heads another column.
CELL_ROLES = frozenset({"cell", "gridcell", "columnheader", "rowheader"})
SITE_WIDE = frozenset({"banner", "navigation", "contentinfo"})
_LANDMARKS = SITE_WIDE | DIALOG_ROLES | {"complementary", "main"}
# A heading inside one of these says nothing about what follows outside it.
_ENCLOSURES = DIALOG_ROLES | {"article", "complementary", "form", "group", "listitem", "navigation", "region", "table"}


def is_worded(text: str) -> bool:
    return any(map(str.isalnum, text))


def landmark_of(node: Node) -> str:
    roles = [outer.role for outer in node.ancestors() if outer.role in _LANDMARKS]
    if DIALOG_ROLES.intersection(roles):
        return "dialog"
    return roles[-1] if roles else ""


def texts_beside(node: Node, outer: Node, screen_index: ScreenIndex, most: int) -> tuple[list[Node], list[Node]]:
    """The nodes with text before and after this one inside `outer`, nearest first."""
    texts = screen_index.texts(node)
    first, last = bisect_left(texts, screen_index.index[outer]), bisect_right(texts, screen_index.end(outer))
    start, end = bisect_left(texts, screen_index.index[node]), bisect_right(texts, screen_index.end(node))
    before, after = texts[max(first, start - most) : start][::-1], texts[end : min(last, end + most)]
    return [screen_index.nodes[at] for at in before], [screen_index.nodes[at] for at in after]


def company_of(node: Node, screen_index: ScreenIndex, each_side: int) -> list[str]:
    """The nearest texts on both sides."""
    company: list[str] = []
    for side in texts_beside(node, list(node.lineage())[-1], screen_index, 2 * each_side):
        texts = dict.fromkeys(text_of(near)[:LONGEST_TEXT] for near in side)
        company += islice((text for text in texts if any(map(str.isalpha, text))), each_side)
    return list(dict.fromkeys(company))


def text_before(node: Node, screen_index: ScreenIndex) -> str:
    before, _ = texts_beside(node, list(node.lineage())[-1], screen_index, 3)
    return next(filter(is_worded, map(text_of, before)), "")[:LONGEST_TEXT]


def column_of(node: Node, screen_index: ScreenIndex) -> str:
    """The header of the table column that it stands in."""
    cell = next((outer for outer in islice(node.lineage(), 6) if outer.role in CELL_ROLES), None)
    table = cell and next((outer for outer in cell.ancestors() if outer.role in ("table", "grid")), None)
    if not cell or not table or not cell.parent:
        return ""
    if table not in screen_index.header_rows:
        first = next((inner for inner in table.descendants() if inner.role == "row"), table)
        headers = [inner for inner in first.children if inner.role == "columnheader"]
        is_header_row = headers and not any(inner.text for inner in first.children if inner not in headers)
        screen_index.header_rows[table] = first.children if is_header_row else []
    headers, cells = screen_index.header_rows[table], cell.parent.children
    if len(headers) != len(cells) or cell in headers:
        return ""
    return headers[cells.index(cell)].text[:LONGEST_TEXT]


def caption_of(node: Node, screen_index: ScreenIndex) -> str:
    """The text that a person would take for the name of a control or value that has none."""
    for outer in islice(node.ancestors(), 5):
        if outer.role == "row" and (column := column_of(node, screen_index)):
            return column
        before, after = (
            _loose_text(side, node, outer, screen_index) for side in texts_beside(node, outer, screen_index, 3)
        )
        # A checkbox stands before its words, and a figure may stand above them.
        leads = kind_of(node) is ControlKind.TOGGLE and outer.children[0].role == node.role
        if caption := (after or before) if leads else (before or after):
            return caption
        if (
            screen_index.count_within(screen_index.texts(node), outer)
            > screen_index.count_within(screen_index.texts(node), node) + 2
        ):
            break
    return ""


def _loose_text(side: list[Node], node: Node, outer: Node, screen_index: ScreenIndex) -> str:
    """The nearest text on one side, unless it is another control's or another field stands between."""
    # A figure is another value, unless it is the choice that a checkbox or radio button stands for.
    counts = str.isalnum if node.role in TOGGLE_ROLES else str.isalpha
    near = next((near for near in side if any(map(counts, text_of(near)))), None)
    if not near or holds_value(near):
        return ""
    control = near.control()
    if control and not screen_index.holds(control, node):
        return ""
    low, high = sorted((screen_index.index[near], screen_index.index[node]))
    positions = screen_index.control_positions
    between = [screen_index.nodes[at] for at in positions[bisect_right(positions, low) : bisect_left(positions, high)]]
    if any(other.visible and kind_of(other) is kind_of(node) for other in between):
        return ""
    return text_of(_first_line(near, outer, screen_index))[:LONGEST_TEXT]


def _first_line(near: Node, outer: Node, screen_index: ScreenIndex) -> Node:
    """Of a title with a line of explanation under it, the title."""
    block = next((part for part in near.lineage() if part.parent is outer), near)
    lines = screen_index.within(screen_index.texts(near), block)
    if len(lines) != 2 or block is outer or screen_index.count_within(screen_index.control_positions, block):
        return near
    first = screen_index.nodes[lines[0]]
    is_stacked = screen_index.nodes[lines[1]].box.y > first.box.centre.y
    return first if is_stacked and is_worded(text_of(first)) else near


def sections_of(node: Node, screen_index: ScreenIndex) -> tuple[str, str]:
    """The heading that it stands under, and the higher one above that."""
    below = 0 if is_heading(node) else bisect_left(screen_index.headings, screen_index.index[node])
    above = (screen_index.nodes[at] for at in screen_index.headings[max(0, below - 6) : below][::-1])
    above = (heading for heading in above if heading.visible or not node.visible)
    reaching = (
        heading for heading in above if not screen_index.holds(heading, node) and _reaches(heading, node, screen_index)
    )
    nearest = next(reaching, None)
    higher = nearest and next((heading for heading in reaching if heading.tag < nearest.tag), None)
    return nearest.text[:LONGEST_TEXT] if nearest else "", higher.text[:LONGEST_TEXT] if higher else ""


def _reaches(heading: Node, node: Node, screen_index: ScreenIndex) -> bool:
    if node.visible and heading.box.x > node.box.x + node.box.width + _COLUMN_GAP:
        return False
    for outer in heading.ancestors():
        if screen_index.holds(outer, node):
            walls = (inner for inner in node.ancestors() if inner.role in SITE_WIDE or inner.role in DIALOG_ROLES)
            return all(screen_index.holds(wall, heading) for wall in walls)
        if outer.role in _ENCLOSURES:
            return False
    return False


def in_heading(node: Node) -> bool:
    return any(is_heading(outer) or outer.role == "rowheader" for outer in islice(node.lineage(), 3))
