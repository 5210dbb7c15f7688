"""Writing steps down without their secrets, which stay in the user's own files and are only pointed to."""

import contextlib
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from optics.agent.guards import Intent
from optics.errors import OpticsError
from optics.heal.entries import Subject
from optics.heal.store import Store
from optics.keywords.binding import Call, shown_cells
from optics.keywords.parameters import ADDRESS, ELEMENT, TYPED, VARIABLE
from optics.keywords.targets import read_target
from optics.locate.query import Query
from optics.maintain.history import CellReference, StoredRow, StoredScript, StoredStep
from optics.maintain.script import Row, Script, call_of, deed, plain
from optics.project.model import Project, Step
from optics.secrets import MARK, MASK, Secrets, is_secret_name
from optics.variables import Variables, whole_name
from optics.words import slug

LOST = MARK + MASK  # Stands for a cell that no file holds any more.


class Vault:
    def __init__(self, project: Project, secrets: Secrets | None = None, *, trusting: bool = False) -> None:
        """Typed text may be a password until a run has put it in a plain field. `trusting` assumes that it is not,
        unless its element's name or memory says so."""
        self.project = project
        self.secrets = Secrets([*project.secrets, *(secrets.values if secrets else ())])
        self.typed_in_the_open: set[str] = set()
        self._trusting = trusting
        self._variables = Variables(project.elements, self.secrets)
        self._memory = Store(project.root, lambda _: None)
        for module in project.modules.values():
            for step in module.steps:
                self._note_secrets(step)

    def store(self, script: Script) -> StoredScript:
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

    def restore(self, stored: StoredScript) -> Script:
        return tuple(Row(row.module, row.objective, tuple(self._restored(row))) for row in stored)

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
            if twin := next((each for each in alike if deed(each) == deed(step)), None):
                own.remove(twin)
            yield twin or step

    def _hidden(self, step: Step) -> set[int]:
        call = call_of(step)
        certain, possible = shown_cells(step, typed_in_the_open=True), shown_cells(step)
        return {
            place
            for place, cell in enumerate(step.cells)
            if certain[place] != cell
            or self.secrets.held_by(cell)
            or (possible[place] != cell and not (call and self._is_plain(cell, call)))
        }

    def _is_plain(self, cell: str, call: Call) -> bool:
        if cell in self.typed_in_the_open:
            return True
        into_password = self._goes_into_password(call)
        return self._trusting if into_password is None else not into_password

    def _goes_into_password(self, call: Call) -> bool | None:
        """None when nothing is known of the field."""
        element = call.argument("element")
        if element is None:
            return None
        if is_secret_name(element.cell):
            return True
        with contextlib.suppress(OpticsError):
            target = read_target(element.cell, self._variables)
            if looks := self._memory.stored(Subject.of(Query(target))).looks:
                return any(look.fingerprint.password for look in looks)
            return Intent.of(target).is_about_password or None
        return None

    def _note_secrets(self, step: Step) -> None:
        """So that a check or an instruction which repeats a password hides it too."""
        call = call_of(step)
        for argument in call.arguments if call else ():
            is_literal = not whole_name(argument.cell)
            if argument.parameter.type is ADDRESS:
                self.secrets.add_url(argument.cell)
            elif argument.cell.startswith(MARK):
                self.secrets.unmark(argument.cell)
            elif call and argument.parameter.type is TYPED and is_literal and self._goes_into_password(call):
                self.secrets.add(argument.cell)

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


def is_whole(script: Script) -> bool:
    return not any(LOST in step.cells for row in script for step in row.steps)
