"""Taking one action for a model, through the normal way of finding elements and past the guards."""

from collections.abc import Sequence
from typing import Any

from optics.agent.answers import Refusal
from optics.agent.screen_listing import ScreenListing
from optics.drivers.keys import split_keys
from optics.drivers.protocol import NotDelivered
from optics.errors import Code, OpticsError
from optics.keywords.binding import bind
from optics.locate.durable import durable_locator
from optics.locate.finder import Finder
from optics.locate.query import Interaction, Obstacle, Query, Target
from optics.locator import parse_locator
from optics.project.model import Step
from optics.results import SuggestedStep
from optics.safety.dialogs import dismissing_dialogs
from optics.safety.guards import Guards
from optics.screen import Node, Screen
from optics.secrets import MASK, Secrets
from optics.variables import Variables, literal

KEYWORDS = ("press_element", "enter_text", "scroll", "swipe_by_percentage", "press_keycode", "press_by_percentage")
_HARMLESS_KEYS = ("Tab", "Shift+Tab", "Escape", "PageUp", "PageDown", "Home", "End")
_ARROW_KEYS = ("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight")
_PRESSING_KEYS = ("Enter", "Space")
# The guards cannot see what a press on one of these would do.
_OPAQUE_TAGS = ("canvas", "iframe", "embed", "object")


