"""Listing heals and proposals, writing them into the user's files, and rejecting them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from optics.errors import Code, OpticsError
from optics.heal.records import ElementKey, ElementRecord, KnownHeal, RejectedHeal, StepPlace
from optics.heal.store import MemoryStore, as_json
from optics.keywords.binding import bind
from optics.keywords.call import Argument, Call
from optics.keywords.declaration import Group
from optics.keywords.own import own_keyword_files
from optics.keywords.parameters import ELEMENTS
from optics.keywords.registry import keywords
from optics.keywords.targets import read_target
from optics.locator import parse_locator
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
class ListedHeal:
    subject: ElementKey
    heal: KnownHeal
    is_confirmed: bool  # A test has passed with it, so runs use it.

    @property
    def id(self) -> str:
        return self.heal.id_for(self.subject)

    @property
    def element(self) -> str:
        return self.subject.element

    @property
    def days(self) -> int:
        return (date.today() - self.heal.since).days

    def as_data(self) -> dict[str, Any]:
        heal = self.heal
        return {
            "id": self.id,
            "element": self.element,
            "from": heal.from_,
            "to": heal.to,
            "by": heal.by,
            "confirmed": self.is_confirmed,
            "proposal": self.subject.for_checks,
            "stopped": heal.stopped or None,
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

    def heals(self) -> list[ListedHeal]:
        return [listed for record in self._records() for listed in _listed(record)]

    def apply(self, names: Sequence[str]) -> list[str]:
        """Write heals into the project, and return a line for each. The files and the store change atomically.

        `names` are elements and ids. With none, every confirmed heal is applied.
        """
        edits = Edits(self._project, keywords())
        summary = []
        changes: dict[Step, _StepChange] = {}
        with self._store.locked():
            chosen = []
            for record, heals in self._chosen(names, to_apply=True):
                summary += [_by_hand(heal, file) for heal in heals for file in self._python_files_of(heal)]
                if writable := [heal for heal in heals if not self._python_files_of(heal)]:
                    chosen.append((record, writable))
            for record, heals in chosen:
                summary += [self._apply(record.subject, heal, edits, changes) for heal in heals]
                self._write(edits, _once_applied(record, heals))
            for record, heals in chosen:
                summary += self._remove_lost_paths(record, heals, edits)
            self._rewrite_steps(edits, changes)
            edits.commit()
        return list(dict.fromkeys(summary))

    def reject(self, names: Sequence[str]) -> list[str]:
        edits = Edits(self._project, keywords())
        summary = []
        with self._store.locked():
            for record, heals in self._chosen(names, to_apply=False):
                rejected = {*record.rejected, *(RejectedHeal(heal.to, heal.now) for heal in heals)}
                self._write(edits, replace(_without(record, heals), rejected=tuple(sorted(rejected))))
                summary += [f"'{record.subject.element}' will not be healed to {heal.now} again." for heal in heals]
            edits.commit()
        return list(dict.fromkeys(summary))

    def _write(self, edits: Edits, record: ElementRecord) -> None:
        edits.write(self._store.path_of(record), None if record.is_empty else as_json(record))

    def _records(self) -> list[ElementRecord]:
        return [record for record in self._store.records() if _listed(record) and self._is_current(record)]

    def _chosen(self, names: Sequence[str], *, to_apply: bool) -> list[tuple[ElementRecord, list[KnownHeal]]]:
        """The heals that the names stand for, by record. Raises for a name that stands for none."""

        def is_named(listed: ListedHeal, name: str) -> bool:
            # To let through a request that was stopped, a person must have seen that very heal.
            return name == listed.id or (name == listed.element and not (to_apply and listed.heal.stopped))

        every = self.heals()
        for name in names:
            if not any(is_named(listed, name) for listed in every):
                raise _no_heal_error(name, every)

        def is_chosen(listed: ListedHeal) -> bool:
            return any(is_named(listed, name) for name in names) if names else listed.is_confirmed

        if to_apply:
            _refuse_stopped_locators([listed for listed in every if is_chosen(listed)], every)
        chosen = [(record, [each.heal for each in _listed(record) if is_chosen(each)]) for record in self._records()]
        return [(record, heals) for record, heals in chosen if heals]

    def _is_current(self, record: ElementRecord) -> bool:
        """Whether the project still has the locators that the record was made for. The user may have edited them."""
        subject = record.subject
        if subject.named:
            return self._locators(f"${{{subject.element}}}") == subject.locators
        heals = (*record.heals, *record.unconfirmed)
        return any(self._uses(subject, heal) or self._python_files_of(heal) for heal in heals)

    def _python_files_of(self, heal: KnownHeal) -> list[str]:
        """The keyword files whose code took the step. One that holds the old locator no more is left out."""
        files = own_keyword_files()
        return [place.module for place in heal.steps if place.module in files and self._may_hold(place)]

    def _may_hold(self, place: StepPlace) -> bool:
        try:
            return place.cell.encode() in (self._project.root / place.module).read_bytes()
        except OSError:
            # It is a package's.
            return True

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
        is_check = call.keyword.group is Group.CHECK
        if not (is_check if subject.for_checks else call.keyword.heals):
            return None
        return next((each for each in _elements_of(call) if self._locators(each.cell) == subject.locators), None)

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

    def _remove_lost_paths(self, record: ElementRecord, heals: list[KnownHeal], edits: Edits) -> list[str]:
        """Left as a fallback, a check's old path would pass it on whatever moves into that place."""
        subject = record.subject
        places = {heal.place for heal in heals}
        serves_elsewhere = any(snapshot.place not in places for snapshot in record.looks)
        if not (subject.for_checks and subject.takes_new_value) or serves_elsewhere:
            return []
        paths = [each for each in subject.locators if parse_locator(each).is_positional]
        paths = [path for path in paths if all(heal.to != path for heal in heals)]
        removed = [path for path in paths if edits.remove_value(subject.element, literal(path))]
        return [f"Removed {path} from '{subject.element}', since it may find another element" for path in removed]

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


