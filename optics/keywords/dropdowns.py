"""The keywords that choose from a list, be it native or drawn by the app."""

from functools import partial

from optics.drivers.protocol import NotDelivered, Option
from optics.errors import Code, OpticsError
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group, ModelUse
from optics.keywords.drawn_lists import DrawnList, no_option
from optics.keywords.items import Items
from optics.keywords.parameters import Alternatives, Dropdown, Seconds
from optics.keywords.registry import keyword
from optics.keywords.several_options import choose_several
from optics.locate.deadline import Deadline
from optics.locate.query import Query
from optics.screen import Node
from optics.words import fold, tidy


@keyword(Group.ACTION, Effect.ENTER_DATA, heals=True, model=ModelUse.AUTHORING)
def select_dropdown_option(
    context: Context, element: Dropdown, option: Alternatives, timeout: Seconds = 30, event_name: str = ""
) -> None:
    """Choose an option by its text, or in a native list by its value.

    A list that the app draws is opened, and searched or scrolled until the option shows. The step waits up to `timeout`
    for the option.
    """
    query = element.query()
    dropdown, drawn = context.act(query, partial(_open, context), text=option[0])
    deadline = Deadline(timeout)
    if drawn:
        context.matched(str(drawn.choose(option, deadline)))
    else:
        _choose_native(context, query, dropdown, [option], deadline)


@keyword(Group.ACTION, Effect.ENTER_DATA, heals=True, model=ModelUse.AUTHORING)
def select_dropdown_options(context: Context, element: Dropdown, options: Items) -> None:
    """Leave exactly these options (`a|b`) chosen in a list that takes several."""
    if not options:
        raise OpticsError(Code.BAD_PARAMETER, "options: name at least one.")
    query = element.query()
    dropdown, drawn = context.act(query, partial(_open, context), text=options[0])
    if drawn:
        choose_several(context, drawn, options)
    else:
        _choose_native(context, query, dropdown, [[text] for text in options], Deadline(context.driver.element_timeout))


def _open(context: Context, dropdown: Node) -> tuple[Node, DrawnList | None]:
    """A native list, such as `<select>`, needs no opening."""
    if context.driver.options_of(dropdown) is not None:
        return dropdown, None
    drawn = DrawnList(context, dropdown)
    drawn.open()
    return dropdown, drawn


def _choose_native(
    context: Context, query: Query, dropdown: Node, choices: list[list[str]], deadline: Deadline
) -> None:
    """Each choice is a list of texts, any of which will do."""
    if len(choices) > 1 and context.driver.attribute_of(dropdown, "multiple") is None:
        raise OpticsError(Code.FAILED, f"{dropdown} takes only one option. Use Select Dropdown Option.")
    options: list[Option] = []
    for _ in deadline.polls():
        try:
            options = context.driver.options_of(dropdown) or []
            found = [_position(options, wanted) for wanted in choices]
            positions = [position for position in found if position is not None and options[position].enabled]
            if len(positions) == len(choices):
                _choose(context, dropdown, options, positions)
                context.matched(", ".join(f"option '{options[position].label}'" for position in positions))
                return
        except NotDelivered:
            dropdown = context.finder.look(query).ready or dropdown
    for wanted in choices:
        position = _position(options, wanted)
        if position is None:
            raise no_option(wanted, [option.label for option in options], deadline)
        if not options[position].enabled:
            raise OpticsError(Code.FAILED, f"the option '{options[position].label}' is disabled.")
    raise OpticsError(Code.FAILED, f"{dropdown} kept being drawn again, so nothing was chosen.")


def _choose(context: Context, dropdown: Node, options: list[Option], positions: list[int]) -> None:
    if dropdown.editable:
        # The browser shows a field's suggestions where no driver reaches them, and choosing one only fills it in.
        context.finder.fill(dropdown, options[positions[0]].value)
    elif len(positions) == 1:
        context.driver.choose(dropdown, positions[0])
    else:
        context.driver.choose_several(dropdown, positions)


def _position(options: list[Option], wanted: list[str]) -> int | None:
    """The index of the first wanted option: by its exact label, else by its label in any case, else by its value."""
    labels = [option.label for option in options]
    folded_labels = [fold(label) for label in labels]
    values = [option.value for option in options]
    for text in wanted:
        if tidy(text) in labels:
            return labels.index(tidy(text))
        if fold(text) in folded_labels:
            return folded_labels.index(fold(text))
        if text in values:
            return values.index(text)
    return None
