"""Reading the `api` block of a YAML file into ApiCall objects."""

import re
from collections.abc import Iterator
from typing import Any

from optics.errors import Problem, Source
from optics.project.api import ApiCall
from optics.project.contents import Contents
from optics.project.kinds import key_of, misspelling_of
from optics.project.settings import parse_duration
from optics.project.yaml_nodes import YamlNode, lost_text
from optics.words import did_you_mean

_ABSENT = YamlNode("text", 0, 0, 0)
_LABELS = ("name", "description")
_CHECKS = ("expected_status", "json_schema", "jsonpath_assertions", "extract")


class ApiBlock:
    def __init__(self, contents: Contents, text: str) -> None:
        self.contents = contents
        self.text = text

    @staticmethod
    def is_one(node: YamlNode) -> bool:
        """Whether the value of an `api` key is Optics' own block. Other tools' files have `api` keys too."""
        return any(misspelling_of(key.text, ["collections"]) for key, _ in node.pairs)

    def read(self, block: YamlNode) -> None:
        for node in block.walk():
            for key, first in node.repeated_keys():
                self.contents.error(key.line, f"'{key.text}' is already set on line {first.line}. Remove one.")
            if fault := lost_text(node, self.text):
                self.contents.error(node.line, fault)
        collections = self._fields(block, "api", ("collections", "global_defaults"))["collections"]
        for name, collection in self._pairs(collections, "collections"):
            fields = self._fields(collection, "a collection", ("base_url", "global_headers", "apis"))
            for call_name, call in self._pairs(fields["apis"], "apis"):
                self._add(self._call(f"{name.text}.{call_name.text}", call_name.line, call, fields))

    def _add(self, call: ApiCall) -> None:
        if earlier := self.contents.apis.get(call.name):
            message = f"the API '{call.name}' is already defined at {earlier.source}. Rename or remove one."
            self.contents.problems.append(Problem(message, call.source))
        self.contents.apis[call.name] = call

    def _call(self, name: str, line: int, node: YamlNode, collection: dict[str, YamlNode]) -> ApiCall:
        call = self._fields(node, "an API", ("endpoint", "request", "expected_result"), strict=True)
        request = self._fields(call["request"], "request", ("method", "headers", "body", "timeout"), strict=True)
        expected = self._fields(call["expected_result"], "expected_result", _CHECKS, strict=True)
        base_url = self._text(collection["base_url"], "base_url")
        endpoint = self._text(call["endpoint"], "endpoint")
        if not base_url and not re.match(r"https?://|\$\{", endpoint, re.IGNORECASE):
            self.contents.error(line, f"the API '{name}' has no address. Give its collection a base_url.")
        return ApiCall(
            name=name,
            base_url=base_url,
            endpoint=endpoint,
            method=self._method(request["method"]),
            headers=self._headers(collection["global_headers"], request["headers"]),
            body=request["body"].data(),
            timeout=self._timeout(request["timeout"]),
            expected_status=self._status(expected["expected_status"]),
            json_schema=self._schema(expected["json_schema"]),
            assertions=list(self._assertions(expected["jsonpath_assertions"])),
            extract=self._texts(expected["extract"], "extract"),
            source=Source(self.contents.file, line),
        )

    def _pairs(self, node: YamlNode, what: str) -> list[tuple[YamlNode, YamlNode]]:
        if node.shape != "map" and not node.null:
            self.contents.error(node.line, f"{what} should hold `name: value` lines. Check the indentation.")
        return node.pairs

    def _fields(
        self, node: YamlNode, what: str, known: tuple[str, ...], *, strict: bool = False
    ) -> dict[str, YamlNode]:
        """Return the value of each known key, or `_ABSENT`.

        With `strict` an unknown key is an error and not a warning, since it may be a misspelt or misplaced check.
        """
        fields = dict.fromkeys(known, _ABSENT)
        by_key = {key_of(name): name for name in known}
        for key, value in self._pairs(node, what):
            if name := by_key.get(key_of(key.text)):
                if fields[name] is not _ABSENT and key.text != name:
                    self.contents.error(key.line, f"'{name}' is set twice. Remove one.")
                fields[name] = value
            elif key_of(key.text) not in _LABELS:
                self._report_unknown_key(key, what, known, strict)
        return fields

    def _report_unknown_key(self, key: YamlNode, what: str, known: tuple[str, ...], strict: bool) -> None:
        fix = did_you_mean(key.text, known) or f" It takes {', '.join(known)}."
        message = f"unknown key '{key.text}' in {what}.{fix}"
        if strict or misspelling_of(key.text, (*_CHECKS, "expected_result")):
            self.contents.error(key.line, message)
        else:
            self.contents.warn(key.line, message)

    def _text(self, node: YamlNode, what: str) -> str:
        if node.shape != "text":
            self.contents.error(node.line, f"{what} should be text. Put it in quotes.")
        return "" if node.null else node.text.strip()

    def _texts(self, node: YamlNode, what: str) -> dict[str, str]:
        return {key.text: self._text(value, f"'{key.text}'") for key, value in self._pairs(node, what)}

    def _headers(self, shared: YamlNode, own: YamlNode) -> dict[str, str]:
        """Merge the collection's headers with the call's own, which win. Names are compared in any case."""
        headers = [*self._texts(shared, "global_headers").items(), *self._texts(own, "headers").items()]
        by_lower_name = {name.lower(): (name, value) for name, value in headers}
        return dict(by_lower_name.values())

    def _schema(self, node: YamlNode) -> Any:
        if not self._pairs(node, "json_schema"):
            return None
        return node.data()

    def _method(self, node: YamlNode) -> str:
        method = self._text(node, "method").upper() or "GET"
        if not re.fullmatch(r"[A-Z-]+", method):
            self.contents.error(node.line, "method should be a word such as GET or POST.")
        return method

    def _timeout(self, node: YamlNode) -> float:
        if node.null:
            return ApiCall.timeout
        try:
            seconds = parse_duration(node.text)
        except ValueError:
            seconds = 0
        if not seconds:
            self.contents.error(node.line, "timeout should be a number of seconds above 0.")
        return seconds

    def _status(self, node: YamlNode) -> int | None:
        if re.fullmatch(r"[1-5][0-9][0-9]", node.text.strip()):
            return int(node.text)
        if not node.null:
            self.contents.error(node.line, "expected_status should be one HTTP status, such as 200.")
        return None

    def _assertions(self, node: YamlNode) -> Iterator[tuple[str, str]]:
        if node.null:
            return
        for item in node.items:
            fields = self._fields(item, "an assertion", ("path", "condition"), strict=True)
            path = self._text(fields["path"], "path")
            condition = self._text(fields["condition"], "condition")
            if not (path and condition):
                self.contents.error(item.line, "an assertion needs a path and a condition, such as `$ == 'paid'`.")
            yield path, condition
