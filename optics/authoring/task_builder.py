"""What a model may draw on from an objective's recorded steps, without being shown them."""

import contextlib
from collections.abc import Iterator, Sequence
from itertools import count

from optics.agent.task import AuthoringTask, RecordedValue
from optics.errors import OpticsError
from optics.keywords.binding import Argument, Call
from optics.keywords.parameters import ALTERNATIVES, FILE, TYPED
from optics.keywords.targets import read_target, read_targets
from optics.locate.query import Interaction, Query, Target
from optics.project.model import Step
from optics.runner.session import Session
from optics.safety.intent import Intent
from optics.secrets import MARK, is_secret_name
from optics.variables import whole_name
from optics.versions.expanded_test import ExpandedTest, ObjectiveSteps, call_of, checks_in, is_absence_check, is_action
from optics.words import holds_words, words_of


def task_for(
    row: ObjectiveSteps, recorded: Sequence[Step], script: ExpandedTest, session: Session, *, checks: bool
) -> AuthoringTask:
    actions = [step for step in recorded if is_action(step)]
    calls = list(filter(None, map(call_of, actions)))
    elements = [element.cell for call in calls for element in call.elements]
    targets = [target for cell in elements if (target := _read_target(cell, session))]
    options = [option.cell for call in calls for option in call.of_type(ALTERNATIVES)]
    names = (*(name for target in targets for name in Intent.of(target).names), *options)
    prose = (row.description, *(step.instruction for step in actions if step.instruction))
    awaited = tuple(_awaited(script, session))
    values = _values(calls, session, public=" ".join([row.description, *awaited]))
    return AuthoringTask(row.description, Intent(names, prose), values, tuple(elements), awaited, checks)


def data_of(step: Step) -> list[Argument]:
    """What an action types, chooses or uploads."""
    call = call_of(step)
    return _data(call) if call and is_action(step) else []


def _data(call: Call) -> list[Argument]:
    return [argument for argument in call.arguments if argument.parameter.type in (TYPED, ALTERNATIVES, FILE)]


def _read_target(cell: str, session: Session) -> Target | None:
    with contextlib.suppress(OpticsError):
        return read_target(cell, session.variables)
    return None


def _values(calls: Sequence[Call], session: Session, public: str) -> tuple[RecordedValue, ...]:
    values: dict[str, RecordedValue] = {}
    for call in calls:
        target = _read_target(call.elements[0].cell, session) if call.elements else None
        for argument in (each for each in _data(call) if each.cell not in values):
            is_typed = argument.parameter.type is TYPED
            if is_typed and target and (is_secret_name(str(target)) or Intent.of(target).is_about_password):
                _keep_secret(argument.cell, session)
            taken = [*session.variables.names(), *(value.name for value in values.values())]
            name = whole_name(argument.cell) or _fresh_name(target, taken)
            text = _text_of(argument.cell, session)
            is_open = not is_typed or holds_words(public, text) or _is_plain_field(target, session)
            shown = text if is_open and not session.secrets.held_by(text) else ""
            values[argument.cell] = RecordedValue(name, argument.cell, str(target or ""), shown)
    return tuple(values.values())


def _keep_secret(cell: str, session: Session) -> None:
    session.secrets.add(_text_of(cell, session))


def _text_of(cell: str, session: Session) -> str:
    """Empty while a variable in it has not been set."""
    with contextlib.suppress(OpticsError):
        return next(iter(session.variables.expand(cell)), "")
    return ""


def _fresh_name(target: Target | None, taken: Sequence[str]) -> str:
    words = words_of(target.name or target.locators[0].value) if target else []
    stem = "_".join([*words[-3:], "value"])
    return next(name for number in count(1) if (name := stem if number == 1 else f"{stem}_{number}") not in taken)


def _is_plain_field(target: Target | None, session: Session) -> bool:
    """Only the field itself can show that a text is no password."""
    if target is None or not session.driver.has_app:
        return False
    with contextlib.suppress(OpticsError):
        node = session.finder.inspect(Query(target, Interaction.TYPE)).best
        return bool(node and node.editable and not node.password)
    return False


def _awaited(script: ExpandedTest, session: Session) -> Iterator[str]:
    checks = checks_in((step for row in script for step in row.steps), session.project)
    for call in filter(None, (call_of(check) for check in checks if not is_absence_check(check))):
        for argument in call.arguments:
            if argument.parameter.type is ALTERNATIVES and not argument.cell.startswith(MARK):
                yield _text_of(argument.cell, session)
            elif argument.parameter.is_element and argument.parameter.interaction is not Interaction.READ:
                with contextlib.suppress(OpticsError):
                    targets = read_targets(argument.cell, session.variables)
                    yield from (each.value for target in targets for each in target.locators if each.is_wording)
