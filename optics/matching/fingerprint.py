"""`Fingerprint`: what is remembered of an element. Its own traits, its row, and what could be mistaken for it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from optics.matching import attributes, other_elements
from optics.matching.lookalikes import duplicates_of
from optics.matching.order import controls_around
from optics.matching.quick_check import QuickCheck, quick_check_for
from optics.matching.rows import LookalikeRows, Row
from optics.matching.screen_index import ScreenIndex, index_of_screen
from optics.matching.spelling import same_words
from optics.matching.step_element import element_to_match
from optics.matching.surroundings import LONGEST_TEXT
from optics.matching.traits import Purpose, Traits, is_value, traits_of
from optics.screen import Node, Screen
from optics.words import holds_words, shorten

if TYPE_CHECKING:
    from pydantic import TypeAdapter

__all__ = ["Fingerprint", "Purpose", "capture", "is_unchanged"]

EDITION = 2
_GENERATED_KEY = re.compile(r"(?=[a-zA-Z]*\d)(?=\d*[a-zA-Z])[a-zA-Z\d]{16,}")


@dataclass(frozen=True)
class Fingerprint:
    """The fields are the stored format."""

    purpose: Purpose
    traits: Traits
    password: bool = False
    row: Row = field(default_factory=Row)
    rivals: tuple[Traits, ...] = ()  # Its lookalikes: other elements with its name or its address, or with no name.
    other_names: tuple[str, ...] = ()  # Names of nearby controls, and names that share a word with its own.
    part: str = ""  # The text that was pressed, when it is only a part of its control.
    page: str = ""  # See `page_of`.
    title: str = ""  # The page's title.
    seal: QuickCheck = field(default_factory=QuickCheck)  # What `is_unchanged` checks.
    other_controls: str = ""  # See `order.controls_around`.
    is_text_repeated: bool = False  # For a value: another element showed the same text.
    edition: int = 1  # An earlier edition knows less, and is taken again when a step finds its element.

    @property
    def role(self) -> str:
        return self.traits.role

    @property
    def name(self) -> str:
        return self.traits.name

    @property
    def caption(self) -> str:
        return self.traits.lead or self.traits.caption

    @property
    def is_value(self) -> bool:
        """Whether the element is identified by its caption and not its text: a value to read, or an area to scroll."""
        is_nameless_text = self.traits.kind is attributes.ControlKind.PLAIN and not self.name
        return self.purpose in (Purpose.READ, Purpose.SCROLL) and is_nameless_text

    def describe(self) -> str:
        """One line, such as `button 'Edit' in the row of 'Ben' under 'Users'`."""
        text = self.role or "element"
        if self.name:
            text += f" '{shorten(self.name, 60)}'"
        else:
            text += self._describe_nameless()
        if self.row.keys:
            text += f" in the row of '{', '.join(self.row.keys)}'"
        section = self.traits.section
        if section and section not in (*self.row.keys, self.name, self.caption):
            text += f" under '{section}'"
        return " ".join(text.split())

    def _describe_nameless(self) -> str:
        text = ""
        if self.caption:
            text += f" beside '{self.caption}'"
        icon_hints = [f"icon={word}" for word in self.traits.icon if word.isalpha()]
        if hints := [*self.traits.identities, *icon_hints]:
            text += f" [{hints[0]}]"
        return text

    def to_json(self) -> dict[str, Any]:
        """Plain data for `json.dumps`, with whatever is empty left out."""
        data: dict[str, Any] = _codec().dump_python(self, mode="json", exclude_defaults=True)
        return data

    @classmethod
    def from_json(cls, data: object) -> "Fingerprint":
        from pydantic import ValidationError

        try:
            return _codec().validate_python(data)
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"])) or "the fingerprint"
            raise ValueError(f"{where}: {first['msg']}") from None


@cache
def _codec() -> "TypeAdapter[Fingerprint]":
    from pydantic import TypeAdapter

    return TypeAdapter(Fingerprint)


def is_unchanged(fingerprint: Fingerprint, node: Node) -> bool:
    """Whether a node from a lookup is plainly the remembered element, in the same row or card."""
    return fingerprint.seal.passes(node, fingerprint.purpose)


def capture(node: Node, screen: Screen, purpose: Purpose) -> Fingerprint:
    """Take the node's fingerprint. `screen` is a whole screen, and `node` is one of its nodes."""
    index = index_of_screen(screen)
    value = is_value(node, purpose)
    element = element_to_match(node, index, purpose)
    traits = traits_of(element, index, purpose)
    duplicates = duplicates_of(element, index, purpose)
    row = LookalikeRows(duplicates, index).remember(element, traits.label)
    lookalikes = other_elements.lookalikes_to_remember(element, traits, duplicates, row, index, purpose)
    if value:
        other_names = other_elements.other_captions(element, index)
    else:
        other_names = other_elements.other_names(element, traits, index)
    if any(name.startswith(traits.title) for name in other_names):
        # A title that another element's name begins with does not identify this one.
        traits = replace(traits, title="")
    fingerprint = Fingerprint(
        purpose=purpose,
        traits=traits,
        password=element.password,
        row=row,
        rivals=tuple(traits_of(lookalike, index, purpose) for lookalike in lookalikes),
        other_names=tuple(other_names),
        part=_pressed_part(node, element, index),
        page=page_of(screen.url),
        title=screen.title[:LONGEST_TEXT],
        other_controls="" if value else controls_around(element, index),
        edition=EDITION,
    )
    if value and purpose is Purpose.READ:
        fingerprint = replace(_without_value(fingerprint, node.text), is_text_repeated=_is_repeated(node, index))
    for key in _keys_nearby(fingerprint):
        fingerprint = _without_value(fingerprint, key)
    has_duplicates = len(duplicates) > 1
    quick_check = quick_check_for(node, fingerprint.traits, fingerprint.row, index, purpose, has_duplicates)
    return replace(fingerprint, seal=quick_check)


