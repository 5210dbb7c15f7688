"""The one check for every action that the user did not write, whether it comes from memory, a text or a model.

The rules go by what a keyword declares that it does. An effect that has no rule here is refused.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from optics.drivers.dialog_guard import DialogGuard
from optics.drivers.protocol import Driver
from optics.keywords.declaration import ELEMENT_EFFECTS, Effect, ModelUse
from optics.locate.query import Interaction
from optics.safety.action import ActionToCheck, ElementUse, Origin
from optics.safety.controls import PRESSING_KEYS, is_opaque, reached_by_enter, why_inert
from optics.safety.guards import Guards
from optics.safety.intent import Intent
from optics.safety.refusal import Refusal, RefusalKind
from optics.safety.typing_rules import against_typing
from optics.screen import Node, Screen

Checks = Iterator[Refusal | None]

_PRESSING = (Interaction.PRESS, Interaction.TOGGLE, Interaction.SELECT, Interaction.UPLOAD)
_HARMLESS_EFFECTS = (Effect.READ, Effect.SCROLL, Effect.HOVER, Effect.SWITCH_TAB, Effect.ANSWER_DIALOG, Effect.LAUNCH)
_NAVIGATING_KEY = re.compile(r"(Shift\+)?Tab|Escape|Page(Up|Down)|Home|End|Arrow\w+")
_EDITING_KEYS = ("Backspace", "Delete", "Control+a", "Meta+a")


class Gate:
    def __init__(
        self,
        driver: Driver,
        intent: Intent,
        risky_words: Sequence[str] = (),
        also_against_press: Callable[[Node], Refusal | None] | None = None,
    ) -> None:
        """`also_against_press` is a further rule for whatever is pressed, by a click or by Enter."""
        self._driver = driver
        self._guards = Guards(intent, risky_words)
        self._intent = intent
        self._also_against_press = also_against_press

    def check(self, action: ActionToCheck) -> Refusal | None:
        """The first reason against the action. It only reads the app."""
        opposite = None
        for refusal in filter(None, self._checks(action)):
            # A person who is asked only about an opposite must not thereby allow a risk.
            if refusal.kind is not RefusalKind.OPPOSITE:
                return refusal
            opposite = opposite or refusal
        return opposite

    def pressed_by_key(self, action: ActionToCheck) -> list[Node]:
        """The controls that the action would press with Enter or Space."""
        if action.text and set(action.text.keys) & set(PRESSING_KEYS):
            focused: Node | None = action.elements[0].node
        elif set(action.inputs.keys) & set(PRESSING_KEYS):
            focused = self._driver.focused()
        else:
            return []
        return reached_by_enter(self._driver.screen().twin(focused) or focused) if focused else []

    @contextmanager
    def guarding_dialogs(self, origin: Origin) -> Iterator[DialogGuard]:
        """Wrap an action, to dismiss risky dialogs that it opens. A harmless control may ask "Delete everything?"."""
        if origin is Origin.ON_THE_WAY:
            with self._dismissing_dialogs() as guard:
                yield guard
            return
        guard = DialogGuard(self._reason_to_dismiss)
        # A heal by memory or text found the step's own element, so its dialogs are expected and need no guard.
        if origin.is_model:
            self._driver.dialog_guard = guard
        try:
            yield guard
        finally:
            guard.is_acting = False

    def _checks(self, action: ActionToCheck) -> Checks:
        # A person may overrule the later refusals, so those that nobody may overrule come first.
        yield _against_keyword(action)
        for use in action.elements:
            if use.interaction is Interaction.TYPE:
                yield against_typing(use.node, action, self._intent)
        for use in action.elements:
            yield from self._element_checks(use, action)
        if action.origin.is_heal:
            yield self._against_submitting_elsewhere(action)
        else:
            yield from self._input_checks(action)

    def _element_checks(self, use: ElementUse, action: ActionToCheck) -> Checks:
        node, origin = use.node, action.origin
        if origin.is_model and is_opaque(node):
            yield Refusal(RefusalKind.UNCHECKABLE, f"what lies in a {node.tag} cannot be checked")
        if use.interaction in _PRESSING or action.keyword.effect in (Effect.PRESS, Effect.DRAG):
            # Pressing a heading always works, so such a heal would pass its step with nothing done.
            if origin in (Origin.HEAL_BY_TEXT, Origin.HEAL_BY_MODEL) and (why := why_inert(node, use.interaction)):
                yield Refusal(RefusalKind.OTHER_ELEMENT, why)
            yield self._against_press(node)
        elif _must_not_be_opposite(use, origin):
            yield self._guards.against_opposite(node)

    def _against_submitting_elsewhere(self, action: ActionToCheck) -> Refusal | None:
        """Check what a healed step's Enter would press. The user wrote it, so only if the field is not remembered."""
        text = action.text
        if text and text.was_password is None and "Enter" in text.keys:
            return self._against_enter(action.elements[0].node, action.screen)
        return None

    def _input_checks(self, action: ActionToCheck) -> Checks:
        """Check a model's inputs other than elements: options, keys, going back, swipes and points."""
        effect, inputs = action.keyword.effect, action.inputs
        for option in inputs.options:
            yield self._guards.against_risk(Node(role="option", name=option))
        for key in action.text.keys if action.text else ():
            yield self._against_key(key, action.elements[0].node)
        for key in inputs.keys:
            yield self._against_key(key, self._driver.focused())

        if effect is Effect.GO_BACK:
            yield self._guards.against_going_back()
        elif effect is Effect.SWIPE:
            yield self._against_swipe(action)
        elif effect is Effect.PRESS and inputs.point:
            yield self._against_point(action)
        elif not _has_been_checked(action):
            yield Refusal(RefusalKind.UNCHECKABLE, f"what {action.keyword.name} does cannot be checked")

    def _against_press(self, node: Node) -> Refusal | None:
        refusal = self._guards.against_press(node)
        if refusal is None and self._also_against_press:
            return self._also_against_press(node)
        return refusal

    def _against_point(self, action: ActionToCheck) -> Refusal | None:
        node = action.inputs.point and self._driver.node_at(action.inputs.point)
        node = node and action.screen.twin(node.control() or node)
        if not node or is_opaque(node):
            return Refusal(RefusalKind.UNCHECKABLE, "what lies at that point cannot be checked")
        # A press on a backdrop, for example to close a menu, reaches none of the controls inside the backdrop.
        is_backdrop = not node.is_control and not node.own_text
        return None if is_backdrop else self._against_press(node)

    def _against_key(self, key: str, focused: Node | None) -> Refusal | None:
        if key in PRESSING_KEYS:
            return self._against_enter(focused, self._driver.screen())
        if key == "Back":
            return self._guards.against_going_back()
        is_in_plain_field = focused is not None and focused.editable and not focused.password
        if _NAVIGATING_KEY.fullmatch(key) or (key in _EDITING_KEYS and is_in_plain_field):
            return None
        return Refusal(RefusalKind.UNCHECKABLE, f"the key {key} is not allowed, since it could do anything")

    def _against_enter(self, focused: Node | None, screen: Screen) -> Refusal | None:
        if focused is None:
            return None
        for control in reached_by_enter(screen.twin(focused) or focused):
            if refusal := self._against_press(control):
                return Refusal(refusal.kind, f"Enter would reach a control that is off limits: {refusal.reason}")
        return None

    def _against_swipe(self, action: ActionToCheck) -> Refusal | None:
        """Refuse a sideways swipe on a risky control. On a phone, swiping a row or a slider can delete or pay."""
        if self._driver.platform == "browser" or action.inputs.direction in ("up", "down"):
            return None
        if action.elements:
            under: Node | None = action.elements[0].node
        else:
            under = self._driver.node_at(action.inputs.point or self._driver.point(50, 50))
        return self._guards.against_risk(under.control() or under) if under else None

    def _reason_to_dismiss(self, kind: str, message: str) -> str | None:
        refusal = self._guards.against_risk(Node(role=f"the {kind} dialog", name=message))
        return f"{refusal}, so it was dismissed" if refusal else None

    @contextmanager
    def _dismissing_dialogs(self) -> Iterator[DialogGuard]:
        """Dismiss every dialog during a step on the way. The user's preset answer is kept for the user's own step."""
        driver = self._driver
        users_answer = driver.dialog_answer
        driver.dialog_answer = None
        driver.dialog_guard = DialogGuard(lambda kind, message: "nobody has read it")
        try:
            yield driver.dialog_guard
        finally:
            driver.dialog_guard = None
            driver.dialog_answer = users_answer


