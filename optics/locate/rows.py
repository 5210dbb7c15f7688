"""`row=`: the table row, grid row, list item or card that holds a text."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile

from optics import lexicon
from optics.locate.columns import TABLE_ROLES, is_header_row
from optics.locate.mentions import Mention
from optics.locate.regions import (
    Region,
    are_alike,
    contains,
    count_pieces,
    counterparts,
    last_words_of_classes,
    on_one_line,
    pieces_in,
    visible_children,
)
from optics.locate.text_match import TextMatch
from optics.screen import DIALOG_ROLES, ROW_ROLES, Node

_DECLARED_ROLES = ROW_ROLES | {"treeitem"}
# No row reaches past one of these, so nothing above them is taken for a card.
_BOUNDS = DIALOG_ROLES | {"main", "navigation", "banner", "contentinfo", "tabpanel", *TABLE_ROLES}
_MESSAGE_ROLES = ("alert", "status", "tooltip")
_MOST_IN_CARD = 40
_MOST_IN_LONE_ROW = 8
_SIBLINGS_COMPARED = 8


def rows_holding(mentions: list[Mention]) -> Iterator[Region]:
    for mention in mentions:
        node = mention.node
        if not node.visible:
            continue
        is_partial = mention.match is TextMatch.WHOLE_WORDS
        in_list = row_around(node, may_be_lone=False)
        nodes = in_list or row_around(node, may_be_lone=not is_partial)
        if not nodes:
            continue
        row = nodes[0]
        is_bare = len(nodes) == 1 and count_pieces(row, 2) < 2
        if _is_message(row) or (is_bare and _is_in_navigation(row)):
            continue
        rank = (is_partial, not in_list, is_header_row(row), is_bare, mention.match)
        yield Region(nodes, rank, _rows_inside(row), partial_text=mention.partial_text)
        for spanned in _rows_below_spanned_by(node, row):
            yield Region((spanned,), rank, partial_text=mention.partial_text)


def _rows_below_spanned_by(node: Node, row: Node) -> list[Node]:
    cell = next((outer for outer in node.lineage() if outer.parent is row), node)
    span = cell.attributes.get("rowspan", "")
    if not span.isdecimal() or row.parent is None:
        return []
    place = row.parent.children.index(row)
    return row.parent.children[place + 1 : place + int(span)]


def row_around(node: Node, *, may_be_lone: bool = True) -> tuple[Node, ...]:
    """The elements of the node's row, or none.

    `may_be_lone` also accepts a small block with no other like it, as the one row that a filter leaves is.
    """
    if node.editable and not any(outer.role == "row" for outer in node.ancestors()):
        # A search field that holds the text is no result.
        may_be_lone = False
    rows = [outer for outer in _within_bounds(node) if _is_row(outer, node)]
    while len(rows) > 1 and _is_part_of(rows[0], rows[1], node):
        rows.pop(0)
    if rows and rows[0].role == "row":
        return _with_pinned_parts(rows[0])
    line = _line_without_wrapper(node, rows[0] if rows else None)
    if line or rows:
        return line or (rows[0],)
    return _lone_row(node) if may_be_lone else ()


def _within_bounds(node: Node) -> list[Node]:
    return list(takewhile(lambda outer: outer.role not in _BOUNDS and outer.tag != "body", node.lineage()))


def _is_row(outer: Node, node: Node) -> bool:
    if outer.role in _DECLARED_ROLES:
        return True
    if outer.role in ("cell", "gridcell", "form", "list") or outer.parent is None:
        return False
    count = count_pieces(outer, _MOST_IN_CARD + 1)
    if count > _MOST_IN_CARD:
        return False
    if not lexicon.CARD_CLASS_WORDS.isdisjoint(last_words_of_classes(outer)):
        return True
    return count > 1 and (_is_named_as_item(outer) or any(_others_like(outer, node)))


def _is_named_as_item(node: Node) -> bool:
    """Whether its class and its parent's say so, as `result-item` in `result-list` does."""
    is_in_list = node.parent is not None and "list" in last_words_of_classes(node.parent)
    return is_in_list and not lexicon.ROW_CLASS_WORDS.isdisjoint(last_words_of_classes(node))


def _others_like(row: Node, node: Node) -> Iterator[Node]:
    """The row's siblings that have something of their own in the node's place."""
    siblings = row.parent.children if row.parent else []
    alike = (other for other in siblings if other is not row and other.visible and are_alike(row, other))
    for other in islice(alike, _SIBLINGS_COMPARED):
        has_counterpart = any(each.wording or not node.wording for each in counterparts(node, row, other))
        if has_counterpart and count_pieces(other, 2) > 1:
            yield other


