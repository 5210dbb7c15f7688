"""Listing the heals in use, writing them into the user's files, and rejecting them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from optics.errors import Code, OpticsError
from optics.heal.records import ElementKey, ElementRecord, KnownHeal, RejectedHeal
from optics.heal.store import MemoryStore, as_json
from optics.keywords.binding import bind
from optics.keywords.call import Argument
from optics.keywords.registry import keywords
from optics.keywords.targets import read_target
from optics.project.edits import Edits
from optics.project.entries import plain_cells
from optics.project.model import Project, Step
from optics.results import as_data
from optics.secrets import Secrets
from optics.variables import Variables, literal
from optics.words import did_you_mean

# For each element of a step that healed: the steps on the way to it, and its new locator if it needs one.
_StepChange = dict[Argument, tuple[list[Step], str | None]]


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
        return {
            "element": self.element,
            "from": heal.from_,
            "to": heal.to,
            "by": heal.by,
            "confirmed": True,
            "since": heal.since.isoformat(),
            "was": heal.was,
            "now": heal.now,
            "evidence": list(heal.evidence),
            "page": heal.place.page,
            "first": [as_data(step) for step in heal.way],
        }


class Review:
    def __init__(self, project: Project, warn: Callable[[str], None]) -> None:
        self._project = project
        self._store = MemoryStore(project.root, warn)
        self._variables = Variables(project.elements, Secrets())

    def heals(self) -> list[HealInUse]:
        return [HealInUse(record.subject, heal) for record in self._records([]) for heal in record.heals]

    def apply(self, elements: Sequence[str]) -> list[str]:
        """Write the heals into the project, and return a line for each. The files and the store change atomically."""
        edits = Edits(self._project, keywords())
        summary = []
        changes: dict[Step, _StepChange] = {}
        with self._store.locked():
            for record in self._records(elements):
                summary += [self._apply(record.subject, heal, edits, changes) for heal in record.heals]
                self._write(edits, _once_applied(record))
            self._rewrite_steps(edits, changes)
            edits.commit()
        return list(dict.fromkeys(summary))

    def reject(self, elements: Sequence[str]) -> list[str]:
        edits = Edits(self._project, keywords())
        summary = []
        with self._store.locked():
            for record in self._records(elements):
                rejected = {*record.rejected, *(RejectedHeal(heal.to, heal.now) for heal in record.heals)}
                self._write(edits, replace(record, heals=(), rejected=tuple(sorted(rejected))))
                summary += [
                    f"'{record.subject.element}' will not be healed to {heal.now} again." for heal in record.heals
                ]
            edits.commit()
        return summary

    def _write(self, edits: Edits, record: ElementRecord) -> None:
        edits.write(self._store.path_of(record), None if record.is_empty else as_json(record))

    def _records(self, elements: Sequence[str]) -> list[ElementRecord]:
        records = [record for record in self._store.records() if record.heals and self._is_current(record)]
        names = [record.subject.element for record in records]
        for element in elements:
            if element not in names:
                fix = did_you_mean(element, names) or " 'optics heals list' shows those in use."
                raise OpticsError(Code.BAD_PARAMETER, f"there is no heal for '{element}'.{fix}")
        return [record for record in records if not elements or record.subject.element in elements]

    def _is_current(self, record: ElementRecord) -> bool:
        """Whether the project still has the locators that the record was made for. The user may have edited them."""
        subject = record.subject
        if subject.named:
            return self._locators(f"${{{subject.element}}}") == subject.locators
        return any(self._uses(subject, heal) for heal in record.heals)

    def _locators(self, cell: str) -> tuple[str, ...]:
        try:
            return tuple(map(str, read_target(cell, self._variables).locators))
        except OpticsError:
            return ()

    def _uses(self, subject: ElementKey, heal: KnownHeal) -> list[tuple[Step, Argument]]:
        """The steps that used the heal and still ask for its element, each with that element's argument."""
        found = []
        for place in heal.steps:
            module = self._project.modules.get(place.module)
            holders = [step for step in module.steps if place.cell in step.cells] if module else []
            if place.use >= len(holders):
                continue
            step = holders[place.use]
            if element := self._element_of(step, subject):
                found.append((step, element))
        return found

    def _element_of(self, step: Step, subject: ElementKey) -> Argument | None:
        """The step's argument that still asks for the element that healed."""
        try:
            call = bind(step)
        except OpticsError:
            return None
        if not call.keyword.heals:
            return None
        return next((each for each in call.elements if self._locators(each.cell) == subject.locators), None)

    def _apply(self, subject: ElementKey, heal: KnownHeal, edits: Edits, changes: dict[Step, _StepChange]) -> str:
        """Add what the heal needs to `edits` and `changes`, and say what that is."""
        has_moved = heal.to != heal.from_
        summary = []
        if has_moved and subject.takes_new_value:
            edits.add_value(subject.element, literal(heal.to))
            source = self._project.elements[subject.element][0].source
            summary.append(f"{source}: added {heal.to} to '{subject.element}'")
        new_locator = heal.to if has_moved and not subject.takes_new_value else None
        way = [Step(keywords()[each.keyword].name, tuple(map(literal, each.params))) for each in heal.way]
        for step, element in self._uses(subject, heal):
            change = changes.setdefault(step, {})
            # The same step may have healed in several places, which must agree.
            if change.setdefault(element, (way, new_locator)) != (way, new_locator):
                fix = f"Make '{subject.element}' an element with a value for each, from 'optics heals list'."
                raise OpticsError(
                    Code.BAD_PARAMETER, f"this step has healed to more than one element. {fix}", step.source
                )
            if new_locator:
                summary.append(f"{step.source}: replaced {heal.from_} with {heal.to}")
            summary += [f"{step.source}: put {each.keyword} {' '.join(each.cells)} before it" for each in way]
        return "; ".join(summary) or f"'{subject.element}' needed no change."

    def _rewrite_steps(self, edits: Edits, changes: dict[Step, _StepChange]) -> None:
        for module in self._project.modules.values():
            rewritten = {step: _rewritten(step, changes[step]) for step in module.steps if step in changes}
            if any(len(steps) > 1 for steps in rewritten.values()):
                edits.replace_steps(module.name, [new for step in module.steps for new in rewritten.get(step, [step])])
                continue
            # No step is added, so replace only the changed cells. The rest of each row stays byte for byte the same.
            for step, (new,) in rewritten.items():
                if new is not step:
                    _replace_changed_cells(edits, step, new)


def _replace_changed_cells(edits: Edits, step: Step, new: Step) -> None:
    for position, (old_cell, cell) in enumerate(zip(plain_cells(step), new.cells, strict=True)):
        if old_cell != cell:
            edits.replace_cell(step, position, cell)


def _rewritten(step: Step, change: _StepChange) -> list[Step]:
    """The steps on the way, and then the step with its new locators."""
    call = bind(step)
    on_the_way: list[Step] = []
    cells = list(plain_cells(step))
    for element in filter(change.__contains__, call.elements):
        way, locator = change[element]
        on_the_way += way
        if locator:
            name = f"{element.parameter.name}=" if element.named else ""
            cells[element.position] = name + literal(locator)
            for argument in call.picking_arguments(element):
                cells[argument.position] = ""
    if tuple(cells) == plain_cells(step):
        return [*on_the_way, step]
    return [*on_the_way, replace(step, cells=tuple(cells), escapes=False)]


def _once_applied(record: ElementRecord) -> ElementRecord:
    """The record without its snapshots and heals. The next run takes new snapshots with the new locator."""
    return replace(record, looks=(), heals=())
