"""The plug-in API for text and image detectors, and `Detectors`, which loads the enabled ones."""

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
        """Must be quick and import no library. Raises OpticsError when a program is missing or a setting is wrong."""

    def prepare(self) -> None:
        """Import libraries and load models. Called once, when a screenshot is first to be searched."""


class TextDetector(Detector, Protocol):
    """The class that an `optics.text_detectors` entry point refers to."""

    def read(self, picture: "Image") -> list[Word]:
        """Every word of an RGB picture, in any order."""


class ImageDetector(Detector, Protocol):
    """The class that an `optics.image_detectors` entry point refers to."""

    def find(self, template: "Image", picture: "Image") -> list[Box]:
        """Each place where an RGBA template shows in an RGB picture, in any order."""


D = TypeVar("D", bound=Detector)


class Detectors(Generic[D]):
    """The enabled detectors of one kind, in order. Each that cannot be used is left out with one warning."""

    def __init__(self, group: str, engines: Sequence[Engine], warn: Callable[[str], None]) -> None:
        self.problems: list[str] = []
        self._group = group
        self._warn = warn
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
        """The usable detectors by name. The first access loads their libraries."""
        return {name: detector for name, detector in self._opened.items() if self._prepare(name, detector)}

    def _prepare(self, name: str, detector: D) -> bool:
        try:
            detector.prepare()
        except ImportError as error:
            self._leave_out(self._import_problem(name, error))
        except OpticsError as error:
            self._leave_out(error.message)
        else:
            return True
        return False

    def _import_problem(self, name: str, error: ImportError) -> str:
        if "libGL" in str(error):
            return f"The detector '{name}' {_NO_DESKTOP}"
        return not_installed(self._group, name, f"cannot be loaded ({error})").message

    def _leave_out(self, problem: str) -> None:
        self.problems.append(problem)
        self._warn(problem)


def bad_capability(engine: Engine, name: str, rule: str) -> OpticsError:
    """The error for a detector's wrong setting. `rule` completes "should be", as in "a number from 0.5 to 1"."""
    place = f"{engine.source}: " if engine.source else ""
    return OpticsError(Code.BAD_PARAMETER, f"{place}The detector '{engine.name}' is off: its {name} should be {rule}.")
