"""`Traits`: an element described so that it can be compared with one from another screen."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import islice

from optics import lexicon
from optics.matching import attributes
from optics.matching.attributes import ControlKind
from optics.matching.drawn import is_field, shown_choice, toggle_drawn_by
from optics.matching.order import order_around
from optics.matching.questions import question_of
from optics.matching.rows import LookalikeRows
from optics.matching.screen_index import ScreenIndex, is_heading, role_style
from optics.matching.spelling import index_key, spelling
from optics.matching.surroundings import (
    LONGEST_TEXT,
    caption_of,
    column_of,
    landmark_of,
    neighbouring_texts,
    sections_of,
    text_before,
)
from optics.screen import Node
from optics.words import holds_words

NEIGHBOURS_EACH_SIDE = 3
ROW_SELECTORS = ("select", "selectrow")  # The index keys of the names that a checkbox has for selecting its row.
_LOWEST_SCROLL_AREA = 48  # In pixels.
_COUNT = re.compile(r"\(?(?:\d{1,3}(?:[,.]\d{3})*|\d+(?:\.\d)?[kKM])\+?(?: [^\W\d]+){0,2}\)?")
_ICON_LABEL = re.compile(r"(?:icon: )?[a-z]+(?:-[a-z]+)*")
_LEAD = re.compile(r"([^\d:：]{2,40})(?:: |：)\s*\S")
_LEAD_OF_NUMBER = re.compile(r"((?:[^\W\d]+ ){1,4})\S*\d")


class Purpose(StrEnum):
    """What the step does with the element."""

    PRESS = "press"
    TYPE = "type"
    READ = "read"
    SCROLL = "scroll"
    SELECT = "select"


@dataclass(frozen=True)
class Traits:
    """The fields are the stored format. A "value" is an element for which `is_value` holds."""

    kind: ControlKind
    role: str = ""  # Its tag, when it has no role.
    name: str = ""
    aliases: tuple[str, ...] = ()  # Its other texts, such as a placeholder or a tooltip.
    title: str = ""  # The first line of a control that has several, such as a row of settings.
    caption: str = ""  # The text beside it when it has no name, or the header of its column.
    lead: str = ""  # For a value: the caption that is part of its own text, as in `Total: 5`.
    loose: bool = False  # For a value: whether its caption is only the text that happens to come before it.
    composite: bool = False  # For a value: whether it is several texts, as a whole card is.
    figure: bool = False  # For a value: whether its text contains a digit.
    identities: tuple[str, ...] = ()  # Its test ids, `id` and `name`, where no other element has the same.
    address: str = ""  # Where it leads, if it is a link.
    icon: tuple[str, ...] = ()  # See `attributes.icon_of`.
    style: tuple[str, ...] = ()  # Its rarest classes, its type, and identities that other elements have too.
    sole_style: tuple[str, ...] = ()  # The part of its style that nothing else on the screen has.
    place: tuple[int, int, int, int, int] = (0, 0, 0, 0, 0)  # x, y, width, height, and distance from the page's end.
    landmark: str = ""  # The part of the page that it is in, such as `navigation` or `dialog`.
    section: str = ""  # The heading that it stands under.
    chapter: str = ""  # The higher heading above its section's.
    company: tuple[str, ...] = ()  # The neighbouring texts, before and after it.
    hidden: bool = False
    question: tuple[str, ...] = ()  # What its dialog says, or what is asked just before it.
    struck: bool = False  # For a value: whether any of it is struck out.
    is_counted: bool = False  # All but its `title` is a count or a keyboard shortcut, drawn apart from it.
    opens_menu: bool = False
    order: tuple[str, str] = ("", "")  # See `order.order_around`. Not kept for a value.

    @property
    def label(self) -> str:
        """What a person would call the element. A button's caption is not used: it says what the button acts on."""
        if self.kind is ControlKind.BUTTON:
            return self.name or self.lead
        return self.name or self.lead or self.caption


