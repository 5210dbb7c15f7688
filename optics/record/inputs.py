"""What the page's script tells of a person's input, with the screen from just before it."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from optics.drivers.web.tree import handle_of
from optics.screen import Node, Screen

Gesture = Literal["press", "second", "right", "modified", "drag", "key"]


class InputFacts(BaseModel):
    """Each `kind` has only some of these. An element is its id, followed by those of its ancestors."""

    kind: str
    began: float = 0  # By `time.time`.
    ended: float = 0
    screen: str = ""  # The name under which the screen was sent.
    target: list[str] = []
    labelled: list[str] = []  # The field of the label that the target is in.
    hovers: list[list[str]] = []  # What had to be hovered over to show the target, the outermost first.
    scrolled: str = ""  # The direction of the scroll that drew the target.

    gesture: Gesture = "press"  # "second" is the second press of a double one.
    has_modifier: bool = False
    offset: tuple[float, float] = (0, 0)  # From the target's centre.
    drop: tuple[float, float] = (0, 0)  # How far it was dragged.
    text: str = ""
    is_password: bool = False
    key: str = ""
    options: list[str] = []
    takes_several: bool = False

    type: str = ""  # Of a dialog.
    question: str = ""
    accepted: bool = False
    name: str = ""  # Of a file, or of the bar's command.
    count: int = 1
    content: str = ""  # A file's, in base64.
    url: str = ""
    how: str = ""  # How a page was reached: navigate, hash, back, forward or reload.
    has_referrer: bool = False


@dataclass(frozen=True)
class PersonInput:
    facts: InputFacts
    tab: int
    screen: Screen = field(default_factory=Screen)

    @property
    def target(self) -> Node | None:
        return self.node(self.facts.target)

    def node(self, ids: list[str]) -> Node | None:
        """The element, or else its nearest ancestor that the screen has."""
        nodes = {handle_of(node).id: node for node in self.screen.nodes}
        return next((nodes[each] for each in ids if each in nodes), None)
