"""What the sessions of one run share."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from optics.errors import OpticsError
from optics.heal.store import MemoryStore
from optics.llm.budget import Budget
from optics.project.model import Project, Step
from optics.results import StepResult
from optics.runner.baselines import BaselineWriter
from optics.runner.events import Broadcast
from optics.secrets import Secrets

if TYPE_CHECKING:
    from optics.llm.model import Model, ModelChoice


@dataclass(frozen=True)
class RunOptions:
    """The choices of a run that are not settings."""

    variables: Mapping[str, str] = field(default_factory=dict)
    headed: bool = False
    heal: bool = True
    fail_on_heal: bool = False
    max_retries: int = 1  # Used by retry_on_failure alone.
    configuration: str | None = None  # The one to run, or None for all.
    repair: bool = False  # Go on past a check that holds on its proposal.
    update_baselines: bool = False
    last_failed: bool = False
    repeat: int = 1
    # Each test gets a new driver and the suite's hooks, as if run alone. Two runs of one test never overlap.
    each_alone: bool = False


class Debugger(Protocol):
    def stop_at(self, step: Step, record: StepResult, error: OpticsError, session: Any) -> Step | None:
        """Return the step to run in place of the failed one, or None to go on after it. Raise the error to give up."""


class RunContext:
    def __init__(self, project: Project, options: RunOptions | None = None) -> None:
        self.project = project
        options = options or RunOptions()
        self.options = replace(options, variables=project.settings.variables_with(options.variables))
        project.settings.base_url = project.settings.base_url_with(options.variables)
        self.debugger: Debugger | None = None
        self.secrets = Secrets(project.secrets)
        self.listener = Broadcast([])
        self.warnings: list[str] = []
        # Not in logging's registry, so that runs side by side in one process keep their own files.
        self.log = logging.Logger("optics", project.settings.log_level)
        self.log.addHandler(logging.NullHandler())
        self.store = MemoryStore(project.root, self.warn, self.secrets)
        self.baseline_writer = BaselineWriter(project.root)
        self.budget = Budget(project.settings.model_budget)

    @property
    def output_folder(self) -> Path:
        return self.project.output_folder

    def take_project_secrets(self) -> None:
        """Call this after tests' data files have been read, which adds their secrets to the project."""
        for secret in self.project.secrets:
            self.secrets.add(secret)

    def warn(self, message: str) -> None:
        """Each warning is given once."""
        message = self.secrets.mask(message)
        if message not in self.warnings:
            self.warnings.append(message)
            self.log.warning(message)
            self.listener.warning(message)

    @property
    def model(self) -> "Model | None":
        return self.model_choice.model

    @cached_property
    def model_choice(self) -> "ModelChoice":
        """Made when a model is first wanted, with one warning if an engine cannot be used."""
        from optics.llm.model import choose_model

        choice = choose_model(self.project.settings, self.secrets, self.warn, self.budget)
        if choice.warning:
            self.warn(choice.warning)
        return choice
