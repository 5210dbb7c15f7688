"""What is remembered of an element: its own traits, its row, and what could be mistaken for it."""

from bisect import bisect_left
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from optics.matching import attributes
from optics.matching.labels import Likeness, likeness, overlap
from optics.matching.lookalikes import namesakes, twins_of, values_called
from optics.matching.quick_check import QuickCheck, seal
from optics.matching.rows import LookalikeRows, Row
from optics.matching.screen_index import ScreenIndex, index_of_screen
from optics.matching.spelling import same_words, spelling
from optics.matching.surroundings import LONGEST_TEXT
from optics.matching.traits import Purpose, Traits, is_value, traits_of, unit_of, value_caption
from optics.screen import Node, Screen
from optics.words import holds_words, shorten

if TYPE_CHECKING:
    from pydantic import TypeAdapter

__all__ = ["Fingerprint", "Purpose", "capture", "is_unchanged"]

_MOST_RIVALS = 6
_MOST_NAMES = 20
_NEIGHBOURS = 3


@dataclass(frozen=True)
class Fingerprint:
    purpose: Purpose
    traits: Traits
    password: bool = False
    row: Row = field(default_factory=Row)
    rivals: tuple[Traits, ...] = ()  # Other elements with its name or its address, or with no name at all.
    other_names: tuple[str, ...] = ()  # Its neighbours' names, and those that share a word with its own.
    part: str = ""  # The text that was pressed, when it is only a part of its control.
    page: str = ""
    title: str = ""
    seal: QuickCheck = field(default_factory=QuickCheck)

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
        """Whether it is known by its caption, as a value to read and an area to scroll are."""
        return (
            self.purpose in (Purpose.READ, Purpose.SCROLL)
            and self.traits.kind is attributes.ControlKind.PLAIN
            and not self.name
        )

    def describe(self) -> str:
        """One line, such as `button 'Edit' in the row of 'Ben', under 'Users'`."""
        traits = self.traits
        text = f"{self.role or 'element'} '{shorten(self.name, 60)}'" if self.name else self.role or "element"
        if not self.name:
            hints = [*traits.identities, *(f"icon={word}" for word in traits.icon if word.isalpha())]
            text += f" beside '{self.caption}'" if self.caption else ""
            text += f" [{hints[0]}]" if hints else ""
        if self.row.keys:
            text += f" in the row of '{', '.join(self.row.keys)}'"
        if traits.section and traits.section not in (*self.row.keys, self.name, self.caption):
            text += f" under '{traits.section}'"
        return " ".join(text.split())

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
    return fingerprint.seal.fits(node, fingerprint.purpose)


def capture(node: Node, screen: Screen, purpose: Purpose) -> Fingerprint:
    """`screen` is a whole reading, and `node` is one of its nodes."""
    screen_index = index_of_screen(screen)
    value = is_value(node, purpose)
    unit = node if value else unit_of(node, screen_index)
    traits = traits_of(unit, screen_index, purpose)
    twins = twins_of(unit, screen_index, purpose)
    row = LookalikeRows(twins, screen_index).remember(unit, traits.label)
    rivals = [
        traits_of(rival, screen_index, purpose) for rival in _rivals(unit, traits, twins, row, screen_index, purpose)
    ]
    other_names = _other_captions(unit, screen_index) if value else _other_names(unit, traits, screen_index)
    if any(name.startswith(traits.title) for name in other_names):
        traits = replace(traits, title="")
    title = screen.title[:LONGEST_TEXT]
    if value and purpose is Purpose.READ:
        traits, *rivals = (_without(node.text, each) for each in (traits, *rivals))
        keys = tuple(key for key in row.keys if not same_words(key, node.text))
        row = replace(row, keys=keys, details=_free_of(node.text, row.details), others=_free_of(node.text, row.others))
        codes, names, words = (_free_of(node.text, texts) for texts in (row.codes, row.names, row.words))
        row = replace(row, codes=codes, names=names, words=words)
        other_names, title = list(_free_of(node.text, other_names)), "".join(_free_of(node.text, [title]))
    return Fingerprint(
        purpose=purpose,
        traits=traits,
        password=unit.password,
        row=row,
        rivals=tuple(rivals),
        other_names=tuple(other_names),
        part=_part(node, unit, screen_index),
        page=page_of(screen.url),
        title=title,
        seal=seal(node, traits, row, screen_index, purpose, len(twins) > 1),
    )


def _part(node: Node, unit: Node, screen_index: ScreenIndex) -> str:
    is_inside = node is not unit and screen_index.holds(unit, node) and not attributes.holds_value(unit)
    return node.text[:LONGEST_TEXT] if is_inside and node.text != unit.text else ""


