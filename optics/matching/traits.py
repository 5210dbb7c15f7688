"""An element described so that it can be compared with one from another screen."""

import re
from dataclasses import dataclass
from enum import StrEnum

from optics.matching import attributes
from optics.matching.attributes import ControlKind
from optics.matching.questions import question_of
from optics.matching.rows import LookalikeRows
from optics.matching.screen_index import ScreenIndex, is_heading, role_mark
from optics.matching.spelling import index_key, spelling
from optics.matching.surroundings import (
    LONGEST_TEXT,
    caption_of,
    column_of,
    company_of,
    landmark_of,
    sections_of,
    text_before,
)
from optics.screen import Node

COMPANY_EACH_SIDE = 3
ROW_SELECTORS = ("select", "selectrow")
_LEAST_AREA = 48
_LEAD = re.compile(r"([^\d:：]{2,40})(?:: |：)\s*\S")
_LEAD_OF_FIGURE = re.compile(r"((?:[^\W\d]+ ){1,4})\S*\d")


class Purpose(StrEnum):
    PRESS = "press"
    TYPE = "type"
    READ = "read"
    SCROLL = "scroll"
    SELECT = "select"


@dataclass(frozen=True)
class Traits:
    kind: ControlKind
    role: str = ""  # Its tag, when it has no role.
    name: str = ""
    aliases: tuple[str, ...] = ()
    title: str = ""  # The first line of a control that has several, such as a row of settings.
    caption: str = ""  # The text beside it when it has no name, or the header of its column.
    lead: str = ""  # For a value: the caption that is part of its own text, as in `Total: 5`.
    loose: bool = False  # For a value: whether its caption is only the text that happens to come before it.
    composite: bool = False  # For a value: whether it is several texts, as a whole card is.
    figure: bool = False  # For a value: whether it holds a digit.
    identities: tuple[str, ...] = ()  # Those that no other element on the screen has.
    address: str = ""
    icon: tuple[str, ...] = ()
    style: tuple[str, ...] = ()  # Its rarest classes, its type, and the identities that it shares.
    sole_style: tuple[str, ...] = ()  # The part of its style that nothing else on the screen has.
    place: tuple[int, int, int, int, int] = (0, 0, 0, 0, 0)  # x, y, width, height, and distance from the page's end.
    landmark: str = ""
    section: str = ""
    chapter: str = ""  # The higher heading above its section's.
    company: tuple[str, ...] = ()
    hidden: bool = False
    question: tuple[str, ...] = ()  # What its dialog says, or what is asked just before it.
    struck: bool = False  # For a value: whether any of it is struck out.

    @property
    def label(self) -> str:
        """What a person would call it. The text beside a button is its subject, and not its name."""
        return self.name or self.lead or ("" if self.kind is ControlKind.BUTTON else self.caption)


def is_value(node: Node, purpose: Purpose) -> bool:
    """Whether its text is the thing that changes: a value to read, or an area to scroll. A field has a name too."""
    if attributes.holds_value(node):
        return False
    is_area = (
        not (node.own_text or node.clickable or node.role in ("heading", "img")) and node.box.height >= _LEAST_AREA
    )
    return purpose is Purpose.READ or (purpose is Purpose.SCROLL and is_area)


def unit_of(node: Node, screen_index: ScreenIndex) -> Node:
    """The control that a press on this node reaches, or else the node."""
    control = node.control()
    if control and (control is node or not screen_index.is_backdrop(control)):
        return control
    inside = [screen_index.nodes[at] for at in screen_index.within(screen_index.control_positions, node)[:2]]
    fills = (
        len(inside) == 1 and inside[0].visible and not attributes.holds_value(inside[0]) and inside[0].text == node.text
    )
    return inside[0] if fills and (node.text or inside[0].box.holds(node.box.centre)) else node


