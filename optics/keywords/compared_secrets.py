"""What an expression compares with a secret, as `hunter2` in `password == 'hunter2'`, is that secret.

The expression is not parsed, since one with a mistake in it is shown too.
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
    """In a query of Read Data. The values have no quotes, and may hold variables."""
    return [query[start:end] for start, end in _spans(query, is_query=True)]


def without_compared_secrets(expression: str, *, is_query: bool = False) -> str:
    for start, end in reversed(list(_spans(expression, is_query))):
        if not _VARIABLE.fullmatch(expression, start, end):
            expression = expression[:start] + MASK + expression[end:]
    return expression


def _spans(expression: str, is_query: bool) -> Iterator[tuple[int, int]]:
    for _, tokens in groupby(_TOKEN.finditer(expression), key=lambda token: token.lastgroup == "divider"):
        clause = list(tokens)
        subject = next((token for token in clause if _names_secret(token, is_query)), None)
        if subject and any(token.lastgroup == "comparison" for token in clause):
            values = (token for token in clause if token is not subject)
            yield from filter(None, map(_value_span, values))


def _names_secret(token: re.Match[str], is_query: bool) -> bool:
    """Only in a query is a word a column. Elsewhere it may be part of a module's name, such as `Token is valid`."""
    if token.lastgroup == "word":
        return is_query and is_secret_name(token[0])
    return token.lastgroup in ("text", "variable") and any(map(is_secret_name, _VARIABLE.findall(token[0])))


def _value_span(token: re.Match[str]) -> tuple[int, int] | None:
    if token.lastgroup in ("word", "variable"):
        return token.span()
    is_closed = token[0][-1] in "'\"’”"
    start, end = token.start() + 1, token.end() - is_closed
    return (start, end) if token.lastgroup == "text" and start < end else None
