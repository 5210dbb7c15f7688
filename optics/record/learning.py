"""Teaching the memory what each recorded element looked like and did, as a run of the test would."""

from collections.abc import Sequence
from dataclasses import replace

from optics.effects.traffic import ActionSpan
from optics.heal.memory import RememberedElement
from optics.heal.proposals import CheckedElement
from optics.heal.request import HealRequest
from optics.heal.watching import WatchedAction
from optics.keywords.binding import bind
from optics.live.session import LiveSession
from optics.locate.query import Interaction
from optics.record.actions import ActionKind, PersonAction
from optics.record.naming import NamedElement
from optics.record.steps import WrittenStep
from optics.results import StepResult
from optics.runner.step_context import StepContext

# The page tells of a press as it ends, and gets the click just after.
_END_OF_INPUT = 0.05


def span_of(action: PersonAction) -> ActionSpan:
    return ActionSpan(action.input.facts.began, action.ended + _END_OF_INPUT, action.followed_at)


def learn(live: LiveSession, written: Sequence[WrittenStep], test: str) -> None:
    """What it learns waits for the end of the session's test, as a run's does."""
    for each in written:
        action, element = each.action, each.action.element
        # After a replay, an earlier action's requests are no longer known.
        if element is None or each.step.keyword != action.keyword or action.is_learned:
            continue
        action.is_learned = True
        if action.kind is ActionKind.ENTRY:
            live.session.memory.redactor.typed(action.text)
        known = _memory_of(live, each, element, test)
        snapshot = known.new_snapshot(element.node, element.screen) if known else None
        if known and snapshot:
            known.saw(snapshot)
        if known and snapshot and action.kind is not ActionKind.CHECK:
            _learn_effect(live, action, element, known)


def _memory_of(live: LiveSession, written: WrittenStep, element: NamedElement, test: str) -> RememberedElement | None:
    step, query = written.step, element.query
    call = bind(step)
    is_check = written.action.kind is ActionKind.CHECK
    if not (CheckedElement.can_be_remembered(query.target) if is_check else call.keyword.heals):
        return None
    if is_check:
        is_read = query.interaction is Interaction.READ or not element.node.control()
        query = replace(query, interaction=Interaction.READ if is_read else Interaction.PRESS)
    record = StepResult("", step.keyword)
    running = StepContext(live.step_runner, step, call, record)
    request = HealRequest(query, str, step, call, record, running, case=test)
    return live.session.memory.recall(request, for_checks=is_check)


def _learn_effect(live: LiveSession, action: PersonAction, element: NamedElement, known: RememberedElement) -> None:
    traffic = live.session.healing.watcher.traffic
    traffic.page_url = element.screen.url
    watched = WatchedAction(known, element.node, element.screen, traffic, live.session.memory.redactor.text)
    watched.span = span_of(action)
    watched.text = action.text
    watched.is_learning = True
    if action.after and action.kind not in (ActionKind.ENTRY, ActionKind.CHOICE):
        watched.watch_screen(action.screen)
        watched.see(action.after)
    if not traffic.met_mock(watched.span):
        known.did(watched.effect(), watched.page)
