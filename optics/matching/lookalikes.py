"""Finds the elements of a screen that could be mistaken for a given one."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from optics import lexicon
from optics.matching import attributes
from optics.matching.attributes import ControlKind
from optics.matching.labels import Likeness, likeness, meaning, search_strings, terms_of
from optics.matching.questions import is_answer
from optics.matching.screen_index import ScreenIndex, text_of
from optics.matching.spelling import index_key, same_words
from optics.matching.step_element import element_to_match
from optics.matching.surroundings import CELL_ROLES, LONGEST_TEXT, caption_of, column_of, table_around
from optics.matching.traits import Purpose, Traits, is_value, lead_of, value_caption
from optics.screen import Node

_MOST_CAPTIONS = 60


def duplicates_of(node: Node, index: ScreenIndex, purpose: Purpose) -> list[Node]:
    """The node, and the others that differ from it only by their surroundings, such as the Edit of every row."""
    same = _same_values(node, index) if is_value(node, purpose) else _same_elements(node, index)
    others = [other for other in same if not index.are_nested(other, node)]
    return [node, *others]


def _same_values(node: Node, index: ScreenIndex) -> list[Node]:
    """The values with the node's tag, visibility and caption."""
    caption = _lead_or_caption(node, index)
    same = [other for other in values_for_caption(caption, index) if other.tag == node.tag]
    return [other for other in same if other.visible == node.visible and _lead_or_caption(other, index) == caption]


def _same_elements(node: Node, index: ScreenIndex) -> list[Node]:
    """The elements with the node's name, visibility, kind and `_distinction`."""
    kind = attributes.kind_of(node)
    by_name = index.controls_by_name if node.is_control else index.plain_by_name
    named = by_name.get(index_key(attributes.name_of(node)), [])
    same = [other for other in named if other.visible == node.visible and attributes.kind_of(other) is kind]
    if len(same) <= 1:
        return same
    distinction = _distinction(node, index)
    return [other for other in same if _distinction(other, index) == distinction]


def _distinction(node: Node, index: ScreenIndex) -> object:
    """What tells apart two controls of one name and kind in the same row: the column, the icon or the caption."""
    if node not in index.distinctions:
        if attributes.name_of(node):
            index.distinctions[node] = column_of(node, index)
        elif attributes.kind_of(node) is ControlKind.BUTTON:
            index.distinctions[node] = attributes.icon_of(node) or (node.tag, node.attributes.get("class"))
        else:
            index.distinctions[node] = _place_in_row(node) or caption_of(node, index)
    return index.distinctions[node]


def _place_in_row(node: Node) -> tuple[int, int] | None:
    """Its cell's number and the row's length, for a control that has a cell to itself in a row of records."""
    cell = next((outer for outer in node.ancestors() if outer.role in CELL_ROLES), None)
    # A row of two cells is a caption and its field.
    if cell is None or cell.text or cell.parent is None or len(cell.parent.children) <= 2:
        return None
    return cell.parent.children.index(cell), len(cell.parent.children)


def _lead_or_caption(value: Node, index: ScreenIndex) -> str:
    caption = value_caption(value, index)
    return lead_of(value, caption) or caption


def values_for_caption(caption: str, index: ScreenIndex) -> list[Node]:
    """The nodes that this caption may belong to: those beside it, under it in a table, or beginning with it."""
    found: list[Node] = []
    for place in _places_of_caption(caption, index)[:_MOST_CAPTIONS]:
        caption_node = index.nodes[index.all_texts[place]]
        for cell in _cells_under(caption_node):
            found += _nodes_with_all_its_text(cell)
        found.append(caption_node)
        if caption_node.parent:
            found.append(caption_node.parent)
        for neighbour in index.nodes_at(index.all_texts[max(0, place - 1) : place + 3]):
            wrappers = islice(neighbour.lineage(), 5)
            found += [wrapper for wrapper in wrappers if not index.contains(wrapper, caption_node)]
    return [node for node in dict.fromkeys(found) if not attributes.holds_value(node)]


