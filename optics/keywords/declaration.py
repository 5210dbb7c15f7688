"""What a keyword declares about itself. Code outside this package tests these declarations, never its name."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, Flag, IntEnum, StrEnum, auto
from typing import Any

from optics.keywords.parameters import ELEMENT, ELEMENTS, CellType
from optics.locate.query import Interaction
from optics.words import slug

# A keyword function's `area: Area` parameter appears to users as these four parameters.
AREA_DEFAULTS = {"aoi_x": "0", "aoi_y": "0", "aoi_width": "100", "aoi_height": "100"}


class Group(StrEnum):
    """The heading under which a keyword is listed. Only an action may heal."""

    ACTION = "action"
    CHECK = "check"
    APP = "app"
    FLOW = "flow"
    DATA = "data"


class Effect(Enum):
    """What a keyword does to the app. The safety gate chooses its rules by this."""

    NONE = auto()  # It works on variables and files, and never touches the app.
    WAIT = auto()
    READ = auto()  # It only looks.
    SCROLL = auto()
    HOVER = auto()
    SWIPE = auto()
    PRESS = auto()
    DRAG = auto()
    PRESS_KEY = auto()
    ENTER_DATA = auto()  # It types, ticks, chooses or uploads.
    CLEAR_DATA = auto()
    GO_BACK = auto()
    SWITCH_TAB = auto()
    ANSWER_DIALOG = auto()  # It sets the answer for a dialog that a later step opens.
    LAUNCH = auto()  # It opens the app under test. `isolation: test` repeats such a step for each test.
    MANAGE_APP = auto()  # It closes the app, opens another, or changes its user or what answers its requests.
    RUN_MODULES = auto()
    CALL_API = auto()
    ANYTHING = auto()  # Such as a script. Nothing can tell beforehand what it will do.


class ModelUse(IntEnum):
    """Where a model may use a keyword. Each level also allows the uses of the level before it."""

    NEVER = auto()
    AUTHORING = auto()  # In the steps that it writes for a test or for a plain-English sentence.
    HEALING = auto()  # Also in the steps that a heal takes to reach an element, such as opening a menu.


class Trait(Flag):
    """The ways in which a few keywords differ from the rest of their kind."""

    NONE = 0
    OPTIONAL = auto()  # An action that passes when its element never appears.
    NEVER_FAILS = auto()  # A check that only gives an answer.
    CHECKS_ABSENCE = auto()  # A check that passes when it finds nothing.
    CHECKS_ADDRESS = auto()
    RETURNS_PICTURE = auto()  # As base64, which is of no use to print.
    RETURNS_MASKED = auto()  # Its result has no secret left in it.
    # It makes its element do something else than a plain press does, so its effects are remembered apart.
    OWN_EFFECTS = auto()
    NEEDS_NO_APP = auto()  # It prepares for a launch, so a pending one waits for a later step.
    LASTS_FOR_TEST = auto()  # What it sets up ends with its test or hook.
    SHOWS_THE_SAME = auto()  # A sound app looks after it as it did before, so no check can tell that it took place.


# The effects that need an element to act on.
ELEMENT_EFFECTS = (Effect.PRESS, Effect.DRAG, Effect.ENTER_DATA, Effect.CLEAR_DATA)


class Restraint(Enum):
    """What the function that a keyword hands to `context.act` returns if it gave the app no input."""

    NOTHING_TO_DO = auto()


@dataclass(frozen=True)
class Parameter:
    name: str
    type: CellType
    default: str | None = None  # As a user would write it. None when it is required.
    repeats: bool = False  # Takes all the remaining cells.
    interaction: Interaction = Interaction.INSPECT  # For an element, what the keyword does with it.
    is_keyword_only: bool = False  # In the Python API, where it follows `store_as`. A step may still give it by place.

    @property
    def is_element(self) -> bool:
        return self.type in (ELEMENT, ELEMENTS)

    @property
    def picks_a_match(self) -> bool:
        """Whether it chooses among the matches of the first element's locator, as `index` and the area do."""
        return self.name == "index" or self.name in AREA_DEFAULTS

    @property
    def is_label(self) -> bool:
        """Whether it is only recorded with the step."""
        return self.name == "event_name"

    @property
    def is_for_models(self) -> bool:
        return self.type.for_models and not self.picks_a_match and not self.is_label

    def __str__(self) -> str:
        if self.repeats:
            return f"{self.name}..."
        if self.default is None:
            return self.name
        return f"{self.name}={self.default}"


@dataclass(frozen=True)
class Keyword:
    function: Callable[..., Any]
    name: str
    group: Group
    effect: Effect
    parameters: tuple[Parameter, ...]
    aliases: Mapping[str, str]  # Other names of parameters.
    heals: bool
    model_use: ModelUse
    traits: Trait

    @property
    def slug(self) -> str:
        return slug(self.name)

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def summary(self) -> str:
        return self.description.partition("\n")[0]

    @property
    def elements(self) -> list[Parameter]:
        return [parameter for parameter in self.parameters if parameter.is_element]

    @property
    def is_passive(self) -> bool:
        """Whether it only looks around, or may pass without having done anything."""
        return self.effect in (Effect.SCROLL, Effect.HOVER, Effect.ANSWER_DIALOG) or Trait.OPTIONAL in self.traits

    @property
    def gives_input(self) -> bool:
        """Whether the app may do something in answer to it."""
        looks_only = (Effect.NONE, Effect.WAIT, Effect.READ, Effect.ANSWER_DIALOG, Effect.RUN_MODULES, Effect.CALL_API)
        return self.effect not in looks_only

    @property
    def needs_app(self) -> bool:
        """Whether a pending launch has to run before it."""
        return self.group is not Group.FLOW and Trait.NEEDS_NO_APP not in self.traits

    def takes(self, cell_type: CellType) -> bool:
        return any(parameter.type is cell_type for parameter in self.parameters)
