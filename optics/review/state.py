"""The project and its run as they are at one moment. Each request reads them anew."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from optics.heal.review import Review
from optics.parallel.downloaded import DownloadedRun
from optics.project.model import Project
from optics.results import RunResult
from optics.runner.artifacts import is_artifact_name
from optics.secrets import Secrets
from optics.versions.store import VersionStore


@dataclass
class ReviewState:
    project: Project
    run: DownloadedRun | None  # The one that `--from` names, or else the project's latest.
    is_from_folder: bool
    warn: Callable[[str], None]

    @cached_property
    def heal_review(self) -> Review:
        return Review(self.project, self.warn, self.run_from_folder)

    @cached_property
    def version_store(self) -> VersionStore:
        return VersionStore(self.project)

    @property
    def secrets(self) -> Secrets:
        return self.version_store.secret_refs.secrets

    @property
    def run_from_folder(self) -> RunResult | None:
        return self.run.result if self.run and self.is_from_folder else None

    def picture_of_run(self, name: str | None) -> Path | None:
        return self.run.file(name) if self.run and name and is_artifact_name(name) else None
