"""The keyword that puts a checkbox or a switch in a state."""

import contextlib
from typing import Literal

from optics.drivers.protocol import NotDelivered, ToggleState
from optics.errors import Code, OpticsError, mismatch
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group, ModelUse, Restraint, Trait
from optics.keywords.parameters import ElementToToggle
from optics.keywords.registry import keyword
from optics.keywords.waiting import poll_activity
from optics.locate.captions import field_for
from optics.locate.not_found import ElementNotFound
from optics.locate.query import Interaction, Lookup, Obstacle
from optics.screen import ROW_ROLES, Node

_RADIO_ROLES = ("radio", "menuitemradio")


@keyword(Group.ACTION, Effect.ENTER_DATA, heals=True, model=ModelUse.AUTHORING, traits=Trait.OWN_EFFECTS)
def set_checkbox(context: Context, element: ElementToToggle, state: Literal["on", "off"]) -> None:
    """Turn a checkbox or a switch on or off. It is pressed only if it must be, and has to reach that state."""

    def press_if_needed(node: Node) -> "_Toggle | Restraint":
        toggle = _Toggle(context, node)
        if toggle.state == state:
            context.note(f"It was {state} already.")
            return Restraint.NOTHING_TO_DO
        if state == "off" and toggle.node.role in _RADIO_ROLES:
            message = f"{toggle.node} cannot be turned off. Turn on another of its group."
            raise OpticsError(Code.FAILED, message)
        toggle.press()
        return toggle

    # A form may show its defaults until its values have loaded.
    context.driver.settle()
    if _is_locked_in(context, context.finder.look(element.query()), state):
        return
    try:
        pressed = context.act(element.query(), press_if_needed)
    except ElementNotFound as missing:
        if not _is_locked_in(context, missing.lookup, state):
            raise
    else:
        if isinstance(pressed, _Toggle):
            pressed.reach(state)


def _is_locked_in(context: Context, lookup: Lookup, state: ToggleState) -> bool:
    node = lookup.node
    if lookup.obstacle is not Obstacle.DISABLED or node is None or node.checked is None:
        return False
    with contextlib.suppress(NotDelivered):
        if context.driver.toggle_state(node) == state:
            context.matched(str(node))
            context.note(f"It is disabled, and was {state} already.")
            return True
    return False


class _Toggle:
    """The element that has the state, followed through the app's redrawing of it."""

    def __init__(self, context: Context, found: Node) -> None:
        self._context = context
        self._driver = context.driver
        self._found = found
        self.node = found if found.checked is not None else self._toggle_of(found)
        self.state = self._driver.toggle_state(self.node)

    def _toggle_of(self, found: Node) -> Node:
        """The toggle that a label, a wrapper or a caption in a screenshot stands for."""
        screen = self._driver.screen()
        in_tree = self._driver.node_at(found.box.centre) if found.by_sight else found
        node = screen.twin(in_tree) if in_tree else None
        toggles: list[Node | None] = []
        if node:
            toggles += [outer for outer in node.lineage() if outer.checked is not None][:1]
        if node and not toggles:
            toggles += [inner for inner in node.descendants() if inner.checked is not None]
        if node and not toggles and (found.by_sight or node.tag == "label"):
            toggles.append(field_for(node, screen, Interaction.TOGGLE))
        if len(toggles) > 1:
            raise OpticsError(Code.FAILED, f"{found} holds {len(toggles)} checkboxes. Name one of them.")
        if not toggles or toggles[0] is None or toggles[0].checked is None:
            fix = "Name a checkbox or a switch, or use Press Checkbox and then check what the app shows."
            raise OpticsError(Code.FAILED, f"{found} does not say whether it is on or off. {fix}")
        return toggles[0]

    def press(self) -> None:
        surface = self._found
        if self.node is not surface:
            surface = self._context.finder.make_ready(self.node, Interaction.TOGGLE).ready or surface
        self._driver.press(surface)

    def reach(self, wanted: ToggleState) -> None:
        """Wait for the state. One that is partly on comes between the other two, so it may take a second press."""
        before = self.state
        now = self._await_change(before)
        if now not in (None, before, wanted) and "mixed" in (before, now):
            try:
                self.press()
            except NotDelivered as refusal:
                raise OpticsError(Code.FAILED, f"{self.node} is {now}, and needs a second press: {refusal}.") from None
            now = self._await_change(now)
        if now is None:
            fix = "If that is what it should do, use Press Checkbox."
            raise OpticsError(Code.FAILED, f"{self.node} went away when it was pressed, so its state is unknown. {fix}")
        if now != wanted:
            raise mismatch(f"{self.node} after the press", wanted, now)

    def _await_change(self, before: ToggleState | None) -> ToggleState | None:
        """Its state with the app at rest, since an app takes back a change that its server refuses."""
        now = None
        for activity, _ in poll_activity(self._driver, self._driver.element_timeout):
            now = self._read()
            if now not in (None, before) and not activity.awaited:
                break
        return now

    def _read(self) -> ToggleState | None:
        with contextlib.suppress(NotDelivered):
            return self._driver.toggle_state(self.node)
        alike = [node for node in self._driver.screen().nodes if node.visible and _is_redrawn(node, self.node)]
        if len(alike) > 1:
            alike = [node for node in alike if node.box.overlaps(self.node.box)]
        if len(alike) != 1:
            return None
        self.node = alike[0]
        with contextlib.suppress(NotDelivered):
            return self._driver.toggle_state(self.node)
        return None


def _is_redrawn(node: Node, earlier: Node) -> bool:
    return node.checked is not None and _marks_of(node) == _marks_of(earlier)


def _marks_of(node: Node) -> tuple[str, ...]:
    """What tells one toggle from the others. One with no name has only its row."""
    row = next((outer for outer in node.ancestors() if outer.role in ROW_ROLES), node.parent)
    field = node.attributes.get("name", ""), node.attributes.get("value", "")
    # A switch's own text may be its state.
    name = node.name if node.name != node.text else node.label
    return node.role, *field, name or (row.text.replace(node.text, "") if row else "")
