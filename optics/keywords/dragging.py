"""The keyword that drags."""

from optics.errors import OpticsError
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group, ModelUse, Trait
from optics.keywords.parameters import DropTarget, ElementArgument, ElementToPress
from optics.keywords.registry import keyword
from optics.locate.not_found import ElementNotFound
from optics.locate.query import Lookup
from optics.screen import Node


@keyword(Group.ACTION, Effect.DRAG, heals=True, model=ModelUse.AUTHORING, traits=Trait.OWN_EFFECTS)
def drag_element(context: Context, element: ElementToPress, target: DropTarget) -> None:
    """Drag an element onto another, and fail if the app does nothing when it is dropped.

    A row takes the place of the row that it is dropped on. A column may be named by its heading. On a phone the
    element is held first. The target never heals.
    """

    def drag(node: Node) -> None:
        lookup = context.finder.look(target.query())
        found = lookup.ready and _chosen(context, target, lookup, lookup.ready)
        context.driver.drag(node, found, lambda: _await_target(context, target))

    # The pointer cannot follow an element that is still being put in its place.
    context.driver.settle()
    context.act(element.query(), drag)


def _await_target(context: Context, target: ElementArgument) -> Node:
    try:
        return context.finder.act(target.query(), lambda lookup, node: _chosen(context, target, lookup, node))
    except ElementNotFound as missing:
        # As it is, this error would start a heal of the dragged element.
        raise OpticsError(missing.code, missing.message, evidence=missing.evidence) from missing


def _chosen(context: Context, target: ElementArgument, lookup: Lookup, node: Node) -> Node:
    if lookup.match_count > 1:
        warning = f"The target '{target}' matches {lookup.match_count} elements, and the first was used."
        context.note(warning)
        context.warn(warning)
    return node
