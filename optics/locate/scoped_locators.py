"""Writing locators that say where a node is in the words on the screen, such as `row=Acme Ltd >> Edit`."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from optics.locate.anchored import LONGEST_NAME, is_plain_text
from optics.locate.columns import header_of, is_header_row
from optics.locate.query import Interaction
from optics.locate.regions import contains
from optics.locate.rows import row_around
from optics.locate.sections import titles_around
from optics.locator import Locator, text_locator, with_prefix
from optics.matching.drawn import is_field
from optics.matching.labels import acts_on_row
from optics.matching.rows import rank_as_name
from optics.matching.screen_index import index_of_screen
from optics.matching.surroundings import CELL_ROLES, caption_of
from optics.screen import Node, Screen

_ROW_TEXTS_TRIED = 3
_TITLES_TRIED = 3


class ScopedLocators:
    """Its locators are only likely, so try each."""

    def __init__(
        self, node: Node, screen: Screen, interaction: Interaction, inner: Sequence[str], anchors: Sequence[str]
    ) -> None:
        """`inner` holds the node's locators inside a scope, and `anchors` the known names of its row or caption."""
        self._node = node
        self._screen = screen
        self._interaction = interaction
        self._inner = inner
        self._anchors = anchors

    @property
    def belongs_to_record(self) -> bool:
        """Whether other rows would have the same control, though there may be no other row now."""
        control = self._node.control()
        is_operated = control is not None and (control is self._node or control.role == "button")
        if not self._row or is_header_row(self._row[0]) or not is_operated:
            return False
        is_in_table = self._row[0].role == "row" and self._node.role != "link" and not self._node.editable
        return is_in_table or (acts_on_row(self._node.name) and any(key in self._anchors for key in self._row_keys))

    def inside(self, scopes: Sequence[Locator]) -> Iterator[str]:
        if scopes:
            yield from _joined(" >> ".join(map(str, scopes)), [*self._inner, *self._by_column(), *self._by_caption()])

    def by_row(self) -> Iterator[str]:
        rows = [with_prefix("row", key) for key in self._row_keys]
        # Two sizes of one mug share a name.
        pairs = [f"{rows[0]} >> {other}" for other in rows[1:]]
        inner = [*self._inner, *self._by_column()]
        for row in [*rows[:1], *(pairs if self._is_known_by_two else []), *rows[1:], *pairs]:
            yield from _joined(row, inner)

    def all(self) -> Iterator[str]:
        is_in_table = bool(self._row) and self._row[0].role == "row"
        if self._interaction is Interaction.READ or not self._node.name:
            yield from self._by_caption()
        is_known_by_row = is_in_table or any(key in self._anchors for key in self._row_keys)
        if is_known_by_row:
            yield from self.by_row()
        for title in self._titles:
            yield from _joined(with_prefix("in", title), [*self._inner, *self._by_caption()])
        if not is_known_by_row:
            yield from self.by_row()
        if caption := self._caption:
            yield from _joined(with_prefix("near", caption), self._inner)
        for title in self._titles[:1] if is_in_table else ():
            yield from _joined(with_prefix("in", title), list(islice(self.by_row(), 3)))

    def _by_column(self) -> list[str]:
        cell = next((outer for outer in self._node.lineage() if outer.role in CELL_ROLES), None)
        header = header_of(cell) if cell else None
        if header is None:
            return []
        column = with_prefix("column", header.text)
        if self._node.is_control and self._node is not cell:
            return list(_joined(column, self._inner))
        return [column]

    def _by_caption(self) -> list[str]:
        if self._row and self._row[0].role == "row" and self._by_column():
            return []
        near = [with_prefix("near", self._caption)] if self._caption else []
        if not is_field(self._node) and self._node.role != "slider":
            return near
        captions = filter(None, [self._caption, *self._titles[:1]])
        return [*map(text_locator, captions), *near]

    @cached_property
    def _caption(self) -> str:
        return caption_of(self._node, index_of_screen(self._screen)).rstrip(" :*")

    @cached_property
    def _titles(self) -> list[str]:
        titles = (title for title in titles_around(self._node) if 0 < len(title) <= LONGEST_NAME)
        return list(dict.fromkeys(islice(titles, _TITLES_TRIED)))

    @cached_property
    def _row(self) -> tuple[Node, ...]:
        return row_around(self._node)

    @property
    def _is_known_by_two(self) -> bool:
        return sum(key in self._anchors for key in self._row_keys) > 1

    @cached_property
    def _row_keys(self) -> list[str]:
        parts = [part for outer in self._row for part in (outer, *outer.descendants())]
        texts = [part for part in parts if is_plain_text(part) and not contains(self._node, part)]
        # A menu's other items say nothing about this one.
        texts = [text for text in texts if not any(outer.role.startswith("menuitem") for outer in text.lineage())]
        known = [anchor for anchor in self._anchors if any(anchor in (part.own_text, part.value) for part in parts)]
        ranked = sorted(texts, key=rank_as_name)
        # A state or an amount names a row only for today.
        names = [text.text for text in ranked if rank_as_name(text) < 2]
        return list(dict.fromkeys([*known, *names]))[:_ROW_TEXTS_TRIED]


def _joined(scope: str, inner: Sequence[str]) -> Iterator[str]:
    return (f"{scope} >> {written}" for written in inner)
