"""What a heal or a model may not do. Every rung and every action on the way passes through here."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from urllib.parse import urlsplit

from optics.agent import vocabulary
from optics.locate.query import Target
from optics.locator import Kind
from optics.screen import DIALOG_ROLES, TEST_ID_ATTRIBUTES, Node, Screen
from optics.words import fold, holds_words, words_of

_PASSWORD_WORDS = ("password", "passwd", "pwd", "passcode", "passphrase", "pw", "pin")
_NEAR_FIELD = 3


@dataclass(frozen=True)
class Intent:
    """What the step's author meant, in their own words and in the element's remembered ones."""

    names: tuple[str, ...]  # Each is a name for the element itself.
    prose: tuple[str, ...] = ()  # Instructions and objectives, which say more than a name does.

    @classmethod
    def of(cls, target: Target, *remembered: str, instruction: str = "") -> "Intent":
        names = [target.name, *remembered]
        for locator in target.locators:
            # In `//tr[td='Remove me']//a[.='Edit']` only the last step is about the element.
            is_path = locator.kind in (Kind.XPATH, Kind.CSS)
            names.append(_last_step(locator.value) if is_path else locator.value)
        return cls(tuple(filter(None, names)), (instruction,) if instruction else ())

    @property
    def phrases(self) -> tuple[str, ...]:
        return (*self.names, *map(_without_negated, self.prose))

    @property
    def is_about_password(self) -> bool:
        return any(_says(name, _PASSWORD_WORDS) for name in self.names)


class Guards:
    """Each method gives its objection, or nothing when it has none."""

    def __init__(self, intent: Intent, risky_words: Sequence[str] = ()) -> None:
        self._intent = intent
        self._risks = vocabulary.RISKS | {f"says '{word}' (risky_words)": (word,) for word in risky_words}

    def against_press(self, node: Node) -> str:
        """`node` is from a whole screen, so that what lies in it and around it can be seen."""
        reached = dict.fromkeys([node.control() or node, *_controls_at_centre(node)])
        return next(filter(None, (self.against_risk(each) or self.against_opposite(each) for each in reached)), "")

    def against_risk(self, node: Node) -> str:
        if self._is_same_name(node):
            return ""
        for description in _descriptions(node):
            for risk, phrases in self._risks.items():
                alone = vocabulary.RISKY_ALONE.get(_plain(description)) == risk
                if (alone or _says(description, phrases)) and not self._meant(risk, description):
                    return f"{node} {risk}, which the step did not ask for"
        return ""

    def against_opposite(self, node: Node) -> str:
        opposed = not self._is_same_name(node) and self.opposes(node.wording)
        return f"{node} is the opposite of '{opposed}'" if opposed else ""

    def opposes(self, wording: str) -> str:
        """The step's own words that this is the opposite of."""
        # A remembered name and an element's name can differ, so either may speak for the wording.
        everything = " . ".join(self._intent.phrases)
        return next((name for name in self._intent.phrases if _are_opposite(name, wording, everything)), "")

    def against_typing(self, field: Node, *, secret: bool, was_password: bool | None) -> str:
        """`was_password` is None when nothing is remembered, and then any secret counts as a password."""
        is_password = was_password if was_password is not None else secret or self._intent.is_about_password
        if is_password and not field.password:
            return f"{field} is not a password field, and a password goes only into one"
        if was_password is False and field.password:
            return f"{field} is a password field, and the step's field was not"
        return self.against_opposite(field)

    def against_enter(self, focused: Node | None, screen: Screen) -> str:
        """Enter presses the focused control, or a field's default button."""
        node = focused and (screen.twin(focused) or focused)
        if node is None:
            return ""
        pressed = _default_buttons(node) if node.editable or node.checked is not None else []
        objections = map(self.against_press, pressed if node.editable else [node, *pressed])
        return next((f"Enter would reach a control that is off limits: {each}" for each in objections if each), "")

    def _is_same_name(self, node: Node) -> bool:
        plain = _plain(node.wording)
        return bool(plain) and plain not in vocabulary.AFFIRMATIVES and plain in map(_plain, self._intent.names)

    def _meant(self, risk: str, description: str) -> bool:
        phrases = self._risks[risk]
        verbs = {word for phrase in phrases for word in words_of(phrase)[:1]}
        theirs = set(words_of(description)) - verbs - vocabulary.FILLER
        for phrase in self._intent.phrases:
            if _says(phrase, phrases) or vocabulary.RISKY_ALONE.get(_plain(phrase)) == risk:
                ours = set(words_of(phrase)) - verbs - vocabulary.FILLER
                sweeps_further = (theirs & vocabulary.SWEEPING) - ours
                # Deleting a photo is no licence to delete an order.
                other_object = risk == "deletes" and _has_word(ours) and _has_word(theirs) and not _share(ours, theirs)
                if not sweeps_further and not other_object:
                    return True
        return False


