"""Reading a step's baseline, and the one writer of a run's baselines."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from optics.errors import Code, OpticsError
from optics.project.baselines import Variant, baseline_file, is_baseline
from optics.results import PictureComparison, StepResult
from optics.storage import NewerFormat, write_atomically


@dataclass(frozen=True)
class BaselineUpdate:
    """The picture that a step has taken in a run that updates baselines."""

    file: str
    picture: bytes
    tolerance: float
    step: str  # Where the step is written, if it is in a file.


class BaselineWriter:
    def __init__(self, project_root: Path) -> None:
        self._root = project_root
        self._first_steps: dict[str, str] = {}  # For each file of this run, the step that first used it.
        self._written: set[str] = set()

    def update(self, update: BaselineUpdate) -> bool:
        """Write the picture unless the baseline looks like it. Returns whether the baseline is from this run."""
        file = update.file
        if not is_baseline(file):
            raise OpticsError(Code.BAD_PARAMETER, f"'{file}' is not the place of a baseline.")
        try:
            if not self._is_current(update):
                self._refuse_second_picture(file)
                write_atomically(self._root / file, update.picture)
                self._written.add(file)
        except OSError as error:
            raise OpticsError(Code.FAILED, f"cannot write {file}: {error.strerror}.") from error
        self._first_steps.setdefault(file, update.step)
        return file in self._written

    def _is_current(self, update: BaselineUpdate) -> bool:
        from optics.vision.comparison import compare
        from optics.vision.shots import Shot

        path = self._root / update.file
        if not path.exists():
            return False
        try:
            baseline = Shot.from_png(path.read_bytes(), update.file)
        except NewerFormat:
            raise
        except OpticsError:
            return False
        return compare(baseline, Shot.from_png(update.picture, update.file)).is_within(update.tolerance)

    def _refuse_second_picture(self, file: str) -> None:
        if file in self._first_steps:
            where = f" at {self._first_steps[file]}" if self._first_steps[file] else ""
            message = f"this run has already taken a different picture for {file}{where}. Give each its own name."
            raise OpticsError(Code.FAILED, message)


@dataclass(frozen=True)
class StepBaselines:
    """The baselines as one step sees them. `optics.keywords.context.Baselines` says what each method does."""

    step: StepResult
    configuration: str
    writer: BaselineWriter | None  # None unless the run updates baselines.
    resolve: Callable[[str], Path]
    keep_picture: Callable[[bytes | None, str], str | None]

    @property
    def is_updating(self) -> bool:
        # A Condition asks whether the screen looks like the baseline, so writing it would decide the answer.
        return self.writer is not None and not self.step.tried

    def file_for(self, name: str, variant: Variant) -> str:
        return baseline_file(name, variant, self.configuration)

    def read(self, file: str) -> bytes | None:
        path = self.resolve(file)
        try:
            return path.read_bytes() if path.is_file() else None
        except OSError as error:
            raise OpticsError(Code.MISSING, f"cannot read {file}: {error.strerror}.") from error

    def update(self, file: str, picture: bytes, tolerance: float) -> None:
        update = BaselineUpdate(file, picture, tolerance, self.step.source)
        if self.writer and self.writer.update(update):
            self.step.comparison = PictureComparison(file, written=True, actual=self.keep_picture(picture, "baseline"))
        else:
            self.record(file)

    def record(
        self, file: str, baseline: bytes | None = None, actual: bytes | None = None, difference: bytes | None = None
    ) -> None:
        self.step.comparison = PictureComparison(
            file,
            baseline=self.keep_picture(baseline, "baseline"),
            actual=self.keep_picture(actual, "actual"),
            difference=self.keep_picture(difference, "difference"),
        )
