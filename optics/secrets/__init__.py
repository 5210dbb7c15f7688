"""`Secrets`: the known secret values, and masking them in everything that Optics writes or sends."""

import base64
import contextlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from typing import Any, TypeVar, cast
from urllib.parse import unquote, urlsplit

from optics.secrets.addresses import credentials_in
from optics.secrets.beginnings import Span, TypedBeginnings, is_cut_secret
from optics.secrets.index import TextIndex
from optics.secrets.names import is_secret_environment_name, is_secret_name, is_switch
from optics.secrets.unknown import named_credentials_in, random_runs_in
from optics.words import tidy

__all__ = [
    "MARK",
    "MASK",
    "SHORTEST_MASKED_INSIDE",
    "Secrets",
    "is_secret_environment_name",
    "is_secret_name",
    "masked_at",
]

MASK = "****"
MARK = "@:"  # A value that is written with this prefix is a secret.
# The shortest secret that is masked inside a longer text. A shorter secret would match inside ordinary words, and a
# reader could work it out from the gaps in those words.
SHORTEST_MASKED_INSIDE = 6

# A shorter secret is masked only as a whole value: from a quote or `=` to a quote or `&`, or at the text's ends.
_VALUE_END = re.compile(r"""$|['"`&]""")
_SHORT_VALUE_START = re.compile(
    rf"""(?:^|['"`=])(?=.{{1,{SHORTEST_MASKED_INSIDE - 1}}}(?:{_VALUE_END.pattern}))""", re.DOTALL
)
_WORD_START = re.compile(r"(?<![^\W_])")

T = TypeVar("T")


