"""The elements of a screen that could be taken for a described one."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from optics.matching import attributes
from optics.matching.attributes import ControlKind
from optics.matching.labels import Likeness, clues, likeness
from optics.matching.screen_index import ScreenIndex, text_of
from optics.matching.spelling import index_key, same_words
from optics.matching.surroundings import LONGEST_TEXT, caption_of, column_of
from optics.matching.traits import Purpose, Traits, is_value, lead_of, unit_of, value_caption
from optics.screen import Node

_MOST_CAPTIONS = 60


def twins_of(node: Node, screen_index: ScreenIndex, purpose: Purpose) -> list[Node]:
    """The node and the others that only their surroundings tell from it."""
    if is_value(node, purpose):
        called = _called(node, screen_index)
        same = [other for other in values_called(called, screen_index) if other.tag == node.tag]
        same = [other for other in same if other.visible == node.visible and _called(other, screen_index) == called]
    else:
        name, kind = attributes.name_of(node), attributes.kind_of(node)
        index = screen_index.controls_by_name if node.is_control else screen_index.plain_by_name
        same = [other for other in index.get(index_key(name), []) if other.visible == node.visible]
        same = [other for other in same if attributes.kind_of(other) is kind]
        if len(same) > 1:
            look = _look(node, screen_index)
            same = [other for other in same if _look(other, screen_index) == look]
    return [
        node,
        *(other for other in same if not screen_index.holds(other, node) and not screen_index.holds(node, other)),
    ]


def _look(node: Node, screen_index: ScreenIndex) -> object:
    """What tells apart two controls of one name and kind in the same row."""
    if node not in screen_index.looks:
        if attributes.name_of(node):
            screen_index.looks[node] = column_of(node, screen_index)
        elif attributes.kind_of(node) is ControlKind.BUTTON:
            screen_index.looks[node] = attributes.icon_of(node) or (node.tag, node.attributes.get("class"))
        else:
            screen_index.looks[node] = caption_of(node, screen_index)
    return screen_index.looks[node]


def _called(value: Node, screen_index: ScreenIndex) -> str:
    caption = value_caption(value, screen_index)
    return lead_of(value, caption) or caption


def values_called(caption: str, screen_index: ScreenIndex) -> list[Node]:
    """The texts that this caption may belong to: those beside it, under it in a table, or led by it."""
    found: list[Node] = []
    texts, nodes = screen_index.all_texts, screen_index.nodes
    for place in _mentions(caption, screen_index)[:_MOST_CAPTIONS]:
        near = nodes[texts[place]]
        cell = next((outer for outer in near.lineage() if outer.role == "columnheader"), None)
        found += (part for whole in (_column(cell) if cell else []) for part in _layers(whole))
        found += [near, *([near.parent] if near.parent else [])]
        around = (outer for at in texts[max(0, place - 1) : place + 3] for outer in islice(nodes[at].lineage(), 5))
        found += [outer for outer in around if not screen_index.holds(outer, near)]
    return [node for node in dict.fromkeys(found) if not attributes.holds_value(node)]


def _mentions(caption: str, screen_index: ScreenIndex) -> list[int]:
    if not caption:
        return []
    search = _finder(clues(caption))
    places = [place for place, text in enumerate(screen_index.squeezed_texts) if search(text)]
    wordings = {place: text_of(screen_index.nodes[screen_index.all_texts[place]]) for place in places}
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


def namesakes(traits: Traits, screen_index: ScreenIndex) -> list[list[Node]]:
    """The elements whose name shares a word or a meaning with this one's, grouped by name."""
    search = _finder({clue for text in (traits.label, *traits.aliases) for clue in clues(text)})
    indexes = [
        screen_index.controls_by_name,
        *([screen_index.plain_by_name] if traits.kind is ControlKind.PLAIN else []),
    ]
    return [nodes for index in indexes for name, nodes in index.items() if search(name)]


def marked_alike(traits: Traits, screen_index: ScreenIndex, purpose: Purpose) -> Iterator[Node]:
    """The elements that share an identity, an address or a rare style with this one."""
    found = [node for identity in traits.identities for node in screen_index.by_identity.get(identity, [])[:4]]
    if traits.address:
        found += screen_index.links_to(traits.address)[:8]
    rare = {style for style in traits.sole_style if screen_index.class_counts[style] == 1}
    found += [
        screen_index.by_role[style][0] for style in traits.sole_style if len(screen_index.by_role.get(style, [])) == 1
    ]
    if rare and not traits.name:
        search = _finder(rare)
        styled = (node for node in screen_index.nodes if search(node.attributes.get("class", "")))
        found += [node for node in styled if rare.intersection(node.attributes["class"].split())]
    return (node if is_value(node, purpose) else unit_of(node, screen_index) for node in found)
