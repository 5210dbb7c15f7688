"""Picks the few nodes of a large screen that are worth a full comparison."""

from bisect import bisect_left

from optics.matching import attributes
from optics.matching.attributes import ControlKind
from optics.matching.fingerprint import Fingerprint
from optics.matching.labels import key_terms, overlap
from optics.matching.lookalikes import duplicates_of, sharing_attributes, similarly_named, values_for_caption
from optics.matching.rows import LookalikeRows
from optics.matching.screen_index import ScreenIndex
from optics.matching.spelling import same_words
from optics.matching.step_element import element_to_match
from optics.matching.traits import ROW_SELECTORS, Purpose
from optics.screen import Node

_MOST_NAMES = 12
_MOST_PER_GROUP = 12


class CandidateSearch:
    """Searches one screen for the nodes that may be one fingerprint's element."""

    def __init__(self, fingerprint: Fingerprint, index: ScreenIndex) -> None:
        self._fingerprint = fingerprint
        self._index = index
        self._rows: dict[Node, LookalikeRows] = {}

    def shortlist(self) -> list[Node]:
        fingerprint = self._fingerprint
        found = sharing_attributes(fingerprint.traits, self._index, fingerprint.purpose)
        if fingerprint.is_value:
            groups = self._value_groups()
        else:
            groups = [
                *self._name_groups(),
                self._nameless_controls(),
                self._with_same_icon(),
                *self._row_selector_groups(),
            ]
        if fingerprint.traits.kind is ControlKind.CHOICE or fingerprint.purpose is Purpose.SELECT:
            groups.append(list(self._index.list_boxes))
        for group in groups:
            found += self._likeliest(group)
        if fingerprint.is_value:
            return list(dict.fromkeys(found))
        return list(dict.fromkeys(element_to_match(node, self._index, fingerprint.purpose) for node in found))

    def row_texts(self, node: Node) -> list[str]:
        """The texts of the node's row, its likeliest name first. Empty when the remembered element had no row."""
        row = self._fingerprint.row
        if not row.keys:
            return []
        if node not in self._rows:
            duplicates = duplicates_of(node, self._index, self._fingerprint.purpose)
            self._rows |= dict.fromkeys(duplicates, LookalikeRows(duplicates, self._index, row))
        return self._rows[node].texts(node)

    def _value_groups(self) -> list[list[Node]]:
        """The values at the remembered caption: those with the remembered role, and the rest."""
        old = self._fingerprint.traits
        same_role = []
        other_role = []
        for node in values_for_caption(old.label, self._index):
            if (node.role or node.tag) == old.role:
                same_role.append(node)
            else:
                other_role.append(node)
        return [same_role, other_role]

    def _name_groups(self) -> list[list[Node]]:
        """The elements with the names that are closest to the remembered one, in a group for each name."""
        old = self._fingerprint.traits
        groups = similarly_named(old, self._index)
        if len(groups) > 4 * _MOST_NAMES:
            # Reading the meaning of a name is slow, so the likeliest are first picked by their letters.
            from rapidfuzz.fuzz import ratio

            groups.sort(key=lambda group: -ratio(old.label.lower(), attributes.name_of(group[0]).lower()))
            del groups[4 * _MOST_NAMES :]
        old_terms = key_terms(old.label)

        def closeness(group: list[Node]) -> float:
            name = attributes.name_of(group[0])
            return overlap(old_terms, key_terms(name)) + int(same_words(old.label, name))

        groups.sort(key=closeness, reverse=True)
        return groups[:_MOST_NAMES]

    def _nameless_controls(self) -> list[Node]:
        """The controls with no name. The remembered element may have had none, or now have only a caption or icon."""
        old = self._fingerprint.traits
        nameless = self._index.controls_by_name.get("", [])
        if old.name:
            nameless = [node for node in nameless if node.visible or node.transparent]
        return [node for node in nameless if old.kind in (attributes.kind_of(node), ControlKind.PLAIN)]

    def _with_same_icon(self) -> list[Node]:
        """For an icon with no name: the controls that have it now, and have gained a name."""
        old = self._fingerprint.traits
        if old.name or not old.icon:
            return []
        with_parts = (node for node in self._index.controls if node.children and node.name and node.visible)
        return [node for node in with_parts if not set(old.icon).isdisjoint(attributes.icon_of(node))]

    def _row_selector_groups(self) -> list[list[Node]]:
        if self._fingerprint.traits.kind is not ControlKind.TOGGLE:
            return []
        return [self._index.controls_by_name.get(name, []) for name in ROW_SELECTORS]

    def _likeliest(self, group: list[Node]) -> list[Node]:
        """Cut a large group to the nodes nearest to the remembered row's name or caption, or else to the old place."""
        if len(group) <= _MOST_PER_GROUP:
            return group
        text_positions = self._positions_of_rarest_text()

        def distance(node: Node) -> tuple[bool, float]:
            if text_positions:
                return not node.visible, _distance_to_nearest(self._index.position[node], text_positions)
            return not node.visible, self._distance_from_old_place(node)

        return sorted(group, key=distance)[:_MOST_PER_GROUP]

    def _positions_of_rarest_text(self) -> list[int]:
        """Where the screen has the rarest of the remembered row's keys, or else of the element's nearby texts."""
        old = self._fingerprint.traits
        texts = self._fingerprint.row.keys or (old.caption, old.label, *old.company)
        positions_per_text = [self._index.positions_of_text(text) for text in texts if text]
        on_screen = [positions for positions in positions_per_text if positions]
        return min(on_screen, key=len, default=[])

    def _distance_from_old_place(self, node: Node) -> float:
        old_x, old_y = self._fingerprint.traits.place[:2]
        return abs(node.box.x - old_x) + abs(node.box.y + self._index.scroll.y - old_y)


def _distance_to_nearest(position: int, positions: list[int]) -> int:
    after = bisect_left(positions, position) % len(positions)
    return min(abs(positions[after] - position), abs(positions[after - 1] - position))
