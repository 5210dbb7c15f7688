"""Which names say that their value is a secret."""

import re
from functools import lru_cache
from itertools import pairwise

from optics import lexicon
from optics.words import words_of

_SECRET_WORD = re.compile(lexicon.SECRET_WORD_PATTERN)


@lru_cache(maxsize=4096)
def is_secret_name(name: str) -> bool:
    """For a variable, a column, an element or a parameter of an address."""
    words = _words(name)
    joined = [first + second for first, second in pairwise(words)]
    if any(map(_SECRET_WORD.fullmatch, [*words, *joined])):
        return True
    *_, before, last = ["", "", *words]
    return last in lexicon.SHORT_FOR_PASSWORD and before not in lexicon.OTHER_PASSES


def is_secret_environment_name(name: str) -> bool:
    """In the environment a key is a credential, as `STRIPE_KEY` is, unless its name says otherwise."""
    *_, before, last = ["", "", *_words(name)]
    if last == "key" and before not in lexicon.OTHER_KEYS:
        return True
    return name != "PWD" and (last in lexicon.CREDENTIAL_VARIABLE_WORDS or is_secret_name(name))


def is_switch(value: str) -> bool:
    """Such a value is no secret, even under a name like `show_password`."""
    return value.strip().lower() in lexicon.SWITCH_VALUES


def _words(name: str) -> list[str]:
    return [word for word in words_of(name) if not word.isdigit()]
