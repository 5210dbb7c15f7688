"""The config's `environments`: the settings of the chosen one, and the mistakes in the others."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from optics.errors import Code, Problem
from optics.project.config_level import LevelReader
from optics.project.kinds import key_of
from optics.project.settings import Level
from optics.project.yaml_nodes import YamlNode
from optics.secrets import Secrets
from optics.words import did_you_mean, slug


def environment_meant(written: str, known: Collection[str]) -> str:
    """The environment's name as the config spells it, or else as it was written."""
    return next((name for name in known if slug(name) == slug(written)), written)


class Environments:
    def __init__(self, files: Sequence[LevelReader], drivers: list[str]) -> None:
        """The `files` have been read, and `drivers` are those that they enable."""
        self._drivers = drivers
        self._entries = [(file, name, body) for file in files for name, body in file.environments.items()]

    def variable_names(self) -> Iterator[tuple[Level, dict[str, list[str]]]]:
        for file, name, body in self._entries:
            blocks = [value for key, value in body.pairs if key_of(key.text) == "variables"]
            names = [key.text for block in blocks for key, _ in block.pairs]
            names += ["base_url" for key, _ in body.pairs if key_of(key.text) == "baseurl"]
            yield file.level, {name: names}

    def settings_of(self, chosen: str | None, problems: list[Problem]) -> Iterator[dict[str, Any]]:
        """Yield what each file sets for the chosen environment."""
        names = [name for _, name, _ in self._entries]
        if chosen is not None and slug(chosen) not in map(slug, names):
            problems.append(_unknown(chosen, names))
        for file, name, body in self._entries:
            if chosen is not None and slug(name) == slug(chosen):
                yield file.read_environment(name, body, self._drivers)
            else:
                problems += self._warnings_about(file, name, body)

    def _warnings_about(self, file: LevelReader, name: str, body: YamlNode) -> list[Problem]:
        """A run on staging needs neither production's secrets nor its settings to be right."""
        found: list[Problem] = []
        LevelReader(file.level, file.file, file.text, Secrets(), found).read_environment(name, body, self._drivers)
        return [replace(problem, warning=True) for problem in found if problem.code is not Code.MISSING]


def _unknown(name: str, known: list[str]) -> Problem:
    fix = " Add it under environments in config.yaml."
    if known:
        fix = did_you_mean(name, known) or f" The project has {', '.join(dict.fromkeys(known))}."
    return Problem(f"unknown environment '{name}'.{fix}", code=Code.BAD_PARAMETER)
