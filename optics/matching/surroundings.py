"""The text around an element: its caption, the heading above it and its neighbours."""

from bisect import bisect_left, bisect_right
from itertools import islice

from optics.matching.marks import Kind, holds_value, kind_of
from optics.matching.survey import Survey, is_heading, text_of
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


def texts_beside(node: Node, outer: Node, survey: Survey, most: int) -> tuple[list[Node], list[Node]]:
    """The nodes with text before and after this one inside `outer`, nearest first."""
    texts = survey.texts(node)
    first, last = bisect_left(texts, survey.index[outer]), bisect_right(texts, survey.end(outer))
    start, end = bisect_left(texts, survey.index[node]), bisect_right(texts, survey.end(node))
    before, after = texts[max(first, start - most) : start][::-1], texts[end : min(last, end + most)]
    return [survey.nodes[at] for at in before], [survey.nodes[at] for at in after]


def company_of(node: Node, survey: Survey, each_side: int) -> list[str]:
    """The nearest texts on both sides."""
    company: list[str] = []
    for side in texts_beside(node, list(node.lineage())[-1], survey, 2 * each_side):
        texts = dict.fromkeys(text_of(near)[:LONGEST_TEXT] for near in side)
        company += islice((text for text in texts if any(map(str.isalpha, text))), each_side)
    return list(dict.fromkeys(company))


def text_before(node: Node, survey: Survey) -> str:
    before, _ = texts_beside(node, list(node.lineage())[-1], survey, 3)
    return next(filter(is_worded, map(text_of, before)), "")[:LONGEST_TEXT]


def column_of(node: Node, survey: Survey) -> str:
    """The header of the table column that it stands in."""
    cell = next((outer for outer in islice(node.lineage(), 6) if outer.role in CELL_ROLES), None)
    table = cell and next((outer for outer in cell.ancestors() if outer.role in ("table", "grid")), None)
    if not cell or not table or not cell.parent:
        return ""
    if table not in survey.header_rows:
        first = next((inner for inner in table.descendants() if inner.role == "row"), table)
        headers = [inner for inner in first.children if inner.role == "columnheader"]
        is_header_row = headers and not any(inner.text for inner in first.children if inner not in headers)
        survey.header_rows[table] = first.children if is_header_row else []
    headers, cells = survey.header_rows[table], cell.parent.children
    if len(headers) != len(cells) or cell in headers:
        return ""
    return headers[cells.index(cell)].text[:LONGEST_TEXT]


def caption_of(node: Node, survey: Survey) -> str:
    """The text that a person would take for the name of a control or value that has none."""
    for outer in islice(node.ancestors(), 5):
        if outer.role == "row" and (column := column_of(node, survey)):
            return column
        before, after = (_loose_text(side, node, outer, survey) for side in texts_beside(node, outer, survey, 3))
        # A checkbox stands before its words, and a figure may stand above them.
        leads = kind_of(node) is Kind.TOGGLE and outer.children[0].role == node.role
        if caption := (after or before) if leads else (before or after):
            return caption
        if survey.count_within(survey.texts(node), outer) > survey.count_within(survey.texts(node), node) + 2:
            break
    return ""


def _loose_text(side: list[Node], node: Node, outer: Node, survey: Survey) -> str:
    """The nearest text on one side, unless it is another control's or another field stands between."""
    # A figure is another value, unless it is the choice that a checkbox or radio button stands for.
    counts = str.isalnum if node.role in TOGGLE_ROLES else str.isalpha
    near = next((near for near in side if any(map(counts, text_of(near)))), None)
    if not near or holds_value(near):
        return ""
    control = near.control()
    if control and not survey.holds(control, node):
        return ""
    low, high = sorted((survey.index[near], survey.index[node]))
    positions = survey.control_positions
    between = [survey.nodes[at] for at in positions[bisect_right(positions, low) : bisect_left(positions, high)]]
    if any(other.visible and kind_of(other) is kind_of(node) for other in between):
        return ""
    return text_of(_first_line(near, outer, survey))[:LONGEST_TEXT]


def _first_line(near: Node, outer: Node, survey: Survey) -> Node:
    """Of a title with a line of explanation under it, the title."""
    block = next((part for part in near.lineage() if part.parent is outer), near)
    lines = survey.within(survey.texts(near), block)
    if len(lines) != 2 or block is outer or survey.count_within(survey.control_positions, block):
        return near
    first = survey.nodes[lines[0]]
    is_stacked = survey.nodes[lines[1]].box.y > first.box.centre.y
    return first if is_stacked and is_worded(text_of(first)) else near


def sections_of(node: Node, survey: Survey) -> tuple[str, str]:
    """The heading that it stands under, and the higher one above that."""
    below = 0 if is_heading(node) else bisect_left(survey.headings, survey.index[node])
    above = (survey.nodes[at] for at in survey.headings[max(0, below - 6) : below][::-1])
    above = (heading for heading in above if heading.visible or not node.visible)
    reaching = (heading for heading in above if not survey.holds(heading, node) and _reaches(heading, node, survey))
    nearest = next(reaching, None)
    higher = nearest and next((heading for heading in reaching if heading.tag < nearest.tag), None)
    return nearest.text[:LONGEST_TEXT] if nearest else "", higher.text[:LONGEST_TEXT] if higher else ""


def _reaches(heading: Node, node: Node, survey: Survey) -> bool:
    if node.visible and heading.box.x > node.box.x + node.box.width + _COLUMN_GAP:
        return False
    for outer in heading.ancestors():
        if survey.holds(outer, node):
            walls = (inner for inner in node.ancestors() if inner.role in SITE_WIDE or inner.role in DIALOG_ROLES)
            return all(survey.holds(wall, heading) for wall in walls)
        if outer.role in _ENCLOSURES:
            return False
    return False


def in_heading(node: Node) -> bool:
    return any(is_heading(outer) or outer.role == "rowheader" for outer in islice(node.lineage(), 3))
