"""`report.html`: one file that opens offline. The templates, the style and the scripts are in `page/`."""

import base64
import hashlib
import re
from collections import Counter
from datetime import datetime
from pathlib import Path

import jinja2
from markupsafe import Markup

from optics.history.database import RecordsByTest
from optics.report import failures, lines, outline, trend, used_values
from optics.report.page_sources import gather_page_sources
from optics.report.pictures import gather_pictures
from optics.results import RunResult, Status
from optics.version import __version__
from optics.words import plural, shorten

_PAGE = Path(__file__).with_name("page")
_SCRIPTS = ("report.js", "search.js", "tests.js", "chart.js")
_LONGEST_VALUE = 5000
_WORD_OR_SIGN = re.compile(r"\w+|\W")
_WAYS_TO_PASS = {"healed": "by healing", "flaky": "on a retry"}


def page_templates(folder: Path) -> jinja2.Environment:
    """The templates in this folder. Every value that they show stays text."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_visible,
    )
    templates.filters |= {"took": _took, "plural": plural, "shorten": shorten}
    return templates


def script_hash(script: str) -> str:
    """By this a page's security policy lets its own script run, and no other."""
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def report_style() -> str:
    return (_PAGE / "report.css").read_text(encoding="utf-8")


def html_report(result: RunResult, folder: Path, history: RecordsByTest) -> str:
    templates = page_templates(_PAGE)
    pictures = gather_pictures(result, folder)
    templates.globals |= {"lines": lines, "outline": outline, "compared": _compared, "pictures": pictures}
    templates.globals |= {"failures": failures, "used_values": used_values}
    templates.globals |= {"trend": trend, "trends": trend.Trends(history)}
    templates.globals |= {"page_sources": gather_page_sources(result, folder)}
    script = "\n".join((_PAGE / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    return templates.get_template("report.html.j2").render(
        result=result,
        verdict=_verdict(result),
        started=start_time(result.started),
        counts=outline.outcome_counts(result),
        tests=sorted(result.tests, key=lambda test: outline.OUTCOMES.index(outline.outcome_of(test))),
        tags=outline.tag_counts(result),
        heals=outline.heals_to_review(result),
        drafts=outline.drafts_to_review(result),
        linked=len({picture.id for picture in pictures.values() if not picture.embedded}),
        version=__version__,
        style=Markup(report_style()),
        script=Markup(script),
        script_hash=script_hash(script),
    )


def start_time(started: str) -> str:
    if not started:
        return ""
    return f"{datetime.fromisoformat(started):%d %b %Y, %H:%M %Z}"


def _verdict(result: RunResult) -> tuple[str, str]:
    """Return the outcome that colours the report's heading, and the heading's text."""
    counts = outline.outcome_counts(result)
    if result.status is Status.INTERRUPTED:
        return "interrupted", "The run was stopped"
    if counts["failed"]:
        return "failed", f"{counts['failed']:,} of {plural(len(result.tests), 'test')} failed"
    if result.status is Status.PASSED:
        outcome, heading = _passing_verdict(len(result.tests), counts)
        if baselines := result.written_baselines():
            return "healed", f"{heading}, with {plural(len(baselines), 'baseline')} written and not compared"
        return outcome, heading
    if result.error:
        return "failed", "The tests could not run"
    return "failed", "A suite hook failed"


def _passing_verdict(tests: int, counts: Counter[str]) -> tuple[str, str]:
    heading = "The test passed" if tests == 1 else f"All {tests:,} tests passed"
    outcomes = [outcome for outcome in _WAYS_TO_PASS if counts[outcome]]
    if not outcomes:
        return "passed", heading
    ways = []
    for outcome in outcomes:
        way = _WAYS_TO_PASS[outcome]
        if tests > 1:
            way = f"{counts[outcome]:,} {way}"
        ways.append(way)
    return outcomes[0], f"{heading}, {' and '.join(ways)}"


def _compared(text: str, other: str | None) -> tuple[str, str, str]:
    """Split the text into the start that it shares with the other, the words that differ, and the shared end.

    If the two share nothing, the whole text is the first part, so that none of it is highlighted.
    """
    ours = _WORD_OR_SIGN.findall(shorten(text, _LONGEST_VALUE))
    theirs = _WORD_OR_SIGN.findall(shorten(other or "", _LONGEST_VALUE))
    start = _common_prefix_length(ours, theirs)
    shared_at_end = _common_prefix_length(ours[start:][::-1], theirs[start:][::-1])
    if start == 0 and shared_at_end == 0:
        return "".join(ours), "", ""
    end = len(ours) - shared_at_end
    return "".join(ours[:start]), "".join(ours[start:end]), "".join(ours[end:])


def _common_prefix_length(ours: list[str], theirs: list[str]) -> int:
    length = 0
    for our_word, their_word in zip(ours, theirs, strict=False):
        if our_word != their_word:
            break
        length += 1
    return length


def _took(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    return lines.duration(seconds)


def _visible(value: object) -> object:
    """Escape control characters, so that a page's text cannot reverse the direction of the words around it."""
    if type(value) is str and not value.isprintable():
        return "\n".join(map(lines.printable, value.split("\n")))
    return value
