"""Whether two labels say the same thing. They do only if every difference between them is known to be neutral."""

import re
from collections.abc import Collection, Sequence
from enum import IntEnum
from functools import lru_cache

from optics import lexicon
from optics.matching.spelling import bracketed_number, index_key, is_sign, letters, numbers, same_words, spelling

_ENDING = re.compile(r"(?:ies|ing|es|(?<!s)s|e|y)$")
_CAPITALS = re.compile(r"(?<=\s)[A-Z]{1,2}\b")
_LEAST_SHARED_LETTERS = 0.5
_LONGEST_COUNT = 2  # In digits. A longer number in brackets may as well be a room's.


class Likeness(IntEnum):
    UNRELATED = 0
    CONTRARY = 1  # The same but for a number, a sign or a contrast: Page 2 and Page 3.
    OVERLAPPING = 2  # Each has words or letters of its own: Blue mug and Red mug, Jan and Jane.
    EXTENDED = 3  # One is the other and more words.
    REWORDED = 4
    SAME = 5


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """Always a beginning of the word, so that a stem can be searched for in raw text."""
    shorter = _ENDING.sub("", word)
    return shorter if len(shorter) >= 3 else word


def _phrases(text: str) -> list[tuple[str, ...]]:
    return [spelling(phrase) for phrase in text.split(",")]


_GROUPS = [_phrases(line) for line in lexicon.SYNONYMS.strip().splitlines()]
_PHRASES = {" ".join(map(stem, group[0])): group for group in _GROUPS}
_MEANINGS = {phrase: term for term, group in _PHRASES.items() for phrase in group}
_LONGEST_PHRASE = max(map(len, _MEANINGS))
_LEADING, _TRAILING = _phrases(lexicon.NEUTRAL_BEFORE), _phrases(lexicon.NEUTRAL_AFTER)
_ARTICLES = frozenset(lexicon.ARTICLES.split())


def _known_terms(words: Sequence[str]) -> list[str]:
    """The words, with each known phrase as one term. `Sign in` and `Sign up` then have nothing in common."""
    terms, at = [], 0
    while at < len(words):
        size = next((size for size in range(_LONGEST_PHRASE, 1, -1) if tuple(words[at : at + size]) in _MEANINGS), 1)
        terms.append(_MEANINGS.get(tuple(words[at : at + size]), words[at]))
        at += size
    return terms


@lru_cache(maxsize=4096)
def meaning(text: str) -> tuple[str, ...]:
    """The terms, cut to their stems. That is good for finding and scoring, but `Jan` and `Jane` have one stem."""
    terms = _known_terms(spelling(text))
    return tuple(term if term in _PHRASES else stem(term) for term in terms)


def terms_of(words: str) -> frozenset[str]:
    return frozenset(term for word in words.split() for term in meaning(word))


_PLAIN_VERBS = terms_of(lexicon.PLAIN_VERBS)
OBJECTS = terms_of(lexicon.OBJECTS)
_QUALIFIERS = terms_of(lexicon.QUALIFIERS)
_CONTRASTS = [terms_of(line) for line in lexicon.CONTRASTS.strip().splitlines()]
_SCOPE_WORDS = frozenset(lexicon.SCOPE_WORDS.split())
_PICTURED = {line.split()[0]: terms_of(line[1:]) for line in lexicon.PICTURES.strip().splitlines()}


def _without_neutral_ends(words: tuple[str, ...]) -> tuple[str, ...]:
    # `Open account` is a phrase of its own.
    for phrase in _LEADING if words not in _MEANINGS else ():
        if len(words) > len(phrase) and words[: len(phrase)] == phrase:
            return _without_neutral_ends(words[len(phrase) :])
    for phrase in _TRAILING:
        if len(words) > len(phrase) and words[-len(phrase) :] == phrase:
            return _without_neutral_ends(words[: -len(phrase)])
    return words


@lru_cache(maxsize=4096)
def _parts(text: str) -> tuple[str, ...]:
    """Its spelling, without a picture that only repeats one of its words, as in `🔍 Search`."""
    parts = spelling(text)
    said = set(meaning(" ".join(part for part in parts if not is_sign(part))))
    return tuple(part for part in parts if not said.intersection(_PICTURED.get(part, ())))


@lru_cache(maxsize=4096)
def _readings(text: str) -> tuple[tuple[str, ...], ...]:
    """Its terms with its neutral ends and without them, since `me` is a part of the phrase `Remember me`."""
    # The capitals in `Plan A` or `Ship to US` are no article and no pronoun.
    capitals = set() if text.isupper() else {word.lower() for word in _CAPITALS.findall(text)}
    parts = _parts(text)
    bare = parts if capitals.intersection(parts[-1:]) else _without_neutral_ends(parts)
    articles = _ARTICLES - capitals
    readings = map(_known_terms, (parts, bare))
    return tuple((*(term for term in terms[:-1] if term not in articles), *terms[-1:]) for terms in readings)


def _stems(terms: Collection[str]) -> frozenset[str]:
    return frozenset(term if term in _PHRASES else stem(term) for term in terms)


def key_terms(text: str) -> frozenset[str]:
    """The stems that carry the meaning."""
    return _stems(min(_readings(text), key=len))


_ROW_ACTIONS = {key_terms(action) for action in lexicon.ROW_ACTIONS.split(",")}


def is_plain_verb(text: str) -> bool:
    return key_terms(text) <= _PLAIN_VERBS


def acts_on_row(text: str) -> bool:
    return key_terms(text) in _ROW_ACTIONS


