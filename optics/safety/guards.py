"""What a heal or a model may not do. Every rung and every action on the way passes through here."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from urllib.parse import urlsplit

from optics import lexicon
from optics.locate.query import Target
from optics.locator import Kind
from optics.matching.attributes import test_ids_of
from optics.matching.questions import dialog_of
from optics.matching.spelling import same_words, spelling
from optics.screen import Node, Screen
from optics.words import fold, words_of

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
        return any(_says(name, lexicon.PASSWORD_WORDS) for name in self.names)


class Guards:
    """Each method gives its objection, or nothing when it has none."""

    def __init__(self, intent: Intent, risky_words: Sequence[str] = ()) -> None:
        self._intent = intent
        self._risks = lexicon.RISKS | {f"says '{word}' (risky_words)": ((word,),) for word in risky_words}

    def against_press(self, node: Node) -> str:
        """`node` is from a whole screen, so that what lies in it and around it can be seen."""
        reached = dict.fromkeys([node.control() or node, *_controls_at_centre(node)])
        return next(filter(None, (self.against_risk(each) or self.against_opposite(each) for each in reached)), "")

    def against_risk(self, node: Node) -> str:
        if self._is_same_name(node):
            return ""
        for description in _descriptions(node):
            for risk, acts in self._risks.items():
                if any(_does(description, act) and not self._meant(risk, act, description) for act in acts):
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
        wording = node.wording
        has_name = bool(_plain(wording)) and not _is_affirmative(wording)
        return has_name and any(same_words(name, wording) for name in self._intent.names)

    def _meant(self, risk: str, act: tuple[str, ...], description: str) -> bool:
        verbs = {word for phrase in act for word in words_of(phrase)[:1]} | set(lexicon.CANCELS)
        theirs = set(words_of(description)) - verbs - lexicon.FILLER
        for phrase in self._intent.phrases:
            if _does(phrase, act):
                ours = set(words_of(phrase)) - verbs - lexicon.FILLER
                sweeps_further = (theirs & lexicon.SWEEPING) - ours
                # Deleting a photo is no licence to delete an order.
                other_object = risk == "deletes" and _has_word(ours) and _has_word(theirs) and not _share(ours, theirs)
                if not sweeps_further and not other_object:
                    return True
        return False


def _does(text: str, act: tuple[str, ...]) -> bool:
    if act == lexicon.CALL_OFF and _cancels_something(text):
        return True
    return _says(text, act) or lexicon.RISKY_ALONE.get(_plain(text)) in act


def _cancels_something(text: str) -> bool:
    words = [word for word in spelling(text) if word not in lexicon.FILLER]
    return any(verb in lexicon.CANCELS and word not in lexicon.HARMLESS_TO_CANCEL for verb, word in pairwise(words))


def _is_affirmative(wording: str) -> bool:
    return _plain(wording) in lexicon.AFFIRMATIVES


def _descriptions(node: Node) -> list[str]:
    """Everything that tells what pressing it does."""
    attributes = node.attributes
    said = [node.name, node.text, attributes.get("title", "")]
    said += [_action_in(attributes.get(name, "")) for name in ("href", "formaction")]
    said.append("delete" if attributes.get("data-method", "").lower() == "delete" else "")
    said += map(risky_words_in, _marks_of(node))
    if _is_affirmative(node.wording) and (dialog := dialog_of(node)):
        # The dialog's other buttons say what they do, and not what this one does.
        texts = (
            part for part in (dialog, *dialog.descendants()) if part.visible and part.control() is dialog.control()
        )
        said.append(" ".join(part.own_text for part in texts))
    if attributes.get("type") == "submit" and "formaction" not in attributes:
        said += [_action_in(outer.attributes.get("action", "")) for outer in node.ancestors() if outer.tag == "form"]
    return [text for text in said if text]


def _marks_of(node: Node) -> list[str]:
    """The attributes that may say what it does. All of them count where its name says nothing."""
    if any(map(str.isalpha, node.wording)) and not _is_affirmative(node.wording):
        # `subscribe-popup-close` on a Close button only says where that is.
        named = set(words_of(node.wording))
        return [mark for mark in test_ids_of(node).values() if not named.intersection(words_of(mark))]
    parts = [node, *node.descendants()][:6]
    marks = (pair for part in parts for pair in part.attributes.items())
    return [value for name, value in marks if name in ("id", "class", "name") or name.startswith("data-")]


def risky_words_in(mark: str) -> str:
    """An id or a class names no object, so only its verb is kept."""
    risky = (phrase for acts in lexicon.RISKS.values() for act in acts for phrase in act)
    return next((phrase for phrase in risky if _says(mark, (phrase,))), "") if mark else ""


def _action_in(address: str) -> str:
    """Only an address's last part says what it does, as in `/users/7/delete/`, and only if it is that alone."""
    try:
        last = _plain(urlsplit(address).path.rstrip("/").rpartition("/")[2].partition(".")[0])
    except ValueError:
        return ""
    acts = (*lexicon.RISKS["deletes"], *lexicon.RISKS["signs out"])
    return last if any(last in act for act in acts) else ""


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
    for sides in lexicon.OPPOSITES:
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
    words = [word for word in words_of(text) if word != "t" and word not in lexicon.FILLER]
    return {word for before, word in pairwise(words) if before in lexicon.NEGATIONS}


def _pairs(ours: set[str], theirs: set[str]) -> Iterable[tuple[str, set[str]]]:
    return [*((word, theirs) for word in ours), *((word, ours) for word in theirs)]


def _negated(word: str) -> set[str]:
    return {prefix + word for prefix in lexicon.NEGATING_PREFIXES} if len(word) > 2 else set()


def _has_word(words: set[str]) -> bool:
    return any(map(str.isalpha, words))


def _share(ours: set[str], theirs: set[str]) -> bool:
    return bool({word.removesuffix("s") for word in ours} & {word.removesuffix("s") for word in theirs})


@lru_cache(maxsize=2048)
def _plain(text: str) -> str:
    return " ".join(words_of(text))


def _says(text: str, phrases: Iterable[str]) -> bool:
    spaced, folded = f" {_plain(text)} ", fold(text)
    # The scripts that have no capitals join a word to its neighbours or its endings.
    return any(
        phrase in folded if phrase.upper() == phrase.lower() else f" {_plain(phrase)} " in spaced for phrase in phrases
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
