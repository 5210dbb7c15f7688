"""Scores how alike two described elements are, feature by feature."""

import math
import operator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import regex

from optics import lexicon
from optics.matching.attributes import ControlKind, is_lasting
from optics.matching.labels import (
    Likeness,
    changes_meaning,
    contrasts,
    differ_by_qualifier,
    key_terms,
    likeness,
    meaning,
    overlap,
    stem,
    terms_of,
)
from optics.matching.order import order_score
from optics.matching.questions import is_question
from optics.matching.spelling import index_key, same_words, spelling
from optics.matching.traits import Traits
from optics.words import words_of


class Features(NamedTuple):
    """How well each feature of two elements agrees, from 0 to 1. The same tuple also holds the features' weights."""

    name: float
    identity: float
    address: float
    other_address: float  # How far the addresses differ, which counts against a candidate.
    icon: float
    style: float
    role: float
    neighbours: float
    order: float  # Whether the same controls and texts come before and after it, in the same order.
    section: float
    place: float
    size: float


@dataclass(frozen=True)
class Thresholds:
    """What a candidate must reach to be healed to. Try other numbers with `benchmarks/matcher_pairs.py`."""

    weights: Features
    min_score: float
    margin: float  # How far its score must be above the next candidate's.


STANDARD = Thresholds(
    Features(
        name=3,
        identity=2.5,
        address=2,
        other_address=-1,
        icon=1,
        style=0.75,
        role=0.5,
        neighbours=1.5,
        order=0,
        section=0.5,
        place=1,
        size=0.5,
    ),
    min_score=4,
    margin=0.6,
)
WEAK = 0.3  # A feature below this says nothing.
# Matches a serial number, a price or an email address. In a label that has any, the second line must match too.
_IDENTIFYING = regex.compile(r"\d{3}|\p{Sc}|[#@]|\p{L}-\d")
_NAME_SCORES = {Likeness.SAME: 1.0, Likeness.REWORDED: 0.85}
_PICTURE_AS_NAME = 0.5
_OTHER_COLUMN_PENALTY = 0.3
_UNKNOWN = 0.5  # The score of a feature that cannot be compared.
ROW_SELECTING = key_terms("select row")
_SEARCHING = terms_of(lexicon.SEARCHING)
_AGREEING = {key_terms(word) for word in lexicon.AGREEING.split(",")}
_NOISE_WORDS = frozenset({"www", "com", "html", "htm", "typ", "btn", "button"})  # As stems.


@dataclass(frozen=True)
class Comparison:
    """How a candidate compares with a remembered element."""

    likeness: Likeness  # Of their names.
    identity: str  # A lasting identity that both have.
    same_address: bool
    same_icon: bool
    features: Features

    @property
    def same_test_id(self) -> bool:
        return self.identity.startswith("testid")

    def score(self, thresholds: Thresholds) -> float:
        """The weighted sum of the features."""
        return sum(map(operator.mul, self.features, thresholds.weights), 0.0)

    def score_without_place(self, thresholds: Thresholds) -> float:
        """The score without its position feature, since whatever follows a removed element moves into its position."""
        return self.score(thresholds) - self.features.place * thresholds.weights.place


def compare(old: Traits, new: Traits, implied: frozenset[str] = frozenset()) -> Comparison:
    """Compare two elements. Their names may differ by the `implied` terms and still mean the same."""
    alike, name_score = _compare_names(old, new, implied)
    shared_identities = [identity for identity in old.identities if identity in new.identities]
    lasting_identity = next(filter(is_lasting, shared_identities), "")
    same_address = bool(old.address) and old.address == new.address
    address_overlap = 1 if same_address else overlap(words_in(old.address), words_in(new.address))
    icon_score = _icon_score(old, new)
    if icon_score == 1 and not (old.name and new.name):
        # The picture is all the name that one of them has.
        name_score = max(name_score, _PICTURE_AS_NAME)
    features = Features(
        name=name_score,
        identity=1 if lasting_identity else _weak_identity_score(old, new, shared_identities),
        # Cubed, since two addresses of one site share many words by chance.
        address=address_overlap**3,
        other_address=_other_address_score(old, new, address_overlap),
        icon=icon_score,
        style=_style_score(old, new),
        role=old.role == new.role,
        neighbours=_neighbours_score(old, new),
        order=order_score(old.order, new.order),
        section=_section_score(old, new),
        place=_place_score(old, new),
        size=_size_score(old, new),
    )
    return Comparison(alike, lasting_identity, same_address, same_icon=features.icon == 1, features=features)


