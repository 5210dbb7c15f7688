"""`column=`: the cells under a header, in a table, a grid, or rows that are only laid out as one."""

from collections.abc import Iterator
from itertools import dropwhile, islice, takewhile

from optics.locate.mentions import Mention
from optics.locate.regions import Region, contains, on_one_line, visible_children
from optics.matching.surroundings import CELL_ROLES
from optics.screen import Box, Node

TABLE_ROLES = ("table", "grid", "treegrid")
_HIGHEST_WRAPPER = 4  # In ancestors above a header.
_WIDEST_SPAN = 1000
_MOST_HEADER_ROWS = 3
_SLACK = 4  # In pixels, for borders.


def headers_among(mentions: list[Mention]) -> Iterator[Region]:
    """The header cells that hold the mentions."""
    for mention in mentions:
        node = mention.node
        cell = next((outer for outer in node.lineage() if outer.role in CELL_ROLES), None)
        row = _row_of(cell) if cell else None
        if cell and row:
            table = table_of(row)
            # On a narrow screen a table hides its header and stacks the cells.
            is_shown = cell.visible or (table is not None and table.visible)
            if is_shown and (is_header_row(row) or _is_first_row_of_plain_table(row)):
                rank = (not is_header_row(row), not cell.visible, mention.match, _is_in_footer(row))
                yield Region((cell,), rank, partial_text=mention.partial_text)
        elif node.visible and (drawn := _drawn_header(node)):
            yield Region((drawn,), (2, False, mention.match, False), partial_text=mention.partial_text)


def cells_under(header: Node, *, with_footer: bool) -> list[Node]:
    """The visible cells, from the top down. A cell that spans other columns too, such as "No data", is none."""
    header_row = _row_of(header) if header.role in CELL_ROLES else None
    if header_row is None:
        return _drawn_cells(header)
    rows = [row for row in _body_rows(header_row) if with_footer or not _is_in_footer(row)]
    spans = _spans(_rows_of(table_of(header_row) or header_row.parent or header_row))
    for table in {table_of(row) for row in rows} - {table_of(header_row)}:
        spans |= _spans(_rows_of(table)) if table else {}
    width = _width(header_row, spans)
    cells = []
    for row in rows:
        is_regular = _width(row, spans) == width or (table_of(row) is table_of(header_row) and row.tag == "tr")
        cells += [cell for cell in _cells_of(row) if _is_under(cell, header, spans if is_regular else {})]
    return sorted((cell for cell in cells if cell.visible or cell.blank), key=lambda cell: cell.box.y)


def header_of(cell: Node) -> Node | None:
    """The lowest header above a cell of a table or a grid."""
    table = table_of(cell) if cell.role in CELL_ROLES else None
    for outer in islice(table.lineage(), _HIGHEST_WRAPPER) if table else ():
        rows = (node for node in outer.descendants() if node.role == "row")
        headers = [header for row in takewhile(is_header_row, rows) for header in _cells_of(row) if header.text]
        above = [header for header in headers if _is_centred_in(cell.box, header.box) and header.box.y < cell.box.y]
        if headers:
            return max(above, key=lambda header: header.box.y, default=None)
    return None


def is_header_row(row: Node) -> bool:
    if row.role != "row":
        return False
    if row.parent and row.parent.tag == "thead":
        return True
    with_text = [cell for cell in _cells_of(row) if cell.text]
    has_only_headers = bool(with_text) and all(cell.role == "columnheader" for cell in with_text)
    # `<th>` is also a row's own name, and the row's other cells may be empty.
    is_only_named = len(with_text) == 1 and any(cell.role != "columnheader" for cell in _cells_of(row))
    return has_only_headers and not (is_only_named and row.parent and row.parent.children[0] is not row)


def table_of(node: Node) -> Node | None:
    return next((outer for outer in node.ancestors() if outer.role in TABLE_ROLES), None)


# Tables and grids


def _row_of(cell: Node) -> Node | None:
    return next((outer for outer in cell.ancestors() if outer.role == "row"), None)


def _outermost(outer: Node, roles: frozenset[str]) -> list[Node]:
    """The descendants with one of the roles, without those of a table inside them."""
    found = []
    for child in outer.children:
        found += [child] if child.role in roles else _outermost(child, roles)
    return found


def _rows_of(outer: Node) -> list[Node]:
    return _outermost(outer, frozenset({"row"}))


def _cells_of(row: Node) -> list[Node]:
    return _outermost(row, CELL_ROLES)


def _is_in_footer(row: Node) -> bool:
    return row.parent is not None and row.parent.tag == "tfoot"


