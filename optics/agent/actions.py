"""Taking a step that leads to a lost element, such as opening a menu. A model proposes it, or a heal replays it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from optics.agent.answered_step import AnsweredStep, cells_of, read_step
from optics.agent.chosen_elements import made_ready
from optics.agent.screen_listing import ScreenListing
from optics.drivers.keys import split_keys
from optics.drivers.protocol import NotDelivered
from optics.errors import OpticsError
from optics.keywords.call import Call
from optics.keywords.declaration import Keyword
from optics.keywords.inputs import inputs_of
from optics.keywords.parameters import TYPED
from optics.keywords.registry import find_keyword
from optics.locate.durable import durable_locator
from optics.locate.finder import Finder
from optics.results import SuggestedStep
from optics.safety.action import ActionToCheck, Origin, TextToType
from optics.safety.gate import Gate
from optics.safety.refusal import Refusal, RefusalKind, refusal_from
from optics.screen import Node
from optics.secrets import MARK, MASK, Secrets
from optics.variables import Variables, literal

# Runs a call's keyword on exactly the given nodes, which are keyed by parameter name.
RunOnNodes = Callable[[Call, Mapping[str, Node]], None]
_PLACEHOLDER = "text"


class GuardedActions:
    def __init__(self, finder: Finder, gate: Gate, secrets: Secrets, run_on_nodes: RunOnNodes) -> None:
        self._finder = finder
        self._gate = gate
        self._secrets = secrets
        self._run_on_nodes = run_on_nodes
        # A step on the way has no access to the test's variables.
        self._no_variables = Variables({}, Secrets())

    def take(self, keyword: str, params: Sequence[str], listing: ScreenListing | None = None) -> SuggestedStep:
        """Take the step, and give it back in a form that a module could hold. Raises Refusal."""
        try:
            step = self._read(keyword, params, listing)
            if refusal := self._gate.check(self._as_action(step)):
                raise refusal
            cells = self._cells_to_keep(step)
            self._run(step, cells)
        except NotDelivered as not_delivered:
            raise Refusal(RefusalKind.UNUSABLE, str(not_delivered)) from not_delivered
        except OpticsError as error:
            raise refusal_from(error) from error
        return _as_suggested(step.call, cells)

    def _read(self, keyword: str, params: Sequence[str], listing: ScreenListing | None) -> AnsweredStep:
        """A text to type is taken by its place and as it is, even when it is empty or looks like `index=3`."""
        place = _place_of_text(find_keyword(keyword))
        if place is None or place >= len(params):
            return read_step(keyword, params, self._finder, self._no_variables, listing)
        with_placeholder = [*params[:place], _PLACEHOLDER, *params[place + 1 :]]
        step = read_step(keyword, with_placeholder, self._finder, self._no_variables, listing)
        arguments = [
            replace(argument, cell=params[place]) if argument.parameter.type is TYPED else argument
            for argument in step.call.arguments
        ]
        return replace(step, call=replace(step.call, arguments=tuple(arguments)))

    def _as_action(self, step: AnsweredStep) -> ActionToCheck:
        call = step.call
        text = next((self._text_to_type(argument.cell) for argument in call.of_type(TYPED)), None)
        inputs = inputs_of(call, self._no_variables, self._finder.driver)
        return ActionToCheck(Origin.ON_THE_WAY, call.keyword, step.screen, step.elements, text, inputs)

    def _text_to_type(self, written: str) -> TextToType:
        keys = [key for key, _ in split_keys(written)[1]]
        if "\n" in written:
            keys.append("Enter")
        is_secret = MASK in written or written.startswith(MARK) or self._secrets.held_by(written)
        return TextToType(is_secret, is_from_test=False, keys=tuple(keys))

    def _cells_to_keep(self, step: AnsweredStep) -> dict[str, str]:
        """The step's cells by parameter name, with each listing row such as `e7` replaced by a durable locator."""
        cells = {argument.parameter.name: argument.cell for argument in step.call.arguments}
        for parameter in step.call.keyword.elements:
            if node := step.nodes.get(parameter.name):
                interaction = parameter.interaction
                locator = durable_locator(node, step.screen, self._finder, interaction, self._secrets, prefer_text=True)
                cells[parameter.name] = locator or node.wording or str(node)
        return cells

    def _run(self, step: AnsweredStep, cells: Mapping[str, str]) -> None:
        arguments = [replace(each, cell=literal(cells[each.parameter.name])) for each in step.call.arguments]
        with self._gate.guarding_dialogs(Origin.ON_THE_WAY):
            ready = {}
            for parameter in step.call.keyword.elements:
                if node := step.nodes.get(parameter.name):
                    ready[parameter.name] = made_ready(node, parameter.interaction, self._finder)
            self._run_on_nodes(replace(step.call, arguments=tuple(arguments)), ready)
            self._finder.driver.settle()


def _place_of_text(keyword: Keyword) -> int | None:
    return next((place for place, parameter in enumerate(keyword.parameters) if parameter.type is TYPED), None)


def _as_suggested(call: Call, cells: Mapping[str, str]) -> SuggestedStep:
    """The text to type stays bare and in its place, as `_read` expects it."""
    place = _place_of_text(call.keyword)
    if place is None:
        return SuggestedStep(call.keyword.slug, cells_of(call, cells))
    name = call.keyword.parameters[place].name
    params = cells_of(call, {**cells, name: _PLACEHOLDER})
    params[place] = cells[name]
    return SuggestedStep(call.keyword.slug, params)
