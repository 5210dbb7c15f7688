"""Whether a label says the opposite of what a step means."""

from itertools import pairwise

from optics import lexicon
from optics.safety.intent import Intent
from optics.safety.phrases import says
from optics.words import words_of

_SHORTEST_NEGATED_WORD = 3


def opposed_phrase(intent: Intent, label: str) -> str | None:
    """The intent's phrase of which the label is the opposite."""
    all_meant = " . ".join(intent.phrases)
    for phrase in intent.phrases:
        if _on_opposite_sides(phrase, label, all_meant) or _one_negates_the_other(phrase, label):
            return phrase
    return None


def _on_opposite_sides(phrase: str, label: str, all_meant: str) -> bool:
    """Whether they are a known pair of opposites, such as Accept and Decline, unless the step asks for both."""
    for sides in lexicon.OPPOSITES:
        sides_of_label = [side for side in sides if says(label, side)]
        if not sides_of_label or not any(says(phrase, side) for side in sides):
            continue
        if not any(says(all_meant, side) for side in sides_of_label):
            return True
    return False


def _one_negates_the_other(phrase: str, label: str) -> bool:
    """Whether one negates the other by a prefix (Follow, Unfollow) or by a word (Save, "Don't save")."""
    phrase_words = set(words_of(phrase))
    label_words = set(words_of(label))
    only_in_phrase = phrase_words - label_words
    only_in_label = label_words - phrase_words
    if _with_negating_prefix(only_in_phrase) & only_in_label or _with_negating_prefix(only_in_label) & only_in_phrase:
        return True
    denied_by_one = _denied_words(phrase) ^ _denied_words(label)
    return bool(denied_by_one & phrase_words & label_words)


def _with_negating_prefix(words: set[str]) -> set[str]:
    long_enough = [word for word in words if len(word) >= _SHORTEST_NEGATED_WORD]
    prefixed = {prefix + word for prefix in lexicon.NEGATING_PREFIXES for word in long_enough}
    return prefixed - lexicon.NOT_NEGATIONS


def _denied_words(text: str) -> set[str]:
    """The words that directly follow a negation, as `save` does in "Don't save"."""
    words = [word for word in words_of(text) if word != "t" and word not in lexicon.FILLER]
    return {word for before, word in pairwise(words) if before in lexicon.NEGATIONS}
