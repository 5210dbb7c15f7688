"""Writing steps down without their secrets, which stay in the user's own files and are only pointed to."""

import contextlib
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from optics.errors import OpticsError
from optics.heal.records import ElementKey
from optics.heal.store import MemoryStore
from optics.keywords.binding import Call, shown_cells
from optics.keywords.parameters import ELEMENT, VARIABLE
from optics.keywords.targets import read_target
from optics.keywords.typed_text import TypedText, TypedVariables, calls_of, entries_of
from optics.keywords.written_secrets import keep_loop_values, keep_password, keep_written_secrets
from optics.locate.query import Query
from optics.project.model import Project, Step
from optics.safety.intent import Intent
from optics.secrets import MARK, MASK, Secrets, is_secret_name
from optics.variables import Variables
from optics.versions.expanded_test import ExpandedTest, ObjectiveSteps, call_of, plain, step_key
from optics.versions.format import CellReference, StoredRow, StoredScript, StoredStep
from optics.words import slug

LOST = MARK + MASK  # Stands for a cell that no file holds any more.
_FIELD_ROLES = ("textbox", "searchbox", "combobox", "spinbutton")


class SecretRefs:
    def __init__(self, project: Project, secrets: Secrets | None = None, *, trusting: bool = False) -> None:
        """Typed text may be a password until a run has put it in a plain field. `trusting` assumes that it is not,
        if its step names an element, unless that one's name or memory says so."""
        self.project = project
        self.secrets = Secrets([*project.secrets, *(secrets.values if secrets else ())])
        self.typed_in_the_open: set[str] = set()
        self._trusting = trusting
        self._variables = Variables(project.elements, self.secrets)
        self._memory = MemoryStore(project.root, lambda _: None)
        self._typed_variables = TypedVariables(project, self._variables)
        self._entries: dict[tuple[str, ...], list[TypedText]] = {}
        for module in project.modules.values():
            self._note_secrets(list(calls_of(map(plain, module.steps))))

    def store(self, script: ExpandedTest) -> StoredScript:
        mask = self.secrets.mask
        return tuple(
            StoredRow(row.module, mask(row.objective), tuple(self.store_step(step, row.module) for step in row.steps))
            for row in script
        )

    def store_step(self, written: Step, module: str) -> StoredStep:
        step = plain(written)
        hidden = self._hidden(step)
        cells = (self._reference(cell, module) if place in hidden else cell for place, cell in enumerate(step.cells))
        return StoredStep(step.keyword, tuple(cells), self.secrets.mask(step.instruction))

    def restore(self, stored: StoredScript) -> ExpandedTest:
        return tuple(ObjectiveSteps(row.module, row.objective, tuple(self._restored(row))) for row in stored)

    def trust(self, stored: StoredScript) -> None:
        """What was once written down openly is no secret."""
        cells = (cell for row in stored for step in row.steps for cell in step.cells)
        self.typed_in_the_open.update(cell for cell in cells if isinstance(cell, str))

    def cell_at(self, reference: CellReference) -> str:
        return self.cells.get(reference, LOST)

    def _restored(self, row: StoredRow) -> Iterator[Step]:
        """The project's own step where it has one like it, since that knows its line and keeps its bytes."""
        own = list(self.project.modules[row.module].steps) if row.module in self.project.modules else []
        for stored in row.steps:
            cells = tuple(cell if isinstance(cell, str) else self.cell_at(cell) for cell in stored.cells)
            step = Step(stored.keyword, cells, instruction=stored.instruction)
            alike = (each for each in own if self.secrets.mask(each.instruction) == stored.instruction)
            if twin := next((each for each in alike if step_key(each) == step_key(step)), None):
                own.remove(twin)
            yield twin or step

    def _hidden(self, step: Step) -> set[int]:
        call = call_of(step)
        certain = shown_cells(step, typed_in_the_open=True)
        possible = shown_cells(
            step,
            typed_in_the_open=call is not None and self._types_no_password(call),
            hidden_variables=self._password_variables(call) if call else (),
        )
        return {
            place
            for place, cell in enumerate(step.cells)
            if certain[place] != cell
            or self.secrets.held_by(cell)
            or (possible[place] != cell and cell not in self.typed_in_the_open)
        }

    def _types_no_password(self, call: Call) -> bool:
        entries = self._entries.get(_key(call)) or entries_of([call])
        return all(map(self._is_plain, entries))

    def _password_variables(self, call: Call) -> list[str]:
        """Of those that the step sets, the ones that may be typed as a password."""
        entries = {name: self._typed_variables.entries(name, call) for name in call.assignments()}
        return [name for name in entries if not all(map(self._is_plain, entries[name]))]

    def _is_plain(self, entry: TypedText) -> bool:
        into_password = self._goes_into_password(entry)
        if entry.at_focus:
            return self._trusting and into_password is False
        return self._trusting if into_password is None else not into_password

    def _goes_into_password(self, entry: TypedText) -> bool | None:
        """None when nothing is known of the field."""
        if not entry.element:
            return None
        if is_secret_name(entry.element):
            return True
        with contextlib.suppress(OpticsError):
            target = read_target(entry.element, self._variables)
            remembered = [look.fingerprint for look in self._memory.stored(ElementKey.of(Query(target))).looks]
            if any(fingerprint.password for fingerprint in remembered):
                return True
            # A press on a button or a caption may have put the focus anywhere.
            if remembered and (not entry.at_focus or all(each.role in _FIELD_ROLES for each in remembered)):
                return False
            return Intent.of(target).is_about_password or None
        return None

    def _note_secrets(self, calls: list[Call]) -> None:
        """So that a check or an instruction which repeats a password hides it too."""
        for entry in entries_of(calls):
            self._entries.setdefault(_key(entry.call), []).append(entry)
            if self._goes_into_password(entry):
                keep_password(entry, self._variables)
        for call in calls:
            keep_written_secrets(call, self._variables)
            for name in call.assignments() if call.is_loop else ():
                if any(map(self._goes_into_password, self._typed_variables.entries(name, call))):
                    keep_loop_values(call, [name], self._variables)

    def _reference(self, cell: str, module: str) -> CellReference:
        places = [place for place in self._places.get(cell, ()) if not self.secrets.held_by(place.element)]
        return min(places, key=lambda place: (place.module != module, not place.element), default=CellReference(""))

    @cached_property
    def _places(self) -> dict[str, list[CellReference]]:
        places: dict[str, list[CellReference]] = {}
        for reference, cell in self.cells.items():
            places.setdefault(cell, []).append(reference)
        return places

    @cached_property
    def cells(self) -> dict[CellReference, str]:
        modules = self.project.modules.values()
        return {reference: cell for module in modules for reference, cell in _cells_of(module.name, module.steps)}


def _key(call: Call) -> tuple[str, ...]:
    return call.keyword.slug, *(argument.cell for argument in call.arguments)


def _cells_of(module: str, steps: Iterable[Step]) -> Iterator[tuple[CellReference, str]]:
    """Each cell by its step's element, and also without, since the element itself may hold a secret."""
    uses: Counter[tuple[str, str]] = Counter()
    for step in map(plain, steps):
        call, keyword = call_of(step), slug(step.keyword)
        first = call.arguments[0] if call and call.arguments else None
        for element in {"", first.cell if first and first.parameter.type in (ELEMENT, VARIABLE) else ""}:
            for position, cell in enumerate(step.cells):
                yield CellReference(module, keyword, element, position, uses[keyword, element]), cell
            uses[keyword, element] += 1


def is_whole(script: ExpandedTest) -> bool:
    return not any(LOST in step.cells for row in script for step in row.steps)
