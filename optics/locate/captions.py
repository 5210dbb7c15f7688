"""Finds the field that a caption names, when the app has not tied the two together with a label."""

from typing import NamedTuple

from optics.locate.query import Interaction
from optics.locate.text_match import bare_caption, suits
from optics.screen import Node, Screen

_FARTHEST_SHARED_ANCESTOR = 4
_NO_SHARED_ANCESTOR = 99


class _Distance(NamedTuple):
    """How far a field is from a caption. It sorts nearest first."""

    levels: int  # How many of the caption's ancestors do not contain the field.
    on_other_line: bool
    gap: float  # From side to side.


def field_for(caption: Node, screen: Screen, interaction: Interaction) -> Node | None:
    """The field for a caption, which is a node of the whole `screen`: a text beside the field, or its wrapper."""
    for outer in caption.ancestors():
        if suits(outer, interaction):
            return outer
    inside = [node for node in caption.descendants() if _is_usable(node, interaction)]
    if len(inside) == 1:
        return inside[0]
    if inside or caption.is_control:
        return None
    return _field_beside(caption, screen, interaction)


def _field_beside(caption: Node, screen: Screen, interaction: Interaction) -> Node | None:
    position = screen.nodes.index(caption)
    neighbours = [_first_field(caption, screen.nodes[position + 1 :], interaction)]
    if interaction is Interaction.TOGGLE:
        neighbours.append(_first_field(caption, screen.nodes[:position][::-1], interaction))
    # A checkbox between two captions belongs to the one that it shares a wrapper and a line with.
    fields = [field for field in neighbours if field]
    return min(fields, key=lambda field: _distance(caption, field), default=None)


def _is_usable(node: Node, interaction: Interaction) -> bool:
    return suits(node, interaction) and (node.visible or interaction is Interaction.UPLOAD)


def _first_field(caption: Node, nodes: list[Node], interaction: Interaction) -> Node | None:
    """The first field among the nodes, if it belongs to the caption.

    Other text or another control between the two means that the caption's own field is gone.
    """
    nested_with_caption = {*caption.lineage(), *caption.descendants()}
    for node in nodes:
        if _is_usable(node, interaction):
            has_other_label = node.label and bare_caption(node.label) != bare_caption(caption.text)
            if has_other_label or not _is_beside(caption, node):
                return None
            return node
        if not node.visible or node in nested_with_caption:
            continue
        if node.is_control or any(map(str.isalnum, node.own_text)):
            return None
    return None


def _is_beside(caption: Node, field: Node) -> bool:
    distance = _distance(caption, field)
    if distance.levels > _FARTHEST_SHARED_ANCESTOR:
        return False
    if distance.on_other_line and field.checked is not None:
        return False
    # Below the caption is fine, unless that is another row which has a caption of its own.
    row = _row_around(field)
    return row is None or row is _row_around(caption) or not row.text


def _row_around(node: Node) -> Node | None:
    return next((outer for outer in node.ancestors() if outer.role in ("row", "listitem")), None)


def _distance(caption: Node, field: Node) -> _Distance:
    around_field = set(field.ancestors())
    shared_levels = (level for level, outer in enumerate(caption.ancestors()) if outer in around_field)
    text, box = caption.box, field.box
    return _Distance(
        levels=next(shared_levels, _NO_SHARED_ANCESTOR),
        on_other_line=box.y >= text.y + text.height or text.y >= box.y + box.height,
        gap=max(box.x - text.x - text.width, text.x - box.x - box.width),
    )