def _is_repeated(node: Node, index: ScreenIndex) -> bool:
    same_texts = index.nodes_at(index.positions_of_text(node.text))
    return any(other.visible and not index.are_nested(other, node) for other in same_texts)


def _keys_nearby(fingerprint: Fingerprint) -> set[str]:
    """The words around it that may be a key which the app has just made. One that names its row is needed."""
    texts = list(fingerprint.other_names)
    for traits in (fingerprint.traits, *fingerprint.rivals):
        texts += [traits.caption, traits.section, *traits.company]
    return set(_GENERATED_KEY.findall(" ".join(texts))) - set(_GENERATED_KEY.findall(" ".join(fingerprint.row.keys)))


def _pressed_part(node: Node, control: Node, index: ScreenIndex) -> str:
    """The node's text, when that is only a part of its control's."""
    holds_value = attributes.holds_value(control) or control in index.list_boxes
    is_inside = node is not control and index.contains(control, node) and not holds_value
    if is_inside and node.text != control.text and any(map(str.isalpha, node.text)):
        return node.text[:LONGEST_TEXT]
    return ""


def page_of(url: str) -> str:
    """The address without its host or query, and with `*` for each part that names a record: `/orders/*/edit`."""
    parts = urlsplit(url)
    if parts.scheme == "data":
        return ""
    route = parts.path
    if parts.fragment.startswith(("/", "!/")):
        # A single-page app keeps its route in the fragment.
        route += "#" + parts.fragment.partition("?")[0]
    if parts.scheme == "file":
        route = route.rpartition("/")[2]
    segments = route.rstrip("/").split("/")
    return "/".join("*" if attributes.has_digit(segment) else segment for segment in segments)


def _without_value(fingerprint: Fingerprint, value: str) -> Fingerprint:
    """The fingerprint without the value that was read, which is not stored even where the page repeats it."""
    return replace(
        fingerprint,
        traits=_traits_without(value, fingerprint.traits),
        row=_row_without(value, fingerprint.row),
        rivals=tuple(_traits_without(value, lookalike) for lookalike in fingerprint.rivals),
        other_names=_texts_without(value, fingerprint.other_names),
        title=_text_without(value, fingerprint.title),
    )


def _traits_without(value: str, traits: Traits) -> Traits:
    return replace(
        traits,
        caption="" if holds_words(traits.caption, value) else traits.caption,
        identities=_texts_without(value, traits.identities),
        style=_texts_without(value, traits.style),
        sole_style=_texts_without(value, traits.sole_style),
        section=_text_without(value, traits.section),
        chapter=_text_without(value, traits.chapter),
        company=_texts_without(value, traits.company),
    )


def _row_without(value: str, row: Row) -> Row:
    return replace(
        row,
        keys=tuple(key for key in row.keys if not same_words(key, value)),
        details=_texts_without(value, row.details),
        others=_texts_without(value, row.others),
        codes=_texts_without(value, row.codes),
        names=_texts_without(value, row.names),
        words=_texts_without(value, row.words),
    )


def _texts_without(value: str, texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(text for text in texts if not _reveals(text, value))


def _text_without(value: str, text: str) -> str:
    return "" if _reveals(text, value) else text


def _reveals(text: str, value: str) -> bool:
    """Whether the text contains the value, or is a part of it."""
    return holds_words(text, value) or holds_words(value, text)
