"""Whether fitted weights, or matching the neighbourhood as a whole, beat the matcher's own numbers on unseen sites.

python -m benchmarks.matcher_fitting [FOLDER]

Each site is scored by a conditional logit that was fitted on all the others. "None of these" is one of its choices, and
it answers only above the probability that did best on those other sites, where a wrong answer costs ten heals.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.matcher_cases import MatcherCase, matcher_cases
from benchmarks.mutations import Tally
from optics.matching.pairing import Pairing
from optics.matching.ranking import Ranking
from optics.matching.replacements import wider_candidates
from optics.matching.scoring import STANDARD, Features
from optics.matching.veto_list import ABOUT_PLACE, LACK_OF_EVIDENCE, VETOES, Veto

_COST_OF_WRONG = 10
_SOFT = (*LACK_OF_EVIDENCE, *ABOUT_PLACE)
_HARD = [veto for veto in VETOES if veto not in _SOFT]
_MOST_CANDIDATES = 24
_STEPS, _STEP_SIZE, _SHRINKING = 400, 0.3, 0.0005
_ORDER = Features._fields.index("order")
Array = NDArray[np.float64]


@dataclass
class Choice:
    """One case as numbers. Each row is a candidate: its features, whether it fits a lookalike, its soft vetoes, 1."""

    site: str
    is_present: bool
    rows: Array
    is_right: NDArray[np.bool_]
    is_vetoed: NDArray[np.bool_]  # By a soft veto, or for fitting a lookalike.
    same_effect: NDArray[np.bool_]  # By pair of candidates.
    shipped: tuple[bool, bool]  # Whether the matcher answered, and was right.


def _choice_of(case: MatcherCase) -> Choice:
    ranking = Ranking(case.fingerprint, case.screen)
    allowed = (each for each in wider_candidates(ranking) if not any(_objections(each, _HARD)))
    candidates = list(allowed)[:_MOST_CANDIDATES]
    doubts = [[ranking.fits_a_lookalike(each, STANDARD), *_objections(each, _SOFT)] for each in candidates]
    rows = [[*each.comparison.features, *doubt, 1] for each, doubt in zip(candidates, doubts, strict=True)]
    answer = ranking.verdict(STANDARD).node
    return Choice(
        site=case.site,
        is_present=bool(case.labelled),
        rows=np.array(rows, dtype=float).reshape(len(rows), len(Features._fields) + len(_SOFT) + 2),
        is_right=np.array([case.is_right(ranking.target_of(each)) for each in candidates], dtype=bool),
        is_vetoed=np.array([any(doubt) for doubt in doubts], dtype=bool),
        same_effect=np.array([[ranking.same_effect(one, other) for other in candidates] for one in candidates]),
        shipped=(answer is not None, answer is not None and case.is_right(answer)),
    )


def _objections(candidate: Pairing, vetoes: Sequence[Veto]) -> list[bool]:
    return [bool(veto(candidate)) for veto in vetoes]


class Logit:
    def __init__(self, choices: Sequence[Choice], *, keeps_vetoes: bool, uses_order: bool) -> None:
        shape = len(choices), _MOST_CANDIDATES
        self._choices = choices
        self._rows = np.zeros((*shape, choices[0].rows.shape[1]))
        self._allowed, self._right = np.zeros(shape, dtype=bool), np.zeros(shape, dtype=bool)
        for at, choice in enumerate(choices):
            count = len(choice.rows)
            self._rows[at, :count] = choice.rows
            self._allowed[at, :count] = ~choice.is_vetoed if keeps_vetoes else True
            self._right[at, :count] = choice.is_right & self._allowed[at, :count]
        if not uses_order:
            self._rows[:, :, _ORDER] = 0

    def _probabilities(self, weights: Array) -> Array:
        odds = np.exp(np.clip(self._rows @ weights, -30, 30)) * self._allowed
        probabilities: Array = odds / (1 + odds.sum(axis=1, keepdims=True))
        return probabilities

    def _fit(self, is_training: NDArray[np.bool_]) -> Array:
        weights, spread = np.zeros(self._rows.shape[2]), np.full(self._rows.shape[2], 1e-8)
        for _ in range(_STEPS):
            found = self._probabilities(weights)
            wanted = found * self._right / np.maximum((found * self._right).sum(axis=1, keepdims=True), 1e-12)
            error = (wanted - found) * is_training[:, None]
            slope = np.tensordot(error, self._rows, 2) / is_training.sum() - _SHRINKING * weights
            spread = 0.95 * spread + 0.05 * slope**2
            weights += _STEP_SIZE * slope / (np.sqrt(spread) + 1e-3)
        return weights

    def _answers(self, weights: Array) -> list[tuple[float, bool]]:
        """For each case, how likely its best candidate is, with those that do the same, and whether that is right."""
        answers = []
        for choice, found in zip(self._choices, self._probabilities(weights), strict=True):
            best = int(found.argmax())
            if not len(choice.rows):
                answers.append((0.0, False))
                continue
            answers.append((float(found[: len(choice.rows)] @ choice.same_effect[best]), bool(choice.is_right[best])))
        return answers

    def on_unseen_sites(self) -> Tally:
        tally = Tally()
        sites = np.array([choice.site for choice in self._choices])
        for site in dict.fromkeys(sites):
            answers = self._answers(self._fit(sites != site))
            others = [answer for answer, own in zip(answers, sites, strict=True) if own != site]
            least = max(np.arange(0.5, 1, 0.02), key=_gain_among(others))
            for choice, (probability, is_right) in zip(self._choices, answers, strict=True):
                if choice.site == site:
                    tally.count(choice.is_present, probability >= least, is_right)
        return tally


def _gain_among(answers: Sequence[tuple[float, bool]]) -> Callable[[float], int]:
    return lambda least: sum(1 if is_right else -_COST_OF_WRONG for likely, is_right in answers if likely >= least)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--no-live", action="store_true", help="leave out the live upgrades")
    arguments = parser.parse_args()
    choices = list(map(_choice_of, matcher_cases(arguments.folder, live=not arguments.no_live)))
    shipped = Tally()
    for choice in choices:
        shipped.count(choice.is_present, *choice.shipped)
    print(f"As shipped: {shipped}")
    for keeps_vetoes in (True, False):
        for uses_order in (False, True):
            vetoes = "every veto" if keeps_vetoes else "the vetoes about evidence and place as features"
            order = ", and the order of neighbours" if uses_order else ""
            tally = Logit(choices, keeps_vetoes=keeps_vetoes, uses_order=uses_order).on_unseen_sites()
            print(f"Fitted, with {vetoes}{order}: {tally}")


if __name__ == "__main__":
    main()
