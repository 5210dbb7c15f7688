"""What a detector provides, and opening the enabled ones through their entry points."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Generic, NamedTuple, Protocol, TypeVar

from optics.errors import Code, OpticsError
from optics.plugins import load_plugin, not_installed
from optics.project.settings import Engine
from optics.screen import Box

if TYPE_CHECKING:
    from PIL.Image import Image

_NO_DESKTOP = (
    "cannot load OpenCV's desktop build, which needs libGL. "
    "Run: pip uninstall opencv-python && pip install --force-reinstall opencv-python-headless"
)


class Word(NamedTuple):
    text: str
    box: Box


class Detector(Protocol):
    def __init__(self, engine: Engine) -> None:
        """Quick, with no library imported. Raises OpticsError when a program is missing or a setting is wrong."""

    def prepare(self) -> None:
        """Import libraries and load models. Called once, when sight is first needed."""


class TextDetector(Detector, Protocol):
    """What an `optics.text_detectors` entry point names."""

    def read(self, picture: "Image") -> list[Word]:
        """Every word of an RGB picture, in any order."""


class ImageDetector(Detector, Protocol):
    """What an `optics.image_detectors` entry point names."""

    def find(self, template: "Image", picture: "Image") -> list[Box]:
        """Each place where an RGBA template shows in an RGB picture, in any order."""


D = TypeVar("D", bound=Detector)


class Detectors(Generic[D]):
    """The enabled detectors of one kind, in order. Each that cannot be used is left out with one warning."""

    def __init__(self, group: str, engines: Sequence[Engine], warn: Callable[[str], None]) -> None:
        self.problems: list[str] = []
        self._group, self._warn = group, warn
        self._opened: dict[str, D] = {}
        for engine in engines:
            try:
                detector = load_plugin(group, engine.name)(engine)
            except OpticsError as error:
                self._leave_out(error.message)
                continue
            # Two names for one detector would read every picture twice.
            if type(detector) not in map(type, self._opened.values()):
                self._opened[engine.name] = detector

    @cached_property
    def ready(self) -> dict[str, D]:
        """By name. Asking loads their libraries."""
        return {name: detector for name, detector in self._opened.items() if self._prepare(name, detector)}

    def _prepare(self, name: str, detector: D) -> bool:
        try:
            detector.prepare()
        except ImportError as error:
            damaged = not_installed(self._group, name, f"cannot be loaded ({error})").message
            self._leave_out(f"The detector '{name}' {_NO_DESKTOP}" if "libGL" in str(error) else damaged)
        except OpticsError as error:
            self._leave_out(error.message)
        else:
            return True
        return False

    def _leave_out(self, problem: str) -> None:
        self.problems.append(problem)
        self._warn(problem)


def bad_capability(engine: Engine, name: str, rule: str) -> OpticsError:
    place = f"{engine.source}: " if engine.source else ""
    return OpticsError(Code.BAD_PARAMETER, f"{place}The detector '{engine.name}' is off: its {name} should be {rule}.")
