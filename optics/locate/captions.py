"""Finds the field that a caption names, when the app has not tied the two together with a label."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from optics.locate.drawn_values import frame_of
from optics.locate.query import Interaction, Query
from optics.locate.regions import contains, last_words_of_classes, on_one_line, pieces_in
from optics.locate.text_match import PROSE_ROLES, TextMatch, bare_caption, is_visible_enough, match_of, suits
from optics.locator import Kind, Locator
from optics.matching.drawn import is_field, opens_list
from optics.screen import Node, Screen

_FARTHEST_SHARED_ANCESTOR = 4
_NO_SHARED_ANCESTOR = 99
_NEED_A_FIELD = (Interaction.TYPE, Interaction.TOGGLE, Interaction.SELECT, Interaction.UPLOAD)


class _Distance(NamedTuple):
    """How far a field is from a caption. It sorts nearest first."""

    levels: int  # How many of the caption's ancestors do not contain the field.
    on_other_line: bool
    gap: float  # From side to side.


def fields_named_by(
    matches: list[Node],
    query: Query,
    locator: Locator,
    read_whole: Callable[[], Screen],
    is_in_scope: Callable[[Node], bool],
) -> list[Node]:
    """The fields that belong to the matches, if those are only captions. Otherwise the matches themselves."""
    if not matches or not _is_only_caption(matches[0], query, locator):
        return matches
    screen = read_whole()
    captions = filter(None, (screen.twin(caption) for caption in matches if caption.visible))
    fields = filter(None, (field_for(caption, screen, query.interaction) for caption in captions))
    return list(dict.fromkeys(filter(is_in_scope, fields))) or matches


def _is_only_caption(node: Node, query: Query, locator: Locator) -> bool:
    interaction = query.interaction
    if suits(node, interaction):
        return False
    if interaction is Interaction.TYPE or (interaction in _NEED_A_FIELD and locator.kind is Kind.COLUMN):
        return True
    # What a selector finds, and any control, can be pressed or read as it is.
    if not locator.is_wording or _is_own_control(node):
        return False
    if interaction is not Interaction.READ:
        return interaction in _NEED_A_FIELD
    if node.role in PROSE_ROLES - {"paragraph", "columnheader"} or match_of(node, locator) is TextMatch.WHOLE_WORDS:
        return False
    if query.reads_beside is not None:
        return query.reads_beside
    return _label_around(node) is not None or node.text.endswith(":")


def _is_own_control(node: Node) -> bool:
    """A label may show a pointer, and is no control for that."""
    return node.is_control and (bool(node.role) or _label_around(node) is None)


def _label_around(node: Node) -> Node | None:
    return next((outer for outer in islice(node.lineage(), 3) if outer.tag == "label"), None)


def field_for(caption: Node, screen: Screen, interaction: Interaction) -> Node | None:
    """The field for a caption, which is a node of the whole `screen`: a text beside the field, or its wrapper."""
    for outer in caption.ancestors():
        if suits(outer, interaction):
            return outer
    inside = [node for node in caption.descendants() if _is_usable(node, interaction)]
    if len(inside) == 1:
        return inside[0]
    if inside or _is_own_control(caption):
        return None
    label = _label_around(caption)
    tied = _element_tied_to(label, screen) if label else None
    field = (label and _field_of_label(label, tied, interaction)) or _field_beside(caption, screen, interaction)
    # The label's own field is hidden for now, and a plain one beside it is another.
    if field and tied and tied.editable and not tied.visible and not _draws(field, tied):
        return None
    return field or (_switch_of_setting(caption) if interaction is Interaction.TOGGLE else None)


def _switch_of_setting(title: Node) -> Node | None:
    """A setting is often a block of a title and a hint, with an unnamed switch on its side."""
    block = title.parent
    if block is None or block.parent is None or next(pieces_in(block), None) is not title:
        return None
    others = [piece for piece in pieces_in(block.parent) if not contains(block, piece)]
    if len(others) != 1 or any(piece.is_control for piece in pieces_in(block)):
        return None
    [switch] = others
    is_unnamed_switch = suits(switch, Interaction.TOGGLE) and not switch.label
    return switch if is_unnamed_switch and on_one_line(block.box, switch.box) else None


def _element_tied_to(label: Node, screen: Screen) -> Node | None:
    # A web component has the attribute, and the label is inside it.
    tied_id = label.attributes.get("for") or (label.parent and label.parent.attributes.get("for"))
    return next((node for node in screen.nodes if tied_id and node.attributes.get("id") == tied_id), None)


def _field_of_label(label: Node, tied: Node | None, interaction: Interaction) -> Node | None:
    """A label may be tied to a wrapper, to a hidden field that a library draws anew, or to nothing."""
    for wrapper in islice((tied or label).lineage(), 3):
        parts = [wrapper, *wrapper.descendants()]
        usable = [part for part in parts if _is_usable(part, interaction)]
        fields = [field for field in usable if not any(outer in usable for outer in field.ancestors())]
        others = [part for part in parts if part.tag == "label" and part.visible and part.text and part is not label]
        if others or len(fields) > 1:
            return None
        if fields:
            is_tied = tied is not None and _draws(fields[0], tied)
            return fields[0] if is_tied or _is_only_field_after(label, fields[0], parts) else None
    return None


def _draws(field: Node, tied: Node) -> bool:
    """Whether it lies in the element that a label is tied to, or is the list or editor that is shown in its place."""
    is_drawn = opens_list(field) or field.tag not in ("input", "select", "textarea")
    return contains(tied, field) or (is_drawn and not tied.visible)


def _is_only_field_after(label: Node, field: Node, parts: list[Node]) -> bool:
    """Whether a small wrapper holds the label and then the field, perhaps with a hint or a prefix between."""
    if label not in parts or parts.index(field) < parts.index(label) or _has_other_label(field, label):
        return False
    others = [part for part in parts if part.visible and is_field(part) and not contains(field, part)]
    starts_with_label = not any(part.own_text and part.visible for part in parts[: parts.index(label)])
    between = [part for part in parts[parts.index(label) : parts.index(field)] if not contains(label, part)]
    # A text in the label's own style is another field's caption.
    texts = [part for part in between if part.own_text and part.visible and not _is_in_frame(part, field)]
    return starts_with_label and not others and all(text.box.height < label.box.height for text in texts)


def _field_beside(caption: Node, screen: Screen, interaction: Interaction) -> Node | None:
    position = screen.nodes.index(caption)
    neighbours = [_first_field(caption, screen.nodes[position + 1 :], interaction)]
    if interaction is Interaction.TOGGLE:
        neighbours.append(_first_field(caption, screen.nodes[:position][::-1], interaction))
    # A checkbox between two captions belongs to the one that it shares a wrapper and a line with.
    fields = [field for field in neighbours if field]
    return min(fields, key=lambda field: _distance(caption, field), default=None)


def _is_usable(node: Node, interaction: Interaction) -> bool:
    return suits(node, interaction) and is_visible_enough(node, interaction)


def _first_field(caption: Node, nodes: list[Node], interaction: Interaction) -> Node | None:
    """The first field among the nodes, if it belongs to the caption.

    Other text or another control between the two means that the caption's own field is gone.
    """
    usable = (node for node in nodes if _is_usable(node, interaction))
    field = next((node for node in usable if not (interaction is Interaction.READ and _is_in_toolbar(node))), None)
    if field is None or _has_other_label(field, caption) or not _is_beside(caption, field):
        return None
    nested_with_caption = {*caption.lineage(), *caption.descendants()}
    for node in nodes[: nodes.index(field)]:
        is_noticed = node.visible and (node.is_control or any(map(str.isalnum, node.own_text)))
        if is_noticed and node not in nested_with_caption and not _is_in_frame(node, field):
            return None
    return field


def _has_other_label(field: Node, caption: Node) -> bool:
    # Every code editor calls itself something like "Editor content".
    if "code-editor" in field.attributes:
        return False
    label = field.label or field.attributes.get("caption", "")
    # A drawn list may add its choice to its label, or have nothing else for one.
    without_choice = label.removesuffix(field.text) if opens_list(field) else label
    return bool(without_choice.strip()) and bare_caption(caption.text) not in map(bare_caption, (label, without_choice))


def _is_in_frame(node: Node, field: Node) -> bool:
    """Whether it belongs to the drawing of the field, as a list's value and an editor's toolbar do."""
    if contains(node, field) and not node.own_text:
        return True
    if opens_list(field):
        return contains(frame_of(field), node)
    return field.tag != "input" and _is_in_toolbar(node)


def _is_in_toolbar(node: Node) -> bool:
    return any(outer.role == "toolbar" or "toolbar" in last_words_of_classes(outer) for outer in node.lineage())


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
