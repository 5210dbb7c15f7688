"""Finding the elements that a model's answer names: by a row of the listing, by a locator, or by a point."""

from optics.agent.screen_listing import ScreenListing
from optics.errors import OpticsError
from optics.locate.finder import Finder
from optics.locate.query import Interaction, Obstacle, Query, Target
from optics.locator import parse_locator
from optics.safety.refusal import Refusal, RefusalKind, refusal_from
from optics.screen import Node, Point, Screen


def node_named(reference: str, interaction: Interaction, finder: Finder, listing: ScreenListing | None) -> Node | None:
    """`reference` is a row such as `e7`, or a locator that finds one element. Raises Refusal."""
    try:
        if listing and (row := listing.row(reference)):
            return row
        lookup = finder.look(Query(Target((parse_locator(reference),)), interaction))
    except LookupError as error:
        raise Refusal(RefusalKind.UNUSABLE, str(error)) from error
    except OpticsError as error:
        raise refusal_from(error) from error
    if lookup.match_count > 1:
        reason = f"'{reference}' matches {lookup.match_count} elements, so name a row of the listing"
        raise Refusal(RefusalKind.UNUSABLE, reason)
    if lookup.obstacle is Obstacle.MISSING:
        raise Refusal(RefusalKind.UNUSABLE, f"'{reference}' finds nothing")
    return lookup.node


def node_at(point: Point, finder: Finder) -> Node | None:
    """The control at the point, or else whatever is there."""
    node = finder.driver.node_at(point)
    return (node.control() or node) if node else None


def on_screen_now(node: Node | None, screen: Screen) -> Node:
    """The same element in a fresh reading of the whole screen, since the model took time to answer."""
    twin = screen.twin(node) if node else None
    if twin is None:
        raise Refusal(RefusalKind.UNUSABLE, "nothing is there on the screen now")
    return twin


def made_ready(node: Node, interaction: Interaction, finder: Finder) -> Node:
    """The node, scrolled into reach. Raises Refusal when it is hidden, disabled or covered."""
    lookup = finder.make_ready(node, interaction)
    if lookup.ready:
        return lookup.ready
    detail = f" ({lookup.detail})" if lookup.detail else ""
    raise Refusal(RefusalKind.UNUSABLE, f"{node} is {lookup.obstacle}{detail}")