def _is_part_of(inner: Node, outer: Node, node: Node) -> bool:
    """Whether `inner` only looks like a row, and is a tag, a cell or a captioned value of the row `outer`."""
    is_branch_of_tree = are_alike(inner, outer) and (bool(inner.role) or bool(inner.attributes.get("class")))
    if inner.role == "row" or is_branch_of_tree:
        return False
    others = [piece for piece in pieces_in(inner) if not contains(piece, node) and not contains(node, piece)]
    if outer.role == "row":
        return not (inner.role and any(piece.is_control for piece in others))
    if inner.clickable or any(piece.is_control for piece in others):
        return False
    if not lexicon.CARD_CLASS_WORDS.isdisjoint(last_words_of_classes(inner)):
        return False
    if not others:
        return True
    if outer.role in _DECLARED_ROLES and not inner.role and not inner.attributes.get("class"):
        # A phone's layouts all look alike, so inside an item they are no sign of a list.
        return not any(part.tag.islower() for part in (inner, outer))
    return len(others) == 1 and _is_caption(others[0], outer)


def _is_caption(text: Node, card: Node) -> bool:
    """Whether the text says what a value is, so that other cards have it too."""
    if text.tag == "dt" or text.text.endswith(":"):
        return True
    cards = list(_others_like(card, text))
    return bool(cards) and all(
        any(each.text == text.text for each in counterparts(text, card, other)) for other in cards
    )


def _with_pinned_parts(row: Node) -> tuple[Node, ...]:
    """A grid with pinned columns draws each row in several pieces, which share their number."""
    number = row.attributes.get("aria-rowindex")
    grid = next((outer for outer in row.ancestors() if outer.role in TABLE_ROLES), None)
    if not number or grid is None:
        return (row,)
    numbered = (node for node in grid.descendants() if node.attributes.get("aria-rowindex") == number)
    return tuple(node for node in numbered if node.role == "row" and on_one_line(node.box, row.box)) or (row,)


def _line_without_wrapper(node: Node, limit: Node | None) -> tuple[Node, ...]:
    """The node's line in a list whose cells are all siblings, as in a CSS grid."""
    for branch in takewhile(lambda outer: outer is not limit, _within_bounds(node)):
        siblings = visible_children(branch.parent) if branch.parent else []
        line = [other for other in siblings if on_one_line(other.box, branch.box)]
        if len(line) > 1 and branch in line and _has_repeated_lines(siblings):
            return tuple(line)
    return ()


def _has_repeated_lines(siblings: list[Node]) -> bool:
    """Whether a control of one name stands in two lines, each time beside a text."""
    in_lines: Counter[tuple[str, str]] = Counter()
    for line in _lines_of(siblings):
        if any(node.text and not _control_names([node]) for node in line):
            in_lines.update(_control_names(line).keys())
    return max(in_lines.values(), default=0) > 1


def _lines_of(siblings: list[Node]) -> list[list[Node]]:
    lines: list[list[Node]] = []
    for node in siblings:
        if lines and on_one_line(lines[-1][0].box, node.box):
            lines[-1].append(node)
        else:
            lines.append([node])
    return lines


def _control_names(nodes: list[Node]) -> Counter[tuple[str, str]]:
    parts = (part for node in nodes for part in (node, *node.descendants()))
    return Counter((part.role, part.wording) for part in parts if part.visible and part.is_control and part.role)


def _lone_row(node: Node) -> tuple[Node, ...]:
    if any(outer.role == "heading" and outer.tag == "h1" for outer in node.lineage()):
        return ()
    # Beside a table, a small block with the text is a filter's chip or a heading, and the table has the rows.
    *_, root = node.lineage()
    if any(other.role in TABLE_ROLES and other.visible for other in root.descendants()):
        return ()
    blocks = [outer for outer in _within_bounds(node) if 1 < count_pieces(outer, _MOST_IN_CARD) <= _MOST_IN_LONE_ROW]
    # With a control twice it is a list, whose rows cannot be told apart.
    blocks = [block for block in blocks if max(_control_names([block]).values(), default=1) == 1]
    for block in blocks:
        if block.role == "heading" or not lexicon.HEADER_CLASS_WORDS.isdisjoint(last_words_of_classes(block)):
            return ()
        others = [piece for piece in pieces_in(block) if not contains(piece, node)]
        is_named_so = not lexicon.ROW_CLASS_WORDS.isdisjoint(last_words_of_classes(block))
        if is_named_so or any(piece.clickable for piece in others):
            return (block,)
    return ()


def _rows_inside(row: Node) -> tuple[Node, ...]:
    if row.role == "row":
        return ()
    has_template = bool(row.role or row.attributes.get("class"))
    alike = (node for node in row.descendants() if has_template and node.role == row.role and node.tag == row.tag)
    same_kind = (node for node in alike if node.role or node.attributes.get("class") == row.attributes["class"])
    return tuple(node for node in same_kind if count_pieces(node, 2) > 1)


def _is_message(row: Node) -> bool:
    """A toast may be a list item, and name the very record that is gone."""
    if row.role == "row":
        return False
    lineage = list(row.lineage())
    is_live = row.floating and any(outer.attributes.get("aria-live", "off") != "off" for outer in lineage)
    return is_live or any(outer.role in _MESSAGE_ROLES for outer in lineage)


def _is_in_navigation(row: Node) -> bool:
    return any(outer.role in ("navigation", "banner", "menubar", "tablist") for outer in row.ancestors())
