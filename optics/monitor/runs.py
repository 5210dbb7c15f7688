"""The monitor's runs: each is `optics execute` in a process of its own, writing to a folder that is kept."""

import contextlib
import re
import sys
import time
from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from optics.errors import Code, Exit, OpticsError
from optics.monitor.supervisor import ExitInfo, supervise
from optics.project.model import Project
from optics.report.clearing import clear_folder, copy_recorded_files
from optics.report.files import REPORTS, Warn, read_results, write_views
from optics.report.lines import duration
from optics.report.logs import LOGS
from optics.report.ownership import make_room
from optics.results import CaseResult, Failure, RunResult, Status
from optics.runner.artifacts import FOLDERS
from optics.secrets import Secrets
from optics.storage import STATE_FOLDER, write_atomically

_NAME = "%Y%m%dT%H%M%S.%fZ"
_OUR_FOLDER = re.compile(r"\d{8}T\d{6}\.\d{6}Z")
_CODED_LINE = re.compile(r"^(E\d{4}) (.+)", re.MULTILINE)


class Run(NamedTuple):
    result: RunResult
    code: int
    folder: Path | None = None


def runs_folder(root: Path) -> Path:
    return root / STATE_FOLDER / "local" / "runs"


def not_run(project: Project, failure: Failure) -> RunResult:
    started = datetime.now(UTC).isoformat(timespec="seconds")
    return RunResult(status=Status.FAILED, project=project.root.name, started=started, error=failure)


def new_folder(root: Path) -> Path:
    return runs_folder(root) / datetime.now(UTC).strftime(_NAME)


def perform(project: Project, folder: Path, warn: Warn) -> Run:
    began = time.monotonic()
    command = [sys.executable, "-P", "-m", "optics", "execute", str(project.root), "--output", str(folder)]
    try:
        ending = supervise(command, project.settings.monitor.deadline)
    except OSError as error:
        failure = Failure(Code.MISSING.value, f"the run could not be started: {error.strerror}.")
        return Run(not_run(project, failure), Exit.NOTHING_DONE)
    result = _read(folder)
    if result and result.status is not Status.INTERRUPTED:
        code = Exit.NOTHING_DONE if result.error else Exit.PASSED if result.status is Status.PASSED else Exit.FAILED
        return Run(result, code, folder)
    failure = Secrets(project.secrets).scrub(_why_unfinished(ending, project, folder))
    if result:
        _fail_unfinished(result, failure)
    else:
        result = not_run(project, failure)
        result.seconds = round(time.monotonic() - began, 3)
    write_views(result, project, folder, warn)
    did_nothing = not ending.overdue and ending.code in (Exit.NOTHING_DONE, Exit.NO_TESTS)
    return Run(result, ending.code if did_nothing else Exit.FAILED, folder)


def publish(folder: Path, project: Project, warn: Warn) -> None:
    """The output folder shows the latest run, as it does after `optics execute`."""
    clear_folder(project.output_folder)
    copy_recorded_files(folder, project.output_folder, warn)
    try:
        for file in filter(Path.is_file, (folder / name for name in (*REPORTS, *LOGS))):
            make_room(project.output_folder / file.name, warn)
            write_atomically(project.output_folder / file.name, file.read_bytes())
    except OSError as error:
        warn(f"Cannot write into {project.output_folder}: {error.strerror}.")


def prune(project: Project, in_use: Collection[str]) -> None:
    folders = sorted(path for path in runs_folder(project.root).glob("*") if _OUR_FOLDER.fullmatch(path.name))
    for folder in folders[: -project.settings.monitor.keep_runs]:
        if folder.name not in in_use:
            _remove(folder)


def _remove(folder: Path) -> None:
    """What the user has put there, such as an evidence pack, stays."""
    clear_folder(folder)
    for emptied in (*(folder / name for name in FOLDERS), folder):
        with contextlib.suppress(OSError):
            emptied.rmdir()


def _read(folder: Path) -> RunResult | None:
    try:
        return read_results(folder)
    except OpticsError:
        return None


def _why_unfinished(ending: ExitInfo, project: Project, folder: Path) -> Failure:
    said = ending.printed.strip().splitlines() or [""]
    if ending.overdue:
        limit = duration(project.settings.monitor.deadline)
        return Failure(Code.FAILED.value, f"the run was ended at its deadline of {limit} (monitor.deadline).")
    if ending.code == Exit.NO_TESTS:
        return Failure(Code.MISSING.value, said[-1])
    if ending.code == Exit.NOTHING_DONE and (errors := _CODED_LINE.findall(ending.printed)):
        (code, first), *others = errors
        return Failure(code, first, notes=[message for _, message in others])
    if ending.code < 0 or ending.code > 128:
        return Failure(Code.FAILED.value, f"the run was ended by signal {abs(ending.code) % 128}.")
    # What a crash prints has not been through masking, so none of it is passed on.
    fix = f"Check that {folder.parent} can be written, and run 'optics execute' to see why."
    return Failure(Code.FAILED.value, f"the run ended with exit code {ending.code} and left no results. {fix}")


def _fail_unfinished(result: RunResult, failure: Failure) -> None:
    """Nobody asked for this run to stop, so the step that it stopped in has failed."""
    result.status = Status.FAILED
    unfinished = [case for case in (*result.hooks, *result.tests) if case.status is Status.INTERRUPTED]
    for case in unfinished:
        _fail(case, failure)
    if not unfinished:
        result.error = failure


def _fail(case: CaseResult, failure: Failure) -> None:
    for hook in case.hooks:
        if hook.status is Status.INTERRUPTED:
            _fail(hook, failure)
    cause = failure
    for step in case.steps:
        if step.status is Status.INTERRUPTED:
            step.status = Status.FAILED
            step.error = cause = Failure(failure.code, failure.message, step.source)
    case.status, case.error = Status.FAILED, case.error or cause
