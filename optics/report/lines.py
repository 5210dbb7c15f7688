"""One-line descriptions of steps, heals and failures, shared by the console, JUnit and the logs."""

import csv
import io
import re
from typing import NamedTuple

from optics.project.entries import escape
from optics.results import CaseResult, DraftResult, Failure, Heal, RunResult, Status, StepResult, SuggestedStep, Usage
from optics.runner.soft_checks import listing_of
from optics.variables import literal
from optics.words import plural, shorten

# A page's text must not move a terminal's cursor, start a log line of its own, or break XML.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_HEALED_BY = {"memory": "from memory", "text": "by the step's own words", "model": "by the model"}


def printable(text: str) -> str:
    """Return the text with its control characters written as escapes, such as `\\x1b`."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def step_line(step: StepResult) -> str:
    return "  ".join([step.keyword, *(shorten(param, 100) for param in step.params if param)])


def suggested_line(step: SuggestedStep) -> str:
    return "  ".join([step.keyword.replace("_", " ").title(), *step.params])


def failure_details(failure: Failure) -> list[tuple[str, str]]:
    """Return the failure's evidence as (label, text) pairs, without the message itself."""
    details = []
    for label, value in (("Expected", failure.expected), ("Actual", failure.actual)):
        if value is not None:
            details.append((label, shorten(value, 1000) or "(empty)"))
    lists = {
        "Tried": failure.tried,
        "Closest": failure.closest,
        "Turned down": failure.turned_down,
        "Note": failure.notes,
        "Console": failure.console_errors[-3:],
        "Request": failure.failed_requests[-3:],
    }
    for label, texts in lists.items():
        details += [(label, text) for text in texts]
    return details


def compared_pictures(step: StepResult | None) -> list[tuple[str, str]]:
    """Return the pictures that the step kept of its comparison, as (label, path from the output folder) pairs."""
    if step is None or step.comparison is None:
        return []
    kept = step.comparison
    pictures = {"Baseline": kept.baseline, "Picture": kept.actual, "Difference": kept.difference}
    return [(label, name) for label, name in pictures.items() if name]


def baseline_line(file: str) -> str:
    return f"wrote the baseline {file}, and compared nothing"


def cause_of(case: CaseResult) -> tuple[StepResult | None, Failure | None]:
    """Return the step that failed the test or one of its hooks, if a step did, and the most detailed error."""
    for part in (case, *case.hooks):
        step = part.failed_step()
        # A teardown may fail after something else, such as an error screen, has failed the test.
        is_later_failure = case.error and part.error and part.error.source != case.error.source
        if step and part.error and not is_later_failure:
            return step, part.error
    soft = case.soft_failures()
    is_only_cause = len(soft) == 1 and soft[0].error == case.error
    return soft[0] if is_only_cause else None, case.error


class ShownFailure(NamedTuple):
    step: StepResult | None
    failure: Failure
    screenshot: str | None


def failures_of(case: CaseResult) -> list[ShownFailure]:
    """Return each failure that the test went on after, and then any that ended it."""
    soft = case.soft_failures()
    shown = [ShownFailure(step, step.error, step.screenshot) for step in soft if step.error]
    step, failure = cause_of(case)
    listing = listing_of(soft)
    if failure and not (listing and listing.message == failure.message):
        shown.append(ShownFailure(step, failure, case.screenshot or (step.screenshot if step else None)))
    return shown


def recordings_of(case: CaseResult) -> list[tuple[str, str]]:
    """Return the case's trace and video, as (label, path from the output folder) pairs."""
    named = [("Trace", case.trace), ("Video", case.video)]
    return [(label, name) for label, name in named if name]


def unsteady_lines(result: RunResult) -> list[str]:
    """Under `--repeat`, return a line for each test that both passed and failed."""
    runs: dict[str, list[Status]] = {}
    for test in result.tests:
        if test.repeat and test.status in (Status.PASSED, Status.FAILED):
            runs.setdefault(test.title_without_repeat, []).append(test.status)
    mixed = {title: statuses for title, statuses in runs.items() if len(set(statuses)) > 1}
    return [f"{title} failed {each.count(Status.FAILED)} of {len(each)} times" for title, each in mixed.items()]


def heal_line(heal: Heal) -> str:
    subject = heal.element or heal.from_
    how = _HEALED_BY[heal.by]
    if heal.replayed:
        how += ", as in an earlier run"
    if heal.to == heal.from_:
        line = f"'{subject}' was reached {how}"
    else:
        line = f"'{subject}' is now {heal.now or heal.to}, found {how}"
    return f"{line}. {effect_line(heal)}" if heal.outcome else line


def effect_line(heal: Heal) -> str:
    """What the healed action did, as a sentence without its full stop."""
    if heal.stopped or (heal.trial and heal.effect != "same"):
        return f"It {heal.outcome}"
    if heal.effect == "changed":
        return f"Its effect has changed: it {heal.outcome}"
    return f"{'On trial, it' if heal.trial else 'It'} {heal.outcome}"


def proposal_line(proposal: Heal) -> str:
    return f"'{proposal.element or proposal.from_}' may now be {proposal.now}, at {proposal.to}"


def element_row(heal: Heal) -> str:
    """The row to add to elements.csv."""
    row = io.StringIO()
    csv.writer(row, lineterminator="").writerow([heal.element, escape(literal(heal.to))])
    return row.getvalue()


def usage_line(usage: Usage) -> str:
    return f"{plural(usage.model_calls, 'call')}, {usage.input_tokens:,} tokens in and {usage.output_tokens:,} out"


def totals(result: RunResult) -> list[tuple[str, str]]:
    """Return the counts that are not zero, as pairs such as ("healed", "2 healed steps")."""
    failed_hooks = sum(hook.status is Status.FAILED for hook in result.hooks)
    healed_steps = len(result.healed_steps())
    reauthored = sum(test.healed and bool(test.set_aside) for test in result.tests)
    flaky = sum(test.flaky for test in result.tests)
    baselines = len(result.written_baselines())
    counts = [(result.count(status), status.value, f"{result.count(status)} {status}") for status in Status]
    counts += [
        (failed_hooks, "failed", f"{plural(failed_hooks, 'suite hook')} failed"),
        (healed_steps, "healed", plural(healed_steps, "healed step")),
        (reauthored, "healed", f"{reauthored} re-authored"),
        (flaky, "flaky", f"{flaky} flaky"),
        (baselines, "healed", f"{plural(baselines, 'baseline')} written"),
    ]
    return [(outcome, words) for count, outcome, words in counts if count]


def draft_line(draft: DraftResult) -> str:
    state = "was approved automatically" if draft.auto_approved else "waits for review"
    return f"version {draft.version} by {draft.author} {state}"


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s"
    return f"{int(seconds // 60)} min {int(seconds % 60)} s"
