"""Telling a press or a key that did something from a stray one, and writing one that only closed a popup."""

from collections.abc import Hashable

from optics.locate.anchored import is_plain_text
from optics.locate.query import Interaction
from optics.locate.regions import contains
from optics.record.actions import ActionKind, PersonAction
from optics.record.naming import RecordingNamer
from optics.screen import Node, Screen

_STATE_ATTRIBUTES = ("aria-selected", "aria-expanded", "aria-sort", "aria-current", "aria-pressed")
_HIGHEST_MARKED = 3  # How far above a pressed element a class may mark it as chosen.
_HIGHEST_FRAME = 4  # How far above a field its frame and its label may be.
_TEXTS_TRIED = 10


def did_something(action: PersonAction) -> bool:
    """The page must have answered at once, and look different since. Either alone may be its own doing."""
    if not action.has_reaction:
        return False
    if action.after is None or action.kind is ActionKind.KEY or action.after.url != action.screen.url:
        return True
    return _look_of(action.screen) != _look_of(action.after) or _is_marked_anew(action, action.after)


def _look_of(screen: Screen) -> list[Hashable]:
    shown = (node for node in screen.nodes if node.visible and (node.own_text or node.is_control))
    return [(node.own_text, node.checked, *map(node.attributes.get, _STATE_ATTRIBUTES)) for node in shown]


def _is_marked_anew(action: PersonAction, after: Screen) -> bool:
    """A card that is chosen may change nothing but its class. A field's changes with the focus."""
    node = action.node
    twin = after.twin(node) if node else None
    if node is None or twin is None or node.editable:
        return False
    if action.kind is ActionKind.DRAG:
        return twin.parent is not None and node.parent is not None and twin.parent.handle != node.parent.handle
    pairs = list(zip(node.lineage(), twin.lineage(), strict=False))[:_HIGHEST_MARKED]
    return any(
        old.attributes.get("class") != new.attributes.get("class") for old, new in pairs if _is_small(old, after)
    )


def _is_small(node: Node, screen: Screen) -> bool:
    return node.box.area < screen.width * screen.height / 4


def only_focused(press: PersonAction, field: Node) -> bool:
    """Whether the press did no more than to put the caret into the field, which Enter Text does by itself."""
    node, twin = press.node, press.screen.twin(field)
    if node is None or twin is None or not (twin.visible or twin.laid_out) or press.dialog_answer:
        return False
    if press.input.node(press.input.facts.labelled) is twin or contains(twin, node):
        return True
    control = node.control()
    frame = list(twin.lineage())[: _HIGHEST_FRAME + 1]
    if control and control.role and control not in frame:
        return False
    around = next((outer for outer in node.lineage() if outer in frame), None)
    return around is not None and not any(part.editable and part is not twin for part in around.descendants())


def only_closed_something(press: PersonAction) -> bool:
    """Whether it was a press on the blank of the page, after which something has gone."""
    node = press.node
    if press.kind is not ActionKind.PRESS or node is None or node.control() or node.own_text:
        return False
    return not _is_small(node, press.screen) or not (press.element and press.element.is_in_words)


def as_closing_step(press: PersonAction, namer: RecordingNamer) -> None:
    """The blank has no name. A backdrop is closed by Escape, and a popup by a press on any plain text."""
    node, screen = press.node, press.screen
    if node and node.floating and not _is_small(node, screen):
        _as_escape(press)
        return
    is_page = node is not None and node.tag in ("html", "body")
    if not is_page and (press.after is None or _has_new_controls(screen, press.after)):
        return
    staying = {node.handle for node in (press.after or screen).nodes if node.visible}
    popup = [node.box for node in screen.nodes if node.on_screen and node.handle not in staying]
    texts = [text for text in screen.nodes if _is_inert(text) and text.handle in staying]
    texts = [text for text in texts if not any(map(text.box.overlaps, popup))]
    for text in sorted(texts, key=lambda text: text.role != "heading")[:_TEXTS_TRIED]:
        element = namer.readable_name([text], screen, Interaction.PRESS)
        if element and element.is_in_words:
            press.element = element
            return
    _as_escape(press)


def _as_escape(press: PersonAction) -> None:
    press.become(ActionKind.KEY, "Press Keycode")
    press.element = None
    press.cells = ["Escape"]


def _has_new_controls(before: Screen, after: Screen) -> bool:
    """Then the blank may be a thing of its own, such as a card that opens."""
    known = {node.handle for node in before.nodes if node.visible}
    return any(node.visible and node.floating and node.is_control and node.handle not in known for node in after.nodes)


def _is_inert(text: Node) -> bool:
    is_in_label = any(outer.tag == "label" for outer in text.lineage())
    is_in_reach = text.on_screen and not text.floating
    # A count or a time will be another in the next run.
    is_lasting = is_plain_text(text) and not any(map(str.isdigit, text.text))
    return is_lasting and is_in_reach and not text.control() and not is_in_label