def _places_of_caption(caption: str, index: ScreenIndex) -> list[int]:
    """The places in `index.all_texts` of the texts that are this caption, or that begin with it."""
    if not caption:
        return []
    search = _search_for_any(search_strings(caption))
    likely_places = [place for place, key in enumerate(index.text_keys) if search(key)]
    places = []
    for place in likely_places:
        text = text_of(index.nodes[index.all_texts[place]])
        lead = re.split(r"[:：]|\S*\d", text)[0]
        if likeness(caption, lead) >= Likeness.REWORDED or same_words(caption, text[:LONGEST_TEXT]):
            places.append(place)
    return places


def _nodes_with_all_its_text(node: Node) -> Iterator[Node]:
    """The node, and those inside it that hold all of its text."""
    yield node
    for child in node.children:
        if child.text and child.text == node.text:
            yield from _nodes_with_all_its_text(child)


def _cells_under(text: Node) -> list[Node]:
    """The cells of the column whose header has this text. Empty when the text is in no column header."""
    header = next((outer for outer in text.lineage() if outer.role == "columnheader"), None)
    if not header or not header.parent:
        return []
    table = table_around(header)
    if not table:
        return []
    header_row = header.parent
    column = header_row.children.index(header)
    cells = []
    for row in _rows_of(table):
        if row is not header_row and len(row.children) == len(header_row.children):
            cells.append(row.children[column])
    return cells


def _rows_of(table: Node) -> Iterator[Node]:
    """The rows that stand in the table itself or in one of its groups, such as `tbody`."""
    for part in table.children:
        for row in (part, *part.children):
            if row.role == "row":
                yield row


def _search_for_any(strings: set[str]) -> Callable[[str], object]:
    """A function that tests whether a text contains any of the strings."""
    pattern = "|".join(map(re.escape, sorted(strings)))
    never_matches = r"(?!)"
    return re.compile(pattern or never_matches).search


def similarly_named(traits: Traits, index: ScreenIndex) -> list[list[Node]]:
    """The elements whose name shares a word or a meaning with this one's, grouped by name."""
    strings: set[str] = set()
    pictured = [] if traits.name else [lexicon.ICON_MEANINGS.get(word, word) for word in traits.icon if word.isalpha()]
    # A button that agrees may come to name the question's verb, and a search box may come to filter.
    related = [*traits.question] if traits.kind is ControlKind.BUTTON and is_answer(traits.name) else []
    if traits.kind is ControlKind.FIELD and not terms_of(lexicon.SEARCHING).isdisjoint(meaning(traits.name)[:1]):
        related.append(lexicon.SEARCHING)
    for text in (traits.label, *traits.aliases, *pictured, *related):
        strings |= search_strings(text)
    search = _search_for_any(strings)
    groups = [nodes for name, nodes in index.controls_by_name.items() if search(name)]
    if traits.kind is ControlKind.PLAIN:
        groups += [nodes for name, nodes in index.plain_by_name.items() if search(name)]
    return groups


def sharing_attributes(traits: Traits, index: ScreenIndex, purpose: Purpose) -> list[Node]:
    """The elements that share an identity, an address or a unique style with this one."""
    found = []
    for identity in traits.identities:
        found += index.by_identity.get(identity, [])[:4]
    if traits.address:
        found += index.links_to(traits.address)[:8]
    for style in traits.sole_style:
        with_role = index.by_role.get(style, [])
        if len(with_role) == 1:
            found += with_role
    unique_classes = {style for style in traits.sole_style if index.class_counts[style] == 1}
    if unique_classes and not traits.name:
        found += _with_any_class(unique_classes, index)
    return [element_to_match(node, index, purpose) for node in found]


def _with_any_class(classes: set[str], index: ScreenIndex) -> list[Node]:
    search = _search_for_any(classes)
    likely = (node for node in index.nodes if search(node.attributes.get("class", "")))
    return [node for node in likely if classes.intersection(node.attributes["class"].split())]
