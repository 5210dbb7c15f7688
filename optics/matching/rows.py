"""Finds the row or card that a control belongs to, and the text that tells it from the other rows."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from optics.matching.attributes import holds_value
from optics.matching.labels import acts_on_row, meaning
from optics.matching.row_identifiers import STATES, codes_and_names, is_name_like
from optics.matching.screen_index import ScreenIndex, text_of
from optics.matching.spelling import same_words, spelling
from optics.matching.surroundings import (
    CELL_ROLES,
    LONGEST_TEXT,
    SITE_WIDE,
    has_letter_or_digit,
    in_heading,
    landmark_of,
)
from optics.screen import ROW_ROLES, Node
from optics.words import words_of

_MOST_TEXTS = 24
_FEW_TEXTS = 6
_MOST_ROWS = 40
_HIGHEST_LIST = 5  # In ancestors above one of its controls.
_SERIAL = re.compile(r"^\D{0,8}\d{3,}$")


@dataclass(frozen=True)
class Row:
    """What is stored about the row that an element was in. A "flat list" has no element around each row."""

    keys: tuple[str, ...] = ()  # The texts that together tell it from the other rows.
    details: tuple[str, ...] = ()  # More of its text, which may change.
    others: tuple[str, ...] = ()  # The names of the nearest other rows.
    span: int = 0  # In a flat list: how many texts the row had.
    repeats: bool = False  # Whether other rows had the same control.
    codes: tuple[str, ...] = ()  # Its record's numbers, email addresses and dates. A match must have them all.
    names: tuple[str, ...] = ()  # Names that only this row had. A match may lose one, but not replace it.
    words: tuple[str, ...] = ()  # All its name-like texts, used to tell whether a candidate's row has a new name.


class LookalikeRows:
    """Finds the row of each duplicate control: the largest part of the page that holds it and no other duplicate."""

    def __init__(self, duplicates: list[Node], index: ScreenIndex, remembered: Row | None = None) -> None:
        remembered = remembered or Row()
        self._index = index
        self._span = remembered.span
        self._positions = sorted(index.position[node] for node in duplicates)
        # A row ends where it meets a remembered name, even when the next row has lost its control.
        self._positions_per_key = [index.positions_of_text(key) for key in remembered.keys]
        self._other_name_positions: list[int] = []
        for name in remembered.others:
            self._other_name_positions += index.positions_of_text(name)
        self._other_name_positions.sort()

    def container(self, node: Node) -> Node:
        """The element around the node's row. In a flat list, that is the node itself or a wrapper of it."""
        own_count = self._index.count_within(self._positions, node)
        container = node
        for outer in node.ancestors():
            has_other_duplicates = self._index.count_within(self._positions, outer) > own_count
            if has_other_duplicates or self._joins_rows(container, outer):
                break
            container = outer
            if self._has_remembered_name(outer) or self._is_row(outer, node):
                break
        return container

    def _has_remembered_name(self, outer: Node) -> bool:
        """Whether it contains all the keys of the remembered row, or the name of one of the other rows."""
        index = self._index
        keys = self._positions_per_key
        if keys and all(index.count_within(positions, outer) for positions in keys):
            return True
        return index.count_within(self._other_name_positions, outer) > 0

    def _joins_rows(self, branch: Node, outer: Node) -> bool:
        """Whether `outer` holds both the remembered row and another, which is `branch`.

        It does when the remembered key is outside `branch`, and `branch` has a text of its own in the same markup.
        """
        index = self._index
        if not self._positions_per_key or branch.role in CELL_ROLES:
            return False
        key_positions = self._positions_per_key[0]
        if index.count_within(key_positions, branch):
            return False
        keys = index.nodes_at(index.within(key_positions, outer)[:3])
        if not keys:
            return False
        key_markups = {_markup_path(key) for key in keys}
        texts = index.nodes_at(index.within(index.all_texts, branch)[:_MOST_TEXTS])
        return any(_markup_path(text) in key_markups and not text.is_control for text in texts)

    def _is_row(self, outer: Node, node: Node) -> bool:
        if outer.role in ROW_ROLES or _is_card(outer, self._index):
            most_texts = _MOST_TEXTS
        elif len(self._positions) == 1 and not self._positions_per_key and self._acts_on_texts_in(outer, node):
            most_texts = _FEW_TEXTS
        else:
            return False
        return 0 < self._index.count_texts_around(node, outer) <= most_texts

    def _acts_on_texts_in(self, outer: Node, node: Node) -> bool:
        """Whether the node is an action such as Edit beside some plain text, which makes any small block a row."""
        index = self._index
        if not outer.parent or outer.tag == "body" or index.count_controls(outer) > _FEW_TEXTS:
            return False
        texts = (index.nodes[at] for at in index.within(index.texts_for(node), outer))
        has_plain_text = any(not text.control() for text in texts)
        if not has_plain_text or not acts_on_row(node.name):
            return False
        return not any(map(holds_value, index.controls_within(outer)))

    def text_nodes(self, node: Node) -> list[Node]:
        """The nodes that hold its row's text, its own among them."""
        index = self._index
        container = self.container(node)
        if self._is_flat(node, container) and container.parent:
            positions = self._flat_row_positions(node, container.parent)
        else:
            positions = index.within(index.texts_for(node), container)[: 2 * _MOST_TEXTS]
        if self._span and node.parent in (container, container.parent):
            positions = self._nearest_within_span(positions, node)
        return [
            text for text in index.nodes_at(positions) if not holds_value(text) and has_letter_or_digit(text_of(text))
        ]

    def _nearest_within_span(self, positions: list[int], node: Node) -> list[int]:
        """The positions nearest to the node and outside it, as many as the remembered row had texts."""
        index = self._index
        outside = [at for at in positions if not index.contains(node, index.nodes[at])]
        outside.sort(key=lambda at: abs(at - index.position[node]))
        return sorted(outside[: self._span])

    def _is_flat(self, node: Node, container: Node) -> bool:
        """Whether the container has no text but the node's, so that the row's text lies beside the container."""
        return self._index.count_texts_around(node, container) == 0

    def _flat_row_positions(self, node: Node, parent: Node) -> list[int]:
        """The positions of a row's texts in a flat list: those that lead up to its control, or those that follow it."""
        index = self._index
        texts = index.within(index.texts_for(node), parent)
        if parent.role == "row":
            return texts[:_MOST_TEXTS]
        duplicates = index.within(self._positions, parent)
        place = bisect_left(duplicates, index.position[node])
        if not texts or place == len(duplicates):
            return []
        text_comes_first = texts[0] < duplicates[0]
        if text_comes_first:
            start = 0
            if place > 0:
                previous = index.nodes[duplicates[place - 1]]
                start = index.end(previous) + 1
            return _between(texts, start, index.position[node])[-_MOST_TEXTS:]
        end = len(index.nodes)
        if place + 1 < len(duplicates):
            end = duplicates[place + 1]
        return _between(texts, index.end(node) + 1, end)[:_MOST_TEXTS]

    def texts(self, node: Node) -> list[str]:
        """Its row's texts other than its own, the likeliest name of the row first."""
        ranked = sorted(self._other_text_nodes(node), key=rank_as_name)
        return list(dict.fromkeys(map(text_of, ranked)))

    def _short_texts(self, node: Node) -> list[str]:
        return list(dict.fromkeys(text[:LONGEST_TEXT] for text in self.texts(node)))

    def _other_text_nodes(self, node: Node) -> list[Node]:
        return [text for text in self.text_nodes(node) if not self._index.contains(node, text)]

    def remember(self, node: Node, name: str) -> Row:
        """What to store about the node's row. `name` is the node's own label."""
        peers = self._peers(node)
        if not peers and not self._is_in_row(node, name):
            return Row()
        other_rows = [self._short_texts(peer) for peer in peers]
        row = _row_from_texts(self._short_texts(node), other_rows)
        if peers and self.container(node) is node:
            row = replace(row, span=len(self.text_nodes(node)))
        if not row.keys:
            return row
        return self._with_identifiers(row, node, peers)

    def _peers(self, node: Node) -> list[Node]:
        """The same control in the other rows of the node's list, nearest first."""
        index = self._index
        position = index.position[node]
        first = max(0, bisect_left(self._positions, position) - _MOST_ROWS // 2)
        near = index.nodes_at(self._positions[first : first + _MOST_ROWS])
        near.sort(key=lambda other: abs(index.position[other] - position))
        return [other for other in near if other is not node and _share_template(node, other)]

    def _with_identifiers(self, row: Row, node: Node, peers: list[Node]) -> Row:
        """The row with its `codes`, `names` and `words` filled in."""
        # The other items of its own menu are actions, which a release may rename, and no names of the record.
        texts = [text for text in self._other_text_nodes(node) if not _is_fellow_action(text, node)]
        other_rows = [list(map(text_of, self._other_text_nodes(peer))) for peer in peers]
        codes, names = codes_and_names(texts, other_rows, self._index)
        name_like = filter(is_name_like, map(text_of, texts))
        words = dict.fromkeys([*row.keys, *name_like])
        # A section or a menu also passes for a row, but its texts come and go, so only a record keeps names.
        role = self.container(node).role
        is_list_entry = bool(peers) or role == "listitem"
        is_record = role == "row" or (is_list_entry and len(texts) <= _FEW_TEXTS)
        if not is_record:
            names = []
        names = [name for name in names if name not in row.keys]
        return replace(row, codes=tuple(codes), names=tuple(names), words=tuple(words))

    def _is_in_row(self, node: Node, name: str) -> bool:
        """Whether a control with no peers belongs to a row, as the only Edit of a table with one row does."""
        index = self._index
        if not self._is_row(self.container(node), node) or landmark_of(node) in SITE_WIDE:
            return False
        texts = self.text_nodes(node)
        title = min(texts, key=rank_as_name, default=node)
        # An element that is itself the row's title needs no row to identify it.
        if index.contains(node, title) or same_words(text_of(title), name):
            return False
        # Controls side by side are a menu, and one of them is not the name of the others.
        title_control = title.control()
        if title_control and not index.contains(title_control, node) and not in_heading(title):
            return title_control.role == "link" and self._is_row_action(node, name, texts)
        return not any(outer.role == "columnheader" for outer in node.lineage())

    def _is_row_action(self, node: Node, name: str, texts: list[Node]) -> bool:
        """Whether the node acts on the row that has these texts, and is not just one more item of a menu."""
        if any(text.role == "columnheader" for text in texts):
            return False
        if acts_on_row(name) or not node.name:
            return True
        controls = {text.control() for text in texts}
        alike = [control for control in controls if control and _markup_path(control) == _markup_path(node)]
        return self.container(node).role == "row" and len(alike) <= 3


def siblings_of(control: Node) -> list[Node]:
    """The other controls that one template has made with it, such as the items of its list."""
    markup = _markup_path(control)
    for outer in islice(control.ancestors(), _HIGHEST_LIST):
        alike = (other for other in outer.descendants() if other.tag == control.tag and other is not control)
        if siblings := [other for other in alike if other.visible and _markup_path(other) == markup]:
            return siblings
    return []


def names_a_record(node: Node, old_role: str, old_style: Sequence[str]) -> bool:
    """Whether it is a link in a list of records, and of the same make as the remembered one."""
    link = node.control()
    if link is None or link.role != "link" or old_role != "link" or landmark_of(link) in SITE_WIDE:
        return False
    classes = link.attributes.get("class", "").split()
    is_same_make = set(old_style) <= set(classes) and bool(old_style) == bool(classes)
    is_alone_in_its_item = all(sibling.parent is not link.parent for sibling in siblings_of(link))
    return is_same_make and bool(siblings_of(link)) and is_alone_in_its_item and not acts_on_row(link.name)


def _is_fellow_action(text: Node, node: Node) -> bool:
    """Whether the text is another item of the list or menu that the control is an item of."""
    control = text.control()
    own_list = next((outer for outer in islice(node.ancestors(), 2) if outer.role in ("list", "menu")), None)
    if control is None or own_list is None:
        return False
    is_menu = own_list.role == "menu" or "menu" in words_of(own_list.attributes.get("class", ""))
    return _markup_path(control) == _markup_path(node) or (is_menu and own_list in control.ancestors())


def _between(positions: list[int], start: int, end: int) -> list[int]:
    """The positions from `start` up to but not including `end`."""
    return positions[bisect_left(positions, start) : bisect_left(positions, end)]


def _markup_path(node: Node) -> tuple[tuple[str, str], ...]:
    """The tag and class of the node and of each ancestor, which are equal for the same part of two rows."""
    return tuple((outer.tag, outer.attributes.get("class", "")) for outer in node.lineage())


def _is_card(outer: Node, index: ScreenIndex) -> bool:
    """Whether it has one heading, and a sibling of the same class that has a heading too."""
    classes = outer.attributes.get("class")
    if not classes or not outer.parent or index.count_within(index.headings, outer) != 1:
        return False
    for sibling in islice(outer.parent.children, 8):
        is_alike = sibling is not outer and sibling.attributes.get("class") == classes
        if is_alike and index.count_within(index.headings, sibling):
            return True
    return False


def _share_template(node: Node, other: Node) -> bool:
    """Whether the two come from one template, as in two rows. A link in the header and again in the footer does not."""
    if [outer.tag for outer in node.lineage()] == [outer.tag for outer in other.lineage()]:
        return True
    classes = node.attributes.get("class")
    return bool(classes) and classes == other.attributes.get("class") and landmark_of(node) == landmark_of(other)


def rank_as_name(node: Node) -> int:
    """How well a text names its row: 0 for a heading, 1 for words or a serial number, and 2 for the rest.

    A state or a number ranks last because it may be another row's tomorrow.
    """
    if in_heading(node):
        return 0
    if not node.own_text or _is_button_text(node):
        return 2
    text = text_of(node)
    if _is_serial_number(text):
        return 1
    if _is_number_or_state(text):
        return 2
    return 1


def _is_button_text(node: Node) -> bool:
    control = node.control()
    return control is not None and control.role == "button" and control.text == text_of(node)


def _is_serial_number(text: str) -> bool:
    return bool(_SERIAL.match(text)) and spelling(text)[-1].isdigit() and text[0] not in "$€£¥₹"


def _is_number_or_state(text: str) -> bool:
    terms = [term for term in meaning(text) if not term[0].isdigit()]
    has_too_few_letters = text.isascii() and sum(map(str.isalpha, text)) < 2
    is_number = has_too_few_letters or not terms or text[0].isdigit()
    return is_number or STATES.issuperset(terms)


def _row_from_texts(texts: list[str], other_rows: list[list[str]]) -> Row:
    """The row with its `keys`, `details` and `others`, from its own texts and those of the other rows."""
    in_every_row: set[str] = set()
    if other_rows:
        in_every_row = set(texts).intersection(*other_rows)
    distinctive = [text for text in texts if text not in in_every_row]
    keys = _keys(distinctive, other_rows)
    if keys and len(other_rows) <= 2 and texts[0] in in_every_row:
        # With so few rows, a shared first text may be the item's name and not a label, as with two sizes of one mug.
        keys.append(texts[0])
    details = [text for text in distinctive if text not in keys and len(text) > 2]
    other_names = [name for name in _row_names(other_rows, in_every_row) if name not in texts]
    return Row(keys=tuple(keys), details=tuple(details[:3]), others=tuple(other_names[:8]), repeats=bool(other_rows))


def _row_names(rows: list[list[str]], in_every_row: set[str]) -> list[str]:
    """The first distinctive text of each row that has one."""
    names = []
    for row in rows:
        name = next((text for text in row if text not in in_every_row), "")
        if name and name not in names:
            names.append(name)
    return names


def _keys(texts: list[str], other_rows: list[list[str]]) -> list[str]:
    """The fewest leading texts that no other row has all of. Empty when another row has the same texts."""
    keys: list[str] = []
    for text in texts:
        rows_with_text = [row for row in other_rows if text in row]
        if not keys or len(rows_with_text) < len(other_rows):
            keys.append(text)
            other_rows = rows_with_text
        if not other_rows:
            return keys
    return []
