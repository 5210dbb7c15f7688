"""The secrets in a browser's credentials, proxy and headers."""

import base64
import contextlib
from collections.abc import Iterator

from optics import lexicon
from optics.project.site_options import read_credentials, read_headers, read_proxy
from optics.secrets.names import is_secret_name, is_switch
from optics.secrets.tokens import is_token, tokens_in
from optics.words import words_of


def is_secret_header(name: str, value: str) -> bool:
    if not value or is_switch(value):
        return False
    is_named_so = is_secret_name(name) or not lexicon.CREDENTIAL_HEADER_WORDS.isdisjoint(words_of(name.lower()))
    return is_named_so or value.lower().startswith(("basic ", "bearer ")) or is_token(name, value)


def secrets_of_capability(name: str, value: object) -> Iterator[str]:
    """Nothing for any other capability, or for a value that cannot be read."""
    with contextlib.suppress(ValueError):
        if name == "http_credentials":
            for credentials in read_credentials(value):
                yield from _of_sign_in(credentials["username"], credentials["password"])
        elif name == "proxy":
            proxy = read_proxy(value)
            yield from _of_sign_in(proxy.get("username", ""), proxy.get("password", ""))
        elif name == "extra_http_headers":
            for header, text in read_headers(value).items():
                yield from _of_header(header, text)


def _of_sign_in(username: str, password: str) -> Iterator[str]:
    if username or password:
        yield password
        yield base64.b64encode(f"{username}:{password}".encode(errors="replace")).decode()


def _of_header(name: str, value: str) -> Iterator[str]:
    if not is_secret_header(name, value):
        return
    yield value
    scheme, _, credential = value.partition(" ")
    if name.lower() == "cookie":
        yield from tokens_in(dict(pair.strip().split("=", 1) for pair in value.split(";") if "=" in pair))
    elif scheme.isalpha():
        yield credential
    if scheme.lower() == "basic":
        with contextlib.suppress(ValueError):
            yield base64.b64decode(credential).decode().partition(":")[2]
