"""Checks for what cannot be pointed at: a row that has gone, and a message that shows only for a moment."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from optics.locate.anchored import is_plain_text
from optics.locate.nearness import whole_value
from optics.locate.query import Interaction
from optics.locate.rows import row_around
from optics.locator import quoted
from optics.record.actions import ActionKind, PersonAction
from optics.record.cells import sought_text
from optics.record.checks import lasting_words, present_on
from optics.record.inputs import PersonInput
from optics.record.naming import NamedElement, RecordingNamer
from optics.record.presses import texts_in
from optics.screen import DIALOG_ROLES, Node

_MOST = 3
# A row's Delete may be followed by a menu's, and then by a dialog's.
_ACTIONS_LOOKED_AT = 3
_NOTICE_ROLES = ("alert", "status")


def suggested_checks(asking: PersonInput, actions: Sequence[PersonAction], namer: RecordingNamer) -> list[PersonAction]:
    """Each of them would have failed before the last action."""
    recent = [action for action in actions if action.kind is not ActionKind.CHECK][-_ACTIONS_LOOKED_AT:]
    if not recent or not recent[-1].screen.nodes:
        return []
    checks = chain(_of_rows_gone(recent, asking, namer), _of_messages(recent[-1], asking, namer))
    return list({check.element.locator: check for check in checks if check.element}.values())[:_MOST]


def _of_rows_gone(recent: Sequence[PersonAction], asking: PersonInput, namer: RecordingNamer) -> Iterator[PersonAction]:
    before, now = recent[-1].screen, asking.screen
    # On another page every row is gone.
    if before.url.partition("?")[0] != now.url.partition("?")[0]:
        return
    for action in reversed(recent):
        row = row_around(action.node) if action.node else ()
        names = [text for part in row for text in texts_in(part) if is_plain_text(text) and text is not action.node]
        locator = f"row={quoted(names[0].text)}" if names else ""
        if names and present_on(before, locator, namer) and not present_on(now, locator, namer):
            element = NamedElement(locator, Interaction.INSPECT, names[0], action.screen)
            yield PersonAction(ActionKind.CHECK, asking, "Assert Absence", element, is_of_absence=True)


def _of_messages(action: PersonAction, asking: PersonInput, namer: RecordingNamer) -> Iterator[PersonAction]:
    for screen in filter(None, (action.glimpse, action.after, asking.screen)):
        known = {node.text for node in action.screen.nodes if node.visible}
        for text in islice((node for node in screen.nodes if node.text not in known and _is_message(node)), _MOST):
            locator = sought_text(lasting_words(whole_value(text)))
            if not present_on(action.screen, locator, namer) and present_on(screen, locator, namer):
                element = NamedElement(locator, Interaction.INSPECT, text, screen)
                yield PersonAction(ActionKind.CHECK, asking, "Assert Presence", element)


def _is_message(node: Node) -> bool:
    if not (is_plain_text(node) and node.on_screen and any(map(str.isalpha, node.text))) or node.control():
        return False
    roles = {outer.role for outer in node.lineage()}
    return not roles.isdisjoint(_NOTICE_ROLES) or (node.floating and roles.isdisjoint(DIALOG_ROLES))
