"""Choosing the control to try, or to show a model first, when nothing has the remembered element's name."""

import re
from urllib.parse import urlsplit

from optics.matching import attributes, row_vetoes, vetoes
from optics.matching.attributes import ControlKind
from optics.matching.drawn import opens_list
from optics.matching.evidence import evidence_for
from optics.matching.fingerprint import Fingerprint, Purpose
from optics.matching.labels import Likeness, key_terms, likeness
from optics.matching.order import order_around, order_score, token_of
from optics.matching.pairing import Pairing
from optics.matching.ranking import Ranking, Verdict
from optics.matching.scoring import STANDARD
from optics.matching.screen_index import ScreenIndex
from optics.matching.step_element import element_to_match
from optics.matching.surroundings import CELL_ROLES
from optics.matching.veto_list import ABOUT_KIND, ABOUT_ROWS, BEFORE_A_TRIAL, first_veto
from optics.screen import Node, Screen

_NUMBER = re.compile(r"\d+")
_MOST_COMPARED = 16
_LEAST_ORDER = 0.25
_LEAST_NEIGHBOURS = 0.5
_LEAD_NEEDED = 0.3
_DISMISSING = {key_terms(name) for name in ("", "no", "close", "back")}
_RULING_OUT_FOR_A_MODEL = (*ABOUT_KIND, vetoes.known_as_another, *ABOUT_ROWS, row_vetoes.other_question)


def likeliest_replacement(fingerprint: Fingerprint, screen: Screen) -> Verdict:
    """The one control that is new on the screen, passes the vetoes, and stands where the remembered one stood."""
    ranking = Ranking(fingerprint, screen)
    new = list(filter(_may_be_tried, wider_candidates(ranking)))
    new = [each for each in new if not _leads_to_other_record(each) and _takes_the_same_input(each)]
    if fingerprint.traits.opens_menu:
        new = [each for each in new if each.new.opens_menu] or new
    eligible = [each for each in new if len(new) == 1 or _has_something_in_common(each)]
    if not eligible:
        return Verdict()
    best, *others = eligible
    if any(_is_as_likely(other, best) and not ranking.same_effect(best, other) for other in others):
        return Verdict()
    is_known_by_name = best.comparison.likeness >= Likeness.REWORDED or best.comparison.same_icon
    if not best.node.enabled or (is_known_by_name and ranking.fits_a_lookalike(best, STANDARD)):
        return Verdict()
    evidence = ["it is new on the screen", *evidence_for(fingerprint, best.new, best.comparison)]
    return Verdict(ranking.target_of(best), evidence)


def likely_candidates(fingerprint: Fingerprint, screen: Screen) -> list[Node]:
    """The visible nodes that are most like the remembered element, the likeliest first."""
    candidates = wider_candidates(Ranking(fingerprint, screen))
    return [each.node for each in candidates if _is_new(each) and not first_veto(each, _RULING_OUT_FOR_A_MODEL)]


def wider_candidates(ranking: Ranking) -> list[Pairing]:
    """Those with words or attributes in common, and the controls nearest to the element's place, the best first."""
    fingerprint, index = ranking.fingerprint, ranking.index
    controls = [] if fingerprint.is_value else [node for node in index.controls if _can_be_seen(node)]
    controls = [node for node in controls if not _only_holds_controls(node, index)]
    known = set(fingerprint.other_controls.split())
    unknown = [node for node in controls if token_of(node) not in known or not attributes.name_of(node)]
    unknown += [node for node in controls if _has_taken_a_name(node, fingerprint, index)]
    x, y = fingerprint.traits.place[:2]

    def remoteness(node: Node) -> tuple[float, float]:
        distance = abs(node.box.x - x) + 3 * abs(node.box.y + index.scroll.y - y)
        return -order_score(fingerprint.traits.order, order_around(node, index)), distance

    nearest = sorted(unknown, key=remoteness)[:_MOST_COMPARED]
    nodes = [element_to_match(node, index, fingerprint.purpose) for node in nearest]
    by_name = [pair for pair in ranking.candidates if not _only_holds_controls(pair.node, index)]
    pairs = dict.fromkeys([*by_name, *map(ranking.pair, nodes)])
    return sorted((pair for pair in pairs if _can_be_seen(pair.node)), key=_score, reverse=True)


