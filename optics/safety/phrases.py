"""Finding the lexicon's phrases in a label or a sentence."""

from collections.abc import Iterable
from functools import lru_cache

from optics import lexicon
from optics.words import fold, words_of


@lru_cache(maxsize=2048)
def plain(text: str) -> str:
    """Its words in lower case, with one space between them."""
    return " ".join(words_of(text))


def says(text: str, phrases: Iterable[str]) -> bool:
    """Whether the text holds one of the phrases as whole words."""
    spaced = f" {plain(text)} "
    folded = fold(text)
    for phrase in phrases:
        # Scripts without letter case, such as Japanese, join words together, so a substring counts as a match.
        has_no_case = phrase.upper() == phrase.lower()
        if has_no_case and phrase in folded:
            return True
        if not has_no_case and f" {plain(phrase)} " in spaced:
            return True
    return False


def is_affirmative(label: str) -> bool:
    """Whether it is a label such as OK, which means whatever the dialog around it asks."""
    return plain(label) in lexicon.AFFIRMATIVES


def are_synonyms(one: str, other: str) -> bool:
    """Whether two labels differ at most by words of one meaning, as "Submit form" and "Send form" do."""
    words = _with_usual_words(one)
    # Labels that are only a symbol have no words, and may mean anything.
    return bool(words) and words == _with_usual_words(other)


def _with_usual_words(label: str) -> list[str]:
    return [_USUAL_WORDS.get(word, word) for word in words_of(label)]


def _usual_words() -> dict[str, str]:
    """Maps each synonym to the first wording on its line of `lexicon.SYNONYMS`."""
    usual: dict[str, str] = {}
    for line in lexicon.SYNONYMS.strip().splitlines():
        synonyms = [synonym.strip() for synonym in line.split(",")]
        usual |= dict.fromkeys(synonyms, synonyms[0])
    return usual


_USUAL_WORDS = _usual_words()
