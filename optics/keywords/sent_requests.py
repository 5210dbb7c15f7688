"""What a request carries, and how it is shown without its secrets."""

import contextlib
import json
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any
from urllib.parse import parse_qsl, unquote_plus, urlsplit

from optics.drivers.mocks import RequestGlob
from optics.drivers.network import SentRequest
from optics.secrets import MASK, Secrets, is_secret_name
from optics.secrets.tokens import is_token, looks_random
from optics.word_edges import is_word_edge
from optics.words import shorten

_MOST_FIELDS = 12
_MOST_COMPARED = 300
_FORM = re.compile(r"[^\s=&<{\[]\S*=\S*")
_MULTIPART_FIELD = re.compile(
    r'^Content-Disposition: form-data; name="([^"]*)"(?:; filename="([^"]*)")?.*?\r\n\r\n(.*?)\r\n--',
    re.MULTILINE | re.DOTALL | re.IGNORECASE,
)
_PLAIN_NAME = re.compile(r"[\w.\[\]$-]{1,40}")

Field = tuple[str, str]


def carries(request: SentRequest, text: str) -> bool:
    """Whether the query or the body has the text, with no word or number cut at its ends."""
    wanted = {text, unquote_plus(text)} if re.search(r"%[\dA-Fa-f]{2}|=\S*\+", text) else {text}
    return any(_has_whole(form, each) for form in _readable_forms(request) for each in wanted)


def _has_whole(text: str, part: str) -> bool:
    starts = (found.start() for found in re.finditer(f"(?={re.escape(part)})", text))
    return any(is_word_edge(text, start) and is_word_edge(text, start + len(part)) for start in starts)


def _readable_forms(request: SentRequest) -> Iterator[str]:
    """A form is not read as it was sent, where `qty=1%2C000` would seem to hold `qty=1`."""
    yield unquote_plus(urlsplit(request.url).query)
    yield from (f"{name}={value}" for name, value in _fields(request))
    body = _body_of(request)
    if _is_form(request):
        yield unquote_plus(body)
        return
    yield body
    if (data := _json_in(body)) is not None:
        yield json.dumps(data, ensure_ascii=False)
        yield json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _body_of(request: SentRequest) -> str:
    return request.body or request.blob_text


def _fields(request: SentRequest) -> list[Field]:
    fields = [*parse_qsl(urlsplit(request.url).query, keep_blank_values=True), *request.fields]
    body = _body_of(request)
    if _is_form(request):
        fields += parse_qsl(body, keep_blank_values=True)
    elif body.startswith("--"):
        fields += [(name, file or value) for name, file, value in _MULTIPART_FIELD.findall(body)]
    else:
        fields += _json_fields(_json_in(body))
    # Analytics often puts JSON into a form's field.
    nested = [field for _, value in fields for field in _json_fields(_json_in(value))]
    return list(dict.fromkeys([*fields, *nested]))


def _is_form(request: SentRequest) -> bool:
    body = _body_of(request)
    is_declared = "urlencoded" in request.content_type and _json_in(body) is None
    return is_declared or _FORM.fullmatch(body) is not None


def _json_in(text: str) -> Any:
    if text.lstrip().startswith(("{", "[")):
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(text)
    return None


def _json_fields(data: Any, name: str = "") -> Iterator[Field]:
    """Each plain value under the nearest key."""
    if isinstance(data, dict):
        for key, inner in data.items():
            yield from _json_fields(inner, key)
    elif isinstance(data, list):
        for inner in data:
            yield from _json_fields(inner, name)
    elif name or data is not None:
        yield name, data if isinstance(data, str) else json.dumps(data)


def shown_address(request: SentRequest) -> str:
    """Its method and address, without the query or a part of the path that looks like a token."""
    parts = urlsplit(request.url)
    path = "/".join(MASK if looks_random(piece) else piece for piece in parts.path.partition(";")[0].split("/"))
    return shorten(f"{request.method} {parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}", 200)


def shown_fields(request: SentRequest, contains: str, secrets: Secrets) -> str:
    """The names of its fields. Only those that the step speaks of show their values, since any may be a secret."""
    shown = []
    for name, value in _fields(request):
        if not _PLAIN_NAME.fullmatch(name) or looks_random(name):
            continue
        if not _has_whole(contains, name):
            shown.append(name)
        elif is_secret_name(name) or is_token(name, value) or _json_in(value) is not None:
            shown.insert(0, f"{name}={MASK}")
        else:
            shown.insert(0, f"{name}={shorten(secrets.mask(value))}")
    return f" with {', '.join(list(dict.fromkeys(shown))[:_MOST_FIELDS])}" if shown else ""


def nearest_addresses(wanted: RequestGlob, sent: Sequence[SentRequest]) -> list[str]:
    """The requests as they are shown, the one most like the glob first."""
    written = wanted.glob.strip("*")
    latest = list(dict.fromkeys(map(shown_address, reversed(sent[-_MOST_COMPARED:]))))

    def likeness(shown: str) -> tuple[float, bool]:
        return SequenceMatcher(None, written, shown[-len(written) :]).ratio(), shown.startswith(wanted.method)

    return sorted(latest, key=likeness, reverse=True)
