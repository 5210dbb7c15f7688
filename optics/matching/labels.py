"""Compares labels by meaning. Two labels say the same only if every difference between them is known to be neutral."""

import re
from collections.abc import Collection, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import product

from optics import lexicon
from optics.matching.spelling import bracketed_number, index_key, is_symbol, letters, numbers, same_words, spelling

_ENDING = re.compile(r"(?:ies|ing|es|(?<!s)s|e|y)$")
_CAPITALS = re.compile(r"(?<=\s)[A-Z]{1,2}\b")
_LEAST_SHARED_LETTERS = 0.5
_QUESTION_OPENING = re.compile(lexicon.QUESTION_OPENING_PATTERN, re.IGNORECASE)
_NEW_THING = re.compile(r"new (.*(?:[^s]|ss))", re.IGNORECASE)
_LONGEST_COUNT = 2  # In digits. A longer number in brackets may be an identifier, such as a room number.


class Likeness(IntEnum):
    UNRELATED = 0
    CONTRARY = 1  # The same but for a number, a symbol or a pair of opposites: Page 2 and Page 3.
    OVERLAPPING = 2  # Each has words or letters of its own: Blue mug and Red mug, Jan and Jane.
    EXTENDED = 3  # One is the other and more words.
    REWORDED = 4
    SAME = 5


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """The word without its ending. It is always a prefix of the word, so it can be searched for in raw text."""
    shorter = _ENDING.sub("", word)
    return shorter if len(shorter) >= 3 else word


def _phrases(text: str) -> list[tuple[str, ...]]:
    return [spelling(phrase) for phrase in text.split(",")]


# A "term" is one word, or one group of synonyms. A group's term is made from the stems of its first phrase.
_SYNONYM_GROUPS = [_phrases(line) for line in lexicon.SYNONYMS.strip().splitlines()]
_PHRASES_BY_TERM = {" ".join(map(stem, group[0])): group for group in _SYNONYM_GROUPS}
_TERM_BY_PHRASE = {phrase: term for term, group in _PHRASES_BY_TERM.items() for phrase in group}
_LONGEST_PHRASE = max(map(len, _TERM_BY_PHRASE))
_NEUTRAL_BEFORE = _phrases(lexicon.NEUTRAL_BEFORE)
_NEUTRAL_AFTER = _phrases(lexicon.NEUTRAL_AFTER)
_ARTICLES = frozenset(lexicon.ARTICLES.split())


def _known_terms(words: Sequence[str]) -> list[str]:
    """The words, with each known phrase as one term. `Sign in` and `Sign up` then have nothing in common."""
    terms = []
    start = 0
    while start < len(words):
        size = _phrase_length(words, start)
        phrase = tuple(words[start : start + size])
        terms.append(_TERM_BY_PHRASE.get(phrase, words[start]))
        start += size
    return terms


def _phrase_length(words: Sequence[str], start: int) -> int:
    """The number of words in the longest known phrase that begins at `start`, or 1 when none does."""
    for size in range(_LONGEST_PHRASE, 1, -1):
        if tuple(words[start : start + size]) in _TERM_BY_PHRASE:
            return size
    return 1


def _stem_of_term(term: str) -> str:
    return term if term in _PHRASES_BY_TERM else stem(term)


@lru_cache(maxsize=4096)
def meaning(text: str) -> tuple[str, ...]:
    """The label's terms, cut to their stems. Good for finding and scoring only: `Jan` and `Jane` have one stem."""
    return tuple(map(_stem_of_term, _known_terms(spelling(text))))


def terms_of(words: str) -> frozenset[str]:
    """The terms for a word list of the lexicon, in which spaces separate the entries."""
    return frozenset(term for word in words.split() for term in meaning(word))


_PLAIN_VERBS = terms_of(lexicon.PLAIN_VERBS)
OBJECTS = terms_of(lexicon.OBJECTS)
_QUALIFIERS = terms_of(lexicon.QUALIFIERS)
_CONTRASTS = [terms_of(line) for line in lexicon.CONTRASTS.strip().splitlines()]
_SCOPE_WORDS = frozenset(lexicon.SCOPE_WORDS.split())
_TERMS_BY_PICTURE = {line.split()[0]: terms_of(line[1:]) for line in lexicon.PICTURES.strip().splitlines()}


def _without_neutral_ends(words: tuple[str, ...]) -> tuple[str, ...]:
    # A known phrase, such as `Open account`, keeps its first word.
    if words not in _TERM_BY_PHRASE:
        for phrase in _NEUTRAL_BEFORE:
            if len(words) > len(phrase) and words[: len(phrase)] == phrase:
                return _without_neutral_ends(words[len(phrase) :])
    for phrase in _NEUTRAL_AFTER:
        if len(words) > len(phrase) and words[-len(phrase) :] == phrase:
            return _without_neutral_ends(words[: -len(phrase)])
    return words


