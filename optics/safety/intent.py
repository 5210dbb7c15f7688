"""What the author of a step or an objective meant. The guards compare each action with this."""

import re
from dataclasses import dataclass

from optics import lexicon
from optics.locate.query import Target
from optics.locator import Kind
from optics.matching.questions import is_question
from optics.safety.phrases import plain
from optics.words import fold, words_of

_PASSWORD_WORD = re.compile(lexicon.PASSWORD_WORD_PATTERN)
_POSSIBLE_PASSWORD = re.compile(lexicon.POSSIBLE_PASSWORD_PATTERN)
_NEGATED_CLAUSE = re.compile(r"\b(don'?t|do not|never|without|not)\b[^,.;]*")
# Tags, attribute names and function names in a selector. `[type=submit]` says nothing of what the button does.
_SELECTOR_SYNTAX = re.compile(r"^[\w*-]+|@?type_*=_*['\"]?\w+|@[\w-]+|[\w-]+(?=[(=*^$~|])|:[\w-]+")


@dataclass(frozen=True)
class Intent:
    names: tuple[str, ...] = ()  # Names for the element itself: the user's, and the remembered ones.
    prose: tuple[str, ...] = ()  # Instructions and objectives, which say more than a name does.
    permits_risks: bool = True  # Whether a step that says "delete" may delete. False when a person confirms.
    agreed_to: tuple[str, ...] = ()  # The sentences to which the step's element said Yes or OK.

    @classmethod
    def of(cls, target: Target, *remembered: str, instruction: str = "") -> "Intent":
        names = [target.name, *remembered]
        for locator in target.locators:
            if locator.kind in (Kind.XPATH, Kind.CSS):
                names.append(_words_of_last_step(locator.value))
            elif locator.kind not in (Kind.ROW, Kind.SECTION, Kind.COLUMN):
                names.append(locator.value)
        prose = (instruction,) if instruction else ()
        return cls(tuple(filter(None, names)), prose)

    @property
    def phrases(self) -> tuple[str, ...]:
        """The names, and the prose without negated clauses: "Save, and do not delete" does not ask for deleting."""
        return (*self.names, *map(_without_negated_clauses, self.prose))

    def phrases_agreed_to(self, *, is_affirmative: bool) -> list[str]:
        """Another Yes agrees to all that the dialog said. A button with a verb must have it from the question."""
        if is_affirmative:
            return [" ".join(self.agreed_to)]
        return [_without_negated_clauses(sentence) for sentence in filter(is_question, self.agreed_to)]

    @property
    def is_about_password(self) -> bool:
        return any(map(names_a_password, self.names))


def names_a_password(name: str) -> bool:
    return any(map(_PASSWORD_WORD.fullmatch, words_of(name)))


def may_name_a_password(name: str) -> bool:
    return any(map(_POSSIBLE_PASSWORD.fullmatch, words_of(name)))


def _without_negated_clauses(sentence: str) -> str:
    return _NEGATED_CLAUSE.sub("", fold(sentence))


def _words_of_last_step(path: str) -> str:
    """In `//tr[td='Remove me']//a[.='Edit']` only the last step is about the element, so this gives "edit"."""
    # Spaces and slashes inside brackets do not divide steps.
    flattened = re.sub(r"\[[^\]]*\]", lambda predicate: re.sub(r"[\s/>]", "_", predicate[0]), path)
    last_step = re.split(r"[\s/>]+", flattened.strip())[-1]
    return plain(_SELECTOR_SYNTAX.sub(" ", last_step))
