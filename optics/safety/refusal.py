"""Why an action that the user did not write will not be taken."""

from enum import Enum, auto

from optics.errors import Code, OpticsError


class RefusalKind(Enum):
    RISKY = auto()  # It deletes, pays, sends or signs out, and the step did not ask for that.
    OPPOSITE = auto()  # It does the opposite of the step.
    UNCHECKABLE = auto()  # Nothing tells what it would do, as with a press on a canvas.
    SECRET = auto()  # A secret would go into the wrong field, or a model's text into a password field.
    NOT_ALLOWED = auto()  # The keyword, or one of its values, is not for a model.
    OTHER_ELEMENT = auto()  # The element is not the one that the step means.
    UNUSABLE = auto()  # The element is missing, ambiguous or blocked, or the action failed.
    REJECTED = auto()  # The user has rejected this heal.
    HIDES_DEFECT = auto()  # It would get a test past a fault, for example by trying again.
    DIALOG = auto()  # It brought up a question that had to be dismissed.
    BAD_ANSWER = auto()  # The model's reply makes no sense at this point.


class Refusal(Exception):
    """A reason not to act. Checks return it, code that cannot go on raises it, and a model is told its text."""

    def __init__(self, kind: RefusalKind, reason: str) -> None:
        super().__init__(kind, reason)
        self.kind = kind
        self.reason = reason

    @property
    def can_be_confirmed(self) -> bool:
        """Whether a person who is watching may allow the action all the same."""
        return self.kind in (RefusalKind.RISKY, RefusalKind.OPPOSITE, RefusalKind.UNCHECKABLE)

    def __str__(self) -> str:
        if self.kind is RefusalKind.RISKY:
            return f"{self.reason}, which the step did not ask for"
        return self.reason


def refusal_from(error: OpticsError) -> Exception:
    """Turn an error caused by a model's answer into a Refusal. A dead driver's error is returned unchanged."""
    if error.code is Code.DRIVER_DIED:
        return error
    return Refusal(RefusalKind.UNUSABLE, error.message.rstrip("."))
