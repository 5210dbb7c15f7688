"""The elements of a screen that could be taken for a described one."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from optics.matching import marks
from optics.matching.marks import Kind
from optics.matching.names import Likeness, clues, likeness
from optics.matching.spelling import same_words, squeeze
from optics.matching.surroundings import LONGEST_TEXT, caption_of, column_of
from optics.matching.survey import Survey, text_of
from optics.matching.traits import Purpose, Traits, is_value, lead_of, unit_of, value_caption
from optics.screen import Node

_MOST_CAPTIONS = 60


def twins_of(node: Node, survey: Survey, purpose: Purpose) -> list[Node]:
    """The node and the others that only their surroundings tell from it."""
    if is_value(node, purpose):
        called = _called(node, survey)
        same = [other for other in values_called(called, survey) if other.tag == node.tag]
        same = [other for other in same if other.visible == node.visible and _called(other, survey) == called]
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


def _called(value: Node, survey: Survey) -> str:
    caption = value_caption(value, survey)
    return lead_of(value, caption) or caption


def values_called(caption: str, survey: Survey) -> list[Node]:
    """The texts that this caption may belong to: those beside it, under it in a table, or led by it."""
    found: list[Node] = []
    texts, nodes = survey.all_texts, survey.nodes
    for place in _mentions(caption, survey)[:_MOST_CAPTIONS]:
        near = nodes[texts[place]]
        cell = next((outer for outer in near.lineage() if outer.role == "columnheader"), None)
        found += (part for whole in (_column(cell) if cell else []) for part in _layers(whole))
        found += [near, *([near.parent] if near.parent else [])]
        around = (outer for at in texts[max(0, place - 1) : place + 3] for outer in islice(nodes[at].lineage(), 5))
        found += [outer for outer in around if not survey.holds(outer, near)]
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
    return sorted({*leads, *(place for place in places if same_words(caption, wordings[place][:LONGEST_TEXT]))})


def _layers(node: Node) -> Iterator[Node]:
    """The node, and those inside it that hold all of its text."""
    yield node
    for child in node.children:
        if child.text and child.text == node.text:
            yield from _layers(child)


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
