"""Every setting, with its default and the values that it takes. `config.py` reads them from files."""

import re
from collections.abc import Iterator, Mapping
from enum import StrEnum
from pathlib import PurePath
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    InstanceOf,
    PlainSerializer,
    PrivateAttr,
)

from optics.errors import Source
from optics.project.quiet_hours import QuietPeriod
from optics.secrets import MASK

_SECONDS_IN = {"ms": 0.001, "s": 1, "sec": 1, "second": 1, "m": 60, "min": 60, "minute": 60}
_SECONDS_IN |= {"h": 3600, "hr": 3600, "hour": 3600, "d": 86400, "day": 86400}
_DURATION_PART = re.compile(r"(\d+(?:\.\d+)?)\s*([a-z]+)\s*")
_WEB_ADDRESS = re.compile(r"https?://[^\s/?#]+\S*", re.IGNORECASE)
ELEMENT_SOURCES = ("find_element", "page_source", "screenshot")


class Level(StrEnum):
    DEFAULT = "default"
    ORGANIZATION = "organization"
    PROJECT = "project"
    ENVIRONMENT = "environment"
    RUN = "run"


class Strategy(StrEnum):
    OFF = "off"
    ADAPTIVE_HEAL = "adaptive_heal"
    DYNAMIC_TEST = "dynamic_test"
    RETRY_ON_FAILURE = "retry_on_failure"


def parse_duration(value: object) -> float:
    """Seconds, from a number of them or from text such as `90s`, `10m` or `1h30m`."""
    text = str(value).strip().lower()
    if re.fullmatch(r"\d+(\.\d+)?", text):
        return float(text)
    parts = [(number, _singular(unit)) for number, unit in _DURATION_PART.findall(text)]
    has_other_text = bool(_DURATION_PART.sub("", text))
    has_unknown_unit = any(unit not in _SECONDS_IN for _, unit in parts)
    if not parts or has_other_text or has_unknown_unit:
        raise ValueError("should be a duration such as 90s, 10m or 2h")
    return sum(float(number) * _SECONDS_IN[unit] for number, unit in parts)


def _singular(unit: str) -> str:
    """Return the unit without its last letter, so that `mins` is `min`. A known unit, such as `ms`, is unchanged."""
    return unit if unit in _SECONDS_IN else unit[:-1]


def _normalize_choice(value: object) -> object:
    """The choice in its standard spelling: `Adaptive Heal` and `adaptive-heal` give `adaptive_heal`."""
    # YAML reads a bare `off` as false.
    if value is False:
        return "off"
    if isinstance(value, str):
        return re.sub(r"[\s-]+", "_", value.strip().lower())
    return value


def _log_level(value: object) -> object:
    if not isinstance(value, str):
        return value
    level = value.upper()
    return "WARNING" if level == "WARN" else level


def _one_or_many(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _text_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ValueError("should name a code page, such as windows-1251 or shift_jis") from None
    return name.lower()


def _base_url(address: str) -> str:
    if not _WEB_ADDRESS.fullmatch(address.strip()):
        raise ValueError("should be an address that starts with https:// or http://")
    return address.strip()


def is_switched_off(written: str) -> bool:
    return written.strip().lower() in ("", "off", "false", "no", "none")


def _page_path(written: str | None) -> str | None:
    """The file for a page. A folder gets an `index.html`, and `off` is no page."""
    path = (written or "").strip()
    if is_switched_off(path):
        return None
    if path.lower().endswith((".html", ".htm")):
        return path
    is_folder = path.endswith(("/", "\\")) or not PurePath(path).suffix
    if not is_folder or path.lower() in ("on", "true", "yes"):
        raise ValueError("should be a file such as public/status.html, or a folder that ends in /")
    return (PurePath(path) / "index.html").as_posix()


def _refuse_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


Duration = Annotated[float, BeforeValidator(parse_duration), Field(gt=0)]
Texts = Annotated[list[str], BeforeValidator(_one_or_many)]
Amount = Annotated[float, BeforeValidator(_refuse_boolean), Field(ge=0, allow_inf_nan=False)]
Count = Annotated[int, BeforeValidator(_refuse_boolean), Field(ge=0)]
Positive = Annotated[int, BeforeValidator(_refuse_boolean), Field(ge=1)]
any_spelling = BeforeValidator(_normalize_choice)
Keeping = Annotated[Literal["off", "failures", "always"], any_spelling]


class Section(BaseModel):
    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True, hide_input_in_errors=True)


class Engine(Section):
    """An enabled entry of an engine list."""

    name: str
    url: str | None = None
    capabilities: dict[str, Any] = Field(default_factory=dict, repr=False)
    source: Source | None = None


class ModelOptions(Section):
    """The capabilities of an entry of `llm_models`."""

    model: str | None = None
    api_key: str | None = Field(default=None, repr=False)
    api_key_env: str | None = None
    timeout: Duration = 30.0
    temperature: Amount | None = None
    send_screenshots: bool = True
    use_vertexai: bool | None = None
    project: str | None = None
    location: str | None = None


