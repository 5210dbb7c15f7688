"""Telling the ids and classes that a person wrote from those that a framework makes anew for each build or state."""

import re

from optics import lexicon
from optics.locator import Kind, Locator
from optics.screen import Node, Screen
from optics.words import words_of

_GENERATED_ID = re.compile(
    r"\d{3,}|[:«»]|^rc[-_]|(?:^|[-_])_?[rR]_[a-z\d]+_|[-_]\d+$|^(?:[a-z]{1,2}|ember|mui|radix|react|ext-gen|yui)[-_]?\d|(?=\w*\d)[a-f\d]{8}"
    r"|(?:^|[-_])(?=[a-z\d]*[a-z]\d+[a-z])[a-z\d]{6,}"
)
_WRITTEN_CLASS = re.compile(r"[A-Za-z]{2,}(?:[-_]{1,2}[A-Za-z]{2,})*")
_HASHED_CLASS = re.compile(r"^(?:css|sc|jss|svelte|emotion)-|[a-z][A-Z]{2}")


def has_lasting_id(node: Node) -> bool:
    element_id = node.attributes.get("id", "")
    return bool(element_id) and not _GENERATED_ID.search(element_id)


def has_generated_id(locator: Locator) -> bool:
    ids = (part.value for part in locator.every_part if part.kind is Kind.ATTRIBUTE and part.qualifier == "id")
    return any(map(_GENERATED_ID.search, ids))


def lasting_classes(node: Node, screen: Screen) -> list[str]:
    """Its classes that are words and tell of no state, the rarest on the screen first."""
    classes = [name for name in node.attributes.get("class", "").split() if _is_lasting_class(name)]
    all_classes = [other.attributes.get("class", "") for other in screen.nodes] if len(classes) > 1 else []
    return sorted(classes, key=lambda name: (sum(name in others for others in all_classes), -len(name)))


def _is_lasting_class(name: str) -> bool:
    if not _WRITTEN_CLASS.fullmatch(name) or _HASHED_CLASS.search(name):
        return False
    return lexicon.STATE_CLASS_WORDS.isdisjoint(words_of(name))