def _against_keyword(action: ActionToCheck) -> Refusal | None:
    # A heal keeps the keyword that the user wrote.
    if action.origin.is_heal:
        return None
    needed = ModelUse.HEALING if action.origin is Origin.ON_THE_WAY else ModelUse.AUTHORING
    if action.keyword.model_use < needed:
        return Refusal(RefusalKind.NOT_ALLOWED, f"'{action.keyword.slug}' is not one of the allowed keywords")
    return None


def _must_not_be_opposite(use: ElementUse, origin: Origin) -> bool:
    """Whether an element that is not pressed is checked for being an opposite, as Last name is of First name."""
    if origin is Origin.HEAL_BY_MEMORY:
        # The matcher has recognised it, and what is read or scrolled may well say something else by now.
        return use.interaction is Interaction.TYPE
    # An objective may need fields that it does not name. A step or a sentence means one element.
    return origin not in (Origin.ON_THE_WAY, Origin.AUTHORING)


def _has_been_checked(action: ActionToCheck) -> bool:
    """Whether the rules for its elements and keys have covered all that its effect can do."""
    effect = action.keyword.effect
    if effect in ELEMENT_EFFECTS:
        return bool(action.elements)
    if effect is Effect.PRESS_KEY:
        return bool(action.inputs.keys)
    return effect in _HARMLESS_EFFECTS
