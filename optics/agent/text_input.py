"""What a model may type, and where."""

import re
from dataclasses import dataclass

from optics import lexicon
from optics.agent.answers import Refusal
from optics.agent.task import AuthoringTask, RecordedValue, SessionView
from optics.drivers.keys import split_keys
from optics.safety.guards import Intent
from optics.screen import Node
from optics.secrets import MARK, MASK, is_secret_name
from optics.variables import PLACEHOLDER, names_in
from optics.words import holds_words, words_of


@dataclass(frozen=True)
class CheckedText:
    cell: str
    keys: tuple[str, ...] = ()
    invented: bool = False


class TextInputPolicy:
    def __init__(self, session: SessionView, task: AuthoringTask) -> None:
        self._session, self._task = session, task
        self._values = {value.name: value for value in task.values}

    def cell_for(self, written: str) -> str:
        """The model's text with each offered name turned back into the cell that it stands for."""
        if MASK in written or written.startswith(MARK):
            raise Refusal("a secret is typed by naming its ${variable}")

        def recorded(found: re.Match[str]) -> str:
            value = None if found[1] else self._values.get(found[2].strip())
            if value and not value.shown and not names_in(value.cell) and found[0] != written:
                raise Refusal(f"{found[0]} must be the whole text")
            return value.cell if value else found[0]

        return PLACEHOLDER.sub(recorded, written)

    def into(self, field: Node, written: str) -> CheckedText:
        """Raises Refusal."""
        cell = self.cell_for(written)
        text = self._text_of(cell)
        recorded = self._recorded(cell, text)
        is_secret = self._session.secrets.held_by(text)
        first, keys = (text, []) if text in self._session.secrets.values else split_keys(text)
        if field.password and not (recorded or names_in(cell)):
            raise Refusal("a password is typed by naming its ${variable}")
        if is_secret and not field.password and not _is_home(field, recorded, cell):
            raise Refusal(f"{field} is not where this secret belongs")
        pressed = tuple(key for key, _ in keys)
        if recorded:
            return CheckedText(recorded.cell, pressed)
        if "\n" in text or any(after for _, after in keys):
            raise Refusal("type into one field at a time")
        given = holds_words(self._task.objective, first) or not first
        if any(holds_words(first, awaited) for awaited in self._task.awaited) and not self._recorded(first, first):
            raise Refusal("a check looks for this text, so typing it would prove nothing")
        return CheckedText(cell, pressed, invented=not (given or names_in(written) or self._recorded(first, first)))

    def _text_of(self, cell: str) -> str:
        return next(iter(self._session.variables.expand(cell)), "")

    def _recorded(self, cell: str, text: str) -> RecordedValue | None:
        for value in self._values.values():
            known = all(name in self._session.variables for name in names_in(value.cell))
            if value.cell == cell or (known and self._text_of(value.cell) == text):
                return value
        return None


def _is_home(field: Node, recorded: RecordedValue | None, cell: str) -> bool:
    """A token or a marked address goes into a plain field, but only into one that is called what it is."""
    called = " ".join([field.wording, field.label, *(field.attributes.get(mark, "") for mark in ("name", "id"))])
    ours = " ".join([*names_in(cell), recorded.field if recorded else ""])
    if any("passw" in word or word == "pwd" for word in words_of(ours)):
        return Intent((called,)).is_about_password
    shared = (set(words_of(called)) & set(words_of(ours))) - lexicon.GENERIC_FIELD_WORDS
    return bool(shared) or is_secret_name(called)
