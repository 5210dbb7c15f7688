"""Finds the remembered element on a changed screen, or says why none can be trusted."""

from dataclasses import dataclass, field
from functools import cached_property

from optics import lexicon
from optics.matching import place_vetoes, row_vetoes, value_vetoes, vetoes
from optics.matching.attributes import ControlKind
from optics.matching.candidates import CandidateSearch
from optics.matching.evidence import evidence_for
from optics.matching.fingerprint import Fingerprint
from optics.matching.labels import Likeness, acts_on_row, is_plain_verb, key_terms, likeness, terms_of
from optics.matching.scoring import STANDARD, Comparison, Thresholds, compare
from optics.matching.screen_index import index_of_screen
from optics.matching.spelling import same_words
from optics.matching.surroundings import LONGEST_TEXT
from optics.matching.traits import NEIGHBOURS_EACH_SIDE, Purpose, Traits, element_to_match, is_value, traits_of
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


@dataclass(frozen=True)
class ScoredCandidate:
    node: Node
    traits: Traits
    comparison: Comparison
    veto: str  # Why it cannot be the remembered element, or "".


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
    located = ranking.assess(element_to_match(node, ranking.index, fingerprint.purpose))
    # `best` is the winning candidate, even if it is hidden or disabled. `verdict.node` is set only if it can be used.
    verdict = ranking.verdict(STANDARD)
    best, _ = ranking.choose(STANDARD)
    if best and _is_same_target(located, best, ranking):
        return Verdict()
    known_as = ranking.known_as_another(located) or _known_as_heading(fingerprint, node)
    # A hidden winner may be a stale copy, so it counts only if the found node is known to be another element.
    if best and (known_as or verdict.node) and _is_clearly_better(best, located):
        verdict.turned_down = [(located.node, known_as or located.veto or "another fits better")]
        return verdict
    if known_as:
        return Verdict(turned_down=[(located.node, known_as)], impostor=True)
    return Verdict()


def is_renamed(fingerprint: Fingerprint, node: Node, screen: Screen) -> bool:
    """Whether nothing by which a person knows the remembered element is left on this node of a whole screen."""
    ranking = Ranking(fingerprint, screen)
    found = ranking.assess(element_to_match(node, ranking.index, fingerprint.purpose))
    old, new, comparison = fingerprint.traits, found.traits, found.comparison
    if comparison.likeness >= Likeness.REWORDED or comparison.same_address:
        return False
    if old.label or new.label:
        return not (comparison.same_icon and not (old.label and new.label))
    return bool(old.icon and new.icon) and not comparison.same_icon


def _is_sure(old: Traits, best: ScoredCandidate) -> bool:
    new, comparison = best.traits, best.comparison
    is_same_icon = comparison.same_icon and not old.name and not new.name
    if not (comparison.likeness is Likeness.SAME or comparison.identity or is_same_icon):
        return False
    if not old.section or not new.section:
        return True
    pairs = [(old.section, new.section), (old.section, new.chapter), (old.chapter, new.section)]
    return any(likeness(*pair) >= Likeness.REWORDED for pair in pairs)


def _is_same_target(located: ScoredCandidate, best: ScoredCandidate, ranking: "Ranking") -> bool:
    if ranking.same_effect(located, best):
        return True
    return not located.veto and ranking.index.are_nested(located.node, best.node)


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


