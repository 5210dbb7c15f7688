"""Dismissing a browser's question that was brought up by an action which the user did not write."""

from collections.abc import Callable
from dataclasses import dataclass

# These ask nothing. WebDriver does not say which kind a dialog is, so under it every one counts as a question.
_STATEMENTS = ("alert", "beforeunload")


@dataclass
class DialogGuard:
    """It stays with the driver until the user's next action, since a dialog may open late."""

    reason_to_dismiss: Callable[[str, str], str | None]  # From a dialog's kind and text.
    dismissal: str | None = None  # Why the first dismissed dialog was dismissed.
    is_acting: bool = True  # False once its action has ended.

    def dismisses(self, kind: str, message: str) -> bool:
        if kind in _STATEMENTS:
            return False
        reason = self.reason_to_dismiss(kind, message)
        self.dismissal = self.dismissal or reason
        return reason is not None