@lru_cache(maxsize=4096)
def _parts(text: str) -> tuple[str, ...]:
    """The label's spelling, without a picture that only repeats one of its words, as in `🔍 Search`."""
    parts = spelling(text)
    words = " ".join(part for part in parts if not is_symbol(part))
    terms = set(meaning(words))
    return tuple(part for part in parts if terms.isdisjoint(_TERMS_BY_PICTURE.get(part, ())))


@lru_cache(maxsize=4096)
def _variants(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The label's terms twice: in full, and without the neutral words at its ends.

    Both are needed because a neutral word can be a part of a known phrase, as `me` is in `Remember me`.
    """
    # The capitals in `Plan A` or `Ship to US` are part of the name, and not the article "a" or the pronoun "us".
    capitals: set[str] = set()
    if not text.isupper():
        capitals = {word.lower() for word in _CAPITALS.findall(text)}
    parts = _parts(text)
    ends_in_capitals = bool(capitals.intersection(parts[-1:]))
    trimmed = parts if ends_in_capitals else _without_neutral_ends(parts)
    articles = _ARTICLES - capitals
    return _terms_without_articles(parts, articles), _terms_without_articles(trimmed, articles)


def _terms_without_articles(words: Sequence[str], articles: frozenset[str]) -> tuple[str, ...]:
    """The words' terms without the articles. The last word is never taken for an article."""
    terms = _known_terms(words)
    kept = [term for term in terms[:-1] if term not in articles]
    return (*kept, *terms[-1:])


def _stems(terms: Collection[str]) -> frozenset[str]:
    return frozenset(map(_stem_of_term, terms))


def key_terms(text: str) -> frozenset[str]:
    """The stems that carry the label's meaning, without articles and neutral words."""
    return _stems(min(_variants(text), key=len))


_ROW_ACTIONS = {key_terms(action) for action in lexicon.ROW_ACTIONS.split(",")}


def begins_with_plain_verb(text: str) -> bool:
    """Whether the label starts with a verb such as `Save`, which does the same whether its object is said or not."""
    return set(meaning(text)[:1]) <= _PLAIN_VERBS


def acts_on_row(text: str) -> bool:
    """Whether the label is an action such as `Edit`, which acts on whatever is named beside it."""
    return key_terms(text) in _ROW_ACTIONS


def search_strings(text: str) -> set[str]:
    """Strings to search an index for: the `index_key` of any related label contains at least one."""
    if not text:
        return set()
    strings = {index_key(text)}
    for term in key_terms(text):
        for phrase in _PHRASES_BY_TERM.get(term, [(term,)]):
            longest_word = max(phrase, key=len)
            strings.add(index_key(stem(longest_word)))
    return strings


def overlap(one: Collection[str], other: Collection[str]) -> float:
    """The share of their items that the two have in common, from 0 to 1 (the Dice coefficient)."""
    shared = len(set(one).intersection(other))
    if not shared:
        return 0
    return 2 * shared / (len(one) + len(other))


def _symbols(text: str) -> list[str]:
    """The label's symbols. A lone symbol that stands for a word, such as `×` for Close, counts as that word."""
    parts = _parts(text)
    if parts in _TERM_BY_PHRASE:
        return []
    return [part for part in parts if is_symbol(part)]


def contrasts(old: str, new: str) -> bool:
    """Whether the two have opposite words of a known pair, or different numbers or symbols."""
    old_terms, new_terms = set(meaning(old)), set(meaning(new))
    lost = old_terms - new_terms
    gained = new_terms - old_terms
    if any(lost & opposites and gained & opposites for opposites in _CONTRASTS):
        return True
    both_have_numbers = bool(numbers(old) and numbers(new))
    if both_have_numbers and numbers(old) != numbers(new):
        return True
    both_have_symbols = bool(_symbols(old) and _symbols(new))
    return (both_have_numbers or both_have_symbols) and _symbols(old) != _symbols(new)


def differ_by_qualifier(old: str, new: str) -> bool:
    """Whether only one of the two has a word such as `draft` or `again`."""
    unshared = set(meaning(old)) ^ set(meaning(new))
    return bool(_QUALIFIERS & unshared) or _scope_words(old) != _scope_words(new)


def _scope_words(text: str) -> set[str]:
    """The label's words that deny an action, widen it or add another to it, such as `all`."""
    joined = "".join(spelling(text))
    unspaced = {part for part in lexicon.SCOPE_PARTS.split() if part in joined}
    return unspaced | _SCOPE_WORDS.intersection(spelling(text))


def changes_meaning(old: str, new: str) -> bool:
    """Whether the new label is plainly another action, as `Approve all` is for `Approve`."""
    alike = likeness(old, new)
    if alike in (Likeness.EXTENDED, Likeness.OVERLAPPING):
        return bool(_scope_words(old)) != bool(_scope_words(new))
    return alike is Likeness.CONTRARY


def is_longer(old: str, new: str) -> bool:
    """Whether the new label is the old one and more, by whole words or, in a script without spaces, by letters."""
    if likeness(old, new) not in (Likeness.EXTENDED, Likeness.OVERLAPPING):
        return False
    if key_terms(old) < key_terms(new):
        return True
    return letters(old) != "" and letters(old) in letters(new)


def adds_only_neutral_words(old: str, new: str) -> bool:
    """Whether the two differ only as `Save` and `Save changes` do.

    This strict test is for a step with no fingerprint, where even `Save profile` may not be the same as `Save`.
    """
    return likeness(old, new) >= Likeness.REWORDED and key_terms(old) == key_terms(new)


def likeness(old: str, new: str, implied: Collection[str] = ()) -> Likeness:
    """How the two labels are related. Either may add `implied` terms, such as those of the heading above."""
    if not old or not new:
        return Likeness.UNRELATED
    if is_adding_reworded(old, new):
        return Likeness.REWORDED
    if (bare := (without_opening(old), without_opening(new))) != (old, new) and old != new:
        return min(likeness(*bare, implied), Likeness.REWORDED)
    if not same_words(old, new):
        return _likeness_of_different_words(old, new, implied)
    if _differ_by_bracketed_number(old, new):
        return Likeness.CONTRARY
    return Likeness.SAME


def without_opening(question: str) -> str:
    """`delete Jan?` for `Are you sure you want to delete Jan?`."""
    return _QUESTION_OPENING.sub("", question)


def is_adding_reworded(old: str, new: str) -> bool:
    """Whether one is `New product` and the other `Add product`. `New products` is a list, and adds nothing."""
    for one, other in ((old, new), (new, old)):
        if found := _NEW_THING.fullmatch(one):
            return _variants(f"add {found[1]}")[0] == _variants(other)[0]
    return False


def _likeness_of_different_words(old: str, new: str, implied: Collection[str]) -> Likeness:
    old_terms, new_terms = key_terms(old), key_terms(new)
    share_terms = bool(old_terms & new_terms)
    if not share_terms and not _may_be_related(old, new):
        return Likeness.UNRELATED
    if contrasts(old, new):
        return Likeness.CONTRARY
    if _differ_only_by_implied_terms(old, new, implied):
        if _is_reordered(old, new):
            return Likeness.CONTRARY
        if old_terms == new_terms or not differ_by_qualifier(old, new):
            return Likeness.REWORDED
    return _partial_likeness(old, new, old_terms, new_terms)


def _partial_likeness(old: str, new: str, old_terms: frozenset[str], new_terms: frozenset[str]) -> Likeness:
    """The likeness of two labels that say neither the same nor the opposite."""
    if old_terms < new_terms or new_terms < old_terms:
        return Likeness.EXTENDED
    if old_terms.isdisjoint(new_terms) and _have_no_letters(old, new):
        return Likeness.UNRELATED
    return Likeness.OVERLAPPING


def _may_be_related(old: str, new: str) -> bool:
    """Whether two labels that share no key term are still worth comparing."""
    return _have_no_letters(old, new) or _share_letters(old, new) or _variants(old)[0] == _variants(new)[0]


def _have_no_letters(old: str, new: str) -> bool:
    return not letters(old) and not letters(new)


def _differ_by_bracketed_number(old: str, new: str) -> bool:
    """Whether the two end in different numbers that are too long to be counts, as `Ana (101)` and `Ana (102)` do."""
    old_number, new_number = bracketed_number(old), bracketed_number(new)
    return old_number != new_number and min(len(old_number), len(new_number)) > _LONGEST_COUNT


def _share_letters(old: str, new: str) -> bool:
    """Whether two names that no space divides, such as `保存しない` or `Rechnungsadresse`, have a part in common."""
    if len(spelling(old)) > 1 and len(spelling(new)) > 1 and old.isascii():
        return False
    short, long = sorted((letters(old), letters(new)), key=len)
    if len(short) < 2:
        return False
    fewest_letters = 3 if short.isascii() else 2
    needed = max(fewest_letters, round(len(short) * _LEAST_SHARED_LETTERS))
    return short in long or long.startswith(short[:needed]) or long.endswith(short[-needed:])


def _differ_only_by_implied_terms(old: str, new: str, implied: Collection[str]) -> bool:
    """Whether one label has all the terms of the other, letter for letter, and its other terms are implied."""
    for old_terms, new_terms in product(map(set, _variants(old)), map(set, _variants(new))):
        if not (old_terms <= new_terms or new_terms <= old_terms):
            continue
        added = _stems(old_terms ^ new_terms)
        if _stems(old_terms & new_terms) <= _PLAIN_VERBS:
            # A plain verb implies its object: `Submit` and `Submit form`.
            added -= OBJECTS
        if added.issubset(implied):
            return True
    return False


def _is_reordered(old: str, new: str) -> bool:
    """Whether the shared terms come in another order, where that matters.

    `Low to high` is not `High to low`, but a list may be in any order: `Health & Beauty` is `Beauty, Health`.
    """
    shared = key_terms(old) & key_terms(new)

    def shared_in_order(text: str) -> list[str]:
        return [term for term in dict.fromkeys(meaning(text)) if term in shared and not is_symbol(term)]

    is_list = any(conjunction in old.lower() for conjunction in ("&", " and ", " or "))
    return shared_in_order(old) != shared_in_order(new) and not is_list
