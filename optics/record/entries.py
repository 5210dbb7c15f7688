"""The action and the steps for the text that was typed into a field."""

from optics.locate.query import Interaction
from optics.project.model import Step
from optics.record.actions import ActionKind, PersonAction
from optics.record.cells import text_cell, typed_pieces
from optics.record.inputs import PersonInput
from optics.record.naming import RecordingNamer
from optics.screen import Node
from optics.secrets import is_secret_name

_MOST_WORDS_OF_A_NAME = 4


def entry_action(typing: PersonInput, field: Node, namer: RecordingNamer) -> PersonAction:
    element = namer.name([field], typing.screen, Interaction.TYPE)
    action = PersonAction(ActionKind.ENTRY, typing, "Enter Text", element, node=field, text=typing.facts.text)
    action.is_secret = typing.facts.is_password or field.password or _is_named_as_secret(field)
    if field.role == "slider":
        action.keyword = "Enter Number"
    return action


def _is_named_as_secret(field: Node) -> bool:
    """An API key is typed in the open. "Token name" or "Search secrets" only speaks of one."""
    return field.role != "searchbox" and any(map(_ends_in_secret_name, _names_of(field)))


def _ends_in_secret_name(name: str) -> bool:
    words = name.replace("_", " ").replace("-", " ").split()
    if not 0 < len(words) <= _MOST_WORDS_OF_A_NAME:
        return False
    return is_secret_name(name) and not is_secret_name(" ".join(words[:-1]))


def secret_hint_of(entry: PersonAction) -> str:
    """The words from which its variable is named."""
    field = entry.node
    if field is None or entry.input.facts.is_password:
        return "password"
    return " ".join(_names_of(field))


def _names_of(field: Node) -> list[str]:
    return [field.name or field.attributes.get("caption", ""), field.attributes.get("name", "")]


def entry_steps(action: PersonAction, locator: str, secret_cell: str) -> list[Step]:
    if action.is_secret and action.text:
        return [Step(action.keyword, (locator, secret_cell + action.keys_after))]
    if not action.text:
        keys = [Step("Press Keycode", (action.keys_after.strip("<>").title(),))] if action.keys_after else []
        return [Step("Clear Element Text", (locator,)), *keys]
    first, *others = map(text_cell, typed_pieces(action.text))
    steps = [Step(action.keyword, (locator, first)), *(Step("Enter Text Direct", (cell,)) for cell in others)]
    last = steps.pop()
    return [*steps, last.with_cell(len(last.cells) - 1, last.cells[-1] + action.keys_after)]
