"""Finding the credentials that the app has given out, so that they are masked wherever a page repeats them."""

import base64
import contextlib
import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from optics.drivers.tracing import Exchange
from optics.secrets.addresses import credentials_in
from optics.secrets.names import is_credential_name
from optics.secrets.unknown import is_mixed
from optics.traces.bodies import read_body

# A shorter value, or a word, would also be found in ordinary text.
_SHORTEST = 8


def credentials_of(exchange: Exchange) -> Iterator[str]:
    for start, end in credentials_in(exchange.url):
        yield from _unless_ordinary(unquote(exchange.url[start:end]))
    for name, value in (*exchange.request_headers.items(), *exchange.response_headers.items()):
        yield from credentials_under(name, value)
    yield from credentials_under("", read_body(exchange.request_headers, exchange.request_body))
    yield from credentials_under("", read_body(exchange.response_headers, exchange.response_body))


def credentials_under(name: str, value: Any) -> Iterator[str]:
    """Yield the credentials in a header, a stored item, a field or JSON of this name."""
    if isinstance(value, dict):
        for key, item in value.items():
            # In `{"token": {"value": "abc"}}` only the outer name tells.
            yield from credentials_under(name if key == "value" else key, item)
    elif isinstance(value, list):
        for item in value:
            yield from credentials_under(name, item)
    elif isinstance(value, str):
        yield from _credentials_in_text(name, value)


def _credentials_in_text(name: str, text: str) -> Iterator[str]:
    if name == "cookie":
        yield from _cookie_values(text.split(";"))
    elif name == "set-cookie":
        yield from _cookie_values([line.partition(";")[0] for line in text.splitlines()])
    elif name.endswith("authorization"):
        yield from _authorization_values(text)
    elif text.startswith(("{", "[", '"')):
        with contextlib.suppress(ValueError):
            yield from credentials_under(name, json.loads(text))
    elif is_credential_name(name):
        yield from _unless_ordinary(text)


def _cookie_values(cookies: list[str]) -> Iterator[str]:
    for cookie in cookies:
        name, _, written = cookie.strip().partition("=")
        value = unquote(written).strip('"')
        # A session's cookie may have any name.
        if is_credential_name(name) or is_mixed(value):
            yield from _unless_ordinary(value)


def _authorization_values(header: str) -> Iterator[str]:
    scheme, _, value = header.rpartition(" ")
    yield from _unless_ordinary(value)
    if scheme.lower() == "basic":
        with contextlib.suppress(ValueError):
            yield base64.b64decode(value).decode().partition(":")[2]


def _unless_ordinary(value: str) -> Iterator[str]:
    is_word = value.isalpha() and (value.islower() or value.istitle())
    is_address = value.startswith(("http://", "https://"))
    if len(value) >= _SHORTEST and not is_word and not is_address and " " not in value:
        yield value
