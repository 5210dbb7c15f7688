"""The pictures inside `report.html`, within a budget of bytes and of time."""

import base64
import hashlib
import io
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from optics.report.outline import every_case, every_step
from optics.results import RunResult, Status

_BUDGET_BYTES = 6_000_000
_SMALL_ENOUGH = 60_000
_LARGEST = (1280, 1600)
# Shrinking takes time, of which a run that is being stopped has little.
_MOST_SHRUNK, _MOST_SHRUNK_WHEN_STOPPED = 60, 4


@dataclass
class Picture:
    id: str
    address: str  # Its data, or else its file beside the report.
    embedded: bool
    shown: bool = False

    def source(self) -> str | None:
        """The data goes into the page once. Later uses point to the first by its id."""
        repeated, self.shown = self.shown and self.embedded, True
        return None if repeated else self.address


def file_in(folder: Path, name: str) -> Path | None:
    """`results.json` may have come from elsewhere, and must not reach outside its folder."""
    path = (folder / name).resolve()
    return path if path.is_relative_to(folder.resolve()) and path.is_file() else None


def picture_names(result: RunResult) -> list[str]:
    """Those that explain most come first: failures, then heals, then steps that passed."""
    steps = list(every_step(result))
    names = [case.screenshot for case in every_case(result)] + [step.screenshot for step in steps if step.error]
    names += [name for step in steps if step.heal for name in (step.heal.before, step.heal.after)]
    return list(filter(None, dict.fromkeys([*names, *(step.screenshot for step in steps)])))


def gather_pictures(result: RunResult, folder: Path) -> dict[str, Picture]:
    budget = _PictureBudget(_MOST_SHRUNK_WHEN_STOPPED if result.status is Status.INTERRUPTED else _MOST_SHRUNK)
    by_content: dict[str, Picture] = {}
    pictures = {}
    for name in picture_names(result):
        try:
            data = path.read_bytes() if (path := file_in(folder, name)) else b""
            key = f"p{hashlib.sha256(data).hexdigest()[:12]}"
            if data and key not in by_content:
                address = budget.embed(data)
                by_content[key] = Picture(key, address or quote(name), embedded=bool(address))
        except OSError:
            continue
        if data:
            pictures[name] = by_content[key]
    return pictures


@dataclass
class _PictureBudget:
    shrinks: int
    room: int = _BUDGET_BYTES

    def embed(self, data: bytes) -> str | None:
        kind = "png"
        if len(data) > _SMALL_ENOUGH:
            if not self.shrinks or self.room < _SMALL_ENOUGH:
                return None
            self.shrinks -= 1
            kind, data = "webp", _shrunk(data)
        address = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
        if len(address) > self.room:
            return None
        self.room -= len(address)
        return address


def _shrunk(data: bytes) -> bytes:
    from PIL import Image

    image = Image.open(io.BytesIO(data)).convert("RGB")
    image.thumbnail(_LARGEST, Image.Resampling.BILINEAR)
    shrunk = io.BytesIO()
    image.save(shrunk, "WEBP", quality=75, method=0)
    return shrunk.getvalue()
