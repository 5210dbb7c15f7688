"""Turning a model's answer into an ordinary step, and asking the gate about it. Nothing here presses or types."""

import re
from dataclasses import replace

from optics.agent.answered_step import AnsweredStep, cells_of, read_step
from optics.agent.answers import Answer
from optics.agent.chosen_elements import made_ready
from optics.agent.element_names import ElementNamer
from optics.agent.screen_listing import ScreenListing
from optics.agent.task import AuthoringTask, ProposedStep, SessionView
from optics.agent.text_input import CheckedText, TextInputPolicy
from optics.errors import OpticsError
from optics.keywords.call import Argument, Call
from optics.keywords.declaration import Group, Trait
from optics.keywords.inputs import inputs_of
from optics.keywords.parameters import ADDRESS, FILE, SECONDS, TYPED
from optics.keywords.targets import read_targets
from optics.locate.generated_names import has_generated_id
from optics.locate.query import Interaction
from optics.locator import quoted, text_locator
from optics.project.model import Step
from optics.safety.action import ActionToCheck, ElementUse
from optics.safety.gate import Gate
from optics.safety.refusal import Refusal, RefusalKind, refusal_from
from optics.screen import Node, Screen
from optics.variables import literal, names_in, whole_name
from optics.words import shorten

_LONGEST_WAIT = 30
# An optional element costs its whole timeout in every run in which it does not come.
_WAIT_FOR_OPTIONAL = "3"
_LONGEST_INSTRUCTION = 160