def is_value(node: Node, purpose: Purpose) -> bool:
    """Whether the node's text is expected to change: it is a value to read, or an area to scroll.

    A value is identified by its caption. A field never counts as a value, since it has a name of its own.
    """
    if attributes.holds_value(node):
        return False
    if purpose is Purpose.SCROLL:
        is_content = node.own_text or node.clickable or node.role in ("heading", "img")
        return not is_content and node.box.height >= _LOWEST_SCROLL_AREA
    return purpose is Purpose.READ


def traits_of(node: Node, index: ScreenIndex, purpose: Purpose, each_side: int = NEIGHBOURS_EACH_SIDE) -> Traits:
    """Describe the node. `each_side` is how many neighbouring texts to keep from before it, and from after it."""
    common = _common_traits(node, index, each_side)
    if is_value(node, purpose):
        return _with_value_traits(common, node, index, purpose)
    if node in index.list_boxes and purpose in (Purpose.PRESS, Purpose.SELECT):
        return _with_list_traits(common, node, index)
    return _with_named_traits(common, node, index)


def _common_traits(node: Node, index: ScreenIndex, each_side: int) -> Traits:
    """The traits that every element has, whether it is a value or not."""
    identities = attributes.identities_of(node)
    unique_identities = [identity for identity in identities if _is_unique(identity, node, index)]
    shared_identities = [identity for identity in identities if identity not in unique_identities]
    classes = node.attributes.get("class", "").split()
    rarest_classes = sorted(classes, key=index.class_counts.__getitem__)[:4]
    style = list(rarest_classes)
    if "type" in node.attributes:
        style.append(f"type={node.attributes['type']}")
    style += shared_identities
    section, chapter = sections_of(node, index)
    return Traits(
        kind=ControlKind.PLAIN,
        role=node.role or node.tag,
        identities=tuple(unique_identities),
        style=tuple(style),
        sole_style=tuple(filter(index.is_unique_style, rarest_classes)),
        place=_place(node, index),
        landmark=landmark_of(node),
        section=section,
        chapter=chapter,
        company=tuple(neighbouring_texts(node, index, each_side)),
        hidden=not node.visible,
    )


def _with_value_traits(common: Traits, node: Node, index: ScreenIndex, purpose: Purpose) -> Traits:
    caption = value_caption(node, index)
    sole_style = common.sole_style
    if index.is_unique_style(role_style(node)):
        sole_style += (role_style(node),)
    is_loose = bool(caption) and not _is_own_caption(node, caption)
    traits = replace(common, caption=caption, loose=is_loose, sole_style=sole_style)
    if purpose is not Purpose.READ:
        return traits
    return replace(
        traits,
        lead=lead_of(node, caption),
        composite=is_composite(node),
        figure=attributes.has_digit(node.text),
        struck=is_struck(node),
    )


def _with_list_traits(common: Traits, opener: Node, index: ScreenIndex) -> Traits:
    """Add the traits of a drawn list. It is known by its caption, and never by what is chosen in it."""
    box = index.list_boxes[opener]
    parts = [box, *box.descendants()]
    chosen = shown_choice(box)
    fields = [opener, *(part for part in parts if is_field(part))]
    texts = [part.label for part in fields]
    texts += [part.text for part in parts if part.tag == "label"]
    texts += [part.attributes.get(name, "") for name in ("aria-label", "title") for part in fields]
    names = [name for text in texts if (name := _without_choice(text, chosen))]
    caption = caption_of(box, index)
    # A list with nothing chosen shows a hint, and another draws its choice as one.
    hints = [part.attributes.get("placeholder", "") for part in fields]
    if not names and not caption:
        names = [text for text in (*hints, chosen) if text]
    identities = [each for part in fields for each in attributes.identities_of(part) if _is_unique(each, part, index)]
    return replace(
        common,
        kind=ControlKind.CHOICE,
        role="combobox",
        name=next(iter(names), ""),
        aliases=tuple(dict.fromkeys(text for text in (*names[1:], *hints) if text and text not in names[:1])),
        caption=column_of(box, index) if names else caption,
        identities=tuple(dict.fromkeys(identities)),
        place=_place(box, index),
        order=order_around(opener, index),
        question=tuple(question_of(opener, index)),
    )


