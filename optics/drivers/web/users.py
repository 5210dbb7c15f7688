"""What every browser driver with several users does alike."""

from pathlib import Path

from optics.drivers.network import DEFAULT_USER
from optics.drivers.protocol import Driver
from optics.project.settings import Engine

# The origin of the current page, and what that page's tab keeps for it. Null for a page that has no storage.
READ_TAB_STORAGE = """(() => {
  try {
    const items = { ...sessionStorage };
    delete items.__opticsNotes;
    return [location.origin, items];
  } catch { return null; }
})()"""


class BrowserUsers(Driver):
    def __init__(self, engine: Engine, project_root: Path) -> None:
        super().__init__(engine, project_root)
        self.user = DEFAULT_USER
        self._answers_of_others: dict[str, tuple[bool, str | None] | None] = {}

    def switch_user(self, name: str) -> None:
        self._answers_of_others[self.user] = self.dialog_answer
        self.dialog_answer = self._answers_of_others.pop(name, None)
        self.user = self.network.user = name

    def take_dialog_answer_of(self, user: str, kind: str, message: str) -> tuple[bool, str | None]:
        """Like `take_dialog_answer`, for a dialog that may have opened while another user is the current one."""
        if user == self.user:
            return self.take_dialog_answer(kind, message)
        accept, text = self._answers_of_others.pop(user, None) or (True, None)
        self._note_dialog(accept, f"{kind} dialog of the user {user}", message)
        return accept, text
