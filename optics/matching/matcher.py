"""Finds the remembered element on a changed screen, or says why none can be trusted."""

from dataclasses import dataclass, field
from functools import cached_property

from optics import lexicon
from optics.matching import row_vetoes, vetoes
from optics.matching.attributes import ControlKind
from optics.matching.candidates import Candidates
from optics.matching.fingerprint import Fingerprint
from optics.matching.labels import Likeness, acts_on_row, is_plain_verb, key_terms, likeness, terms_of
from optics.matching.scoring import STANDARD, Comparison, Thresholds, compare
from optics.matching.screen_index import index_of_screen
from optics.matching.spelling import same_words
from optics.matching.surroundings import LONGEST_TEXT
from optics.matching.traits import COMPANY_EACH_SIDE, Purpose, Traits, is_value, traits_of, unit_of
from optics.screen import Node, Screen

_MOST_TURNED_DOWN = 3


@dataclass
class Verdict:
    node: Node | None = None
    evidence: list[str] = field(default_factory=list)
    turned_down: list[tuple[Node, str]] = field(default_factory=list)
    blocked: Node | None = None  # The remembered element, still there but hidden or disabled.
    impostor: bool = False  # From `relocated`: what was found is another remembered element, and ours is gone.


@dataclass(frozen=True)
class ScoredCandidate:
    node: Node
    traits: Traits
    found: Comparison
    objection: str


def match(fingerprint: Fingerprint, screen: Screen) -> Verdict:
    return Ranking(fingerprint, screen).verdict(STANDARD)


def relocated(fingerprint: Fingerprint, found: Node, screen: Screen) -> Verdict:
    """For a locator that still finds something: a node only if that is not ours, and ours is clearly elsewhere."""
    trial = Ranking(fingerprint, screen)
    own = found if found in trial.screen_index.index else screen.twin(found)
    if own is None:
        return Verdict()
    here = trial.fit(own if is_value(own, fingerprint.purpose) else unit_of(own, trial.screen_index))
    verdict = trial.verdict(STANDARD)
    ours = trial.judge(STANDARD)[0]
    if ours and (trial.same_effect(here, ours) or (not here.objection and _are_nested(here.node, ours.node))):
        return Verdict()
    known_as = trial.known_as_another(here) or _known_as_heading(fingerprint, own)
    # A hidden copy of the old text proves nothing against text that changed in place.
    if ours and (known_as or verdict.node) and _is_clearly(ours, rather_than=here):
        verdict.turned_down = [(here.node, known_as or here.objection or "another fits better")]
        return verdict
    return Verdict(turned_down=[(here.node, known_as)], impostor=True) if known_as else Verdict()


def _known_as_heading(fingerprint: Fingerprint, node: Node) -> str:
    """A row may share its words with the heading above it, which stays when the row is removed."""
    old = fingerprint.traits
    is_heading = node.role == "heading" and not node.control() and old.kind is not ControlKind.PLAIN
    was_there = is_heading and any(same_words(node.text, words) for words in (old.section, fingerprint.title) if words)
    return "it was a heading on the remembered screen" if was_there else ""


def _are_nested(one: Node, other: Node) -> bool:
    return one in other.lineage() or other in one.lineage()


def _is_clearly(ours: ScoredCandidate, rather_than: ScoredCandidate) -> bool:
    theirs = rather_than.found
    if not rather_than.objection and (theirs.identity or theirs.same_address) and not ours.found.identity:
        return False
    found = ours.found
    return bool(found.identity) or found.same_address or found.same_icon or found.likeness >= Likeness.REWORDED


def _disputes(other: Comparison, best: Comparison) -> bool:
    """One has the name and the other the identity, and nothing says which of the two moved."""
    if best.likeness < Likeness.REWORDED:
        is_sure = best.identity.startswith("testid") or (best.identity and best.same_address)
        return other.likeness is Likeness.SAME and not is_sure
    return other.identity.startswith("testid") and not best.identity


