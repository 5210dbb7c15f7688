"""Finding the element and the steps of a heal in the project's files as they are now."""

from collections.abc import Sequence

from optics.errors import OpticsError
from optics.heal.listed import ListedHeal
from optics.heal.records import ElementKey, StepPlace
from optics.keywords.binding import bind
from optics.keywords.call import Argument, Call
from optics.keywords.declaration import Group
from optics.keywords.own import own_keyword_files
from optics.keywords.parameters import ELEMENTS
from optics.keywords.registry import keywords
from optics.keywords.targets import read_target
from optics.locator import parse_locator
from optics.project.entries import meaning, plain_cells
from optics.project.model import Project, Step
from optics.secrets import Secrets
from optics.variables import Variables, literal


class HealedSteps:
    def __init__(self, project: Project, of_one_run: Sequence[ListedHeal] = ()) -> None:
        """`of_one_run` are the heals of a run made elsewhere. Applying one of them does not outdate the others."""
        self._project = project
        self._of_one_run = of_one_run
        self._variables = Variables(project.elements, Secrets())

    def is_current(self, heal: ListedHeal) -> bool:
        """Whether the project still has the locators that the heal was made for. The user may have edited them."""
        subject = heal.subject
        if self._of_one_run and heal.steps and not self.python_files_of(heal):
            return len(self.uses(heal)) == len(heal.steps)
        if subject.named:
            return self._asks_for(f"${{{subject.element}}}", subject)
        return bool(self.uses(heal) or self.python_files_of(heal))

    def is_in_files(self, heal: ListedHeal) -> bool:
        """Whether the files have all that applying the heal would write."""
        if heal.adds_value:
            values = self.locators_of(heal.element)
            if values == heal.subject.locators or str(parse_locator(heal.to)) not in values:
                return False
        elif not heal.steps:
            return False
        return all(self._is_rewritten(heal, place) for place in heal.steps)

    def locators_of(self, element: str) -> tuple[str, ...]:
        return self._locators(f"${{{element}}}")

    def python_files_of(self, heal: ListedHeal) -> list[str]:
        """The keyword files whose code took the step. One that holds the old locator no more is left out."""
        files = own_keyword_files()
        return [place.module for place in heal.steps if place.module in files and self._may_hold(place)]

    def uses(self, heal: ListedHeal) -> list[tuple[Step, Argument]]:
        """The steps that used the heal and still ask for its element, each with that element's argument."""
        found = []
        for step in filter(None, map(self.step_at, heal.steps)):
            if element := self._element_of(step, heal.subject):
                found.append((step, element))
        return found

    def step_at(self, place: StepPlace) -> Step | None:
        """None if steps with this cell have come or gone, since the nth of them may now be another."""
        module = self._project.modules.get(place.module)
        steps = module.steps if module else []
        holders = [step for step in steps if place.cell in step.cells]
        if place.of not in (0, len(holders)):
            applied = [heal.to for heal in self._of_one_run if any(map(place.shares_cell_with, heal.steps))]
            holders = [step for step in steps if place.cell in step.cells or any(_holds(step, to) for to in applied)]
        if place.of not in (0, len(holders)) or not 0 <= place.use < len(holders):
            return None
        return holders[place.use]

    def _is_rewritten(self, heal: ListedHeal, place: StepPlace) -> bool:
        step = self.step_at(place)
        if step is None or (heal.has_moved and not heal.adds_value and not _holds(step, heal.to)):
            return False
        steps = self._project.modules[place.module].steps
        before = [meaning(each) for each in steps[: steps.index(step)]]
        way = [meaning(each) for each in steps_on_the_way(heal)]
        return not way or before[-len(way) :] == way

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

    def _asks_for(self, cell: str, subject: ElementKey) -> bool:
        locators = self._locators(cell)
        if locators == subject.locators:
            return True
        siblings = [heal for heal in self._of_one_run if heal.adds_value and heal.element == subject.element]
        applied = [heal for heal in siblings if str(parse_locator(heal.to)) in locators]
        added = {str(parse_locator(heal.to)) for heal in applied}
        # Applying a proposal also removes the element's old paths.
        may_lack_paths = any(heal.subject.for_checks for heal in applied)
        lost = {old for old in subject.locators if may_lack_paths and parse_locator(old).is_positional} - set(locators)
        expected = [old for old in subject.locators if old not in added | lost]
        return bool(applied) and [each for each in locators if each not in added] == expected

    def _element_of(self, step: Step, subject: ElementKey) -> Argument | None:
        """The step's argument that still asks for the element that healed."""
        try:
            call = bind(step)
        except OpticsError:
            return None
        is_check = call.keyword.group is Group.CHECK
        if not (is_check if subject.for_checks else call.keyword.heals):
            return None
        asking = (each for each in elements_of(call) if self._asks_for(each.cell, subject))
        return next((each for each in asking if _has_index_of(subject, call, each)), None)


def _has_index_of(subject: ElementKey, call: Call, element: Argument) -> bool:
    """With another index, the same locator means another element. One from a variable cannot be told."""
    picks = call.picking_arguments(element) if element in call.elements else []
    cell = next((each.cell.strip() for each in picks if each.parameter.name == "index"), "0")
    return not cell.isdecimal() or int(cell) == subject.index


def elements_of(call: Call) -> list[Argument]:
    return [*call.elements, *call.of_type(ELEMENTS)]


def steps_on_the_way(heal: ListedHeal) -> list[Step]:
    known = keywords()
    names = [known[each.keyword].name if each.keyword in known else each.keyword for each in heal.way]
    return [Step(name, tuple(map(literal, each.params))) for name, each in zip(names, heal.way, strict=True)]


def _holds(step: Step, locator: str) -> bool:
    """The cell may be named, as in `element=Save`."""
    return any(literal(locator) in (cell, cell.partition("=")[2]) for cell in plain_cells(step))