class GuardedActions:
    def __init__(self, finder: Finder, guards: Guards, secrets: Secrets) -> None:
        self._finder, self._driver = finder, finder.driver
        self._guards, self._secrets = guards, secrets

    def named(
        self, keyword: str, params: Sequence[str], interaction: Interaction, listing: ScreenListing | None
    ) -> tuple[Node, Screen]:
        """The node that an answer's parameters name, as the screen is now."""
        if keyword == "press_by_percentage":
            values = _values(keyword, params)
            found = self._driver.node_at(self._driver.point(values["percent_x"], values["percent_y"]))
            found = found and (found.control() or found)
        elif params:
            found = self._by_reference(params[0], interaction, listing)
        else:
            raise Refusal("it names no element")
        screen = self._driver.screen()
        node = found and screen.twin(found)
        if node is None:
            raise Refusal("nothing is there on the screen now")
        if node.tag in _OPAQUE_TAGS:
            raise Refusal(f"what lies in a {node.tag} cannot be checked")
        return node, screen

    def _by_reference(self, reference: str, interaction: Interaction, listing: ScreenListing | None) -> Node | None:
        try:
            if listing and (row := listing.row(reference)):
                return row
            lookup = self._finder.look(Query(Target((parse_locator(reference),)), interaction))
        except LookupError as error:
            raise Refusal(str(error)) from error
        except OpticsError as error:
            raise _refusal(error) from error
        if lookup.equals > 1:
            raise Refusal(f"'{reference}' matches {lookup.equals} elements, so name a row of the listing")
        if lookup.obstacle is Obstacle.MISSING:
            raise Refusal(f"'{reference}' finds nothing")
        return lookup.node

    def ready(self, node: Node, interaction: Interaction) -> Node:
        lookup = self._finder.make_ready(node, interaction)
        if not lookup.ready:
            raise Refusal(f"{node} is {lookup.obstacle}" + (f" ({lookup.detail})" if lookup.detail else ""))
        return lookup.ready

    def take(self, keyword: str, params: Sequence[str], listing: ScreenListing | None = None) -> SuggestedStep:
        """Take a step on the way, and give it back in a form that a module could hold. Raises Refusal."""
        if keyword not in KEYWORDS:
            raise Refusal(f"'{keyword}' is not one of the allowed keywords")
        # The answer that the user gave in advance is for the step's own dialog.
        for_the_step, self._driver.dialog_answer = self._driver.dialog_answer, None
        try:
            with dismissing_dialogs(self._driver):
                step = self._take(keyword, params, listing)
                self._driver.settle()
        except NotDelivered as refusal:
            raise Refusal(str(refusal)) from refusal
        except OpticsError as error:
            raise _refusal(error) from error
        finally:
            self._driver.dialog_answer = for_the_step
        return step

    def _take(self, keyword: str, params: Sequence[str], listing: ScreenListing | None) -> SuggestedStep:
        if keyword in ("press_element", "press_by_percentage"):
            return self._press(keyword, params, listing)
        if keyword == "enter_text":
            return self._type(params, listing)
        values = _values(keyword, params)
        if keyword == "scroll":
            self._driver.scroll(values["direction"])
        elif keyword == "press_keycode":
            self._press_key(values["keycode"])
        else:
            self._swipe(values["percent_x"], values["percent_y"], values.get("direction", "right"), values)
        return SuggestedStep(keyword, list(params))

    def _press(self, keyword: str, params: Sequence[str], listing: ScreenListing | None) -> SuggestedStep:
        node, screen = self.named(keyword, params, Interaction.PRESS, listing)
        if keyword == "press_by_percentage" and not node.control():
            # A press on a backdrop, as closes a menu, has no element worth naming.
            values = _values(keyword, params)
            object_to(self._guards.against_risk(node) if node.own_text else "")
            self._driver.press_at(self._driver.point(values["percent_x"], values["percent_y"]))
            return SuggestedStep(keyword, list(params[:2]))
        object_to(self._guards.against_press(node))
        locator = durable_locator(node, screen, self._finder, Interaction.PRESS, self._secrets, prefer_text=True)
        self._driver.press(self.ready(node, Interaction.PRESS))
        return SuggestedStep("press_element", [locator or node.wording])

    def _type(self, params: Sequence[str], listing: ScreenListing | None) -> SuggestedStep:
        if len(params) < 2:
            raise Refusal("enter_text needs an element and a text")
        node, screen = self.named("enter_text", params, Interaction.TYPE, listing)
        text, keys = split_keys(params[1])
        if keys or "\n" in text:
            raise Refusal("keys cannot be typed as text, so use press_keycode")
        if node.password or MASK in text:
            raise Refusal("a password is typed only by the step itself")
        locator = durable_locator(node, screen, self._finder, Interaction.TYPE, self._secrets, prefer_text=True)
        self._driver.fill(self.ready(node, Interaction.TYPE), text)
        return SuggestedStep("enter_text", [locator or node.wording, text])

    def _press_key(self, key: str) -> None:
        if key in _PRESSING_KEYS:
            object_to(self._guards.against_enter(self._driver.focused(), self._driver.screen()))
        elif key == "Back":
            opposed = self._guards.opposes("Back")
            object_to(opposed and f"going back is the opposite of '{opposed}'")
        elif key not in (*_HARMLESS_KEYS, *_ARROW_KEYS):
            raise Refusal(f"the key {key} is not allowed")
        self._driver.press_key(key)

    def _swipe(self, percent_x: float, percent_y: float, direction: Any, values: dict[str, Any]) -> None:
        start = self._driver.point(percent_x, percent_y)
        # On a phone, a sideways swipe on a row or a slider can delete or pay.
        if self._driver.platform != "browser" and direction in ("left", "right"):
            under = self._driver.node_at(start)
            object_to(self._guards.against_risk(under.control() or under) if under else "")
        self._driver.swipe_by_percentage(percent_x, percent_y, direction, values.get("swipe_length", 50))


def object_to(objection: str) -> None:
    if objection:
        raise Refusal(objection)


def _values(keyword: str, params: Sequence[str]) -> dict[str, Any]:
    """The parameters as the keyword would read them, with no access to the test's variables."""
    nothing = Variables({}, Secrets())
    try:
        call = bind(Step(keyword, tuple(map(literal, params))))
        return {argument.parameter.name: argument.read(nothing) for argument in call.arguments}
    except OpticsError as error:
        raise Refusal(error.message.rstrip(".")) from error


def _refusal(error: OpticsError) -> Exception:
    return error if error.code is Code.DRIVER_DIED else Refusal(error.message.rstrip("."))
