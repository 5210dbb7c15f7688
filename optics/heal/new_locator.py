"""Writing the locator to which a step has healed."""

from optics.heal.context import HealContext
from optics.heal.named_scopes import NamedScopes
from optics.heal.request import PURPOSES
from optics.locate.durable import durable_locator
from optics.locate.query import Query
from optics.locator import Kind
from optics.matching.attributes import ControlKind
from optics.matching.fingerprint import Purpose, capture
from optics.screen import Node, Screen


def locator_for(context: HealContext, query: Query, node: Node, screen: Screen) -> str | None:
    """A locator in the style that the user wrote, so that plain text stays plain text."""
    twin = screen.twin(node)
    if twin is None:
        return None

    described = capture(twin, screen, PURPOSES.get(query.interaction, Purpose.PRESS))
    # The text beside a button does not name it, and neither does whatever comes before a message.
    traits = described.traits
    is_known_by_caption = not traits.name and not traits.loose and traits.kind is not ControlKind.BUTTON
    caption = described.caption if is_known_by_caption else ""
    if traits.kind is ControlKind.CHOICE:
        caption = traits.label
    return durable_locator(
        twin,
        screen,
        context.finder,
        query.interaction,
        context.secrets,
        prefer_text=query.target.locators[0].kind is Kind.TEXT,
        scopes=NamedScopes(context.finder, query.target, ()).still_found(screen),
        is_typed=lambda text: context.memory.redactor.text(text) != text,
        anchors=[text for text in (*described.row.keys, caption) if text],
    )
