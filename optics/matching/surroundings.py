"""The text around an element: its caption, the heading above it and its neighbours."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice

from optics import lexicon
from optics.matching.attributes import ControlKind, holds_value, kind_of
from optics.matching.screen_index import ScreenIndex, is_heading, text_of
from optics.screen import DIALOG_ROLES, TOGGLE_ROLES, Node

LONGEST_TEXT = 60
_FARTHEST_CAPTION = 12  # In ancestors.
_COLUMN_GAP = 200  # A heading this many pixels to the right belongs to another column.
CELL_ROLES = frozenset({"cell", "gridcell", "columnheader", "rowheader"})
SITE_WIDE = frozenset({"banner", "navigation", "contentinfo"})
_LANDMARKS = SITE_WIDE | DIALOG_ROLES | {"complementary", "main"}
# Roles that limit a heading's scope: a heading inside such an element does not apply to anything outside it.
_ENCLOSURES = DIALOG_ROLES | {"article", "complementary", "form", "group", "listitem", "navigation", "region", "table"}


def has_letter_or_digit(text: str) -> bool:
    return any(map(str.isalnum, text))


def landmark_of(node: Node) -> str:
    """`dialog` inside any dialog, or else the role of the outermost landmark around it, such as `navigation`."""
    roles = [outer.role for outer in node.ancestors() if outer.role in _LANDMARKS]
    if DIALOG_ROLES.intersection(roles):
        return "dialog"
    return roles[-1] if roles else ""


def _root_of(node: Node) -> Node:
    return list(node.lineage())[-1]


def texts_beside(node: Node, outer: Node, index: ScreenIndex, most: int) -> tuple[list[Node], list[Node]]:
    """The nodes with text before and after this one inside `outer`, nearest first."""
    texts = index.texts_for(node)
    outer_start = bisect_left(texts, index.position[outer])
    outer_end = bisect_right(texts, index.end(outer))
    start = bisect_left(texts, index.position[node])
    end = bisect_right(texts, index.end(node))
    before = texts[max(outer_start, start - most) : start]
    after = texts[end : min(outer_end, end + most)]
    return index.nodes_at(reversed(before)), index.nodes_at(after)


def neighbouring_texts(node: Node, index: ScreenIndex, each_side: int) -> list[str]:
    """The nearest texts with letters in them: those before the node, and then those after it."""
    neighbours: list[str] = []
    for side in texts_beside(node, _root_of(node), index, 2 * each_side):
        texts = dict.fromkeys(text_of(near)[:LONGEST_TEXT] for near in side)
        with_letters = (text for text in texts if any(map(str.isalpha, text)))
        neighbours += islice(with_letters, each_side)
    return list(dict.fromkeys(neighbours))


def text_before(node: Node, index: ScreenIndex) -> str:
    before, _ = texts_beside(node, _root_of(node), index, 3)
    for text in map(text_of, before):
        if has_letter_or_digit(text):
            return text[:LONGEST_TEXT]
    return ""


def table_around(node: Node) -> Node | None:
    return next((outer for outer in node.ancestors() if outer.role in ("table", "grid")), None)


def column_of(node: Node, index: ScreenIndex) -> str:
    """The header of the table column that it stands in."""
    cell = next((outer for outer in islice(node.lineage(), 6) if outer.role in CELL_ROLES), None)
    if not cell or not cell.parent:
        return ""
    table = table_around(cell)
    if not table:
        return ""
    if table not in index.header_rows:
        index.header_rows[table] = _header_cells(table)
    headers = index.header_rows[table]
    cells = cell.parent.children
    if len(headers) != len(cells) or cell in headers:
        return ""
    return headers[cells.index(cell)].text[:LONGEST_TEXT]


def _header_cells(table: Node) -> list[Node]:
    """The cells of the table's first row, if it has column headers and its other cells are empty."""
    first_row = next((inner for inner in table.descendants() if inner.role == "row"), table)
    cells = first_row.children
    has_headers = any(cell.role == "columnheader" for cell in cells)
    has_data = any(cell.text for cell in cells if cell.role != "columnheader")
    if has_headers and not has_data:
        return cells
    return []


def caption_of(node: Node, index: ScreenIndex) -> str:
    """The text that a person would take for the name of a control or value that has none."""
    # A wrapper that adds no text does not count, since a component library may use a dozen.
    ancestors = list(islice(node.ancestors(), _FARTHEST_CAPTION))
    with_text = (outer for outer in ancestors if index.count_texts_around(node, outer))
    near = dict.fromkeys([*ancestors[:5], *(islice(with_text, 1) if node.is_control else ())])
    for outer in near:
        if outer.role == "row":
            column = column_of(node, index)
            if column:
                return column
        if caption := _caption_within(outer, node, index):
            return caption
        if index.count_texts_around(node, outer) > 2:
            break
    return ""


