"""Listing the heals in use, writing them into the user's files, and rejecting them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from optics.errors import Code, OpticsError
from optics.heal.records import ElementKey, ElementRecord, KnownHeal, RejectedHeal
from optics.heal.store import MemoryStore, as_json
from optics.keywords.binding import PICKING, bind
from optics.keywords.registry import keywords
from optics.keywords.targets import read_target
from optics.project.edits import Edits
from optics.project.entries import plain_cells
from optics.project.model import Project, Step
from optics.results import as_data
from optics.secrets import Secrets
from optics.variables import Variables, literal
from optics.words import did_you_mean


@dataclass(frozen=True)
class HealInUse:
    subject: ElementKey
    heal: KnownHeal

    @property
    def element(self) -> str:
        return self.subject.element

    @property
    def days(self) -> int:
        return (date.today() - self.heal.since).days

    def as_data(self) -> dict[str, Any]:
        heal = self.heal
        contract = {"element": self.element, "from": heal.from_, "to": heal.to, "by": heal.by, "confirmed": True}
        account = {"since": heal.since.isoformat(), "was": heal.was, "now": heal.now, "evidence": list(heal.evidence)}
        return contract | account | {"page": heal.place.page, "first": [as_data(step) for step in heal.way]}


class Review:
    def __init__(self, project: Project, warn: Callable[[str], None]) -> None:
        self._project = project
        self._store = MemoryStore(project.root, warn)
        self._variables = Variables(project.elements, Secrets())

    def heals(self) -> list[HealInUse]:
        return [HealInUse(entry.subject, heal) for entry in self._entries([]) for heal in entry.heals]

    def apply(self, elements: Sequence[str]) -> list[str]:
        """What was done, a line for each heal. The files and the store change together or not at all."""
        edits, said = Edits(self._project, keywords()), []
        changes: dict[Step, list[Step]] = {}
        with self._store.locked():
            for entry in self._entries(elements):
                said += [self._apply(entry.subject, heal, edits, changes) for heal in entry.heals]
                self._write(edits, _once_applied(entry))
            self._rewrite_steps(edits, changes)
            edits.commit()
        return list(dict.fromkeys(said))

    def reject(self, elements: Sequence[str]) -> list[str]:
        edits, said = Edits(self._project, keywords()), []
        with self._store.locked():
            for entry in self._entries(elements):
                rejected = {*entry.rejected, *(RejectedHeal(heal.to, heal.now) for heal in entry.heals)}
                self._write(edits, replace(entry, heals=(), rejected=tuple(sorted(rejected))))
                said += [f"'{entry.subject.element}' will not be healed to {heal.now} again." for heal in entry.heals]
            edits.commit()
        return said

    def _write(self, edits: Edits, entry: ElementRecord) -> None:
        edits.write(self._store.path_of(entry), None if entry.is_empty else as_json(entry))

    def _entries(self, elements: Sequence[str]) -> list[ElementRecord]:
        entries = [entry for entry in self._store.entries() if entry.heals and self._is_current(entry)]
        names = [entry.subject.element for entry in entries]
        for element in elements:
            if element not in names:
                fix = did_you_mean(element, names) or " 'optics heals list' shows those in use."
                raise OpticsError(Code.BAD_PARAMETER, f"there is no heal for '{element}'.{fix}")
        return [entry for entry in entries if not elements or entry.subject.element in elements]

    def _is_current(self, entry: ElementRecord) -> bool:
        """A heal is for the locators that it was made for, and the user may since have edited them."""
        subject = entry.subject
        if subject.named:
            return self._locators(f"${{{subject.element}}}") == subject.locators
        return any(self._steps(subject, heal) for heal in entry.heals)

    def _locators(self, cell: str) -> tuple[str, ...]:
        try:
            return tuple(map(str, read_target(cell, self._variables).locators))
        except OpticsError:
            return ()

    def _steps(self, subject: ElementKey, heal: KnownHeal) -> list[Step]:
        found = []
        for place in heal.steps:
            module = self._project.modules.get(place.module)
            uses = [step for step in (module.steps if module else []) if place.cell in step.cells]
            found += [step for step in uses[place.use : place.use + 1] if self._still_asks_for(step, subject)]
        return found

    def _still_asks_for(self, step: Step, subject: ElementKey) -> bool:
        try:
            call = bind(step)
        except OpticsError:
            return False
        element = call.argument("element")
        return call.keyword.heals and element is not None and self._locators(element.cell) == subject.locators

    def _apply(self, subject: ElementKey, heal: KnownHeal, edits: Edits, changes: dict[Step, list[Step]]) -> str:
        moved = heal.to != heal.from_
        as_value = subject.takes_new_value
        said = []
        if moved and as_value:
            edits.add_value(subject.element, literal(heal.to))
            said.append(f"{self._project.elements[subject.element][0].source}: added {heal.to} to '{subject.element}'")
        for step in self._steps(subject, heal):
            way = [Step(keywords()[each.keyword].name, tuple(map(literal, each.params))) for each in heal.way]
            new = _with_locator(step, heal.to) if moved and not as_value else step
            if step in changes and changes[step] != [*way, new]:
                message = f"this step has healed to more than one element. Make '{subject.element}' an element with a"
                raise OpticsError(
                    Code.BAD_PARAMETER, f"{message} value for each, from 'optics heals list'.", step.source
                )
            changes[step] = [*way, new]
            said += [f"{step.source}: replaced {heal.from_} with {heal.to}"] * (new is not step)
            said += [f"{step.source}: put {each.keyword} {' '.join(each.cells)} before it" for each in way]
        return "; ".join(said) or f"'{subject.element}' needed no change."

    def _rewrite_steps(self, edits: Edits, changes: dict[Step, list[Step]]) -> None:
        for module in self._project.modules.values():
            changed = {step: changes[step] for step in module.steps if changes.get(step, [step]) != [step]}
            if any(len(new) > 1 for new in changed.values()):
                edits.replace_steps(module.name, [new for step in module.steps for new in changed.get(step, [step])])
                continue
            # Cell by cell where that is enough, so that the rest of the row keeps its bytes.
            for step, (new,) in changed.items():
                for position, (old_cell, cell) in enumerate(zip(plain_cells(step), new.cells, strict=True)):
                    if old_cell != cell:
                        edits.replace_cell(step, position, cell)


def _with_locator(step: Step, locator: str) -> Step:
    cells = list(plain_cells(step))
    for argument in bind(step).arguments:
        if argument.parameter.name == "element":
            cells[argument.position] = "element=" * cells[argument.position].startswith("element=") + literal(locator)
        elif argument.parameter.name in PICKING:
            cells[argument.position] = ""
    return replace(step, cells=tuple(cells), escapes=False)


def _once_applied(entry: ElementRecord) -> ElementRecord:
    """The new locator starts with no memory, and learns its own in the next run."""
    return replace(entry, looks=(), heals=())