def _elements_of(call: Call) -> list[Argument]:
    return [*call.elements, *call.of_type(ELEMENTS)]


def _replace_changed_cells(edits: Edits, step: Step, new: Step) -> None:
    for position, (old_cell, cell) in enumerate(zip(plain_cells(step), new.cells, strict=True)):
        if old_cell != cell:
            edits.replace_cell(step, position, cell)


def _rewritten(step: Step, change: _StepChange) -> list[Step]:
    """The steps on the way, and then the step with its new locators."""
    call = bind(step)
    on_the_way: list[Step] = []
    cells = list(plain_cells(step))
    for element in filter(change.__contains__, _elements_of(call)):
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


def _listed(record: ElementRecord) -> list[ListedHeal]:
    confirmed = [ListedHeal(record.subject, heal, is_confirmed=True) for heal in record.heals]
    return confirmed + [ListedHeal(record.subject, heal, is_confirmed=False) for heal in record.unconfirmed]


def _refuse_stopped_locators(chosen: list[ListedHeal], every: list[ListedHeal]) -> None:
    """A check's proposal may give a shared element the very locator whose press was stopped."""
    proposals = [each for each in chosen if each.subject.for_checks and each.subject.takes_new_value]
    for stopped in (each for each in every if each.heal.stopped and each not in chosen):
        if any((each.element, each.heal.to) == (stopped.element, stopped.heal.to) for each in proposals):
            raise _stopped_error(stopped)


def _stopped_error(stopped: ListedHeal) -> OpticsError:
    cause = f"the heal of '{stopped.element}' was stopped when it tried to send {stopped.heal.stopped}."
    return OpticsError(Code.BAD_PARAMETER, f"{cause} If that is right, run: optics heals apply {stopped.id}")


def _no_heal_error(name: str, every: list[ListedHeal]) -> OpticsError:
    if stopped := next((listed for listed in every if listed.element == name), None):
        return _stopped_error(stopped)
    fix = did_you_mean(name, [listed.element for listed in every]) or " 'optics heals list' shows those in use."
    return OpticsError(Code.BAD_PARAMETER, f"there is no heal for '{name}'.{fix}")


def _without(record: ElementRecord, heals: list[KnownHeal]) -> ElementRecord:
    return replace(
        record,
        heals=tuple(heal for heal in record.heals if heal not in heals),
        unconfirmed=tuple(heal for heal in record.unconfirmed if heal not in heals),
    )


def _by_hand(heal: KnownHeal, file: str) -> str:
    steps = [f"{each.keyword} {' '.join(each.params)}, then " for each in heal.way]
    return f"{file}: Optics does not edit Python. In place of {heal.from_}, write {''.join(steps)}{heal.to}"


def _once_applied(record: ElementRecord, heals: list[KnownHeal]) -> ElementRecord:
    """The record without what the old locator saw. The next run remembers the element by its new one."""
    rest = _without(record, heals)
    if _listed(rest):
        return rest
    return ElementRecord(record.format, record.subject, rejected=record.rejected)
