"""Puts into words what speaks for a match, for the report of a heal."""

from optics.matching.attributes import ControlKind
from optics.matching.fingerprint import Fingerprint
from optics.matching.labels import Likeness
from optics.matching.scoring import Comparison
from optics.matching.traits import Traits


def evidence_for(fingerprint: Fingerprint, new: Traits, comparison: Comparison) -> list[str]:
    """Phrases such as `same name 'Save'`, one for each thing that the candidate has kept."""
    old = fingerprint.traits
    keys = fingerprint.row.keys
    features = comparison.features
    old_label = old.label or old.caption
    new_label = new.label or new.caption
    shares_words = comparison.likeness in (Likeness.EXTENDED, Likeness.OVERLAPPING)
    is_true_by_phrase = {
        f"same {_word_for_label(old, new)} '{new_label}'": comparison.likeness is Likeness.SAME,
        f"'{new_label}' says the same as '{old_label}'": comparison.likeness is Likeness.REWORDED,
        f"'{new_label}' shares words with '{old_label}'": shares_words,
        f"same {comparison.identity}": bool(comparison.identity),
        f"same address {new.address}": comparison.same_address,
        "same picture": comparison.same_icon,
        f"same row, '{', '.join(keys)}'": bool(keys),
        f"same role, {new.role}": old.role == new.role,
        "same style": features.style > 0.7,
        "same neighbours": features.neighbours > 0.6,
        "about the same place": features.place > 0.6,
    }
    return [phrase for phrase, is_true in is_true_by_phrase.items() if is_true]


def _word_for_label(old: Traits, new: Traits) -> str:
    if not new.name:
        return "caption"
    if old.kind is ControlKind.PLAIN:
        return "text"
    return "name"
