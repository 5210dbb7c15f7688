"""`Ranking`: the candidates for one fingerprint on one screen, and the choice between them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from optics import lexicon
from optics.matching import row_vetoes, vetoes
from optics.matching.attributes import ControlKind
from optics.matching.candidates import CandidateSearch
from optics.matching.drawn import shown_choice
from optics.matching.evidence import evidence_for
from optics.matching.fingerprint import Fingerprint
from optics.matching.labels import Likeness, acts_on_row, begins_with_plain_verb, key_terms, likeness, terms_of
from optics.matching.pairing import Pairing
from optics.matching.pressed_part import part_to_press
from optics.matching.scoring import STANDARD, Comparison, Thresholds, compare
from optics.matching.screen_index import index_of_screen
from optics.matching.spelling import same_words
from optics.matching.traits import NEIGHBOURS_EACH_SIDE, Purpose, Traits, traits_of
from optics.matching.veto_list import VETOES, Veto, first_veto
from optics.screen import Node, Screen

_MOST_TURNED_DOWN = 3


@dataclass
class Verdict:
    node: Node | None = None  # The element to use, when one can be trusted.
    evidence: list[str] = field(default_factory=list)  # What speaks for `node` or `blocked`.
    turned_down: list[tuple[Node, str]] = field(default_factory=list)  # The likeliest others, each with the reason.
    blocked: Node | None = None  # The remembered element, still there but hidden or disabled.
    is_sure: bool = False  # `node` has the same name or lasting identity, in the same row, section and dialog.
    impostor: bool = False  # Set by `relocated`: the element is gone, and the locator found a different one.


def _name_and_identity_disagree(other: Comparison, best: Comparison) -> bool:
    """Whether one candidate has the remembered name and the other the identity, with nothing to say which moved."""
    if best.likeness < Likeness.REWORDED:
        is_sure = best.same_test_id or (best.identity and best.same_address)
        return other.likeness is Likeness.SAME and not is_sure
    return other.same_test_id and not best.identity


def _implied_terms(fingerprint: Fingerprint) -> frozenset[str]:
    """The terms that the element's name may gain and still mean the same, since its surroundings said them."""
    old = fingerprint.traits
    # `Name` under `Product` may become `Product name`, but `Delete` may not become `Delete product`.
    headings = [old.section, old.chapter, *old.question[:1]]
    is_button = old.kind is ControlKind.BUTTON
    if is_button and not begins_with_plain_verb(old.name):
        headings = []
    implied = key_terms(" . ".join(old.aliases)) - key_terms(old.label)
    # `Add product` may also lose the word that its heading says.
    implied |= key_terms(" . ".join(headings)) if is_button else key_terms(old.section) - key_terms(old.label)
    implied |= key_terms(" . ".join(fingerprint.row.keys))
    if old.kind in (ControlKind.FIELD, ControlKind.CHOICE, ControlKind.TOGGLE):
        implied |= terms_of(lexicon.FIELD_WORDS)
    elif old.role == "link" and not acts_on_row(old.name):
        implied |= terms_of(lexicon.LINK_WORDS)
    return implied


