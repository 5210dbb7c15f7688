"""What a step is looking for, and what a look at the screen gave."""

from dataclasses import dataclass, field
from enum import StrEnum

from optics.locator import Kind, Locator, has_locator_prefix
from optics.screen import Box, Node, Screen


@dataclass(frozen=True)
class Target:
    """An element with all its fallback values."""

    locators: tuple[Locator, ...]
    name: str = ""  # Empty for a locator written straight into a step.
    fixed: bool = True  # False when a value came from the run, so that it may mean another element next time.

    @property
    def readings(self) -> list[Locator]:
        """The values in the order in which they are tried. One that only looks like a selector is also text."""
        readings = []
        for locator in self.locators:
            readings.append(locator)
            # `id: 42` is also how a page labels a number, and a value from a page or a file may begin with anything.
            has_prefix = has_locator_prefix(locator.written) and not locator.written.startswith("id:")
            if locator.kind not in (Kind.TEXT, Kind.OCR_TEXT, Kind.IMAGE) and not (has_prefix and self.fixed):
                readings.append(locator.as_text())
        return readings

    def __str__(self) -> str:
        return self.name or self.locators[0].written


class Interaction(StrEnum):
    """What the element is wanted for, which decides between nodes that share a text."""

    PRESS = "press"
    TOGGLE = "toggle"
    TYPE = "type"
    SELECT = "select"
    HOVER = "hover"
    UPLOAD = "upload"
    READ = "read"
    SCROLL = "scroll"
    INSPECT = "inspect"


@dataclass(frozen=True)
class Area:
    """A part of the screen, in percent."""

    x: float = 0
    y: float = 0
    width: float = 100
    height: float = 100

    def holds(self, node: Node, screen: Screen) -> bool:
        if self == WHOLE_SCREEN:
            return True
        across, down = screen.width / 100, screen.height / 100
        return Box(self.x * across, self.y * down, self.width * across, self.height * down).holds(node.box.centre)


WHOLE_SCREEN = Area()


@dataclass(frozen=True)
class Query:
    target: Target
    interaction: Interaction = Interaction.PRESS
    index: int = 0
    area: Area = WHOLE_SCREEN


class Obstacle(StrEnum):
    MISSING = "missing"
    HIDDEN = "hidden"
    OFF_SCREEN = "outside the screen"
    DISABLED = "disabled"
    COVERED = "covered"
    VEILED = "hidden behind"
    MOVING = "moving"
    READ_ONLY = "read-only"
    NOT_A_FIELD = "not a field"


@dataclass
class Lookup:
    obstacle: Obstacle | None = Obstacle.MISSING
    node: Node | None = None
    locator: Locator | None = None
    screen: Screen | None = None
    equals: int = 0  # How many visible nodes fitted equally well.
    detail: str = ""
    doubts: list[str] = field(default_factory=list)  # What a failure should say of the values.

    @property
    def ready(self) -> Node | None:
        return self.node if self.obstacle is None else None

    @property
    def is_blocked(self) -> bool:
        """The element is still there, so no other may take its place."""
        return self.obstacle not in (None, Obstacle.MISSING, Obstacle.NOT_A_FIELD)


@dataclass
class Inspection:
    """What a check saw, without touching anything."""

    nodes: list[Node] = field(default_factory=list)  # Every match of every value, hidden ones too.
    present: list[Node] = field(default_factory=list)  # Without the texts that are not rendered.
    best: Node | None = None  # The one that the step most plainly means.
    complete: bool = True
    gap: str = ""  # Why it is not complete.
    doubts: list[str] = field(default_factory=list)  # What the step's record should say of the values.
