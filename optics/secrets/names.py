"""Which names say that their value is a secret."""

import re
from functools import lru_cache
from itertools import pairwise

from optics.words import words_of

_SECRET_WORD = re.compile(
    r"(pwd|pin|t?otp|secret|token|jwt|credential|passphrase|passcode)s?"
    r"|.*passw(or[dt]|r?d).*"
    r"|(api|access|secret|private|signing|encryption|auth|master|ssh|licen[cs]e)keys?"
    r"|(access|auth|api|refresh|client|app)(token|secret)s?"
    r"|(db|pg|user|admin|root|smtp)(pass|pwd?)"
)
# These count only at the end of a name, since `pass_rate` is no password.
_SHORT_FOR_PASSWORD = frozenset({"pass", "pw"})
_OTHER_PASSES = frozenset(
    {"boarding", "bus", "rail", "travel", "ski", "day", "week", "month", "season", "annual", "first", "second", "by"}
    | {"should", "must", "will", "did", "is", "can", "expect", "expected", "fail", "or"}
)
_OTHER_KEYS = frozenset(
    {"sort", "primary", "foreign", "partition", "cache", "row", "group", "search", "lookup", "order", "translation"}
    | {"public", "project", "issue", "hot", "shortcut", "enter"}
)
_CREDENTIAL_WORDS = frozenset({"authorization", "auth", "webhook", "cookie", "pat"})
_SWITCHES = frozenset({"true", "false", "yes", "no", "on", "off", "none", "null"})


@lru_cache(maxsize=4096)
def is_secret_name(name: str) -> bool:
    """For a variable, a column, an element or a parameter of an address."""
    words = _words(name)
    joined = [first + second for first, second in pairwise(words)]
    if any(map(_SECRET_WORD.fullmatch, [*words, *joined])):
        return True
    *_, before, last = ["", "", *words]
    return last in _SHORT_FOR_PASSWORD and before not in _OTHER_PASSES


def is_secret_environment_name(name: str) -> bool:
    """In the environment a key is a credential, as `STRIPE_KEY` is, unless its name says otherwise."""
    *_, before, last = ["", "", *_words(name)]
    if last == "key" and before not in _OTHER_KEYS:
        return True
    return name != "PWD" and (last in _CREDENTIAL_WORDS or is_secret_name(name))


def is_switch(value: str) -> bool:
    """Such a value is no secret, even under a name like `show_password`."""
    return value.strip().lower() in _SWITCHES


def _words(name: str) -> list[str]:
    return [word for word in words_of(name) if not word.isdigit()]
