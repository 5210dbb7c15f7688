"""Reading a request's fields from its query and its body: a form, JSON or GraphQL."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote_plus, urlsplit

from optics import lexicon
from optics.drivers.network import SentRequest

# The fields under which a command is kept that is sent in no field.
HEADER_COMMAND = "header.action"
_QUERY_COMMAND = "query.action"
_DEEPEST = 3
_DEEPEST_COMMAND = 6
_BARE_COMMAND = re.compile(r"/\w{1,40}|[a-z_]{3,20}")
_COMMAND_NAME = re.compile(r"[\w$.:/-]{1,80}")
_MOST_ITEMS = 20
_MULTIPART_FIELD = re.compile(r'^Content-Disposition: form-data; name="([^"]*)"(.*)\r?\n(?:\r?\n(.*))?', re.MULTILINE)
_FORM = re.compile(r"[^\s=&]+=[^\s&]*(?:&[^\s=&]+=[^\s&]*)*")
_GRAPHQL_COMMENT = re.compile(r"#.*")
_GRAPHQL_START = re.compile(r"\s*(?:\{|(?:query|mutation|subscription|fragment)\b[^{]*\{)")
_GRAPHQL_OPERATION = re.compile(
    r"(?:^|\})\s*(?P<kind>query|mutation|subscription)?\s*(?(kind)(?P<name>\w*)\s*(?:\([^)]*\))?[^{]*)"
    r"\{\s*(?:\w+\s*:\s*)?(?P<root>\w+)"
)


@dataclass
class RequestContents:
    values: dict[str, str] = field(default_factory=dict)  # By field. A nested field is `outer.inner`.
    operation: str = ""  # GraphQL's.
    items: dict[str, str] = field(default_factory=dict)  # The plain values in its lists, as `data.2`.
    only_reads: bool = False  # It is a GraphQL query, whatever its method.


def contents_of(request: SentRequest) -> RequestContents:
    query = _form_values(urlsplit(request.url).query) | _commands_without_field(request)
    if request.fields:
        return RequestContents(query | dict(request.fields))
    body = request.body.strip()
    if body.startswith(("{", "[")):
        contents = _json_contents(body)
    elif body.startswith("--"):
        contents = RequestContents(_multipart_values(body))
    elif "urlencoded" in request.content_type or _FORM.fullmatch(body):
        contents = RequestContents(_form_values(body))
    else:
        contents = _graphql_contents([query]) or RequestContents()
    contents.values = query | contents.values
    return contents


def last_word(field_name: str) -> str:
    """`status` for `order.status` and for `order[status]`."""
    return re.split(r"[.\[]", field_name.rstrip("[]"))[-1].strip("_").lower()


def _commands_without_field(request: SentRequest) -> dict[str, str]:
    """A header's, or a bare word in the query, as SvelteKit's `?/archive` is."""
    parts = map(unquote_plus, urlsplit(request.url).query.split("&"))
    commands = {HEADER_COMMAND: request.command, _QUERY_COMMAND: " ".join(filter(_BARE_COMMAND.fullmatch, parts))}
    return {name: value for name, value in commands.items() if value}


def _form_values(text: str) -> dict[str, str]:
    # A part with no `=` is a value, and perhaps a secret one.
    pairs = [part.split("=", 1) for part in text.split("&") if "=" in part]
    return {unquote_plus(name): unquote_plus(value) for name, value in pairs}


def _multipart_values(body: str) -> dict[str, str]:
    fields = _MULTIPART_FIELD.findall(body)
    return {name: "" if "filename" in more else value.strip() for name, more, value in fields}


def _json_contents(body: str) -> RequestContents:
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        return RequestContents()
    calls = data if isinstance(data, list) else [data]
    if graphql := _graphql_contents(calls):
        return graphql
    return RequestContents(_flattened(data) | _nested_commands(data), items=_listed_values(data))


def _nested_commands(data: Any) -> dict[str, str]:
    """The commands at any depth, and in lists too, where Livewire has its `components[].calls[].method`."""
    commands: dict[str, set[str]] = {}
    for name, value in _texts_in(data):
        if last_word(name) in lexicon.COMMAND_FIELDS and _COMMAND_NAME.fullmatch(value):
            commands.setdefault(name, set()).add(value)
    return {name: " ".join(sorted(values)) for name, values in commands.items()}


def _texts_in(data: Any, name: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    if isinstance(data, str):
        yield name, data
    elif isinstance(data, list) and depth < _DEEPEST_COMMAND:
        for item in data[:_MOST_ITEMS]:
            yield from _texts_in(item, name, depth + 1)
    elif isinstance(data, dict) and depth < _DEEPEST_COMMAND:
        for key, value in data.items():
            yield from _texts_in(value, f"{name}.{key}" if name else key, depth + 1)


def _flattened(data: Any, name: str = "", depth: int = 0) -> dict[str, str]:
    """A list's items share the list's name, so that its length makes no difference."""
    if not isinstance(data, dict | list):
        return {name: data if isinstance(data, str) else json.dumps(data)} if name else {}
    values = {name: ""} if name else {}
    if depth == _DEEPEST:
        return values
    if isinstance(data, list):
        # What a list of the app's records holds is data, so only a body that is itself a list is looked into.
        for item in data[:_MOST_ITEMS] if not name else ():
            values |= _flattened(item, name, depth + 1)
        return values
    for key, value in data.items():
        values |= _flattened(value, f"{name}.{key}" if name else key, depth + 1)
    return values


def _listed_values(data: Any) -> dict[str, str]:
    """Some frameworks send a form as one list, in which a field is known by its place."""
    lists = {name: value for name, value in data.items() if isinstance(value, list)} if isinstance(data, dict) else {}
    items = {}
    for name, values in lists.items():
        for place, value in enumerate(values[:_MOST_ITEMS]):
            if isinstance(value, str | int | float):
                items[f"{name}.{place}"] = str(value)
    return items


def _graphql_contents(calls: list[Any]) -> RequestContents | None:
    """The contents of one GraphQL call or of a batch. None for anything else."""
    if not calls or not all(map(_is_graphql, calls)):
        return None
    contents = RequestContents(only_reads=True)
    names = []
    for call in calls:
        kind, name, root = _operation_of(call)
        names.append(name or root)
        contents.only_reads &= kind != "mutation"
        contents.values |= {f"{kind}.{root}": ""} | _flattened(call.get("variables") or {})
    contents.operation = ", ".join(sorted(set(names)))
    return contents


def _is_graphql(call: Any) -> bool:
    if not isinstance(call, dict):
        return False
    document = call.get("query")
    if isinstance(document, str):
        return _GRAPHQL_START.match(_GRAPHQL_COMMENT.sub("", document)) is not None
    return isinstance(call.get("operationName"), str)


def _operation_of(call: dict[str, Any]) -> tuple[str, str, str]:
    """Its kind, its name and its first field."""
    wanted = str(call.get("operationName") or "")
    for found in _GRAPHQL_OPERATION.finditer(_GRAPHQL_COMMENT.sub("", str(call.get("query") or ""))):
        if wanted in ("", found["name"]):
            return found["kind"] or "query", found["name"] or "", found["root"]
    # A stored operation is sent by its name alone, and may do anything.
    return "mutation", wanted, ""
