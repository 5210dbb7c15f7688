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
from optics.report.files import REPORTS
from optics.report.ownership import is_ours
from optics.report.pictures import file_in
from optics.results import CaseResult, RunResult
from optics.secrets import Secrets
from optics.version import __version__

FORMAT = 1


def evidence_pack(result: RunResult, folder: Path, project: Project) -> bytes:
    """Only files that a run writes are taken, since the output folder may hold the user's own."""
    manifest = {"format": FORMAT, "optics": __version__, "project": result.project, "started": result.started}
    manifest |= {"status": result.status, "tests": outline.outcome_counts(result)}
    made = {"manifest.json": json.dumps(manifest, indent=1).encode(), "steps.txt": steps_as_run(result).encode()}
    packed, sums = io.BytesIO(), []
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:

        def add(name: str, data: bytes) -> None:
            entry = zipfile.ZipInfo(name, datetime.now().timetuple()[:6])
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED)
            sums.append(f"{hashlib.sha256(data).hexdigest()}  {name}\n")

        for name, data in made.items():
            add(name, data)
        secrets = Secrets(project.secrets)
        for name, path in (_files(folder) | _logs(result, folder, project)).items():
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
    return "".join(f"{lines.printable(line)}\n" for case in outline.every_case(result) for line in _case_lines(case))


def _case_lines(case: CaseResult) -> Iterator[str]:
    yield f"{case.title}: {outline.outcome_of(case)}"
    set_aside = [outline.StepGroup("Set aside by re-authoring", "", case.set_aside)] if case.set_aside else []
    for stage in (*outline.step_groups_of(case), *set_aside):
        yield f"  {stage.title}"
        for step in stage.steps:
            indent = "    " + "  " * step.depth
            written = "  ".join([step.keyword, *step.params]).rstrip()
            yield f"{indent}{step.status:<12}{written}  ({step.source or 'not in a file'}, {step.seconds:.3f} s)"
            if step.heal:
                yield f"{indent}{'healed':<12}{lines.heal_line(step.heal)}"
            if step.error:
                yield f"{indent}{step.error.code:<12}{step.error.message}"
    yield ""


def _files(folder: Path) -> dict[str, Path]:
    names = [*(name for name in REPORTS if is_ours(folder / name)), *recorded_files(folder)]
    found = filter(None, (file_in(folder, name) for name in names))
    return {path.relative_to(folder.resolve()).as_posix(): path for path in found}


def _logs(result: RunResult, folder: Path, project: Project) -> dict[str, Path]:
    """`log_path` and `json_path` each name a file, or a folder for it."""
    settings = project.settings
    text, events = (
        project.root / Path(setting).expanduser() if setting else folder
        for setting in (settings.log_path, settings.json_path)
    )
    places = {
        "internal_logs.log": text,
        "execution_logs.log": text.parent if text.is_file() else text,
        "logs.json": events,
    }
    paths = {name: place if place.is_file() else place / name for name, place in places.items()}
    return {name: path for name, path in paths.items() if _is_of(result, path)}


def _is_of(result: RunResult, path: Path) -> bool:
    """What was last written before the run began is another run's, or the user's own."""
    began = datetime.fromisoformat(result.started).timestamp() if result.started else 0
    return is_ours(path) and path.stat().st_mtime >= began
