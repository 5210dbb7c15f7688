"""Checks what was found in a screenshot against the app's element tree. Where the two disagree, the tree wins."""

from itertools import islice

from optics.locate.text_match import TextMatch, match_of
from optics.locator import Kind, Locator
from optics.screen import Node, Point, Screen
from optics.vision.geometry import overlap_ratio
from optics.words import fold, words_of

_SAME_TEXT = 75  # The least fuzzy ratio, out of 100.
_SAME_BOX = 0.2  # The least share of their area that two boxes have in common.
_DRAWING_SURFACES = ("canvas", "iframe", "embed", "object", "video")


def elements_behind(detected: Node, tree: Screen) -> list[Node]:
    """The tree's nodes for something detected in a screenshot, innermost last. Empty for content such as a canvas's."""
    nodes = _elements_at(detected.box.centre, tree)
    if detected.text:
        return [node for node in nodes if _shows(node, detected.text)]
    controls = (node for node in nodes if node.is_control)
    return [control for control in controls if overlap_ratio(control.box, detected.box) >= _SAME_BOX]


def _elements_at(point: Point, tree: Screen) -> list[Node]:
    return [node for node in tree.nodes if node.visible and node.box.holds(point) and node.tag not in _DRAWING_SURFACES]


def _shows(node: Node, detected_text: str) -> bool:
    from rapidfuzz.fuzz import partial_ratio

    texts = (node.value, node.attributes.get("placeholder", ""), node.own_text)
    return any(partial_ratio(fold(detected_text), fold(text)) >= _SAME_TEXT for text in texts if text)


def tree_contradicts(behind: list[Node], locator: Locator, loosest: TextMatch) -> bool:
    """Whether the nodes behind a detected text show it to be a misreading, part of a longer name, or a typed value."""
    if not behind:
        return False
    if locator.kind is Kind.OCR_TEXT:
        # `text_only:` is for text that the tree search misses, so only a control with a longer name contradicts it.
        return loosest is not TextMatch.WHOLE_WORDS and all(
            _is_control_with_other_name(node, locator) for node in behind
        )
    if locator.kind is Kind.TEXT:
        return not any(_node_or_parent_matches(node, locator, loosest) for node in behind)
    return False


def _is_control_with_other_name(node: Node, locator: Locator) -> bool:
    return node.clickable and not node.editable and words_of(node.own_text) != words_of(locator.value)


def _node_or_parent_matches(node: Node, locator: Locator, loosest: TextMatch) -> bool:
    for part in islice(node.lineage(), 2):
        match = match_of(part, locator)
        if match is not None and match <= loosest:
            return True
    return False