def _may_be_tried(pair: Pairing) -> bool:
    if _has_taken_a_name(pair.node, pair.fingerprint, pair.index):
        return not first_veto(pair, [veto for veto in BEFORE_A_TRIAL if veto is not vetoes.known_as_another])
    return _is_new(pair) and not first_veto(pair, BEFORE_A_TRIAL)


def _has_taken_a_name(node: Node, fingerprint: Fingerprint, index: ScreenIndex) -> bool:
    """Whether one control had its name and two have it now, as when `Submit` becomes `Enrol` under the tab `Enrol`."""
    name = attributes.name_of(node)
    if not name or node.role != fingerprint.traits.role or fingerprint.other_controls.count(token_of(node)) != 1:
        return False
    namesakes = [other for other in index.controls_named(name) if other.visible and not index.are_nested(other, node)]
    return bool(namesakes) and all(other.role != node.role for other in namesakes)


def _is_as_likely(other: Pairing, best: Pairing) -> bool:
    # Namesakes may act on two records, and their requests would not show it.
    are_namesakes = bool(best.new.name) and other.new.name == best.new.name
    return are_namesakes or _score(best) - _score(other) < _LEAD_NEEDED


def _leads_to_other_record(pair: Pairing) -> bool:
    """Whether it links to `/products/9` where the old link had `/products/7`, and 9 is not this page's own record."""
    old, new = pair.old.address, pair.new.address
    if old == new or _NUMBER.sub("", old) != _NUMBER.sub("", new):
        return False
    return not set(_NUMBER.findall(new)) <= set(_NUMBER.findall(urlsplit(pair.index.url).path))


def _takes_the_same_input(pair: Pairing) -> bool:
    """With no name to go by, a list's step must not press a plain button, nor a text go into a field for numbers."""
    old, new = pair.old, pair.new
    if pair.fingerprint.purpose is Purpose.SELECT:
        return new.kind is ControlKind.CHOICE or opens_list(pair.node)
    if new.role == "combobox" and old.role != "combobox":
        return pair.comparison.features.name > 0
    return new.role != "spinbutton" or old.role == "spinbutton" or pair.comparison.features.name > 0


def _only_holds_controls(node: Node, index: ScreenIndex) -> bool:
    """A framework may listen for presses on the whole page, or on a cell around its buttons."""
    if not node.is_control or node in index.drawn_lists:
        return False
    return index.is_backdrop(node) or (node.role in CELL_ROLES and any(part.is_control for part in node.descendants()))


def _can_be_seen(node: Node) -> bool:
    return node.visible or node.transparent


def _is_new(pair: Pairing) -> bool:
    """Whether the remembered screen had no other control like it. One with nothing to know it by may be new."""
    if pair.comparison.likeness >= Likeness.REWORDED or pair.comparison.same_icon:
        return True
    if not pair.new.name and not pair.new.icon:
        return pair.new.kind is not ControlKind.BUTTON or not pair.node.text
    # `Back` is the old `Previous`.
    if any(_has_become(name, pair) for name in pair.fingerprint.other_names):
        return False
    # A dialog often gains a Cancel button.
    is_dismissing = key_terms(pair.new.name) == key_terms("cancel") and key_terms(pair.old.name) not in _DISMISSING
    return not is_dismissing and token_of(pair.node) not in pair.fingerprint.other_controls.split()


def _has_become(other_name: str, pair: Pairing) -> bool:
    """Whether the candidate is another of the remembered controls, with its name reworded or made longer."""
    alike = likeness(other_name, pair.new.name)
    if alike is Likeness.EXTENDED and pair.comparison.likeness < Likeness.EXTENDED:
        is_still_there = any(likeness(other_name, text) >= Likeness.REWORDED for text in pair.new.company)
        return not is_still_there and not pair.index.controls_named(other_name)
    return alike >= Likeness.REWORDED


def _has_something_in_common(pair: Pairing) -> bool:
    features = pair.comparison.features
    is_in_its_place = features.neighbours >= _LEAST_NEIGHBOURS
    if any(pair.old.order):
        is_in_its_place = features.order >= _LEAST_ORDER or features.neighbours == 1
    return is_in_its_place or features.name > 0 or features.icon > 0 or features.address > 0.3


def _score(pair: Pairing) -> float:
    # With no name to go by, its place among its neighbours is the best evidence, and then its size.
    features = pair.comparison.features
    return pair.comparison.score(STANDARD) + 2 * features.order + 1.5 * features.size
