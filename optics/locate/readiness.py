"""Whether an element can be used now, once it has been scrolled into reach."""

from optics.drivers.protocol import Driver, NotDelivered
from optics.locate.query import Interaction, Lookup, Obstacle
from optics.locate.text_match import is_visible_enough, suits
from optics.matching.drawn import is_under_its_drawing, opens_list, surfaces_of
from optics.screen import Node

NEED_TO_TOUCH = (Interaction.PRESS, Interaction.TOGGLE, Interaction.TYPE, Interaction.SELECT, Interaction.HOVER)
_WORK_WHEN_DISABLED = (Interaction.READ, Interaction.SCROLL, Interaction.HOVER, Interaction.INSPECT)


def readiness_of(node: Node, interaction: Interaction, driver: Driver) -> Lookup:
    """For the field of a drawn list, the node that is ready may be the frame around it."""
    if interaction not in NEED_TO_TOUCH or not node.enabled:
        return _readiness(node, interaction, driver)
    if is_under_its_drawing(node):
        return _through_its_frame(node, interaction, driver) or Lookup(Obstacle.HIDDEN, node)
    lookup = _readiness(node, interaction, driver)
    if lookup.obstacle is Obstacle.COVERED and opens_list(node):
        return _through_its_frame(node, interaction, driver) or lookup
    return lookup


def _through_its_frame(field: Node, interaction: Interaction, driver: Driver) -> Lookup | None:
    """A library draws the chosen value over its field, or makes the field a speck."""
    twin = driver.screen().twin(field)
    if twin is None:
        return None
    frames = surfaces_of(twin) if opens_list(twin) else list(twin.ancestors())[:3]
    lookups = []
    for frame in (frame for frame in frames if frame is not twin and frame.visible):
        lookups.append(_readiness(frame, Interaction.PRESS, driver))
        if lookups[-1].ready and interaction is Interaction.TYPE:
            return Lookup(Obstacle.READ_ONLY if field.read_only else None, field)
        if lookups[-1].ready:
            return lookups[-1]
    return next(iter(lookups), None)


def _readiness(node: Node, interaction: Interaction, driver: Driver) -> Lookup:
    try:
        if interaction in NEED_TO_TOUCH and (node.visible or node.transparent):
            node = _bring_into_reach(node, driver)
    except NotDelivered as refusal:
        return Lookup(Obstacle.MOVING, node, detail=str(refusal))
    obstacle = _obstacle(node, interaction)
    if obstacle is Obstacle.COVERED:
        return Lookup(obstacle, node, detail=node.cover)
    if obstacle is Obstacle.VEILED:
        return Lookup(obstacle, node, detail=node.veil)
    return Lookup(obstacle, node)


def _bring_into_reach(node: Node, driver: Driver) -> Node:
    if node.aimed and node.on_screen and not node.cover and not node.frame:
        return node
    node = driver.reveal(node)
    if node.transparent and driver.platform == "browser":
        driver.hover(node)
        node = driver.reveal(node)
    return node


def _obstacle(node: Node, interaction: Interaction) -> Obstacle | None:
    """What keeps the node from being used for this interaction, if anything does."""
    if interaction is Interaction.TYPE and not suits(node, interaction):
        return Obstacle.NOT_A_FIELD if node.visible else Obstacle.MISSING
    if not is_visible_enough(node, interaction):
        return Obstacle.HIDDEN
    if not node.enabled and interaction not in _WORK_WHEN_DISABLED:
        return Obstacle.DISABLED
    if interaction is Interaction.READ and node.veil:
        return Obstacle.VEILED
    if interaction in NEED_TO_TOUCH:
        return _obstacle_to_touch(node, interaction)
    return None


def _obstacle_to_touch(node: Node, interaction: Interaction) -> Obstacle | None:
    if interaction is Interaction.TYPE and node.read_only:
        return Obstacle.READ_ONLY
    if node.moving:
        return Obstacle.MOVING
    if node.cover:
        return Obstacle.COVERED
    return None
