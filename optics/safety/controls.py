"""What pressing an element would reach, and all that the page says about what that does."""

from urllib.parse import urlsplit

from optics import lexicon
from optics.locate.query import Interaction
from optics.locate.text_match import PROSE_ROLES
from optics.matching.attributes import test_ids_of
from optics.matching.questions import dialog_of
from optics.safety.phrases import is_affirmative, plain, says
from optics.screen import TOGGLE_ROLES, Node
from optics.words import words_of

PRESSING_KEYS = ("Enter", "Space")
_OPAQUE_TAGS = ("canvas", "iframe", "embed", "object")
_LEVELS_AROUND_FIELD = 3
_MOST_PARTS_READ = 6


def is_opaque(node: Node) -> bool:
    """Whether it draws content of its own, so that nothing tells what a press on it would do."""
    return node.tag in _OPAQUE_TAGS


def why_inert(node: Node, interaction: Interaction) -> str | None:
    """Why pressing the node would have no effect, as with a heading. None if it may have one."""
    if interaction is Interaction.TOGGLE and node.role not in TOGGLE_ROLES and node.checked is None:
        return f"{node} cannot be checked"
    only_shows = node.role in PROSE_ROLES or node.role in ("cell", "status", "alert") or not node.own_text
    if only_shows and not node.control():
        return f"{node} is not a control"
    return None


def reached_by_press(node: Node) -> list[Node]:
    """The controls that a press on the node may hit: its own, and any inside it that lie under its centre."""
    centre = node.box.centre
    inside = [inner for inner in node.descendants() if inner.is_control and inner.visible and inner.box.holds(centre)]
    return list(dict.fromkeys([node.control() or node, *inside]))


def reached_by_enter(focused: Node) -> list[Node]:
    """Enter presses the focused control. In a field or on a checkbox it presses the form's default button."""
    if focused.editable:
        return _default_buttons(focused)
    if focused.checked is not None:
        return [focused, *_default_buttons(focused)]
    return [focused]


def _default_buttons(field: Node) -> list[Node]:
    """A form's first submit button. Without one, scripts decide, so every button near the field counts."""
    form = next((outer for outer in field.ancestors() if outer.tag == "form"), None)
    for inner in form.descendants() if form else ():
        if inner.attributes.get("type") == "submit":
            return [inner]
    for outer in list(field.ancestors())[:_LEVELS_AROUND_FIELD]:
        buttons = [inner for inner in outer.descendants() if inner.role == "button" and inner.visible]
        if buttons:
            return buttons
    return []


def descriptions_of(node: Node) -> list[str]:
    """Every text that tells what pressing it does: its name, its address, its ids, and the question it answers."""
    attributes = node.attributes
    texts = [node.name, node.text, attributes.get("title", "")]
    texts += [_action_in(attributes.get(name, "")) for name in ("href", "formaction")]
    if attributes.get("data-method", "").lower() == "delete":
        texts.append("delete")
    texts += map(risky_phrase_in, _telling_attributes(node))
    if is_affirmative(node.wording):
        texts.append(_question_around(node))
    if attributes.get("type") == "submit" and "formaction" not in attributes:
        forms = [outer for outer in node.ancestors() if outer.tag == "form"]
        texts += [_action_in(form.attributes.get("action", "")) for form in forms]
    return [text for text in texts if text]


def _question_around(node: Node) -> str:
    """The text of the node's dialog. Button labels are left out, since each describes only its own button."""
    dialog = dialog_of(node)
    if dialog is None:
        return ""
    parts = [part for part in (dialog, *dialog.descendants()) if part.visible and part.control() is dialog.control()]
    return " ".join(part.own_text for part in parts)


def _telling_attributes(node: Node) -> list[str]:
    """The values that may say what it does: its test ids, or every id and class where its name says nothing."""
    has_telling_name = any(map(str.isalpha, node.wording)) and not is_affirmative(node.wording)
    if has_telling_name:
        # The test id `subscribe-popup-close` on a Close button says where the button is, not what it does.
        name_words = set(words_of(node.wording))
        return [test_id for test_id in test_ids_of(node).values() if name_words.isdisjoint(words_of(test_id))]
    values = []
    for part in [node, *node.descendants()][:_MOST_PARTS_READ]:
        for name, value in part.attributes.items():
            if name in ("id", "class", "name") or name.startswith("data-"):
                values.append(value)
    return values


def risky_phrase_in(attribute: str) -> str:
    """The first risky phrase in an id or a class, without the words around it. Empty when it has none."""
    if not attribute:
        return ""
    return next((phrase for phrase in _RISKY_PHRASES if says(attribute, (phrase,))), "")


def _action_in(address: str) -> str:
    """The last part of an address such as `/users/7/delete/`, if that part alone deletes or signs out."""
    try:
        path = urlsplit(address).path
    except ValueError:
        return ""
    file_name = path.rstrip("/").rpartition("/")[2]
    last_part = plain(file_name.partition(".")[0])
    acts = (*lexicon.RISKS["deletes"], *lexicon.RISKS["signs out"])
    return last_part if any(last_part in act for act in acts) else ""


def _risky_phrases() -> list[str]:
    phrases: list[str] = []
    for acts in lexicon.RISKS.values():
        for act in acts:
            phrases += act
    return phrases


_RISKY_PHRASES = _risky_phrases()
