"""The project and its run as they are at one moment. Each request reads them anew."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from optics.heal.review import Review
from optics.locator import has_locator_prefix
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

    @cached_property
    def secrets(self) -> Secrets:
        secrets = Secrets(self.version_store.secret_refs.secrets.values)
        for name, values in self.project.elements.items():
            for value in values:
                # An element such as `password_field` holds a locator, which a heal must be able to show.
                if not self._is_locator(name, value.text):
                    secrets.add_named(name, value.text)
        return secrets

    @property
    def run_from_folder(self) -> RunResult | None:
        return self.run.result if self.run and self.is_from_folder else None

    def picture_of_run(self, name: str | None) -> Path | None:
        return self.run.file(name) if self.run and name and is_artifact_name(name) else None

    def _is_locator(self, name: str, text: str) -> bool:
        return has_locator_prefix(text) or name in self._healed_elements

    @cached_property
    def _healed_elements(self) -> set[str]:
        return {heal.element for heal in self.heal_review.heals()}
