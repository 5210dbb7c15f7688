"""A test written out in full, and what kind of step each of its steps is."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from optics.errors import OpticsError
from optics.keywords.binding import Call, bind
from optics.keywords.http_checks import has_checks
from optics.keywords.registry import Group
from optics.project.entries import unescape
from optics.project.model import Case, Project, Step
from optics.words import slug

# A script may check or set anything, and Get Text fails when its element is gone.
_KEPT_ACTIONS = ("execute_script", "get_text")
_OPTIONAL_ACTIONS = ("detect_and_press", "hover_element", "answer_next_dialog")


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
    return bool(
        call and call.keyword.group is Group.ACTION and not call.store_as and call.keyword.slug not in _KEPT_ACTIONS
    )


def is_passive(step: Step) -> bool:
    """An action that only looks around, or that passes without doing anything."""
    keyword = slug(step.keyword)
    return keyword in _OPTIONAL_ACTIONS or keyword.startswith("scroll")


def is_screen_check(step: Step) -> bool:
    call = call_of(step)
    return bool(call and call.keyword.group is Group.CHECK and call.keyword.slug != "assert_equality")


def is_absence_check(step: Step) -> bool:
    """Such a check passes on almost any wrong screen."""
    call = call_of(step)
    state = call.argument("element_state") if call else None
    return slug(step.keyword) == "assert_absence" or bool(state and slug(state.cell) == "invisible")


def checks_in(steps: Iterable[Step], project: Project, entered: tuple[str, ...] = ()) -> Iterator[Step]:
    """The checks that are sure to run and can fail, in nested modules too. What a Condition runs is not sure."""
    for step in steps:
        call = call_of(step)
        if call is None:
            continue
        name, first = call.keyword.slug, call.arguments[0].cell if call.arguments else ""
        if name in ("execute_module", "run_loop") and first in project.modules and first not in entered:
            yield from checks_in(project.modules[first].steps, project, (*entered, first))
        elif _can_fail(call) or (name == "invoke_api" and first in project.apis and has_checks(project.apis[first])):
            yield step


def _can_fail(call: Call) -> bool:
    fail = call.argument("fail")
    only_answers = call.keyword.slug == "validate_screen" or (fail and slug(fail.cell) not in ("true", "yes", "1"))
    return call.keyword.group is Group.CHECK and not only_answers
