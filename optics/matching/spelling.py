"""Splits a label, in any script, into its words, numbers and symbols."""

import re
from functools import lru_cache

import regex

from optics import lexicon
from optics.words import fold

_SYMBOL = r"(?![|®™©\ufffc\ufffd])[\p{Sc}\p{Sm}\p{So}%‰‹›«»]|(?<=\w)#"
_PART = regex.compile(rf"[\p{{L}}\p{{Nl}}\p{{No}}][\p{{L}}\p{{M}}]*|\d+(?:[.,]\d+)*|{_SYMBOL}")
_MINUS = regex.compile(r"(?<![\p{L}\p{M}\d])[-–](?=\p{Sc}?\d|$)|(?<=\b\p{L})[-–](?= |$)")
_POSSESSIVE = re.compile(r"(?<=\w)'s\b")
_QUOTED = re.compile(r"«([^«»]+)»")
# A chevron, a caret or a plus that only says "this can be pressed".
# It is dropped from labels. A backward arrow such as `‹` is kept, so `‹ Page` and `Page ›` still differ.
_ORNAMENT = regex.compile(r"^[+＋›»>▸►] ?(?=\p{L})|(?<=\w) ?[›»>→⟶➔➜❯▸►↗▾▼⌄]+$")
_MODIFIER = r"\b(?:ctrl|control|cmd|command|alt|shift|strg) ?[+-] ?|[⌘⌥⇧⌃] ?\+? ?"
_SHORTCUT = re.compile(rf"(?<=\S) ?(?:[(\[]?(?:{_MODIFIER})+(?:\w+|\S)[)\]]?|[(\[](?:esc|enter|f\d\d?)[)\]])$")
_UNITS = "|".join(lexicon.COUNT_UNITS.split())
_BRACKETED = re.compile(rf"(?<=\S) ?[(\[](\d{{1,3}})(?:\+| (?:{_UNITS}))?[)\]]$")
_COUNTED = re.compile(
    rf"\b({'|'.join(lexicon.COUNTED.split())})[ ,:·]*[(\[]?\d+(?:[.,]\d+)*k?\+?(?: (?:{_UNITS}))?[)\]]?$"
)
_NUMBERED = re.compile(rf"\b(?:{'|'.join(lexicon.NUMBERED.split())}) ?[(\[]")
_GAPS = re.compile(r"[\s.,:;!?*·|/'’\"_()\[\]-]+")


@lru_cache(maxsize=4096)
def spelling(text: str) -> tuple[str, ...]:
    """The label's words, numbers and symbols in lower case, without punctuation, a count or a keyboard shortcut.

    `Inbox (3)` gives `("inbox",)`. A label that is nothing but punctuation is returned as it stands.
    """
    whole = _MINUS.sub("−", fold(text).replace("\ufe0f", ""))
    bare = _QUOTED.sub(r"\1", whole)
    bare = _ORNAMENT.sub("", bare)
    bare = _SHORTCUT.sub("", bare)
    bare = _POSSESSIVE.sub("", bare)
    bare = _COUNTED.sub(r"\1", bare)
    if not _NUMBERED.search(bare):
        bare = _BRACKETED.sub("", bare)
    return tuple(_PART.findall(bare) or _PART.findall(whole) or whole.split())


def bracketed_number(text: str) -> str:
    """The number in `Box (2)`, which `spelling` drops as a count although no word says that it is one."""
    folded = fold(text)
    found = _BRACKETED.search(folded)
    if found and not _COUNTED.search(folded):
        return found[1]
    return ""


def index_key(text: str) -> str:
    """The text in lower case without spaces or punctuation, as a cheap key for indexes: `E-mail:` gives `email`."""
    return _GAPS.sub("", text.lower()) or text


def is_symbol(part: str) -> bool:
    return not part[0].isalnum()


def numbers(text: str) -> list[str]:
    return [part for part in spelling(text) if part[0].isdigit()]


def letters(text: str) -> str:
    return "".join(part for part in spelling(text) if part[0].isalpha())


def same_words(one: str, other: str) -> bool:
    """Whether the two have the same `spelling`, however it is split into words."""
    return "".join(spelling(one)) == "".join(spelling(other)) and numbers(one) == numbers(other)


def same_text(one: str, other: str) -> bool:
    """Whether the two are equal but for their case and a colon or comma at the end."""
    return fold(one).rstrip(" :：,") == fold(other).rstrip(" :：,")
