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
    nodes: Mapping[str, Node]  # The elements that the step acts on, by parameter name.
    screen: Screen  # The whole screen that the nodes are from.

    @property
    def elements(self) -> tuple[ElementUse, ...]:
        parameters = [parameter for parameter in self.call.keyword.elements if parameter.name in self.nodes]
        return tuple(ElementUse(self.nodes[parameter.name], parameter.interaction) for parameter in parameters)


def read_step(
    keyword: str, params: Sequence[str], finder: Finder, variables: Variables, listing: ScreenListing | None
) -> AnsweredStep:
    """Parse the answer and find its elements. A press on a point becomes a press on the element at that point.

    An element, unlike a point, survives a change of layout. Raises Refusal or OpticsError.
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
    """Lay out `cells`, which are keyed by parameter name, as the cells of a step with the call's keyword.

    Cells are positional until a parameter is skipped or a value looks like `name=value`. From there on they are named.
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
    """Drop arguments such as an index or an offset, with which the step would miss the element that the gate saw."""
    repeats = any(argument.cell != "1" for argument in call.of_type(REPEAT))
    if call.store_as or repeats:
        raise Refusal(RefusalKind.NOT_ALLOWED, "store_as and repeat are not allowed, so take one action at a time")
    return replace(call, arguments=tuple(argument for argument in call.arguments if argument.parameter.is_for_models))


def _is_acted_on(element: Argument) -> bool:
    """Whether the step acts on the element. An element that is only checked or read need not be on the screen yet."""
    return element.parameter.interaction not in (Interaction.INSPECT, Interaction.READ)


def _reference_in(cell: str, variables: Variables) -> str:
    name = whole_name(cell)
    return variables.values(name, data=False)[0] if name else cell
