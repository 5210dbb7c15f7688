"""Telling the tokens among the values that an app keeps, such as its cookies, from ordinary ones."""

import contextlib
import json
import re
from collections.abc import Iterator
from urllib.parse import unquote

from optics import lexicon
from optics.secrets.names import is_secret_name
from optics.words import words_of

_SHORTEST_NAMED = 6
_SHORTEST_UNNAMED = 16
_LONGEST = 16_000
_WORD = re.compile(r"[^\W\d_]{1,15}")
_PUBLIC = re.compile(r"\w+://.*|data:.*|[^@]+@[^@]+\.\w+|\d{4}-\d\d-\d\d[\dT:.Z+-]*")
_PIECE = re.compile(r"[A-Za-z\d]+")
_TURN = re.compile(r"(?=[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z])")
_FEWEST_TURNS = 4
_NAME_KEYS = ("name", "key", "k")
_VALUE_KEYS = ("value", "valueEncoded", "v")


def is_token(name: str, value: str) -> bool:
    """Whether the value is a credential, going by its name and by how it looks."""
    if not _SHORTEST_NAMED <= len(value) <= _LONGEST or re.search(r"\s", value) or _PUBLIC.fullmatch(value):
        return False
    if value.lower() in lexicon.STORED_WORDS:
        return False
    if is_secret_name(name):
        return True
    words = [word for word in words_of(name) if word not in ("id", "key")]
    if words and re.fullmatch(lexicon.SESSION_WORD_PATTERN, words[-1]):
        return not _WORD.fullmatch(value)
    return looks_random(value)


def looks_random(text: str) -> bool:
    """Whether it turns between digits, small letters and capitals more often than a name does."""
    turns = sum(len(_TURN.findall(piece)) for piece in _PIECE.findall(text))
    return len(text) >= _SHORTEST_UNNAMED and turns >= _FEWEST_TURNS and any(map(str.isdigit, text))


def tokens_in(data: object, name: str = "") -> Iterator[str]:
    """The tokens at any depth, also in a text that is JSON or is percent-encoded."""
    if isinstance(data, dict):
        for key, inner in data.items():
            yield from tokens_in(inner, _name_of(str(key), data, name))
    elif isinstance(data, list):
        for inner in data:
            yield from tokens_in(inner, name)
    elif isinstance(data, str):
        yield from _tokens_in_text(data, name)


def _name_of(key: str, record: dict[object, object], outer_name: str) -> str:
    """In a record such as `{name: sid, value: ...}`, the value goes by the name beside it."""
    if key not in _VALUE_KEYS:
        return key
    return next((name for each in _NAME_KEYS if isinstance(name := record.get(each), str)), outer_name)


def _tokens_in_text(text: str, name: str) -> Iterator[str]:
    decoded = unquote(text)
    if decoded.startswith(("{", "[", '"')):
        with contextlib.suppress(ValueError, RecursionError):
            yield from tokens_in(json.loads(decoded), name)
            return
    for form in {text, decoded.removeprefix("Bearer ")}:
        if is_token(name, form):
            yield form
