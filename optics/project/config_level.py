"""Reading and checking the settings of one level, such as the project's config or the command line's flags."""

from collections.abc import Iterator, Sequence
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError

from optics.errors import Code, OpticsError, Problem, Source
from optics.project.capabilities import BrowserOptions
from optics.project.dotenv import expand
from optics.project.encoding import problem_of
from optics.project.kinds import SECTIONS, key_of
from optics.project.quiet_hours import QuietPeriod
from optics.project.quiet_hours_block import QuietHoursError, read_quiet_hours
from optics.project.settings import ENGINE_LISTS, Engine, Level, ModelOptions, Section, Settings, Strategy
from optics.project.site_options import SiteOptions, is_webdriver_proxy
from optics.project.yaml_nodes import YamlNode, lost_text, parse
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
    """A setting refers to an environment variable that is not set."""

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
        self.environments: dict[str, YamlNode] = {}  # What `read` has found under `environments`, unread.

    def read(self, inherited_drivers: list[str]) -> dict[str, Any]:
        """Return the valid values that this level sets, shaped like `Settings`."""
        try:
            documents = parse(self.text, self.file)
        except OpticsError as error:
            self.problems.append(problem_of(error))
            return {}
        fields = self._fields(self._as_one_map(documents), list(Settings.model_fields), "")
        if environments := fields.pop("environments", None):
            self._warn_of_repeats(environments, any_spelling=True)
            self.environments = {name.text.strip(): body for name, body in self._pairs(environments, "environments")}
        return self._settings(fields, inherited_drivers, "")

    def read_environment(self, name: str, body: YamlNode, inherited_drivers: list[str]) -> dict[str, Any]:
        """Like `read`. The values may also have `capabilities`, which are for every driver."""
        if body.null:
            return {}
        prefix = f"environments.{name}."
        known = [*(key for key in Settings.model_fields if key != "environments"), "capabilities"]
        # With a misspelt or empty `base_url` or `exclude_tags`, the wrong tests would run, or on the wrong site.
        fields = self._fields(body, known, prefix, strict=True)
        for key, value in body.pairs:
            if value.null and key_of(key.text) == "baseurl":
                self._report(key.line, f"{prefix}base_url is empty. Give the address, or remove the line.")
        capabilities = fields.pop("capabilities", None)
        values = self._settings(fields, inherited_drivers, prefix)
        if capabilities:
            drivers = [engine.name for engine in values.get("driver_sources", [])] or inherited_drivers
            values["capabilities"] = self._overrides(capabilities, drivers, f"{prefix}capabilities.")
        return values

    def _settings(self, fields: dict[str, YamlNode], inherited_drivers: list[str], prefix: str) -> dict[str, Any]:
        engines = {}
        for name in ENGINE_LISTS:
            if name in fields:
                engines[name] = list(self._engines(name, fields.pop(name)))
        configurations = fields.pop("configurations", None)
        variables = fields.pop("variables", None)
        values = self._checked(Settings, fields, prefix) | engines
        if variables:
            values["variables"] = self._variables(variables, f"{prefix}variables")
        if configurations:
            own_drivers = [engine.name for engine in engines.get("driver_sources", [])]
            values["configurations"] = self._configurations(configurations, own_drivers or inherited_drivers)
        return values

    def _variables(self, node: YamlNode, what: str) -> dict[str, str]:
        self._warn_of_repeats(node)
        variables = {}
        for key, value in self._pairs(node, what):
            name = key.text.strip().removeprefix("${").removesuffix("}")
            if value.shape != "text":
                self._report(key.line, f"{what}.{name} should be one text. If it holds brackets, put it in quotes.")
            elif fault := lost_text(value, self.text):
                self._report(key.line, fault)
            else:
                try:
                    variables[name] = self._scalar(value, typed=False)
                except _UnsetError as unset:
                    self._report_unset(unset)
        return variables

    def _as_one_map(self, documents: list[YamlNode]) -> YamlNode:
        merged = YamlNode("map", 1, 0, 0)
        for document in documents:
            if document.null:
                continue
            for key, value in self._pairs(document, "the file"):
                merged.children += [key, value]
        return merged

    def _source(self, line: int) -> Source | None:
        return Source(self.file, line) if self.file else None

    def _report(self, line: int, message: str, code: Code = Code.BAD_PARAMETER, *, warning: bool = False) -> None:
        self.problems.append(Problem(message, self._source(line), code, warning))

    def _report_unset(self, unset: _UnsetError, outcome: str = "") -> None:
        """Report an error or, if `outcome` says how the run goes on without the variable, a warning."""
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

    def _fields(
        self, node: YamlNode, known: Sequence[str], prefix: str, *, strict: bool = False
    ) -> dict[str, YamlNode]:
        """Return the values of the known keys that have one, and warn of unknown keys, or refuse them if `strict`.

        `prefix` is the path to this map, such as `monitor.`, and is empty at the top level.
        """
        is_top_level = not prefix
        by_key = {key_of(name): name for name in known}
        if is_top_level:
            by_key["elementsources"] = "elements_sources"
        self._warn_of_repeats(node, any_spelling=True)
        fields = {}
        for key, value in self._pairs(node, prefix.rstrip(".")):
            if name := by_key.get(key_of(key.text)):
                if not value.null:
                    fields[name] = value
                continue
            is_expected = is_top_level and key_of(key.text) in _NOT_SETTINGS
            if not is_expected and not value.anchor:
                fix = did_you_mean(key.text, known)
                if "driver_sources" in known and key.text in ("capabilities", *BrowserOptions.model_fields):
                    fix = " Capabilities stand under `capabilities:`, in a driver's entry or in an environment."
                outcome = "" if strict else " is ignored"
                self._report(key.line, f"unknown setting '{prefix}{key.text}'{outcome}.{fix}", warning=not strict)
        return fields

    def _checked(self, model: type[Section], fields: dict[str, YamlNode], prefix: str) -> dict[str, Any]:
        """Return the values that are valid for the model's fields, and report the others."""
        values: dict[str, Any] = {}
        for name, node in fields.items():
            nested = _nested_section(model, name)
            try:
                if nested:
                    values[name] = self._section(nested, node, f"{prefix}{name}.")
                elif name == "quiet_hours":
                    values[name] = self._quiet_hours(node, f"{prefix}{name}")
                else:
                    values |= self._value(model, name, node, prefix)
            except _UnsetError as unset:
                if model is not ModelOptions:
                    self._report_unset(unset)
                elif name == "api_key":
                    # The model engine will report that this variable is missing, but only if the model is used.
                    values["api_key_env"] = unset.variable
                else:
                    raise
        return values

    def _section(self, model: type[Section], node: YamlNode, prefix: str) -> dict[str, Any]:
        return self._checked(model, self._fields(node, list(model.model_fields), prefix), prefix)

    def _quiet_hours(self, node: YamlNode, what: str) -> list[QuietPeriod]:
        """After a mistake there are none, not even those of a lower level, so that the mistake itself is alerted."""
        try:
            return read_quiet_hours(node, lambda value: self._scalar(value, typed=False))
        except QuietHoursError as error:
            self._report(error.line, f"{what} {error.complaint}")
        except _UnsetError as unset:
            self._report_unset(unset)
        return []

    def _value(self, model: type[Section], name: str, node: YamlNode, prefix: str) -> dict[str, Any]:
        """Return `{name: value}`, or nothing if the value is invalid."""
        # Pass text to Pydantic, which knows the type: `locale: no` means Norwegian, and `file_log: no` means false.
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
        """Return plain data with `${ENV_VAR}` filled in. Unless `typed`, numbers and booleans stay text."""
        if node.shape == "list":
            return [self._data(item, typed=typed) for item in node.children if typed or not item.null]
        if node.shape == "text":
            return self._scalar(node, typed=typed)
        self._warn_of_repeats(node)
        data = {}
        for key, value in node.pairs:
            # As a number, `platformVersion: 17.10` would be 17.1.
            is_version = key.text.lower().endswith("version")
            data[key.text] = self._data(value, typed=typed and not is_version)
        return data

    def _scalar(self, node: YamlNode, *, typed: bool) -> Any:
        # Flags are not expanded: they may come from an HTTP or MCP client, which must not read the environment.
        if "${" not in node.text or self.level is Level.RUN:
            return node.data() if typed else node.text
        text, unset = expand(node.text, self.secrets)
        if unset:
            raise _UnsetError(unset[0], node.line)
        return text

    def _engines(self, key: str, node: YamlNode) -> Iterator[Engine]:
        """Yield the enabled engines of a list such as `driver_sources`."""
        for name, body in self._engine_entries(key, node):
            if key_of(name.text) in _ENGINE_KEYS:
                self._report(name.line, f"'{name.text}' belongs under the engine's name. Indent it further.")
                continue
            try:
                if engine := self._engine(key, name, body):
                    yield engine
            except _UnsetError as unset:
                if key == "llm_models":
                    self._report_unset(unset, f", so the model '{name.text}' is not used")
                else:
                    self._report_unset(unset)

    def _engine_entries(self, key: str, node: YamlNode) -> Iterator[tuple[YamlNode, YamlNode | None]]:
        """Yield the name and the body of each `- name: body`. A plain `- name` has no body."""
        for item in node.items:
            if item.shape == "list":
                self._report(item.line, f"{key} should list entries such as `- name: {{enabled: true}}`.")
            elif item.text:
                yield item, None
            else:
                yield from item.pairs

    def _engine(self, key: str, name_node: YamlNode, body: YamlNode | None) -> Engine | None:
        """Return the engine, or None if it is disabled."""
        if body is None or body.null:
            body = YamlNode("map", name_node.line, 0, 0)
        if not self._is_enabled(body, name_node.text):
            return None
        name = str(self._data(name_node, typed=False)).strip().lower()
        engine = Engine(name=name, source=self._source(name_node.line))
        if body.shape == "text":
            return engine
        fields = self._fields(body, _ENGINE_KEYS, f"{name}.")
        if url := fields.get("url"):
            if url.shape == "text":
                engine.url = self._data(url, typed=False).strip() or None
            else:
                self._report(url.line, f"{name}.url should be text.")
        if capabilities := fields.get("capabilities"):
            model = _capabilities_model(key, name)
            engine.capabilities = self._capabilities(model, capabilities, f"{name}.capabilities.")
        return engine

    def _is_enabled(self, body: YamlNode, engine: str) -> bool:
        """Read `name: false` or `name: {enabled: false}`. An engine with neither is enabled."""
        if body.shape == "text":
            return self._is_on(body, engine)
        switches = [value for key, value in body.pairs if key_of(key.text) == "enabled"]
        return not switches or self._is_on(switches[-1], engine)

    def _is_on(self, switch: YamlNode, engine: str) -> bool:
        try:
            return TypeAdapter(bool).validate_python(self._data(switch, typed=False))
        except ValidationError:
            self._report(switch.line, f"{engine}.enabled should be true or false.")
            return False

    def _capabilities(self, model: type[Section] | None, node: YamlNode, prefix: str) -> dict[str, Any]:
        if model and model is not SiteOptions:
            return self._section(model, node, prefix)
        if not self._pairs(node, prefix.rstrip(".")):
            return {}
        capabilities: dict[str, Any] = self._data(node, typed=True)
        if model is None:
            return capabilities
        # The rest are for a WebDriver server, which has names of its own.
        own = {
            key.text: value
            for key, value in node.pairs
            if key.text in model.model_fields and not is_webdriver_proxy(key.text, capabilities[key.text])
        }
        passed_on = {name: value for name, value in capabilities.items() if name not in own}
        return passed_on | self._checked(model, {name: each for name, each in own.items() if not each.null}, prefix)

    def _configurations(self, node: YamlNode, drivers: list[str]) -> dict[str, dict[str, Any]]:
        self._warn_of_repeats(node)
        pairs = self._pairs(node, "configurations")
        return {name.text: self._overrides(body, drivers, f"configurations.{name.text}.") for name, body in pairs}

    def _overrides(self, node: YamlNode, drivers: list[str], prefix: str) -> dict[str, Any]:
        """Capabilities that are laid over those of the drivers."""
        model: type[Section] | None = None
        if set(drivers) == {"playwright"}:
            model = BrowserOptions
        elif set(drivers) & {"playwright", "selenium"}:
            model = SiteOptions
        try:
            return {} if node.null else self._capabilities(model, node, prefix)
        except _UnsetError as unset:
            self._report_unset(unset)
            return {}


