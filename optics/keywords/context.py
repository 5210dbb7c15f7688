"""What a keyword may use while it runs."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol, TypeVar

from optics.drivers.mocks import Mock
from optics.drivers.protocol import Download, Driver
from optics.locate.finder import Finder
from optics.locate.query import Inspection, Query
from optics.project.baselines import Variant
from optics.project.model import Project
from optics.screen import Box, Node, Screen
from optics.secrets import Secrets
from optics.variables import Variables

T = TypeVar("T")


class Baselines(Protocol):
    """The project's baselines. A `file` is a path from the project's folder, and a picture is a PNG."""

    @property
    def is_updating(self) -> bool: ...

    def file_for(self, name: str, variant: Variant) -> str: ...

    def read(self, file: str) -> bytes | None: ...

    def update(self, file: str, picture: bytes, tolerance: float) -> None:
        """Write the picture if it differs. Raises if this run has already taken another for the file."""

    def record(
        self, file: str, baseline: bytes | None = None, actual: bytes | None = None, difference: bytes | None = None
    ) -> None:
        """Record with the step what it compared, and keep these pictures for the report."""


class UserSwitch(Protocol):
    def switch(self, name: str) -> None: ...

    def save_session(self, name: str) -> None: ...

    def load_session(self, name: str) -> None: ...


class Context(Protocol):
    @property
    def project(self) -> Project: ...

    @property
    def variables(self) -> Variables: ...

    @property
    def secrets(self) -> Secrets: ...

    @property
    def driver(self) -> Driver: ...

    @property
    def finder(self) -> Finder: ...

    @property
    def baselines(self) -> Baselines: ...

    @property
    def users(self) -> UserSwitch: ...

    def mock(self, mock: Mock) -> None:
        """Let it answer requests until the test ends. Raises E0105 if one of them could still reach its server."""

    def act(self, query: Query, deliver: Callable[[Node], T], *, timeout: float | None = None, text: str = "") -> T:
        """Find the element and call `deliver` with it, healing if the keyword may. `text` will be typed or chosen."""

    def inspect(
        self, query: Query, until: Callable[[Inspection], object] | None = None, expected: Sequence[str] = ()
    ) -> Inspection:
        """`Finder.inspect` for an element that a check needs. It is remembered, and gets a proposal when it is lost.

        `expected` holds the texts that the check wants it to have.
        """

    def typing(self, text: str, field: Node | None) -> None:
        """Call this before typing. If `field` is a password field, the text is registered as a secret."""

    def matched(self, what: str) -> None:
        """Record with the step what it found."""

    def note(self, text: str) -> None: ...

    def warn(self, text: str) -> None:
        """Add a warning to the run. It is shown once, however many steps give the same text."""

    def run_module(self, name: str) -> None:
        """Run a module's steps. Raises the error of the first step that fails."""

    def try_module(self, name: str) -> bool:
        """Whether the module passes. Nothing in it heals, and its failure does not fail the test."""

    def inner_steps(self) -> AbstractContextManager[object]:
        """An object with a method for each keyword. The steps that it runs are recorded under this one."""

    def file(self, written: str) -> Path:
        """The existing file that a parameter names, relative to the project. Raises E0501 when there is none."""

    def address(self, written: str) -> str:
        """What to launch for a URL, a path under `base_url`, an app id, or an HTML file of the project."""

    def environment(self, name: str) -> str:
        """The value of an environment variable. Raises E0501 when it is not set."""

    def screenshot(self) -> bytes:
        """A PNG with secrets blanked."""

    def still_screenshot(self) -> tuple[bytes, Screen, list[Box]]:
        """A PNG to compare with another, with the screen that it shows and the boxes in which secrets were blanked."""

    def keep_download(self, download: Download) -> str:
        """Save the file, and return the path by which `file` finds it."""

    def save_capture(self, suffix: str, data: bytes) -> None:
        """Write a file into the output folder, unless `save_captures` is off."""
