"""The reports that every run leaves in its output folder."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from optics.project.model import Project
from optics.report.junit import junit_xml
from optics.results import RunResult
from optics.runner.album import Album
from optics.storage import write_atomically

if TYPE_CHECKING:
    from optics.runner.environment import Environment

RESULTS = "results.json"
JUNIT = "junit_output.xml"
HTML = "report.html"
SETTINGS = "resolved_settings.json"
REPORTS = (RESULTS, JUNIT, HTML, SETTINGS)

Warn = Callable[[str], None]


def clear_reports(environment: "Environment") -> None:
    """A run that is killed must not leave the last run's pass to be read as its own."""
    clear_folder(environment.output_folder, environment.warn)


def clear_folder(folder: Path, warn: Warn) -> None:
    for name in REPORTS:
        with contextlib.suppress(OSError):
            (folder / name).unlink()
    Album(folder, warn).clear()


def write_reports(result: RunResult, environment: "Environment") -> list[Path]:
    """The reports that could be written."""
    from optics.report.resolved import resolved_settings

    project, folder, warn = environment.project, environment.output_folder, environment.warn
    written = write_views(result, project, folder, warn)
    if written:
        _write(folder / SETTINGS, resolved_settings(project.settings, environment.secrets), warn)
    return written


def write_views(result: RunResult, project: Project, folder: Path, warn: Warn) -> list[Path]:
    """Everything that is made from the results alone. The files that tools read come first."""
    from optics.history.database import History

    written = [*_write(folder / RESULTS, result.to_json(), warn), *_write(folder / JUNIT, junit_xml(result), warn)]
    History(project.root).add(result, folder, project.settings.monitor.keep_runs, warn)
    return written


def _write(path: Path, data: bytes | str, warn: Warn) -> list[Path]:
    try:
        write_atomically(path, data)
    except OSError as error:
        warn(f"Cannot write {path}: {error.strerror}. Choose another folder with --output.")
        return []
    return [path]
