"""Checks for what cannot be pointed at: a row that has gone, and a message that shows only for a moment."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from optics.locate.anchored import is_plain_text
from optics.locate.nearness import whole_value
from optics.locate.query import Interaction
from optics.locate.rows import row_around
from optics.locator import quoted
from optics.record.actions import ActionKind, RecordedAction
from optics.record.cells import sought_text
from optics.record.checks import present_on
from optics.record.inputs import PersonInput
from optics.record.naming import NamedElement, RecordingNamer
from optics.record.presses import texts_in
from optics.screen import DIALOG_ROLES, Node, Screen

_MOST = 3
# A row's Delete may be followed by a menu's, and then by a dialog's.
_ACTIONS_LOOKED_AT = 3
_NOTICE_ROLES = ("alert", "status")


def suggested_checks(
    asking: PersonInput, actions: Sequence[RecordedAction], namer: RecordingNamer
) -> list[RecordedAction]:
    """Each of them would have failed before the last action."""
    recent = [action for action in actions if action.kind is not ActionKind.CHECK][-_ACTIONS_LOOKED_AT:]
    if not recent or not recent[-1].screen.nodes:
        return []
    found = chain(_of_rows_gone(recent, asking.screen, namer), _of_messages(recent[-1], asking.screen, namer))
    checks = [RecordedAction(ActionKind.CHECK, asking, keyword, element) for keyword, element in islice(found, _MOST)]
    return list({check.element.locator: check for check in checks if check.element}.values())


def _of_rows_gone(
    recent: Sequence[RecordedAction], now: Screen, namer: RecordingNamer
) -> Iterator[tuple[str, NamedElement]]:
    before = recent[-1].screen
    for action in reversed(recent):
        row = row_around(action.node) if action.node else ()
        names = [text for part in row for text in texts_in(part) if is_plain_text(text) and text is not action.node]
        # On another page every row is gone.
        if names and before.url.partition("?")[0] == now.url.partition("?")[0]:
            locator = f"row={quoted(names[0].text)}"
            if present_on(before, locator, namer) and not present_on(now, locator, namer):
                yield "Assert Absence", NamedElement(locator, Interaction.INSPECT, names[0], action.screen)


def _of_messages(action: RecordedAction, now: Screen, namer: RecordingNamer) -> Iterator[tuple[str, NamedElement]]:
    for screen in filter(None, (action.glimpse, action.after, now)):
        for text in filter(_is_message, screen.nodes):
            locator = sought_text(whole_value(text).text)
            if not present_on(action.screen, locator, namer) and present_on(screen, locator, namer):
                yield "Assert Presence", NamedElement(locator, Interaction.INSPECT, text, screen)


def _is_message(node: Node) -> bool:
    if not (is_plain_text(node) and node.on_screen and any(map(str.isalpha, node.text))) or node.control():
        return False
    roles = {outer.role for outer in node.lineage()}
    return not roles.isdisjoint(_NOTICE_ROLES) or (node.floating and roles.isdisjoint(DIALOG_ROLES))