def traits_of(node: Node, screen_index: ScreenIndex, purpose: Purpose, each_side: int = COMPANY_EACH_SIDE) -> Traits:
    identities = attributes.identities_of(node)
    own = [identity for identity in identities if _is_sole(identity, node, screen_index)]
    classes = sorted(node.attributes.get("class", "").split(), key=screen_index.class_counts.__getitem__)[:4]
    input_type = [f"type={node.attributes['type']}"] if "type" in node.attributes else []
    value = is_value(node, purpose)
    name = "" if value else attributes.name_of(node)
    kind = ControlKind.PLAIN if value else attributes.kind_of(node)
    caption = (
        value_caption(node, screen_index)
        if value
        else column_of(node, screen_index)
        if name
        else caption_of(node, screen_index)
    )
    section, chapter = sections_of(node, screen_index)
    read = value and purpose is Purpose.READ
    return Traits(
        kind=kind,
        role=node.role or node.tag,
        name=name,
        aliases=() if value else (*attributes.aliases_of(node), *_selected_row(node, screen_index)),
        title="" if value else _title(node, screen_index),
        caption=caption,
        lead=lead_of(node, caption) if read else "",
        loose=value and bool(caption) and not _is_own_caption(node, caption),
        composite=read and is_composite(node),
        figure=read and attributes.has_digit(node.text),
        identities=tuple(own),
        address="" if value else _address(node, screen_index),
        icon=() if value or kind is ControlKind.FIELD else tuple(attributes.icon_of(node)),
        style=(*classes, *input_type, *(identity for identity in identities if identity not in own)),
        sole_style=tuple(
            style for style in (*classes, *([role_mark(node)] if value else [])) if screen_index.is_sole_style(style)
        ),
        place=_place(node, screen_index),
        landmark=landmark_of(node),
        section=section,
        chapter=chapter,
        company=tuple(company_of(node, screen_index, each_side)),
        hidden=not node.visible,
        question=() if value else tuple(question_of(node, screen_index)),
        struck=read and is_struck(node),
    )


def value_caption(node: Node, screen_index: ScreenIndex) -> str:
    if stated := node.label or node.attributes.get("aria-label", ""):
        return stated.replace(node.text, "").strip() if node.text and node.text != stated else stated
    inside = screen_index.within(screen_index.visible_texts, node)[:2] if node.children else []
    if len(inside) > 1 and is_heading(screen_index.nodes[inside[0]]):
        return screen_index.nodes[inside[0]].text[:LONGEST_TEXT]
    # A heading is a caption itself, and what stands after it is something else's.
    caption = "" if node.role == "heading" and not attributes.has_digit(node.text) else caption_of(node, screen_index)
    return caption or text_before(node, screen_index)


def is_struck(node: Node) -> bool:
    return any(part.struck and part.text for part in (node, *node.descendants()) if part.visible)


def is_composite(node: Node) -> bool:
    while len(worded := [child for child in node.children if child.text]) == 1 and not node.own_text:
        node = worded[0]
    return len(worded) > 1 and " " in node.text and not node.own_text


def lead_of(node: Node, caption: str) -> str:
    if found := _LEAD.match(node.text):
        return found[1].strip()
    # Beside a caption of its own, `May 5` is all value.
    found = _LEAD_OF_FIGURE.match(node.text)
    return found[1].strip() if found and not (caption and _is_own_caption(node, caption)) else ""


def _is_own_caption(node: Node, caption: str) -> bool:
    outer = node
    for outer in node.lineage():
        if outer.text != node.text:
            break
        if outer.role == "cell" or outer.tag == "dd" or outer.label:
            return True
    if any(child.role == "heading" for child in outer.children) or attributes.has_digit(caption):
        return False
    return caption.endswith(":") or index_key(outer.text) in (
        index_key(caption + node.text),
        index_key(node.text + caption),
    )


def _selected_row(node: Node, screen_index: ScreenIndex) -> list[str]:
    """A checkbox that says only `Select` goes by the name of its row too."""
    if node.role != "checkbox" or index_key(node.name) not in ROW_SELECTORS:
        return []
    return LookalikeRows([node], screen_index).wording(node)[:1]


def _title(node: Node, screen_index: ScreenIndex) -> str:
    if not node.clickable or attributes.holds_value(node):
        return ""
    lines = [
        screen_index.nodes[at]
        for at in screen_index.within(screen_index.texts(node), node)[:6]
        if screen_index.nodes[at].own_text
    ]
    if len(lines) < 2 or (lines[0] is not node and lines[1].box.y < lines[0].box.centre.y):
        return ""
    is_below = lines[0] is not node or lines[1].box.y > node.box.y + lines[1].box.height / 2
    return lines[0].own_text[:LONGEST_TEXT] if is_below else ""


def _is_sole(identity: str, node: Node, screen_index: ScreenIndex) -> bool:
    """A hidden copy, such as a menu for small screens, does not make an identity common."""
    holders = screen_index.by_identity.get(identity, [])
    return len(holders) < 5 and all(other is node or (node.visible and not other.visible) for other in holders)


def _address(node: Node, screen_index: ScreenIndex) -> str:
    href = node.attributes.get("href", "")
    # An address that many different links share is a stand-in for a script.
    names = {spelling(link.name) for link in screen_index.by_href.get(href, [])[:8]}
    return attributes.address_of(href, screen_index.url) if len(names) < 4 else ""


def _place(node: Node, screen_index: ScreenIndex) -> tuple[int, int, int, int, int]:
    box = node.box if node.floating else node.box.moved(screen_index.scroll)
    return round(box.x), round(box.y), round(box.width), round(box.height), round(screen_index.bottom - box.y)
