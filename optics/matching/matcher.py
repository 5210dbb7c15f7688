"""Finds the remembered element on a changed screen, or says why none can be trusted."""

from optics.matching.attributes import ControlKind
from optics.matching.fingerprint import Fingerprint
from optics.matching.labels import Likeness
from optics.matching.pairing import Pairing
from optics.matching.ranking import Ranking, Verdict
from optics.matching.scoring import STANDARD
from optics.matching.spelling import same_words
from optics.matching.step_element import element_to_match
from optics.screen import Node, Screen

__all__ = ["Verdict", "is_displaced", "is_renamed", "match", "relocated"]


def match(fingerprint: Fingerprint, screen: Screen) -> Verdict:
    """Find the remembered element on a whole screen."""
    return Ranking(fingerprint, screen).verdict(STANDARD)


def relocated(fingerprint: Fingerprint, found: Node, screen: Screen) -> Verdict:
    """Return a replacement if the locator now finds another element, and the remembered one is clearly elsewhere.

    `found` is what the locator finds. An empty verdict means that nothing speaks clearly against it.
    """
    ranking = Ranking(fingerprint, screen)
    node = found if found in ranking.index.position else screen.twin(found)
    if node is None:
        return Verdict()
    located = ranking.pair(element_to_match(node, ranking.index, fingerprint.purpose))
    # `best` is the winning candidate, even if it is hidden or disabled. `verdict.node` is set only if it can be used.
    verdict = ranking.verdict(STANDARD)
    best, _ = ranking.choose(STANDARD)
    if best and _is_same_target(located, best, ranking):
        return Verdict()
    known_as = ranking.known_as_another(located) or _known_as_heading(fingerprint, node)
    # A hidden winner may be a stale copy, so it counts only if the found node is known to be another element.
    if best and (known_as or verdict.node) and _is_clearly_better(best, located, ranking):
        verdict.turned_down = [(located.node, known_as or ranking.veto(located) or "another fits better")]
        return verdict
    if known_as:
        return Verdict(turned_down=[(located.node, known_as)], impostor=True)
    return Verdict()


def is_displaced(fingerprint: Fingerprint, found: Node, screen: Screen) -> bool:
    """Whether a path's node is plainly another element, and not just the record whose turn it is."""
    verdict = relocated(fingerprint, found, screen)
    if not verdict.node and not verdict.impostor:
        return False
    node = screen.twin(found)
    if not fingerprint.row.keys or node is None:
        return True
    # A list's first row may be its newest record, or the next of a queue. Neither is two rows that traded places.
    ranking = Ranking(fingerprint, screen)
    was_another_row = ranking.known_as_another(ranking.pair(element_to_match(node, ranking.index, fingerprint.purpose)))
    row_names = ranking.index.nodes_at(ranking.index.positions_of_text(fingerprint.row.keys[0]))
    return bool(was_another_row) and any(name.visible for name in row_names)


def is_renamed(fingerprint: Fingerprint, node: Node, screen: Screen) -> bool:
    """Whether nothing by which a person knows the remembered element is left on this node of a whole screen."""
    ranking = Ranking(fingerprint, screen)
    found = ranking.pair(element_to_match(node, ranking.index, fingerprint.purpose))
    old, new, comparison = fingerprint.traits, found.new, found.comparison
    if comparison.likeness >= Likeness.REWORDED or comparison.same_address:
        return False
    if old.label or new.label:
        return not (comparison.same_icon and not (old.label and new.label))
    return bool(old.icon and new.icon) and not comparison.same_icon


def _is_same_target(located: Pairing, best: Pairing, ranking: Ranking) -> bool:
    if ranking.same_effect(located, best):
        return True
    return not ranking.veto(located) and ranking.index.are_nested(located.node, best.node)


def _known_as_heading(fingerprint: Fingerprint, node: Node) -> str:
    """A reason, if the node is a remembered heading.

    A heading may have the same words as a row, and is still there when the row has been removed.
    """
    old = fingerprint.traits
    if node.role != "heading" or node.control() or old.kind is ControlKind.PLAIN:
        return ""
    for heading in (old.section, fingerprint.title):
        if heading and same_words(node.text, heading):
            return "it was a heading on the remembered screen"
    return ""


def _is_clearly_better(best: Pairing, located: Pairing, ranking: Ranking) -> bool:
    """Whether the evidence for the matcher's choice is strong enough to overrule what the locator found."""
    if best.comparison.identity:
        return True
    if not ranking.veto(located) and (located.comparison.identity or located.comparison.same_address):
        return False
    return best.comparison.same_address or best.comparison.same_icon or best.comparison.likeness >= Likeness.REWORDED
