"""Whether a control deletes, pays, sends or signs out unasked, or does the opposite of a step. The gate asks these."""

from collections.abc import Sequence
from itertools import pairwise

from optics import lexicon
from optics.matching.spelling import same_words, spelling
from optics.safety.controls import descriptions_of, reached_by_press
from optics.safety.intent import Intent
from optics.safety.opposites import opposed_phrase
from optics.safety.phrases import are_synonyms, is_affirmative, plain, says
from optics.safety.refusal import Refusal, RefusalKind
from optics.screen import Node
from optics.words import words_of

Act = tuple[str, ...]  # The wordings of one risky act, such as delete, remove and erase.


class Guards:
    def __init__(self, intent: Intent, risky_words: Sequence[str] = ()) -> None:
        self._intent = intent
        # By kind of risk. The key ends the refusal's sentence, as in "button 'Remove' deletes".
        self._risks = lexicon.RISKS | {f"says '{word}' (risky_words)": ((word,),) for word in risky_words}

    def against_press(self, node: Node) -> Refusal | None:
        """`node` is from a whole screen, so that what lies in it and around it can be seen."""
        controls = reached_by_press(node)
        # A risk is the graver of the two, so it is the one that is told.
        for check in (self.against_risk, self.against_opposite):
            for control in controls:
                if refusal := check(control):
                    return refusal
        return None

    def against_risk(self, node: Node) -> Refusal | None:
        if self._has_the_steps_name(node):
            return None
        agreed_to = self._intent.phrases_agreed_to(is_affirmative=is_affirmative(node.wording))
        asked = [*self._intent.phrases, *agreed_to] if self._intent.permits_risks else []
        for description in descriptions_of(node):
            if description in (node.name, node.text) and self._is_synonym_of_step(description):
                continue
            for risk, acts in self._risks.items():
                if any(_does(description, act) and not _is_asked_for(asked, risk, act, description) for act in acts):
                    return Refusal(RefusalKind.RISKY, f"{node} {risk}")
        return None

    def against_opposite(self, node: Node) -> Refusal | None:
        if self._has_the_steps_name(node):
            return None
        if phrase := opposed_phrase(self._intent, node.wording):
            return Refusal(RefusalKind.OPPOSITE, f"{node} is the opposite of '{phrase}'")
        return None

    def against_going_back(self) -> Refusal | None:
        if phrase := opposed_phrase(self._intent, "Back"):
            return Refusal(RefusalKind.OPPOSITE, f"going back is the opposite of '{phrase}'")
        return None

    def _has_the_steps_name(self, node: Node) -> bool:
        """Whether the node has a name that the step uses. OK and Yes never count: they depend on their dialog."""
        label = node.wording
        if not plain(label) or is_affirmative(label):
            return False
        return any(same_words(name, label) for name in self._intent.names)

    def _is_synonym_of_step(self, label: str) -> bool:
        """The matcher treats Send and Submit as synonyms, so a step that names either permits both."""
        return self._intent.permits_risks and any(are_synonyms(name, label) for name in self._intent.names)


def is_risky(node: Node, risky_words: Sequence[str] = ()) -> bool:
    """Whether it deletes, pays, sends or signs out, whatever a step may mean."""
    return Guards(Intent(), risky_words).against_risk(node) is not None


def _is_asked_for(asked: Sequence[str], risk: str, act: Act, description: str) -> bool:
    described_objects = _objects_in(description, act)
    for phrase in asked:
        if _does(phrase, act) and not _goes_further(risk, _objects_in(phrase, act), described_objects):
            return True
    return False


def _does(text: str, act: Act) -> bool:
    if act == lexicon.CALL_OFF and _cancels_something(text):
        return True
    # A label that is only "Post" stands for "publish".
    meaning_if_alone = lexicon.RISKY_ALONE.get(plain(text))
    return says(text, act) or meaning_if_alone in act


def _cancels_something(text: str) -> bool:
    """Whether the text is Cancel with an object. "Cancel flight" is destructive, while Cancel alone closes a form."""
    words = [word for word in spelling(text) if word not in lexicon.FILLER]
    return any(verb in lexicon.CANCELS and word not in lexicon.HARMLESS_TO_CANCEL for verb, word in pairwise(words))


def _objects_in(text: str, act: Act) -> set[str]:
    """The words that say what the act is done to, such as `photo` in "Delete my photo"."""
    verbs = set(lexicon.CANCELS)
    for phrase in act:
        verbs.update(words_of(phrase)[:1])
    return set(words_of(text)) - verbs - lexicon.FILLER


def _goes_further(risk: str, asked: set[str], described: set[str]) -> bool:
    """Whether a control acts on more than the step asked for, or deletes something else."""
    if (described & lexicon.SWEEPING) - asked:
        return True
    both_name_an_object = any(map(str.isalpha, asked)) and any(map(str.isalpha, described))
    return risk == "deletes" and both_name_an_object and _singular(asked).isdisjoint(_singular(described))


def _singular(words: set[str]) -> set[str]:
    return {word.removesuffix("s") for word in words}
