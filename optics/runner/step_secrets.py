"""Which of a step's cells and values to mask in its record, because they may be typed as passwords."""

from optics.heal.store import MemoryStore
from optics.keywords.binding import shown_cells
from optics.keywords.call import Call
from optics.keywords.typed_text import TypedVariables, calls_of, typed_texts_of
from optics.keywords.written_secrets import keep_loop_values, keep_password, keep_written_secrets, loop_values
from optics.project.model import Project, Step
from optics.runner.plain_fields import PlainFields
from optics.runner.step_values import StepValues
from optics.runner.value_doubts import ValueDoubts
from optics.screen import Node
from optics.secrets import is_secret_name
from optics.variables import Variables


class StepSecrets:
    def __init__(self, project: Project, variables: Variables, memory: MemoryStore) -> None:
        self._variables = variables
        self._typed_variables = TypedVariables(project, variables)
        self._plain_fields = PlainFields(memory, variables)
        self.values = StepValues(variables, ValueDoubts(variables, self._typed_variables, self._plain_fields))
        # For each variable typed since its loop began: True if it was never typed into a possible password field.
        self._only_in_the_open: dict[str, bool] = {}

    def shown_before(self, step: Step) -> list[str]:
        hidden = [name for call in calls_of([step]) for name in self._maybe_passwords(call)]
        return shown_cells(step, hidden_variables=hidden)

    def is_harmless(self, call: Call, test: str, found: Node | None = None) -> bool:
        """Whether a text that the step has not typed may be shown, as its field is known to be no password."""
        entries = list(typed_texts_of([call]))
        return bool(entries) and all(self._plain_fields.takes(entry, found=found, test=test) for entry in entries)

    def typed(self, cell: str, *, in_the_open: bool) -> None:
        if in_the_open:
            self.values.typed_in_the_open(cell)
        for name in self._variables.used_by(cell):
            self._only_in_the_open[name] = in_the_open and self._only_in_the_open.get(name, True)

    def begin_loop(self, call: Call) -> None:
        for name in call.assignments():
            self._only_in_the_open.pop(name, None)

    def end_loop(self, step: Step, call: Call) -> list[str]:
        """The loop's cells for reports. A possible password stays masked unless it goes only into plain fields."""
        unproven = {name for name in self._maybe_passwords(call) if not self._goes_into_plain_fields(name, call)}
        return shown_cells(step, hidden_variables=unproven.union(self._with_secret_values(call)))

    def _goes_into_plain_fields(self, name: str, loop: Call) -> bool:
        """If the loop ended before it typed the variable, the memory tells."""
        if name in self._only_in_the_open:
            return self._only_in_the_open[name]
        return all(map(self._plain_fields.takes, self._typed_variables.entries(name, loop)))

    def not_done(self, step: Step) -> None:
        """Register a failed or skipped step's secrets, since other steps, instructions and objectives may hold them."""
        for call in calls_of([step]):
            keep_written_secrets(call, self._variables)
            # If one iteration's value was a secret, so are the values of the iterations that never ran.
            keep_loop_values(call, self._with_secret_values(call), self._variables)
            for entry in typed_texts_of([call]):
                if is_secret_name(entry.element):
                    keep_password(entry, self._variables)

    def _with_secret_values(self, loop: Call) -> list[str]:
        names = (name for name in loop.assignments() if not self._only_in_the_open.get(name))
        known = self._variables.secrets.values
        return [name for name in names if not known.isdisjoint(loop_values(loop, name, self._variables))]

    def _maybe_passwords(self, call: Call) -> set[str]:
        return {name for name in call.assignments() if self._may_be_password(name, call)}

    def _may_be_password(self, name: str, setter: Call) -> bool:
        """A loop's value counts if any step types it, since the loop's record can be unmasked when it ends.

        A formula's record is final before anything is typed, so its value counts only if the field's name is secret.
        """
        entries = self._typed_variables.entries(name, setter)
        if setter.is_loop:
            return bool(entries)
        return any(is_secret_name(entry.element) for entry in entries)
