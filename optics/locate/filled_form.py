"""The field that was filled last, and what follows from it for the next steps."""

from optics.drivers.protocol import Driver
from optics.locate.dialogs import dialog_around
from optics.locate.query import Interaction
from optics.locate.text_match import TextMatch
from optics.matching.drawn import opens_calendar
from optics.screen import Node

_FILLING = (Interaction.TYPE, Interaction.TOGGLE, Interaction.SELECT, Interaction.UPLOAD)


class FilledForm:
    def __init__(self) -> None:
        self._with_popup: Node | None = None  # The field, while its calendar or list may be open.
        self._around_field: list[Node] = []  # The ancestors of the field that was filled last, the nearest first.

    def note(self, node: Node, interaction: Interaction) -> None:
        """Call this for each element that a step has acted on."""
        if interaction is not Interaction.READ:
            has_popup = interaction is Interaction.SELECT or (interaction is Interaction.TYPE and opens_calendar(node))
            self._with_popup = node if has_popup else None
        if interaction in _FILLING:
            self._around_field = list(node.ancestors())
        elif interaction is Interaction.PRESS and self._submits(node):
            self._around_field = []

    def close_popup(self, driver: Driver) -> bool:
        """Close the calendar or list that the last step has left open over the next fields. False if there is none."""
        field, self._with_popup = self._with_popup, None
        focused = driver.focused() if field else None
        if field is None or focused is None or all(outer.handle != field.handle for outer in focused.lineage()):
            return False
        if opens_calendar(focused):
            # Escape would throw the date away.
            driver.press_key("Tab")
        elif focused.attributes.get("aria-expanded") == "true":
            driver.press_key("Escape")
        return True

    def submit_first(self, matches: dict[Node, TextMatch]) -> dict[Node, TextMatch]:
        """The matches without the links and tabs, if the form's button is among them, even a disabled one."""
        visible = [node for node in matches if node.visible and node.control()]
        buttons = [node for node in visible if self._submits(node)] or self._beside_field(visible)
        if len(visible) < 2 or len(buttons) != 1:
            return matches
        # A dialog that has opened since comes first, whatever it holds.
        dialog = dialog_around(buttons[0])
        others = [node for node in visible if node is not buttons[0] and dialog_around(node) is dialog]
        navigating = set(filter(_only_navigates, others))
        return {node: match for node, match in matches.items() if node not in navigating}

    def _submits(self, node: Node) -> bool:
        form = next((outer for outer in self._around_field if outer.role == "form"), None)
        button = node.control()
        if form is None or button is None or button.attributes.get("type") not in ("submit", "image"):
            return False
        return any(outer.handle == form.handle for outer in button.ancestors())

    def _beside_field(self, nodes: list[Node]) -> list[Node]:
        """With no submit button: a button that is nearer to the field than any match, all the others being links."""
        buttons = [node for node in nodes if _role_of_control(node) == "button"]
        if len(buttons) != 1 or any(_role_of_control(node) not in ("button", "link", "tab") for node in nodes):
            return []
        for outer in self._around_field:
            inside = [node for node in nodes if any(part.handle == outer.handle for part in node.ancestors())]
            if inside:
                return buttons if inside == buttons else []
        return []


def _only_navigates(node: Node) -> bool:
    is_in_navigation = any(outer.role in ("navigation", "banner") for outer in node.ancestors())
    return is_in_navigation or _role_of_control(node) in ("link", "tab", "menuitem", "")


def _role_of_control(node: Node) -> str:
    control = node.control()
    return control.role if control else ""
