"""Finding credentials that Optics was never told of, by their look or by the name in front of them."""

import re
from collections.abc import Iterator

from optics import lexicon
from optics.secrets.beginnings import Span
from optics.secrets.names import is_credential_name, is_secret_name, is_switch
from optics.words import words_of

_RUN = re.compile(r"eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*|[\w+-]{16,}", re.ASCII)
_LONG_WORD = re.compile(r"[A-Za-z0-9]{16,}")
_CHANGE_OF_KIND = re.compile(r"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9])|[0-9](?=[A-Za-z])")
# Random text changes between digits, small letters and capitals this often at least, and `camelCaseNames` do not.
_CHARACTERS_A_CHANGE = 5
_NAME = re.compile(r"""(?<![\w-])([\w-]{2,64}(?: [Kk]ey)?)\\?["']?\s?[:=]\s*""")
_VALUE = re.compile(
    r"""\\?"([^"\\]{1,4096})|'([^']{1,4096})|((?:(?:Bearer|Basic|Token) )?[^\s,;&"'<>{}\[\]]{1,4096})"""
)
_BEARER = re.compile(r"\bBearer ([\w.~+/=-]{8,})")


def random_runs_in(text: str) -> Iterator[Span]:
    """Yield the start and end of each long run of characters that looks random, and of each bearer token."""
    for run in _RUN.finditer(text):
        if _looks_random(run[0]):
            yield run.span()
    for found in _BEARER.finditer(text):
        yield found.span(1)


def named_credentials_in(text: str) -> Iterator[Span]:
    """Yield the start and end of each value in a pair such as `token=abc` or `"password": "abc"`."""
    for name in _NAME.finditer(text):
        value = _VALUE.match(text, name.end()) if is_credential_name(name[1]) else None
        if value and value.lastindex and not is_switch(value[value.lastindex]):
            yield value.span(value.lastindex)


def speaks_of_secret(text: str) -> bool:
    """Whether a screen's text may hold or label a secret, which can look like any other word."""
    return is_secret_name(text) or not lexicon.SHOWN_SECRET_WORDS.isdisjoint(words_of(text))


def words_before_value(text: str) -> str:
    """`Your new password` for `Your new password is plum-otter`."""
    kept = []
    for word in text.split():
        letters = word.rstrip(".,:!")
        if not letters.isalpha() or letters.lower() in lexicon.VALUE_LEADING_WORDS:
            break
        kept.append(letters)
        if letters != word:
            break
    return " ".join(kept)


def is_mixed(word: str) -> bool:
    """Whether it has both a letter and a digit."""
    return any(map(str.isdigit, word)) and any(map(str.isalpha, word))


def _looks_random(run: str) -> bool:
    if run.startswith("eyJ") or any(map(is_mixed, _LONG_WORD.findall(run))):
        return True
    return len(_CHANGE_OF_KIND.findall(run)) * _CHARACTERS_A_CHANGE >= len(run)
