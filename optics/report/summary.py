"""The job summary that GitHub Actions shows on a run's page."""

import html
from collections.abc import Sequence

from optics.report import lines, outline
from optics.results import CaseResult, RunResult, Status
from optics.words import shorten

# GitHub refuses a summary of more than 1 MiB.
_MOST_ROWS, _LONGEST_CELL = 50, 300


def job_summary(result: RunResult) -> str:
    """Each part is one line of HTML, inside which GitHub reads no Markdown."""
    verdict = "stopped" if result.status is Status.INTERRUPTED else result.status.value
    model = lines.usage_line(result.usage) if result.usage.model_calls else "not used"
    facts = f"{outline.headline(result)} in {lines.duration(result.seconds)}."
    failed = [_failure_row(case) for case in (*result.hooks, *result.tests) if case.status is Status.FAILED]
    heals = [
        [outline.subject_of(heal), heal.from_, heal.to, outline.command("heals apply", outline.subject_of(heal))]
        for heal in (each.heal for each in outline.heals_to_review(result))
    ]
    drafts = [[case.name, outline.command("versions diff", case.name)] for case in outline.drafts_to_review(result)]
    flaky = [[case.title, str(case.attempts)] for case in result.tests if case.flaky]
    parts = [
        f"<h2>Optics: {_code(result.project)} {verdict}</h2>",
        f"<p>{facts} Strategy: {result.strategy.name}. Model: {model}.</p>",
        f"<p>{_code(f'{result.error.code} {result.error}')}</p>" if result.error else "",
        _table("Failed", ["Test", "Where", "Why"], failed),
        _table("Drafts to review", ["Test", "To see it"], drafts),
        _table("Heals to review", ["Element", "Was", "Now", "To keep it"], heals),
        _table("Flaky", ["Test", "Attempts"], flaky),
    ]
    return "".join(f"\n{part}\n" for part in parts if part) + "\n"


def _failure_row(case: CaseResult) -> list[str]:
    _, failure = lines.cause_of(case)
    return [case.title, failure.source if failure else "", failure.message if failure else ""]


def _table(title: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    if not rows:
        return ""
    head = "".join(f"<th>{column}</th>" for column in columns)
    body = "".join(f"<tr>{''.join(f'<td>{_code(cell)}</td>' for cell in row)}</tr>" for row in rows[:_MOST_ROWS])
    rest = f"<p>{len(rows) - _MOST_ROWS} more are in report.html.</p>" if len(rows) > _MOST_ROWS else ""
    return f"<h3>{title}</h3><table><tr>{head}</tr>{body}</table>{rest}"


def _code(text: str) -> str:
    """As code, so that `@name` and `#12` do not become links."""
    return f"<code>{html.escape(lines.printable(shorten(text, _LONGEST_CELL)))}</code>" if text else ""
