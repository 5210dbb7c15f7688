"""The row or card that a control belongs to, and the text that tells it from the other rows."""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from itertools import islice

from optics.matching.attributes import holds_value
from optics.matching.labels import acts_on_row, meaning
from optics.matching.row_identifiers import STATES, is_name_like, marks_of
from optics.matching.screen_index import ScreenIndex, text_of
from optics.matching.spelling import same_words, spelling
from optics.matching.surroundings import CELL_ROLES, LONGEST_TEXT, SITE_WIDE, in_heading, is_worded, landmark_of
from optics.screen import Node

_MOST_TEXTS = 24
_FEW_TEXTS = 6
_MOST_ROWS = 40
_SERIAL = re.compile(r"^\D{0,8}\d{3,}$")


@dataclass(frozen=True)
class Row:
    keys: tuple[str, ...] = ()  # All of these together name the row.
    details: tuple[str, ...] = ()  # More of its text, which may change.
    others: tuple[str, ...] = ()  # What named the nearest other rows.
    span: int = 0  # In a flat list: how many texts the row had.
    repeats: bool = False  # Whether other rows had the same control.
    codes: tuple[str, ...] = ()  # Its record's numbers, addresses and dates, which must all stay.
    names: tuple[str, ...] = ()  # Words that only this row had, which no others may replace.
    words: tuple[str, ...] = ()  # All its short texts, to tell a new one by.


