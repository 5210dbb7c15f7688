"""Pictures that did not look like their baselines, as items of the page."""

from dataclasses import replace
from pathlib import Path

from optics.errors import Code, OpticsError
from optics.project import journal
from optics.project.baselines import is_baseline
from optics.report.lines import step_line
from optics.results import CaseResult, PictureComparison, StepResult
from optics.review.items import ItemRow, ItemView, Offer, ReviewItem, key_of
from optics.review.pictures import ServedPictures, read_png
from optics.review.state import ReviewState
from optics.vision.shots import Shot

_RUN_AGAIN = "Run the test again, and decide on what it finds."
# Assert Screenshot's note on a picture that would differ from itself a moment later.
_NOT_STILL = "The picture was still changing"


def baseline_items(state: ReviewState) -> list[ReviewItem]:
    """Each new picture once, unless it has become the baseline."""
    items: dict[str, ReviewItem] = {}
    for case in (*state.run.result.hooks, *state.run.result.tests) if state.run else ():
        for step in case.every_step():
            if step.comparison and _has_new_picture(step, step.comparison):
                item = BaselineItem(state, case, step, step.comparison)
                if not item.is_approved:
                    items.setdefault(item.row.key, item)
    return list(items.values())


def _has_new_picture(step: StepResult, comparison: PictureComparison) -> bool:
    """It differs, or has no baseline. One that was all masked, or never still, is no use as a baseline."""
    if step.error is None or step.tried or not comparison.actual or not is_baseline(comparison.file):
        return False
    return bool(comparison.baseline) or step.error.code == Code.MISSING


class BaselineItem(ReviewItem):
    def __init__(self, state: ReviewState, case: CaseResult, step: StepResult, comparison: PictureComparison) -> None:
        self._state = state
        self._case = case
        self._step = step
        self._comparison = comparison
        self._file = comparison.file
        self._actual = read_png(state.picture_of_run(comparison.actual))
        self._stored = self._read_stored()
        words = "looks different" if comparison.baseline else "has no baseline yet"
        self.row = ItemRow(key_of(self._file, self._actual), "baseline", Path(self._file).stem, words, case.title)

    @property
    def is_approved(self) -> bool:
        return self._actual is not None and self._stored == self._actual

    def view(self, pictures: ServedPictures) -> ItemView:
        kept = self._comparison
        names = (kept.baseline, kept.actual, kept.difference)
        baseline, actual, difference = (pictures.add(self._state.picture_of_run(name)) for name in names)
        step = replace(self._step, comparison=PictureComparison(self._file, False, baseline, actual, difference))
        values = {"step": step, "written": step_line(step), "is_new": self._stored is None}
        view = ItemView("baseline", values, refuse=Offer("decline", "Decline"))
        try:
            masks = self._approvable().masks
        except OpticsError as error:
            return replace(view, obstacles=[str(error)])
        values["masks"] = len(masks)
        return replace(view, accept=Offer("approve", "Approve", self._seal))

    def decide(self, action: str, seal: str) -> list[str]:
        if action == "decline":
            return [f"Left {self._file} as it is. '{self._case.title}' fails until the app looks like it."]
        self._approvable()
        if seal != self._seal:
            raise OpticsError(Code.FAILED, f"{self._file} has changed since it was shown, so nothing was written.")
        journal.commit(self._state.project.root, [journal.FileChange(self._file, self._stored, self._actual)])
        return [f"Wrote the baseline {self._file}."]

    @property
    def _seal(self) -> str:
        return key_of(self._stored, self._actual)

    def _approvable(self) -> Shot:
        """The new picture. Raises unless it may replace the baseline that is there now."""
        if not self._is_in_project():
            raise OpticsError(Code.BAD_PARAMETER, f"{self._file} leads out of the project, so it is not written.")
        if self._actual is None:
            raise OpticsError(Code.MISSING, f"the run's folder does not have the new picture. {_RUN_AGAIN}")
        if self._step.error and any(note.startswith(_NOT_STILL) for note in self._step.error.notes):
            raise OpticsError(Code.FAILED, "the picture was still changing, so it is no baseline. Mask what moves.")
        if not self._is_as_in_the_run():
            raise OpticsError(Code.FAILED, f"{self._file} is no longer the baseline that the run saw. {_RUN_AGAIN}")
        return Shot.from_png(self._actual, "the new picture")

    def _is_as_in_the_run(self) -> bool:
        seen = read_png(self._state.picture_of_run(self._comparison.baseline))
        if seen is None or self._stored is None:
            return self._stored is None and not self._comparison.baseline
        # The run's copy was encoded anew, so its bytes may differ.
        return Shot.from_png(seen, "the run's baseline") == Shot.from_png(self._stored, self._file)

    def _is_in_project(self) -> bool:
        root = self._state.project.root
        try:
            return journal.is_inside(self._file) and (root / self._file).resolve().is_relative_to(root.resolve())
        except (OSError, ValueError, RuntimeError):
            return False

    def _read_stored(self) -> bytes | None:
        try:
            return journal.current_bytes(self._state.project.root, self._file) if self._is_in_project() else None
        except OSError:
            return None