class SelfMaintenance(Section):
    strategy: Annotated[Strategy, any_spelling] = Strategy.OFF
    auto_approve: bool = False
    keep_checks: bool = True


class ModelBudget(Section):
    calls: Count = 200
    tokens: Count | None = None


class Monitor(Section):
    alerts: Texts = Field(default_factory=list, repr=False)
    alert_after: Positive = 1
    remind_every: Duration | None = None
    heartbeat_url: str | None = Field(default=None, repr=False)
    deadline: Duration = 600.0
    keep_runs: Positive = 50
    metrics_file: str | None = None
    quiet_hours: list[Annotated[InstanceOf[QuietPeriod], PlainSerializer(str)]] = Field(default_factory=list)
    status_page: Annotated[str | None, AfterValidator(_page_path)] = None


class ResolvedSetting(NamedTuple):
    key: str
    value: Any  # Plain data, fit for JSON. Secrets are not masked.
    level: Level


class Settings(Section):
    driver_sources: list[Engine] = Field(default_factory=list)
    elements_sources: list[Engine] = Field(default_factory=list)
    text_detection: list[Engine] = Field(default_factory=list)
    image_detection: list[Engine] = Field(default_factory=list)
    llm_models: list[Engine] = Field(default_factory=list)
    ai_self_heal: bool = False
    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"], BeforeValidator(_log_level)] = "INFO"
    file_log: bool = False
    log_path: str | None = None
    json_log: bool = False
    json_path: str | None = None
    execution_output_path: str = Field(default="execution_output", min_length=1)
    encoding: Annotated[str, AfterValidator(_text_encoding)] | None = None
    include: Texts = Field(default_factory=list)
    exclude: Texts = Field(default_factory=list)
    tags: Texts = Field(default_factory=list)
    exclude_tags: Texts = Field(default_factory=list)
    strict_element_match: bool = False
    ignore_requests: Texts = Field(default_factory=list)
    save_captures: bool = True
    auto_heal: bool = True
    heal_trials: bool = True
    loose_text_heals: bool = False
    never_heal: Texts = Field(default_factory=list)
    risky_words: Texts = Field(default_factory=list)
    self_maintenance: SelfMaintenance = Field(default_factory=SelfMaintenance)
    model_budget: ModelBudget = Field(default_factory=ModelBudget)
    screenshots: Annotated[Literal["failures", "steps", "off"], any_spelling] = "failures"
    configurations: dict[str, dict[str, Any]] = Field(default_factory=dict)
    base_url: Annotated[str, AfterValidator(_base_url)] | None = None
    variables: dict[str, str] = Field(default_factory=dict, repr=False)
    # Each environment's name, with the names of its variables. Only the chosen one's values are kept.
    environments: dict[str, list[str]] = Field(default_factory=dict)
    keyword_files: Texts = Field(default_factory=list)
    trace: Keeping = "off"
    video: Keeping = "off"
    isolation: Annotated[Literal["suite", "test"], any_spelling] = "suite"
    monitor: Monitor = Field(default_factory=Monitor)

    _levels: dict[str, Level] = PrivateAttr(default_factory=dict)

    def variables_with(self, overrides: Mapping[str, str]) -> dict[str, str]:
        """The variables of the config, `${base_url}` among them, and over them those of `--var`."""
        base = {"base_url": self.base_url.rstrip("/")} if self.base_url else {}
        return {**base, **self.variables, **overrides}

    def base_url_with(self, overrides: Mapping[str, str]) -> str | None:
        """A variable named `base_url` moves the setting too, so that the two never name different sites."""
        given = self.variables_with(overrides).get("base_url", "")
        is_other = given != (self.base_url or "").rstrip("/")
        return given if is_other and _WEB_ADDRESS.fullmatch(given) else self.base_url

    def record_levels(self, levels: Mapping[str, Level]) -> None:
        self._levels = {**self._levels, **levels}

    def level_of(self, key: str) -> Level:
        """Where a dotted key, such as `self_maintenance.strategy`, got its value."""
        return self._levels.get(key, Level.DEFAULT)

    def entries(self) -> list[ResolvedSetting]:
        """Every dotted key with its value and level."""
        plain = self.model_dump(mode="json", exclude={name: {"__all__": {"source"}} for name in ENGINE_LISTS})
        # A variable's value may turn out to be a password.
        plain["variables"] = dict.fromkeys(self.variables, MASK)
        return [ResolvedSetting(key, value, self.level_of(key)) for key, value in dotted(plain)]


ENGINE_LISTS = ("driver_sources", "elements_sources", "text_detection", "image_detection", "llm_models")


def dotted(data: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value of nested mappings with its dotted key: {"a": {"b": 1}} gives ("a.b", 1)."""
    for key, value in data.items():
        if isinstance(value, Mapping) and value:
            yield from dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
