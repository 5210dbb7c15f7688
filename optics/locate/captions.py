"""The field that a caption names, when the app has not tied the two together."""

from optics.locate.query import Interaction
from optics.locate.text_match import bare_caption, suits
from optics.screen import Node, Screen

_FARTHEST_SHARED_ANCESTOR = 4


def field_for(caption: Node, screen: Screen, interaction: Interaction) -> Node | None:
    """`caption` is a node of the whole `screen`: a text beside the field, or a wrapper around it."""
    if around := next((node for node in caption.ancestors() if suits(node, interaction)), None):
        return around
    inside = [node for node in caption.descendants() if _is_usable(node, interaction)]
    if inside:
        return inside[0] if len(inside) == 1 else None
    if caption.is_control:
        return None
    place = screen.nodes.index(caption)
    neighbours = [_first_field(caption, screen.nodes[place + 1 :], interaction)]
    if interaction is Interaction.TOGGLE:
        neighbours.append(_first_field(caption, screen.nodes[:place][::-1], interaction))
    # A box between two captions belongs to the one that it shares a line and a wrapper with.
    ranked = sorted((_distance(caption, field), place, field) for place, field in enumerate(neighbours) if field)
    return ranked[0][2] if ranked else None


def _is_usable(node: Node, interaction: Interaction) -> bool:
    return suits(node, interaction) and (node.visible or interaction is Interaction.UPLOAD)


def _first_field(caption: Node, onward: list[Node], interaction: Interaction) -> Node | None:
    """Other words or another control on the way mean that the caption's own field is gone."""
    own = {*caption.lineage(), *caption.descendants()}
    for node in onward:
        if _is_usable(node, interaction):
            labelled_otherwise = node.label and bare_caption(node.label) != bare_caption(caption.text)
            return None if labelled_otherwise or not _is_beside(caption, node) else node
        if node.visible and node not in own and (node.is_control or any(map(str.isalnum, node.own_text))):
            return None
    return None


def _is_beside(caption: Node, field: Node) -> bool:
    levels, off_line, _ = _distance(caption, field)
    rows = [
        next((node for node in part.ancestors() if node.role in ("row", "listitem")), None) for part in (caption, field)
    ]
    if levels > _FARTHEST_SHARED_ANCESTOR or (off_line and field.checked is not None):
        return False
    # Below the caption is fine, unless that is another row which has a caption of its own.
    return rows[0] is rows[1] or rows[1] is None or not rows[1].text


def _distance(caption: Node, field: Node) -> tuple[int, bool, float]:
    around_field = set(field.ancestors())
    levels = next((level for level, node in enumerate(caption.ancestors()) if node in around_field), 99)
    text, box = caption.box, field.box
    off_line = box.y >= text.y + text.height or text.y >= box.y + box.height
    return levels, off_line, max(box.x - text.x - text.width, text.x - box.x - box.width)
