"""`report.html`: one file that opens offline. The templates, the style and the script are in `page/`."""

import base64
import hashlib
import re
from datetime import datetime
from itertools import takewhile
from operator import eq
from pathlib import Path

import jinja2
from markupsafe import Markup

from optics.history.database import RecordsByTest
from optics.report import lines, outline, trend
from optics.report.pictures import gather_pictures
from optics.results import RunResult, Status
from optics.version import __version__
from optics.words import plural, shorten

_PAGE = Path(__file__).with_name("page")
_LONGEST_VALUE = 5000
_PIECE = re.compile(r"\w+|\W")


def html_report(result: RunResult, folder: Path, history: RecordsByTest) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_PAGE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_visible,
    )
    templates.filters |= {"took": _took, "plural": plural, "shorten": shorten}
    pictures = gather_pictures(result, folder)
    templates.globals |= {"lines": lines, "outline": outline, "compared": _compared, "pictures": pictures}
    templates.globals |= {"trend": trend, "history": history}
    script = (_PAGE / "report.js").read_text(encoding="utf-8")
    return templates.get_template("report.html.j2").render(
        result=result,
        verdict=_verdict(result),
        started=f"{datetime.fromisoformat(result.started):%d %b %Y, %H:%M %Z}" if result.started else "",
        counts=outline.outcome_counts(result),
        tests=sorted(result.tests, key=lambda test: outline.OUTCOMES.index(outline.outcome_of(test))),
        heals=outline.heals_to_review(result),
        drafts=outline.drafts_to_review(result),
        linked=len({picture.id for picture in pictures.values() if not picture.embedded}),
        version=__version__,
        style=Markup((_PAGE / "report.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _verdict(result: RunResult) -> tuple[str, str]:
    """An outcome for its colour, and the words."""
    counts = outline.outcome_counts(result)
    if result.status is Status.INTERRUPTED:
        return "interrupted", "The run was stopped"
    if counts["failed"]:
        return "failed", f"{counts['failed']:,} of {plural(len(result.tests), 'test')} failed"
    if result.status is not Status.PASSED:
        return "failed", "The tests could not run" if result.error else "A suite hook failed"
    passed = "The test passed" if len(result.tests) == 1 else f"All {len(result.tests):,} tests passed"
    ways = {"healed": "by healing", "flaky": "on a retry"}
    how = [f"{counts[kind]:,} {way}" if len(result.tests) > 1 else way for kind, way in ways.items() if counts[kind]]
    outcome = next((kind for kind in ways if counts[kind]), "passed")
    return outcome, f"{passed}, {' and '.join(how)}" if how else passed


def _compared(text: str, other: str | None) -> tuple[str, str, str]:
    """The text cut in three, around the words in which it differs from the other."""
    ours, theirs = (_PIECE.findall(shorten(each, _LONGEST_VALUE)) for each in (text, other or ""))
    start = sum(takewhile(bool, map(eq, ours, theirs)))
    end = len(ours) - sum(takewhile(bool, map(eq, reversed(ours[start:]), reversed(theirs[start:]))))
    if (start, end) == (0, len(ours)):
        return "".join(ours), "", ""
    return "".join(ours[:start]), "".join(ours[start:end]), "".join(ours[end:])


def _took(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else lines.duration(seconds)


def _visible(value: object) -> object:
    """Control characters are spelled out, so that a page's text cannot turn the words around it back to front."""
    if type(value) is str and not value.isprintable():
        return "\n".join(map(lines.printable, value.split("\n")))
    return value
