"""Finds the question that a control answers: what its dialog says, or what is asked just before it."""

import re
from collections.abc import Iterator
from itertools import islice

from optics import lexicon
from optics.matching.attributes import holds_value, name_of
from optics.matching.screen_index import ScreenIndex
from optics.matching.spelling import spelling
from optics.matching.surroundings import caption_of, has_letter_or_digit, in_heading
from optics.screen import DIALOG_ROLES, TOGGLE_ROLES, Node

_MOST_SENTENCES = 6
_MOST_TEXTS_OF_A_PROMPT = 10
_HIGHEST_PROMPT = 4  # In ancestors above the control.
_QUESTION_MARK = re.compile(r"[?؟](?!\w)|？|(?:ますか|ですか|吗|嗎)。?$")
_DIALOG_STYLE = re.compile(r"(?:^|[\s_-])(?:modal|dialog|popup|popconfirm)(?:\s|$)", re.IGNORECASE)
_ANSWERS = {spelling(answer) for answer in lexicon.ANSWERS.split(",")}


def is_question(text: str) -> bool:
    return _QUESTION_MARK.search(text) is not None


def is_answer(name: str) -> bool:
    """Whether the name, such as `Yes`, means whatever is asked beside it."""
    return spelling(name) in _ANSWERS


def dialog_of(node: Node) -> Node | None:
    """The dialog around the node, by its role or else by its class or id, since many pages leave the role out."""
    for outer in node.ancestors():
        if outer.role in DIALOG_ROLES:
            return outer
    for outer in node.ancestors():
        if _is_styled_as_dialog(outer):
            return outer
    return None


def _is_styled_as_dialog(node: Node) -> bool:
    style = f"{node.attributes.get('class', '')} {node.attributes.get('id', '')}"
    return node.tag not in ("body", "html") and _DIALOG_STYLE.search(style) is not None


def question_of(node: Node, index: ScreenIndex) -> list[str]:
    """The sentences that the control answers, if any."""
    if dialog := dialog_of(node):
        return _said_by_dialog(dialog, node, index)
    if node.role == "button" or node.role in TOGGLE_ROLES:
        return _asked_beside(node, index)
    return []


def _said_by_dialog(dialog: Node, node: Node, index: ScreenIndex) -> list[str]:
    sentences = list(_sentences(dialog, node, index))
    if _has_fields(dialog, index) or len(sentences) > _MOST_SENTENCES:
        # Keep only the title and the questions: labels, hints and lists change while the dialog's subject does not.
        title = next(filter(in_heading, sentences), None) or _first_line(sentences, dialog, index)
        sentences = [sentence for sentence in sentences if sentence is title or is_question(_text(sentence, index))]
    texts = [_text(sentence, index) for sentence in sentences] or [dialog.name]
    return [text for text in dict.fromkeys(texts) if text][:_MOST_SENTENCES]


def _first_line(sentences: list[Node], dialog: Node, index: ScreenIndex) -> Node | None:
    """A title that is not marked as one: the first text, if it comes before every field and is no field's label."""
    fields = [control for control in index.controls_within(dialog) if holds_value(control)]
    if not sentences or not fields or index.position[sentences[0]] > index.position[fields[0]]:
        return None
    first = sentences[0]
    is_in_label = any(outer.tag == "label" for outer in first.lineage())
    is_caption = first.text == (name_of(fields[0]) or caption_of(fields[0], index))
    return None if is_in_label or is_caption else first


def _asked_beside(node: Node, index: ScreenIndex) -> list[str]:
    """The last question before the node in a small block. An answer such as `Yes` also gets the last sentence."""
    texts = _prompt_before(node, index)
    if not texts:
        return []
    last_question = [text for text in texts if is_question(text)][-1:]
    if is_answer(name_of(node)):
        return list(dict.fromkeys([*last_question, texts[-1]]))
    return last_question


def _prompt_before(node: Node, index: ScreenIndex) -> list[str]:
    """The sentences before the node in the nearest block that has any, unless that block is large or a form."""
    for outer in islice(node.ancestors(), _HIGHEST_PROMPT):
        if index.count_within(index.texts_for(node), outer) > _MOST_TEXTS_OF_A_PROMPT:
            return []
        sentences = (sentence for sentence in _sentences(outer, node, index) if sentence.tag != "label")
        before = [sentence for sentence in sentences if index.position[sentence] < index.position[node]]
        if not before:
            continue
        if _has_fields(outer, index):
            return []
        return [_text(sentence, index) for sentence in before]
    return []


def _has_fields(outer: Node, index: ScreenIndex) -> bool:
    return any(map(holds_value, index.controls_within(outer)))


def _sentences(outer: Node, node: Node, index: ScreenIndex) -> Iterator[Node]:
    """The text nodes in `outer` that are outside controls. A node with no control inside stands for its descendants."""
    end_of_sentence = -1
    for at in index.within(index.texts_for(node), outer):
        text = index.nodes[at]
        if at <= end_of_sentence or not text.own_text or not has_letter_or_digit(text.text):
            continue
        control = text.control()
        if control and control is not outer and index.contains(outer, control):
            continue
        yield text
        if not index.count_controls(text):
            end_of_sentence = index.end(text)


def _text(sentence: Node, index: ScreenIndex) -> str:
    """The sentence's text, without that of any controls in it."""
    if index.count_controls(sentence):
        return sentence.own_text
    return sentence.text
