"""The keywords that capture the screen: as a picture, as its source, or as a list of its elements."""

import base64
from collections.abc import Callable
from typing import Annotated, Any

from optics.errors import Code, OpticsError
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group, Trait
from optics.keywords.parameters import CellType
from optics.keywords.registry import keyword
from optics.locate.paths import xpath_of
from optics.screen import TOGGLE_ROLES, Node
from optics.variables import Variables
from optics.words import words_of

_FILTERS: dict[str, Callable[[Node], bool]] = {
    "all": lambda node: node.is_control or bool(node.own_text) or node.role == "img",
    "interactive": lambda node: node.is_control,
    "buttons": lambda node: node.role == "button",
    "inputs": lambda node: node.editable or node.role in TOGGLE_ROLES or node.tag == "select",
    "images": lambda node: node.role == "img",
    "text": lambda node: bool(node.own_text) and not node.is_control,
}


def _read_filters(cell: str, variables: Variables) -> list[str]:
    names = words_of(variables.fill(cell))
    if not names or not set(names) <= set(_FILTERS):
        raise OpticsError(Code.BAD_PARAMETER, f"'{cell}' is not one or more of {', '.join(_FILTERS)}.")
    return names


Filters = Annotated[list[str] | None, CellType(" | ".join(_FILTERS), _read_filters, choices=tuple(_FILTERS))]


@keyword(Group.DATA, Effect.READ, traits=Trait.RETURNS_PICTURE | Trait.RETURNS_MASKED)
def capture_screenshot(context: Context, event_name: str = "") -> str:
    """Save a picture of the screen, with secrets blanked, and return it as base64 PNG."""
    picture = context.screenshot()
    context.save_capture(".png", picture)
    return base64.b64encode(picture).decode()


@keyword(Group.DATA, Effect.READ)
def capture_pagesource(context: Context, event_name: str = "") -> str:
    """Save the page's source, with secrets masked, and return it."""
    source = context.secrets.mask_markup(context.driver.page_source())
    # As text, so that opening the capture does not run the page's scripts.
    context.save_capture(".txt", source.encode(errors="replace"))
    return source


@keyword(Group.DATA, Effect.READ, traits=Trait.RETURNS_MASKED)
def get_interactive_elements(
    context: Context, filter_config: Filters = None, compact: bool = False
) -> list[dict[str, Any]]:
    """Return the visible elements of the kinds asked for, by default all, each with its text, bounds and XPath.

    `compact` leaves out what is not on the screen, and each element's attributes.
    """
    filters = [_FILTERS[name] for name in filter_config or ["all"]]
    elements = []
    for node in context.driver.screen().nodes:
        is_listed = node.on_screen or (node.visible and not compact)
        if is_listed and any(accepts(node) for accepts in filters):
            elements.append(_describe(node, compact))
    return context.secrets.scrub(elements)


@keyword(Group.DATA, Effect.READ, traits=Trait.RETURNS_PICTURE | Trait.RETURNS_MASKED)
def get_screen_elements(context: Context) -> dict[str, Any]:
    """Return a screenshot as base64 PNG together with the visible elements."""
    picture = base64.b64encode(context.screenshot()).decode()
    return {"screenshot": picture, "elements": get_interactive_elements(context)}


def _describe(node: Node, compact: bool) -> dict[str, Any]:
    x, y, width, height = map(round, node.box)
    bounds = {"x1": x, "y1": y, "x2": x + width, "y2": y + height}
    summary = {"text": node.wording, "bounds": bounds, "xpath": xpath_of(node), "role": node.role or node.tag}
    if compact:
        return summary
    return summary | {"enabled": node.enabled, "attributes": node.attributes}
