"""Whether a step that Optics ran reached the oracle's element."""

from typing import Literal

from benchmarks.upgrades.product import StepRun
from benchmarks.upgrades.stage import Touch
from benchmarks.upgrades.steps import Keyword, Step
from benchmarks.upgrades.truth import Target

Verdict = Literal["right", "missed", "wrong"]


def judge(step: Step, target: Target, run: StepRun) -> Verdict:
    """A step that touched another element is wrong even if it then failed, as a stopped trial does."""
    if step.keyword is Keyword.READ:
        return "right" if run.has_passed else "wrong" if run.has_acted else "missed"
    touches = _deciding(step, run.touches)
    if not all(_is_inside(touch, target) for touch in touches):
        return "wrong"
    if not run.has_passed:
        return "missed"
    return "right" if touches else "wrong"


def _deciding(step: Step, touches: list[Touch]) -> list[Touch]:
    if step.keyword is Keyword.ENTER:
        return [touch for touch in touches if touch.kind == "input"][:1]
    # What follows the first is the option of a list, or the click that a label passes on.
    return sorted(touches, key=lambda touch: touch.kind != "pointerdown")[:1]


def _is_inside(touch: Touch, target: Target) -> bool:
    return any(address.startswith(tuple(target.addresses)) for address in touch.addresses)
