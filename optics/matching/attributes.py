"""What can be read from one node without the rest of the screen: its kind, name, identities, address and icon."""

import re
import zlib
from enum import StrEnum
from functools import lru_cache
from itertools import islice
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from optics import lexicon
from optics.matching.drawn import toggle_drawn_by
from optics.screen import TOGGLE_ROLES, Node
from optics.words import words_of

LONGEST_NAME = 120
_TEST_ID = re.compile(lexicon.TEST_ID_PATTERN)
_DIGIT = re.compile(r"\d")
# Ids that frameworks generate from a counter or at random.
_GENERATED = re.compile(r"\d|^[:«_]r\w*[:»_]$|:r\w+:")
# Session tokens and signatures in an address: they change, and they may be secret.
_TOKEN = re.compile(r"(?=[\w+=%~]*\d)(?=[\w+=%~]*[A-Za-z])[A-Za-z\d+=%~]{20,}")
_PRIVATE_PARAMETER = re.compile(r"^utm_|token|session|secret|pass|auth|sig|key|nonce|csrf|code", re.IGNORECASE)
_ICON_CLASS = re.compile(
    r"(?:^|[-_])(?:icons?|ico|fa|bi|mdi|glyphicon|lucide|anticon|feather|pi|ti)[-_]+(.+)|(.+?)[-_]+icon$"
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
    if node.role in TOGGLE_ROLES or toggle_drawn_by(node):
        return ControlKind.TOGGLE
    if node.role == "combobox" or node.tag == "select":
        return ControlKind.CHOICE
    if node.clickable:
        return ControlKind.BUTTON
    return ControlKind.PLAIN


def holds_value(node: Node) -> bool:
    """Whether its text is what the user typed or chose."""
    return node.editable or node.role == "combobox" or node.tag == "select"


def name_of(node: Node) -> str:
    """Its accessible name, or else its placeholder or its text. Plain text that is too long for a name has none."""
    if node.name:
        return node.name[:LONGEST_NAME]
    if holds_value(node):
        return node.attributes.get("placeholder", "")[:LONGEST_NAME]
    if node.clickable:
        return node.text[:LONGEST_NAME]
    if len(node.text) > LONGEST_NAME:
        return ""
    return node.text


def aliases_of(node: Node) -> list[str]:
    """The texts other than its name that a person sees on it."""
    shown = "" if holds_value(node) else node.text
    wordings = (shown, node.label, node.attributes.get("placeholder", ""), node.attributes.get("title", ""))
    name = name_of(node)
    return [text for text in dict.fromkeys(wordings) if text and text != name and len(text) <= LONGEST_NAME]


@lru_cache(maxsize=1024)
def _is_test_id(attribute: str) -> bool:
    return _TEST_ID.fullmatch(attribute) is not None


def test_ids_of(node: Node) -> dict[str, str]:
    """Its test ids by attribute. Each test tool has its own: `data-testid`, `data-cy`, `data-qa` and so on."""
    return {attribute: value for attribute, value in node.attributes.items() if value and _is_test_id(attribute)}


def identities_of(node: Node) -> list[str]:
    """Its test ids, `id` and `name`, which could identify it, each as `attribute=value`."""
    attributes = node.attributes
    identities = [f"testid={value}" for value in test_ids_of(node).values()]
    if attributes.get("id"):
        identities.append(f"id={attributes['id']}")
    if attributes.get("name"):
        identities.append(_name_identity(node))
    return identities


def _name_identity(node: Node) -> str:
    identity = f"name={node.attributes['name']}"
    # Radio buttons share a name, and differ by the value that the app gave them.
    if node.clickable and not holds_value(node):
        option = node.attributes.get("value", "")
        if option and option != node.name:
            return f"{identity}={option}"
    return identity


def is_lasting(identity: str) -> bool:
    """Whether an identity is neither numbered nor generated. An id like `row-3` moves when the page is reordered."""
    return not _GENERATED.search(identity.partition("=")[2])


def has_digit(text: str) -> bool:
    return _DIGIT.search(text) is not None


def address_of(href: str, page: str) -> str:
    """Where a link leads, the same on every host that serves the app. Empty when it leads nowhere."""
    href = href.strip()
    if _leads_nowhere(href):
        return ""
    if href.startswith("#"):
        return _TOKEN.sub("*", href)[:LONGEST_NAME]
    try:
        target = urlsplit(urljoin(page, href))
        own_host = urlsplit(page).hostname
    except ValueError:
        return ""
    address = target.path.rstrip("/") or "/"
    if target.hostname and target.hostname != own_host:
        address = target.hostname + address
    if query := _without_private_parameters(target.query):
        address += f"?{query}"
    if target.fragment:
        address += f"#{target.fragment}"
    return _TOKEN.sub("*", address)[: 2 * LONGEST_NAME]


def _leads_nowhere(href: str) -> bool:
    return not href or href.endswith(("#", "#!")) or href.lower().startswith(("javascript:", "data:", "blob:"))


def _without_private_parameters(query: str) -> str:
    parameters = parse_qsl(query, keep_blank_values=True)
    return urlencode([(name, value) for name, value in parameters if not _PRIVATE_PARAMETER.search(name)])


def icon_classes(node: Node) -> list[str]:
    """The words in its icon classes: `fa-trash-can` gives `trash` and `can`."""
    words = []
    for class_name in node.attributes.get("class", "").split():
        if found := _ICON_CLASS.search(class_name):
            words += words_of(found[1] or found[2])
    return words


def icon_of(node: Node) -> list[str]:
    """Words for a control's icon, from its classes and file names. An inline drawing adds a last entry, `~checksum`."""
    words: list[str] = []
    inline_drawing = ""
    for part in (node, *islice(node.descendants(), 8)):
        words += icon_classes(part)
        if part.tag == "svg":
            words += words_of(" ".join(test_ids_of(part).values()))
        # An inline drawing is either its outline or a reference to a sprite.
        drawing = part.attributes.get("drawing", "")
        if "#" in drawing:
            source = drawing
            outline = ""
        else:
            source = part.attributes.get("src") or part.attributes.get("data-icon", "")
            outline = drawing
        if source.startswith("data:"):
            inline_drawing += source
        else:
            words += words_of(_picture_name(source))
        inline_drawing += outline
    real_words = {word for word in words if len(word) > 1 and word.isalpha()}
    icon = sorted(real_words - lexicon.ICON_STYLES)[:5]
    if inline_drawing:
        icon.append(f"~{zlib.crc32(inline_drawing.encode()):08x}")
    return icon


def _picture_name(source: str) -> str:
    """The name of the file or sprite: `trash` for both `/img/trash.png?v=2` and `icons.svg#trash`."""
    path = source.partition("?")[0]
    last_part = re.split(r"[/#]", path)[-1]
    return last_part.partition(".")[0]
