"""Vetoes for a value to read or an area to scroll, which is known by its caption and not by its own text."""

from optics.matching.pairing import Pairing
from optics.matching.scoring import share_unique_style
from optics.matching.spelling import same_words
from optics.matching.surroundings import LONGEST_TEXT
from optics.matching.traits import is_value


def struck_out(pair: Pairing) -> str:
    """Veto a struck-out former price in place of the price, and the other way round."""
    was_struck = pair.old.struck or pair.old.role in ("s", "del", "strike")
    if not pair.fingerprint.is_value or was_struck == pair.new.struck:
        return ""
    if pair.new.struck:
        return "it is struck out"
    return "the remembered value was struck out, and this is not"


def _is_known_by_caption(pair: Pairing) -> bool:
    return is_value(pair.node, pair.fingerprint.purpose) and not pair.comparison.identity


def was_beside_value(pair: Pairing) -> str:
    if not _is_known_by_caption(pair):
        return ""
    for text in (pair.old.caption, *pair.old.company, *pair.fingerprint.other_names):
        if text and same_words(pair.node.text[:LONGEST_TEXT], text):
            return "it is text that stood beside the value"
    return ""


def other_form(pair: Pairing) -> str:
    old, new = pair.old, pair.new
    if not _is_known_by_caption(pair):
        return ""
    if old.figure and not new.figure and not share_unique_style(old, new):
        return "it holds no figure"
    if old.lead or old.composite == new.composite:
        return ""
    if old.composite:
        return "it is only a part of what was read"
    return "it holds more than the value"


def only_in_same_place(pair: Pairing) -> str:
    """For a value with no caption of its own, veto a text that merely comes after the same words."""
    old, new = pair.old, pair.new
    if not _is_known_by_caption(pair) or not old.loose or share_unique_style(old, new):
        return ""
    style_is_on_another = any(map(pair.index.is_unique_style, old.sole_style))
    has_other_style = bool(new.style) and not pair.comparison.features.style
    looks_different = old.role != new.role or has_other_style
    if style_is_on_another or (looks_different and not old.figure):
        return "it only stands where the value stood"
    return ""