def _without_choice(text: str, chosen: str) -> str:
    """`Status` for `Selected All. Status`. Empty when only words that every list has are left."""
    if chosen and holds_words(text, chosen):
        text = text.replace(chosen, " ")
    words = [word for word in dict.fromkeys(text.split()) if word.strip(".,:").lower() not in lexicon.LIST_WORDS]
    name = " ".join(words).strip(" .,:")
    return name[: attributes.LONGEST_NAME] if any(map(str.isalnum, name)) else ""


def _with_named_traits(common: Traits, node: Node, index: ScreenIndex) -> Traits:
    """Add the traits of a control or a fixed text, which is known by its own name."""
    hidden_toggle = toggle_drawn_by(node)
    spoken_name = attributes.name_of(node) or (hidden_toggle.name if hidden_toggle else "")
    name = "" if _only_tells_state(node, spoken_name, index) else _without_icon_labels(spoken_name, node)
    kind = attributes.kind_of(node)
    caption = column_of(node, index) if name else caption_of(node, index)
    icon = [] if kind is ControlKind.FIELD else attributes.icon_of(node)
    counted_title = _title_beside_counts(node, index)
    return replace(
        common,
        kind=kind,
        name=name,
        aliases=(*_aliases(node, name), *_selected_row_name(node, index)),
        title=counted_title or _title(node, index),
        is_counted=bool(counted_title),
        opens_menu=node.attributes.get("aria-haspopup", "") in ("true", "menu"),
        order=order_around(node, index),
        caption=caption,
        address=_address(node, index),
        icon=tuple(icon),
        question=tuple(question_of(node, index)),
    )


def _only_tells_state(node: Node, name: str, index: ScreenIndex) -> bool:
    """Whether it is a switch that says On or Off, and has a caption to be known by."""
    return node.role == "switch" and name.lower() in lexicon.SWITCH_STATES and bool(caption_of(node, index))


def _without_icon_labels(name: str, node: Node) -> str:
    """`Add` for `plus Add`, and `right` for `icon: right`. Some icon sets label each picture with its own name."""
    for part in islice(node.descendants(), 8) if node.is_control and "aria-label" not in node.attributes else ():
        label = part.attributes.get("aria-label", "")
        is_icon = not part.text and _ICON_LABEL.fullmatch(label) and attributes.icon_classes(part)
        if is_icon and label in name:
            name = " ".join(name.replace(label, "", 1).split()) if node.text else name.removeprefix("icon: ")
    return name


def _aliases(node: Node, name: str) -> list[str]:
    if not name and node.role == "switch":
        return []
    texts = dict.fromkeys([*attributes.aliases_of(node), attributes.name_of(node)])
    return [text for text in texts if text and text != name]


def value_caption(node: Node, index: ScreenIndex) -> str:
    """The caption of a value: its label, or else the heading that it begins with, or else the text beside it."""
    if label := node.label or node.attributes.get("aria-label", ""):
        if node.text and node.text != label:
            return label.replace(node.text, "").strip()
        return label
    if heading := _opening_heading(node, index):
        return heading.text[:LONGEST_TEXT]
    # A heading is a caption itself, and the text after it belongs to something else.
    if node.role == "heading" and not attributes.has_digit(node.text):
        return text_before(node, index)
    return caption_of(node, index) or text_before(node, index)


def _opening_heading(node: Node, index: ScreenIndex) -> Node | None:
    """The first of the node's texts, if it has several and the first is a heading."""
    if not node.children:
        return None
    texts = index.within(index.visible_texts, node)
    if len(texts) > 1 and is_heading(index.nodes[texts[0]]):
        return index.nodes[texts[0]]
    return None


def is_struck(node: Node) -> bool:
    """Whether any of its visible text is struck out."""
    return any(part.visible and part.struck and part.text for part in (node, *node.descendants()))


def is_composite(node: Node) -> bool:
    """Whether its text is several separate texts, as a whole card's is."""
    if node.own_text:
        return False
    with_text = [child for child in node.children if child.text]
    while len(with_text) == 1:
        node = with_text[0]
        if node.own_text:
            return False
        with_text = [child for child in node.children if child.text]
    return len(with_text) > 1 and " " in node.text


