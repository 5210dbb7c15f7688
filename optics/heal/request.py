"""What healing is asked to do for one element of a step, what it works with, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, Literal, Protocol, TypeVar

from optics.keywords.call import Call
from optics.locate.query import Interaction, Lookup, Query
from optics.matching.fingerprint import Purpose
from optics.project.model import Step
from optics.results import Heal, StepResult, SuggestedStep, Usage
from optics.safety.action import Origin
from optics.screen import Node, Screen

T = TypeVar("T", covariant=True)
HealSource = Literal["memory", "text", "model"]
PicturePaths = tuple[str | None, str | None]  # The before and after pictures, relative to the output folder.

ORIGINS = {"memory": Origin.HEAL_BY_MEMORY, "text": Origin.HEAL_BY_TEXT, "model": Origin.HEAL_BY_MODEL}
PURPOSES = {
    Interaction.TYPE: Purpose.TYPE,
    Interaction.READ: Purpose.READ,
    Interaction.SCROLL: Purpose.SCROLL,
    Interaction.SELECT: Purpose.SELECT,
}


class RunningStep(Protocol):
    """What healing may ask of the step that it works for."""

    def note(self, text: str) -> None: ...

    def warn(self, text: str) -> None: ...

    def picture(self, outline: Node) -> bytes | None:
        """A PNG of the screen with the node outlined, unless screenshots are off."""

    def keep_pictures(self, before: bytes | None, after: bytes | None) -> PicturePaths: ...

    def run_on_nodes(self, call: Call, nodes: Mapping[str, Node]) -> None:
        """Run another keyword on exactly these nodes, with no healing and no record."""


@dataclass(frozen=True)
class HealRequest(Generic[T]):
    query: Query
    deliver: Callable[[Node], T]  # The step's own action, with its own arguments.
    step: Step
    call: Call
    record: StepResult  # Healing reads this and never changes it.
    running: RunningStep
    timeout: float | None = None
    text: str = ""  # What will be typed or chosen.
    may_heal: bool = True
    case: str = ""  # The test's name.
    earlier: Sequence[StepResult] = ()  # The steps just before, for a model.

    @property
    def purpose(self) -> Purpose:
        return PURPOSES.get(self.query.interaction, Purpose.PRESS)


@dataclass(frozen=True)
class ActionResult(Generic[T]):
    value: T  # What `deliver` returned.
    lookup: Lookup
    node: Node
    heal: Heal | None = None


@dataclass(frozen=True)
class HealCandidate:
    """A node of a whole screen that has passed the gate and is ready for the action."""

    by: HealSource
    node: Node
    screen: Screen
    evidence: list[str]
    way: list[SuggestedStep] = field(default_factory=list)  # The steps that were taken to reach it.
    is_original: bool = False  # True if the node is the step's own element, now within reach.
    usage: Usage = field(default_factory=Usage)
    is_sure: bool = False  # It has the same name or lasting identity, in the same row, section and dialog.
    is_in_place: bool = False  # The step's own path finds it, under another name.
    is_blind: bool = False  # Nothing speaks for it but its place.


@dataclass(frozen=True)
class SearchResult:
    """What one way of healing found. Without a candidate, the rest explains the step's failure."""

    candidate: HealCandidate | None = None
    blocked: Node | None = None  # The remembered element, found under a new locator but hidden or disabled.
    turned_down: Sequence[str] = ()
    notes: Sequence[str] = ()
