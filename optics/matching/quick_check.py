"""`QuickCheck`: a cheap test that a node from a lookup is still the remembered element.

It needs only the node and its ancestors, so a step that passes does not have to read the whole screen.
"""

import zlib
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from optics.matching import attributes
from optics.matching.rows import Row
from optics.matching.screen_index import ScreenIndex
from optics.matching.spelling import spelling
from optics.matching.surroundings import landmark_of
from optics.matching.traits import Purpose, Traits, is_value
from optics.screen import Node
from optics.words import holds_words

_HIGHEST_ANCHOR = 8  # In ancestors above the element.
_LONGEST_ANCHOR = 200


class Anchor(NamedTuple):
    """A text that one of the element's ancestors must show, such as its row's name or its caption."""

    level: int  # How many ancestors up.
    text: str
    touches: bool = False  # Whether the element's own text directly follows this text.


@dataclass(frozen=True)
class QuickCheck:
    look: str = ""  # A checksum of its landmark, role and name.
    marks: tuple[str, ...] = ()  # Its identities, address and icon. Kept only when its name does not identify it.
    anchors: tuple[Anchor, ...] = ()
    strangers: tuple[str, ...] = ()  # Names of other rows, which the first anchor's ancestor must not hold.

    def __post_init__(self) -> None:
        if any(anchor.level < 0 for anchor in self.anchors):
            raise ValueError("an anchor's level is negative")

    def passes(self, node: Node, purpose: Purpose) -> bool:
        if self.look != _checksum(node, purpose):
            return False
        if not set(self.marks) <= set(_identifying_attributes(node, purpose)):
            return False
        if not self.anchors:
            return True
        lineage = list(node.lineage())
        for anchor in self.anchors:
            if anchor.level >= len(lineage) or not _shows(lineage[anchor.level], anchor, node):
                return False
        row = lineage[self.anchors[0].level]
        return not any(holds_words(row.text, name) for name in self.strangers)


def quick_check_for(
    node: Node, traits: Traits, row: Row, index: ScreenIndex, purpose: Purpose, has_duplicates: bool
) -> QuickCheck:
    """Build the check for a node of a whole screen."""
    checksum = _checksum(node, purpose)
    identifying = tuple(_identifying_attributes(node, purpose))
    value = is_value(node, purpose)
    if value and not row.keys and set(identifying) & set(traits.identities):
        # What seemed a caption may be another value, or a part of this one. A stable id is more reliable.
        return QuickCheck(look=checksum, marks=identifying)

    anchors = _row_and_caption_anchors(node, traits, row, index, purpose)
    if traits.caption and (value or has_duplicates or not traits.name):
        anchors += _header_anchor(node, index)
    if not _needs_attributes(node, traits, row, value=value, has_duplicates=has_duplicates, has_anchors=bool(anchors)):
        identifying = ()
    other_rows = _rows_with_longer_names(node, row, anchors)
    # One locator may serve several dialogs or records, and each has a fingerprint of its own.
    for text in (*row.codes, *traits.question):
        anchors += _text_anchor(node, text, may_touch=False)
    return QuickCheck(look=checksum, marks=identifying, anchors=tuple(dict.fromkeys(anchors)), strangers=other_rows)


def _row_and_caption_anchors(
    node: Node, traits: Traits, row: Row, index: ScreenIndex, purpose: Purpose
) -> list[Anchor]:
    value = is_value(node, purpose)
    texts = list(row.keys)
    if traits.lead:
        texts.append(traits.lead)
    elif not traits.name:
        texts.append(traits.caption)
    anchors: list[Anchor] = []
    for text in filter(None, texts):
        anchors += _text_anchor(node, text, may_touch=value and purpose is Purpose.READ)
    if row.keys and anchors and not value:
        anchors += _flat_list_anchor(node, anchors[0], row, index)
    return anchors


def _needs_attributes(
    node: Node, traits: Traits, row: Row, *, value: bool, has_duplicates: bool, has_anchors: bool
) -> bool:
    """Whether the node's name and anchors are too little to identify it."""
    if value:
        return not has_anchors
    if not traits.name:
        return True
    if row.keys:
        return not has_anchors
    is_toggle_button = node.checked is not None and traits.role == "button"
    return has_duplicates or is_toggle_button