class Ranking:
    """One fingerprint held against one screen."""

    def __init__(self, fingerprint: Fingerprint, screen: Screen) -> None:
        self.fingerprint, self.screen_index = fingerprint, index_of_screen(screen)
        self._candidates = Candidates(fingerprint, self.screen_index)
        old = fingerprint.traits
        # `Name` under `Product` may become `Product name`, but `Delete` may not become `Delete product`.
        section = old.section if old.kind is not ControlKind.BUTTON or is_plain_verb(old.name) else ""
        gained = key_terms(" . ".join([section, *old.aliases])) - key_terms(old.label)
        self._understood = gained | key_terms(" . ".join(fingerprint.row.keys))
        if old.kind in (ControlKind.FIELD, ControlKind.CHOICE, ControlKind.TOGGLE):
            self._understood |= terms_of(lexicon.FIELD_WORDS)
        elif old.role == "link" and not acts_on_row(old.name):
            self._understood |= terms_of(lexicon.LINK_WORDS)

    @cached_property
    def fits(self) -> list[ScoredCandidate]:
        return [self.fit(node) for node in self._candidates.shortlist()]

    def fit(self, node: Node) -> ScoredCandidate:
        fingerprint, screen_index = self.fingerprint, self.screen_index
        new = traits_of(node, screen_index, fingerprint.purpose, 2 * COMPANY_EACH_SIDE)
        found = compare(fingerprint.traits, new, self._understood)
        objection = (
            vetoes.wrong_kind(fingerprint, node, new, found)
            or vetoes.known_as_another(fingerprint, new, found, screen_index)
            or vetoes.struck_out(fingerprint, new)
            or vetoes.other_meaning(fingerprint, new, found)
            or vetoes.nothing_ties(fingerprint, new, found)
            or (is_value(node, fingerprint.purpose) and vetoes.wrong_value(fingerprint, node, new, found, screen_index))
            or row_vetoes.other_row(fingerprint, new, found, self.row_wording(node))
            or row_vetoes.other_question(fingerprint, new)
            or vetoes.out_of_place(fingerprint, new, found, screen_index)
        )
        if fingerprint.part and not objection and not found.same_address and not self._part_of(node):
            objection = f"it no longer holds '{fingerprint.part}'"
        return ScoredCandidate(node, new, found, objection)

    def row_wording(self, node: Node) -> list[str]:
        return self._candidates.row_wording(node)

    def _part_of(self, control: Node) -> Node | None:
        """A row that takes presses may hold text that does something else, so the same text is pressed again."""
        part = self.fingerprint.part
        inside = [node for node in control.descendants() if node.visible and node.text] if part else []
        alike = {node: likeness(part, node.text[:LONGEST_TEXT]) for node in inside}
        # Reworded text counts only while it still leaves its presses to the control.
        reworded = (node for node in inside if alike[node] is Likeness.REWORDED and node.control() is control)
        found = next((node for node in inside if alike[node] is Likeness.SAME), None) or next(reworded, None)
        return found or (control if part and (control.role in ("button", "link") or part in control.own_text) else None)

    def judge(self, standard: Thresholds) -> tuple[ScoredCandidate | None, dict[Node, str]]:
        """The one that fits, if one does, and what speaks against each candidate, the likeliest first."""
        ranked = sorted(self.fits, key=lambda fit: -fit.found.score(standard))
        reasons = {fit.node: fit.objection or self._doubt(fit, standard) for fit in ranked}
        standing = [fit for fit in ranked if not reasons[fit.node]]
        best = self._leader(standing, standard)
        if best and not self._is_blocked(best.node) and (equals := self._equals(best, standing, standard)):
            return None, reasons | {fit.node: "two fit equally" for fit in (best, *equals)}
        return best, reasons

    def verdict(self, standard: Thresholds) -> Verdict:
        best, reasons = self.judge(standard)
        verdict = Verdict()
        if best and not self._is_blocked(best.node):
            verdict = Verdict(self._part_of(best.node) or best.node, self._evidence(best))
        elif best:
            verdict = Verdict(blocked=best.node, evidence=self._evidence(best))
            reasons[best.node] = "it is the remembered element, but " + ("disabled" if best.node.visible else "hidden")
        others = [node for node in reasons if (verdict.blocked if best and node is best.node else node.visible)]
        verdict.turned_down = [(node, reasons[node] or "another fits better") for node in others[:_MOST_TURNED_DOWN]]
        return verdict

    def _is_blocked(self, node: Node) -> bool:
        return not node.visible or not (node.enabled or self.fingerprint.purpose in (Purpose.READ, Purpose.SCROLL))

    def _doubt(self, fit: ScoredCandidate, standard: Thresholds) -> str:
        if fit.found.score(standard) < standard.least:
            return "too little of it matches"
        return self._claimed(fit, standard)

    def _claimed(self, fit: ScoredCandidate, standard: Thresholds) -> str:
        """A look-alike of the remembered screen that fits this candidate as well, and has no better one."""
        for rival in self.fingerprint.rivals:
            claim = compare(rival, fit.traits)
            if fit.found.same_icon and not claim.signs.icon and not fit.traits.name:
                continue
            lead = fit.found.proof(standard) - claim.proof(standard)
            if lead > (0 if rival.hidden and fit.node.visible else standard.margin / 2):
                continue
            if not any(self._prefers(rival, other, fit, claim, standard) for other in self.fits if other is not fit):
                return "it fits another element of the remembered screen at least as well"
        return ""

    def _prefers(
        self, rival: Traits, other: ScoredCandidate, fit: ScoredCandidate, claim: Comparison, standard: Thresholds
    ) -> bool:
        """Whether giving the rival the other candidate explains the screen better than the reverse."""
        theirs = compare(rival, other.traits)
        if theirs.score(standard) < max(standard.least, claim.score(standard) - standard.margin):
            return False
        straight = fit.found.score(standard) + theirs.score(standard)
        return straight - other.found.score(standard) - claim.score(standard) > standard.margin

    def _leader(self, standing: list[ScoredCandidate], standard: Thresholds) -> ScoredCandidate | None:
        """A hidden copy, such as a menu for small screens, gives way to one that is shown."""
        shown = next((fit for fit in standing if fit.node.visible), None)
        if not shown or shown is standing[0]:
            return standing[0] if standing else None
        hidden = standing[0]
        outranks = hidden.found.proof(standard) > shown.found.proof(standard) + standard.margin / 2
        return hidden if outranks and not self.same_effect(hidden, shown) else shown

    def _equals(
        self, best: ScoredCandidate, standing: list[ScoredCandidate], standard: Thresholds
    ) -> list[ScoredCandidate]:
        others = [fit for fit in standing if fit.node.visible and not self.same_effect(fit, best)]
        score, proof = best.found.score(standard) - standard.margin, best.found.proof(standard) - standard.margin / 2
        close = (fit for fit in others if fit.found.score(standard) > score or fit.found.proof(standard) > proof)
        return [*close, *(fit for fit in others if _disputes(fit.found, best.found))]

    def same_effect(self, one: ScoredCandidate, other: ScoredCandidate) -> bool:
        """Whether it makes no difference which of the two is acted on."""
        first, second = one.node, other.node
        if first is second or (one.traits.address and one.traits.address == other.traits.address):
            return True
        if self.screen_index.holds(first, second) or self.screen_index.holds(second, first):
            return first.text == second.text
        is_label = {one.traits.role, other.traits.role} & {"label"} and one.traits.kind is not other.traits.kind
        return bool(is_label) and same_words(first.label or first.text, second.label or second.text)

    def known_as_another(self, fit: ScoredCandidate) -> str:
        """Why this is plainly another of the remembered screen's elements, if it is."""
        fingerprint = self.fingerprint
        if stranger := row_vetoes.row_known_as_another(fingerprint, self.row_wording(fit.node)):
            return f"it belongs to '{stranger}'"
        if known := vetoes.known_as_another(fingerprint, fit.traits, fit.found, self.screen_index):
            return known
        ours = fit.found.proof(STANDARD)
        claims = (compare(rival, fit.traits).proof(STANDARD) for rival in fingerprint.rivals)
        is_claimed = any(claim > max(ours + STANDARD.margin, STANDARD.least) for claim in claims)
        return "it was a different element on the remembered screen" if is_claimed else ""

    def _evidence(self, fit: ScoredCandidate) -> list[str]:
        old, new, found = self.fingerprint.traits, fit.traits, fit.found
        word = "name" if new.name and old.kind is not ControlKind.PLAIN else "text" if new.name else "caption"
        ours, theirs = old.label or old.caption, new.label or new.caption
        keys = self.fingerprint.row.keys
        claims = {
            f"same {word} '{theirs}'": found.likeness is Likeness.SAME,
            f"'{theirs}' says the same as '{ours}'": found.likeness is Likeness.REWORDED,
            f"'{theirs}' shares words with '{ours}'": found.likeness in (Likeness.EXTENDED, Likeness.OVERLAPPING),
            f"same {found.identity}": bool(found.identity),
            f"same address {new.address}": found.same_address,
            "same picture": found.same_icon,
            f"same row, '{', '.join(keys)}'": bool(keys),
            f"same role, {new.role}": old.role == new.role,
            "same style": found.signs.style > 0.7,
            "same neighbours": found.signs.company > 0.6,
            "about the same place": found.signs.place > 0.6,
        }
        return [claim for claim, holds in claims.items() if holds]
