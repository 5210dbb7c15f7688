"""The job summary that GitHub Actions shows on a run's page."""

import html
from collections.abc import Sequence

from optics.report import lines, outline
from optics.results import CaseResult, DraftResult, RunResult, Status
from optics.words import plural, shorten

# GitHub refuses a summary of more than 1 MiB.
_MOST_ROWS = 50
_LONGEST_CELL = 300
_HOW_TO_DECIDE = (
    "<p>Download this run's output folder, and in your checkout run <code>optics review --from FOLDER</code>, "
    "or add <code>--from FOLDER</code> to a command above.</p>"
)


def job_summary(result: RunResult) -> str:
    """Return the summary. Each part is one line of HTML, so that GitHub reads no Markdown inside it."""
    failed = [_failure_row(case) for case in (*result.hooks, *result.tests) if case.status is Status.FAILED]
    heals = [_heal_row(review) for review in outline.heals_to_review(result)]
    drafts = [_draft_row(case.name, case.draft) for case in outline.drafts_to_review(result) if case.draft]
    flaky = [[case.title, str(case.attempts)] for case in result.tests if case.flaky]
    parts = [
        *_overview(result),
        _table("Failed", ["Test", "Where", "Why"], failed),
        _table("Drafts to review", ["Test", "Change", "To approve it"], drafts),
        _table("Heals to review", ["Element", "Was", "Now", "Effect", "To keep it"], heals),
        _HOW_TO_DECIDE if heals or drafts else "",
        _table("Flaky", ["Test", "Attempts"], flaky),
    ]
    return "".join(f"\n{part}\n" for part in parts if part) + "\n"


def _overview(result: RunResult) -> list[str]:
    verdict = "stopped" if result.status is Status.INTERRUPTED else result.status.value
    model = lines.usage_line(result.usage) if result.usage.model_calls else "not used"
    totals = f"{outline.headline(result)} in {lines.duration(result.seconds)}."
    where = f" in {_code(result.environment)}" if result.environment else ""
    parts = [
        f"<h2>Optics: {_code(result.project)} {verdict}{where}</h2>",
        f"<p>{totals} Strategy: {result.strategy.name}. Model: {model}.</p>",
    ]
    if result.error:
        error = f"{result.error.code} {result.error}"
        parts.append(f"<p>{_code(error)}</p>")
    return [*parts, *(f"<p>Flaky: {_code(line)}</p>" for line in lines.unsteady_lines(result)[:_MOST_ROWS])]


def _draft_row(test: str, draft: DraftResult) -> list[str]:
    added, removed = (sum(line.startswith(sign) for line in draft.diff) for sign in "+-")
    change = f"{plural(added, 'step')} added and {removed} removed. report.html shows them."
    return [test, change, outline.draft_command("approve", test, draft)]


def _heal_row(review: outline.HealToReview) -> list[str]:
    heal = review.heal
    now = ", then ".join([*map(lines.suggested_line, outline.steps_to_write(heal)[:-1]), heal.to])
    keep = outline.command("heals apply", *review.names) if review.names else ""
    did = lines.effect_line(heal) if heal.outcome else ""
    return [outline.subject_of(heal), heal.from_, now, did, keep]


def _failure_row(case: CaseResult) -> list[str]:
    _, failure = lines.cause_of(case)
    if failure is None:
        return [case.title, "", ""]
    return [case.title, failure.source, failure.message]


def _table(title: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    if not rows:
        return ""
    head = "".join(f"<th>{column}</th>" for column in columns)
    body = "".join(map(_row, rows[:_MOST_ROWS]))
    table = f"<h3>{title}</h3><table><tr>{head}</tr>{body}</table>"
    if len(rows) > _MOST_ROWS:
        table += f"<p>{len(rows) - _MOST_ROWS} more are in report.html.</p>"
    return table


def _row(texts: Sequence[str]) -> str:
    cells = "".join(f"<td>{_code(text)}</td>" for text in texts)
    return f"<tr>{cells}</tr>"


def _code(text: str) -> str:
    """Wrap the text in `<code>`, so that `@name` and `#12` do not become links."""
    if not text:
        return ""
    shown = lines.printable(shorten(text, _LONGEST_CELL))
    return f"<code>{html.escape(shown)}</code>"
