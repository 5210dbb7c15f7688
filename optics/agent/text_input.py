"""What a model may type while it writes steps. The gate then decides whether the text suits its field."""

import re
from dataclasses import dataclass

from optics.agent.task import AuthoringTask, RecordedValue, SessionView
from optics.drivers.keys import split_keys
from optics.safety.action import TextToType
from optics.safety.refusal import Refusal, RefusalKind
from optics.secrets import MARK, MASK
from optics.variables import PLACEHOLDER, names_in
from optics.words import holds_words


@dataclass(frozen=True)
class CheckedText:
    cell: str  # What is written into the step.
    facts: TextToType
    invented: bool = False  # Neither the objective nor the test gave this text.


class TextInputPolicy:
    def __init__(self, session: SessionView, task: AuthoringTask) -> None:
        self._session = session
        self._task = task
        self._values = {value.name: value for value in task.values}

    def cell_for(self, written: str) -> str:
        """The model's text, with each offered `${name}` turned back into the recorded cell that it stands for."""
        if MASK in written or written.startswith(MARK):
            raise Refusal(RefusalKind.SECRET, "a secret is typed by naming its ${variable}")

        def recorded_cell(placeholder: re.Match[str]) -> str:
            is_escaped = placeholder[1]
            value = None if is_escaped else self._values.get(placeholder[2].strip())
            if value is None:
                return placeholder[0]
            may_be_written_secret = not value.shown and not names_in(value.cell)
            if may_be_written_secret and placeholder[0] != written:
                raise Refusal(RefusalKind.SECRET, f"{placeholder[0]} must be the whole text")
            return value.cell

        return PLACEHOLDER.sub(recorded_cell, written)

    def read(self, written: str) -> CheckedText:
        """Raises Refusal."""
        cell = self.cell_for(written)
        text = self._text_of(cell)
        recorded = self._recorded(cell, text)
        # A secret is typed as it is, even if it happens to hold `<tab>`.
        first, keys = (text, []) if text in self._session.secrets.values else split_keys(text)
        names = names_in(cell)
        facts = TextToType(
            is_secret=self._session.secrets.held_by(text),
            is_from_test=bool(recorded or names),
            keys=tuple(key for key, _ in keys),
            names=" ".join([*names, recorded.field if recorded else ""]),
        )
        if recorded:
            return CheckedText(recorded.cell, facts)
        if "\n" in text or any(text_after_key for _, text_after_key in keys):
            raise Refusal(RefusalKind.NOT_ALLOWED, "type into one field at a time")
        if self._recorded(first, first):
            return CheckedText(cell, facts)
        if any(holds_words(first, awaited) for awaited in self._task.awaited):
            raise Refusal(RefusalKind.HIDES_DEFECT, "a check looks for this text, so typing it would prove nothing")
        is_given = not first or holds_words(self._task.objective, first) or names_in(written)
        return CheckedText(cell, facts, invented=not is_given)

    def _text_of(self, cell: str) -> str:
        return next(iter(self._session.variables.expand(cell)), "")

    def _recorded(self, cell: str, text: str) -> RecordedValue | None:
        """The value of a recorded step that is this cell, or that gives this text."""
        for value in self._values.values():
            is_readable = all(name in self._session.variables for name in names_in(value.cell))
            if value.cell == cell or (is_readable and self._text_of(value.cell) == text):
                return value
        return None