class Ranking:
    """The candidates for one fingerprint on one screen, and the choice between them."""

    def __init__(self, fingerprint: Fingerprint, screen: Screen) -> None:
        self.fingerprint = fingerprint
        self.index = index_of_screen(screen)
        self._search = CandidateSearch(fingerprint, self.index)
        self._implied = _implied_terms(fingerprint)
        self._pairs: dict[Node, Pairing] = {}
        self.vetoes: Sequence[Veto] = VETOES

    @cached_property
    def candidates(self) -> list[Pairing]:
        return [self.pair(node) for node in self._search.shortlist()]

    def pair(self, node: Node) -> Pairing:
        """Compare one node with the remembered element."""
        if node not in self._pairs:
            fingerprint = self.fingerprint
            new = traits_of(node, self.index, fingerprint.purpose, 2 * NEIGHBOURS_EACH_SIDE)
            if fingerprint.edition == 1 and node in self.index.list_boxes:
                new = self._as_first_edition_saw(node, new)
            old = fingerprint.traits
            if not (old.label or old.caption or new.name) and new.caption in old.company[:1]:
                # The text before it was there all along, and has only now come near enough to be its caption.
                new = replace(new, caption="")
            comparison = compare(fingerprint.traits, new, self._implied)
            self._pairs[node] = Pairing(fingerprint, node, new, comparison, self.index, self._search.row_texts)
        return self._pairs[node]

    def _as_first_edition_saw(self, opener: Node, new: Traits) -> Traits:
        """That edition knew a drawn list by its choice, if it had no other name."""
        old = self.fingerprint.traits
        if same_words(old.name, shown_choice(self.index.list_boxes[opener])) and old.name:
            return replace(new, name=old.name, kind=old.kind)
        return new

    def veto(self, candidate: Pairing) -> str:
        return first_veto(candidate, self.vetoes)

    def choose(self, thresholds: Thresholds) -> tuple[Pairing | None, dict[Node, str]]:
        """The candidate that fits, if one does, and the reason against each candidate, the likeliest first."""
        ranked = sorted(self.candidates, key=lambda candidate: -candidate.comparison.score(thresholds))
        reasons = {candidate.node: self._reason_against(candidate, thresholds) for candidate in ranked}
        eligible = [candidate for candidate in ranked if not reasons[candidate.node]]
        if not eligible:
            return None, reasons
        best = self._leader(eligible, thresholds)
        if self._is_blocked(best.node):
            return best, reasons
        if tied := self._tied_with(best, eligible, thresholds):
            for candidate in (best, *tied):
                reasons[candidate.node] = "two fit equally"
            return None, reasons
        return best, reasons

    def verdict(self, thresholds: Thresholds) -> Verdict:
        best, reasons = self.choose(thresholds)
        verdict = Verdict()
        if best:
            verdict.evidence = evidence_for(self.fingerprint, best.new, best.comparison)
            if self._is_blocked(best.node):
                verdict.blocked = best.node
                state = "disabled" if best.node.visible else "hidden"
                reasons[best.node] = f"it is the remembered element, but {state}"
            else:
                verdict.node = self.target_of(best)
                verdict.is_sure = _is_sure(self.fingerprint.traits, best)
                del reasons[best.node]
        reported = [node for node in reasons if node.visible or node is verdict.blocked]
        verdict.turned_down = [(node, reasons[node] or "another fits better") for node in reported[:_MOST_TURNED_DOWN]]
        return verdict

    def target_of(self, candidate: Pairing) -> Node:
        """The node to act on: the candidate, or the part of it that was pressed."""
        part = self.fingerprint.part
        return (part_to_press(part, candidate.node) if part else None) or candidate.node

    def _is_blocked(self, node: Node) -> bool:
        """Whether the node is hidden, or is disabled for a step that needs it enabled."""
        # A control that shows only under the pointer is hovered over first.
        if not node.visible and not (node.transparent and self.fingerprint.purpose is Purpose.PRESS):
            return True
        return not node.enabled and self.fingerprint.purpose not in (Purpose.READ, Purpose.SCROLL)

    def _reason_against(self, candidate: Pairing, thresholds: Thresholds) -> str:
        if veto := self.veto(candidate):
            return veto
        if candidate.comparison.score(thresholds) < thresholds.min_score:
            return "too little of it matches"
        if self.fits_a_lookalike(candidate, thresholds):
            return "it fits another element of the remembered screen at least as well"
        return ""

    def fits_a_lookalike(self, candidate: Pairing, thresholds: Thresholds) -> bool:
        return any(self._may_be_lookalike(candidate, lookalike, thresholds) for lookalike in self.fingerprint.rivals)

    def _may_be_lookalike(self, candidate: Pairing, lookalike: Traits, thresholds: Thresholds) -> bool:
        """Whether the candidate fits this remembered lookalike about as well, and no other candidate fits it better."""
        as_remembered = candidate.comparison
        as_lookalike = compare(lookalike, candidate.new)
        if as_remembered.same_icon and not as_lookalike.features.icon and not candidate.new.name:
            return False
        lead = as_remembered.score_without_place(thresholds) - as_lookalike.score_without_place(thresholds)
        lead_needed = thresholds.margin / 2
        if lookalike.hidden and candidate.node.visible:
            lead_needed = 0
        if lead > lead_needed:
            return False
        others = (other for other in self.candidates if other is not candidate)
        return not any(_lookalike_is_other(lookalike, other, candidate, as_lookalike, thresholds) for other in others)

    def _leader(self, eligible: list[Pairing], thresholds: Thresholds) -> Pairing:
        """The top candidate. A hidden copy, such as a menu for small screens, yields to a visible one."""
        top = eligible[0]
        visible = next((candidate for candidate in eligible if candidate.node.visible), None)
        if not visible or visible is top:
            return top
        score_to_beat = visible.comparison.score_without_place(thresholds) + thresholds.margin / 2
        if top.comparison.score_without_place(thresholds) > score_to_beat and not self.same_effect(top, visible):
            return top
        return visible

    def _tied_with(self, best: Pairing, eligible: list[Pairing], thresholds: Thresholds) -> list[Pairing]:
        """The visible candidates that score about as well as `best`, but would have a different effect."""
        close_score = best.comparison.score(thresholds) - thresholds.margin
        close_score_without_place = best.comparison.score_without_place(thresholds) - thresholds.margin / 2
        tied = []
        for other in eligible:
            if not other.node.visible or self.same_effect(other, best):
                continue
            if (
                other.comparison.score(thresholds) > close_score
                or other.comparison.score_without_place(thresholds) > close_score_without_place
                or _name_and_identity_disagree(other.comparison, best.comparison)
            ):
                tied.append(other)
        return tied

    def same_effect(self, one: Pairing, other: Pairing) -> bool:
        """Whether it makes no difference which of the two is acted on."""
        first, second = one.node, other.node
        if first is second:
            return True
        if one.new.address and one.new.address == other.new.address:
            return True
        if self.index.are_nested(first, second):
            return first.text == second.text
        if one.new.name == other.new.name and (label := _label_around(first)) and label is _label_around(second):
            return True
        is_label_and_control = "label" in (one.new.role, other.new.role) and one.new.kind is not other.new.kind
        return is_label_and_control and same_words(first.label or first.text, second.label or second.text)

    def known_as_another(self, candidate: Pairing) -> str:
        """Why the candidate is plainly another of the remembered screen's elements, if it is."""
        fingerprint = self.fingerprint
        if other_row := row_vetoes.name_of_other_row(fingerprint, candidate.row_texts):
            return f"it belongs to '{other_row}'"
        if reason := vetoes.known_as_another(candidate):
            return reason
        own_score = candidate.comparison.score_without_place(STANDARD)
        score_to_beat = max(own_score + STANDARD.margin, STANDARD.min_score)
        for lookalike in fingerprint.rivals:
            if compare(lookalike, candidate.new).score_without_place(STANDARD) > score_to_beat:
                return "it was a different element on the remembered screen"
        return ""


