"""Reading the monitor's settings afresh for each run, even from a broken config."""

import contextlib
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from optics.errors import OpticsError, Problem
from optics.monitor.watch import Watch
from optics.project.config_level import LevelReader
from optics.project.conflicts import without_markers
from optics.project.encoding import Decoder
from optics.project.load import load_settings
from optics.project.model import Project
from optics.project.settings import Level
from optics.project.yaml_nodes import parse
from optics.results import Failure
from optics.secrets import Secrets

_MONITOR_BLOCK = re.compile(r"^monitor\s*:.*(?:\n(?:[ \t#\r].*)?$)*", re.MULTILINE | re.IGNORECASE)


@contextlib.contextmanager
def environment_of(variables: Mapping[str, str]) -> Iterator[None]:
    """Use these environment variables during the block, and restore the old ones afterwards.

    Loading a project adds its `.env` to the environment, which would hide later edits of that file from the next cycle.
    """
    before = dict(os.environ)
    _replace_environment(dict(variables))
    try:
        yield
    finally:
        _replace_environment(before)


def read_project(watch: Watch) -> tuple[Project, Failure | None]:
    """Return the project with only its settings loaded, and the failure that keeps it from running, if any."""
    project = load_settings(watch.folder, need_config=True, environment=watch.environment)
    if not project.errors:
        return project, None
    # A config that parses mostly has its addresses already, and an environment may have its own.
    config = project.config_file
    if config and not (project.settings.monitor.alerts and _parses(project.root / config)):
        _salvage_monitor_block(project, config)
    first, *others = project.errors
    failure = Failure(first.code.value, first.message, str(first.source or ""), notes=list(map(str, others)))
    return project, Secrets(project.secrets).scrub(failure)


def _parses(config: Path) -> bool:
    try:
        parse(Decoder().read(config, config.name), config.name)
    except OpticsError:
        return False
    return True


def _salvage_monitor_block(project: Project, config: str) -> None:
    """Read the config's `monitor` block by itself, so that a mistake elsewhere in the file can still be alerted.

    The addresses of alerts are never stored, so the config is the only place to get them.
    """
    secrets = Secrets()
    problems: list[Problem] = []
    values = {}
    with contextlib.suppress(OpticsError):
        text = Decoder().read(project.root / config, config)
        if block := _MONITOR_BLOCK.search(without_markers(text)):
            values = LevelReader(Level.PROJECT, config, block[0], secrets, problems).read([]).get("monitor", {})
    # What could not be read may have set other quiet hours, or none. In doubt, an alert is sent.
    if problems or not values or project.environment:
        values["quiet_hours"] = []
    monitor = project.settings.monitor = project.settings.monitor.model_copy(update=values)
    project.secrets |= {*secrets.values, *monitor.alerts, monitor.heartbeat_url or ""}


def _replace_environment(variables: Mapping[str, str]) -> None:
    for name in os.environ.keys() - variables.keys():
        del os.environ[name]
    os.environ.update({name: value for name, value in variables.items() if os.environ.get(name) != value})