def _is_first_row_of_plain_table(row: Node) -> bool:
    rows = _rows_of(table_of(row) or row)
    return len(rows) > 1 and rows[0] is row and not any(map(is_header_row, rows))


def _body_rows(header_row: Node) -> list[Node]:
    """The rows after the header. A header that stays in place is often a table of its own, above the body's."""
    table = table_of(header_row) or header_row
    for outer in islice(table.lineage(), _HIGHEST_WRAPPER):
        rows = _rows_of(outer)
        later = rows[rows.index(header_row) + 1 :] if header_row in rows else []
        # Another table with a header of its own is not this one's body.
        own = takewhile(lambda row: contains(table, row) or not (is_header_row(row) and row.visible), later)
        if body := [row for row in own if not is_header_row(row)]:
            return body if contains(table, body[0]) or _follows_at_once(body[0], table, outer) else []
    return []


def _follows_at_once(row: Node, table: Node, outer: Node) -> bool:
    texts = (node for node in outer.descendants() if (node.visible and node.own_text) or node in (row, table))
    after_table = dropwhile(lambda node: node is not table, texts)
    return next(node for node in after_table if not contains(table, node)) is row


def undrawn_rows(header: Node, cells: list[Node]) -> str:
    """A warning if the grid says that it has more rows than it has drawn."""
    table = table_of(header)
    declared = table.attributes.get("aria-rowcount", "") if table else ""
    if not declared.isdecimal() or int(declared) <= len(cells) + _MOST_HEADER_ROWS:
        return ""
    return (
        f"The grid with '{header.text}' has about {declared} rows, and only the {len(cells)} that it has drawn count."
    )


def _spans(rows: list[Node]) -> dict[Node, range]:
    """The columns that each cell takes up."""
    spans = {}
    taken_until: dict[int, int] = {}  # By column, the row before which a cell from above ends.
    for number, row in enumerate(rows):
        column = 0
        for cell in _cells_of(row):
            while taken_until.get(column, 0) > number:
                column += 1
            span = spans[cell] = range(column, column + _number(cell, "colspan"))
            taken_until |= dict.fromkeys(span, number + _number(cell, "rowspan"))
            column = span.stop
    return spans


def _number(cell: Node, name: str) -> int:
    written = cell.attributes.get(name) or cell.attributes.get(f"aria-{name}", "")
    return min(int(written), _WIDEST_SPAN) or 1 if written.isdecimal() else 1


def _width(row: Node, spans: dict[Node, range]) -> int:
    return max((spans[cell].stop for cell in _cells_of(row) if cell in spans), default=0)


def _is_under(cell: Node, header: Node, spans: dict[Node, range]) -> bool:
    """By the app's own numbers, or else by counting, or else by where the cell is drawn."""
    numbers = [node.attributes.get("aria-colindex") for node in (cell, header)]
    if all(numbers) and _number(header, "colspan") == 1:
        return numbers[0] == numbers[1] and _number(cell, "colspan") == 1
    if cell in spans and header in spans:
        return spans[header].start <= spans[cell].start and spans[cell].stop <= spans[header].stop
    return _is_centred_in(cell.box, header.box) and cell.box.width <= 1.5 * header.box.width + _SLACK


def _is_centred_in(cell: Box, header: Box) -> bool:
    return header.x <= cell.centre.x <= header.x + header.width


# Rows with no roles, as on a phone


def _drawn_header(text: Node) -> Node | None:
    """The text, or its wrapper, if it stands in a line of others above rows that have as many cells."""
    for outer in islice(text.lineage(), _HIGHEST_WRAPPER):
        line = visible_children(outer.parent) if outer.parent else []
        if len(line) > 1 and outer in line and all(on_one_line(outer.box, other.box) for other in line):
            return outer if _drawn_cells(outer) else None
    return None


def _drawn_cells(header: Node) -> list[Node]:
    header_row = header.parent
    if header_row is None:
        return []
    headers = visible_children(header_row)
    for outer in islice(header_row.ancestors(), _HIGHEST_WRAPPER):
        below = (node for node in outer.descendants() if node.visible and node.box.y > header.box.centre.y)
        lines = [visible_children(node) for node in below if len(node.children) >= len(headers)]
        cells = [line[headers.index(header)] for line in lines if _lines_up(line, headers)]
        if cells:
            return sorted(cells, key=lambda cell: cell.box.y)
    return []


def _lines_up(cells: list[Node], headers: list[Node]) -> bool:
    if len(cells) != len(headers) or not all(on_one_line(cells[0].box, cell.box) for cell in cells):
        return False
    pairs = zip(cells, headers, strict=True)
    return all(_is_centred_in(cell.box, header.box) or _is_centred_in(header.box, cell.box) for cell, header in pairs)
