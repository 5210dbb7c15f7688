"""Assert Screenshot: comparing a still picture of the screen, or of an element, with its baseline."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from optics.errors import Code, Evidence, OpticsError
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group
from optics.keywords.parameters import ELEMENT, ELEMENTS, CellType, ElementArgument, Seconds, number
from optics.keywords.picture_taking import PictureTaker
from optics.keywords.presence import not_found
from optics.keywords.registry import keyword
from optics.keywords.waiting import poll_activity
from optics.locate.deadline import Deadline
from optics.locate.query import Interaction, Query, Target
from optics.storage import NewerFormat
from optics.variables import Variables

if TYPE_CHECKING:
    from optics.vision.comparison import Difference
    from optics.vision.shots import Shot

_UPDATE = "optics execute --update-baselines"
_STILL_SECONDS = 0.1
# A picture that becomes a baseline must outlast the tick of a clock.
_STILL_SECONDS_TO_WRITE = 1.1
_MOST_MASKED = 0.95
_SCROLL_BAR = 20
_PERCENT = number("percent", 0, 99)


def _read_tolerance(cell: str, variables: Variables) -> float:
    return float(_PERCENT.read(cell.strip().removesuffix("%"), variables))


Tolerance = Annotated[float, CellType(_PERCENT.label, _read_tolerance, for_models=False)]
OptionalElement = Annotated[ElementArgument | None, ELEMENT, Interaction.INSPECT]
Masks = Annotated[list[Target] | None, ELEMENTS, Interaction.INSPECT]


@keyword(Group.CHECK, Effect.READ)
def assert_screenshot(
    context: Context,
    name: str,
    element: OptionalElement = None,
    tolerance: Tolerance = 0,
    mask: Masks = None,
    timeout: Seconds = 10,
) -> None:
    """Wait until what the window shows, or the whole of an element, is still and looks like its baseline.

    `optics execute --update-baselines` writes the baselines. `tolerance` is the percentage of pixels that may differ,
    and `mask` (`a|b`) names elements to leave out, such as a clock.
    """
    if not name.strip():
        raise OpticsError(Code.BAD_PARAMETER, "the picture's name is empty. Give it one, such as 'checkout'.")
    if context.secrets.held_by(name):
        raise OpticsError(Code.BAD_PARAMETER, "the picture's name holds a secret, and would become a file's name.")
    query = element.query() if element else None
    _ScreenshotCheck(context, name, query, tolerance, mask or [], timeout).run()


@dataclass
class _Look:
    shot: "Shot"
    file: str
    baseline: "Shot | None"
    difference: "Difference | None"  # From the baseline.
    movement: "Difference | None" = None  # From a moment later, if the picture was not still.


class _ScreenshotCheck:
    def __init__(
        self,
        context: Context,
        name: str,
        query: Query | None,
        tolerance: float,
        masks: Sequence[Target],
        timeout: float,
    ) -> None:
        self._context = context
        self._baselines = context.baselines
        self._name = name
        self._query = query
        self._tolerance = tolerance
        self._has_masks = bool(masks)
        self._timeout = timeout
        self._taker = PictureTaker(context, query, masks, timeout)

    def run(self) -> None:
        look = self._await_still_picture()
        for note in dict.fromkeys(self._taker.notes):
            self._context.note(note)
        for mask in self._taker.unfound_masks:
            self._warn(f"the mask '{mask}' finds nothing, so it leaves nothing out.")
        self._refuse_empty(look)
        is_wrong = not self._matches(look)
        if look.movement and (self._baselines.is_updating or not look.baseline or not is_wrong):
            raise self._not_still(look, look.movement)
        if self._baselines.is_updating:
            self._baselines.update(look.file, look.shot.to_png(), self._tolerance)
        elif is_wrong:
            raise self._mismatch(look)
        else:
            self._baselines.record(look.file)
        self._context.matched(f"the baseline {look.file}")
        if self._tolerance and 0 < 100 * look.shot.detail_share() <= self._tolerance:
            self._warn(f"with a tolerance of {self._tolerance:g}%, even a blank picture would pass. Lower it.")

    def _await_still_picture(self) -> _Look:
        """The first still picture that decides the check, or else the last that was taken."""
        look = None
        for activity, is_last in poll_activity(self._context.driver, self._timeout, for_absence=True):
            if (activity.awaited or activity.timer_due) and not is_last:
                continue
            look = self._look()
            if look is None:
                continue
            is_to_write = self._baselines.is_updating and not self._matches(look)
            may_yet_match = look.baseline and not self._matches(look) and not is_to_write
            if may_yet_match and not is_last:
                continue
            if self._stays(look, _STILL_SECONDS_TO_WRITE if is_to_write else _STILL_SECONDS):
                return look
            if not look.movement:
                look = None
        if look:
            return look
        if self._query:
            raise not_found(self._context, self._query, self._taker.seen, self._timeout, "an element in view")
        raise OpticsError(Code.FAILED, "no picture could be taken, since the page kept being replaced.")

    def _look(self) -> _Look | None:
        from optics.vision.comparison import compare

        shot = self._taker.take()
        if shot is None:
            return None
        file = self._baselines.file_for(self._name, self._taker.variant)
        baseline = self._read_baseline(file)
        return _Look(shot, file, baseline, compare(baseline, shot) if baseline else None)

    def _read_baseline(self, file: str) -> "Shot | None":
        from optics.vision.shots import Shot

        data = self._baselines.read(file)
        try:
            return None if data is None else Shot.from_png(data, file)
        except OpticsError as error:
            if isinstance(error, NewerFormat) or not self._baselines.is_updating:
                raise
            return None

    def _stays(self, look: _Look, seconds: float) -> bool:
        """Whether the picture stays the same for this long. If it changes, that is noted in the look."""
        from optics.vision.comparison import compare

        deadline = Deadline(seconds)
        while True:
            time.sleep(_STILL_SECONDS)
            is_last = not deadline.remaining
            later = self._taker.take()
            if later is None:
                return False
            movement = compare(look.shot, later)
            if not movement.is_within(self._tolerance):
                look.movement = movement
                return False
            if is_last:
                return True

    def _matches(self, look: _Look) -> bool:
        return look.difference is not None and look.difference.is_within(self._tolerance)

    def _refuse_empty(self, look: _Look) -> None:
        """Raise if masks and blanked secrets leave nothing that could differ."""
        shot = look.shot
        is_empty = shot.masked_share >= _MOST_MASKED
        if not is_empty and self._has_masks and shot.masks and not self._query:
            # A mask on all of a page's content still leaves its margins.
            is_empty = not shot.detail_share(margin=round(_SCROLL_BAR * self._taker.variant.density))
        if is_empty:
            self._baselines.record(look.file, actual=shot.to_png())
            cause = "masks" if self._has_masks else "blanked secrets"
            message = f"{cause} leave nothing of '{self._name}' to compare. Mask less, or take a wider picture."
            raise OpticsError(Code.FAILED, message)

    def _not_still(self, look: _Look, movement: "Difference") -> OpticsError:
        marked = movement.drawn_on(look.shot)
        self._baselines.record(look.file, actual=look.shot.to_png(), difference=marked.to_png())
        message = f"the picture '{self._name}' was still changing after {self._timeout:g} s. Mask what moves."
        evidence = Evidence("a still picture", f"from one moment to the next, {movement}")
        return OpticsError(Code.FAILED, message, evidence=evidence)

    def _mismatch(self, look: _Look) -> OpticsError:
        shot, baseline, difference = look.shot, look.baseline, look.difference
        if baseline is None or difference is None:
            self._baselines.record(look.file, actual=shot.to_png())
            message = f"'{self._name}' has no baseline at {look.file}. To write it, run: {_UPDATE}"
            return OpticsError(Code.MISSING, message)
        marked = difference.drawn_on(shot)
        self._baselines.record(look.file, baseline.to_png(), shot.to_png(), marked.to_png())
        if not difference.has_same_size:
            evidence = Evidence(baseline.size, shot.size)
        elif self._tolerance:
            evidence = Evidence(f"at most {self._tolerance:g}% of the pixels differ", str(difference))
        else:
            evidence = Evidence("no pixel differs", str(difference))
        if look.movement:
            evidence.notes.append("The picture was still changing. Mask what moves.")
        evidence.notes.append(f"If the change is meant, write {look.file} anew with: {_UPDATE}")
        message = f"'{self._name}' does not look like its baseline: {difference}."
        return OpticsError(Code.FAILED, message, evidence=evidence)

    def _warn(self, text: str) -> None:
        self._context.warn(f"In the picture '{self._name}', {text}")
