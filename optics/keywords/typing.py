"""The keywords that type, press keys and read text back."""

import re

from optics.drivers.keys import split_keys
from optics.errors import Code, OpticsError
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group, ModelUse
from optics.keywords.parameters import (
    ElementToRead,
    Index,
    KeyName,
    TextField,
    Typed,
)
from optics.keywords.registry import keyword
from optics.locate.query import WHOLE_SCREEN, Area
from optics.screen import Node
from optics.secrets import is_secret_name

_NUMBER = re.compile(r"[-+(]*[\d\s.,()/-]*\d([eE][-+]?\d+)?")


@keyword(Group.ACTION, Effect.ENTER_DATA, heals=True, model=ModelUse.HEALING)
def enter_text(
    context: Context, element: TextField, text: Typed, area: Area = WHOLE_SCREEN, event_name: str = "", index: Index = 0
) -> None:
    """Replace what a field holds. A label, placeholder or caption finds the field.

    A browser gets the text key by key, and the step fails if the text would go elsewhere or the app throws it away.
    `<enter>`, `<tab>`, `<backspace>`, `<escape>` and the like press that key, as in `shoes<enter>`.
    """
    first, keys = _split_unless_secret(context, text)
    if is_secret_name(element.name):
        context.secrets.add(first)

    def enter(field: Node) -> None:
        context.typing(first, field)
        if first or not keys:
            context.finder.fill(field, first)
        else:
            context.driver.focus(field)

    context.act(element.query(index, area), enter, text=text)
    _press_keys(context, keys)


@keyword(Group.ACTION, Effect.ENTER_DATA, heals=True, model=ModelUse.AUTHORING)
def enter_number(
    context: Context,
    element: TextField,
    number: Typed,
    area: Area = WHOLE_SCREEN,
    event_name: str = "",
    index: Index = 0,
) -> None:
    """Replace what a field holds with a number, typed as it is written, so `007` keeps its zeros."""
    first, keys = _split_unless_secret(context, number)
    starts_with_key = bool(keys) and not first
    if not starts_with_key and not _NUMBER.fullmatch(first.strip()):
        raise OpticsError(Code.BAD_PARAMETER, "number: this is not a number. Use Enter Text for other text.")
    enter_text(context, element, number, area, index=index)


@keyword(Group.ACTION, Effect.CLEAR_DATA, heals=True, model=ModelUse.AUTHORING)
def clear_element_text(
    context: Context, element: TextField, area: Area = WHOLE_SCREEN, event_name: str = "", index: Index = 0
) -> None:
    """Empty a field."""
    context.act(element.query(index, area), lambda field: context.finder.fill(field, ""))


@keyword(Group.ACTION, Effect.ENTER_DATA, model=ModelUse.AUTHORING)
def enter_text_direct(context: Context, text: Typed, event_name: str = "") -> None:
    """Type into whatever has the focus, after what it already holds."""
    first, keys = _split_unless_secret(context, text)
    _type_at_focus(context, first)
    _press_keys(context, keys)


@keyword(Group.ACTION, Effect.ENTER_DATA, model=ModelUse.AUTHORING)
def enter_text_using_keyboard(context: Context, text_input: Typed, event_name: str = "") -> None:
    """Another name for Enter Text Direct."""
    enter_text_direct(context, text_input)


@keyword(Group.ACTION, Effect.PRESS_KEY, model=ModelUse.HEALING)
def press_keycode(context: Context, keycode: KeyName, event_name: str = "") -> None:
    """Press a key, by its Android code (`66`), its name (`Enter`) or as a chord (`Ctrl+A`), on any driver."""
    context.driver.press_key(keycode)


# A model may not use Get Text: with `store_as` it could overwrite the value that a check compares against.
@keyword(Group.ACTION, Effect.READ, heals=True)
def get_text(context: Context, element: ElementToRead, index: Index = 0, area: Area = WHOLE_SCREEN) -> str:
    """Return an element's text, or a field's value. Keep it with `store_as=name`."""
    context.driver.settle()
    return context.act(element.query(index, area), lambda node: read_text(context, node))


def read_text(context: Context, node: Node) -> str:
    """The node's text, or a field's value. A password field's value is registered as a secret."""
    text = context.finder.text_of(node)
    if node.password:
        context.secrets.add(text)
    return text.strip()


def _split_unless_secret(context: Context, text: str) -> tuple[str, list[tuple[str, str]]]:
    """The text before the first `<key>`, and each key with the text that follows it."""
    # A secret is typed as it is, even if it happens to hold `<tab>`.
    if text in context.secrets.values:
        return text, []
    return split_keys(text)


def _press_keys(context: Context, keys: list[tuple[str, str]]) -> None:
    for key, text in keys:
        context.driver.press_key(key)
        _type_at_focus(context, text)


def _type_at_focus(context: Context, text: str) -> None:
    if not text:
        return
    field = context.driver.focused()
    context.typing(text, field)
    context.driver.type_text(text)
    if field and field.editable:
        return
    # The driver may have waited for a field to get the focus, and that may be a password field.
    late_field = context.driver.focused()
    if late_field and late_field.password:
        context.typing(text, late_field)
