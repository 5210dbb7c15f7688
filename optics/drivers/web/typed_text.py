"""Judging what a field made of the text that was typed into it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

_LONGEST_PREFIX = 3


@dataclass(frozen=True)
class TypingObservation:
    """What `typing.js` saw while one text was typed into one field."""

    old: str  # What the field held before.
    blank: str  # What it showed when it was empty, such as a mask.
    held: str  # What it holds now, plus any later boxes that the page moved the focus to, as for a PIN.
    answered: str  # What it held when the page had handled the last key that changed it.
    taken: str  # What it held when the page emptied it in answer to the last key.
    stray: str  # What had the focus when a key was due, if it was not the field.
    changed: bool  # A key changed it.
    prevented: bool  # The page prevented a key's default action, to handle the key itself.
    timers: bool  # The page set a timer, so it may not have kept up with the keys.
    redrawn: bool
    moved_on: bool
    full: bool
    is_code: bool
    shown: bool  # The text that is missing from the field has appeared elsewhere on the page.


class TypingResult(Enum):
    """What became of the text.

    Each value follows the field's name in a message, and never quotes the text, which may be a secret.
    """

    KEPT = "holds the text"
    CONSUMED = "does not hold the text, since the page has taken it"
    CUT = "is full, and holds only the beginning of the text"
    ALTERED = "has left out or changed a part of the text"
    REJECTED = "did not take the text. Check that it takes such characters"
    CLEARED = "took the text, and then the app threw it away"
    REDRAWN = "was drawn again without the text"
    MOSTLY_LOST = "lost most of the text while it was typed"
    SCRAMBLED = "holds the letters in another order, since the page moves the caret"
    OLD_KEPT = "has kept its old text before the new"
    NOT_EMPTIED = "has kept its text"

    @property
    def is_failure(self) -> bool:
        return self not in (TypingResult.KEPT, TypingResult.CONSUMED, TypingResult.CUT, TypingResult.ALTERED)


def result_of(text: str, outcome: TypingObservation, replaced: Sequence[str] = ()) -> TypingResult:
    """Classify what the field did with the text. `replaced` are its earlier texts, which it must no longer hold."""
    if not text:
        return _result_of_emptying(outcome)
    if _is_same_text(text, outcome.held):
        return TypingResult.KEPT
    is_whole = _holds_in_order(letters_of(outcome.held), letters_of(text))
    if not is_whole and _was_consumed(text, outcome):
        return TypingResult.CONSUMED
    if _is_as_before(outcome):
        return _why_as_before(outcome)
    if _follows_old_text(text, outcome, replaced):
        return TypingResult.OLD_KEPT
    if is_whole:
        return TypingResult.KEPT
    return _how_changed(text, outcome)


def _result_of_emptying(outcome: TypingObservation) -> TypingResult:
    if outcome.held == outcome.old and not is_mask(outcome.held):
        return TypingResult.NOT_EMPTIED
    return TypingResult.KEPT


def _is_same_text(text: str, held: str) -> bool:
    """Whether the two are equal, ignoring case, accents and separators."""
    if held == text:
        return True
    if typed := letters_of(text):
        return letters_of(held) == typed
    return text.isspace() and not letters_of(held)


def _why_as_before(outcome: TypingObservation) -> TypingResult:
    if outcome.redrawn:
        return TypingResult.REDRAWN
    if outcome.changed:
        return TypingResult.CLEARED
    return TypingResult.REJECTED


def _follows_old_text(text: str, outcome: TypingObservation, replaced: Sequence[str]) -> bool:
    typed = letters_of(text)
    if not typed:
        return False
    held = letters_of(outcome.held)
    return any(letters_of(old) + typed in held and not _is_prefix(old, outcome) for old in replaced)


def _how_changed(text: str, outcome: TypingObservation) -> TypingResult:
    """Classify a field that has changed, but does not hold all of the text in the typed order."""
    if _is_scrambled(text, outcome.held):
        return TypingResult.SCRAMBLED
    if outcome.full:
        return TypingResult.CUT
    typed = letters_of(text)
    held = letters_of(outcome.held)
    is_only_the_end = typed.endswith(held) and not typed.startswith(held)
    if is_only_the_end and 2 * len(held) < len(typed.lstrip("0")):
        return TypingResult.MOSTLY_LOST
    return TypingResult.ALTERED


def letters_of(text: str) -> str:
    """Its letters and digits, without the case, accents and separators that a field may change."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def _was_consumed(text: str, outcome: TypingObservation) -> bool:
    # With one character, a field that takes the text looks just like one that drops every key.
    if len(letters_of(text)) < 2:
        return False
    is_empty = not letters_of(outcome.held)
    was_complete = text[-1].isalnum() and _holds_in_order(letters_of(outcome.taken), letters_of(text))
    is_code = outcome.changed and (outcome.is_code or outcome.moved_on)
    return outcome.shown or (is_empty and (was_complete or is_code))


def _is_scrambled(text: str, held: str) -> bool:
    """Whether the field has the same letters, but mixed up within a word.

    Reordering the parts of a date or a name does not count.
    """
    words = re.findall(r"[^\W\d_]+", text)
    has_same_letters = sorted(letters_of(text)) == sorted(letters_of(held))
    return has_same_letters and any(letters_of(word) not in letters_of(held) for word in words)


def _is_as_before(outcome: TypingObservation) -> bool:
    # The keys may themselves lead to the old text, as 12.50 does in a field that showed 12.5.
    was_put_back = outcome.held == outcome.old and outcome.held != outcome.answered
    return was_put_back or outcome.held.strip() in ("", outcome.blank)


def is_mask(text: str) -> bool:
    """Whether the text may be the input mask of an empty field, such as `0.00`, `+44` or `INV-____`."""
    letters = letters_of(text).strip("0")
    if not letters:
        return True
    looks_like_prefix = text.startswith("+") or not text[-1].isalnum()
    return looks_like_prefix and len(letters) <= _LONGEST_PREFIX


def _is_prefix(old: str, outcome: TypingObservation) -> bool:
    return is_mask(old) or (old == outcome.blank and len(letters_of(old)) <= _LONGEST_PREFIX)


def _holds_in_order(held: str, typed: str) -> bool:
    rest = iter(held)
    return all(letter in rest for letter in typed)
