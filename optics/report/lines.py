"""Results in words, for the console, JUnit and the logs alike."""

import csv
import io
import re

from optics.project.entries import escape
from optics.results import CaseResult, DraftResult, Failure, Heal, RunResult, Status, StepResult, SuggestedStep, Usage
from optics.variables import literal
from optics.words import plural, shorten

# A page's text must not move a terminal's cursor, start a log line of its own, or break XML.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_RUNGS = {"memory": "from memory", "text": "by the step's own words", "model": "by the model"}


def printable(text: str) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def step_line(step: StepResult) -> str:
    return "  ".join([step.keyword, *(shorten(param, 100) for param in step.params if param)])


def suggested_line(step: SuggestedStep) -> str:
    return "  ".join([step.keyword.replace("_", " ").title(), *step.params])


def failure_details(failure: Failure) -> list[tuple[str, str]]:
    """Labelled lines, without the message itself."""
    single = [("Expected", failure.expected), ("Actual", failure.actual)]
    listed = {
        "Tried": failure.tried,
        "Closest": failure.closest,
        "Turned down": failure.turned_down,
        "Note": failure.notes,
        "Console": failure.console_errors[-3:],
        "Request": failure.failed_requests[-3:],
    }
    lines = [(label, shorten(text, 1000) or "(empty)") for label, text in single if text is not None]
    return lines + [(label, text) for label, texts in listed.items() for text in texts]


def cause_of(case: CaseResult) -> tuple[StepResult | None, Failure | None]:
    """The step that failed a test, in it or in a hook, with the fullest account of why."""
    for part in (case, *case.hooks):
        if (step := part.failed_step()) and part.error:
            return step, part.error
    return None, case.error


def heal_line(heal: Heal) -> str:
    how = _RUNGS[heal.by] + (", as in an earlier run" if heal.replayed else "")
    if heal.to == heal.from_:
        return f"'{heal.element or heal.from_}' was reached {how}"
    return f"'{heal.element or heal.from_}' is now {heal.now or heal.to}, found {how}"


def element_row(heal: Heal) -> str:
    """The row to add to elements.csv."""
    row = io.StringIO()
    csv.writer(row, lineterminator="").writerow([heal.element, escape(literal(heal.to))])
    return row.getvalue()


def usage_line(usage: Usage) -> str:
    return f"{plural(usage.model_calls, 'call')}, {usage.input_tokens:,} tokens in and {usage.output_tokens:,} out"


def totals(result: RunResult) -> list[tuple[str, str]]:
    """Each count that is worth saying, with its kind."""
    counts = [(status.value, f"{result.count(status)} {status}") for status in Status if result.count(status)]
    if hooks := sum(hook.status is Status.FAILED for hook in result.hooks):
        counts.append(("failed", f"{plural(hooks, 'suite hook')} failed"))
    if healed := len(result.healed_steps()):
        counts.append(("healed", plural(healed, "healed step")))
    if authored := sum(test.healed and bool(test.set_aside) for test in result.tests):
        counts.append(("healed", f"{authored} re-authored"))
    if flaky := sum(test.flaky for test in result.tests):
        counts.append(("flaky", f"{flaky} flaky"))
    return counts


def draft_line(draft: DraftResult) -> str:
    state = "was approved automatically" if draft.auto_approved else "waits for review"
    return f"version {draft.version} by {draft.author} {state}"


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 60 else f"{int(seconds // 60)} min {int(seconds % 60)} s"