def _nested_section(model: type[Section], name: str) -> type[Section] | None:
    """Return the model of a field that is a section of its own, such as `monitor`."""
    annotation = model.model_fields[name].annotation
    for option in (annotation, *get_args(annotation)):
        if isinstance(option, type) and issubclass(option, Section):
            return option
    return None


def _capabilities_model(engine_list: str, engine: str) -> type[Section] | None:
    """Return the model that checks an engine's capabilities, or None if they are passed on unchecked."""
    if engine_list == "llm_models":
        return ModelOptions
    if engine == "playwright":
        return BrowserOptions
    if engine == "selenium":
        return SiteOptions
    return None


def _complaint(error: ValidationError) -> str:
    """Say what the value should be. The value itself is left out, as it may be a secret."""
    detail = error.errors()[0]
    expected = detail.get("ctx", {}).get("expected", "")
    if expected:
        # Pydantic gives the choices as text: `'a', 'b' or 'c'`.
        quoted_words = expected.split("'")[1::2]
        choices = [choice for choice in quoted_words if choice != Strategy.RETRY_ON_FAILURE]
        return f"should be one of {', '.join(choices)}.{did_you_mean(str(detail['input']), choices)}"
    if detail["type"] == "string_too_short":
        return "should not be empty."
    wanted_type = detail["type"].partition("_")[0]  # `int` from `int_parsing`.
    pydantic_wording = detail["msg"].removeprefix("Value error, ").removeprefix("Input ")
    complaint = _EXPECTED.get(wanted_type, pydantic_wording)
    return complaint if complaint.endswith((".", "?")) else f"{complaint}."
