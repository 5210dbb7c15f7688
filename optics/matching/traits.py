"""An element described so that it can be compared with one from another screen."""

import re
from dataclasses import dataclass
from enum import StrEnum

from optics.matching import marks
from optics.matching.marks import Kind
from optics.matching.questions import question_of
from optics.matching.rows import Rows
from optics.matching.spelling import spelling, squeeze
from optics.matching.surroundings import (
    LONGEST_TEXT,
    caption_of,
    column_of,
    company_of,
    landmark_of,
    sections_of,
    text_before,
)
from optics.matching.survey import Survey, is_heading, role_mark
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
    kind: Kind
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
        return self.name or self.lead or ("" if self.kind is Kind.BUTTON else self.caption)


def is_value(node: Node, purpose: Purpose) -> bool:
    """Whether its text is the thing that changes: a value to read, or an area to scroll. A field has a name too."""
    if marks.holds_value(node):
        return False
    is_area = (
        not (node.own_text or node.clickable or node.role in ("heading", "img")) and node.box.height >= _LEAST_AREA
    )
    return purpose is Purpose.READ or (purpose is Purpose.SCROLL and is_area)


def unit_of(node: Node, survey: Survey) -> Node:
    """The control that a press on this node reaches, or else the node."""
    control = node.control()
    if control and (control is node or not survey.is_backdrop(control)):
        return control
    inside = [survey.nodes[at] for at in survey.within(survey.control_positions, node)[:2]]
    fills = len(inside) == 1 and inside[0].visible and not marks.holds_value(inside[0]) and inside[0].text == node.text
    return inside[0] if fills and (node.text or inside[0].box.holds(node.box.centre)) else node


def traits_of(node: Node, survey: Survey, purpose: Purpose, each_side: int = COMPANY_EACH_SIDE) -> Traits:
    identities = marks.identities_of(node)
    own = [identity for identity in identities if _is_sole(identity, node, survey)]
    classes = sorted(node.attributes.get("class", "").split(), key=survey.class_counts.__getitem__)[:4]
    input_type = [f"type={node.attributes['type']}"] if "type" in node.attributes else []
    value = is_value(node, purpose)
    name = "" if value else marks.name_of(node)
    kind = Kind.PLAIN if value else marks.kind_of(node)
    caption = value_caption(node, survey) if value else column_of(node, survey) if name else caption_of(node, survey)
    section, chapter = sections_of(node, survey)
    read = value and purpose is Purpose.READ
    return Traits(
        kind=kind,
        role=node.role or node.tag,
        name=name,
        aliases=() if value else (*marks.aliases_of(node), *_selected_row(node, survey)),
        title="" if value else _title(node, survey),
        caption=caption,
        lead=lead_of(node, caption) if read else "",
        loose=value and bool(caption) and not _is_own_caption(node, caption),
        composite=read and is_composite(node),
        figure=read and marks.has_digit(node.text),
        identities=tuple(own),
        address="" if value else _address(node, survey),
        icon=() if value or kind is Kind.FIELD else tuple(marks.icon_of(node)),
        style=(*classes, *input_type, *(identity for identity in identities if identity not in own)),
        sole_style=tuple(
            style for style in (*classes, *([role_mark(node)] if value else [])) if survey.is_sole_style(style)
        ),
        place=_place(node, survey),
        landmark=landmark_of(node),
        section=section,
        chapter=chapter,
        company=tuple(company_of(node, survey, each_side)),
        hidden=not node.visible,
        question=() if value else tuple(question_of(node, survey)),
        struck=read and is_struck(node),
    )


def value_caption(node: Node, survey: Survey) -> str:
    if stated := node.label or node.attributes.get("aria-label", ""):
        return stated.replace(node.text, "").strip() if node.text and node.text != stated else stated
    inside = survey.within(survey.visible_texts, node)[:2] if node.children else []
    if len(inside) > 1 and is_heading(survey.nodes[inside[0]]):
        return survey.nodes[inside[0]].text[:LONGEST_TEXT]
    # A heading is a caption itself, and what stands after it is something else's.
    caption = "" if node.role == "heading" and not marks.has_digit(node.text) else caption_of(node, survey)
    return caption or text_before(node, survey)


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
    if any(child.role == "heading" for child in outer.children) or marks.has_digit(caption):
        return False
    return caption.endswith(":") or squeeze(outer.text) in (squeeze(caption + node.text), squeeze(node.text + caption))


def _selected_row(node: Node, survey: Survey) -> list[str]:
    """A checkbox that says only `Select` goes by the name of its row too."""
    if node.role != "checkbox" or squeeze(node.name) not in ROW_SELECTORS:
        return []
    return Rows([node], survey).wording(node)[:1]


def _title(node: Node, survey: Survey) -> str:
    if not node.clickable or marks.holds_value(node):
        return ""
    lines = [survey.nodes[at] for at in survey.within(survey.texts(node), node)[:6] if survey.nodes[at].own_text]
    if len(lines) < 2 or (lines[0] is not node and lines[1].box.y < lines[0].box.centre.y):
        return ""
    is_below = lines[0] is not node or lines[1].box.y > node.box.y + lines[1].box.height / 2
    return lines[0].own_text[:LONGEST_TEXT] if is_below else ""


def _is_sole(identity: str, node: Node, survey: Survey) -> bool:
    """A hidden copy, such as a menu for small screens, does not make an identity common."""
    holders = survey.by_identity.get(identity, [])
    return len(holders) < 5 and all(other is node or (node.visible and not other.visible) for other in holders)


def _address(node: Node, survey: Survey) -> str:
    href = node.attributes.get("href", "")
    # An address that many different links share is a stand-in for a script.
    names = {spelling(link.name) for link in survey.by_href.get(href, [])[:8]}
    return marks.address_of(href, survey.url) if len(names) < 4 else ""


def _place(node: Node, survey: Survey) -> tuple[int, int, int, int, int]:
    box = node.box if node.floating else node.box.moved(survey.scroll)
    return round(box.x), round(box.y), round(box.width), round(box.height), round(survey.bottom - box.y)
