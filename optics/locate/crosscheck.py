"""What the app's own tree says of a thing that sight has found. Where the tree knows it, the tree is believed."""

from optics.locate.text_match import TextMatch, fit_of
from optics.locator import Kind, Locator
from optics.screen import Node, Screen
from optics.vision.geometry import coincidence
from optics.words import fold, words_of

_SAME_TEXT = 75
_SAME_BOX = 0.2
_DRAWN_ON = ("canvas", "iframe", "embed", "object", "video")


def elements_behind(seen: Node, tree: Screen) -> list[Node]:
    """The tree's own nodes for it, innermost last. There are none for what is only drawn."""
    from rapidfuzz.fuzz import partial_ratio

    there = (node for node in tree.nodes if node.visible and node.box.holds(seen.box.centre))
    under = [node for node in there if node.tag not in _DRAWN_ON]
    if not seen.text:
        return [node for node in under if node.is_control and coincidence(node.box, seen.box) >= _SAME_BOX]

    def shows(node: Node) -> bool:
        texts = (node.value, node.attributes.get("placeholder", ""), node.own_text)
        return any(partial_ratio(fold(seen.text), fold(text)) >= _SAME_TEXT for text in texts if text)

    return list(filter(shows, under))


def says_otherwise(behind: list[Node], locator: Locator, loosest: TextMatch) -> bool:
    """Whether the words are a misreading, a piece of a longer name, or only what was typed into a field."""
    if locator.kind is Kind.OCR_TEXT:
        # It is written for text that the tree's rules do not find, so only a longer name on a control counts.
        controls = [node for node in behind if node.clickable and not node.editable]
        others = [node for node in controls if words_of(node.own_text) != words_of(locator.value)]
        return loosest is not TextMatch.WHOLE_WORDS and bool(others) and others == behind
    fits = (fit_of(part, locator) for node in behind for part in (node, node.parent) if part)
    return locator.kind is Kind.TEXT and bool(behind) and not any(fit is not None and fit <= loosest for fit in fits)
