"""Whether a drag on a phone certainly did nothing, from the screens before and after it."""

from optics.screen import Node, Screen


def has_changed(before: Screen, after: Screen) -> bool:
    return _looks(before) != _looks(after)


def _looks(screen: Screen) -> list[object]:
    return [(node.wording, node.value, node.checked, node.box) for node in screen.nodes if node.visible]


def has_only_scrolled(node: Node, before: Screen, after: Screen) -> bool:
    """Whether the node and all the rows beside it have moved together, as when the finger picked up nothing."""
    now = {other.handle: other.box for other in after.nodes}

    def shift_of(other: Node) -> tuple[float, float] | None:
        box = now.get(other.handle)
        # Android cuts a row's box at the edge of its list.
        if box is None or (box.width, box.height) != (other.box.width, other.box.height):
            return None
        return box.x - other.box.x, box.y - other.box.y

    dragged = before.twin(node)
    own_shift = dragged and shift_of(dragged)
    if dragged is None or own_shift in (None, (0, 0)):
        return False
    for row in dragged.lineage():
        siblings = row.parent.children if row.parent else []
        shifts = {shift_of(other) for other in siblings if other is not row} - {None}
        if shifts and row.parent and shift_of(row.parent) == (0, 0):
            return shifts == {own_shift}
    return False
