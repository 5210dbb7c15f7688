"""The elements of a screen that could be taken for a described one."""

import re
from collections.abc import Callable, Iterator

from optics.matching import marks
from optics.matching.marks import Kind
from optics.matching.names import Likeness, clues, likeness, same_words, squeeze
from optics.matching.surroundings import caption_of, column_of
from optics.matching.survey import Survey, text_of
from optics.matching.traits import Purpose, Traits, is_value, lead_of, unit_of, value_caption
from optics.screen import Node

_MOST_CAPTIONS = 60


def twins_of(node: Node, survey: Survey, purpose: Purpose) -> list[Node]:
    """The node and the others that only their surroundings tell from it."""
    if is_value(node, purpose):
        caption = value_caption(node, survey)
        lead = lead_of(node, caption)
        same = [other for other in values_called(lead or caption, survey) if _is_value_twin(other, node, survey)]
    else:
        name, kind = marks.name_of(node), marks.kind_of(node)
        index = survey.controls_by_name if node.is_control else survey.plain_by_name
        same = [other for other in index.get(squeeze(name), []) if other.visible == node.visible]
        same = [other for other in same if marks.kind_of(other) is kind]
        if len(same) > 1:
            look = _look(node, survey)
            same = [other for other in same if _look(other, survey) == look]
    return [node, *(other for other in same if not survey.holds(other, node) and not survey.holds(node, other))]


def _look(node: Node, survey: Survey) -> object:
    """What tells apart two controls of one name and kind in the same row."""
    if node not in survey.looks:
        if marks.name_of(node):
            survey.looks[node] = column_of(node, survey)
        elif marks.kind_of(node) is Kind.BUTTON:
            survey.looks[node] = marks.icon_of(node) or (node.tag, node.attributes.get("class"))
        else:
            survey.looks[node] = caption_of(node, survey)
    return survey.looks[node]


def _is_value_twin(other: Node, node: Node, survey: Survey) -> bool:
    if other.tag != node.tag or other.visible != node.visible:
        return False
    ours, theirs = value_caption(node, survey), value_caption(other, survey)
    lead = lead_of(node, ours)
    return lead == lead_of(other, theirs) and bool(lead or ours == theirs)


def values_called(caption: str, survey: Survey) -> list[Node]:
    """The texts that this caption may belong to: those beside it, under it in a table, or led by it."""
    found: list[Node] = []
    texts, nodes = survey.all_texts, survey.nodes
    for place in _mentions(caption, survey)[:_MOST_CAPTIONS]:
        near = nodes[texts[place]]
        cell = next((outer for outer in near.lineage() if outer.role == "columnheader"), None)
        found += _column(cell) if cell else []
        found += [near, *([near.parent] if near.parent else [])]
        found += (_whole_value(nodes[at], near, survey) for at in texts[max(0, place - 1) : place + 3])
    return [node for node in dict.fromkeys(found) if not marks.holds_value(node)]


def _mentions(caption: str, survey: Survey) -> list[int]:
    if not caption:
        return []
    search = _finder(clues(caption))
    places = [place for place, text in enumerate(survey.squeezed_texts) if search(text)]
    wordings = {place: text_of(survey.nodes[survey.all_texts[place]]) for place in places}
    leads = (
        place
        for place in places
        if likeness(caption, re.split(r"[:：]|\S*\d", wordings[place])[0]) >= Likeness.REWORDED
    )
    return sorted({*leads, *(place for place in places if same_words(caption, wordings[place]))})


def _whole_value(part: Node, caption: Node, survey: Survey) -> Node:
    """A value may be set in parts, as `<b>$</b><b>5</b>` is."""
    for outer in part.ancestors():
        is_several = outer.text != part.text and " " in outer.text and not outer.own_text
        if is_several or survey.holds(outer, caption):
            break
        if outer.text != part.text:
            part = outer
    return part


def _column(header: Node) -> list[Node]:
    table = next((outer for outer in header.ancestors() if outer.role in ("table", "grid")), None)
    if not table or not header.parent:
        return []
    place, width = header.parent.children.index(header), len(header.parent.children)
    rows = [row for part in table.children for row in (part, *part.children) if row.role == "row"]
    return [row.children[place] for row in rows if len(row.children) == width and row is not header.parent]


def _finder(strings: set[str]) -> Callable[[str], object]:
    return re.compile("|".join(map(re.escape, sorted(strings))) or r"(?!)").search


def namesakes(traits: Traits, survey: Survey) -> list[list[Node]]:
    """The elements whose name shares a word or a meaning with this one's, grouped by name."""
    search = _finder({clue for text in (traits.label, *traits.aliases) for clue in clues(text)})
    indexes = [survey.controls_by_name, *([survey.plain_by_name] if traits.kind is Kind.PLAIN else [])]
    return [nodes for index in indexes for name, nodes in index.items() if search(name)]


def marked_alike(traits: Traits, survey: Survey, purpose: Purpose) -> Iterator[Node]:
    """The elements that share an identity, an address or a rare style with this one."""
    found = [node for identity in traits.identities for node in survey.by_identity.get(identity, [])[:4]]
    if traits.address:
        found += survey.links_to(traits.address)[:8]
    rare = {style for style in traits.sole_style if survey.class_counts[style] == 1}
    found += [survey.by_role[style][0] for style in traits.sole_style if len(survey.by_role.get(style, [])) == 1]
    if rare and not traits.name:
        search = _finder(rare)
        styled = (node for node in survey.nodes if search(node.attributes.get("class", "")))
        found += [node for node in styled if rare.intersection(node.attributes["class"].split())]
    return (node if is_value(node, purpose) else unit_of(node, survey) for node in found)
