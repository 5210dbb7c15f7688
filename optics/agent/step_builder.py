"""Turning a model's answer into an ordinary step, and asking the guards about it. Nothing here presses or types."""

import re
from dataclasses import replace

from optics.agent.actions import GuardedActions
from optics.agent.answers import Answer, Refusal
from optics.agent.element_names import ElementNamer
from optics.agent.screen_listing import ScreenListing
from optics.agent.task import AuthoringTask, ProposedStep, SessionView
from optics.agent.text_input import TextInputPolicy
from optics.errors import Code, OpticsError
from optics.keywords.binding import Argument, Call, bind
from optics.keywords.declaration import Group
from optics.keywords.parameters import ADDRESS, ELEMENT, ELEMENTS, FILE, TYPED
from optics.keywords.registry import find_keyword
from optics.locate.query import Interaction
from optics.locator import quoted, text_locator
from optics.project.model import Step
from optics.safety.guards import Guards
from optics.screen import Node, Point, Screen
from optics.variables import literal, names_in, whole_name
from optics.words import shorten

_PRESSING = (Interaction.PRESS, Interaction.TOGGLE, Interaction.SELECT, Interaction.UPLOAD)
_POINTING = ("press_by_percentage", "press_by_coordinates")
_LONGEST_WAIT = 30
_WAIT_FOR_OPTIONAL = "3"
_HARMLESS_KEY = re.compile(r"(Shift\+)?Tab|Escape|Page(Up|Down)|Home|End|Arrow\w+|(Control|Meta)\+a")


