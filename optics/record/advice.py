"""What to tell the person before a recording is saved."""

from collections.abc import Sequence
from itertools import takewhile

from optics.live.session import LiveSession
from optics.record.actions import ActionKind, PersonAction
from optics.screen import Screen

ABOUT_REPLAY = "A replay does every step again in a fresh window, and so also repeats what they save or send."


def has_something_to_save(actions: Sequence[PersonAction]) -> bool:
    return len(actions) > 1 or any(action.kind is not ActionKind.VISIT for action in actions)


def screen_before_last_action(actions: Sequence[PersonAction]) -> Screen | None:
    """A reload is to show the same again, so the action before it counts. None if that opened an address."""
    changing = [action for action in actions if action.kind is not ActionKind.CHECK and not action.is_reload]
    return changing[-1].screen if changing and changing[-1].screen.nodes else None


def warnings_about_checks(actions: Sequence[PersonAction]) -> list[str]:
    closing_checks = list(takewhile(lambda action: action.kind is ActionKind.CHECK, reversed(actions)))
    if not any(action.kind is ActionKind.CHECK for action in actions):
        return ["Nothing is checked, so this test will pass even when the app gives a wrong result."]
    if not closing_checks:
        return ["No check follows the last step, so the test will not notice if that step does nothing."]
    if all(check.held_before for check in closing_checks):
        return ["What is checked at the end was so before the last step too. Check something that the step changed."]
    return []


def clash_of(name: str, live: LiveSession, actions: Sequence[PersonAction]) -> str:
    """A sentence on what the project has under this name, which saving would replace. Empty if it has nothing."""
    project = live.read_project()
    if case := project.cases.get(name):
        return f"There is a test '{name}' at {case.source}."
    module = project.modules.get(name)
    if module and not (actions and actions[-1].module):
        return f"There is a module '{name}' at {module.source}."
    return ""
