"""Whether two labels say the same thing."""

import re
from collections.abc import Collection
from enum import IntEnum
from functools import lru_cache

from optics.matching import vocabulary

# The marks of Indic, Arabic and Thai scripts are part of a word, though `\w` leaves them out.
_LETTERS = r"(?:[^\W\d_]|[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0eff])+"
_WORD = re.compile(rf"{_LETTERS}|\d+(?:[.,]\d+)*|[+−]|(?<=\w)#")
_BADGE = re.compile(r"[(\[]\d+\+?[)\]]|(?<=\w)['’]s\b")
_MINUS = re.compile(r"(?:^|(?<=\s))[-–](?=\d|$)")
_GAPS = re.compile(r"[\s.,:;!?*·|/'’\"_()\[\]-]+")
_ENDING = re.compile(r"(?:ies|ing|es|(?<!s)s|e|y)$")


class Likeness(IntEnum):
    UNRELATED = 0
    CONTRARY = 1  # The same but for a number, a qualifier or a contrast: Page 2 and Page 3.
    OVERLAPPING = 2  # Each has words of its own: Blue mug and Red mug.
    EXTENDED = 3  # One is the other and more.
    REWORDED = 4
    SAME = 5


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """Always a beginning of the word, so that a stem can be searched for in raw text."""
    shorter = _ENDING.sub("", word)
    return shorter if len(shorter) >= 3 else word


@lru_cache(maxsize=4096)
def spelling(text: str) -> tuple[str, ...]:
    """The words without case, punctuation or a count in brackets. A label that has none is its symbols."""
    lower = _MINUS.sub("−", text.lower())
    words = _WORD.findall(_BADGE.sub(" ", lower)) or _WORD.findall(lower)
    return tuple(words or lower.replace("\ufe0f", "").split())


def squeeze(text: str) -> str:
    """A quick form for indexes, in which `E-mail:` is `email`."""
    return _GAPS.sub("", text.lower()) or text


def _stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, spelling(text)))


_GROUPS = [[_stems(phrase) for phrase in line.split(", ")] for line in vocabulary.SYNONYMS.strip().splitlines()]
_MEANINGS = {phrase: " ".join(group[0]) for group in _GROUPS for phrase in group}
_PHRASES = {" ".join(group[0]): group for group in _GROUPS}
_LONGEST_PHRASE = max(map(len, _MEANINGS))


@lru_cache(maxsize=4096)
def meaning(text: str) -> tuple[str, ...]:
    """The stems, with each known phrase as one term. `Sign in` and `Sign up` then have nothing in common."""
    stems, terms, at = _stems(text), [], 0
    while at < len(stems):
        size = next((size for size in range(_LONGEST_PHRASE, 1, -1) if stems[at : at + size] in _MEANINGS), 1)
        terms.append(_MEANINGS.get(stems[at : at + size], stems[at]))
        at += size
    return tuple(terms)


def _terms(words: str) -> frozenset[str]:
    return frozenset(term for word in words.split() for term in meaning(word))


_FILLERS = _terms(vocabulary.FILLERS) - _terms("change proceed") | _terms("+")
_EXPENDABLE = _terms(vocabulary.FILLERS)
_PLAIN_VERBS = _terms(vocabulary.PLAIN_VERBS)
OBJECTS = _terms(vocabulary.OBJECTS)
_QUALIFIERS = _terms(vocabulary.QUALIFIERS)
_CONTRASTS = [_terms(line) for line in vocabulary.CONTRASTS.strip().splitlines()]
STATES = _terms(vocabulary.STATES)


def gist(text: str) -> frozenset[str]:
    """The terms that carry the meaning."""
    terms = frozenset(meaning(text))
    return terms - _FILLERS or terms


_ROW_ACTIONS = {gist(action) for action in vocabulary.ROW_ACTIONS.split(",")}


def is_plain_verb(text: str) -> bool:
    return gist(text) <= _PLAIN_VERBS


def acts_on_row(text: str) -> bool:
    return gist(text) in _ROW_ACTIONS


def clues(text: str) -> set[str]:
    """Strings of which any related label holds at least one, once squeezed."""
    phrases = (phrase for term in gist(text) for phrase in _PHRASES.get(term, [(term,)]))
    return {squeeze(max(phrase, key=len)) for phrase in phrases} | {squeeze(text)} if text else set()


def overlap(ours: Collection[str], theirs: Collection[str]) -> float:
    shared = len(set(ours).intersection(theirs))
    return shared and 2 * shared / (len(ours) + len(theirs))


def numbers(text: str) -> list[str]:
    return [word for word in spelling(text) if word[0].isdigit()]


def same_words(ours: str, theirs: str) -> bool:
    return "".join(spelling(ours)) == "".join(spelling(theirs)) and numbers(ours) == numbers(theirs)


def contrasts(ours: str, theirs: str) -> bool:
    """Whether the two stand on different sides of a known pair, or name different numbers."""
    old, new = set(meaning(ours)), set(meaning(theirs))
    if any((old - new) & sides and (new - old) & sides for sides in _CONTRASTS):
        return True
    return bool(numbers(ours) and numbers(theirs)) and numbers(ours) != numbers(theirs)


def qualified(ours: str, theirs: str) -> bool:
    """Whether only one of the two has a word such as `all` or `not`."""
    return bool(_QUALIFIERS & (set(meaning(ours)) ^ set(meaning(theirs))))


def likeness(ours: str, theirs: str, understood: Collection[str] = ()) -> Likeness:
    """`understood` are terms that went without saying, such as those of the heading above."""
    if not ours or not theirs:
        return Likeness.UNRELATED
    if same_words(ours, theirs):
        return Likeness.SAME
    old, new = gist(ours), gist(theirs)
    if not old & new:
        return Likeness.UNRELATED
    if contrasts(ours, theirs):
        return Likeness.CONTRARY
    if old == new:
        is_state = len(old) == 1 and ours.lower().endswith("ing") != theirs.lower().endswith("ing")  # Following
        is_state &= stem(spelling(ours)[-1]) == stem(spelling(theirs)[-1])
        return Likeness.CONTRARY if is_state or _turned_round(ours, theirs) else Likeness.REWORDED
    if not (old < new or new < old):
        return Likeness.OVERLAPPING
    objects = OBJECTS if old & new <= _PLAIN_VERBS else ()
    needless = all(term in _EXPENDABLE or term in objects or term in understood for term in old ^ new)
    return Likeness.REWORDED if needless and not qualified(ours, theirs) else Likeness.EXTENDED


def _turned_round(ours: str, theirs: str) -> bool:
    """`Low to high` is not `High to low`, though `Health & Beauty` is `Beauty, Health`."""
    old, new = ([term for term in meaning(text) if term in gist(text)] for text in (ours, theirs))
    listed = any(joint in ours.lower() for joint in ("&", " and ", " or "))
    return list(dict.fromkeys(old)) != list(dict.fromkeys(new)) and not listed
