"""Building the request from an API's definition, with each value escaped for the place that it goes to."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, quote_plus, urlencode

from optics.keywords.operators import refusal
from optics.project.api import ApiCall
from optics.project.dotenv import is_secret_setting_name
from optics.secrets import MARK, Secrets
from optics.variables import PLACEHOLDER, Variables, as_text, whole_name
from optics.words import words_of

_JSON_STRING = re.compile(r'("(?:\\.|[^"\\])*")')
_JSON_PLAIN = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?|true|false|null")
_FORM = "x-www-form-urlencoded"
_SCHEME = re.compile(r"https?://", re.IGNORECASE)
_ORIGIN = re.compile(r"https?://[^/?]*|\$\{[^{}]+\}", re.IGNORECASE)


@dataclass(frozen=True)
class Request:
    url: str
    headers: dict[str, str]
    body: bytes | None


def texts_of(api: ApiCall) -> Iterator[str]:
    """Every text of the request in which variables are filled."""

    def within(value: Any) -> Iterator[str]:
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict):
            yield from within([*value.keys(), *value.values()])
        elif isinstance(value, list):
            for inner in value:
                yield from within(inner)

    return within([api.base_url, api.endpoint, list(api.headers.values()), api.body])


def build_request(api: ApiCall, variables: Variables) -> Request:
    headers = {name: _header(name, value, variables) for name, value in api.headers.items()}
    content_type = next((value.lower() for name, value in headers.items() if name.lower() == "content-type"), "")
    body, default_type = _body(api.body, content_type, variables)
    if default_type and not content_type:
        headers["Content-Type"] = default_type
    url = _url(api, variables)
    if body is None:
        return Request(url, headers, None)
    return Request(url, headers, body.encode(errors="replace"))


def is_credential(header: str) -> bool:
    return is_secret_setting_name(header) or bool({"cookie", "session"} & set(words_of(header)))


def _header(name: str, written: str, variables: Variables) -> str:
    value = variables.expand(written)[0].strip()
    if is_credential(name):
        _keep_credential(value, variables.secrets)
    if re.search(r"[\x00-\x08\x0a-\x1f\x7f]", value):
        raise refusal(f"the value of the header '{name}' holds a line break or another control character.")
    return value


def _keep_credential(value: str, secrets: Secrets) -> None:
    """Make secrets of a header's value and its parts.

    A server may repeat the token without its scheme, or a cookie without its name.
    """
    secrets.add(value)
    secrets.add(value.partition(" ")[2])
    for cookie_value in re.findall(r"(?:^|;)\s*[\w-]+=([^;]{6,})", value):
        secrets.add(cookie_value)


def _url(api: ApiCall, variables: Variables) -> str:
    base = _fill_address(api.base_url, variables, may_start_with_data=True)
    url = _fill_address(api.endpoint, variables, may_start_with_data=not base)
    if base and not _SCHEME.match(url):
        url = _join(base, url)
    variables.secrets.add_url(url)
    if not _SCHEME.match(url):
        raise refusal(f"the address '{url}' does not start with http:// or https://.")
    return url


def _join(base: str, endpoint: str) -> str:
    if not endpoint or endpoint.startswith("?"):
        return base + endpoint
    return f"{base.rstrip('/')}/{endpoint.lstrip('/')}"


def _fill_address(written: str, variables: Variables, *, may_start_with_data: bool) -> str:
    """The address with its variables filled in and percent-encoded, except in an origin that is trusted.

    The origin is the scheme with the host, or a variable at the very start. It is trusted when the user wrote all its
    variables. With `may_start_with_data`, a variable at the start is trusted wherever its value came from.
    """
    start = _ORIGIN.match(written)
    origin = start[0] if start else ""
    is_written_by_user = all(variables.is_written(found[2]) for found in PLACEHOLDER.finditer(origin))
    is_trusted = is_written_by_user or (may_start_with_data and whole_name(origin))
    filled_origin = variables.fill(origin)
    if is_trusted:
        return filled_origin + _fill_path_and_query(written.removeprefix(origin), variables)
    return _fill_path_and_query(written, variables)


def _fill_path_and_query(written: str, variables: Variables) -> str:
    path, question_mark, query = written.partition("?")
    return variables.fill(path, _escape_in_path) + question_mark + variables.fill(query, _percent_encode)


def _escape_in_path(value: str) -> str:
    if value in (".", ".."):
        raise refusal(f"the value '{value}' cannot be part of an address: it would lead to another path.")
    return _percent_encode(value)


def _percent_encode(value: str) -> str:
    return quote(value, safe="", errors="replace")


def _body(body: Any, content_type: str, variables: Variables) -> tuple[str | None, str]:
    """The text to send, and the content type to use if the API names none."""
    if body is None:
        return None, ""
    if not isinstance(body, str):
        return _structured_body(body, content_type, variables)
    if whole_name(body) or body.startswith(MARK):
        return variables.expand(body)[0], ""
    content_type = content_type or _guess_content_type(body)
    if "json" in content_type:
        return _fill_json(body, variables), "application/json"
    if _FORM in content_type:
        return variables.fill(body, lambda value: quote_plus(value, errors="replace")), f"application/{_FORM}"
    if "xml" in content_type or body.lstrip().startswith("<"):
        return variables.fill(body, html.escape), ""
    return variables.fill(body), ""


def _guess_content_type(body: str) -> str:
    if body.lstrip().startswith(("{", "[")):
        return "application/json"
    if re.match(r"[\w.-]+=", body):
        return f"application/{_FORM}"
    return ""


def _structured_body(body: Any, content_type: str, variables: Variables) -> tuple[str, str]:
    """Like `_body`, for a body that is written as YAML data and not as a text."""
    filled = _fill_data(body, variables)
    if _FORM in content_type and isinstance(filled, dict):
        fields = {key: value if isinstance(value, list) else as_text(value) for key, value in filled.items()}
        return urlencode(fields, doseq=True, errors="replace"), ""
    return json.dumps(filled), "application/json"


def _fill_data(value: Any, variables: Variables) -> Any:
    if isinstance(value, list):
        return [_fill_data(item, variables) for item in value]
    if isinstance(value, dict):
        filled = {variables.fill(key): _fill_data(item, variables) for key, item in value.items()}
        for key, item in filled.items():
            if isinstance(item, str | int):
                variables.secrets.add_named(key, str(item))
        return filled
    if isinstance(value, str):
        return variables.expand(value)[0]
    return value


def _fill_json(written: str, variables: Variables) -> str:
    # The split gives what is outside strings at the even places, and the strings at the odd ones.
    pieces = _JSON_STRING.split(written)
    pieces[::2] = (variables.fill(code, _json_value) for code in pieces[::2])
    pieces[1::2] = (variables.fill(string, lambda value: json.dumps(value)[1:-1]) for string in pieces[1::2])
    return "".join(pieces)


def _json_value(value: str) -> str:
    return value if _JSON_PLAIN.fullmatch(value) else json.dumps(value)
