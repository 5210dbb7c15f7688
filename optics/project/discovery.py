"""Which files under a project's root are its own."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from optics.errors import Code, OpticsError, Problem, Source
from optics.project.encoding import LARGEST_SUITE_FILE
from optics.project.kinds import SECTIONS, key_of, misspelling_of
from optics.project.workbooks import WORKBOOK_SUFFIXES
from optics.project.yaml_nodes import parse

CSV_SUFFIXES = (".csv", ".tsv")
YAML_SUFFIXES = (".yaml", ".yml")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp")
CONFIG_NAMES = ("config.yaml", "config.yml")

_SKIPPED_FOLDERS = frozenset({"node_modules", "__pycache__", "site-packages"})
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
_KEY_LINE = re.compile(r"""^([ \t]*)["']?([A-Za-z][\w -]{1,30}?)["']?[ \t]*:""", re.MULTILINE)
_FLOW_START = re.compile(r"(?:\s++|#.*+|---)*+\{")
_QUOTED_OR_FLOW_KEY = re.compile(r"""[{,]\s*+["']?([A-Za-z][\w -]{1,30}?)["']?\s*+:""")


def outline(path: Path, limit: int = LARGEST_SUITE_FILE) -> str:
    """The ASCII in a file's start. That tells its kind in any encoding, and spares decoding others' large files."""
    with path.open("rb") as file:
        return file.read(limit).replace(b"\0", b"").decode("ascii", "ignore").replace("\r\n", "\n").replace("\r", "\n")


def top_keys(text: str) -> set[str]:
    """The outermost keys of YAML that may not even parse."""
    if _FLOW_START.match(text):
        try:
            return {key_of(key.text) for document in parse(text, "") for key, _ in document.pairs}
        except OpticsError:
            return set(map(key_of, _QUOTED_OR_FLOW_KEY.findall(text)))
    keys = _KEY_LINE.findall(text)
    # The first key counts even when a slip has indented it.
    return {key_of(key) for indent, key in keys if len(indent) <= len(keys[0][0])}


def holds_suite(text: str) -> bool:
    keys = top_keys(text)
    return bool(keys & SECTIONS.keys()) or ("api" in keys and "collection" in text.lower())


def resembles_suite(text: str) -> bool:
    keys = top_keys(text)
    return len(keys) < 20 and any(misspelling_of(key, SECTIONS) for key in keys)


def is_config(path: Path) -> bool:
    try:
        return path.suffix.lower() in YAML_SUFFIXES and path.is_file() and "driversources" in top_keys(outline(path))
    except OSError:
        return False


def root_config(root: Path, problems: list[Problem]) -> str | None:
    """The config that lies in the root itself. A `config.yaml` that leaves its drivers to the organization counts."""
    if named := next((name for name in CONFIG_NAMES if is_config(root / name)), None):
        return named
    names = sorted(path.name for path in root.iterdir() if not path.name.startswith("."))
    return choose_config([name for name in names if is_config(root / name)], problems)


def choose_config(names: list[str], problems: list[Problem]) -> str | None:
    if len(names) > 1:
        message = f"this config is used, and {', '.join(names[1:])} not. Put the right one at the root as config.yaml."
        problems.append(Problem(message, Source(names[0]), warning=True))
    return names[0] if names else None


def find_files(root: Path, outputs: Collection[Path], problems: list[Problem], *, skip_projects: bool) -> list[str]:
    """Suite-like files, workbooks and images, relative to the root, in sorted order."""
    files = every_file(root, outputs, problems, skip_projects=skip_projects)
    return sorted(path.relative_to(root).as_posix() for path in files if _is_wanted(path))


def every_file(
    root: Path, outputs: Collection[Path], problems: list[Problem], *, skip_projects: bool
) -> Iterator[Path]:
    """Those outside hidden folders, virtual environments and the outputs."""

    def unreadable(error: OSError) -> None:
        name = Path(error.filename).relative_to(root).as_posix()
        problems.append(Problem(f"this folder is skipped: {error.strerror}.", Source(name), Code.MISSING, warning=True))

    seen = {output.resolve() for output in outputs} - {root}
    for name, folders, files in os.walk(root, onerror=unreadable, followlinks=True):
        folder = Path(name)
        real = folder.resolve()
        foreign = folder != root and (
            # A link to a folder inside the project, or above it, would give the same files twice.
            (folder.is_symlink() and (real.is_relative_to(root) or root.is_relative_to(real)))
            or not _ENVIRONMENT_MARKS.isdisjoint(folders + files)
            or (skip_projects and any(is_config(folder / file) for file in files))
        )
        if foreign or real in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _SKIPPED_FOLDERS)
        yield from (folder / file for file in files)


def _is_wanted(path: Path) -> bool:
    suffixes = (*CSV_SUFFIXES, *YAML_SUFFIXES, *IMAGE_SUFFIXES, *WORKBOOK_SUFFIXES)
    # Office leaves `~$name` beside an open file.
    return path.suffix.lower() in suffixes and not path.name.startswith((".", "~$")) and os.path.isfile(path)  # noqa: PTH113