def lead_of(node: Node, caption: str) -> str:
    """The caption that the value's own text begins with: `Total` for both `Total: 5` and `Total 5`."""
    if found := _LEAD.match(node.text):
        return found[1].strip()
    found = _LEAD_OF_NUMBER.match(node.text)
    if not found:
        return ""
    # If the value has a separate caption, the `May` of `May 5` is part of the value and not a lead.
    if caption and _is_own_caption(node, caption):
        return ""
    return found[1].strip()


def _is_own_caption(node: Node, caption: str) -> bool:
    """Whether the caption clearly belongs to this value, and is not just the text that comes before it."""
    outer = node
    for outer in node.lineage():
        if outer.text != node.text:
            break
        if outer.role == "cell" or outer.tag == "dd" or outer.label:
            return True
    # `outer` is now the nearest ancestor that has more text than the value.
    if any(child.role == "heading" for child in outer.children) or attributes.has_digit(caption):
        return False
    if caption.endswith(":"):
        return True
    caption_and_value = (index_key(caption + node.text), index_key(node.text + caption))
    return index_key(outer.text) in caption_and_value


def _selected_row_name(node: Node, index: ScreenIndex) -> list[str]:
    """The name of its row, as an alias for a checkbox that says only `Select`."""
    if node.role != "checkbox" or index_key(node.name) not in ROW_SELECTORS:
        return []
    return LookalikeRows([node], index).texts(node)[:1]


def _title_beside_counts(node: Node, index: ScreenIndex) -> str:
    """A control's own words, if its other texts are badges such as `12` or `140+ courses`, or a key such as `K`."""
    if not node.children or attributes.holds_value(node):
        return ""
    texts = [text for text in index.nodes_at(index.within(index.texts_for(node), node)[:6]) if text.own_text]
    words = [text for text in texts if not _is_count_or_key(text, node)]
    if len(words) != 1 or len(texts) == 1 or (node.name not in ("", node.text) and not node.named_by_content):
        return ""
    title = words[0].own_text
    is_numbered = spelling(title)[-1] in lexicon.NUMBERED.split()
    return "" if is_numbered or attributes.has_digit(title) else title[:LONGEST_TEXT]


def _is_count_or_key(text: Node, control: Node) -> bool:
    if text is control:
        return False
    return _COUNT.fullmatch(text.own_text) is not None or any(outer.tag == "kbd" for outer in islice(text.lineage(), 2))


def _title(node: Node, index: ScreenIndex) -> str:
    """The first line of a control that has a second line below it."""
    if not node.clickable or attributes.holds_value(node):
        return ""
    texts = index.nodes_at(index.within(index.texts_for(node), node)[:6])
    lines = [text for text in texts if text.own_text]
    if len(lines) < 2:
        return ""
    first, second = lines[:2]
    if first is node:
        # The node's box includes the second line, so only its top says where the first line is.
        is_stacked = second.box.y > node.box.y + second.box.height / 2
    else:
        is_stacked = second.box.y >= first.box.centre.y
    if not is_stacked:
        return ""
    return first.own_text[:LONGEST_TEXT]


def _is_unique(identity: str, node: Node, index: ScreenIndex) -> bool:
    """Whether only this node has the identity. A hidden copy, such as a menu for small screens, does not count."""
    holders = index.by_identity.get(identity, [])
    if len(holders) >= 5:
        return False
    return all(other is node or (node.visible and not other.visible) for other in holders)


def _address(node: Node, index: ScreenIndex) -> str:
    href = node.attributes.get("href", "")
    # An address that many different links share is a placeholder, and a script decides where each leads.
    names = {spelling(link.name) for link in index.by_href.get(href, [])[:8]}
    if len(names) >= 4:
        return ""
    return attributes.address_of(href, index.url)


def _place(node: Node, index: ScreenIndex) -> tuple[int, int, int, int, int]:
    box = node.box if node.floating else node.box.moved(index.scroll)
    return round(box.x), round(box.y), round(box.width), round(box.height), round(index.bottom - box.y)
