"""The description that the gate receives of an action that the user did not write."""

from dataclasses import dataclass, field
from enum import Enum, auto

from optics.keywords.declaration import Keyword
from optics.keywords.inputs import Inputs
from optics.locate.query import Interaction
from optics.screen import Node, Screen


class Origin(Enum):
    """Who chose the action, and for what."""

    # The user's own step, on an element that a heal has found in the place of the lost one.
    HEAL_BY_MEMORY = auto()
    HEAL_BY_TEXT = auto()
    HEAL_BY_MODEL = auto()
    # A model chose the whole step, both keyword and element.
    ON_THE_WAY = auto()  # Towards a lost element, such as opening a menu. A confirmed heal replays it.
    AUTHORING = auto()
    PLAIN_ENGLISH = auto()

    @property
    def is_heal(self) -> bool:
        return self in (Origin.HEAL_BY_MEMORY, Origin.HEAL_BY_TEXT, Origin.HEAL_BY_MODEL)

    @property
    def is_model(self) -> bool:
        return self not in (Origin.HEAL_BY_MEMORY, Origin.HEAL_BY_TEXT)


@dataclass(frozen=True)
class ElementUse:
    node: Node  # From a whole screen, so that what lies in it and around it can be seen.
    interaction: Interaction


@dataclass(frozen=True)
class TextToType:
    """What the gate needs to know of a text. It is not given the text itself."""

    is_secret: bool = False
    is_from_test: bool = True  # False when a model wrote it out.
    keys: tuple[str, ...] = ()  # The keys written in the text, such as Enter in `shoes<enter>`.
    names: str = ""  # What the test calls the value and its field.
    was_password: bool | None = None  # Whether the remembered field took a password. None if there is no memory.


@dataclass(frozen=True)
class ActionToCheck:
    origin: Origin
    keyword: Keyword
    screen: Screen
    elements: tuple[ElementUse, ...] = ()  # For typing with no element, the field that has the focus.
    text: TextToType | None = None
    inputs: Inputs = field(default_factory=Inputs)
