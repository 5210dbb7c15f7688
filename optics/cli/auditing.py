"""An audit as the command line does it: overview, progress, page, summary and exit code."""

import contextlib
import json
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import typer
from rich.console import Console

from optics.audit.auditor import Auditor
from optics.audit.console import AuditView
from optics.audit.page import AUDIT_PAGE, audit_page
from optics.cli.running import overview_of
from optics.errors import Exit
from optics.parallel.plan import ParallelPlan
from optics.planning.selection import select_tests
from optics.project.model import Case
from optics.project.selection import no_tests_message
from optics.project.settings import SelfMaintenance, Settings
from optics.report.files import write_report
from optics.report.ownership import is_ours
from optics.runner.run_context import RunContext
from optics.words import plural

_CAUTION = "Real writes are repeated several times. Use a test environment."


def clear_last_audit(folder: Path) -> None:
    if is_ours(folder / AUDIT_PAGE):
        with contextlib.suppress(OSError):
            (folder / AUDIT_PAGE).unlink()


def audit_and_report(run_context: RunContext, plan: ParallelPlan, folder: Path, *, as_json: bool) -> int:
    """Audit the selected tests, write the page into `folder`, and return the exit code."""
    project = run_context.project
    view = AuditView(Console(file=sys.stderr if as_json else sys.stdout, highlight=False))
    tests = select_tests(project, run_context.options.variables)
    run_context.take_project_secrets()
    if tests:
        view.overview(_overview(run_context, tests, plan))
    run_context.listener.listeners.append(view)
    for problem in project.problems:
        run_context.warn(str(problem))
    if not tests:
        view.say(no_tests_message(project))
        return Exit.NO_TESTS

    auditor = Auditor(run_context, plan, view)
    with tempfile.TemporaryDirectory(prefix="optics-audit-", ignore_cleanup_errors=True) as scratch:
        _leave_no_mark(project.settings, scratch)
        result = auditor.audit(tests)
        page = audit_page(result, Path(scratch))
    view.is_repeating = False
    pages = write_report(folder / AUDIT_PAGE, page, view.warning)
    if result.error:
        view.say((f"{result.error.code} ", "red"), str(result.error))
        return Exit.NOTHING_DONE
    view.conclude(result, pages)
    if as_json:
        typer.echo(json.dumps(result.as_data(), indent=1))
    if auditor.stopped_by:
        return auditor.stopped_by.exit_code
    return Exit.PASSED if result.is_clean else Exit.FAILED


def _overview(run_context: RunContext, tests: Sequence[Case], plan: ParallelPlan) -> list[tuple[str, str]]:
    workers = plural(min(plan.workers or 1, len(tests)), "worker")
    runs = f"{len(tests)} as written, 2 for each action that writes, and a few to confirm"
    return [*overview_of(run_context, tests, workers), ("Runs", runs), ("Caution", _CAUTION)]


def _leave_no_mark(settings: Settings, scratch: str) -> None:
    """Switch off all that heals, learns or keeps files. What a step must write, such as a download, is temporary."""
    settings.auto_heal = settings.ai_self_heal = settings.save_captures = False
    settings.self_maintenance = SelfMaintenance()
    settings.trace = settings.video = "off"
    if settings.screenshots == "steps":
        settings.screenshots = "failures"
    settings.execution_output_path = scratch
