"""The results as a reader takes them in: outcomes, steps under their objectives, and what waits for a decision."""

import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from optics.results import CaseResult, Heal, RunResult, Status, StepResult

# Worst first, which is the order of the report.
OUTCOMES = ("failed", "interrupted", "flaky", "healed", "passed", "skipped")
TOTALS = ("passed", "healed", "flaky", "failed", "interrupted", "skipped")


def outcome_of(case: CaseResult) -> str:
    if case.status is not Status.PASSED:
        return case.status.value
    return "flaky" if case.flaky else "healed" if case.healed else "passed"


def outcomes_of(case: CaseResult) -> list[str]:
    """All that it counts as. A test that healed, or needed a retry, has passed too."""
    passed = case.status is Status.PASSED
    return [case.status.value, *["healed"] * (passed and case.healed), *["flaky"] * (passed and case.flaky)]


def every_case(result: RunResult) -> Iterator[CaseResult]:
    for case in (*result.hooks, *result.tests):
        yield from (case, *case.earlier_attempts)


def every_step(result: RunResult) -> Iterator[StepResult]:
    """Those of earlier attempts, and those that re-authoring set aside, too."""
    for case in every_case(result):
        yield from (*case.every_step(), *case.set_aside)


def outcome_counts(result: RunResult) -> Counter[str]:
    return Counter(outcome for test in result.tests for outcome in outcomes_of(test))


def headline(result: RunResult) -> str:
    counts = outcome_counts(result)
    return ", ".join(f"{counts[outcome]} {outcome}" for outcome in TOTALS if counts[outcome]) or "No test ran"


@dataclass
class StepGroup:
    """An objective, or a hook that ran around the test, with its steps."""

    title: str
    aside: str
    steps: list[StepResult]

    @property
    def seconds(self) -> float:
        return sum(step.seconds for step in self.steps if not step.depth)


def step_groups_of(case: CaseResult) -> list[StepGroup]:
    def hooks(kind: str) -> list[StepGroup]:
        return [StepGroup(hook.name, kind, hook.steps) for hook in case.hooks if hook.hook == kind]

    own = []
    for place, group in groupby(case.steps, lambda step: step.objective):
        steps = list(group)
        objective = case.objectives[place] if 0 <= place < len(case.objectives) else None
        module, text = (objective.module, objective.text) if objective else (steps[0].module, "")
        own.append(StepGroup(text or module, module if text and text != module else "", steps))
    return [*hooks("setup"), *own, *hooks("teardown")]


@dataclass
class HealToReview:
    heal: Heal
    tests: dict[str, None] = field(default_factory=dict)  # In order, each once.


def subject_of(heal: Heal) -> str:
    """What `optics heals` calls it."""
    return heal.element or heal.from_


def heals_to_review(result: RunResult) -> list[HealToReview]:
    """Each confirmed heal once, however many steps went through it."""
    found: dict[tuple[str, str], HealToReview] = {}
    for case in (*result.hooks, *result.tests):
        for heal in (step.heal for step in case.every_step() if step.heal and step.heal.confirmed):
            found.setdefault((subject_of(heal), heal.to), HealToReview(heal)).tests[case.title] = None
    return list(found.values())


def drafts_to_review(result: RunResult) -> list[CaseResult]:
    """One test gives one draft, however many configurations ran it."""
    return list({test.name: test for test in result.tests if test.draft and not test.draft.auto_approved}.values())


def command(words: str, subject: str) -> str:
    """A command that a POSIX shell reads as written, whatever the subject holds."""
    return shlex.join(["optics", *words.split(), *(["--"] if subject.startswith("-") else []), subject])
