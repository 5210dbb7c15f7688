"""`TraceMasker`: masking each kind of text in a trace. It masks more than reports do, as a trace holds whole pages."""

import base64
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from urllib.parse import quote, unquote

from optics.secrets import MASK, SHORTEST_MASKED_INSIDE, Secrets, masked_at
from optics.secrets.beginnings import Span
from optics.secrets.index import TextIndex
from optics.secrets.unknown import is_mixed, named_credentials_in, random_runs_in

_SIGNS = re.compile(r"[\W_]+")
_ORIGIN = re.compile(r"[a-z][\w+.-]*://[^/?#]*")
_ADDRESS_WORD = re.compile(r"%[0-9A-Fa-f]{2}|([A-Za-z0-9]{6,})")
_QUERY_START = re.compile(r"[?#]|$")
_ADDRESS_IN_TEXT = re.compile(r"""\b(?:https?|wss?)://[^\s"'<>]+""")
_URL_SAFE = str.maketrans("+/", "-_")


class TraceMasker:
    def __init__(self, secrets: Secrets, found: Iterable[str], related_texts: Iterable[str]) -> None:
        """`found` are the credentials that the app has given out. A secret may grow key by key in `related_texts`."""
        values = {value.strip() for value in (*secrets.values.copy(), *found)} - {""}
        long = {value for value in values if len(value) >= SHORTEST_MASKED_INSIDE}
        self._secrets = secrets
        self._others = Secrets([*(long - secrets.values), *(form for value in long for form in _encodings(value))])
        self._short = _as_whole_words(values - long)
        self._squeezed = TextIndex()
        for value in values:
            self._squeezed.add(_squeeze(value))
        texts = list(related_texts)
        self._known_spans = dict(zip(texts, secrets.spans_together(texts), strict=True))
        self._masked_texts: dict[str, str] = {}
        self._masked_markup: dict[str, str] = {}
        self._masked_addresses: dict[str, str] = {}

    def markup(self, text: str) -> str:
        """Mask a style sheet, a class or the like. Only known secrets are masked, as such names often look random."""
        if text not in self._masked_markup:
            self._masked_markup[text] = masked_at(text, self._spans_of_known(text))
        return self._masked_markup[text]

    def text(self, text: str) -> str:
        """Mask what a person reads. After a name, a plain word stays, as in `Password: required`."""
        if text not in self._masked_texts:
            named = [(start, end) for start, end in named_credentials_in(text) if not _is_prose(text[start:end])]
            self._masked_texts[text] = self._masked(text, named)
        return self._masked_texts[text]

    def logged(self, text: str) -> str:
        return self._masked(text, named_credentials_in(text))

    def address(self, url: str) -> str:
        if url.lower().startswith(("data:", "javascript:")):
            return url.partition(":")[0] + ":"
        if url not in self._masked_addresses:
            self._masked_addresses[url] = self._masked(url, [*named_credentials_in(url), *_codes_in_address(url)])
        return self._masked_addresses[url]

    def address_while_typing(self, url: str) -> str:
        """Mask an address that a page has called while a secret was typed, and so may hold any key of it."""
        path, sign, _ = self.address(url).partition("?")
        origin, parts = path.split("/")[:3], path.split("/")[3:]
        masked_parts = [MASK if part and self._is_in_a_secret(unquote(part)) else part for part in parts]
        return "/".join([*origin, *masked_parts]) + (sign and f"?{MASK}")

    def parts_of_secrets(self, pieces: Sequence[str]) -> set[int]:
        """The places of the pieces that spell a secret together, as a code's boxes or a highlighted word's parts do."""
        squeezed = list(map(_squeeze, pieces))
        starts = [0, *accumulate(map(len, squeezed))]
        parts: set[int] = set()
        for match in self._squeezed.matches("".join(squeezed)):
            first, last = (bisect_right(starts, at) - 1 for at in (match.start, match.end - 1))
            places = [place for place in range(first, last + 1) if squeezed[place]]
            is_one_each = all(len(squeezed[place]) == 1 for place in places)
            if match.is_whole and first < last and (is_one_each or match.length >= SHORTEST_MASKED_INSIDE):
                parts.update(places)
        return parts

    def _masked(self, text: str, more: Iterable[Span]) -> str:
        spans = [*self._spans_of_known(text), *random_runs_in(text), *more]
        if self._short:
            spans += [found.span() for found in self._short.finditer(text)]
        for address in _ADDRESS_IN_TEXT.finditer(text):
            spans += [(address.start() + start, address.start() + end) for start, end in _codes_in_address(address[0])]
        masked = masked_at(text, spans)
        return MASK if self._holds_reformatted_secret(masked) else masked

    def _spans_of_known(self, text: str) -> list[Span]:
        spans = self._known_spans.get(text)
        if spans is None:
            [spans] = self._secrets.spans_together([text])
        return [*spans, *self._others.spans_together([text])[0]]

    def _is_in_a_secret(self, text: str) -> bool:
        return any(text in secret for secret in self._secrets.values.copy())

    def _holds_reformatted_secret(self, text: str) -> bool:
        """Whether it holds a secret with other signs in it, as a field shows a card's number in groups."""
        matches = self._squeezed.matches(_squeeze(text))
        return any(match.is_whole and match.length >= SHORTEST_MASKED_INSIDE for match in matches)


@lru_cache(maxsize=2**16)
def _squeeze(text: str) -> str:
    return _SIGNS.sub("", text)


def _is_prose(value: str) -> bool:
    return value.rstrip(".!?)").isalpha()


def _as_whole_words(values: set[str]) -> re.Pattern[str] | None:
    if not values:
        return None
    forms = values | {quote(value, safe="", errors="replace") for value in values}
    any_value = "|".join(map(re.escape, sorted(forms, key=len, reverse=True)))
    return re.compile(rf"(?:(?<![^\W_])|(?<=%\w\w))(?:{any_value})(?![^\W_])")


def _encodings(value: str) -> Iterator[str]:
    """Yield it in hexadecimal, and in base64 as it reads at each place in a longer text, such as `user:password`."""
    data = value.encode(errors="replace")
    yield data.hex()
    for before in range(3):
        encoded = base64.b64encode(bytes(before) + data).decode()
        # A character at either end may also depend on the neighbouring byte.
        own = encoded[(before * 4 + 2) // 3 : (before + len(data)) * 4 // 3]
        yield from (own, own.translate(_URL_SAFE))


def _codes_in_address(url: str) -> Iterator[Span]:
    """Yield each part that may be a code: one that mixes letters and digits, or a long number after `?` or `#`."""
    origin = _ORIGIN.match(url)
    query = next(_QUERY_START.finditer(url)).start()
    for word in _ADDRESS_WORD.finditer(url, origin.end() if origin else 0):
        if word[1] and (is_mixed(word[1]) or (word[1].isdigit() and word.start() > query)):
            yield word.span()
