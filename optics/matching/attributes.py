"""What a node says about itself, without a look at the rest of the screen."""

import re
import zlib
from enum import StrEnum
from functools import lru_cache
from itertools import islice
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from optics import lexicon
from optics.screen import TOGGLE_ROLES, Node
from optics.words import words_of

LONGEST_NAME = 120
_TEST_ID = re.compile(lexicon.TEST_ID_PATTERN)
_DIGIT = re.compile(r"\d")
# Ids that frameworks count out or draw at random.
_GENERATED = re.compile(r"\d|^[:«_]r\w*[:»_]$|:r\w+:")
# Session tokens and signatures in an address: they change, and they may be secret.
_TOKEN = re.compile(r"(?=[\w+=%~]*\d)(?=[\w+=%~]*[A-Za-z])[A-Za-z\d+=%~]{20,}")
_PRIVATE_PARAMETER = re.compile(r"^utm_|token|session|secret|pass|auth|sig|key|nonce|csrf|code", re.IGNORECASE)
_ICON_CLASS = re.compile(r"(?:^|[-_])(?:icons?|ico|fa|bi|mdi|glyphicon|lucide)[-_]+(.+)|(.+?)[-_]+icon$")
_ICON_STYLES = frozenset(
    {"icon", "icons", "svg", "png", "ic", "btn", "button", "solid", "regular", "outline", "fill", "fw", "sm", "lg"}
)


class ControlKind(StrEnum):
    """What can be done with an element. Within a kind the role may change, as when a link becomes a button."""

    BUTTON = "button"
    TOGGLE = "toggle"
    FIELD = "field"
    CHOICE = "choice"
    PLAIN = "plain"


def kind_of(node: Node) -> ControlKind:
    if node.editable:
        return ControlKind.FIELD
    if node.role in TOGGLE_ROLES:
        return ControlKind.TOGGLE
    if node.role == "combobox" or node.tag == "select":
        return ControlKind.CHOICE
    return ControlKind.BUTTON if node.clickable else ControlKind.PLAIN


def holds_value(node: Node) -> bool:
    """Whether its text is what the user typed or chose."""
    return node.editable or node.role == "combobox" or node.tag == "select"


def name_of(node: Node) -> str:
    if node.name:
        return node.name[:LONGEST_NAME]
    if holds_value(node):
        return node.attributes.get("placeholder", "")[:LONGEST_NAME]
    if node.clickable:
        return node.text[:LONGEST_NAME]
    return node.text if len(node.text) <= LONGEST_NAME else ""


def aliases_of(node: Node) -> list[str]:
    """Other wordings that a person sees on it."""
    shown = "" if holds_value(node) else node.text
    wordings = (shown, node.label, node.attributes.get("placeholder", ""), node.attributes.get("title", ""))
    name = name_of(node)
    return [text for text in dict.fromkeys(wordings) if text and text != name and len(text) <= LONGEST_NAME]


@lru_cache(maxsize=1024)
def _is_test_id(attribute: str) -> bool:
    return _TEST_ID.fullmatch(attribute) is not None


def test_ids_of(node: Node) -> dict[str, str]:
    """By attribute, of which each test tool has its own: `data-testid`, `data-cy`, `data-qa` and so on."""
    return {attribute: value for attribute, value in node.attributes.items() if value and _is_test_id(attribute)}


def identities_of(node: Node) -> list[str]:
    """The attributes that could single it out, each as `attribute=value`."""
    attributes = node.attributes
    found = [f"testid={value}" for value in test_ids_of(node).values()]
    if attributes.get("id"):
        found.append(f"id={attributes['id']}")
    if attributes.get("name"):
        # Radio buttons share a name, and differ by the value that the app gave them.
        option = attributes.get("value", "") if node.clickable and not holds_value(node) else ""
        found.append(f"name={attributes['name']}" + (f"={option}" if option and option != node.name else ""))
    return found


def is_lasting(identity: str) -> bool:
    """A numbered identity passes to another element when the page is reordered."""
    return not _GENERATED.search(identity.partition("=")[2])


def has_digit(text: str) -> bool:
    return _DIGIT.search(text) is not None


def address_of(href: str, page: str) -> str:
    """Where a link leads, the same on every host that serves the app. Empty when it leads nowhere."""
    href = href.strip()
    if not href or href.endswith(("#", "#!")) or href.lower().startswith(("javascript:", "data:", "blob:")):
        return ""
    if href.startswith("#"):
        return _TOKEN.sub("*", href)[:LONGEST_NAME]
    try:
        target, host = urlsplit(urljoin(page, href)), urlsplit(page).hostname
    except ValueError:
        return ""
    query = urlencode([pair for pair in parse_qsl(target.query, True) if not _PRIVATE_PARAMETER.search(pair[0])])
    address = (target.hostname or "" if target.hostname != host else "") + (target.path.rstrip("/") or "/")
    address += (f"?{query}" if query else "") + (f"#{target.fragment}" if target.fragment else "")
    return _TOKEN.sub("*", address)[: 2 * LONGEST_NAME]


def icon_classes(node: Node) -> list[str]:
    styles = node.attributes.get("class", "").split()
    return [word for style in styles if (found := _ICON_CLASS.search(style)) for word in words_of(found[1] or found[2])]


def icon_of(node: Node) -> list[str]:
    """Words for the picture on a control, and a checksum for one that is drawn inline."""
    words: list[str] = []
    drawing = ""
    for part in (node, *islice(node.descendants(), 8)):
        attributes = part.attributes
        words += icon_classes(part)
        # An inline drawing is either its outline or a reference to a sprite.
        drawn = attributes.get("drawing", "")
        source = drawn if "#" in drawn else attributes.get("src") or attributes.get("data-icon", "")
        if source.startswith("data:"):
            drawing += source
        else:
            words += words_of(re.split(r"[/#]", source.partition("?")[0])[-1].partition(".")[0])
        drawing += "" if "#" in drawn else drawn
    named = sorted({word for word in words if len(word) > 1 and word.isalpha()} - _ICON_STYLES)[:5]
    return [*named, f"~{zlib.crc32(drawing.encode()):08x}"] if drawing else named
