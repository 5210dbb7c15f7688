"""Telling from a name, such as `password` or `API_TOKEN`, that its value is a secret."""

import re
from functools import lru_cache
from itertools import pairwise

from optics import lexicon
from optics.words import words_of

_SECRET_WORD = re.compile(lexicon.SECRET_WORD_PATTERN)
_CREDENTIAL_WORD = re.compile(lexicon.CREDENTIAL_NAME_PATTERN)


@lru_cache(maxsize=4096)
def is_secret_name(name: str) -> bool:
    """Whether a variable, a column, an element or a parameter of an address is named like a secret."""
    words = _words(name)
    joined = [first + second for first, second in pairwise(words)]
    if any(map(_SECRET_WORD.fullmatch, [*words, *joined])):
        return True
    before, last = _last_two(words)
    return last in lexicon.SHORT_FOR_PASSWORD and before not in lexicon.OTHER_PASSES


def is_secret_environment_name(name: str) -> bool:
    """Whether an environment variable is named like a secret. A last word KEY counts, as in `STRIPE_KEY`."""
    before, last = _last_two(_words(name))
    if last == "key" and before not in lexicon.OTHER_KEYS:
        return True
    return name != "PWD" and (last in lexicon.CREDENTIAL_VARIABLE_WORDS or is_secret_name(name))


@lru_cache(maxsize=4096)
def is_credential_name(name: str) -> bool:
    """Whether a header, a cookie or a field of an app's own may hold a credential. It errs towards yes."""
    words = _words(name)
    _, last = _last_two(words)
    if last in lexicon.CREDENTIAL_VARIABLE_WORDS or _CREDENTIAL_WORD.search(" ".join(words)):
        return True
    return is_secret_name(name)


def is_switch(value: str) -> bool:
    """Whether the value is a word such as `true` or `off`. That is no secret, even when named `show_password`."""
    return value.strip().lower() in lexicon.SWITCH_VALUES


def _last_two(words: list[str]) -> tuple[str, str]:
    padded = ["", "", *words]
    return padded[-2], padded[-1]


def _words(name: str) -> list[str]:
    return [word for word in words_of(name) if not word.isdigit()]
