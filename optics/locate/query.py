"""What a step is looking for (`Query`), and the results of looking for it (`Lookup` and `Inspection`)."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from optics.locator import PLACE_KINDS, Kind, Locator, has_locator_prefix
from optics.screen import Box, Node, Screen
from optics.words import shorten


@dataclass(frozen=True)
class Target:
    """An element with all its locators. Each is a fallback for the one before."""

    locators: tuple[Locator, ...]
    name: str = ""  # Empty for a locator written straight into a step.
    fixed: bool = True  # False when a locator was made during the run, so it may mean another element next time.

    @property
    def locators_to_try(self) -> list[Locator]:
        """The locators in the order they are tried. An ambiguous selector is followed by its plain-text form."""
        to_try = []
        for locator in self.locators:
            to_try.append(locator)
            if locator.parts and locator.kind not in PLACE_KINDS and self._may_be_text(locator.last):
                to_try.append(locator.ending_in_text())
            if self._may_be_text(locator):
                to_try.append(locator.as_text())
            if unchained := locator.unchained():
                to_try.append(unchained)
        return to_try

    def _may_be_text(self, locator: Locator) -> bool:
        """Whether the locator was parsed as a selector, but may be meant as text."""
        if locator.parts:
            # Only a whole cell that was read from a page or a file, as in `${title}`, may be one text.
            return bool(self.name) and not self.fixed
        if locator.kind in (Kind.TEXT, Kind.OCR_TEXT, Kind.IMAGE):
            return False
        # `id: 42` is also how a page labels a number, and a value from a page or a file may begin with anything.
        has_prefix = has_locator_prefix(locator.written) and not locator.written.startswith("id:")
        # `row=5` was text before there were scopes.
        return not has_prefix or not self.fixed or locator.kind in PLACE_KINDS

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
        """Whether the node's centre is in the area."""
        if self == WHOLE_SCREEN:
            return True
        x_scale = screen.width / 100
        y_scale = screen.height / 100
        box = Box(self.x * x_scale, self.y * y_scale, self.width * x_scale, self.height * y_scale)
        return box.holds(node.box.centre)


WHOLE_SCREEN = Area()


@dataclass(frozen=True)
class Query:
    target: Target
    interaction: Interaction = Interaction.PRESS
    index: int = 0  # Which of several equal matches, counted from 0.
    area: Area = WHOLE_SCREEN
    # Whether a text before a field is read as that field. With None, only a label or a text that ends in a colon is.
    reads_beside: bool | None = None


class Obstacle(StrEnum):
    """Why an element cannot be used yet."""

    MISSING = "missing"
    HIDDEN = "hidden"
    OFF_SCREEN = "outside the screen"
    DISABLED = "disabled"
    COVERED = "covered"
    VEILED = "hidden behind"
    MOVING = "moving"
    READ_ONLY = "read-only"
    NOT_A_FIELD = "not a field"
    AMBIGUOUS = "ambiguous"


class PartialScope(NamedTuple):
    """A scope whose text is only a part of what it has found."""

    scope: Locator
    text: str

    def __str__(self) -> str:
        return f"'{self.scope}' is only a part of '{shorten(self.text)}'."


@dataclass
class Lookup:
    """The result of looking once for an action's element. It is ready when there is no obstacle."""

    obstacle: Obstacle | None = Obstacle.MISSING
    node: Node | None = None
    locator: Locator | None = None
    screen: Screen | None = None
    match_count: int = 0  # How many visible nodes fitted equally well.
    detail: str = ""  # More about the obstacle, such as what covers the element.
    doubts: list[str] = field(default_factory=list)  # Notes about the locators, for the error if the step fails.
    partial_scopes: list[PartialScope] = field(default_factory=list)

    @property
    def ready(self) -> Node | None:
        return self.node if self.obstacle is None else None

    @property
    def is_blocked(self) -> bool:
        """Whether the element is there but not usable. A heal may not replace a blocked element with another."""
        return self.obstacle not in (None, Obstacle.MISSING, Obstacle.NOT_A_FIELD)


@dataclass
class Inspection:
    """The result of looking once for a check's element, without touching anything."""

    nodes: list[Node] = field(default_factory=list)  # Every match of every locator, hidden ones too.
    present: list[Node] = field(default_factory=list)  # `nodes`, less the hidden ones that were found by their text.
    best: Node | None = None  # The match that the step most likely means.
    screen: Screen | None = None  # The reading that `best` is from.
    complete: bool = True  # False when a part of the screen could not be read.
    gap: str = ""  # Why it is not complete.
    doubts: list[str] = field(default_factory=list)  # Notes about the locators, for the step's record.
    every: list[Node] = field(default_factory=list)  # The visible matches of the first locator with any, in order.
    ambiguity: str = ""  # Which scope fits several places. There is then no `best`.
    is_undecided: bool = False  # Some of those places have the element, and others do not.
    partial_scopes: list[PartialScope] = field(default_factory=list)
    why_missing: str = ""  # Which part of a scoped locator found nothing.
    has_searched: bool = False  # False when each locator's scope was missing, so that absence is not proven.
