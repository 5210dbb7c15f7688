"""Healing by text. The candidates come from the step's own words: its locator, or its instruction."""

import re

from optics import lexicon
from optics.locate.query import Interaction, Query
from optics.locate.text_match import bare_caption, suits
from optics.locator import Kind
from optics.matching.labels import adds_only_neutral_words
from optics.screen import Node, Screen
from optics.words import fold, holds_words

_QUOTE_MARK = re.compile(r"""(?<!\w)["']|["'](?!\w)""")
_ARTICLE = r"(?:(?:the|a|an|your|my) )?"
_PRESSING = re.compile(rf"(?:{'|'.join(lexicon.PRESSING_VERBS)})(?: on)? {_ARTICLE}(.+)")
_TYPING = re.compile(rf"(?:{'|'.join(lexicon.TYPING_VERBS)})\b.*? (?:into|in|from|as) {_ARTICLE}(.+)")
_FILLING = re.compile(rf"(?:{'|'.join(lexicon.FILLING_VERBS)}) {_ARTICLE}(.+)")
# What may follow an element's name in an instruction. A qualifier such as "in Ben's row" cannot be checked by text.
_AFTER_NAME = re.compile(
    rf"(?: (?:{'|'.join(lexicon.CONTROL_NOUNS)}))*"
    r"(?:,? (?:to|so that|with|at the (?:top|bottom)) .*| at the (?:top|bottom))?"
)


def _usable_nodes(screen: Screen, interaction: Interaction) -> list[Node]:
    visible = [node for node in screen.nodes if node.visible]
    if interaction is Interaction.PRESS:
        return [node for node in visible if node.clickable]
    return [node for node in visible if suits(node, interaction)]


def beginning_with_its_text(query: Query, screen: Screen) -> list[Node]:
    """The nodes whose name begins with the step's text: "Save changes" for `Save`, but not "Don't save" or "Saved"."""
    if query.index:
        return []
    texts = _texts(query)

    def begins_with_a_text(node: Node) -> bool:
        name = re.sub(r"^\W+", "", fold(node.wording))
        # The few letters after the text show whether its last word ends there.
        return any(name.startswith(text) and holds_words(name[: len(text) + 3], text) for text in texts)

    return _innermost([node for node in _usable_nodes(screen, query.interaction) if begins_with_a_text(node)])


def adds_nothing(query: Query, node: Node) -> bool:
    """Whether the node's name adds only neutral words to the step's text, as "Save changes" does to "Save"."""
    return any(adds_only_neutral_words(text, node.wording) for text in _texts(query))


def _texts(query: Query) -> list[str]:
    worded = (each for each in query.target.locators if each.kind in (Kind.TEXT, Kind.LABEL, Kind.ROLE))
    return [fold(each.value) for each in worded if each.value]


def _described_element(instruction: str, interaction: Interaction) -> str:
    """What follows the verb: "save button" for "Click the 'Save' button." """
    sentence = _QUOTE_MARK.sub("", fold(instruction)).rstrip(".!")
    is_press = interaction in (Interaction.PRESS, Interaction.TOGGLE)
    patterns = [_PRESSING] if is_press else [_TYPING, _FILLING]
    for pattern in patterns:
        if found := pattern.fullmatch(sentence):
            return found[1]
    return sentence


def named_by_instruction(instruction: str, query: Query, screen: Screen) -> list[Node]:
    subject = _described_element(instruction, query.interaction)

    def is_named(node: Node) -> bool:
        name = bare_caption(node.wording)
        return bool(name) and subject.startswith(name) and _AFTER_NAME.fullmatch(subject[len(name) :]) is not None

    named = _innermost([node for node in _usable_nodes(screen, query.interaction) if is_named(node)])
    # "Add" also begins "Add to cart", so the longest name is the one that was meant.
    longest = max((len(node.wording) for node in named), default=0)
    return [node for node in named if len(node.wording) == longest]


def _innermost(nodes: list[Node]) -> list[Node]:
    wrappers = {outer for node in nodes for outer in node.ancestors()}
    return [node for node in nodes if node not in wrappers]
