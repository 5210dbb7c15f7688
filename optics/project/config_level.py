"""Reading and checking the settings of one level."""

from collections.abc import Iterator, Sequence
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError

from optics.errors import Code, OpticsError, Problem, Source
from optics.project.dotenv import expand
from optics.project.encoding import problem_of
from optics.project.kinds import SECTIONS, key_of
from optics.project.settings import (
    ENGINE_LISTS,
    BrowserOptions,
    Engine,
    Level,
    ModelOptions,
    Section,
    Settings,
    Strategy,
)
from optics.project.yaml_nodes import YamlNode, parse
from optics.secrets import Secrets
from optics.words import did_you_mean

_UNUSED = ("console", "halt_duration", "max_attempts", "project_path", "event_attributes_json")
_NOT_SETTINGS = frozenset({*map(key_of, _UNUSED), *SECTIONS, "api"})
_ENGINE_KEYS = ("enabled", "url", "capabilities")
_EXPECTED = {
    "bool": "should be true or false",
    "int": "should be a whole number",
    "float": "should be a number",
    "string": "should be text",
    "list": "should be a list",
}


class _UnsetError(Exception):
    def __init__(self, variable: str, line: int) -> None:
        self.variable = variable
        self.line = line


class LevelReader:
    def __init__(self, level: Level, file: str, text: str, secrets: Secrets, problems: list[Problem]) -> None:
        self.level = level
        self.file = file
        self.text = text
        self.secrets = secrets
        self.problems = problems

    def read(self, inherited_drivers: list[str]) -> dict[str, Any]:
        """The valid values that this level sets, shaped like `Settings`."""
        try:
            documents = [document for document in parse(self.text, self.file) if not document.null]
        except OpticsError as error:
            self.problems.append(problem_of(error))
            return {}
        children = [node for document in documents for pair in self._pairs(document, "the file") for node in pair]
        fields = self._fields(YamlNode("map", 1, 0, 0, children=children), list(Settings.model_fields), "")
        engines = {name: list(self._engines(name, fields.pop(name))) for name in ENGINE_LISTS if name in fields}
        configurations = fields.pop("configurations", None)
        values = self._checked(Settings, fields, "") | engines
        if configurations:
            drivers = [engine.name for engine in engines.get("driver_sources", [])] or inherited_drivers
            values["configurations"] = self._configurations(configurations, drivers)
        return values

    def _source(self, line: int) -> Source | None:
        return Source(self.file, line) if self.file else None

    def _report(self, line: int, message: str, code: Code = Code.BAD_PARAMETER, *, warning: bool = False) -> None:
        self.problems.append(Problem(message, self._source(line), code, warning))

    def _report_unset(self, unset: _UnsetError, outcome: str = "") -> None:
        message = f"the environment variable {unset.variable} is not set{outcome}. Set it, or add it to .env."
        self._report(unset.line, message, Code.MISSING, warning=bool(outcome))

    def _pairs(self, node: YamlNode, what: str) -> list[tuple[YamlNode, YamlNode]]:
        if node.shape != "map":
            self._report(node.line, f"{what} should hold `name: value` lines, with a space after each colon.")
        return node.pairs

    def _warn_of_repeats(self, node: YamlNode, *, any_spelling: bool = False) -> None:
        for key, first in node.repeated_keys(key_of if any_spelling else str):
            message = f"'{key.text}' is also set on line {first.line}, and this later one wins. Remove one."
            self._report(key.line, message, warning=True)

    def _fields(self, node: YamlNode, known: Sequence[str], prefix: str) -> dict[str, YamlNode]:
        """The known keys that have a value."""
        by_key = {key_of(name): name for name in known} | ({} if prefix else {"elementsources": "elements_sources"})
        self._warn_of_repeats(node, any_spelling=True)
        fields = {}
        for key, value in self._pairs(node, prefix.rstrip(".")):
            name = by_key.get(key_of(key.text))
            if name and not value.null:
                fields[name] = value
            elif not name and not value.anchor and (prefix or key_of(key.text) not in _NOT_SETTINGS):
                message = f"unknown setting '{prefix}{key.text}' is ignored.{did_you_mean(key.text, known)}"
                self._report(key.line, message, warning=True)
        return fields

    def _checked(self, model: type[Section], fields: dict[str, YamlNode], prefix: str) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for name, node in fields.items():
            annotation = model.model_fields[name].annotation
            options = (annotation, *get_args(annotation))
            inner = next((kind for kind in options if isinstance(kind, type) and issubclass(kind, Section)), None)
            try:
                if inner:
                    values[name] = self._section(inner, node, f"{prefix}{name}.")
                else:
                    values |= self._value(model, name, node, prefix)
            except _UnsetError as unset:
                if model is not ModelOptions:
                    self._report_unset(unset)
                elif name == "api_key":
                    # The model then reports its missing key by the right name, and only when it is wanted.
                    values["api_key_env"] = unset.variable
                else:
                    raise
        return values

    def _section(self, model: type[Section], node: YamlNode, prefix: str) -> dict[str, Any]:
        return self._checked(model, self._fields(node, list(model.model_fields), prefix), prefix)

    def _value(self, model: type[Section], name: str, node: YamlNode, prefix: str) -> dict[str, Any]:
        # Text goes to pydantic, which knows the type: `locale: no` is Norwegian and `file_log: no` is false.
        written = self._data(node, typed=False)
        try:
            value = getattr(model.model_validate({name: written}), name)
        except ValidationError as error:
            self._report(node.line, f"{prefix}{name} {_complaint(error)}")
            return {}
        if value is Strategy.RETRY_ON_FAILURE and self.level is not Level.RUN:
            message = "retry_on_failure is for one run only. Remove it here and pass --strategy retry_on_failure."
            self._report(node.line, message)
            return {}
        return {name: value}

    def _data(self, node: YamlNode, *, typed: bool) -> Any:
        if node.shape == "list":
            return [self._data(item, typed=typed) for item in node.children if typed or not item.null]
        if node.shape == "map":
            self._warn_of_repeats(node)
            # As a number, `platformVersion: 17.10` would be 17.1.
            return {
                key.text: self._data(value, typed=typed and not key.text.lower().endswith("version"))
                for key, value in node.pairs
            }
        # Flags may come from a server's client, who must not read the environment.
        if "${" not in node.text or self.level is Level.RUN:
            return node.data() if typed else node.text
        text, unset = expand(node.text, self.secrets)
        if unset:
            raise _UnsetError(unset[0], node.line)
        return text

    def _engines(self, key: str, node: YamlNode) -> Iterator[Engine]:
        for item in node.items:
            if item.shape == "list":
                self._report(item.line, f"{key} should list entries such as `- name: {{enabled: true}}`.")
            for name, body in [(item, None)] if item.text else item.pairs:
                try:
                    if key_of(name.text) in _ENGINE_KEYS:
                        self._report(name.line, f"'{name.text}' belongs under the engine's name. Indent it further.")
                    elif engine := self._engine(key, name, body):
                        yield engine
                except _UnsetError as unset:
                    self._report_unset(unset, f", so the model '{name.text}' is not used" * (key == "llm_models"))

    def _engine(self, key: str, name_node: YamlNode, body: YamlNode | None) -> Engine | None:
        if body is None or body.null:
            body = YamlNode("map", name_node.line, 0, 0)
        switches = [body] if body.shape == "text" else [v for k, v in body.pairs if key_of(k.text) == "enabled"]
        if switches and not self._is_on(switches[-1], name_node.text):
            return None
        name = str(self._data(name_node, typed=False)).strip().lower()
        fields = {} if body.shape == "text" else self._fields(body, _ENGINE_KEYS, f"{name}.")
        engine = Engine(name=name, source=self._source(name_node.line))
        if "url" in fields and fields["url"].shape != "text":
            self._report(fields["url"].line, f"{name}.url should be text.")
        elif "url" in fields:
            engine.url = self._data(fields["url"], typed=False).strip() or None
        if "capabilities" in fields:
            model = ModelOptions if key == "llm_models" else BrowserOptions if name == "playwright" else None
            engine.capabilities = self._capabilities(model, fields["capabilities"], f"{name}.capabilities.")
        return engine

    def _is_on(self, switch: YamlNode, engine: str) -> bool:
        try:
            return TypeAdapter(bool).validate_python(self._data(switch, typed=False))
        except ValidationError:
            self._report(switch.line, f"{engine}.enabled should be true or false.")
            return False

    def _capabilities(self, model: type[Section] | None, node: YamlNode, prefix: str) -> dict[str, Any]:
        if model:
            return self._section(model, node, prefix)
        return self._data(node, typed=True) if self._pairs(node, prefix.rstrip(".")) else {}

    def _configurations(self, node: YamlNode, drivers: list[str]) -> dict[str, dict[str, Any]]:
        model = BrowserOptions if set(drivers) == {"playwright"} else None
        self._warn_of_repeats(node)
        configurations = {}
        for name, overrides in self._pairs(node, "configurations"):
            try:
                prefix = f"configurations.{name.text}."
                configurations[name.text] = {} if overrides.null else self._capabilities(model, overrides, prefix)
            except _UnsetError as unset:
                self._report_unset(unset)
        return configurations


def _complaint(error: ValidationError) -> str:
    """What the value should be. The value itself is left out, as it may be a secret."""
    detail = error.errors()[0]
    expected = detail.get("ctx", {}).get("expected", "")
    if expected:
        choices = [choice for choice in expected.split("'")[1::2] if choice != Strategy.RETRY_ON_FAILURE]
        return f"should be one of {', '.join(choices)}.{did_you_mean(str(detail['input']), choices)}"
    if detail["type"] == "string_too_short":
        return "should not be empty."
    complaint = detail["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f"{_EXPECTED.get(detail['type'].partition('_')[0], complaint)}."