def _label_around(node: Node) -> Node | None:
    return next((outer for outer in islice(node.lineage(), 4) if outer.tag == "label"), None)


def _lookalike_is_other(
    lookalike: Traits,
    other: Pairing,
    candidate: Pairing,
    candidate_as_lookalike: Comparison,
    thresholds: Thresholds,
) -> bool:
    """Whether pairing the lookalike with `other`, and the remembered element with `candidate`, beats the reverse."""
    other_score = compare(lookalike, other.new).score(thresholds)
    candidate_score = candidate_as_lookalike.score(thresholds)
    if other_score < max(thresholds.min_score, candidate_score - thresholds.margin):
        return False
    this_pairing = candidate.comparison.score(thresholds) + other_score
    lead_over_reverse = this_pairing - other.comparison.score(thresholds) - candidate_score
    return lead_over_reverse > thresholds.margin


def _is_sure(old: Traits, best: Pairing) -> bool:
    new, comparison = best.new, best.comparison
    is_same_icon = comparison.same_icon and not old.name and not new.name
    is_same_but_for_count = (old.is_counted or new.is_counted) and comparison.likeness >= Likeness.REWORDED
    if not (comparison.likeness is Likeness.SAME or comparison.identity or is_same_icon or is_same_but_for_count):
        return False
    if not old.section or not new.section:
        return True
    pairs = [(old.section, new.section), (old.section, new.chapter), (old.chapter, new.section)]
    return any(likeness(*pair) >= Likeness.REWORDED for pair in pairs)