class LookalikeRows:
    """The rows of a set of look-alikes: each has the largest part of the page that holds none of the others."""

    def __init__(self, twins: list[Node], screen_index: ScreenIndex, remembered: Row | None = None) -> None:
        self._screen_index, self._span = screen_index, remembered.span if remembered else 0
        self._positions = sorted(screen_index.index[twin] for twin in twins)
        # A row ends where it meets a remembered name, even when the next row has lost its control.
        self._keys = [screen_index.saying(key) for key in remembered.keys] if remembered else []
        self._others = (
            sorted(at for name in remembered.others for at in screen_index.saying(name)) if remembered else []
        )

    def home(self, node: Node) -> Node:
        screen_index, home = self._screen_index, node
        own = screen_index.count_within(self._positions, node)
        for outer in node.ancestors():
            if screen_index.count_within(self._positions, outer) > own or self._joins_rows(home, outer):
                break
            home = outer
            has_keys = self._keys and all(screen_index.count_within(places, outer) for places in self._keys)
            if has_keys or screen_index.count_within(self._others, outer) or self._is_row(outer, node):
                break
        return home

    def _joins_rows(self, branch: Node, outer: Node) -> bool:
        """Whether the remembered name is in a branch beside this one, and this one has a name in the same spot."""
        screen_index = self._screen_index
        if not self._keys or branch.role in CELL_ROLES or screen_index.count_within(self._keys[0], branch):
            return False
        keys = {_shape(screen_index.nodes[at]) for at in screen_index.within(self._keys[0], outer)[:3]}
        texts = screen_index.within(screen_index.all_texts, branch)[:_MOST_TEXTS] if keys else []
        return any(_shape(screen_index.nodes[at]) in keys and not screen_index.nodes[at].is_control for at in texts)

    def _is_row(self, outer: Node, node: Node) -> bool:
        screen_index = self._screen_index
        if outer.role in ("row", "article", "listitem") or _is_card(outer, screen_index):
            most = _MOST_TEXTS
        elif len(self._positions) == 1 and not self._keys and self._acts_on(outer, node):
            most = _FEW_TEXTS
        else:
            return False
        texts = screen_index.texts(node)
        return 0 < screen_index.count_within(texts, outer) - screen_index.count_within(texts, node) <= most

    def _acts_on(self, outer: Node, node: Node) -> bool:
        """A lone Edit beside a few words acts on what they name, whatever holds them."""
        screen_index = self._screen_index
        if (
            not outer.parent
            or outer.tag == "body"
            or screen_index.count_within(screen_index.control_positions, outer) > _FEW_TEXTS
        ):
            return False
        controls = [screen_index.nodes[at] for at in screen_index.within(screen_index.control_positions, outer)]
        texts = (screen_index.nodes[at] for at in screen_index.within(screen_index.texts(node), outer))
        is_named = any(not text.control() for text in texts)
        return is_named and acts_on_row(node.name) and not any(map(holds_value, controls))

    def texts(self, node: Node) -> list[Node]:
        """The nodes that hold its row's text, its own among them."""
        screen_index, home = self._screen_index, self.home(node)
        positions = screen_index.within(screen_index.texts(node), home)[: 2 * _MOST_TEXTS]
        if self._is_flat(node, home) and home.parent:
            positions = self._stretch(node, home.parent)
        if self._span and node.parent in (home, home.parent):
            others = [at for at in positions if not screen_index.holds(node, screen_index.nodes[at])]
            positions = sorted(sorted(others, key=lambda at: abs(at - screen_index.index[node]))[: self._span])
        found = (screen_index.nodes[at] for at in positions)
        return [text for text in found if not holds_value(text) and is_worded(text_of(text))]

    def _is_flat(self, node: Node, home: Node) -> bool:
        texts = self._screen_index.texts(node)
        return self._screen_index.count_within(texts, home) == self._screen_index.count_within(texts, node)

    def _stretch(self, node: Node, parent: Node) -> list[int]:
        """In a flat list, a row is the text that runs up to its control, or on from it."""
        screen_index = self._screen_index
        texts = screen_index.within(screen_index.texts(node), parent)
        if parent.role == "row":
            return texts[:_MOST_TEXTS]
        twins = screen_index.within(self._positions, parent)
        place = bisect_left(twins, screen_index.index[node])
        if not texts or place == len(twins):
            return []
        if texts[0] < twins[0]:
            start, end = (
                screen_index.end(screen_index.nodes[twins[place - 1]]) + 1 if place else 0,
                screen_index.index[node],
            )
            return texts[bisect_left(texts, start) : bisect_left(texts, end)][-_MOST_TEXTS:]
        end = twins[place + 1] if place + 1 < len(twins) else len(screen_index.nodes)
        return texts[bisect_left(texts, screen_index.end(node) + 1) : bisect_left(texts, end)][:_MOST_TEXTS]

    def wording(self, node: Node) -> list[str]:
        """Its row's other texts, the likeliest name of the row first."""
        return list(dict.fromkeys(map(text_of, sorted(self._other_texts(node), key=_rank))))

    def _short_wording(self, node: Node) -> list[str]:
        return list(dict.fromkeys(text[:LONGEST_TEXT] for text in self.wording(node)))

    def _other_texts(self, node: Node) -> list[Node]:
        return [text for text in self.texts(node) if not self._screen_index.holds(node, text)]

    def remember(self, node: Node, name: str) -> Row:
        screen_index = self._screen_index
        place = bisect_left(self._positions, screen_index.index[node])
        near = [screen_index.nodes[at] for at in self._positions[max(0, place - _MOST_ROWS // 2) :][:_MOST_ROWS]]
        near.sort(key=lambda twin: abs(screen_index.index[twin] - screen_index.index[node]))
        peers = [twin for twin in near if twin is not node and _built_alike(node, twin)]
        if not peers and not self._stands_in_row(node, name):
            return Row()
        others = [self._short_wording(peer) for peer in peers]
        ours = self._short_wording(node)
        rows = [ours, *others]
        shared = set(ours).intersection(*others) if others else set()
        keys = _keys([text for text in ours if text not in shared], others)
        if keys and len(peers) <= 2 and ours[0] in shared:
            # Two sizes of one mug: what so few rows share may be their name, and not a label.
            keys.append(ours[0])
        details = [text for text in ours if text not in shared and text not in keys and len(text) > 2]
        names = (next((text for text in row if text not in shared), "") for row in rows[1:])
        other_names = [name for name in dict.fromkeys(names) if name and name not in ours]
        span = len(self.texts(node)) if peers and self.home(node) is node and self._is_flat(node, node) else 0
        row = Row(tuple(keys), tuple(details[:3]), tuple(other_names[:8]), span, bool(peers))
        return self._with_marks(row, node, peers) if keys else row

    def _with_marks(self, row: Row, node: Node, peers: list[Node]) -> Row:
        texts = self._other_texts(node)
        other_rows = [[text_of(text) for text in self._other_texts(peer)] for peer in peers]
        codes, names = marks_of(texts, other_rows, self._screen_index)
        words = dict.fromkeys([*row.keys, *filter(is_name_like, map(text_of, texts))])
        # A section or a menu also passes for a row, and its texts come and go.
        role = self.home(node).role
        is_record = role == "row" or (len(texts) <= _FEW_TEXTS and (bool(peers) or role == "listitem"))
        names = [name for name in names if is_record and name not in row.keys]
        return replace(row, codes=tuple(codes), names=tuple(names), words=tuple(words))

    def _stands_in_row(self, node: Node, name: str) -> bool:
        """The only Edit of a table with one row still belongs to that row. A row's own title belongs to none."""
        screen_index = self._screen_index
        if not self._is_row(self.home(node), node) or landmark_of(node) in SITE_WIDE:
            return False
        texts = self.texts(node)
        title = min(texts, key=_rank, default=node)
        if screen_index.holds(node, title) or same_words(text_of(title), name):
            return False
        # Controls side by side are a menu, and one of them is not the name of the others.
        titled = title.control()
        if titled and not screen_index.holds(titled, node) and not in_heading(title):
            alike = {control for text in texts if (control := text.control()) and _shape(control) == _shape(node)}
            is_action = acts_on_row(name) or (self.home(node).role == "row" and len(alike) <= 3) or not node.name
            return titled.role == "link" and is_action and not any(text.role == "columnheader" for text in texts)
        return not any(outer.role == "columnheader" for outer in node.lineage())


def _shape(node: Node) -> tuple[tuple[str, str], ...]:
    return tuple((outer.tag, outer.attributes.get("class", "")) for outer in node.lineage())


def _is_card(outer: Node, screen_index: ScreenIndex) -> bool:
    style = outer.attributes.get("class")
    if not style or not outer.parent or screen_index.count_within(screen_index.headings, outer) != 1:
        return False
    siblings = islice(outer.parent.children, 8)
    return any(
        other is not outer
        and other.attributes.get("class") == style
        and screen_index.count_within(screen_index.headings, other)
        for other in siblings
    )


def _built_alike(node: Node, twin: Node) -> bool:
    """Two rows come from one template. A link in the header and again in the footer does not."""
    if [outer.tag for outer in node.lineage()] == [outer.tag for outer in twin.lineage()]:
        return True
    style = node.attributes.get("class")
    return bool(style) and style == twin.attributes.get("class") and landmark_of(node) == landmark_of(twin)


def _rank(text: Node) -> int:
    """Headings name a row best, then words, then a state or a figure, which may be another row's tomorrow."""
    wording = text_of(text)
    if in_heading(text):
        return 0
    control = text.control()
    if not text.own_text or (control and control.role == "button" and control.text == wording):
        return 2
    terms = [term for term in meaning(wording) if not term[0].isdigit()]
    is_figure = (wording.isascii() and sum(map(str.isalpha, wording)) < 2) or not terms or wording[0].isdigit()
    if _SERIAL.match(wording) and spelling(wording)[-1].isdigit() and wording[0] not in "$€£¥₹":
        return 1
    return 2 if is_figure or STATES.issuperset(terms) else 1


def _keys(ours: list[str], others: list[list[str]]) -> list[str]:
    """The fewest leading texts that no other row has all of. None when another row reads the same."""
    keys: list[str] = []
    for text in ours:
        remaining = [row for row in others if text in row]
        if not keys or len(remaining) < len(others):
            keys.append(text)
            others = remaining
        if not others:
            return keys
    return []
