"""The row that a step's own words ask for, when nothing is remembered of its element."""

import re

from optics.heal.request import HealRequest
from optics.locator import Kind
from optics.matching.fingerprint import capture
from optics.matching.spelling import spelling
from optics.screen import Node, Screen
from optics.words import holds_words

# A text that a path asks of something around the element, as in `//tr[td='Jan']//button` or `tr:has-text("Jan") a`.
_ASKED_TEXT = re.compile(
    r"""(?:(?<![@\w-])[\w.]+(?:\(\.?\))?\s*[=,]\s*|has-text\()(["'])(?P<text>.+?)\1(?=.*[\])]\s*[/\s>]+\S)"""
)


def outside_named_row(request: HealRequest[object], node: Node, screen: Screen, *, is_risky: bool) -> str:
    row = capture(node, screen, request.purpose).row
    if not row.keys:
        return ""
    target = request.query.target
    texts = (*row.keys, *row.details, *row.codes, *row.words)
    paths = [locator.value for locator in target.locators if locator.kind in (Kind.XPATH, Kind.CSS)]
    asked = [found["text"] for path in paths for found in _ASKED_TEXT.finditer(path) if "/" not in found["text"]]
    if asked and not any(holds_words(text, wanted) for text in texts for wanted in asked):
        return f"{node} belongs to '{row.keys[0]}', not '{asked[0]}'"
    said = [target.name, request.step.instruction, *(locator.value for locator in target.locators)]
    if asked or not row.repeats or any(_names(words, text) for words in said for text in (*row.keys, *row.codes)):
        return ""
    if stranger := next((other for other in row.others if any(_names(words, other) for words in said)), ""):
        return f"{node} belongs to '{row.keys[0]}', not '{stranger}'"
    # A bare text meant the first match, whichever row that is.
    is_any_row = all(locator.is_wording for locator in target.locators) and not request.step.instruction
    return f"{node} belongs to '{row.keys[0]}', which the step does not name" if is_risky and not is_any_row else ""


def _names(words: str, text: str) -> bool:
    """Also inside an identifier: `delete_jan` names Jan."""
    return f" {' '.join(spelling(text))} " in f" {' '.join(spelling(words))} "
