"""Keeping a test's trace and video, as the `trace` and `video` settings ask."""

from collections.abc import Iterator
from contextlib import contextmanager

from optics.results import CaseResult, StepResult
from optics.runner.artifacts import ArtifactStore
from optics.runner.session import Session


class Recordings:
    def __init__(self, session: Session) -> None:
        self._session = session

    def begin(self) -> None:
        """Called as a test, or a hook of the suite, begins."""

    @contextmanager
    def step(self, record: StepResult) -> Iterator[None]:
        """Surrounds each step. Steps nest."""
        yield

    def end(self, result: CaseResult, artifacts: ArtifactStore) -> None:
        """Called once the result has its status, and before `Session.end_test`."""
