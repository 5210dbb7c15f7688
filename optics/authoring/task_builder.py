"""Building a model's task from an objective's recorded steps. The model gets their data, but not the steps."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence

from optics.agent.task import AuthoringTask, RecordedValue
from optics.errors import OpticsError
from optics.keywords.call import Argument, Call
from optics.keywords.items import ITEMS
from optics.keywords.parameters import ALTERNATIVES, FILE, TYPED
from optics.keywords.targets import read_target, read_targets
from optics.locate.query import Interaction, Query, Target
from optics.project.model import Step
from optics.runner.session import Session
from optics.safety.intent import Intent
from optics.secrets import MARK, is_secret_name
from optics.variables import whole_name
from optics.versions.expanded_test import (
    ExpandedTest,
    ObjectiveSteps,
    all_steps,
    call_of,
    checks_in,
    is_absence_check,
    is_action,
)
from optics.words import holds_words, words_of


def task_for(
    objective: ObjectiveSteps, recorded: Sequence[Step], test: ExpandedTest, session: Session, *, checks: bool
) -> AuthoringTask:
    """Return the task of re-authoring one objective. With `checks`, the model may write checks too."""
    actions = [step for step in recorded if is_action(step)]
    calls = list(_calls_of(actions))
    elements: list[str] = []
    for call in calls:
        elements += [element.cell for element in call.elements]
    names = _names_in(elements, calls, session)
    instructions = [step.instruction for step in actions if step.instruction]
    intent = Intent(names, (objective.description, *instructions))
    awaited = tuple(_awaited_texts(test, session))
    values = _recorded_values(calls, session, public_text=" ".join([objective.description, *awaited]))
    return AuthoringTask(objective.description, intent, values, tuple(elements), awaited, checks)


def data_of(step: Step) -> list[Argument]:
    """Return the arguments that an action types, chooses or uploads."""
    call = call_of(step)
    if call is None or not is_action(step):
        return []
    return _data_arguments(call)


def _calls_of(steps: Iterable[Step]) -> Iterator[Call]:
    for step in steps:
        if call := call_of(step):
            yield call


def _names_in(elements: Sequence[str], calls: Sequence[Call], session: Session) -> tuple[str, ...]:
    """Return the names of the recorded elements, and the options that the recorded steps choose."""
    names: list[str] = []
    for cell in elements:
        if target := _read_target(cell, session):
            names += Intent.of(target).names
    for call in calls:
        names += [option.cell for option in (*call.of_type(ALTERNATIVES), *call.of_type(ITEMS))]
    return tuple(names)


def _data_arguments(call: Call) -> list[Argument]:
    data_types = (TYPED, ALTERNATIVES, ITEMS, FILE)
    return [argument for argument in call.arguments if argument.parameter.type in data_types]


def _read_target(cell: str, session: Session) -> Target | None:
    with contextlib.suppress(OpticsError):
        return read_target(cell, session.variables)
    return None


def _recorded_values(calls: Sequence[Call], session: Session, public_text: str) -> tuple[RecordedValue, ...]:
    """Return the data that the steps enter, each under a name. `public_text` is what the model is shown anyway."""
    values: dict[str, RecordedValue] = {}
    for call in calls:
        target = None
        if call.elements:
            target = _read_target(call.elements[0].cell, session)
        for argument in _data_arguments(call):
            if argument.cell in values:
                continue
            if _is_password(argument, target):
                session.secrets.add(_text_of(argument.cell, session))
            taken_names = [*session.variables.names(), *(value.name for value in values.values())]
            name = whole_name(argument.cell) or _unused_name(target, taken_names)
            shown = _text_to_show(argument, target, session, public_text)
            values[argument.cell] = RecordedValue(name, argument.cell, str(target or ""), shown)
    return tuple(values.values())


def _is_password(argument: Argument, target: Target | None) -> bool:
    if argument.parameter.type is not TYPED or target is None:
        return False
    return is_secret_name(str(target)) or Intent.of(target).is_about_password


def _text_to_show(argument: Argument, target: Target | None, session: Session, public_text: str) -> str:
    """Return the argument's text if it is known to be no secret, or else an empty text."""
    text = _text_of(argument.cell, session)
    is_typed = argument.parameter.type is TYPED
    may_be_password = is_typed and not holds_words(public_text, text) and not _is_plain_field(target, session)
    if may_be_password or session.secrets.held_by(text):
        return ""
    return text


def _text_of(cell: str, session: Session) -> str:
    """Return the cell with its variables filled in, or an empty text if one of them is not set yet."""
    with contextlib.suppress(OpticsError):
        return next(iter(session.variables.expand(cell)), "")
    return ""


def _unused_name(target: Target | None, taken: Sequence[str]) -> str:
    """Return a name for a value that goes into the target, such as `email_value` or `email_value_2`."""
    words = []
    if target:
        words = words_of(target.name or target.locators[0].value)
    stem = "_".join([*words[-3:], "value"])
    name = stem
    number = 1
    while name in taken:
        number += 1
        name = f"{stem}_{number}"
    return name


def _is_plain_field(target: Target | None, session: Session) -> bool:
    """Whether the screen shows the target as a non-password field. Only the screen can prove that."""
    if target is None or not session.driver.has_app:
        return False
    with contextlib.suppress(OpticsError):
        node = session.finder.inspect(Query(target, Interaction.TYPE)).best
        return bool(node and node.editable and not node.password)
    return False


def _awaited_texts(test: ExpandedTest, session: Session) -> Iterator[str]:
    """Yield the texts that the test's checks expect to see."""
    checks = checks_in(all_steps(test), session.project)
    positive_checks = (check for check in checks if not is_absence_check(check))
    for call in _calls_of(positive_checks):
        for argument in call.arguments:
            parameter = argument.parameter
            if parameter.type is ALTERNATIVES and not argument.cell.startswith(MARK):
                yield _text_of(argument.cell, session)
            elif parameter.type is ITEMS and not argument.cell.startswith(MARK):
                yield from _text_of(argument.cell, session).split("|")
            elif parameter.is_element and parameter.interaction is not Interaction.READ:
                yield from _wordings_in(argument.cell, session)


def _wordings_in(cell: str, session: Session) -> Iterator[str]:
    """Yield the texts by which the cell's locators find their elements."""
    with contextlib.suppress(OpticsError):
        for target in read_targets(cell, session.variables):
            yield from (locator.value for locator in target.locators if locator.is_wording)
