"""Turning down a browser's question that an action brings up which the user did not write."""

from collections.abc import Callable
from dataclasses import dataclass

# These ask nothing. WebDriver does not say which kind a dialog is, so under it every one counts as a question.
_STATEMENTS = ("alert", "beforeunload")


@dataclass
class DialogGuard:
    """It stays with the driver until the user's next action, since a dialog may open late."""

    objection_to: Callable[[str, str], str]  # From a dialog's kind and text. Empty when it may be accepted.
    objection: str = ""  # To the first dialog that was turned down.
    is_acting: bool = True  # False once its action has ended.

    def turns_down(self, kind: str, message: str) -> bool:
        objection = "" if kind in _STATEMENTS else self.objection_to(kind, message)
        self.objection = self.objection or objection
        return bool(objection)
