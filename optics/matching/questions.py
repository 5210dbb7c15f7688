"""The question that a control answers: what its dialog says, or what is asked just before it."""

import re
from collections.abc import Iterator
from itertools import islice

from optics import lexicon
from optics.matching.attributes import holds_value, name_of
from optics.matching.screen_index import ScreenIndex, is_heading
from optics.matching.spelling import spelling
from optics.matching.surroundings import is_worded
from optics.screen import DIALOG_ROLES, TOGGLE_ROLES, Node

_MOST_SENTENCES = 6
_MOST_TEXTS_OF_A_PROMPT = 10
_HIGHEST_PROMPT = 4
_QUESTION_MARK = re.compile(r"[?؟](?!\w)|？|(?:ますか|ですか|吗|嗎)。?$")
_DIALOG_STYLE = re.compile(r"(?:^|[\s_-])(?:modal|dialog|popup|popconfirm)(?:\s|$)", re.IGNORECASE)
_ANSWERS = {spelling(answer) for answer in lexicon.ANSWERS.split(",")}


def asks(text: str) -> bool:
    return _QUESTION_MARK.search(text) is not None


def is_answer(name: str) -> bool:
    return spelling(name) in _ANSWERS


def dialog_of(node: Node) -> Node | None:
    """Many pages draw a dialog without giving it the role."""
    declared = (outer for outer in node.ancestors() if outer.role in DIALOG_ROLES)
    styled = (outer for outer in node.ancestors() if _is_styled_as_dialog(outer))
    return next(declared, None) or next(styled, None)


def _is_styled_as_dialog(node: Node) -> bool:
    style = f"{node.attributes.get('class', '')} {node.attributes.get('id', '')}"
    return node.tag not in ("body", "html") and _DIALOG_STYLE.search(style) is not None


def question_of(node: Node, screen_index: ScreenIndex) -> list[str]:
    if dialog := dialog_of(node):
        return _said_by_dialog(dialog, node, screen_index)
    return _asked_beside(node, screen_index) if node.role == "button" or node.role in TOGGLE_ROLES else []


def _said_by_dialog(dialog: Node, node: Node, screen_index: ScreenIndex) -> list[str]:
    sentences = list(_sentences(dialog, node, screen_index))
    controls = [screen_index.nodes[at] for at in screen_index.within(screen_index.control_positions, dialog)]
    is_form = any(map(holds_value, controls))
    if is_form or len(sentences) > _MOST_SENTENCES:
        # Labels, hints and lists come and go while the dialog stays about the same thing.
        title = next(filter(is_heading, sentences), None)
        sentences = [each for each in sentences if each is title or asks(_words_of(each, screen_index))]
    texts = [_words_of(each, screen_index) for each in sentences] or [dialog.name]
    return list(dict.fromkeys(filter(None, texts)))[:_MOST_SENTENCES]


def _asked_beside(node: Node, screen_index: ScreenIndex) -> list[str]:
    """The nearest words before it in a small block, if they ask something or its name is only an answer."""
    for outer in islice(node.ancestors(), _HIGHEST_PROMPT):
        if screen_index.count_within(screen_index.texts(node), outer) > _MOST_TEXTS_OF_A_PROMPT:
            break
        before = [
            each
            for each in _sentences(outer, node, screen_index)
            if screen_index.index[each] < screen_index.index[node]
        ]
        before = [each for each in before if each.tag != "label"]
        if not before:
            continue
        controls = (screen_index.nodes[at] for at in screen_index.within(screen_index.control_positions, outer))
        if any(map(holds_value, controls)):
            break
        texts = [_words_of(each, screen_index) for each in before]
        questions = [text for text in texts if asks(text)]
        if is_answer(name_of(node)):
            return list(dict.fromkeys([*questions[-1:], texts[-1]]))
        return questions[-1:]
    return []


def _sentences(outer: Node, node: Node, screen_index: ScreenIndex) -> Iterator[Node]:
    """The nodes with text outside every control. One with words of its own stands for those inside it too."""
    covered_until = -1
    for at in screen_index.within(screen_index.texts(node), outer):
        text = screen_index.nodes[at]
        control = text.control()
        in_control = control is not None and control is not outer and screen_index.holds(outer, control)
        if at > covered_until and not in_control and is_worded(text.text) and text.own_text:
            yield text
            covered_until = (
                at if screen_index.count_within(screen_index.control_positions, text) else screen_index.end(text)
            )


def _words_of(sentence: Node, screen_index: ScreenIndex) -> str:
    has_controls = screen_index.count_within(screen_index.control_positions, sentence) > 0
    return sentence.own_text if has_controls else sentence.text
