"""The evidence pack: all that one run left, in one zip with checksums."""

import hashlib
import io
import json
import zipfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from optics.project.model import Project
from optics.report import lines, outline
from optics.report.clearing import recorded_files
from optics.report.failures import attempts_of, every_failure
from optics.report.files import REPORTS
from optics.report.ownership import is_ours
from optics.report.pictures import file_in
from optics.report.used_values import values_suffix
from optics.results import CaseResult, RunResult
from optics.runner.artifacts import VIDEOS, is_download
from optics.secrets import Secrets
from optics.version import __version__

FORMAT = 1


def evidence_pack(result: RunResult, folder: Path, project: Project) -> bytes:
    """Return the zip. It takes only files that a run writes, since the output folder may hold the user's own."""
    manifest = {
        "format": FORMAT,
        "optics": __version__,
        "project": result.project,
        "started": result.started,
        "status": result.status,
        "tests": outline.outcome_counts(result),
    }
    packed = io.BytesIO()
    sums = []
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:

        def add(name: str, data: bytes) -> None:
            entry = zipfile.ZipInfo(name, datetime.now().timetuple()[:6])
            entry.external_attr = 0o644 << 16
            compression = zipfile.ZIP_STORED if name.endswith((".png", ".zip")) else zipfile.ZIP_DEFLATED
            archive.writestr(entry, data, compression)
            sums.append(f"{hashlib.sha256(data).hexdigest()}  {name}\n")

        add("manifest.json", json.dumps(manifest, indent=1).encode())
        add("steps.txt", steps_as_run(result).encode())
        secrets = Secrets(project.secrets)
        files = _reports_and_artifacts(folder) | _logs(result, folder, project)
        for name, path in files.items():
            data = path.read_bytes()
            if path.suffix in (".txt", ".log"):
                data = secrets.mask(data.decode(errors="replace")).encode()
            add(name, data)
        add("SHA256SUMS", "".join(sums).encode())
    return packed.getvalue()


def is_evidence_pack(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return {"manifest.json", "steps.txt", "SHA256SUMS"} <= set(archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return False


def steps_as_run(result: RunResult) -> str:
    """Return `steps.txt`: each step of each case, with its outcome."""
    all_lines: list[str] = []
    for case in (*result.hooks, *result.tests):
        for label, attempt in attempts_of(case):
            all_lines += _case_lines(attempt, ", ".join(filter(None, (case.title, label))))
    return "".join(f"{lines.printable(line)}\n" for line in all_lines)


def _case_lines(case: CaseResult, title: str) -> Iterator[str]:
    yield f"{title}: {outline.outcome_of(case)}"
    groups = outline.step_groups_of(case)
    if case.set_aside:
        groups.append(outline.StepGroup("Set aside by re-authoring", "", case.set_aside))
    for group in groups:
        yield f"  {group.title}"
        for step in group.steps:
            indent = "    " + "  " * step.depth
            written = "  ".join([step.keyword, *step.params]).rstrip() + values_suffix(step)
            yield f"{indent}{step.status:<12}{written}  ({step.source or 'not in a file'}, {step.seconds:.3f} s)"
            if step.heal:
                yield f"{indent}{'healed':<12}{lines.heal_line(step.heal)}"
            if step.error:
                yield f"{indent}{step.error.code:<12}{step.error.message}"
    for step_at_fault, failure, _ in every_failure(case):
        if step_at_fault is None:
            yield f"  {failure.code:<14}{failure}"
    yield ""


def _reports_and_artifacts(folder: Path) -> dict[str, Path]:
    reports = [name for name in REPORTS if is_ours(folder / name)]
    files = {}
    # A download is the app's data, and one that is not text cannot be searched for secrets. Nor can a video.
    artifacts = [name for name in recorded_files(folder) if not is_download(name) and not name.startswith(VIDEOS)]
    for name in (*reports, *artifacts):
        if path := file_in(folder, name):
            files[path.relative_to(folder.resolve()).as_posix()] = path
    return files


def _logs(result: RunResult, folder: Path, project: Project) -> dict[str, Path]:
    """Return the run's logs, by their names in the pack. `log_path` and `json_path` each name a file or a folder."""

    def location_of(setting: str | None) -> Path:
        if not setting:
            return folder
        return project.root / Path(setting).expanduser()

    log_location = location_of(project.settings.log_path)
    log_folder = log_location.parent if log_location.is_file() else log_location
    locations = {
        "internal_logs.log": log_location,
        "execution_logs.log": log_folder,
        "logs.json": location_of(project.settings.json_path),
    }
    logs = {}
    for name, location in locations.items():
        path = location if location.is_file() else location / name
        if _was_written_by(result, path):
            logs[name] = path
    return logs


def _was_written_by(result: RunResult, path: Path) -> bool:
    """Whether this run wrote the log. One that is older than the run is another run's, or the user's own."""
    began = 0.0
    if result.started:
        began = datetime.fromisoformat(result.started).timestamp()
    return is_ours(path) and path.stat().st_mtime >= began