class StepBuilder:
    def __init__(self, session: SessionView, task: AuthoringTask) -> None:
        self._session, self._task, self._driver = session, task, session.finder.driver
        self.guards = Guards(task.meaning, session.project.settings.risky_words)
        self.naming = ElementNamer(session, task.elements)
        self._actions = GuardedActions(session.finder, self.guards, session.secrets)
        self._typing = TextInputPolicy(session, task)

    def write(self, answer: Answer, listing: ScreenListing) -> ProposedStep:
        """Raises Refusal."""
        if answer.keyword not in (known.slug for known in self._task.keywords):
            raise Refusal(f"'{answer.keyword}' is not one of the allowed keywords")
        try:
            proposed = self._write(bind(Step(answer.keyword, answer.params)), listing)
        except LookupError as error:
            raise Refusal(str(error)) from error
        except OpticsError as error:
            if error.code is Code.DRIVER_DIED:
                raise
            raise Refusal(error.message.rstrip(".")) from error
        instruction = shorten(self._session.secrets.mask(answer.reason), 160)
        # A spreadsheet would run a cell that starts like a formula.
        proposed.step = replace(
            proposed.step, instruction=instruction.lstrip("=+-@ ") or shorten(self._task.objective, 160)
        )
        return proposed

    def _write(self, call: Call, listing: ScreenListing) -> ProposedStep:
        repeat = call.argument("repeat")
        if call.store_as or (repeat and repeat.cell != "1"):
            raise Refusal("store_as and repeat are not allowed, so take one action at a time")
        proposed = ProposedStep(Step(call.keyword.name), listing.screen)
        if call.keyword.slug in _POINTING:
            return self._point(call, proposed)
        arguments = [each for each in call.arguments if each.parameter.is_for_models]
        cells = {argument.parameter.name: self._cell(call, argument, proposed, listing) for argument in arguments}
        if call.keyword.slug == "detect_and_press":
            cells.setdefault("timeout", _WAIT_FOR_OPTIONAL)
        proposed.step = Step(call.keyword.name, _laid_out(call, cells))
        proposed.risk = proposed.risk or self._risk_of(bind(proposed.step), proposed)
        return proposed

    def _cell(self, call: Call, argument: Argument, proposed: ProposedStep, listing: ScreenListing) -> str:
        kind, written = argument.parameter.type, argument.cell
        if kind is ELEMENT and argument.parameter.interaction not in (Interaction.INSPECT, Interaction.READ):
            return self._element(written, argument.parameter.interaction, proposed, listing)
        if kind in (ELEMENT, ELEMENTS) and (row := listing.row(written)):
            return self._looked_for(call, row, listing.screen)
        if kind is TYPED:
            return self._typed(written, proposed)
        cell = self._typing.cell_for(written)
        if kind in (FILE, ADDRESS):
            self._require_given(cell, by_variable=kind is ADDRESS)
        elif call.keyword.group is not Group.CHECK and self._holds_secret(cell):
            raise Refusal("a secret goes only into its own field")
        elif kind.label == "seconds" and argument.read(self._session.variables) > _LONGEST_WAIT:
            return str(_LONGEST_WAIT)
        return cell

    def _element(self, reference: str, interaction: Interaction, proposed: ProposedStep, listing: ScreenListing) -> str:
        if name := whole_name(reference):
            reference = self._session.variables.values(name, data=False)[0]
        node, proposed.screen = self._actions.named("press_element", [reference], interaction, listing)
        return self._settle_on(node, interaction, proposed)

    def _settle_on(self, node: Node, interaction: Interaction, proposed: ProposedStep) -> str:
        proposed.node = node
        proposed.risk = self.guards.against_press(node) if interaction in _PRESSING else ""
        if not proposed.risk:
            self._actions.ready(node, interaction)
        return self.naming.cell_for(node, proposed.screen, interaction)

    def _looked_for(self, call: Call, row: Node, screen: Screen) -> str:
        """What a check is after in a text is what it says."""
        if call.keyword.slug == "assert_text":
            return self.naming.cell_for(row, screen, Interaction.READ)
        if row.is_control or not row.own_text or self._session.secrets.held_by(row.text):
            return self.naming.cell_for(row, screen, Interaction.INSPECT)
        return literal(f"text={quoted(row.text)}" if "|" in row.text else text_locator(row.text))

    def _typed(self, written: str, proposed: ProposedStep) -> str:
        field = proposed.node = proposed.node or self._driver.focused()
        if field is None or not field.editable:
            raise Refusal("no field has the focus, so use enter_text")
        typed = self._typing.into(field, written)
        proposed.invented = typed.invented
        if len(typed.keys) > 1 and typed.keys[-1] in ("Enter", "Space"):
            raise Refusal("press one key at a time")
        proposed.risk = next(filter(None, (self._risk_of_key(key, field) for key in typed.keys)), "")
        return typed.cell

    def _holds_secret(self, cell: str) -> bool:
        return any(map(self._session.secrets.held_by, self._session.variables.expand(cell, data=False)))

    def _require_given(self, cell: str, *, by_variable: bool) -> None:
        """A page must not be able to talk a model into opening an address or uploading a file."""
        named = re.search(rf"(?<![\w./-]){re.escape(cell)}(?![\w/-]|\.\w)", self._task.objective)
        given = cell in (value.cell for value in self._task.values) or (named and not names_in(cell))
        if not given and not (by_variable and whole_name(cell)):
            raise Refusal(f"'{cell}' is not given by the objective or the test")

    def _point(self, call: Call, proposed: ProposedStep) -> ProposedStep:
        across, down = (argument.read(self._session.variables) for argument in call.arguments[:2])
        in_percent = call.keyword.slug == "press_by_percentage"
        under = self._driver.node_at(self._driver.point(across, down) if in_percent else Point(across, down))
        proposed.screen = self._driver.screen()
        node = under and proposed.screen.twin(under.control() or under)
        if node and (node.is_control or node.own_text):
            proposed.step = Step(
                find_keyword("press_element").name, (self._settle_on(node, Interaction.PRESS, proposed),)
            )
            return proposed
        if node is None or node.tag in ("canvas", "iframe", "embed", "object"):
            proposed.risk = "what lies at that point cannot be checked"
        proposed.step = Step(call.keyword.name, (f"{across:g}", f"{down:g}"))
        return proposed

    def _risk_of(self, call: Call, proposed: ProposedStep) -> str:
        name = call.keyword.slug
        if name not in ("press_keycode", "go_back", "select_dropdown_option") and not name.startswith("swipe"):
            return ""
        values = {argument.parameter.name: argument.read(self._session.variables) for argument in call.arguments}
        if name == "select_dropdown_option":
            return self.guards.against_risk(Node(role="option", name=values["option"][0]))
        if not name.startswith("swipe"):
            return self._risk_of_key(values.get("keycode", "Back"), self._driver.focused())
        # On a phone, a sideways swipe on a row or a slider can delete or pay.
        if self._driver.platform == "browser" or values.get("direction") in ("up", "down"):
            return ""
        start = Point(values.get("coor_x", 0), values.get("coor_y", 0))
        start = start if "coor_x" in values else self._driver.point(*(values.get(f"percent_{a}", 50) for a in "xy"))
        under = proposed.node or self._driver.node_at(start)
        return self.guards.against_risk(under.control() or under) if under else ""

    def _risk_of_key(self, key: str, focused: Node | None) -> str:
        if key in ("Enter", "Space"):
            return self.guards.against_enter(focused, self._driver.screen())
        edits = focused and focused.editable and key in ("Backspace", "Delete")
        return "" if edits or key == "Back" or _HARMLESS_KEY.fullmatch(key) else f"the key {key} could do anything"


def _laid_out(call: Call, cells: dict[str, str]) -> tuple[str, ...]:
    """By position as far as that goes, and by name after a gap or where a value looks like `name=`."""
    laid: list[str] = []
    in_place = True
    for place, parameter in enumerate(call.keyword.parameters):
        cell = cells.get(parameter.name)
        in_place &= cell is not None and not (place and re.match(r"\w+=", cell))
        if cell is not None:
            laid.append(cell if in_place else f"{parameter.name}={cell}")
    return tuple(laid)
