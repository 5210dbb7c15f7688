"""How alike two described elements are, and what ties one to the other."""

import math
import operator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import regex

from optics.matching.attributes import ControlKind, is_lasting
from optics.matching.labels import Likeness, key_terms, likeness, meaning, overlap, qualified, stem
from optics.matching.spelling import index_key, same_words, spelling
from optics.matching.traits import Traits
from optics.words import words_of


class Features(NamedTuple):
    """Each sign runs from 0 to 1. As weights, the same shape says what each is worth."""

    name: float
    identity: float
    address: float
    other_address: float
    icon: float
    style: float
    role: float
    company: float
    section: float
    place: float
    size: float


@dataclass(frozen=True)
class Thresholds:
    """What a candidate must reach. `benchmarks/matcher_pairs.py` measures other choices with sites left out."""

    weights: Features
    least: float
    margin: float  # By which it must beat the next.


STANDARD = Thresholds(
    Features(
        name=3,
        identity=2.5,
        address=2,
        other_address=-1,
        icon=1,
        style=0.75,
        role=0.5,
        company=1.5,
        section=0.5,
        place=1,
        size=0.5,
    ),
    least=4,
    margin=0.6,
)
# A row of settings keeps its title while its summary changes, but a serial number or a price is no summary.
_IDENTIFYING = regex.compile(r"\d{3}|\p{Sc}|[#@]|\p{L}-\d")
_NAME_WORTH = {Likeness.SAME: 1.0, Likeness.REWORDED: 0.85}


@dataclass(frozen=True)
class Comparison:
    likeness: Likeness
    identity: str  # A lasting identity that both have.
    same_address: bool
    same_icon: bool
    signs: Features

    def score(self, standard: Thresholds) -> float:
        return sum(map(operator.mul, self.signs, standard.weights), 0.0)

    def proof(self, standard: Thresholds) -> float:
        """The score without place, since whatever follows a removed element moves into its place."""
        return self.score(standard) - self.signs.place * standard.weights.place


def compare(old: Traits, new: Traits, understood: frozenset[str] = frozenset()) -> Comparison:
    alike, name = _names(old, new, understood)
    shared = [identity for identity in old.identities if identity in new.identities]
    identity = next(filter(is_lasting, shared), "")
    same_address = bool(old.address) and old.address == new.address
    address = 1 if same_address else overlap(words_in(old.address), words_in(new.address))
    icon = _icons(old, new)
    signs = Features(
        name=name,
        identity=1 if identity else _passing_identity(old, new, shared),
        address=address**3,
        other_address=1 - address if old.address and new.address else 0.5 * bool(old.address),
        icon=icon,
        style=overlap(words_in(" ".join(old.style)), words_in(" ".join(new.style))) if old.style or new.style else 0.5,
        role=old.role == new.role,
        company=company_kept(old, new),
        section=_section(old, new),
        place=_place(old, new),
        size=_size(old, new),
    )
    return Comparison(alike, identity, same_address, icon == 1, signs)


def _passing_identity(old: Traits, new: Traits, shared: list[str]) -> float:
    """A numbered name is what the server reads, so it is worth more than a numbered id."""
    if any(identity.startswith("name=") for identity in shared):
        return 0.7
    return 0.4 * overlap(identity_words(old), identity_words(new))


def _names(old: Traits, new: Traits, understood: frozenset[str]) -> tuple[Likeness, float]:
    ours, theirs = old.label, new.label
    if old.kind is ControlKind.BUTTON and not old.name and not new.name:
        ours, theirs = old.caption, new.caption
    alike = likeness(ours, theirs, understood)
    if alike in _NAME_WORTH:
        in_other_column = old.name and old.caption and new.name and new.caption and not _agree(old.caption, new.caption)
        return alike, _NAME_WORTH[alike] - (0.3 if in_other_column else 0)
    if old.title and same_words(old.title, new.title or theirs) and not _IDENTIFYING.search(ours + theirs):
        return Likeness.REWORDED, _NAME_WORTH[Likeness.REWORDED]
    if alike is Likeness.CONTRARY:
        return alike, 0
    pairs = [(alias, theirs) for alias in old.aliases] + [(ours, alias) for alias in new.aliases]
    spelled_out = len(theirs) > len(ours) and theirs in old.aliases
    is_alias = any(likeness(*pair) is Likeness.SAME for pair in pairs)
    if spelled_out or (is_alias and not qualified(ours, theirs)):
        return Likeness.REWORDED, _NAME_WORTH[Likeness.REWORDED]
    return alike, 0.7 * overlap(key_terms(ours), key_terms(theirs))


def _agree(ours: str, theirs: str) -> bool:
    return likeness(ours, theirs) >= Likeness.EXTENDED


def _icons(old: Traits, new: Traits) -> float:
    """A picture may also have become a word, or a word a picture."""
    if old.icon and new.icon:
        drawn_alike = old.icon[-1].startswith("~") and old.icon[-1] == new.icon[-1]
        ours, theirs = (key_terms(" ".join(filter(str.isalpha, each.icon))) for each in (old, new))
        return 1 if ours == theirs and (ours or drawn_alike) else overlap(ours, theirs) or drawn_alike
    pictured, worded = (old, new) if old.icon else (new, old)
    words = key_terms(" ".join(filter(str.isalpha, pictured.icon)))
    return float(bool(words) and not pictured.name and words == key_terms(worded.name))


@lru_cache(maxsize=1024)
def words_in(text: str) -> frozenset[str]:
    return frozenset(map(stem, words_of(text))) - {"www", "com", "html", "htm", "typ", "btn", "button"}


def identity_words(traits: Traits) -> frozenset[str]:
    return words_in(" ".join(identity.partition("=")[2] for identity in traits.identities))


def company_kept(old: Traits, new: Traits) -> float:
    """The share of the remembered neighbouring texts that are still near."""
    if not old.company:
        return 0.5
    near = {index_key(text) for text in new.company}
    terms = {term for text in new.company for term in meaning(text)}
    kept = (
        index_key(text) in near or 0.7 * (len(key_terms(text) & terms) / (len(key_terms(text)) or 1)) ** 2
        for text in old.company
    )
    return sum(kept) / len(old.company)


def _section(old: Traits, new: Traits) -> float:
    heading = overlap(spelling(old.section), spelling(new.section)) if old.section or new.section else 1
    return (heading + (old.landmark == new.landmark)) / 2


def _place(old: Traits, new: Traits) -> float:
    if old.hidden or new.hidden:
        return 0.5
    (x, y, width, height, rest), (new_x, new_y, new_width, new_height, new_rest) = old.place, new.place
    across = min(abs(x - new_x), abs(x + width / 2 - new_x - new_width / 2))
    down = min(abs(y + height / 2 - new_y - new_height / 2), abs(rest - new_rest) + 50)
    return 1 / (1 + math.hypot(across / 400, down / 120))


def _size(old: Traits, new: Traits) -> float:
    if old.hidden or new.hidden:
        return 0.5
    sides = zip(old.place[2:4], new.place[2:4], strict=True)
    return math.sqrt(math.prod(max(min(side), 1) / max(*side, 1) for side in sides))
