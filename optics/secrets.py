"""Which values are secret, and how they are kept out of everything that Optics writes or sends."""

import base64
import contextlib
import html
import html.entities
import json
import re
from collections.abc import Iterable
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from itertools import pairwise, takewhile
from operator import eq
from typing import Any, TypeVar, cast
from urllib.parse import unquote, urlsplit

from optics.words import tidy, words_of

MASK = "****"
MARK = "@:"
# Shorter secrets would match inside ordinary words, and the masks would then spell them out.
SHORTEST_MASKED_INSIDE = 6
# Drivers and listings cut long text. A secret's start of this length is masked too.
_RECOGNISABLE_START = 12

_SECRET_WORDS = frozenset({"password", "passwd", "pwd", "pin", "otp", "secret", "token", "apikey"})
_WHOLE_VALUE = r"""(?:^|(?<=['"`=]))(?:{})(?=$|['"`&])"""

T = TypeVar("T")


def is_secret_name(name: str) -> bool:
    words = words_of(name)
    joined = [*words, *(first + second for first, second in pairwise(words))]
    return any(word.removesuffix("s") in _SECRET_WORDS or "passw" in word for word in joined)


class Secrets:
    def __init__(self, values: Iterable[str] = ()) -> None:
        self.values: set[str] = set()
        self._long: re.Pattern[str] | None = None
        self._short: re.Pattern[str] | None = None
        self._starts: dict[str, list[str]] = {}
        self._stale = False
        for value in values:
            self.add(value)

    def add(self, value: str) -> None:
        if value.strip() and value != MASK and value not in self.values:
            self.values.add(value)
            self._stale = True

    def add_url(self, url: str) -> None:
        """Keep the password and the secret query values of an address."""
        with contextlib.suppress(ValueError):
            parts = urlsplit(url)
            self.add(unquote(parts.password or ""))
            for name, _, value in (pair.partition("=") for pair in parts.query.split("&")):
                if is_secret_name(name) or name.lower() in ("key", "accesskey", "access_key"):
                    self.add(unquote(value))

    def unmark(self, value: str) -> str:
        """The value as it is typed. One that starts with `@:` loses the mark and becomes a secret."""
        if not value.startswith(MARK):
            return value
        self.add(value.removeprefix(MARK))
        return value.removeprefix(MARK)

    def held_by(self, text: str) -> bool:
        return self.mask(text) != text

    def mask(self, text: str) -> str:
        if not self.values or not text:
            return text
        if text in self.values or text.strip() in self.values:
            return MASK
        if self._stale:
            self._compile()
        for pattern in (self._long, self._short):
            if pattern:
                text = pattern.sub(MASK, text)
        return self._mask_cut_secrets(text)

    def mask_markup(self, markup: str) -> str:
        """Also masks a short secret that is an element's whole text."""
        return re.sub(r"(?<=>)[^<>]{1,20}(?=<)", lambda text: self.mask(text[0]), self.mask(markup))

    def scrub(self, data: T) -> T:
        """A copy of plain data or dataclasses with every secret masked."""
        return cast(T, self._scrub(data)) if self.values else data

    def _scrub(self, data: Any) -> Any:
        if isinstance(data, Enum):
            return data
        if isinstance(data, str):
            return self.mask(data)
        if isinstance(data, dict):
            return {key: self._scrub(value) for key, value in data.items()}
        if type(data) in (list, tuple):
            return type(data)(map(self._scrub, data))
        if is_dataclass(data) and not isinstance(data, type):
            # Fields marked public hold Optics' own words, which a secret such as "passed" must not erase.
            private = (field.name for field in fields(data) if not field.metadata.get("public"))
            return replace(data, **{name: self._scrub(getattr(data, name)) for name in private})
        return data

    def _compile(self) -> None:
        longest_first = sorted(self.values.copy(), key=len, reverse=True)
        long = [value for value in longest_first if len(value) >= SHORTEST_MASKED_INSIDE]
        short = [re.escape(value) for value in longest_first if len(value) < SHORTEST_MASKED_INSIDE]
        self._long = re.compile("|".join(map(_spellings, long)), re.IGNORECASE) if long else None
        self._short = re.compile(_WHOLE_VALUE.format("|".join(short))) if short else None
        self._starts = {}
        for value in long:
            if len(value) > _RECOGNISABLE_START:
                self._starts.setdefault(value[:_RECOGNISABLE_START], []).append(value)
        self._stale = False

    def _mask_cut_secrets(self, text: str) -> str:
        for start, values in self._starts.items():
            at = text.find(start)
            while at >= 0:
                end = at + max(sum(takewhile(bool, map(eq, text[at : at + len(value)], value))) for value in values)
                if end == len(text) or text.startswith(("…", "..."), end):
                    text = text[:at] + MASK + text[end:]
                at = text.find(start, at + 1)
        return text


def _spellings(value: str) -> str:
    """A pattern for the value however a page, a URL, JSON or Python has escaped its characters."""
    encoded = base64.b64encode(value.encode(errors="replace")).decode().rstrip("=")
    escaped = "".join(map(_character_spellings, value.strip()))
    return f"{escaped}|{re.escape(tidy(value) or value)}|{re.escape(encoded)}"


def _character_spellings(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    code, data = ord(character), character.encode(errors="replace")
    literal = {character, html.escape(character), json.dumps(character)[1:-1], ascii(character)[1:-1]}
    literal |= {"\\" + character, f"\\u{code:04x}", f"\\x{code:02x}", f"&#{code};", f"&#x{code:x};"}
    literal |= {"".join(f"{percent}{byte:02x}" for byte in data) for percent in ("%", "%25")}
    literal |= {" ": {"+", "&nbsp;", "\u00a0"}, "'": {"&apos;", "&#039;"}}.get(character, set())
    if entity := html.entities.codepoint2name.get(code):
        literal.add(f"&{entity};")
    return "(?:" + "|".join(map(re.escape, sorted(literal, key=len, reverse=True))) + ")"