class StepBuilder:
    def __init__(self, session: SessionView, task: AuthoringTask, gate: Gate, namer: ElementNamer) -> None:
        self._session = session
        self._task = task
        self._gate = gate
        self._namer = namer
        self._text_policy = TextInputPolicy(session, task)

    def build(self, answer: Answer, listing: ScreenListing) -> ProposedStep:
        """The step for an answer. Raises Refusal, except that one a person may overrule becomes the step's `risk`."""
        try:
            return self._build(answer, listing)
        except LookupError as error:
            raise Refusal(RefusalKind.UNUSABLE, str(error)) from error
        except OpticsError as error:
            raise refusal_from(error) from error

    def _build(self, answer: Answer, listing: ScreenListing) -> ProposedStep:
        finder = self._session.finder
        answered = read_step(answer.keyword, answer.params, finder, self._session.variables, listing)
        call = answered.call
        typed = next((self._text_policy.read(argument.cell) for argument in call.of_type(TYPED)), None)
        cells = self._value_cells(answered, typed, listing)
        action = self._as_action(answered, cells, typed)
        risk = self._gate.check(action)
        if risk and not risk.can_be_confirmed:
            raise risk

        for parameter in call.keyword.elements:
            if node := answered.nodes.get(parameter.name):
                if not risk:
                    made_ready(node, parameter.interaction, finder)
                cells[parameter.name] = self._namer.cell_for(node, answered.screen, parameter.interaction)
        return ProposedStep(
            step=Step(call.keyword.name, tuple(cells_of(call, cells)), instruction=self._instruction(answer)),
            screen=answered.screen,
            node=action.elements[0].node if action.elements else None,
            risk=risk,
            invented=typed is not None and typed.invented,
            pressed_by_key=tuple(self._gate.pressed_by_key(action)),
        )

    def _as_action(self, answered: AnsweredStep, cells: dict[str, str], typed: CheckedText | None) -> ActionToCheck:
        driver = self._session.finder.driver
        elements = answered.elements
        if typed and not elements:
            focused = driver.focused()
            if focused is None or not focused.editable:
                raise Refusal(RefusalKind.UNUSABLE, "no field has the focus, so name the field to type into")
            elements = (ElementUse(focused, Interaction.TYPE),)
        call = answered.call
        arguments = [replace(each, cell=cells.get(each.parameter.name, each.cell)) for each in call.arguments]
        inputs = inputs_of(replace(call, arguments=tuple(arguments)), self._session.variables, driver)
        text = typed.facts if typed else None
        return ActionToCheck(self._task.origin, call.keyword, answered.screen, elements, text, inputs)

    def _value_cells(self, answered: AnsweredStep, typed: CheckedText | None, listing: ScreenListing) -> dict[str, str]:
        """The step's cells by parameter name, except those for the elements that the step acts on."""
        call = answered.call
        cells = {}
        if Trait.OPTIONAL in call.keyword.traits:
            cells = {each.name: _WAIT_FOR_OPTIONAL for each in call.keyword.parameters if each.type is SECONDS}
        for argument in call.arguments:
            parameter = argument.parameter
            if parameter.name in answered.nodes:
                continue
            if typed and parameter.type is TYPED:
                cells[parameter.name] = typed.cell
            elif parameter.is_element and (row := listing.row(argument.cell)):
                cells[parameter.name] = self._cell_to_look_for(row, listing.screen, parameter.interaction)
            else:
                if parameter.is_element:
                    self._refuse_fleeting(argument.cell)
                cells[parameter.name] = self._plain_cell(call, argument)
        return cells

    def _cell_to_look_for(self, row: Node, screen: Screen, interaction: Interaction) -> str:
        """The cell for a row to check or read. Plain text is checked by its words, so a change fails the check."""
        is_plain_text = not row.is_control and row.own_text and not self._session.secrets.held_by(row.text)
        if interaction is Interaction.READ or not is_plain_text:
            return self._namer.cell_for(row, screen, interaction)
        # In a bare cell, `|` would divide the text into several elements.
        if "|" in row.text:
            return literal(f"text={quoted(row.text)}")
        return literal(text_locator(row.text))

    def _refuse_fleeting(self, cell: str) -> None:
        """Refuse a path or a generated id that the model wrote itself. The project's own elements may be anything."""
        if names_in(cell):
            return
        for target in read_targets(cell, self._session.variables):
            if any(locator.is_positional or has_generated_id(locator) for locator in target.locators):
                raise Refusal(
                    RefusalKind.UNUSABLE, f"'{cell}' will not last, so name a row of the listing or use scopes"
                )

    def _plain_cell(self, call: Call, argument: Argument) -> str:
        cell_type = argument.parameter.type
        cell = self._text_policy.cell_for(argument.cell)
        if cell_type in (FILE, ADDRESS):
            self._require_given(cell, may_be_variable=cell_type is ADDRESS)
        elif call.keyword.group is not Group.CHECK and self._holds_secret(cell):
            raise Refusal(RefusalKind.SECRET, "a secret goes only into its own field")
        elif cell_type is SECONDS and argument.read(self._session.variables) > _LONGEST_WAIT:
            return str(_LONGEST_WAIT)
        return cell

    def _holds_secret(self, cell: str) -> bool:
        return any(map(self._session.secrets.held_by, self._session.variables.expand(cell, data=False)))

    def _require_given(self, cell: str, *, may_be_variable: bool) -> None:
        """Refuse an address or file that the objective or test does not give, since a page could have suggested it."""
        is_recorded = any(value.cell == cell for value in self._task.values)
        whole_path = rf"(?<![\w./-]){re.escape(cell)}(?![\w/-]|\.\w)"
        is_in_objective = re.search(whole_path, self._task.objective) and not names_in(cell)
        if not (is_recorded or is_in_objective or (may_be_variable and whole_name(cell))):
            raise Refusal(RefusalKind.NOT_ALLOWED, f"'{cell}' is not given by the objective or the test")

    def _instruction(self, answer: Answer) -> str:
        reason = shorten(self._session.secrets.mask(answer.reason), _LONGEST_INSTRUCTION)
        # A spreadsheet would run a cell that starts like a formula.
        return reason.lstrip("=+-@ ") or shorten(self._task.objective, _LONGEST_INSTRUCTION)
