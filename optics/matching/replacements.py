"""Choosing the one control to try, when nothing on the screen has the remembered element's name."""

from optics.matching.evidence import evidence_for
from optics.matching.fingerprint import Fingerprint
from optics.matching.ranking import Ranking, Verdict
from optics.matching.scoring import STANDARD
from optics.matching.veto_list import BEFORE_A_TRIAL, first_veto
from optics.screen import Node, Screen


def likely_candidates(fingerprint: Fingerprint, screen: Screen) -> list[Node]:
    return []


def likeliest_replacement(fingerprint: Fingerprint, screen: Screen) -> Verdict:
    ranking = Ranking(fingerprint, screen)
    candidates = [ranking.pair(node) for node in ranking.index.controls[:300] if node.visible]
    eligible = [
        each
        for each in candidates
        if not first_veto(each, BEFORE_A_TRIAL) and each.comparison.features.neighbours >= 0.5
    ]
    eligible.sort(key=lambda each: -each.comparison.score(STANDARD))
    if not eligible:
        return Verdict()
    best = eligible[0]
    return Verdict(best.node, evidence_for(fingerprint, best.new, best.comparison))