def _compare_names(old: Traits, new: Traits, implied: frozenset[str]) -> tuple[Likeness, float]:
    """The likeness of the two names, and its score. Buttons with no name are compared by their captions."""
    old_label, new_label = old.label, new.label
    if old.kind is ControlKind.BUTTON and not old.name and not new.name:
        old_label, new_label = old.caption, new.caption
    alike = likeness(old_label, new_label, implied)
    if alike in _NAME_SCORES:
        score = _NAME_SCORES[alike]
        if _is_in_other_column(old, new):
            score -= _OTHER_COLUMN_PENALTY
        return alike, score
    if _has_same_title(old, new, old_label, new_label) or _both_select_a_row(old, new, implied):
        return Likeness.REWORDED, _NAME_SCORES[Likeness.REWORDED]
    if alike is Likeness.CONTRARY:
        return alike, 0
    if _both_search(old, new) or gives_same_answer(old, new):
        return Likeness.REWORDED, _NAME_SCORES[Likeness.REWORDED]
    if _matches_by_alias(old, new, old_label, new_label):
        return Likeness.REWORDED, _NAME_SCORES[Likeness.REWORDED]
    return alike, 0.7 * overlap(key_terms(old_label), key_terms(new_label))


def _both_search(old: Traits, new: Traits) -> bool:
    """Whether both are search boxes, whose hints are reworded freely."""
    return all(
        each.kind is ControlKind.FIELD and not _SEARCHING.isdisjoint(meaning(each.name)[:1]) for each in (old, new)
    ) and not changes_meaning(old.name, new.name)


def gives_same_answer(old: Traits, new: Traits) -> bool:
    """Whether one says `Yes` to `Delete Ana?`, and the other `Delete`. A veto compares their questions."""
    if not (old.question and new.question and old.kind is ControlKind.BUTTON):
        return False
    for agreeing, verb in ((old, new), (new, old)):
        asked = next(filter(is_question, agreeing.question), "")
        if key_terms(agreeing.name) in _AGREEING and asked and key_terms(verb.name) == set(meaning(asked)[:1]):
            # `Cancel` does not agree to `Cancel the order?`.
            return key_terms(verb.name) != key_terms("cancel")
    return False


def _both_select_a_row(old: Traits, new: Traits, implied: frozenset[str]) -> bool:
    """Whether a checkbox with no name has become `Select Ana`, or the other way round. Rows are compared apart."""
    if old.kind is not ControlKind.TOGGLE or new.kind is not ControlKind.TOGGLE or bool(old.name) == bool(new.name):
        return False
    if "switch" in (old.role, new.role):
        return False
    own_terms = key_terms(old.name or new.name) - implied
    return bool(own_terms) and own_terms <= ROW_SELECTING


def _is_in_other_column(old: Traits, new: Traits) -> bool:
    # An element that has a name has a caption only in a table, where it is the column's header.
    if not (old.name and old.caption and new.name and new.caption):
        return False
    return likeness(old.caption, new.caption) < Likeness.EXTENDED


def _has_same_title(old: Traits, new: Traits, old_label: str, new_label: str) -> bool:
    """Whether a multi-line control has kept its first line, and its other lines hold nothing that identifies it."""
    if not (old.title or new.is_counted) or not same_words(old.title or old_label, new.title or new_label):
        return False
    uncounted = [label for label, traits in ((old_label, old), (new_label, new)) if not traits.is_counted]
    return not any(map(_IDENTIFYING.search, uncounted))


def _matches_by_alias(old: Traits, new: Traits, old_label: str, new_label: str) -> bool:
    """Whether the label of one is an alias of the other, as when a tooltip becomes the name."""
    is_spelled_out = len(new_label) > len(old_label) and new_label in old.aliases
    if is_spelled_out:
        return True
    pairs = [(alias, new_label) for alias in old.aliases]
    pairs += [(old_label, alias) for alias in new.aliases]
    is_alias = any(likeness(*pair) is Likeness.SAME for pair in pairs)
    return is_alias and not differ_by_qualifier(old_label, new_label)


def _weak_identity_score(old: Traits, new: Traits, shared_identities: list[str]) -> float:
    """The identity score of two elements that share no lasting identity."""
    # A numbered `name` is what the server reads, so it is worth more than a numbered id.
    if any(identity.startswith("name=") for identity in shared_identities):
        return 0.7
    return 0.4 * overlap(identity_words(old), identity_words(new))


def _other_address_score(old: Traits, new: Traits, address_overlap: float) -> float:
    if not old.address:
        return 0.0
    if not new.address:
        # A link within the page, such as a tab's, often becomes a button.
        return 0.0 if old.address.startswith("#") and "/" not in old.address else _UNKNOWN
    return 1 - address_overlap