def _caption_within(outer: Node, node: Node, index: ScreenIndex) -> str:
    texts_before, texts_after = texts_beside(node, outer, index, 3)
    before = _caption_on_side(texts_before, node, outer, index)
    after = _caption_on_side(texts_after, node, outer, index)
    # A checkbox stands before its caption.
    if kind_of(node) is ControlKind.TOGGLE and outer.children[0].role == node.role:
        return after or before
    # Anything else usually follows its caption, though a number may stand above it.
    return before or after


def _caption_on_side(side: list[Node], node: Node, outer: Node, index: ScreenIndex) -> str:
    """The nearest text on one side, unless it is another control's or another field stands between."""
    nearest = next((text for text in side if _can_be_caption(text_of(text), node)), None)
    if not nearest or holds_value(nearest):
        return ""
    control = nearest.control()
    # A library may listen for presses on every label and cell.
    is_passive = control is not None and (control.role in CELL_ROLES or _is_bare_label(control, index))
    if control and not is_passive and not index.contains(control, node):
        return ""
    if _has_same_kind_between(nearest, node, index):
        return ""
    return text_of(_first_line(nearest, outer, index))[:LONGEST_TEXT]


def _is_bare_label(control: Node, index: ScreenIndex) -> bool:
    """Whether it is a label of no field."""
    return control.tag == "label" and not index.field_of_label(control) and kind_of(control) is not ControlKind.TOGGLE


def _can_be_caption(text: str, node: Node) -> bool:
    if node.role == "switch" and text.lower() in lexicon.SWITCH_STATES:
        return False
    # A number is another value, unless it is the choice that a checkbox or radio button stands for.
    if node.role in TOGGLE_ROLES:
        return has_letter_or_digit(text)
    return any(map(str.isalpha, text))


def _has_same_kind_between(text: Node, node: Node, index: ScreenIndex) -> bool:
    """Whether a visible control of the node's own kind stands between the text and the node."""
    low, high = sorted((index.position[text], index.position[node]))
    controls = index.control_positions
    between = index.nodes_at(controls[bisect_right(controls, low) : bisect_left(controls, high)])
    return any(other.visible and kind_of(other) is kind_of(node) for other in between)


def _first_line(text: Node, outer: Node, index: ScreenIndex) -> Node:
    """The title, when the text is part of a title with one line of explanation under it. Otherwise the text."""
    block = next((part for part in text.lineage() if part.parent is outer), text)
    lines = index.within(index.texts_for(text), block)
    if len(lines) != 2 or block is outer or index.count_controls(block):
        return text
    first, second = index.nodes_at(lines)
    is_stacked = second.box.y > first.box.centre.y
    if is_stacked and has_letter_or_digit(text_of(first)):
        return first
    return text


def sections_of(node: Node, index: ScreenIndex) -> tuple[str, str]:
    """The heading that it stands under, and the higher one above that."""
    headings = _headings_above(node, index)
    nearest = next(headings, None)
    if not nearest:
        return "", ""
    section = nearest.text[:LONGEST_TEXT]
    for heading in headings:
        if heading.tag < nearest.tag:  # As `h2` sorts before `h3`.
            return section, heading.text[:LONGEST_TEXT]
    return section, ""


def _headings_above(node: Node, index: ScreenIndex) -> Iterator[Node]:
    """The headings that apply to the node, nearest first, among the six before it. Empty if the node is a heading."""
    if is_heading(node):
        return
    count_before = bisect_left(index.headings, index.position[node])
    last_few = index.headings[max(0, count_before - 6) : count_before]
    for heading in index.nodes_at(reversed(last_few)):
        if node.visible and not heading.visible:
            continue
        if not index.contains(heading, node) and _applies_to(heading, node, index):
            yield heading


def _applies_to(heading: Node, node: Node, index: ScreenIndex) -> bool:
    """Whether the heading is in the node's part of the page: not in another column, enclosure, dialog or menu."""
    if node.visible and heading.box.x > node.box.x + node.box.width + _COLUMN_GAP:
        return False
    for outer in heading.ancestors():
        if index.contains(outer, node):
            regions = (part for part in node.ancestors() if part.role in SITE_WIDE or part.role in DIALOG_ROLES)
            return all(index.contains(region, heading) for region in regions)
        if outer.role in _ENCLOSURES:
            return False
    return False


def in_heading(node: Node) -> bool:
    return any(is_heading(outer) or outer.role == "rowheader" for outer in islice(node.lineage(), 3))
