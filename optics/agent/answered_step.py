"""Reading a model's answer as a step, with the elements that it acts on. Nothing here presses or types."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from optics.agent.chosen_elements import node_at, node_named, on_screen_now
from optics.agent.screen_listing import ScreenListing
from optics.keywords.binding import bind
from optics.keywords.call import Argument, Call
from optics.keywords.declaration import Effect
from optics.keywords.inputs import point_of
from optics.keywords.parameters import REPEAT
from optics.keywords.presses import press_element
from optics.keywords.registry import keyword_of
from optics.locate.finder import Finder
from optics.locate.query import Interaction
from optics.project.model import Step
from optics.safety.action import ElementUse
from optics.safety.refusal import Refusal, RefusalKind
from optics.screen import Node, Screen
from optics.variables import Variables, whole_name


@dataclass(frozen=True)
class AnsweredStep:
    call: Call
    nodes: Mapping[str, Node]  # By parameter, for the elements that it acts on.
    screen: Screen  # The whole screen that the nodes are from.

    @property
    def elements(self) -> tuple[ElementUse, ...]:
        parameters = [parameter for parameter in self.call.keyword.elements if parameter.name in self.nodes]
        return tuple(ElementUse(self.nodes[parameter.name], parameter.interaction) for parameter in parameters)


def read_step(
    keyword: str, params: Sequence[str], finder: Finder, variables: Variables, listing: ScreenListing | None
) -> AnsweredStep:
    """A press on a point is given as a press on the element there, which outlasts a change of layout.

    Raises Refusal or OpticsError.
    """
    call = _without_withheld_arguments(bind(Step(keyword, tuple(params))))
    point = point_of(call, variables, finder.driver) if call.keyword.effect is Effect.PRESS else None
    pointed_at = node_at(point, finder) if point else None
    nodes: dict[str, Node | None] = {}
    if pointed_at and (pointed_at.is_control or pointed_at.own_text):
        pressing = keyword_of(press_element)
        element = pressing.elements[0]
        call = Call(pressing, (Argument(element, "", position=0),))
        nodes[element.name] = pointed_at
    else:
        for argument in filter(_is_acted_on, call.elements):
            reference = _reference_in(argument.cell, variables)
            nodes[argument.parameter.name] = node_named(reference, argument.parameter.interaction, finder, listing)
    if listing and not nodes and not point:
        return AnsweredStep(call, {}, listing.screen)
    screen = finder.driver.screen()
    return AnsweredStep(call, {name: on_screen_now(node, screen) for name, node in nodes.items()}, screen)


def cells_of(call: Call, cells: Mapping[str, str]) -> list[str]:
    """The cells of a step that gives the call's keyword these values, which are by parameter.

    They go by position as far as they can, and as `name=value` after a gap or where a value looks like that form.
    """
    laid_out = []
    is_positional = True
    for place, parameter in enumerate(call.keyword.parameters):
        cell = cells.get(parameter.name)
        if cell is None:
            is_positional = False
            continue
        if place and re.match(r"\w+=", cell):
            is_positional = False
        laid_out.append(cell if is_positional else f"{parameter.name}={cell}")
    return laid_out


def _without_withheld_arguments(call: Call) -> Call:
    """With an index or an offset, a step would reach something other than what the gate saw."""
    repeats = any(argument.cell != "1" for argument in call.of_type(REPEAT))
    if call.store_as or repeats:
        raise Refusal(RefusalKind.NOT_ALLOWED, "store_as and repeat are not allowed, so take one action at a time")
    return replace(call, arguments=tuple(argument for argument in call.arguments if argument.parameter.is_for_models))


def _is_acted_on(element: Argument) -> bool:
    """An element that is only looked for or read need not be on the screen yet."""
    return element.parameter.interaction not in (Interaction.INSPECT, Interaction.READ)


def _reference_in(cell: str, variables: Variables) -> str:
    name = whole_name(cell)
    return variables.values(name, data=False)[0] if name else cell
