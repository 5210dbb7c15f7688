"""Dismissing a confirm or prompt dialog that was opened by an action which the user did not write, such as a heal."""

from collections.abc import Callable
from dataclasses import dataclass

# Dialog kinds that the guard never dismisses. WebDriver does not report a dialog's kind, so under WebDriver the guard
# checks every dialog.
_STATEMENTS = ("alert", "beforeunload")


@dataclass
class DialogGuard:
    """Decides whether to dismiss the dialogs that one action opens.

    The driver keeps the guard until the user's next action, since a dialog may open late.
    """

    reason_to_dismiss: Callable[[str, str], str | None]  # Takes a dialog's kind and text. None means accept it.
    dismissal: str | None = None  # Why the first dismissed dialog was dismissed.
    is_acting: bool = True  # False once the guarded action has ended.

    def dismisses(self, kind: str, message: str) -> bool:
        if kind in _STATEMENTS:
            return False
        reason = self.reason_to_dismiss(kind, message)
        self.dismissal = self.dismissal or reason
        return reason is not None
