"""One thing that the person did, and the steps that do it again."""

import math
from dataclasses import dataclass, field
from enum import Enum, auto

from optics.project.model import Step
from optics.record.inputs import PersonInput
from optics.record.naming import NamedElement
from optics.screen import Node, Screen


class ActionKind(Enum):
    PRESS = auto()
    SPECIAL_PRESS = auto()  # Double, with the right button, at a point of a canvas, or for a download.
    TOGGLE = auto()
    DRAG = auto()
    ENTRY = auto()
    CHOICE = auto()
    KEY = auto()
    UPLOAD = auto()
    VISIT = auto()
    CHECK = auto()


@dataclass
class DialogAnswer:
    accepted: bool
    text: str | None = None
    secret_hint: str = ""  # The question, if it asks for a secret.


@dataclass(eq=False)
class PersonAction:
    kind: ActionKind
    input: PersonInput
    keyword: str
    element: NamedElement | None = None
    cells: list[str] = field(default_factory=list)  # Those after the element's.
    node: Node | None = None  # What the person touched, which may be another part than the one that is named.
    text: str = ""  # What was typed or chosen.
    is_secret: bool = False  # The text is saved as a variable.
    keys_after: str = ""  # Such as `<enter>`.
    way: list[Step] = field(default_factory=list)  # The hovers and scrolls that bring its element up.
    dialog_answer: DialogAnswer | None = None
    open_list: Node | None = None  # For a choice of several options that the app draws: their list.
    is_of_absence: bool = False  # For a check.
    opened_tab: int | None = None
    opens_chooser: bool = False
    module: str = ""  # The name of the module that ends with it.
    ended: float = 0

    # A click on plain text, say, is a step only if it turns out to have done something.
    is_doubtful: bool = False
    has_reaction: bool = False
    # The next input ends its time, and brings the screen that it has left.
    is_over: bool = False
    after: Screen | None = None
    glimpse: Screen | None = None  # The screen a moment after it, with any message that soon goes.
    focused_by: "PersonAction | None" = None  # For an entry: the press on its field, which needs no step.
    followed_at: float = math.inf
    is_learned: bool = False  # The memory has its element and its effect.
    held_before: bool = False  # For a check: it would have passed before the last action too.

    def __post_init__(self) -> None:
        self.ended = self.ended or self.input.facts.ended

    def reopen(self, further: PersonInput) -> None:
        """Make another input a part of this action."""
        self.is_over = False
        self.after = None
        self.followed_at = math.inf
        self.ended = further.facts.ended

    def become(self, kind: ActionKind, keyword: str) -> None:
        self.kind = kind
        self.keyword = keyword

    @property
    def is_reload(self) -> bool:
        return self.input.facts.how == "reload"

    @property
    def screen(self) -> Screen:
        return self.input.screen
