"""From an API's definition to its request, with each value escaped for the place that it goes to."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, quote_plus, urlencode

from optics.keywords.operators import refusal
from optics.project.api import ApiCall
from optics.project.dotenv import names_a_secret
from optics.secrets import MARK, Secrets
from optics.variables import PLACEHOLDER, Variables, as_text, whole_name
from optics.words import words_of

_JSON_STRING = re.compile(r'("(?:\\.|[^"\\])*")')
_JSON_PLAIN = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?|true|false|null")
_FORM = "x-www-form-urlencoded"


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
        elif isinstance(value, dict | list):
            for inner in [*value, *value.values()] if isinstance(value, dict) else value:
                yield from within(inner)

    return within([api.base_url, api.endpoint, list(api.headers.values()), api.body])


def build_request(api: ApiCall, variables: Variables) -> Request:
    headers = {name: _header(name, value, variables) for name, value in api.headers.items()}
    kind = next((value.lower() for name, value in headers.items() if name.lower() == "content-type"), "")
    body, default_kind = _body(api.body, kind, variables)
    if default_kind and not kind:
        headers["Content-Type"] = default_kind
    return Request(_url(api, variables), headers, None if body is None else body.encode(errors="replace"))


def is_credential(header: str) -> bool:
    return names_a_secret(header) or bool({"cookie", "session"} & set(words_of(header)))


def _header(name: str, written: str, variables: Variables) -> str:
    value = variables.expand(written)[0].strip()
    if is_credential(name):
        _keep_credential(value, variables.secrets)
    if re.search(r"[\x00-\x08\x0a-\x1f\x7f]", value):
        raise refusal(f"the value of the header '{name}' holds a line break or another control character.")
    return value


def _keep_credential(value: str, secrets: Secrets) -> None:
    """A server may repeat the token without its scheme, or a cookie without its name."""
    secrets.add(value)
    secrets.add(value.partition(" ")[2])
    for crumb in re.findall(r"(?:^|;)\s*[\w-]+=([^;]{6,})", value):
        secrets.add(crumb)


def _url(api: ApiCall, variables: Variables) -> str:
    base, endpoint = _address(api.base_url, variables, any_value=True), api.endpoint
    endpoint = _address(endpoint, variables, any_value=not base)
    if base and not re.match(r"https?://", endpoint, re.IGNORECASE):
        endpoint = base + endpoint if endpoint[:1] in ("", "?") else f"{base.rstrip('/')}/{endpoint.lstrip('/')}"
    variables.secrets.add_url(endpoint)
    if not re.match(r"https?://", endpoint, re.IGNORECASE):
        raise refusal(f"the address '{endpoint}' does not start with http:// or https://.")
    return endpoint


def _address(written: str, variables: Variables, *, any_value: bool) -> str:
    """A variable at the start is the address itself, and so is one of the user's that stands for the host."""
    start = re.match(r"(?:https?://[^/?]*|\$\{[^{}]+\})?", written, re.IGNORECASE)
    origin = start[0] if start else ""
    name = whole_name(origin)
    trusted = (name and any_value) or all(variables.is_written(found[2]) for found in PLACEHOLDER.finditer(origin))
    path, mark, query = written[len(origin) * bool(trusted) :].partition("?")
    filled = variables.fill(origin) * bool(trusted) + variables.fill(path, _in_path)
    return filled + mark + variables.fill(query, lambda value: quote(value, safe="", errors="replace"))


def _in_path(value: str) -> str:
    if value in (".", ".."):
        raise refusal(f"the value '{value}' cannot be part of an address: it would lead to another path.")
    return quote(value, safe="", errors="replace")


def _body(body: Any, kind: str, variables: Variables) -> tuple[str | None, str]:
    """The text to send, and its content type if the API names none."""
    if body is None:
        return None, ""
    if not isinstance(body, str):
        filled = _fill_data(body, variables)
        if _FORM in kind and isinstance(filled, dict):
            fields = {key: value if isinstance(value, list) else as_text(value) for key, value in filled.items()}
            return urlencode(fields, doseq=True, errors="replace"), ""
        return json.dumps(filled), "application/json"
    if whole_name(body) or body.startswith(MARK):
        return variables.expand(body)[0], ""
    if "json" in kind or (not kind and body.lstrip().startswith(("{", "["))):
        return _fill_json(body, variables), "application/json"
    if _FORM in kind or (not kind and re.match(r"[\w.-]+=", body)):
        return variables.fill(body, lambda value: quote_plus(value, errors="replace")), f"application/{_FORM}"
    return variables.fill(body, html.escape if "xml" in kind or body.lstrip().startswith("<") else str), ""


def _fill_data(value: Any, variables: Variables) -> Any:
    if isinstance(value, list):
        return [_fill_data(item, variables) for item in value]
    if isinstance(value, dict):
        filled = {variables.fill(key): _fill_data(item, variables) for key, item in value.items()}
        for key, item in filled.items():
            if isinstance(item, str | int):
                variables.secrets.add_named(key, str(item))
        return filled
    return variables.expand(value)[0] if isinstance(value, str) else value


def _fill_json(written: str, variables: Variables) -> str:
    pieces = _JSON_STRING.split(written)
    pieces[::2] = (variables.fill(code, _json_value) for code in pieces[::2])
    pieces[1::2] = (variables.fill(string, lambda value: json.dumps(value)[1:-1]) for string in pieces[1::2])
    return "".join(pieces)


def _json_value(value: str) -> str:
    return value if _JSON_PLAIN.fullmatch(value) else json.dumps(value)