def _icon_score(old: Traits, new: Traits) -> float:
    if not old.icon:
        return _icon_as_name_score(with_icon=new, with_name=old)
    if not new.icon:
        return _icon_as_name_score(with_icon=old, with_name=new)
    # A last entry that begins with `~` is a digest of how the icon is drawn.
    same_drawing = old.icon[-1].startswith("~") and old.icon[-1] == new.icon[-1]
    if same_drawing and not (_icon_terms(old) and _icon_terms(new)):
        return 1
    if _icon_meanings(old) & _icon_meanings(new) and not contrasts(_icon_words(old), _icon_words(new)):
        return 1
    return overlap(_icon_terms(old), _icon_terms(new)) or float(same_drawing)


def _icon_as_name_score(with_icon: Traits, with_name: Traits) -> float:
    """1 when a picture has become the word for it, or a word its picture. Otherwise 0."""
    if with_icon.name or not with_name.name:
        return 0
    return float(key_terms(with_name.name) in {_icon_terms(with_icon), *_icon_meanings(with_icon)})


def _icon_words(traits: Traits) -> str:
    return " ".join(filter(str.isalpha, traits.icon))


def _icon_terms(traits: Traits) -> frozenset[str]:
    return key_terms(_icon_words(traits))


def _icon_meanings(traits: Traits) -> set[frozenset[str]]:
    """What the picture stands for, as a pencil does for Edit. Empty unless each of its words is known."""
    words = [word for word in traits.icon if word.isalpha() and word not in lexicon.ICON_SHAPES]
    meanings = {lexicon.ICON_MEANINGS.get(word, word) for word in words}
    return {key_terms(meanings.pop())} if len(meanings) == 1 else set()


def _style_score(old: Traits, new: Traits) -> float:
    if not old.style and not new.style:
        return _UNKNOWN
    return overlap(words_in(" ".join(old.style)), words_in(" ".join(new.style)))


def share_unique_style(old: Traits, new: Traits) -> bool:
    """Whether both have a class or a role that nothing else on their screens has."""
    return not set(old.sole_style).isdisjoint(new.sole_style)


@lru_cache(maxsize=1024)
def words_in(text: str) -> frozenset[str]:
    """The stems of the words in an id, a class or an address."""
    return frozenset(map(stem, words_of(text))) - _NOISE_WORDS


def identity_words(traits: Traits) -> frozenset[str]:
    values = [identity.partition("=")[2] for identity in traits.identities]
    return words_in(" ".join(values))


def _neighbours_score(old: Traits, new: Traits) -> float:
    """The share of the remembered neighbouring texts that are still near. A reworded one counts in part."""
    if not old.company:
        return _UNKNOWN
    near_texts = {index_key(text) for text in new.company}
    near_terms = {term for text in new.company for term in meaning(text)}
    scores: list[float] = []
    for text in old.company:
        if index_key(text) in near_texts:
            scores.append(1)
        elif terms := key_terms(text):
            share_kept = len(terms & near_terms) / len(terms)
            scores.append(0.7 * share_kept**2)
    return sum(scores) / len(old.company)


def _section_score(old: Traits, new: Traits) -> float:
    heading_score = 1.0
    if old.section or new.section:
        heading_score = overlap(spelling(old.section), spelling(new.section))
    landmark_score = float(old.landmark == new.landmark)
    return (heading_score + landmark_score) / 2


def _place_score(old: Traits, new: Traits) -> float:
    """1 for the same place on the page, falling towards 0 with the distance."""
    if old.hidden or new.hidden:
        return _UNKNOWN
    x, y, width, height, from_bottom = old.place
    new_x, new_y, new_width, new_height, new_from_bottom = new.place
    left_edge_shift = abs(x - new_x)
    centre_shift = abs(x + width / 2 - new_x - new_width / 2)
    shift_from_top = abs(y + height / 2 - new_y - new_height / 2)
    shift_from_bottom = abs(from_bottom - new_from_bottom)
    across = min(left_edge_shift, centre_shift)
    # In pixels. A footer keeps its distance from the bottom, which counts a little less than one from the top.
    down = min(shift_from_top, shift_from_bottom + 50)
    # The score is halved by a move of 400 across, or of 120 down.
    return 1 / (1 + math.hypot(across / 400, down / 120))


def _size_score(old: Traits, new: Traits) -> float:
    if old.hidden or new.hidden:
        return _UNKNOWN
    old_width, old_height = old.place[2:4]
    new_width, new_height = new.place[2:4]
    return math.sqrt(_ratio(old_width, new_width) * _ratio(old_height, new_height))


def _ratio(one: int, other: int) -> float:
    """The shorter length divided by the longer. Each counts as at least 1."""
    return max(min(one, other), 1) / max(one, other, 1)
