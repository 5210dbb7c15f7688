"""One action on one element, as the ladder sees it, and what a rung may propose for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar

from optics.keywords.binding import Call
from optics.locate.query import Interaction, Lookup, Query
from optics.matching.fingerprint import Purpose
from optics.project.model import Step
from optics.results import StepResult, SuggestedStep, Usage
from optics.screen import Node, Screen

T = TypeVar("T", covariant=True)
HealSource = Literal["memory", "text", "model"]
Pictures = tuple[str | None, str | None]  # Before and after, as paths from the output folder.

_PURPOSES = {
    Interaction.TYPE: Purpose.TYPE,
    Interaction.READ: Purpose.READ,
    Interaction.SCROLL: Purpose.SCROLL,
    Interaction.SELECT: Purpose.SELECT,
}


@dataclass(frozen=True)
class HealRequest(Generic[T]):
    query: Query
    deliver: Callable[[Lookup, Node], T]  # The step's own keyword, with its own arguments.
    step: Step
    call: Call
    record: StepResult
    picture: Callable[[Node], bytes | None]  # Of the screen, with the node outlined.
    keep_pictures: Callable[[bytes | None, bytes | None], Pictures]
    timeout: float | None = None
    text: str = ""  # What will be typed.
    may_heal: bool = True
    case: str = ""
    earlier: Sequence[StepResult] = ()

    @property
    def purpose(self) -> Purpose:
        return _PURPOSES.get(self.query.interaction, Purpose.PRESS)


@dataclass
class HealCandidate:
    """A node of a whole screen that has passed the guards and is ready for the action."""

    by: HealSource
    node: Node
    screen: Screen
    evidence: list[str]
    way: list[SuggestedStep] = field(default_factory=list)  # Steps that were taken to reach it.
    is_original: bool = False  # The step's own element, once the way to it was clear.
    usage: Usage = field(default_factory=Usage)
