"""What a driver gathers for a trace or a video. None of it is masked yet, so none of it is in a file with a name.

Every time is by `time.time`.
"""

import json
import tempfile
import zlib
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from optics.screen import Node

FRAMES_A_SECOND = 10
_MOST_EVENTS = 2000


@dataclass(frozen=True)
class FrameCopy:
    """One frame's document, as `web/snapshot.js` gives it."""

    frame: str
    packed: bytes  # Compressed, since a long test holds hundreds.

    @classmethod
    def of(cls, frame: str, answer: str) -> "FrameCopy":
        return cls(frame, zlib.compress(answer.encode(errors="replace"), 1))

    def read(self) -> dict[str, Any]:
        document: dict[str, Any] = json.loads(zlib.decompress(self.packed))
        return document


@dataclass
class TabCopy:
    tab: str
    time: float
    frames: list[FrameCopy]  # The main frame is first.


@dataclass
class Exchange:
    """A request with its response. Headers have names in lower case, and only the bodies of forms and JSON are read."""

    method: str
    url: str
    kind: str  # Such as `document`, `fetch` or `image`.
    began: float
    ended: float | None = None
    tab: str | None = None
    request_headers: dict[str, str] = field(default_factory=dict)
    request_body: bytes = b""
    status: int = -1
    response_headers: dict[str, str] = field(default_factory=dict)
    response_body: bytes = b""
    failure: str | None = None


@dataclass(frozen=True)
class Asset:
    """A style sheet, an image or a font."""

    kind: str
    content_type: str
    body: bytes


@dataclass(frozen=True)
class ConsoleLine:
    time: float
    level: str
    text: str
    url: str = ""
    line: int = 0


@dataclass
class BrowserLog:
    """What the browser did during one test."""

    browser: str = ""
    exchanges: deque[Exchange] = field(default_factory=lambda: deque(maxlen=_MOST_EVENTS))
    console: deque[ConsoleLine] = field(default_factory=lambda: deque(maxlen=_MOST_EVENTS))
    assets: dict[str, Asset] = field(default_factory=dict)  # By address. A page may have loaded one in an earlier test.


class Film:
    """JPEG pictures of the current tab. They are in a file with no name, which is gone however the process ends."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - `close` closes it.
        self._frames: list[tuple[float, int, int]] = []  # The time, place and size of each.

    def __bool__(self) -> bool:
        return bool(self._frames)

    def add(self, time: float, picture: bytes) -> None:
        self._frames.append((time, self._file.tell(), len(picture)))
        self._file.write(picture)

    def pictures(self, last: int | None = None) -> Iterator[tuple[float, bytes]]:
        """Yield all the pictures, or the last few, each with its time. Nothing may be added after this."""
        for time, place, size in self._frames[-last:] if last else self._frames:
            self._file.seek(place)
            yield time, self._file.read(size)

    def close(self) -> None:
        self._file.close()


class Tracer:
    """This base class is for a driver that makes neither traces nor videos."""

    can_record = False

    def start(self, log: BrowserLog | None, film: Film | None) -> None:
        """Fill these in until `stop`."""

    def copy_tab(self, target: Node | None = None) -> TabCopy | None:
        """The current tab with the target marked, or None if there is no tab or it does not answer in time."""
        return None

    def stop(self, seconds: float) -> None:
        """`seconds` is the longest wait for what is still on its way."""