def _rows_with_longer_names(node: Node, row: Row, anchors: list[Anchor]) -> tuple[str, ...]:
    """The names of the other rows that would pass for this one, as `Ben Smith` would for `Ben`."""
    container = node
    if anchors:
        container = list(node.lineage())[anchors[0].level]
    longer_names = [name for name in row.others if any(holds_words(name, key) for key in row.keys)]
    return tuple(name for name in longer_names if not holds_words(container.text, name))


def _checksum(node: Node, purpose: Purpose) -> str:
    if is_value(node, purpose):
        parts = [node.role or node.tag]
    else:
        control = node.control() or node
        password = "password" if control.password else ""
        parts = [control.role or control.tag, password, *spelling(_stable_name(node, control))]
    description = " ".join([landmark_of(node), *parts])
    return f"{zlib.crc32(description.encode(errors='replace')):08x}"


def _stable_name(node: Node, control: Node) -> str:
    """The name to check: the control's, or the node's own text inside a control that has no role."""
    # A button that stays pressed changes its name with its state, as Mute does.
    if control.checked is not None and control.role == "button":
        return ""
    if not control.role and node.text:
        return attributes.name_of(node)
    return attributes.name_of(control)


def _identifying_attributes(node: Node, purpose: Purpose) -> list[str]:
    """The entries for `QuickCheck.marks`, each as `attribute=value`."""
    if is_value(node, purpose):
        return [identity for identity in _stable_identities(node) if not holds_words(identity, node.text)]
    control = node.control() or node
    found = _stable_identities(control)
    if address := attributes.address_of(control.attributes.get("href", ""), ""):
        found.append(f"href={address}")
    found += [f"icon={word}" for word in attributes.icon_classes(control)]
    return found


def _stable_identities(node: Node) -> list[str]:
    identities = attributes.identities_of(node)
    return [identity for identity in identities if attributes.is_lasting(identity) or identity.startswith("name=")]


def _shows(outer: Node, anchor: Anchor, node: Node) -> bool:
    """Whether this ancestor of the node shows the anchor's text."""
    # Inline elements run together, so the element's own text may be stuck to the anchor.
    without_own_text = outer.text
    if node.text:
        without_own_text = outer.text.replace(node.text, " ")
    if not holds_words(outer.text, anchor.text) and not holds_words(without_own_text, anchor.text):
        return False
    is_cut_short = outer.text.endswith("…")
    if not anchor.touches or is_cut_short:
        return True
    return any(holds_words(outer.text, anchor.text + gap + node.text) for gap in (" ", ""))


def _text_anchor(node: Node, text: str, may_touch: bool) -> list[Anchor]:
    """An anchor at the nearest ancestor that shows the text. Empty if a lookup would cut the text off as too long."""
    for level, outer in enumerate(islice(node.lineage(), _HIGHEST_ANCHOR)):
        anchor = Anchor(level, text)
        if not _shows(outer, anchor, node):
            continue
        touching = Anchor(level, text, touches=True)
        if may_touch and level > 0 and node.text and _shows(outer, touching, node):
            return [touching]
        return [anchor]
    return []


def _flat_list_anchor(node: Node, key: Anchor, row: Row, index: ScreenIndex) -> list[Anchor]:
    """For rows that share one parent, an anchor with all the parent's text up to this row's name."""
    parent = list(node.lineage())[key.level]
    if not any(holds_words(parent.text, name) for name in row.others):
        return []
    if any(map(attributes.holds_value, index.controls_within(parent))):
        return []
    text_before_key = parent.text.partition(key.text)[0]
    anchor = Anchor(key.level, text_before_key + key.text)
    if _shows(parent, anchor, node):
        return [anchor]
    return []


def _header_anchor(node: Node, index: ScreenIndex) -> list[Anchor]:
    """An anchor with its table's header row, since a cell keeps its column while the headers keep their order."""
    for level, outer in enumerate(node.lineage()):
        headers = index.header_rows.get(outer)
        if not headers or not headers[0].parent:
            continue
        anchor = Anchor(level, headers[0].parent.text)
        if len(anchor.text) <= _LONGEST_ANCHOR and _shows(outer, anchor, node):
            return [anchor]
        break
    return []
