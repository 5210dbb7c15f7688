"""The reports that every run leaves in its output folder."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from optics.report.junit import junit_xml
from optics.results import RunResult
from optics.runner.album import Album
from optics.storage import write_atomically

RESULTS = "results.json"
_REPORTS: dict[str, Callable[[RunResult], bytes]] = {RESULTS: RunResult.to_json, "junit_output.xml": junit_xml}


def clear_reports(folder: Path, warn: Callable[[str], None]) -> None:
    """A run that is killed must not leave the last run's pass to be read as its own."""
    for name in _REPORTS:
        with contextlib.suppress(OSError):
            (folder / name).unlink()
    Album(folder, warn).clear()


def write_reports(result: RunResult, folder: Path, warn: Callable[[str], None]) -> list[Path]:
    """The files that could be written."""
    written = []
    for name, render in _REPORTS.items():
        try:
            write_atomically(folder / name, render(result))
            written.append(folder / name)
        except OSError as error:
            warn(f"Cannot write {folder / name}: {error.strerror}. Choose another folder with --output.")
    return written
