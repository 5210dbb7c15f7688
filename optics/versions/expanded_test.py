"""A test with its modules' steps written out, comparing such tests, and telling actions from checks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from optics.errors import OpticsError
from optics.keywords.binding import bind
from optics.keywords.call import Call
from optics.keywords.declaration import Effect, Group, ModelUse
from optics.keywords.http_checks import has_checks
from optics.keywords.parameters import API, MODULE
from optics.keywords.registry import keywords
from optics.project.entries import unescape
from optics.project.model import Case, Project, Step
from optics.words import slug


@dataclass(frozen=True)
class ObjectiveSteps:
    """An objective with its module's steps. `steps` is empty if the module has not been written yet."""

    module: str
    objective: str
    steps: tuple[Step, ...]

    @property
    def description(self) -> str:
        return self.objective or self.module


ExpandedTest = tuple[ObjectiveSteps, ...]


def expand_test(project: Project, case: Case) -> ExpandedTest:
    """Return each objective of the test with the steps that its module has now."""
    objectives = []
    for objective in case.objectives:
        module = project.modules.get(objective.module)
        steps = tuple(module.steps) if module else ()
        objectives.append(ObjectiveSteps(objective.module, objective.text, steps))
    return tuple(objectives)


def all_steps(test: ExpandedTest) -> Iterator[Step]:
    for objective in test:
        yield from objective.steps


def call_of(step: Step) -> Call | None:
    """Return the step bound to its keyword's parameters, or None if it is malformed."""
    try:
        return bind(step)
    except OpticsError:
        return None


def unescaped(step: Step) -> Step:
    """Return the step with its CSV escapes resolved, so that it means the same in any file format."""
    if not step.escapes:
        return step
    cells = [unescape(cell) for cell in step.cells]
    if call := call_of(step):
        for argument in call.arguments:
            # A backslash in a path is not an escape.
            if not argument.parameter.type.escapes:
                cells[argument.position] = step.cells[argument.position]
    return replace(step, cells=tuple(cells), escapes=False)


def step_key(step: Step) -> tuple[str, ...]:
    """Return a key that is equal for steps that do the same, whatever their spelling or instruction."""
    return slug(step.keyword), *unescaped(step).cells


def same_step_keys(ours: Iterable[Step], theirs: Iterable[Step]) -> bool:
    return list(map(step_key, ours)) == list(map(step_key, theirs))


def same_steps(ours: Sequence[Step], theirs: Sequence[Step]) -> bool:
    """Whether the steps do the same and also have the same instructions."""
    our_instructions = [step.instruction for step in ours]
    their_instructions = [step.instruction for step in theirs]
    return same_step_keys(ours, theirs) and our_instructions == their_instructions


def does_the_same(ours: ExpandedTest, theirs: ExpandedTest) -> bool:
    if len(ours) != len(theirs):
        return False
    return all(same_step_keys(our.steps, their.steps) for our, their in zip(ours, theirs, strict=True))


def rebased(draft: ExpandedTest, base: ExpandedTest, current: ExpandedTest) -> ExpandedTest | None:
    """Apply the draft's changes to the current test. Return None if steps that it changes have been edited."""
    objectives = list(current)
    for base_index, (old, new) in enumerate(zip(base, draft, strict=True)):
        if same_steps(old.steps, new.steps):
            continue
        index = _matching_index(base, base_index, current)
        if index is None:
            return None
        current_steps = current[index].steps
        if not same_steps(current_steps, old.steps) and not same_steps(current_steps, new.steps):
            return None
        objectives[index] = replace(current[index], steps=new.steps)
    return tuple(objectives)


def _matching_index(base: ExpandedTest, base_index: int, current: ExpandedTest) -> int | None:
    """Find an objective of `base` in `current`. The second use of a module matches its second use, and so on."""
    module = base[base_index].module
    earlier_uses = sum(objective.module == module for objective in base[:base_index])
    uses = [index for index, objective in enumerate(current) if objective.module == module]
    if earlier_uses >= len(uses):
        return None
    return uses[earlier_uses]


def is_action(step: Step) -> bool:
    """Whether the step is an action that a model may rewrite. Every other step is kept as written."""
    call = call_of(step)
    if call is None or call.store_as:
        return False
    return call.keyword.group is Group.ACTION and call.keyword.model_use >= ModelUse.AUTHORING


def is_passive(step: Step) -> bool:
    """Whether the step only looks around, or may pass without doing anything."""
    keyword = keywords().get(slug(step.keyword))
    return keyword is not None and keyword.is_passive


def is_screen_check(step: Step) -> bool:
    call = call_of(step)
    return call is not None and call.keyword.group is Group.CHECK and call.keyword.effect is Effect.READ


def is_absence_check(step: Step) -> bool:
    """Whether the step checks that something is not there. Such a check passes on almost any wrong screen."""
    call = call_of(step)
    return call is not None and call.checks_absence


def checks_in(steps: Iterable[Step], project: Project, entered: tuple[str, ...] = ()) -> Iterator[Step]:
    """Yield the checks that are sure to run and can fail, in nested modules too.

    What a Condition runs is left out, since it may not run. `entered` names the enclosing modules, to end recursion.
    """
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