def _is_clearly_better(best: ScoredCandidate, located: ScoredCandidate) -> bool:
    """Whether the evidence for the matcher's choice is strong enough to overrule what the locator found."""
    if best.comparison.identity:
        return True
    if not located.veto and (located.comparison.identity or located.comparison.same_address):
        return False
    return best.comparison.same_address or best.comparison.same_icon or best.comparison.likeness >= Likeness.REWORDED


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
    section = old.section
    if old.kind is ControlKind.BUTTON and not is_plain_verb(old.name):
        section = ""
    implied = key_terms(" . ".join([section, *old.aliases])) - key_terms(old.label)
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

    @cached_property
    def candidates(self) -> list[ScoredCandidate]:
        return [self.assess(node) for node in self._search.shortlist()]

    def assess(self, node: Node, *, for_trial: bool = False) -> ScoredCandidate:
        """Compare one node with the remembered element, and apply the vetoes. A trial needs no name in common."""
        new = traits_of(node, self.index, self.fingerprint.purpose, 2 * NEIGHBOURS_EACH_SIDE)
        comparison = compare(self.fingerprint.traits, new, self._implied)
        on_element = self._veto_for_trial if for_trial else self._veto_on_element
        veto = on_element(node, new, comparison) or self._veto_on_context(node, new, comparison)
        return ScoredCandidate(node, new, comparison, veto)

    def _veto_on_element(self, node: Node, new: Traits, comparison: Comparison) -> str:
        fingerprint = self.fingerprint
        veto = (
            vetoes.wrong_kind(fingerprint, node, new, comparison)
            or vetoes.known_as_another(fingerprint, new, comparison, self.index)
            or value_vetoes.struck_out(fingerprint, new)
            or vetoes.other_meaning(fingerprint, new, comparison)
            or vetoes.nothing_in_common(fingerprint, new, comparison)
        )
        if not veto and is_value(node, fingerprint.purpose):
            return value_vetoes.wrong_value(fingerprint, node, new, comparison, self.index)
        return veto

    def _veto_for_trial(self, node: Node, new: Traits, comparison: Comparison) -> str:
        fingerprint = self.fingerprint
        return vetoes.wrong_kind(fingerprint, node, new, comparison) or vetoes.known_as_another(
            fingerprint, new, comparison, self.index
        )

    def _veto_on_context(self, node: Node, new: Traits, comparison: Comparison) -> str:
        fingerprint = self.fingerprint
        return (
            row_vetoes.other_row(fingerprint, new, comparison, self.row_texts(node))
            or row_vetoes.other_question(fingerprint, new)
            or place_vetoes.out_of_place(fingerprint, new, comparison, self.index)
            or self._lost_part(node, comparison)
        )

    def _lost_part(self, control: Node, comparison: Comparison) -> str:
        part = self.fingerprint.part
        if part and not comparison.same_address and not self._part_to_press(control):
            return f"it no longer holds '{part}'"
        return ""

    def row_texts(self, node: Node) -> list[str]:
        return self._search.row_texts(node)

    def _part_to_press(self, control: Node) -> Node | None:
        """The node with the text that was pressed, when that was only a part of its control.

        A row that takes presses may hold other text that does something else, so the same text is pressed again.
        """
        part = self.fingerprint.part
        if not part:
            return None
        if node := _descendant_saying(part, control):
            return node
        if control.role in ("button", "link") or part in control.own_text:
            return control
        return None

    def choose(self, thresholds: Thresholds) -> tuple[ScoredCandidate | None, dict[Node, str]]:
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
            verdict.evidence = evidence_for(self.fingerprint, best.traits, best.comparison)
            if self._is_blocked(best.node):
                verdict.blocked = best.node
                state = "disabled" if best.node.visible else "hidden"
                reasons[best.node] = f"it is the remembered element, but {state}"
            else:
                verdict.node = self._part_to_press(best.node) or best.node
                verdict.is_sure = _is_sure(self.fingerprint.traits, best)
                del reasons[best.node]
        reported = [node for node in reasons if node.visible or node is verdict.blocked]
        verdict.turned_down = [(node, reasons[node] or "another fits better") for node in reported[:_MOST_TURNED_DOWN]]
        return verdict

    def _is_blocked(self, node: Node) -> bool:
        """Whether the node is hidden, or is disabled for a step that needs it enabled."""
        if not node.visible:
            return True
        return not node.enabled and self.fingerprint.purpose not in (Purpose.READ, Purpose.SCROLL)

    def _reason_against(self, candidate: ScoredCandidate, thresholds: Thresholds) -> str:
        if candidate.veto:
            return candidate.veto
        if candidate.comparison.score(thresholds) < thresholds.min_score:
            return "too little of it matches"
        if any(self._may_be_lookalike(candidate, lookalike, thresholds) for lookalike in self.fingerprint.rivals):
            return "it fits another element of the remembered screen at least as well"
        return ""

    def _may_be_lookalike(self, candidate: ScoredCandidate, lookalike: Traits, thresholds: Thresholds) -> bool:
        """Whether the candidate fits this remembered lookalike about as well, and no other candidate fits it better."""
        as_remembered = candidate.comparison
        as_lookalike = compare(lookalike, candidate.traits)
        if as_remembered.same_icon and not as_lookalike.features.icon and not candidate.traits.name:
            return False
        lead = as_remembered.score_without_place(thresholds) - as_lookalike.score_without_place(thresholds)
        lead_needed = thresholds.margin / 2
        if lookalike.hidden and candidate.node.visible:
            lead_needed = 0
        if lead > lead_needed:
            return False
        others = (other for other in self.candidates if other is not candidate)
        return not any(_lookalike_is_other(lookalike, other, candidate, as_lookalike, thresholds) for other in others)

    def _leader(self, eligible: list[ScoredCandidate], thresholds: Thresholds) -> ScoredCandidate:
        """The top candidate. A hidden copy, such as a menu for small screens, yields to a visible one."""
        top = eligible[0]
        visible = next((candidate for candidate in eligible if candidate.node.visible), None)
        if not visible or visible is top:
            return top
        score_to_beat = visible.comparison.score_without_place(thresholds) + thresholds.margin / 2
        if top.comparison.score_without_place(thresholds) > score_to_beat and not self.same_effect(top, visible):
            return top
        return visible

    def _tied_with(
        self, best: ScoredCandidate, eligible: list[ScoredCandidate], thresholds: Thresholds
    ) -> list[ScoredCandidate]:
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

    def same_effect(self, one: ScoredCandidate, other: ScoredCandidate) -> bool:
        """Whether it makes no difference which of the two is acted on."""
        first, second = one.node, other.node
        if first is second:
            return True
        if one.traits.address and one.traits.address == other.traits.address:
            return True
        if self.index.are_nested(first, second):
            return first.text == second.text
        is_label_and_control = (
            "label" in (one.traits.role, other.traits.role) and one.traits.kind is not other.traits.kind
        )
        return is_label_and_control and same_words(first.label or first.text, second.label or second.text)

    def known_as_another(self, candidate: ScoredCandidate) -> str:
        """Why the candidate is plainly another of the remembered screen's elements, if it is."""
        fingerprint = self.fingerprint
        if other_row := row_vetoes.name_of_other_row(fingerprint, self.row_texts(candidate.node)):
            return f"it belongs to '{other_row}'"
        if reason := vetoes.known_as_another(fingerprint, candidate.traits, candidate.comparison, self.index):
            return reason
        own_score = candidate.comparison.score_without_place(STANDARD)
        score_to_beat = max(own_score + STANDARD.margin, STANDARD.min_score)
        for lookalike in fingerprint.rivals:
            if compare(lookalike, candidate.traits).score_without_place(STANDARD) > score_to_beat:
                return "it was a different element on the remembered screen"
        return ""


def _descendant_saying(text: str, control: Node) -> Node | None:
    """The first visible node inside the control with this text, or else with a rewording of it."""
    inside = [node for node in control.descendants() if node.visible and node.text]
    reworded = []
    for node in inside:
        alike = likeness(text, node.text[:LONGEST_TEXT])
        if alike is Likeness.SAME:
            return node
        # Reworded text counts only while a press on it still reaches this control.
        if alike is Likeness.REWORDED and node.control() is control:
            reworded.append(node)
    return reworded[0] if reworded else None


def _lookalike_is_other(
    lookalike: Traits,
    other: ScoredCandidate,
    candidate: ScoredCandidate,
    candidate_as_lookalike: Comparison,
    thresholds: Thresholds,
) -> bool:
    """Whether pairing the lookalike with `other`, and the remembered element with `candidate`, beats the reverse."""
    other_score = compare(lookalike, other.traits).score(thresholds)
    candidate_score = candidate_as_lookalike.score(thresholds)
    if other_score < max(thresholds.min_score, candidate_score - thresholds.margin):
        return False
    this_pairing = candidate.comparison.score(thresholds) + other_score
    lead_over_reverse = this_pairing - other.comparison.score(thresholds) - candidate_score
    return lead_over_reverse > thresholds.margin
