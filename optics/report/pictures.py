"""Embedding screenshots in `report.html`, within a budget of bytes and of time."""

import base64
import contextlib
import hashlib
import io
from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from urllib.parse import quote

from optics.report.lines import compared_pictures
from optics.report.outline import every_case, every_step
from optics.results import CaseResult, RunResult, Status
from optics.runner.artifacts import is_artifact_name

_BUDGET_BYTES = 6_000_000
_SMALL_ENOUGH = 60_000
# A picture up to this size is not shrunk either, if the budget has room for all the pictures.
_SMALL_ENOUGH_AMONG_FEW = 100_000
_JUST_BEFORE = 3  # So many pictures before a failure count for more than a heal's.
_LARGEST = (1280, 1600)
# The most pictures to shrink. Shrinking is slow, and a run that is being stopped has little time.
_MOST_SHRUNK = 60
_MOST_SHRUNK_WHEN_STOPPED = 4


@dataclass
class Picture:
    id: str
    address: str  # A data URL if it is embedded, and otherwise a link to its file beside the report.
    embedded: bool
    shown: bool = False

    def source(self) -> str | None:
        """Return the address for an image.

        None if this picture's data is already in the page: a repeat refers to the first image by its id.
        """
        if self.shown and self.embedded:
            return None
        self.shown = True
        return self.address


def file_in(folder: Path, name: str) -> Path | None:
    """Return the file's path if it exists inside the folder.

    The name is from `results.json`, which may have come from elsewhere and must not reach outside its folder.
    """
    path = (folder / name).resolve()
    if path.is_relative_to(folder.resolve()) and path.is_file():
        return path
    return None


def picture_names(result: RunResult) -> list[str]:
    """Return the run's pictures, the most useful first.

    Failures come first, then the steps just before them, then heals, then the other steps by how near a failure is.
    """
    steps = list(every_step(result))
    names: list[str | None] = [name for step in steps if step.error for _, name in compared_pictures(step)]
    names += [case.screenshot for case in (*result.hooks, *result.tests, *every_case(result))]
    names += [step.screenshot for step in steps if step.error]
    lead_up = sorted((each for case in every_case(result) for each in _before_failures(case)), key=itemgetter(0))
    names += [name for distance, name in lead_up if distance <= _JUST_BEFORE]
    for step in steps:
        for heal in filter(None, (step.heal, step.refused_heal, *step.proposals)):
            names += [heal.before, heal.after]
    names += [name for step in steps for _, name in compared_pictures(step)]
    names += [name for _, name in lead_up]
    names += [step.screenshot for step in steps]
    return [name for name in dict.fromkeys(names) if name]


def _before_failures(case: CaseResult) -> Iterator[tuple[int, str]]:
    """Yield each picture of a step that came before a failure, after its distance from that. The last one's is 1."""
    steps = list(case.every_step())
    # A test can fail in no step, as on an error screen.
    failed_at_end = case.error is not None and not case.failed_step() and not case.soft_failures()
    distance = 0 if failed_at_end else None
    for step in reversed(steps):
        if step.error and not step.tried:
            distance = 0
        elif step.screenshot and distance is not None:
            distance += 1
            yield distance, step.screenshot


def gather_pictures(result: RunResult, folder: Path) -> dict[str, Picture]:
    """A picture whose file is gone gets a link all the same, so that the page says what it lacks."""
    names = picture_names(result)
    gone = {name: Picture(name, quote(name), embedded=False) for name in names if is_artifact_name(name)}
    return gone | pictures_named(names, folder, was_stopped=result.status is Status.INTERRUPTED)


def pictures_named(names: list[str], folder: Path, *, was_stopped: bool) -> dict[str, Picture]:
    """Return the readable pictures by file name. Files with the same content share one Picture."""
    budget = _PictureBudget(_MOST_SHRUNK_WHEN_STOPPED if was_stopped else _MOST_SHRUNK)
    needed = sum(min(_size_of(folder, name), _SMALL_ENOUGH_AMONG_FEW) for name in names)
    if _in_base64(needed) <= _BUDGET_BYTES:
        budget.small_enough = _SMALL_ENOUGH_AMONG_FEW
    by_content: dict[str, Picture] = {}
    pictures = {}
    for name in names:
        with contextlib.suppress(OSError):
            path = file_in(folder, name)
            data = path.read_bytes() if path else b""
            if not data:
                continue
            key = f"p{hashlib.sha256(data).hexdigest()[:12]}"
            if key not in by_content:
                data_url = budget.embed(data)
                by_content[key] = Picture(key, data_url or quote(name), embedded=bool(data_url))
            pictures[name] = by_content[key]
    return pictures


@dataclass
class _PictureBudget:
    shrinks_left: int
    bytes_left: int = _BUDGET_BYTES
    small_enough: int = _SMALL_ENOUGH

    def embed(self, data: bytes) -> str | None:
        """Return the picture as a data URL, shrunk if it is large, or None when the budget is used up."""
        kind = "png"
        if len(data) > self.small_enough:
            if not self.shrinks_left or self.bytes_left < _SMALL_ENOUGH:
                return None
            self.shrinks_left -= 1
            kind = "webp"
            data = _shrunk(data)
        address = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
        if len(address) > self.bytes_left:
            return None
        self.bytes_left -= len(address)
        return address


def _size_of(folder: Path, name: str) -> int:
    try:
        path = file_in(folder, name)
        return path.stat().st_size if path else 0
    except OSError:
        return 0


def _in_base64(size: int) -> int:
    return size * 4 // 3


def _shrunk(data: bytes) -> bytes:
    from PIL import Image

    image = Image.open(io.BytesIO(data)).convert("RGB")
    image.thumbnail(_LARGEST, Image.Resampling.BILINEAR)
    shrunk = io.BytesIO()
    image.save(shrunk, "WEBP", quality=75, method=0)
    return shrunk.getvalue()
