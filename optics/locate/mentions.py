"""Where the text of a scope such as `row=Acme Ltd` stands on the screen."""

import re
from typing import NamedTuple

from optics.locate.text_match import TextMatch, bare_caption, worded
from optics.locator import WHOLE_TEXT, Kind, Locator
from optics.screen import Node, Screen
from optics.words import fold, tidy

_COLONS = (":", "：")
_EDGE = re.compile("[\t\n\f]")


class Mention(NamedTuple):
    node: Node  # Of the whole screen.
    match: TextMatch

    @property
    def partial_text(self) -> str:
        if self.match is not TextMatch.WHOLE_WORDS:
            return ""
        return self.node.wording


def mentions_of(scope: Locator, mentioning: Screen, whole: Screen, *, strict: bool) -> list[Mention]:
    """`mentioning` is the driver's answer for the scope's text, which knows what stands beside each match."""
    by_handle = {node.handle: node for node in whole.nodes}
    mentions = _fields_holding(scope.value, whole)
    as_text = Locator(scope.written, Kind.TEXT, scope.value)
    for node, match in worded(mentioning.nodes, as_text, TextMatch.WHOLE_WORDS).items():
        twin = by_handle.get(node.handle)
        if twin is None:
            continue
        if _runs_on(node):
            match = TextMatch.WHOLE_WORDS
        elif bare_caption(node.own_text) == fold(scope.value):
            # The text is whole though it has no element of its own, as in `<li>Acme <button>`.
            match = TextMatch.EXACT if node.own_text == tidy(scope.value) else min(match, TextMatch.ANY_CASE)
        mentions.append(Mention(twin, match))
    if strict or scope.qualifier == WHOLE_TEXT:
        return [mention for mention in mentions if mention.match is not TextMatch.WHOLE_WORDS]
    return mentions


def _fields_holding(text: str, screen: Screen) -> list[Mention]:
    """In a table that can be edited, a row's name is a field's value."""
    fields = [node for node in screen.nodes if node.editable and node.value and fold(node.value) == fold(text)]
    return [Mention(field, TextMatch.EXACT if field.value == tidy(text) else TextMatch.ANY_CASE) for field in fields]


def _runs_on(node: Node) -> bool:
    """Whether it is a marked piece of a longer phrase, as in `<b>Acme Ltd</b> UK`. A badge beside it is none."""
    if node.tag != "mark" and not (node.parent and node.parent.own_text):
        return False
    before, after = node.beside
    if node.text.endswith(_COLONS):
        after = ""
    if before.rstrip().endswith(_COLONS):
        before = ""
    return any(map(str.isalpha, _EDGE.split(before)[-1] + _EDGE.split(after)[0]))
