"""Storing steps without their secrets. A secret stays in the user's files, and the stored step points to its cell."""

import contextlib
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from optics.errors import OpticsError
from optics.heal.records import ElementKey
from optics.heal.store import MemoryStore
from optics.keywords.binding import shown_cells
from optics.keywords.call import Call
from optics.keywords.parameters import ELEMENT, VARIABLE
from optics.keywords.targets import read_target
from optics.keywords.typed_text import TypedText, TypedVariables, calls_of, typed_texts_of
from optics.keywords.written_secrets import keep_loop_values, keep_password, keep_written_secrets
from optics.locate.query import Query, Target
from optics.project.entries import unescape
from optics.project.model import Project, Step
from optics.safety.intent import Intent
from optics.secrets import MARK, MASK, Secrets, is_secret_name
from optics.variables import Variables
from optics.versions.expanded_test import ExpandedTest, ObjectiveSteps, all_steps, call_of, step_key, unescaped
from optics.versions.format import CellReference, StoredRow, StoredStep, StoredTest
from optics.words import slug

LOST = MARK + MASK  # Stands for a cell that no file holds any more.
_FIELD_ROLES = ("textbox", "searchbox", "combobox", "spinbutton")


class SecretRefs:
    def __init__(self, project: Project, secrets: Secrets | None = None, *, trusting: bool = False) -> None:
        """Collect the project's secrets. Typed text may be a password until a run has typed it into a plain field.

        With `trusting`, text that goes into a named element counts as plain, unless that element's name or its
        memory shows a password field.
        """
        self.project = project
        known_secrets = list(project.secrets)
        if secrets:
            known_secrets += secrets.values
        self.secrets = Secrets(known_secrets)
        self.typed_in_the_open: set[str] = set()  # Cells that are known not to be passwords.
        self._trusting = trusting
        self._variables = Variables(project.elements, self.secrets)
        self._memory = MemoryStore(project.root, lambda _: None)
        self._typed_variables = TypedVariables(project, self._variables)
        self._entries_by_call: dict[tuple[str, ...], list[TypedText]] = {}
        for module in project.modules.values():
            steps = map(unescaped, module.steps)
            self._collect_secrets(list(calls_of(steps)))

    def store(self, test: ExpandedTest) -> StoredTest:
        """Return the test in its stored form, with a reference in place of each cell that may hold a secret."""
        return tuple(self._store_objective(objective) for objective in test)

    def _store_objective(self, objective: ObjectiveSteps) -> StoredRow:
        text = self.secrets.mask(objective.objective)
        steps = tuple(self.store_step(step, objective.module) for step in objective.steps)
        return StoredRow(objective.module, text, steps)

    def store_step(self, written: Step, module: str) -> StoredStep:
        step = unescaped(written)
        cells: list[str | CellReference] = list(step.cells)
        for position in self._secret_positions(step):
            cells[position] = self._reference_to(step.cells[position], module)
        return StoredStep(step.keyword, tuple(cells), self.secrets.mask(step.instruction))

    def restore(self, stored: StoredTest) -> ExpandedTest:
        """Return the test with each reference replaced by its cell, or by LOST if that is gone."""
        return tuple(ObjectiveSteps(row.module, row.objective, tuple(self._restored_steps(row))) for row in stored)

    def trust(self, stored: StoredTest) -> None:
        """Record that the cells which this stored test holds as plain text are not passwords."""
        for objective in stored:
            for step in objective.steps:
                self.typed_in_the_open.update(cell for cell in step.cells if isinstance(cell, str))

    def hidden_values(self, file: str, *, with_all_steps: bool) -> set[str]:
        """The cells and elements' values in a file that hold a secret, or may.

        `with_all_steps` is for a file that may be given steps of another.
        """
        values: set[str] = set()
        for module in self.project.modules.values():
            for step in map(unescaped, module.steps):
                if with_all_steps or (step.source and step.source.file == file):
                    values.update(step.cells[position] for position in self._secret_positions(step))
        for name, elements in self.project.elements.items():
            in_file = [value for value in elements if value.source and value.source.file == file]
            if in_file and not all(map(self._is_plain, self._typed_variables.entries_in(None, name))):
                values.update(unescape(value.text) if value.escapes else value.text for value in in_file)
        return values

    def _restored_cell(self, cell: str | CellReference) -> str:
        if isinstance(cell, str):
            return cell
        return self.cells.get(cell, LOST)

    def _restored_steps(self, objective: StoredRow) -> Iterator[Step]:
        """Yield the objective's steps. An equal step in the project is reused, to keep its line number and spelling."""
        module = self.project.modules.get(objective.module)
        unused_steps = list(module.steps) if module else []
        for stored in objective.steps:
            cells = tuple(map(self._restored_cell, stored.cells))
            step = Step(stored.keyword, cells, instruction=stored.instruction)
            if own_step := self._equal_step(step, unused_steps):
                unused_steps.remove(own_step)
                yield own_step
            else:
                yield step

    def _equal_step(self, restored: Step, own_steps: list[Step]) -> Step | None:
        for step in own_steps:
            if self.secrets.mask(step.instruction) == restored.instruction and step_key(step) == step_key(restored):
                return step
        return None

    def _secret_positions(self, step: Step) -> list[int]:
        """Return the positions of the cells that hold a secret, or may."""
        call = call_of(step)
        with_secrets_masked = shown_cells(step, typed_in_the_open=True)
        if call:
            with_doubts_masked = shown_cells(
                step, typed_in_the_open=self._types_no_password(call), hidden_variables=self._password_variables(call)
            )
        else:
            with_doubts_masked = shown_cells(step, typed_in_the_open=False)

        positions = []
        for position, cell in enumerate(step.cells):
            is_secret = with_secrets_masked[position] != cell or self.secrets.held_by(cell)
            may_be_secret = with_doubts_masked[position] != cell and cell not in self.typed_in_the_open
            if is_secret or may_be_secret:
                positions.append(position)
        return positions

    def _types_no_password(self, call: Call) -> bool:
        entries = self._entries_by_call.get(_call_key(call)) or typed_texts_of([call])
        return all(map(self._is_plain, entries))

    def _password_variables(self, call: Call) -> list[str]:
        """Return the variables that the step sets and that may later be typed as a password."""
        entries = {name: self._typed_variables.entries(name, call) for name in call.assignments()}
        return [name for name in entries if not all(map(self._is_plain, entries[name]))]

    def _is_plain(self, entry: TypedText) -> bool:
        """Whether the typed text is treated as ordinary text, rather than as a possible password."""
        into_password = self.goes_into_password(entry)
        if entry.at_focus:
            return self._trusting and into_password is False
        if into_password is None:
            return self._trusting
        return not into_password

    def goes_into_password(self, entry: TypedText) -> bool | None:
        """Whether the text goes into a password field. None when nothing is known of the field."""
        if not entry.element:
            return None
        if is_secret_name(entry.element):
            return True
        with contextlib.suppress(OpticsError):
            target = read_target(entry.element, self._variables)
            remembered = self._remembered_as_password(target, at_focus=entry.at_focus)
            if remembered is not None:
                return remembered
            if Intent.of(target).is_about_password:
                return True
        return None

    def _remembered_as_password(self, target: Target, *, at_focus: bool) -> bool | None:
        """Whether healing's memory shows a password field. None when it does not tell."""
        record = self._memory.stored(ElementKey.of(Query(target)))
        fingerprints = [snapshot.fingerprint for snapshot in record.looks]
        if not fingerprints:
            return None
        if any(fingerprint.password for fingerprint in fingerprints):
            return True
        # A press on a button or a caption may have put the focus anywhere.
        if at_focus and not all(fingerprint.role in _FIELD_ROLES for fingerprint in fingerprints):
            return None
        return False

    def _collect_secrets(self, calls: list[Call]) -> None:
        """Add a module's passwords to the secrets, so that a check or an instruction that repeats one is masked."""
        for entry in typed_texts_of(calls):
            self._entries_by_call.setdefault(_call_key(entry.call), []).append(entry)
            if self.goes_into_password(entry):
                keep_password(entry, self._variables)
        for call in calls:
            keep_written_secrets(call, self._variables)
            if call.is_loop:
                self._collect_loop_passwords(call)

    def _collect_loop_passwords(self, loop: Call) -> None:
        for name in loop.assignments():
            entries = self._typed_variables.entries(name, loop)
            if any(map(self.goes_into_password, entries)):
                keep_loop_values(loop, [name], self._variables)

    def _reference_to(self, cell: str, module: str) -> CellReference:
        """Return a reference to a cell with this text: in the same module if possible, and by its element."""

        def rank(reference: CellReference) -> tuple[bool, bool]:
            return reference.module != module, not reference.element

        references = self._references_by_text.get(cell, ())
        safe_references = [reference for reference in references if not self.secrets.held_by(reference.element)]
        return min(safe_references, key=rank, default=CellReference(""))

    @cached_property
    def _references_by_text(self) -> dict[str, list[CellReference]]:
        references: dict[str, list[CellReference]] = {}
        for reference, cell in self.cells.items():
            references.setdefault(cell, []).append(reference)
        return references

    @cached_property
    def cells(self) -> dict[CellReference, str]:
        """The text of every cell in the project's modules."""
        cells: dict[CellReference, str] = {}
        for module in self.project.modules.values():
            cells.update(_cells_of(module.name, module.steps))
        return cells


def _call_key(call: Call) -> tuple[str, ...]:
    return call.keyword.slug, *(argument.cell for argument in call.arguments)


def _cells_of(module: str, steps: Iterable[Step]) -> Iterator[tuple[CellReference, str]]:
    """Yield each cell with a reference that names its step's element, and with one that does not.

    The second is needed when the element itself holds a secret.
    """
    uses: Counter[tuple[str, str]] = Counter()
    for step in map(unescaped, steps):
        keyword = slug(step.keyword)
        for element in {"", _element_of(step)}:
            for position, cell in enumerate(step.cells):
                yield CellReference(module, keyword, element, position, uses[keyword, element]), cell
            uses[keyword, element] += 1


def _element_of(step: Step) -> str:
    """Return the step's first argument if that is an element or a variable, or else an empty text."""
    call = call_of(step)
    if call is None or not call.arguments:
        return ""
    first = call.arguments[0]
    if first.parameter.type in (ELEMENT, VARIABLE):
        return first.cell
    return ""


def has_lost_secret(test: ExpandedTest) -> bool:
    """Whether a restored test points to a cell that no file holds any more."""
    return any(LOST in step.cells for step in all_steps(test))
