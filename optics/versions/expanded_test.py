"""A test written out in full, and what kind of step each of its steps is."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from optics.errors import OpticsError
from optics.keywords.binding import Call, bind
from optics.keywords.declaration import Effect, Group, ModelUse
from optics.keywords.http_checks import has_checks
from optics.keywords.parameters import API, MODULE
from optics.keywords.registry import keywords
from optics.project.entries import unescape
from optics.project.model import Case, Project, Step
from optics.words import slug


@dataclass(frozen=True)
class ObjectiveSteps:
    """An objective with its module's steps, of which there are none until the module is written."""

    module: str
    objective: str
    steps: tuple[Step, ...]

    @property
    def description(self) -> str:
        return self.objective or self.module


ExpandedTest = tuple[ObjectiveSteps, ...]


def script_of(project: Project, case: Case) -> ExpandedTest:
    def steps(module: str) -> tuple[Step, ...]:
        return tuple(project.modules[module].steps) if module in project.modules else ()

    return tuple(ObjectiveSteps(row.module, row.text, steps(row.module)) for row in case.objectives)


def call_of(step: Step) -> Call | None:
    try:
        return bind(step)
    except OpticsError:
        return None


def plain(step: Step) -> Step:
    """The same step with its escapes read, so that it means the same in any format."""
    if not step.escapes:
        return step
    call = call_of(step)
    paths = {each.position for each in call.arguments if not each.parameter.type.escapes} if call else set()
    cells = tuple(cell if place in paths else unescape(cell) for place, cell in enumerate(step.cells))
    return replace(step, cells=cells, escapes=False)


def step_key(step: Step) -> tuple[str, ...]:
    """What two steps share when they do the same, however they are spelt or explained."""
    return slug(step.keyword), *plain(step).cells


def same_step_keys(ours: Iterable[Step], theirs: Iterable[Step]) -> bool:
    return list(map(step_key, ours)) == list(map(step_key, theirs))


def same_steps(ours: Sequence[Step], theirs: Sequence[Step]) -> bool:
    return same_step_keys(ours, theirs) and [step.instruction for step in ours] == [step.instruction for step in theirs]


def does_the_same(ours: ExpandedTest, theirs: ExpandedTest) -> bool:
    return len(ours) == len(theirs) and all(same_step_keys(a.steps, b.steps) for a, b in zip(ours, theirs, strict=True))


def rebased(draft: ExpandedTest, base: ExpandedTest, current: ExpandedTest) -> ExpandedTest | None:
    """The draft's changes on the test as it is now, or None when the steps that it changes have been edited."""
    rows = list(current)
    for place, (old, new) in enumerate(zip(base, draft, strict=True)):
        if same_steps(old.steps, new.steps):
            continue
        earlier_uses = sum(row.module == old.module for row in base[:place])
        uses = [index for index, row in enumerate(current) if row.module == old.module][earlier_uses:]
        if not uses or not any(same_steps(current[uses[0]].steps, known.steps) for known in (old, new)):
            return None
        rows[uses[0]] = replace(current[uses[0]], steps=new.steps)
    return tuple(rows)


def is_action(step: Step) -> bool:
    """Whether a model may write this step anew. Every other step is kept."""
    call = call_of(step)
    if call is None or call.store_as:
        return False
    return call.keyword.group is Group.ACTION and call.keyword.model_use >= ModelUse.AUTHORING


def is_passive(step: Step) -> bool:
    """Whether it only looks around, or may pass without doing anything."""
    keyword = keywords().get(slug(step.keyword))
    return keyword is not None and keyword.is_passive


def is_screen_check(step: Step) -> bool:
    call = call_of(step)
    return call is not None and call.keyword.group is Group.CHECK and call.keyword.effect is Effect.READ


def is_absence_check(step: Step) -> bool:
    """Such a check passes on almost any wrong screen."""
    call = call_of(step)
    return call is not None and call.checks_absence


def checks_in(steps: Iterable[Step], project: Project, entered: tuple[str, ...] = ()) -> Iterator[Step]:
    """The checks that are sure to run and can fail, in nested modules too. What a Condition runs is not sure."""
    for step in steps:
        call = call_of(step)
        if call is None:
            continue
        for argument in call.of_type(MODULE):
            name = argument.cell
            if name in project.modules and name not in entered:
                yield from checks_in(project.modules[name].steps, project, (*entered, name))
        if call.is_check_that_can_fail or _calls_api_with_checks(call, project):
            yield step


def _calls_api_with_checks(call: Call, project: Project) -> bool:
    names = [argument.cell for argument in call.of_type(API)]
    return any(name in project.apis and has_checks(project.apis[name]) for name in names)