def clues(text: str) -> set[str]:
    """Strings of which any related label holds at least one, once squeezed."""
    phrases = (phrase for term in key_terms(text) for phrase in _PHRASES.get(term, [(term,)]))
    return {index_key(stem(max(phrase, key=len))) for phrase in phrases} | {index_key(text)} if text else set()


def overlap(ours: Collection[str], theirs: Collection[str]) -> float:
    shared = len(set(ours).intersection(theirs))
    return shared and 2 * shared / (len(ours) + len(theirs))


def _signs(text: str) -> list[str]:
    """A lone sign that stands for a word, such as `×` for Close, is that word."""
    parts = _parts(text)
    return [] if parts in _MEANINGS else [part for part in parts if is_sign(part)]


def contrasts(ours: str, theirs: str) -> bool:
    """Whether the two stand on different sides of a known pair, or have different numbers or signs."""
    old, new = set(meaning(ours)), set(meaning(theirs))
    if any((old - new) & sides and (new - old) & sides for sides in _CONTRASTS):
        return True
    both_have_numbers = bool(numbers(ours) and numbers(theirs))
    if both_have_numbers and numbers(ours) != numbers(theirs):
        return True
    both_have_signs = bool(_signs(ours) and _signs(theirs))
    return (both_have_numbers or both_have_signs) and _signs(ours) != _signs(theirs)


def qualified(ours: str, theirs: str) -> bool:
    """Whether only one of the two has a word such as `draft` or `again`."""
    return bool(_QUALIFIERS & (set(meaning(ours)) ^ set(meaning(theirs)))) or _scope(ours) != _scope(theirs)


def _scope(text: str) -> set[str]:
    joined = "".join(spelling(text))
    unspaced = {part for part in lexicon.SCOPE_PARTS.split() if part in joined}
    return unspaced | _SCOPE_WORDS.intersection(spelling(text))


def changes_meaning(ours: str, theirs: str) -> bool:
    """Whether theirs is plainly another action than ours, whatever else speaks for it: `Approve all`, `Pay €50`."""
    alike = likeness(ours, theirs)
    if alike in (Likeness.EXTENDED, Likeness.OVERLAPPING):
        return bool(_scope(ours)) != bool(_scope(theirs))
    return alike is Likeness.CONTRARY


def is_longer(ours: str, theirs: str) -> bool:
    """Whether theirs is ours and more, by whole words or, as in a script without spaces, by letters."""
    if likeness(ours, theirs) not in (Likeness.EXTENDED, Likeness.OVERLAPPING):
        return False
    return key_terms(ours) < key_terms(theirs) or (letters(ours) != "" and letters(ours) in letters(theirs))


def adds_only_neutral_words(ours: str, theirs: str) -> bool:
    """`Save` and `Save changes`. With nothing remembered, not even `Save profile` is known to be the same."""
    return likeness(ours, theirs) >= Likeness.REWORDED and key_terms(ours) == key_terms(theirs)


def likeness(ours: str, theirs: str, understood: Collection[str] = ()) -> Likeness:
    """`understood` are terms that went without saying, such as those of the heading above."""
    if not ours or not theirs:
        return Likeness.UNRELATED
    if same_words(ours, theirs):
        return Likeness.CONTRARY if _numbered_apart(ours, theirs) else Likeness.SAME
    old, new = key_terms(ours), key_terms(theirs)
    shares_terms = bool(old & new)
    is_wordless = not letters(ours) and not letters(theirs)
    if not (shares_terms or is_wordless or _share_letters(ours, theirs) or _readings(ours)[0] == _readings(theirs)[0]):
        return Likeness.UNRELATED
    if contrasts(ours, theirs):
        return Likeness.CONTRARY
    if any(_differ_needlessly(one, other, understood) for one in _readings(ours) for other in _readings(theirs)):
        if _turned_round(ours, theirs):
            return Likeness.CONTRARY
        if old == new or not qualified(ours, theirs):
            return Likeness.REWORDED
    if old < new or new < old:
        return Likeness.EXTENDED
    return Likeness.OVERLAPPING if shares_terms or not is_wordless else Likeness.UNRELATED


def _numbered_apart(ours: str, theirs: str) -> bool:
    old, new = bracketed_number(ours), bracketed_number(theirs)
    return old != new and min(len(old), len(new)) > _LONGEST_COUNT


def _share_letters(ours: str, theirs: str) -> bool:
    """For names that no space divides, such as `保存しない` or `Rechnungsadresse`."""
    if len(spelling(ours)) > 1 and len(spelling(theirs)) > 1 and ours.isascii():
        return False
    short, long = sorted((letters(ours), letters(theirs)), key=len)
    if len(short) < 2:
        return False
    least = max(2 if not short.isascii() else 3, round(len(short) * _LEAST_SHARED_LETTERS))
    return short in long or long.startswith(short[:least]) or long.endswith(short[-least:])


def _differ_needlessly(ours: Sequence[str], theirs: Sequence[str], understood: Collection[str]) -> bool:
    """Whether one has all the terms of the other, letter for letter, and the rest go without saying."""
    old, new = set(ours), set(theirs)
    if not (old <= new or new <= old):
        return False
    objects = OBJECTS if _stems(old & new) <= _PLAIN_VERBS else ()
    return all(term in objects or term in understood for term in _stems(old ^ new))


def _turned_round(ours: str, theirs: str) -> bool:
    """`Low to high` is not `High to low`, though `Health & Beauty` is `Beauty, Health`."""
    shared = key_terms(ours) & key_terms(theirs)
    old, new = ([term for term in meaning(text) if term in shared and not is_sign(term)] for text in (ours, theirs))
    listed = any(joint in ours.lower() for joint in ("&", " and ", " or "))
    return list(dict.fromkeys(old)) != list(dict.fromkeys(new)) and not listed
