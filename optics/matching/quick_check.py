"""The part of a fingerprint that can be checked against a node that comes with its ancestors and nothing else."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from optics.matching import attributes
from optics.matching.rows import Row
from optics.matching.screen_index import ScreenIndex
from optics.matching.spelling import spelling
from optics.matching.surroundings import landmark_of
from optics.matching.traits import Purpose, Traits, is_value
from optics.screen import Node
from optics.words import holds_words

_HIGHEST_ANCHOR = 8
_LONGEST_ANCHOR = 200


class Anchor(NamedTuple):
    level: int  # How many ancestors up.
    text: str
    touches: bool = False  # Whether the element's own text follows at once.


@dataclass(frozen=True)
class QuickCheck:
    look: str = ""  # A checksum of its role and name.
    marks: tuple[str, ...] = ()  # Kept only when its name alone does not single it out.
    anchors: tuple[Anchor, ...] = ()
    strangers: tuple[str, ...] = ()  # Names of other rows, which the first anchor's ancestor must not hold.

    def __post_init__(self) -> None:
        if any(anchor.level < 0 for anchor in self.anchors):
            raise ValueError("an anchor's level is negative")

    def fits(self, node: Node, purpose: Purpose) -> bool:
        if self.look != _look(node, purpose) or not set(self.marks) <= set(_marks(node, purpose)):
            return False
        lineage = list(node.lineage())
        if not all(
            anchor.level < len(lineage) and _holds(lineage[anchor.level], anchor, node) for anchor in self.anchors
        ):
            return False
        return not any(
            holds_words(lineage[self.anchors[0].level].text, text) for text in self.strangers if self.anchors
        )


def seal(
    node: Node, traits: Traits, row: Row, screen_index: ScreenIndex, purpose: Purpose, has_twins: bool
) -> QuickCheck:
    value = is_value(node, purpose)
    texts = [*row.keys, traits.lead, *([] if traits.name or traits.lead else [traits.caption])]
    if value and not row.keys and _marks(node, purpose) and set(_marks(node, purpose)) & set(traits.identities):
        # What seemed a caption may be another value, or a part of this one. A lasting identity is surer.
        return QuickCheck(_look(node, purpose), tuple(_marks(node, purpose)))
    anchors = [anchor for text in texts if text for anchor in _anchor(node, text, purpose is Purpose.READ and value)]
    if row.keys and anchors and not value:
        anchors += _flat_list_anchor(node, anchors[0], row, screen_index)
    if traits.caption and (value or has_twins or not traits.name):
        anchors += _header_anchor(node, screen_index)
    needs_marks = (
        not anchors
        if value or row.keys
        else has_twins or not traits.name or (node.checked is not None and traits.role == "button")
    )
    home = list(node.lineage())[anchors[0].level] if anchors else node
    strangers = [text for text in row.others if any(holds_words(text, key) for key in row.keys)]
    # One locator may serve several dialogs or records, and each is remembered apart.
    anchors += [anchor for text in (*row.codes, *traits.question) for anchor in _anchor(node, text, value=False)]
    return QuickCheck(
        look=_look(node, purpose),
        marks=tuple(_marks(node, purpose)) if needs_marks or not (value or traits.name) else (),
        anchors=tuple(dict.fromkeys(anchors)),
        strangers=tuple(text for text in strangers if not holds_words(home.text, text)),
    )


def _look(node: Node, purpose: Purpose) -> str:
    if is_value(node, purpose):
        parts = [node.role or node.tag]
    else:
        unit = node.control() or node
        named = node if unit is not node and not unit.role and node.text else unit
        # A button that stays pressed changes its name with its state, as Mute does.
        name = "" if unit.checked is not None and unit.role == "button" else attributes.name_of(named)
        parts = [unit.role or unit.tag, "password" * unit.password, *spelling(name)]
    return f"{zlib.crc32(' '.join([landmark_of(node), *parts]).encode(errors='replace')):08x}"


def _marks(node: Node, purpose: Purpose) -> list[str]:
    unit = node if is_value(node, purpose) else node.control() or node
    kept = [mark for mark in attributes.identities_of(unit) if attributes.is_lasting(mark) or mark.startswith("name=")]
    if is_value(node, purpose):
        return [mark for mark in kept if not holds_words(mark, node.text)]
    address = attributes.address_of(unit.attributes.get("href", ""), "")
    return [
        *kept,
        *([f"href={address}"] if address else []),
        *(f"icon={word}" for word in attributes.icon_classes(unit)),
    ]


def _holds(outer: Node, anchor: Anchor, node: Node) -> bool:
    # Inline elements run together, so the element's own text may be stuck to the anchor.
    apart = outer.text.replace(node.text, " ") if node.text else outer.text
    if not (holds_words(outer.text, anchor.text) or holds_words(apart, anchor.text)):
        return False
    if not anchor.touches or outer.text.endswith("…"):
        return True
    return any(holds_words(outer.text, anchor.text + gap + node.text) for gap in (" ", ""))


def _anchor(node: Node, text: str, value: bool) -> Iterator[Anchor]:
    """The nearest ancestor that shows the text. Text beyond the part that a lookup reads gives no anchor."""
    for level, outer in zip(range(_HIGHEST_ANCHOR), node.lineage(), strict=False):
        if _holds(outer, Anchor(level, text), node):
            touching = Anchor(level, text, True)
            yield touching if value and level and node.text and _holds(outer, touching, node) else Anchor(level, text)
            return


def _flat_list_anchor(node: Node, key: Anchor, row: Row, screen_index: ScreenIndex) -> Iterator[Anchor]:
    """Rows that share one parent are told apart by all that comes before this one."""
    outer = list(node.lineage())[key.level]
    inside = (screen_index.nodes[at] for at in screen_index.within(screen_index.control_positions, outer))
    if any(holds_words(outer.text, other) for other in row.others) and not any(map(attributes.holds_value, inside)):
        opening = Anchor(key.level, outer.text.partition(key.text)[0] + key.text)
        if _holds(outer, opening, node):
            yield opening


def _header_anchor(node: Node, screen_index: ScreenIndex) -> Iterator[Anchor]:
    """A cell is in the same column while the headers come in the same order."""
    for level, outer in enumerate(node.lineage()):
        headers = screen_index.header_rows.get(outer)
        if headers and headers[0].parent:
            anchor = Anchor(level, headers[0].parent.text)
            if len(anchor.text) <= _LONGEST_ANCHOR and _holds(outer, anchor, node):
                yield anchor
            return