def _descriptions(node: Node) -> list[str]:
    """Everything that tells what pressing it does."""
    attributes = node.attributes
    said = [node.name, node.text, attributes.get("title", "")]
    said += [_action_in(attributes.get(name, "")) for name in ("href", "formaction")]
    said.append("delete" if attributes.get("data-method", "").lower() == "delete" else "")
    if not any(map(str.isalpha, node.wording)) or _plain(node.wording) in vocabulary.AFFIRMATIVES:
        marks = ("id", "class", "name", "data-icon", "data-action", *TEST_ID_ATTRIBUTES)
        parts = [node, *node.descendants()][:6]
        said += [risky_words_in(part.attributes.get(mark, "")) for part in parts for mark in marks]
    if _plain(node.wording) in vocabulary.AFFIRMATIVES:
        said += [outer.text for outer in node.ancestors() if outer.role in DIALOG_ROLES][:1]
    if attributes.get("type") == "submit" and "formaction" not in attributes:
        said += [_action_in(outer.attributes.get("action", "")) for outer in node.ancestors() if outer.tag == "form"]
    return [text for text in said if text]


def risky_words_in(mark: str) -> str:
    """An id or a class names no object, so only its verb is kept."""
    risky = (phrase for phrases in vocabulary.RISKS.values() for phrase in phrases)
    return next((phrase for phrase in risky if _says(mark, (phrase,))), "") if mark else ""


def _action_in(address: str) -> str:
    """Only an address's last part says what it does, as in `/users/7/delete/`, and only if it is that alone."""
    try:
        last = _plain(urlsplit(address).path.rstrip("/").rpartition("/")[2].partition(".")[0])
    except ValueError:
        return ""
    return last if last in (*vocabulary.RISKS["deletes"], *vocabulary.RISKS["signs out"]) else ""


def _controls_at_centre(node: Node) -> list[Node]:
    centre = node.box.centre
    return [inner for inner in node.descendants() if inner.is_control and inner.visible and inner.box.holds(centre)]


def _default_buttons(field: Node) -> list[Node]:
    """A form's first submit button. Without one, scripts decide, so every button near the field counts."""
    form = next((outer for outer in field.ancestors() if outer.tag == "form"), None)
    if form and (submit := next((n for n in form.descendants() if n.attributes.get("type") == "submit"), None)):
        return [submit]
    for outer in list(field.ancestors())[:_NEAR_FIELD]:
        if buttons := [inner for inner in outer.descendants() if inner.role == "button" and inner.visible]:
            return buttons
    return []


def _are_opposite(ours: str, theirs: str, everything_meant: str) -> bool:
    for sides in vocabulary.OPPOSITES:
        our_sides = [side for side in sides if _says(ours, side)]
        their_sides = [side for side in sides if _says(theirs, side)]
        if our_sides and their_sides and not any(_says(everything_meant, side) for side in their_sides):
            return True
    our_words, their_words = set(words_of(ours)), set(words_of(theirs))
    if any(_negated(word) & others for word, others in _pairs(our_words - their_words, their_words - our_words)):
        return True
    return bool((_denied(ours) ^ _denied(theirs)) & our_words & their_words)


def _denied(text: str) -> set[str]:
    """The words that directly follow a negation, as `save` does in "Don't save"."""
    words = [word for word in words_of(text) if word != "t" and word not in vocabulary.FILLER]
    return {word for before, word in pairwise(words) if before in vocabulary.NEGATIONS}


def _pairs(ours: set[str], theirs: set[str]) -> Iterable[tuple[str, set[str]]]:
    return [*((word, theirs) for word in ours), *((word, ours) for word in theirs)]


def _negated(word: str) -> set[str]:
    return {prefix + word for prefix in vocabulary.NEGATING_PREFIXES} if len(word) > 2 else set()


def _has_word(words: set[str]) -> bool:
    return any(map(str.isalpha, words))


def _share(ours: set[str], theirs: set[str]) -> bool:
    return bool({word.removesuffix("s") for word in ours} & {word.removesuffix("s") for word in theirs})


@lru_cache(maxsize=2048)
def _plain(text: str) -> str:
    return " ".join(words_of(text))


def _says(text: str, phrases: Iterable[str]) -> bool:
    spaced = f" {_plain(text)} "
    return any(
        f" {_plain(phrase)} " in spaced if phrase.isascii() else phrase in fold(text) and holds_words(text, phrase)
        for phrase in phrases
    )


def _without_negated(prose: str) -> str:
    """`Save it, and do not delete the draft` does not ask for deleting."""
    return re.sub(r"\b(don'?t|do not|never|without|not)\b[^,.;]*", "", fold(prose))


def _last_step(path: str) -> str:
    flattened = re.sub(r"\[[^\]]*\]", lambda predicate: re.sub(r"[\s/>]", "_", predicate[0]), path)
    last = re.split(r"[\s/>]+", flattened.strip())[-1]
    # The tag and the attributes' names are syntax. `[type=submit]` says nothing of what the button does.
    last = re.sub(r"^[\w*-]+|@?type_*=_*['\"]?\w+|@[\w-]+|[\w-]+(?=[(=*^$~|])|:[\w-]+", " ", last)
    return _plain(last)
