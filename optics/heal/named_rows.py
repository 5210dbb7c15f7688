"""Keeping a heal in the table row or card that the step names, when nothing is remembered of its element."""

import re

from optics.heal.request import HealRequest
from optics.locate.query import Target
from optics.locator import Kind
from optics.matching.fingerprint import capture
from optics.matching.spelling import spelling
from optics.screen import Node, Screen
from optics.words import holds_words

# Matches the text by which a path picks the element's row: `Jan` in `//tr[td='Jan']//button` or `tr:has-text("Jan") a`.
_ASKED_TEXT = re.compile(
    r"""(?:(?<![@\w-])[\w.]+(?:\(\.?\))?\s*[=,]\s*|has-text\()(["'])(?P<text>.+?)\1(?=.*[\])]\s*[/\s>]+\S)"""
)


def outside_named_row(request: HealRequest[object], node: Node, screen: Screen, *, is_risky: bool) -> str | None:
    """Why the node is in the wrong row, if it is."""
    row = capture(node, screen, request.purpose).row
    if not row.keys:
        return None
    belongs = f"{node} belongs to '{row.keys[0]}'"
    target = request.query.target

    if any(part.kind is Kind.ROW for locator in target.locators for part in locator.parts):
        # `NamedScopes` has checked the row that the step names.
        return None
    if asked := _texts_asked_by_paths(target):
        row_texts = (*row.keys, *row.details, *row.codes, *row.words)
        if any(holds_words(text, wanted) for text in row_texts for wanted in asked):
            return None
        return f"{belongs}, not '{asked[0]}'"

    parts = [part for locator in target.locators for part in locator.every_part]
    steps_words = [target.name, request.step.instruction, *(part.value for part in parts)]
    if not row.repeats or any(_mentions(steps_words, text) for text in (*row.keys, *row.codes)):
        return None
    for other_row in row.others:
        if _mentions(steps_words, other_row):
            return f"{belongs}, not '{other_row}'"
    # A bare text meant the first match, whichever row that is.
    means_any_row = all(locator.is_wording for locator in target.locators) and not request.step.instruction
    if is_risky and not means_any_row:
        return f"{belongs}, which the step does not name"
    return None


def _texts_asked_by_paths(target: Target) -> list[str]:
    texts = []
    for locator in target.locators:
        if locator.kind in (Kind.XPATH, Kind.CSS):
            texts += [found["text"] for found in _ASKED_TEXT.finditer(locator.value)]
    return [text for text in texts if "/" not in text]


def _mentions(phrases: list[str], text: str) -> bool:
    """Whether any phrase holds the text as whole words, even inside an identifier: `delete_jan` mentions Jan."""
    wanted = f" {' '.join(spelling(text))} "
    return any(wanted in f" {' '.join(spelling(phrase))} " for phrase in phrases)
