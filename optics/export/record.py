"""Writing an export, and `.optics/exports.json`, which remembers each so that approval can write it again."""

import hashlib
import json
import os
from pathlib import Path

from optics.errors import Code, OpticsError, Source
from optics.keywords.own_files import load_with_keywords
from optics.project.model import Project
from optics.storage import STATE_FOLDER, write_atomically

FORMAT = 1
RECORD = f"{STATE_FOLDER}/exports.json"
# Each export's framework, digest and any environment, by its path from the project's root.
Exports = dict[str, dict[str, str]]


def export(project: Project, framework: str, path: Path, *, force: bool = False) -> None:
    """Write an export and record it. A file that Optics did not write, or that was edited since, needs `force`."""
    exports = _read_record(project.root)
    name = _relative(path, project.root)
    text = _render(project, framework, path)
    try:
        if not force and not _is_safe_to_overwrite(path, exports.get(name, {}), text):
            message = f"{path} has been edited, or is not an export. Choose another --output, or pass --force."
            raise OpticsError(Code.FAILED, message)
        write_atomically(path, text)
        exports[name] = {"framework": framework, "digest": _digest(text.encode(errors="replace"))}
        if project.environment:
            exports[name]["environment"] = project.environment
        record = {"format": FORMAT, "exports": dict(sorted(exports.items()))}
        write_atomically(project.root / RECORD, json.dumps(record, indent=1) + "\n")
    except OSError as error:
        raise OpticsError(Code.FAILED, f"{error.filename or path} cannot be written: {error.strerror}.") from None


def regenerate_exports(root: Path) -> list[str]:
    """Write again each export that has not been edited, and return notes for the user. Never raises OpticsError."""
    try:
        exports = _read_record(root)
        if not exports:
            return []
        project = load_with_keywords(root)
    except OpticsError as error:
        return [f"The exports were not regenerated: {error}"]
    notes = [_regenerate(project, name, entry) for name, entry in exports.items()]
    return [note for note in notes if note]


def _regenerate(project: Project, name: str, entry: dict[str, str]) -> str:
    path = project.root / name
    try:
        if _digest(path.read_bytes()) != entry["digest"]:
            return f"{name} has been edited, so it was not regenerated. 'optics generate --force' overwrites it."
        if environment := entry.get("environment"):
            project = load_with_keywords(project.root, environment=environment)
        export(project, entry["framework"], path)
    except FileNotFoundError:
        return ""
    except (OSError, OpticsError) as error:
        return f"{name} was not regenerated: {error}"
    return f"Regenerated {name}."


def _render(project: Project, framework: str, path: Path) -> str:
    from optics.export.for_pytest import as_pytest
    from optics.export.for_robot import as_robot
    from optics.export.outline import Outline

    render = as_robot if framework == "robot" else as_pytest
    return render(Outline(project), _relative(project.root, path.resolve().parent))


def _is_safe_to_overwrite(path: Path, entry: dict[str, str], new_text: str) -> bool:
    """Whether the file is missing, empty, as Optics last wrote it, or already holds the new text."""
    if not path.exists():
        return True
    safe_digests = (_digest(b""), entry.get("digest", ""), _digest(new_text.encode(errors="replace")))
    return _digest(path.read_bytes()) in safe_digests


def _relative(path: Path, start: Path) -> str:
    path = path.resolve()
    # No relative path leads to another drive.
    if path.anchor != start.anchor:
        return path.as_posix()
    return Path(os.path.relpath(path, start)).as_posix()


def _digest(data: bytes) -> str:
    # Git may change line ends, which is no edit.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _read_record(root: Path) -> Exports:
    try:
        record = json.loads((root / RECORD).read_bytes())
        if record["format"] == FORMAT:
            exports = {}
            for name, entry in record["exports"].items():
                exports[name] = {**entry, "framework": entry["framework"], "digest": entry["digest"]}
            return exports
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        pass
    raise OpticsError(Code.UNPARSABLE, "the file is damaged or from a newer Optics. Delete it.", Source(RECORD))
