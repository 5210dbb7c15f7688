"""`audit.html`: one file that opens offline, in the style of the report."""

from pathlib import Path

from markupsafe import Markup

from optics.audit.findings import AuditedTest, AuditResult
from optics.audit.summary import NO_HEALING, TRY_BY_HAND, totals, writes_without_fault
from optics.report import lines
from optics.report.html import page_templates, report_style, start_time
from optics.report.pictures import pictures_named
from optics.results import Status
from optics.version import __version__

AUDIT_PAGE = "audit.html"


def audit_page(result: AuditResult, pictures_folder: Path) -> str:
    names = [finding.screenshot for _, finding in result.with_verdict(False)]
    names += [test.first_run.screenshot for test in result.failing_tests]
    pictures = pictures_named(list(filter(None, names)), pictures_folder, was_stopped=result.was_stopped)
    template = page_templates(Path(__file__).parent).get_template("audit.html.j2")
    return template.render(
        result=result,
        verdict=_verdict(result),
        started=start_time(result.started),
        groups=_groups(result),
        pictures={name: picture.address for name, picture in pictures.items() if picture.embedded},
        lines=lines,
        no_healing=NO_HEALING,
        writes_without_fault=writes_without_fault(result),
        try_by_hand=TRY_BY_HAND,
        version=__version__,
        style=Markup(report_style()),
    )


def _verdict(result: AuditResult) -> tuple[str, str]:
    if result.was_stopped:
        return "interrupted", "The audit was stopped"
    if result.error:
        return "failed", "The tests could not run"
    return totals(result)[0]


def _groups(result: AuditResult) -> dict[str, list[AuditedTest]]:
    groups: dict[str, list[AuditedTest]] = {name: [] for name in ("weak", "failing", "unsure", "sound", "untried")}
    for test in result.tests:
        groups[_group_of(test)].append(test)
    return groups


def _group_of(test: AuditedTest) -> str:
    if test.first_run.status is Status.FAILED:
        return "failing"
    if test.with_verdict(False):
        return "weak"
    if test.with_verdict(None):
        return "unsure"
    return "sound" if test.findings else "untried"
