"""Picks the few nodes of a large screen that are worth a full comparison."""

from bisect import bisect_left

from optics.matching import attributes
from optics.matching.attributes import ControlKind
from optics.matching.fingerprint import Fingerprint
from optics.matching.labels import key_terms, overlap
from optics.matching.lookalikes import marked_alike, namesakes, twins_of, values_called
from optics.matching.rows import LookalikeRows
from optics.matching.screen_index import ScreenIndex
from optics.matching.spelling import same_words
from optics.matching.traits import ROW_SELECTORS
from optics.screen import Node

_MOST_NAMES = 12
_MOST_OF_A_NAME = 12


class Candidates:
    def __init__(self, fingerprint: Fingerprint, screen_index: ScreenIndex) -> None:
        self._fingerprint, self._screen_index = fingerprint, screen_index
        self._rows: dict[Node, LookalikeRows] = {}

    def shortlist(self) -> list[Node]:
        fingerprint, screen_index = self._fingerprint, self._screen_index
        old = fingerprint.traits
        found = list(marked_alike(old, screen_index, fingerprint.purpose))
        if fingerprint.is_value:
            values = values_called(old.label, screen_index)
            groups = [
                [node for node in values if ((node.role or node.tag) == old.role) is same] for same in (True, False)
            ]
        else:
            groups = [*self._named(), self._nameless(), *self._row_selectors()]
        for group in groups:
            found += self._likeliest(group)
        return list(dict.fromkeys(found))

    def row_wording(self, node: Node) -> list[str]:
        if not self._fingerprint.row.keys:
            return []
        if node not in self._rows:
            twins = twins_of(node, self._screen_index, self._fingerprint.purpose)
            self._rows |= dict.fromkeys(twins, LookalikeRows(twins, self._screen_index, self._fingerprint.row))
        return self._rows[node].wording(node)

    def _named(self) -> list[list[Node]]:
        old = self._fingerprint.traits
        groups = namesakes(old, self._screen_index)
        if len(groups) > 4 * _MOST_NAMES:
            # Reading the meaning of a name is slow, so the likeliest are first picked by their letters.
            from rapidfuzz.fuzz import ratio

            groups.sort(key=lambda nodes: -ratio(old.label.lower(), attributes.name_of(nodes[0]).lower()))
            del groups[4 * _MOST_NAMES :]
        ours = key_terms(old.label)
        names = {id(nodes): attributes.name_of(nodes[0]) for nodes in groups}
        groups.sort(
            key=lambda nodes: -overlap(ours, key_terms(names[id(nodes)])) - same_words(old.label, names[id(nodes)])
        )
        return groups[:_MOST_NAMES]

    def _nameless(self) -> list[Node]:
        """A control may have lost its name to a caption or a picture, or never have had one."""
        old = self._fingerprint.traits
        nameless = [node for node in self._screen_index.controls_by_name.get("", []) if node.visible or not old.name]
        return [node for node in nameless if old.kind in (attributes.kind_of(node), ControlKind.PLAIN)]

    def _row_selectors(self) -> list[list[Node]]:
        names = ROW_SELECTORS if self._fingerprint.traits.kind is ControlKind.TOGGLE else ()
        return [self._screen_index.controls_by_name.get(name, []) for name in names]

    def _likeliest(self, nodes: list[Node]) -> list[Node]:
        """Of many alike: those nearest to the name of the remembered row or caption, or else to its place."""
        if len(nodes) <= _MOST_OF_A_NAME:
            return nodes
        fingerprint, screen_index = self._fingerprint, self._screen_index
        old = fingerprint.traits
        wanted = fingerprint.row.keys or (old.caption, old.label, *old.company)
        spots = min(filter(None, map(screen_index.saying, filter(None, wanted))), key=len, default=[])

        def distance(node: Node) -> tuple[bool, float]:
            if spots:
                at = screen_index.index[node]
                after = bisect_left(spots, at) % len(spots)
                return not node.visible, min(abs(spots[after] - at), abs(spots[after - 1] - at))
            return not node.visible, abs(node.box.x - old.place[0]) + abs(
                node.box.y + screen_index.scroll.y - old.place[1]
            )

        return sorted(nodes, key=distance)[:_MOST_OF_A_NAME]
