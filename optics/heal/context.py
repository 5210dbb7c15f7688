"""The parts of a session that every stage of healing uses."""

import logging
from dataclasses import dataclass

from optics.heal.memory import Memory
from optics.heal.request import HealRequest
from optics.heal.trials import Trials
from optics.heal.watching import ActionWatcher
from optics.locate.finder import Finder
from optics.project.model import Project
from optics.project.selection import matches_any
from optics.screen import Screen
from optics.secrets import Secrets


@dataclass(frozen=True)
class HealContext:
    project: Project
    finder: Finder
    memory: Memory
    secrets: Secrets
    log: logging.Logger
    watcher: ActionWatcher
    trials: Trials

    def may_heal(self, request: HealRequest[object]) -> bool:
        return request.may_heal and not matches_any(str(request.query.target), self.project.settings.never_heal)

    def before_input(self, whole: Screen | None = None, *, is_heal: bool = False) -> None:
        """Call this before the app gets any input. Raises HealRefused if the last input was a heal that has failed."""
        self.trials.judge()
        self.watcher.before_input(whole)
        self.trials.release_finished(is_before_heal=is_heal)