def page_of(url: str) -> str:
    """The address without its host or query, and with `*` for each part that names a record."""
    parts = urlsplit(url)
    route = parts.path + (f"#{parts.fragment.partition('?')[0]}" if parts.fragment.startswith(("/", "!/")) else "")
    if parts.scheme in ("file", "data"):
        route = route.rpartition("/")[2] if parts.scheme == "file" else ""
    return "/".join("*" if attributes.has_digit(part) else part for part in route.rstrip("/").split("/"))


def _neighbours(node: Node, screen_index: ScreenIndex) -> list[Node]:
    place = bisect_left(screen_index.control_positions, screen_index.index[node])
    around = screen_index.controls[max(0, place - 4 * _NEIGHBOURS) : place + 4 * _NEIGHBOURS]
    return _nearest([other for other in around if other.visible], node, screen_index)[: 2 * _NEIGHBOURS]


def _nearest(nodes: list[Node], node: Node, screen_index: ScreenIndex) -> list[Node]:
    """Without the node itself and what is nested with it."""
    ranked = sorted(set(nodes), key=lambda other: (not other.visible, *_distance(other, node, screen_index)))
    return [
        other for other in ranked[:60] if not screen_index.holds(other, node) and not screen_index.holds(node, other)
    ]


def _distance(other: Node, node: Node, screen_index: ScreenIndex) -> tuple[int, int]:
    return abs(screen_index.index[other] - screen_index.index[node]), screen_index.index[other]


def _rivals(
    node: Node, traits: Traits, twins: list[Node], row: Row, screen_index: ScreenIndex, purpose: Purpose
) -> list[Node]:
    if is_value(node, purpose):
        called = values_called(traits.lead or traits.caption, screen_index)
        alike = [other for other in called if traits.caption and value_caption(other, screen_index) == traits.caption]
    else:
        named = (
            nodes for nodes in namesakes(traits, screen_index) if _is_close(attributes.name_of(nodes[0]), traits.label)
        )
        alike = [other for nodes in named for other in nodes if not _labels(other, node)]
        alike += screen_index.by_href.get(node.attributes.get("href", ""), []) if traits.address else []
        alike += [other for other in _neighbours(node, screen_index) if not attributes.name_of(other)]
        alike += [] if row.keys else twins
    # Its row's name already tells it from the same control in other rows.
    in_other_rows = set(twins) if row.keys and row.repeats else set()
    nearest = _nearest([other for other in alike if other not in in_other_rows], node, screen_index)
    return sorted(nearest, key=lambda other: not same_words(attributes.name_of(other), traits.name))[:_MOST_RIVALS]


def _is_close(name: str, ours: str) -> bool:
    return likeness(ours, name) >= Likeness.EXTENDED and len(spelling(name)) <= len(spelling(ours)) + 2


def _labels(control: Node, label: Node) -> bool:
    return not label.is_control and bool(control.label) and same_words(control.label, label.text)


def _other_names(node: Node, traits: Traits, screen_index: ScreenIndex) -> list[str]:
    own = set(spelling(traits.label))
    related = [nodes[0] for nodes in namesakes(traits, screen_index)]
    related.sort(key=lambda other: -overlap(own, set(spelling(attributes.name_of(other)))))
    others = [*_neighbours(node, screen_index), *related[: 2 * _MOST_NAMES]]
    names = (
        attributes.name_of(other)
        for other in others
        if not screen_index.holds(other, node) and not screen_index.holds(node, other)
    )
    return sorted([name for name in dict.fromkeys(names) if name and not same_words(name, traits.label)][:_MOST_NAMES])


def _other_captions(node: Node, screen_index: ScreenIndex) -> list[str]:
    """The captions of the values around this one."""
    texts = screen_index.visible_texts
    place = bisect_left(texts, screen_index.index[node])
    near = [
        screen_index.nodes[at]
        for at in texts[max(0, place - 8) : place + 8]
        if not screen_index.holds(node, screen_index.nodes[at])
    ]
    captions = {value_caption(other, screen_index) for other in near if other.tag == node.tag}
    return sorted(
        caption for caption in captions - {"", value_caption(node, screen_index)} if not attributes.has_digit(caption)
    )


def _free_of(value: str, texts: "tuple[str, ...] | list[str]") -> tuple[str, ...]:
    return tuple(text for text in texts if not holds_words(text, value) and not holds_words(value, text))


def _without(value: str, traits: Traits) -> Traits:
    """The value that was read is not kept, even where the page repeats it."""
    return replace(
        traits,
        caption="" if holds_words(traits.caption, value) else traits.caption,
        identities=_free_of(value, traits.identities),
        style=_free_of(value, traits.style),
        sole_style=_free_of(value, traits.sole_style),
        section="".join(_free_of(value, [traits.section])),
        chapter="".join(_free_of(value, [traits.chapter])),
        company=_free_of(value, traits.company),
    )
