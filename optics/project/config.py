"""Reading the settings. Each level overrides those before it: organization, project, environment, the run's flags."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from optics.errors import Code, OpticsError, Problem, Source
from optics.plugins import built_in_models
from optics.project.config_level import LevelReader
from optics.project.dotenv import gather_secrets
from optics.project.encoding import Decoder, problem_of
from optics.project.environments import Environments
from optics.project.settings import ELEMENT_SOURCES, ENGINE_LISTS, Engine, Level, ModelOptions, Settings, dotted
from optics.secrets import Secrets


def organization_file() -> Path:
    if named := os.environ.get("OPTICS_ORG_CONFIG"):
        return Path(named).expanduser()
    import platformdirs

    return platformdirs.user_config_path("optics", appauthor=False) / "org.yaml"


def named_encoding(root: Path, config: str | None) -> str | None:
    """The `encoding` setting, which is needed first: the config itself and `.env` may be in that code page."""
    return resolve_settings(root, config, {}, Decoder(), Secrets(), []).encoding


def resolve_settings(
    root: Path,
    config: str | None,
    flags: Mapping[str, Any],
    decoder: Decoder,
    secrets: Secrets,
    problems: list[Problem],
    environment: str | None = None,
) -> Settings:
    """The settings of all levels, merged. A wrong value is added to `problems` and left out.

    `config` is the project's file, relative to the root.
    """
    merged: dict[str, Any] = {}
    levels: dict[str, Level] = {}

    def add(level: Level, values: dict[str, Any]) -> None:
        levels.update((key, level) for key, _ in dotted(values))
        merged.update(_with_level(merged, values))

    *files, run = (
        LevelReader(*level, secrets, problems) for level in _level_texts(root, config, flags, decoder, problems)
    )
    for reader in files:
        add(reader.level, reader.read(_driver_names(merged)))
    environments = Environments(files, _driver_names(merged))
    for level, variables in environments.variable_names():
        add(level, {"environments": variables})
    for values in environments.settings_of(environment, problems):
        add(Level.ENVIRONMENT, values)
    add(Level.RUN, run.read(_driver_names(merged)))
    if "elements_sources" not in merged:
        merged["elements_sources"] = _default_element_sources(_driver_names(merged))
    settings = Settings.model_validate(merged)
    settings.record_levels(levels)
    _gather_secrets(settings, secrets)
    return settings


def _driver_names(values: dict[str, Any]) -> list[str]:
    return [engine.name for engine in values.get("driver_sources", [])]


def _default_element_sources(drivers: list[str]) -> list[Engine]:
    sources = []
    for driver in drivers:
        sources += [Engine(name=f"{driver}_{source}") for source in ELEMENT_SOURCES]
    return sources


def _level_texts(
    root: Path, config: str | None, flags: Mapping[str, Any], decoder: Decoder, problems: list[Problem]
) -> list[tuple[Level, str, str]]:
    """Each level with its file's name and its YAML text, from the lowest level to the highest."""
    files = []
    organization = organization_file()
    if os.path.isfile(organization):  # noqa: PTH113 - Path.is_file raises when we may not read the home folder.
        files.append((Level.ORGANIZATION, organization, str(organization)))
    elif os.environ.get("OPTICS_ORG_CONFIG"):
        message = "OPTICS_ORG_CONFIG names this file, which does not exist. Create it or unset the variable."
        problems.append(Problem(message, Source(str(organization)), Code.MISSING, warning=True))
    if config:
        files.append((Level.PROJECT, root / config, config))
    texts = []
    for level, path, name in files:
        try:
            texts.append((level, name, decoder.read(path, name)))
        except OpticsError as error:
            problems.append(problem_of(error))
    # JSON is YAML, so flags are read and checked by the same code as files.
    return [*texts, (Level.RUN, "", json.dumps(flags, ensure_ascii=False, default=_for_json))]


def _for_json(value: object) -> object:
    return dict(value) if isinstance(value, Mapping) else str(value)


def _with_level(below: dict[str, Any], level: dict[str, Any]) -> dict[str, Any]:
    merged = _overlay(below, level)
    # These add up, so that a flag cannot bring back a test that an environment keeps away from production.
    if "exclude_tags" in below and "exclude_tags" in level:
        merged["exclude_tags"] = below["exclude_tags"] + level["exclude_tags"]
    if capabilities := merged.pop("capabilities", None):
        drivers = merged.get("driver_sources", [])
        merged["driver_sources"] = [
            each.model_copy(update={"capabilities": each.capabilities | capabilities}) for each in drivers
        ]
    return merged


def _overlay(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    """The two merged, section by section. Where both have a value, the one from `above` wins."""
    merged = dict(below)
    for key, value in above.items():
        if isinstance(value, dict) and isinstance(below.get(key), dict):
            merged[key] = _overlay(below[key], value)
        else:
            merged[key] = value
    return merged


def _gather_secrets(settings: Settings, secrets: Secrets) -> None:
    for name in ENGINE_LISTS:
        for engine in getattr(settings, name):
            gather_secrets("", [engine.url, engine.capabilities], secrets)
    gather_secrets("", list(settings.configurations.values()), secrets)
    gather_secrets("", settings.base_url, secrets)
    for name, value in settings.variables.items():
        secrets.add_named(name, secrets.unmark(value))
        secrets.add_url(value)
    for address in (*settings.monitor.alerts, settings.monitor.heartbeat_url):
        secrets.add(address or "")
    for variable in _key_variables(settings):
        secrets.add(os.environ.get(variable, "").strip())


def _key_variables(settings: Settings) -> list[str]:
    """The environment variables that may hold a model's key."""
    variables: list[str] = []
    # A plug-in is not imported this early. Its key becomes a secret when the engine is opened.
    for model in built_in_models():
        variables += model.key_variables
    for engine in settings.llm_models:
        variables.append(ModelOptions.model_validate(engine.capabilities).api_key_env or "")
    return variables