class Secrets:
    def __init__(self, values: Iterable[str] = ()) -> None:
        self.values: set[str] = set()
        self.times_typed = 0  # How often a text with a secret in it has been typed.
        self._long = TextIndex()
        self._short: set[str] = set()
        self._typed = TypedBeginnings()
        for value in values:
            self.add(value)

    def add(self, value: str) -> None:
        """Mask this value from now on. A long one is also masked with its spaces tidied, and in base64."""
        if not value.strip() or value == MASK or value in self.values:
            return
        if len(value.strip()) < SHORTEST_MASKED_INSIDE:
            self._short.update((value, value.strip()))
        else:
            encoded = base64.b64encode(value.encode(errors="replace")).decode().rstrip("=")
            for form in (value.strip(), tidy(value), encoded):
                self._long.add(form)
        self.values.add(value)

    def add_named(self, name: str, value: str) -> None:
        """Add the value if its variable, column or key is named like a secret."""
        if is_secret_name(name) and not is_switch(value):
            self.add(value)

    def add_url(self, url: str, shortest: int = 1) -> None:
        """Add the credentials in an address, so that they are masked outside it too."""
        found = [url[start:end] for start, end in credentials_in(url)]
        with contextlib.suppress(ValueError):
            found.append(urlsplit(url).password or "")
        for credential in found:
            if len(credential) >= shortest and not credential.startswith("${"):
                self.add(unquote(credential))

    def typing(self, text: str) -> None:
        """Note that the text is about to be typed. From now on the beginnings of the secrets in it are masked too."""
        if text in self.values:
            typed = [text]
        else:
            typed = [match.value for match in self._long.matches(text) if match.is_whole]
        for secret in typed:
            self._typed.add(secret)
        self.times_typed += bool(typed)

    def unmark(self, value: str) -> str:
        """Return the value without a leading `@:`. If it had one, it is added as a secret."""
        if not value.startswith(MARK):
            return value
        secret = value.removeprefix(MARK)
        self.add(secret)
        return secret

    def held_by(self, text: str) -> bool:
        """Whether the text holds anything that would be masked."""
        return self.mask(text) != text

    def mask(self, text: str) -> str:
        if not text:
            return text
        return self.mask_together([text])[0]

    def mask_together(self, texts: Sequence[str]) -> list[str]:
        """Mask related texts, such as a console's lines, across which a typed secret may appear key by key."""
        return list(map(masked_at, texts, self.spans_together(texts)))

    def spans_together(self, texts: Sequence[str]) -> list[list[Span]]:
        """Return, for each of the related texts, the spans that `mask_together` masks."""
        if not self._typed:
            return [list(self._spans(text)) for text in texts]
        typed_spans = self._typed.spans(texts)
        return [[*self._spans(text), *spans] for text, spans in zip(texts, typed_spans, strict=True)]

    def mask_markup(self, markup: str) -> str:
        """Mask HTML or XML. A short secret is masked too where it is an element's whole text."""

        def whole_text(found: re.Match[str]) -> str:
            return MASK if found[0].strip() in self._short else found[0]

        masked = self.mask(markup)
        if not self._short:
            return masked
        return re.sub(r"(?<=>)[^<>]{1,20}(?=<)", whole_text, masked)

    def mask_data(self, text: str) -> str:
        """Mask a value or an address, and also what merely looks like a credential in it.

        All of it is masked if a short secret is one of its words, as in `ana,4821`.
        """
        if self._has_short_word(text):
            return MASK
        [known] = self.spans_together([text])
        return masked_at(text, [*known, *random_runs_in(text), *named_credentials_in(text)])

    def _has_short_word(self, text: str) -> bool:
        if not self._short:
            return False
        for found in _WORD_START.finditer(text):
            for end in range(found.end() + 1, found.end() + SHORTEST_MASKED_INSIDE):
                if text[found.end() : end] in self._short and not text[end : end + 1].isalnum():
                    return True
        return False

    def scrub(self, data: T) -> T:
        """Return a copy of plain data or dataclasses with every secret masked."""
        return cast(T, self._scrub(data))

    def _scrub(self, data: Any) -> Any:
        if data is None or isinstance(data, Enum | int | float):
            return data
        if isinstance(data, str):
            return self.mask(data)
        if isinstance(data, dict):
            return {key: self._scrub(value) for key, value in data.items()}
        if type(data) in (list, tuple):
            return type(data)(self._scrub_items(data))
        if is_dataclass(data) and not isinstance(data, type):
            return self._scrub_dataclass(data)
        return data

    def _scrub_items(self, items: Sequence[Any]) -> list[Any]:
        if all(type(item) is str for item in items):
            return self.mask_together(items)
        return [self._scrub(item) for item in items]

    def _scrub_dataclass(self, data: Any) -> Any:
        scrubbed = {}
        for field in fields(data):
            # Fields marked public hold Optics' own words, which a secret such as "passed" must not erase.
            if field.metadata.get("public"):
                continue
            scrub = self._scrub_data if field.metadata.get("data") else self._scrub
            scrubbed[field.name] = scrub(getattr(data, field.name))
        return replace(data, **scrubbed)

    def _scrub_data(self, data: str | list[str]) -> str | list[str]:
        if isinstance(data, str):
            return data and self.mask_data(data)
        return list(map(self.mask_data, data))

    def _spans(self, text: str) -> Iterator[Span]:
        """Yield the start and end of each secret in the text."""
        if text in self.values or text.strip() in self.values:
            yield 0, len(text)
            return
        yield from credentials_in(text)
        for match in self._long.matches(text):
            if match.is_whole or is_cut_secret(match, text):
                yield match.start, match.end
        if self._short:
            yield from self._short_values(text)

    def _short_values(self, text: str) -> Iterator[Span]:
        for found in _SHORT_VALUE_START.finditer(text):
            start = found.end()
            for end in range(start + 1, min(start + SHORTEST_MASKED_INSIDE, len(text) + 1)):
                if text[start:end] in self._short and _VALUE_END.match(text, end):
                    yield start, end


def masked_at(text: str, spans: Iterable[Span]) -> str:
    """Replace each span with the mask. Spans that overlap become one mask."""
    pieces = []
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*pieces, text[done:]])
