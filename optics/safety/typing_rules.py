"""Which text may go into which field, when the user did not choose both."""

from optics import lexicon
from optics.safety.action import ActionToCheck, Origin, TextToType
from optics.safety.controls import PRESSING_KEYS
from optics.safety.intent import Intent, may_name_a_password, names_a_password
from optics.safety.refusal import Refusal, RefusalKind
from optics.screen import Node
from optics.secrets import is_secret_name
from optics.words import words_of


def against_typing(field: Node, action: ActionToCheck, intent: Intent) -> Refusal | None:
    if not field.editable:
        return Refusal(RefusalKind.UNUSABLE, f"{field} takes no typing")
    if action.text is None:
        return None
    if action.origin.is_heal:
        return _against_other_kind_of_field(field, action.text, intent)
    return _against_models_text(field, action.text, action.origin)


def _against_other_kind_of_field(field: Node, text: TextToType, intent: Intent) -> Refusal | None:
    """Refuse a heal that moves a password into a plain field, or other text into a password field."""
    is_password = text.was_password
    if is_password is None:
        is_password = text.is_secret or intent.is_about_password
    if is_password and not field.password:
        return Refusal(RefusalKind.SECRET, f"{field} is not a password field, and a password goes only into one")
    if text.was_password is False and field.password:
        return Refusal(RefusalKind.SECRET, f"{field} is a password field, and the step's field was not")
    return None


def _against_models_text(field: Node, text: TextToType, origin: Origin) -> Refusal | None:
    if origin is Origin.ON_THE_WAY and text.keys:
        return Refusal(RefusalKind.NOT_ALLOWED, "keys cannot be typed as text, so press them in a step of their own")
    if origin is Origin.ON_THE_WAY and (field.password or text.is_secret):
        return Refusal(RefusalKind.SECRET, "a password is typed only by the step itself")
    if field.password and not text.is_from_test:
        return Refusal(RefusalKind.SECRET, "a password is typed by naming its ${variable}")
    if text.is_secret and not field.password and not _is_named_for(field, text.names):
        return Refusal(RefusalKind.SECRET, f"{field} is not where this secret belongs")
    # An earlier key may move the focus, so the gate cannot know which control Enter or Space would press.
    if any(key in PRESSING_KEYS for key in text.keys[1:]):
        return Refusal(RefusalKind.NOT_ALLOWED, "press one key at a time")
    return None


def _is_named_for(field: Node, secret_names: str) -> bool:
    """Whether the field's name fits the secret's. Only then may a secret such as a token go into a plain field."""
    attributes = field.attributes
    field_names = " ".join([field.wording, field.label, attributes.get("name", ""), attributes.get("id", "")])
    if may_name_a_password(secret_names):
        return names_a_password(field_names)
    shared_words = set(words_of(field_names)) & set(words_of(secret_names))
    return bool(shared_words - lexicon.GENERIC_FIELD_WORDS) or is_secret_name(field_names)
