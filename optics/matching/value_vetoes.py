"""Vetoes for a value to read or an area to scroll, which is known by its caption and not by its own text.

Each veto returns its reason, or "" when it has nothing against the candidate.
"""

from optics.matching.fingerprint import Fingerprint
from optics.matching.scoring import Comparison, share_unique_style
from optics.matching.screen_index import ScreenIndex
from optics.matching.spelling import same_words
from optics.matching.surroundings import LONGEST_TEXT
from optics.matching.traits import Traits
from optics.screen import Node


def struck_out(fingerprint: Fingerprint, new: Traits) -> str:
    """Veto a struck-out former price in place of the price, and the other way round."""
    old = fingerprint.traits
    was_struck = old.struck or old.role in ("s", "del", "strike")
    if not fingerprint.is_value or was_struck == new.struck:
        return ""
    if new.struck:
        return "it is struck out"
    return "the remembered value was struck out, and this is not"


def wrong_value(fingerprint: Fingerprint, node: Node, new: Traits, comparison: Comparison, index: ScreenIndex) -> str:
    """Veto a text near the right caption that does not have the remembered value's form."""
    old = fingerprint.traits
    if comparison.identity:
        return ""
    return (
        _other_lead(old, new)
        or _was_beside_value(fingerprint, node)
        or _other_form(old, new)
        or _only_in_same_place(old, new, comparison, index)
    )


def _other_lead(old: Traits, new: Traits) -> str:
    if new.lead and not old.lead:
        return "its text begins with another caption"
    if old.lead and not new.lead:
        return f"its text does not begin with '{old.lead}'"
    return ""


def _was_beside_value(fingerprint: Fingerprint, node: Node) -> str:
    old = fingerprint.traits
    for text in (old.caption, *old.company, *fingerprint.other_names):
        if text and same_words(node.text[:LONGEST_TEXT], text):
            return "it is text that stood beside the value"
    return ""


def _other_form(old: Traits, new: Traits) -> str:
    if old.figure and not new.figure and not share_unique_style(old, new):
        return "it holds no figure"
    if old.lead or old.composite == new.composite:
        return ""
    if old.composite:
        return "it is only a part of what was read"
    return "it holds more than the value"


def _only_in_same_place(old: Traits, new: Traits, comparison: Comparison, index: ScreenIndex) -> str:
    """For a value with no caption of its own, veto a text that merely comes after the same words."""
    if not old.loose or share_unique_style(old, new):
        return ""
    style_is_on_another = any(map(index.is_unique_style, old.sole_style))
    has_other_style = bool(new.style) and not comparison.features.style
    looks_different = old.role != new.role or has_other_style
    if style_is_on_another or (looks_different and not old.figure):
        return "it only stands where the value stood"
    return ""
