"""Splits a label, in any script, into its words, numbers and signs."""

import re
from functools import lru_cache

import regex

from optics import lexicon
from optics.words import fold

_SIGN = r"(?![|®™©\ufffc\ufffd])[\p{Sc}\p{Sm}\p{So}%‰‹›«»]|(?<=\w)#"
_PART = regex.compile(rf"[\p{{L}}\p{{Nl}}\p{{No}}][\p{{L}}\p{{M}}]*|\d+(?:[.,]\d+)*|{_SIGN}")
_MINUS = regex.compile(r"(?<![\p{L}\p{M}\d])[-–](?=\p{Sc}?\d|$)|(?<=\b\p{L})[-–](?= |$)")
_POSSESSIVE = re.compile(r"(?<=\w)'s\b")
_QUOTED = re.compile(r"«([^«»]+)»")
# A chevron, a caret or a plus that only says "this can be pressed". Its opposite is kept, and so differs from it.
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
    """Its parts in lower case, without punctuation, a count or a shortcut. A label that has none is as it stands."""
    whole = _MINUS.sub("−", fold(text).replace("\ufe0f", ""))
    bare = _SHORTCUT.sub("", _ORNAMENT.sub("", _QUOTED.sub(r"\1", whole)))
    bare = _COUNTED.sub(r"\1", _POSSESSIVE.sub("", bare))
    if not _NUMBERED.search(bare):
        bare = _BRACKETED.sub("", bare)
    return tuple(_PART.findall(bare) or _PART.findall(whole) or whole.split())


def bracketed_number(text: str) -> str:
    """The number that `spelling` takes for a count, where no word says that it is one."""
    folded = fold(text)
    found = _BRACKETED.search(folded)
    return found[1] if found and not _COUNTED.search(folded) else ""


def index_key(text: str) -> str:
    """A quick form for indexes, in which `E-mail:` is `email`."""
    return _GAPS.sub("", text.lower()) or text


def is_sign(part: str) -> bool:
    return not part[0].isalnum()


def numbers(text: str) -> list[str]:
    return [part for part in spelling(text) if part[0].isdigit()]


def letters(text: str) -> str:
    return "".join(part for part in spelling(text) if part[0].isalpha())


def same_words(ours: str, theirs: str) -> bool:
    return "".join(spelling(ours)) == "".join(spelling(theirs)) and numbers(ours) == numbers(theirs)


def same_text(ours: str, theirs: str) -> bool:
    """Only the case, and a colon or comma at the end, may differ."""
    return fold(ours).rstrip(" :：,") == fold(theirs).rstrip(" :：,")
