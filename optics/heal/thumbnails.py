"""Pictures of elements as they were last found, so that a heal can be shown before and after.

They are kept in `.optics/local/portraits/`, out of git. Elements that were on the screen together share one picture.
Each element has a card: a small JSON file that names its picture and gives its box there.
"""

import contextlib
import hashlib
import json
from pathlib import Path

from optics.agent.screenshots import MaskedScreenshots, painted
from optics.errors import OpticsError
from optics.heal.records import ElementKey, KnownHeal, PageKey
from optics.screen import Box, Node, Screen
from optics.storage import STATE_FOLDER, local_folder, write_atomically

FORMAT = 1
FOLDER = f"{STATE_FOLDER}/local/portraits"
PicturePair = tuple[bytes | None, bytes | None]  # PNGs of a healed element, before and after.


class ElementThumbnails:
    def __init__(self, project_root: Path, screenshots: MaskedScreenshots) -> None:
        self._root = project_root
        self._screenshots = screenshots
        self._folder = project_root / FOLDER
        self._latest: tuple[Screen, str] | None = None
        self._already_asked: set[tuple[ElementKey, PageKey]] = set()

    def lacks(self, subject: ElementKey, place: PageKey) -> bool:
        """Whether there is no picture yet. True at most once per element and page, so a failed save is not retried."""
        if (subject, place) in self._already_asked:
            return False
        self._already_asked.add((subject, place))
        return not self._card(subject, place).exists()

    def take(self, subject: ElementKey, place: PageKey, node: Node) -> None:
        """Save a picture of the element. It is only an illustration, so a failure gives no warning."""
        with contextlib.suppress(OSError, OpticsError):
            local_folder(self._root)
            self._folder.mkdir(exist_ok=True)
            screen, picture = self._picture_showing(node)
            card = {"format": FORMAT, "picture": picture, "box": (screen.twin(node) or node).box, "width": screen.width}
            self._card(subject, place).write_text(json.dumps(card), encoding="utf-8")

    def recall(self, subject: ElementKey, place: PageKey) -> bytes | None:
        """A PNG with the element outlined, from this place or else from any other."""
        from_any_place = sorted(self._folder.glob(f"{Path(subject.file_name).stem}.*.json"))
        for path in (self._card(subject, place), *from_any_place):
            with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
                card = json.loads(path.read_bytes())
                picture = (self._folder / Path(card["picture"]).name).read_bytes()
                return painted(picture, card["width"], blanks=[], outline=Box(*card["box"]))
        return None

    def keep_heal(self, subject: ElementKey, heal: KnownHeal, pair: PicturePair) -> None:
        with contextlib.suppress(OSError):
            local_folder(self._root)
            for path, picture in zip(self._heal_files(subject, heal), pair, strict=True):
                if picture:
                    write_atomically(path, picture)

    def recall_heal(self, subject: ElementKey, heal: KnownHeal) -> PicturePair | None:
        before, after = self._heal_files(subject, heal)
        try:
            return before.read_bytes() if before.exists() else None, after.read_bytes()
        except OSError:
            return None

    def tidy(self) -> None:
        """Remove the pictures that newer ones have replaced."""
        if not self._latest:
            return
        with contextlib.suppress(OSError):
            cards = [path.read_text(encoding="utf-8", errors="replace") for path in self._folder.glob("*.json")]
            all_cards = "".join(cards)
            for picture in self._folder.glob("*.png"):
                if picture.name not in all_cards:
                    picture.unlink()

    def _picture_showing(self, node: Node) -> tuple[Screen, str]:
        """A screen that shows the node, and its picture's file name. Reuses the last picture if the node is unmoved."""
        if self._latest and _shows(self._latest[0], node):
            return self._latest
        picture, screen = self._screenshots.take_with_screen()
        name = f"{hashlib.sha256(picture).hexdigest()[:16]}.png"
        (self._folder / name).write_bytes(picture)
        self._latest = (screen, name)
        return self._latest

    def _card(self, subject: ElementKey, place: PageKey) -> Path:
        return self._folder / _file_name(subject, f"{place.page} {place.size}", "json")

    def _heal_files(self, subject: ElementKey, heal: KnownHeal) -> list[Path]:
        return heal_picture_files(self._root, subject, heal.place, heal.to, heal.now)


def heal_picture_files(project_root: Path, subject: ElementKey, place: PageKey, to: str, now: str) -> list[Path]:
    """Where a heal's pictures from before and after are kept."""
    which = f"{place.page} {place.size} {to} {now}"
    folder = project_root / FOLDER / "healed"
    return [folder / _file_name(subject, which, f"{when}.png") for when in ("before", "after")]


def _file_name(subject: ElementKey, which: str, suffix: str) -> str:
    digest = hashlib.sha256(which.encode(errors="replace")).hexdigest()[:8]
    return f"{Path(subject.file_name).stem}.{digest}.{suffix}"


def _shows(screen: Screen, node: Node) -> bool:
    twin = screen.twin(node)
    return twin is not None and twin.on_screen and (twin.box, twin.wording) == (node.box, node.wording)
