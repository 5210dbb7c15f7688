"""What a model is asked to author, and what it has to work with."""

from dataclasses import dataclass
from typing import Protocol

from optics.keywords.declaration import Effect, Group, Keyword, ModelUse
from optics.keywords.registry import keywords
from optics.locate.finder import Finder
from optics.project.model import Project, Step
from optics.safety.action import Origin
from optics.safety.intent import Intent
from optics.safety.refusal import Refusal
from optics.screen import Node, Screen
from optics.secrets import Secrets
from optics.variables import Variables


class SessionView(Protocol):
    """The part of a Session that authoring uses."""

    @property
    def project(self) -> Project: ...

    @property
    def variables(self) -> Variables: ...

    @property
    def secrets(self) -> Secrets: ...

    @property
    def finder(self) -> Finder: ...


@dataclass(frozen=True)
class RecordedValue:
    """A value that a recorded step used. The model reuses it by writing `${name}`."""

    name: str
    cell: str  # What is written into the new step.
    field: str = ""  # The element that the value was typed into.
    shown: str = ""  # The value as the model sees it. Empty if it may be a secret.


@dataclass(frozen=True)
class AuthoringTask:
    objective: str
    intent: Intent | None = None  # What the gate checks the new steps against. By default, the objective alone.
    values: tuple[RecordedValue, ...] = ()
    elements: tuple[str, ...] = ()  # Cells to prefer when they find the chosen element.
    awaited: tuple[str, ...] = ()  # Texts that checks look for, which the model may not type.
    checks: bool = False  # Whether the model may write checks.
    launches: bool = False  # Whether it may open an address that the objective or a variable gives.
    origin: Origin = Origin.AUTHORING

    @property
    def meaning(self) -> Intent:
        return self.intent or Intent((), (self.objective,))

    @property
    def keywords(self) -> list[Keyword]:
        """The keywords that the model may use for this task."""
        return [known for known in keywords().values() if self._allows(known)]

    def _allows(self, keyword: Keyword) -> bool:
        if keyword.model_use < ModelUse.AUTHORING:
            return False
        if keyword.effect is Effect.LAUNCH:
            return self.launches
        return self.checks or keyword.group is not Group.CHECK


@dataclass
class ProposedStep:
    """One answer of the model, as the ordinary step that it stands for."""

    step: Step
    screen: Screen  # The screen just before the step.
    node: Node | None = None
    risk: Refusal | None = None  # If set, the step is taken only when a person agrees.
    invented: bool = False  # It types a text that neither the objective nor the test gave.
    changed_screen: bool = False
    pressed_by_key: tuple[Node, ...] = ()  # The controls that its Enter or Space would press.
