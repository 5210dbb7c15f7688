"""Finding the values that an expression compares with a secret, such as `hunter2` in `password == 'hunter2'`.

Such a value is a secret too. The expression is only tokenised, since reports also show those that do not parse.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from optics.secrets import MASK, is_secret_name

_TOKEN = re.compile(
    r"""(?P<text>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|‘[^’]*’|“[^”]*”|['"].*)
      | (?P<divider>;|&|\||\b(?:and|or|if|else)\b)
      | (?P<selection>\bselect\s*=(?!=)[^;]*)
      | (?P<comparison>[=!]?=|\b(?:in|is|startswith|endswith)\b)
      | (?P<length>\blen\s*\([^()]*\))
      | (?P<other>\w+(?=\s*\()|\b(?:not|true|false|none|null)\b|[<>]=?)
      | (?P<variable>\$\{[^{}]+\})
      | (?P<word>`[^`]+`|[^\s=<>()\[\],.;&|'"`!](?:[^\s=<>()\[\],.;&|'"`]|\.(?!\w+\s*\())*)""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_VARIABLE = re.compile(r"\$\{([^{}]+)\}")


def compared_with_secrets(query: str) -> list[str]:
    """The values that a query of Read Data compares with a secret. They have no quotes, and may hold variables."""
    return [query[start:end] for start, end in _spans(query, is_query=True)]


def without_compared_secrets(expression: str, *, is_query: bool = False) -> str:
    """The expression with each value that it compares with a secret masked.

    A `${variable}` shows no value and stays.
    """
    for start, end in reversed(list(_spans(expression, is_query))):
        if not _VARIABLE.fullmatch(expression, start, end):
            expression = expression[:start] + MASK + expression[end:]
    return expression


def _spans(expression: str, is_query: bool) -> Iterator[tuple[int, int]]:
    """The start and end of each value in a clause that compares something with a secret."""
    for _, tokens in groupby(_TOKEN.finditer(expression), key=lambda token: token.lastgroup == "divider"):
        clause = list(tokens)
        secret = next((token for token in clause if _names_secret(token, is_query)), None)
        compares = any(token.lastgroup == "comparison" for token in clause)
        if not secret or not compares:
            continue
        for token in clause:
            span = _value_span(token)
            if span and token is not secret:
                yield span


def _names_secret(token: re.Match[str], is_query: bool) -> bool:
    """Whether the token is a column, or holds a variable, that is named like a secret."""
    if token.lastgroup == "word":
        # In a Read Data query, an unquoted word is a column's name, such as `password`. In other expressions it may be
        # part of a module's name, such as `Token is valid`, and so names no secret.
        return is_query and is_secret_name(token[0])
    if token.lastgroup in ("text", "variable"):
        return any(map(is_secret_name, _VARIABLE.findall(token[0])))
    return False


def _value_span(token: re.Match[str]) -> tuple[int, int] | None:
    """Where the token's value is, without its quotes. None for a token that is no value, and for an empty text."""
    if token.lastgroup in ("word", "variable"):
        return token.span()
    if token.lastgroup != "text":
        return None
    start = token.start() + 1
    end = token.end()
    has_closing_quote = token[0][-1] in "'\"’”"
    if has_closing_quote:
        end -= 1
    return (start, end) if start < end else None
