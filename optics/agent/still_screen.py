"""Reading the screen for a listing: once nothing moves, and knowing what lies behind a dialog."""

import time

from optics.drivers.protocol import Driver
from optics.locate.deadline import Deadline
from optics.locate.dialogs import top_dialog
from optics.locate.regions import contains
from optics.screen import Node, Screen

_LONGEST_WAIT = 2
# Longer than the pause in which a library has drawn a dialog, and not yet begun to show it.
_BETWEEN_READINGS = 0.08
_NOTICE_ROLES = ("alert", "status")
BEHIND_DIALOG = "a dialog"


def read_still_screen(driver: Driver) -> Screen:
    """The whole screen. A node that a modal dialog keeps a person from has `cover` set to BEHIND_DIALOG."""
    driver.settle()
    screen = driver.screen()
    # A phone has settled only once its screen stands still, and shows nothing behind a dialog.
    if driver.platform != "browser":
        return screen
    deadline = Deadline(_LONGEST_WAIT)
    while deadline.remaining:
        time.sleep(_BETWEEN_READINGS)
        earlier, screen = screen, driver.screen()
        if not screen.is_animating and _layout_of(screen) == _layout_of(earlier):
            break
    if dialog := top_dialog(screen):
        _mark_behind(dialog, driver)
    return screen


def _layout_of(screen: Screen) -> list[object]:
    """Where the controls are. A clock or a spinner changes for ever, and is not waited for."""
    return [(node.handle, node.box) for node in screen.nodes if node.visible and node.is_control]


def _mark_behind(dialog: Node, driver: Driver) -> None:
    for branch in dialog.lineage():
        for other in branch.parent.children if branch.parent else ():
            if other is not branch:
                _mark_unless_above(other, driver)


def _mark_unless_above(part: Node, driver: Driver) -> None:
    """A list that the dialog opens is often drawn outside it, and so is a toast."""
    nodes = [node for node in (part, *part.descendants()) if node.visible]
    texts = [node for node in nodes if node.own_text and node.on_screen]
    hit = driver.node_at(texts[0].box.centre) if texts else None
    if hit and any(outer.handle == texts[0].handle for outer in hit.lineage()):
        return
    notices = [node for node in nodes if node.role in _NOTICE_ROLES and node.floating]
    for node in nodes:
        if not any(contains(notice, node) for notice in notices):
            node.cover = BEHIND_DIALOG
