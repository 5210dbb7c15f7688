"""Writing an export, and `.optics/exports.json`, which remembers each so that approval can write it again."""

import hashlib
import json
import os
from pathlib import Path

from optics.errors import Code, OpticsError, Source
from optics.keywords.registry import keywords
from optics.project.load import load_project
from optics.project.model import Project
from optics.storage import STATE_FOLDER, write_atomically

FORMAT = 1
RECORD = f"{STATE_FOLDER}/exports.json"
Exports = dict[str, dict[str, str]]  # By path from the project: the framework, and the digest of what was written.


def export(project: Project, framework: str, path: Path, *, force: bool = False) -> None:
    """Never overwrites a file that Optics did not write, or that was edited since, unless forced."""
    exports, name = _read(project.root), _relative(path, project.root)
    text = _render(project, framework, path)
    try:
        if not force and path.exists() and _digest(path.read_bytes()) not in _known(exports, name, text):
            message = f"{path} has been edited, or is not an export. Choose another --output, or pass --force."
            raise OpticsError(Code.FAILED, message)
        write_atomically(path, text)
        exports[name] = {"framework": framework, "digest": _digest(text.encode(errors="replace"))}
        record = {"format": FORMAT, "exports": dict(sorted(exports.items()))}
        write_atomically(project.root / RECORD, json.dumps(record, indent=1) + "\n")
    except OSError as error:
        raise OpticsError(Code.FAILED, f"{error.filename or path} cannot be written: {error.strerror}.") from None


def regenerate_exports(root: Path) -> list[str]:
    """Write again each export that is as Optics left it, and say what was done. Never raises OpticsError."""
    try:
        exports = _read(root)
        project = load_project(root, keywords()) if exports else None
    except OpticsError as error:
        return [f"The exports were not regenerated: {error}"]
    return [said for name in exports if project and (said := _regenerate(project, name, exports[name]))]


def _regenerate(project: Project, name: str, entry: dict[str, str]) -> str:
    path = project.root / name
    try:
        if _digest(path.read_bytes()) != entry["digest"]:
            return f"{name} has been edited, so it was not regenerated. 'optics generate --force' overwrites it."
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


def _known(exports: Exports, name: str, text: str) -> tuple[str, ...]:
    return exports.get(name, {}).get("digest", ""), _digest(text.encode(errors="replace")), _digest(b"")


def _relative(path: Path, start: Path) -> str:
    path = path.resolve()
    return Path(os.path.relpath(path, start) if path.anchor == start.anchor else path).as_posix()


def _digest(data: bytes) -> str:
    # Git may change line ends, which is no edit.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _read(root: Path) -> Exports:
    try:
        record = json.loads((root / RECORD).read_bytes())
        if record["format"] == FORMAT:
            return {
                name: {key: each[key] for key in ("framework", "digest")} for name, each in record["exports"].items()
            }
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        pass
    raise OpticsError(Code.UNPARSABLE, "the file is damaged or from a newer Optics. Delete it.", Source(RECORD))
