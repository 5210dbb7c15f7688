"""The parts of a session that every stage of healing uses."""

import logging
from dataclasses import dataclass

from optics.heal.memory import Memory
from optics.locate.finder import Finder
from optics.project.model import Project
from optics.secrets import Secrets


@dataclass(frozen=True)
class HealContext:
    project: Project
    finder: Finder
    memory: Memory
    secrets: Secrets
    log: logging.Logger
