"""The edits that put heals into the user's files."""

from collections.abc import Sequence
from dataclasses import replace

from optics.errors import Code, OpticsError
from optics.heal.healed_steps import HealedSteps, elements_of, steps_on_the_way
from optics.heal.listed import ListedHeal
from optics.heal.records import ElementKey, ElementRecord, KnownHeal, StepPlace
from optics.keywords.binding import bind
from optics.keywords.call import Argument
from optics.locator import parse_locator
from optics.project.edits import Edits
from optics.project.entries import plain_cells
from optics.project.model import Step
from optics.variables import literal

# For each element of a step that healed: the steps on the way to it, and its new locator if it needs one.
_StepChange = dict[Argument, tuple[list[Step], str | None]]


class HealWriter:
    """Call `add` for each heal, then `remove_lost_paths`, then `rewrite_steps`. The caller commits the edits."""

    def __init__(self, edits: Edits, healed_steps: HealedSteps) -> None:
        self._edits = edits
        self._project = edits.project
        self._healed_steps = healed_steps
        self._changes: dict[Step, _StepChange] = {}
        self._new_locators: dict[str, tuple[str, ...]] = {}  # Of each element whose values change.

    def add(self, heal: ListedHeal) -> str:
        """Add what the heal needs, and say what that is."""
        summary = []
        if heal.adds_value:
            self._edits.add_value(heal.element, literal(heal.to))
            self._new_locators[heal.element] = (str(parse_locator(heal.to)), *self._locators_of(heal.element))
            source = self._project.elements[heal.element][0].source
            summary.append(f"{source}: added {heal.to} to '{heal.element}'")
        new_locator = heal.to if heal.has_moved and not heal.adds_value else None
        way = steps_on_the_way(heal)
        for step, element in self._healed_steps.uses(heal):
            change = self._changes.setdefault(step, {})
            # The same step may have healed in several places, which must agree.
            if change.setdefault(element, (way, new_locator)) != (way, new_locator):
                fix = f"Make '{heal.element}' an element with a value for each, from 'optics heals list'."
                raise OpticsError(
                    Code.BAD_PARAMETER, f"this step has healed to more than one element. {fix}", step.source
                )
            if new_locator:
                summary.append(f"{step.source}: replaced {heal.from_} with {heal.to}")
            summary += [f"{step.source}: put {each.keyword} {' '.join(each.cells)} before it" for each in way]
        return "; ".join(summary) or f"'{heal.element}' needed no change."

    def remove_lost_paths(self, record: ElementRecord, heals: Sequence[ListedHeal]) -> list[str]:
        """Left as a fallback, a check's old path would pass it on whatever moves into that place."""
        subject = record.subject
        places = {heal.place for heal in heals}
        serves_elsewhere = any(snapshot.place not in places for snapshot in record.looks)
        if not (subject.for_checks and subject.takes_new_value) or serves_elsewhere:
            return []
        paths = [each for each in subject.locators if parse_locator(each).is_positional]
        paths = [path for path in paths if all(heal.to != path for heal in heals)]
        removed = [path for path in paths if self._edits.remove_value(subject.element, literal(path))]
        left = tuple(each for each in self._locators_of(subject.element) if each not in removed)
        self._new_locators[subject.element] = left
        return [f"Removed {path} from '{subject.element}', since it may find another element" for path in removed]

    def rewrite_steps(self) -> None:
        for module in self._project.modules.values():
            rewritten = {step: self._rewritten(step) for step in module.steps if step in self._changes}
            if any(len(steps) > 1 for steps in rewritten.values()):
                steps = [new for step in module.steps for new in rewritten.get(step, [step])]
                self._edits.replace_steps(module.name, steps)
                continue
            # No step is added, so replace only the changed cells. The rest of each row stays byte for byte the same.
            for step, (new,) in rewritten.items():
                if new is not step:
                    self._replace_changed_cells(step, new)

    def steps_left_with(self, heals: Sequence[ListedHeal]) -> list[Step]:
        """The steps that keep a cell which these heals change in others, since no passing test has healed there."""
        cells = {place.cell for heal in heals if not heal.adds_value for place in heal.steps}
        steps = (step for module in self._project.modules.values() for step in module.steps) if cells else ()
        return [step for step in steps if step not in self._changes and not cells.isdisjoint(step.cells)]

    def subject_after(self, subject: ElementKey) -> ElementKey:
        """The element as the memory must know it after the edits."""
        if not subject.named or subject.element not in self._new_locators:
            return subject
        return replace(subject, locators=tuple(dict.fromkeys(self._new_locators[subject.element])))

    def heal_after(self, heal: KnownHeal) -> KnownHeal:
        """A heal that is left, with its steps counted as they are after the edits."""
        return replace(heal, steps=tuple(sorted({*filter(None, map(self._place_after, heal.steps))})))

    def _place_after(self, place: StepPlace) -> StepPlace | None:
        module = self._project.modules.get(place.module)
        if module is None or not any(step in self._changes for step in module.steps):
            return place
        own = self._healed_steps.step_at(place)
        use, holders = None, 0
        for step in module.steps:
            *on_the_way, new = self._rewritten(step)
            holders += sum(place.cell in each.cells for each in on_the_way)
            if place.cell in new.cells:
                use = holders if step is own else use
                holders += 1
        return None if use is None else replace(place, use=use, of=holders)

    def _locators_of(self, element: str) -> tuple[str, ...]:
        return self._new_locators.get(element) or self._healed_steps.locators_of(element)

    def _replace_changed_cells(self, step: Step, new: Step) -> None:
        for position, (old_cell, cell) in enumerate(zip(plain_cells(step), new.cells, strict=True)):
            if old_cell != cell:
                self._edits.replace_cell(step, position, cell)

    def _rewritten(self, step: Step) -> list[Step]:
        """The steps on the way, and then the step with its new locators."""
        change = self._changes.get(step)
        if change is None:
            return [step]
        call = bind(step)
        on_the_way: list[Step] = []
        cells = list(plain_cells(step))
        for element in filter(change.__contains__, elements_of(call)):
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
