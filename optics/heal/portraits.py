"""Pictures of elements as they were last found, so that a heal can be shown before and after.

They are kept in `.optics/local/portraits/`, out of git. Elements that were on the screen together share one picture.
"""

import contextlib
import hashlib
import json
from pathlib import Path

from optics.agent.camera import Camera, painted
from optics.errors import OpticsError
from optics.heal.entries import Place, Subject
from optics.screen import Box, Node, Screen
from optics.storage import STATE_FOLDER, local_folder

FORMAT = 1
FOLDER = f"{STATE_FOLDER}/local/portraits"


class Portraits:
    def __init__(self, project_root: Path, camera: Camera) -> None:
        self._root, self._camera = project_root, camera
        self._folder = project_root / FOLDER
        self._latest: tuple[Screen, str] | None = None
        self._settled: set[tuple[Subject, Place]] = set()

    def lacks(self, subject: Subject, place: Place) -> bool:
        if (subject, place) in self._settled:
            return False
        self._settled.add((subject, place))
        return not self._card(subject, place).exists()

    def take(self, subject: Subject, place: Place, node: Node) -> None:
        """A portrait is only an illustration, so failing to keep one is not worth a word."""
        with contextlib.suppress(OSError, OpticsError):
            local_folder(self._root)
            self._folder.mkdir(exist_ok=True)
            screen, picture = self._latest if self._latest and _shows(self._latest[0], node) else self._shoot()
            card = {"format": FORMAT, "picture": picture, "box": (screen.twin(node) or node).box, "width": screen.width}
            self._card(subject, place).write_text(json.dumps(card), encoding="utf-8")

    def recall(self, subject: Subject, place: Place) -> bytes | None:
        """A PNG with the element outlined, from this place or else from any other."""
        for path in (self._card(subject, place), *sorted(self._folder.glob(f"{Path(subject.file_name).stem}.*.json"))):
            with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
                card = json.loads(path.read_bytes())
                return painted(
                    (self._folder / Path(card["picture"]).name).read_bytes(), card["width"], [], Box(*card["box"])
                )
        return None

    def tidy(self) -> None:
        """Remove the pictures that newer ones have replaced."""
        with contextlib.suppress(OSError):
            if self._latest:
                cards = "".join(
                    path.read_text(encoding="utf-8", errors="replace") for path in self._folder.glob("*.json")
                )
                for picture in self._folder.glob("*.png"):
                    if picture.name not in cards:
                        picture.unlink()

    def _shoot(self) -> tuple[Screen, str]:
        picture, screen = self._camera.take_with_screen()
        name = f"{hashlib.sha256(picture).hexdigest()[:16]}.png"
        (self._folder / name).write_bytes(picture)
        self._latest = (screen, name)
        return self._latest

    def _card(self, subject: Subject, place: Place) -> Path:
        where = hashlib.sha256(f"{place.page} {place.size}".encode(errors="replace")).hexdigest()[:8]
        return self._folder / f"{Path(subject.file_name).stem}.{where}.json"


def _shows(screen: Screen, node: Node) -> bool:
    twin = screen.twin(node)
    return twin is not None and twin.on_screen and (twin.box, twin.wording) == (node.box, node.wording)
