"""The reports that every run leaves in its output folder."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from optics.report.junit import junit_xml
from optics.results import RunResult
from optics.runner.album import Album
from optics.runner.environment import Environment
from optics.storage import write_atomically

RESULTS = "results.json"
_REPORTS: dict[str, Callable[[RunResult], bytes]] = {RESULTS: RunResult.to_json, "junit_output.xml": junit_xml}


def clear_reports(environment: Environment) -> None:
    """A run that is killed must not leave the last run's pass to be read as its own."""
    for name in _REPORTS:
        with contextlib.suppress(OSError):
            (environment.output_folder / name).unlink()
    Album(environment.output_folder, environment.warn).clear()


def write_reports(result: RunResult, environment: Environment) -> list[Path]:
    """The files that could be written."""
    folder, written = environment.output_folder, []
    for name, render in _REPORTS.items():
        try:
            write_atomically(folder / name, render(result))
            written.append(folder / name)
        except OSError as error:
            environment.warn(f"Cannot write {folder / name}: {error.strerror}. Choose another folder with --output.")
    return written
