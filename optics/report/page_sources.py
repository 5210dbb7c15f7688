"""The page sources that `report.html` holds as text, within a budget of bytes."""

import contextlib
from pathlib import Path

from markupsafe import escape

from optics.report.outline import every_step
from optics.report.pictures import file_in
from optics.results import RunResult
from optics.runner.artifacts import is_artifact_name
from optics.secrets import masked_at
from optics.secrets.unknown import named_credentials_in, random_runs_in

_BUDGET_BYTES = 1_500_000
_LARGEST_BYTES = 500_000


def gather_page_sources(result: RunResult, folder: Path) -> dict[str, str]:
    """Return the texts that fit, by file name. A test's last attempt comes before any earlier one."""
    last_attempts = [step for case in (*result.hooks, *result.tests) for step in case.every_step()]
    names = dict.fromkeys(step.page_source for step in (*last_attempts, *every_step(result)) if step.page_source)
    bytes_left = _BUDGET_BYTES
    sources = {}
    # Results may have come from elsewhere, and must not draw a file of the user's into the report.
    for name in filter(is_artifact_name, names):
        with contextlib.suppress(OSError):
            path = file_in(folder, name)
            if path and path.stat().st_size <= min(bytes_left, _LARGEST_BYTES):
                sources[name] = _shown(path.read_text(encoding="utf-8", errors="replace"))
                bytes_left -= len(escape(sources[name]).encode())
    return sources


def _shown(source: str) -> str:
    """A report is passed around more freely than its folder, so whatever looks like a credential is masked too."""
    masked = masked_at(source, [*random_runs_in(source), *named_credentials_in(source)])
    return masked.replace("\t", "  ")
