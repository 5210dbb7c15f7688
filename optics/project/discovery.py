"""Finding a project's config, suite files and images, and telling them from other tools' files."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from optics.errors import Code, OpticsError, Problem, Source
from optics.project.baselines import is_baseline
from optics.project.encoding import LARGEST_SUITE_FILE
from optics.project.kinds import SECTIONS, key_of, misspelling_of
from optics.project.workbooks import WORKBOOK_SUFFIXES
from optics.project.yaml_nodes import parse

CSV_SUFFIXES = (".csv", ".tsv")
YAML_SUFFIXES = (".yaml", ".yml")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp")
CONFIG_NAMES = ("config.yaml", "config.yml")
DOWNLOAD_FOLDER = "downloads/[0-9a-f]{8}"  # The pattern of a download's folder, inside an output folder.

_SKIPPED_FOLDERS = frozenset({"node_modules", "__pycache__", "site-packages"})
_DOWNLOAD = re.compile(rf"(.*/)?{DOWNLOAD_FOLDER}/[^/]+")
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
_KEY_LINE = re.compile(r"""^([ \t]*)["']?([A-Za-z][\w -]{1,30}?)["']?[ \t]*:""", re.MULTILINE)
_FLOW_START = re.compile(r"(?:\s++|#.*+|---)*+\{")
_QUOTED_OR_FLOW_KEY = re.compile(r"""[{,]\s*+["']?([A-Za-z][\w -]{1,30}?)["']?\s*+:""")


def ascii_preview(path: Path, limit: int = LARGEST_SUITE_FILE) -> str:
    """Return the ASCII characters at the start of a file.

    That is enough to tell the kind of file in any encoding, without decoding other tools' large files.
    """
    with path.open("rb") as file:
        start = file.read(limit)
    text = start.replace(b"\0", b"").decode("ascii", "ignore")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def top_keys(text: str) -> set[str]:
    """Return the top-level keys of a YAML text, even of one that does not parse."""
    if _FLOW_START.match(text):
        return _top_keys_of_flow_style(text)
    keys = _KEY_LINE.findall(text)
    if not keys:
        return set()
    # The first key is top-level even when it was indented by mistake.
    first_indent, _ = keys[0]
    return {key_of(key) for indent, key in keys if len(indent) <= len(first_indent)}


def _top_keys_of_flow_style(text: str) -> set[str]:
    try:
        documents = parse(text, "")
    except OpticsError:
        return set(map(key_of, _QUOTED_OR_FLOW_KEY.findall(text)))
    keys: set[str] = set()
    for document in documents:
        keys.update(key_of(key.text) for key, _ in document.pairs)
    return keys


def holds_suite(text: str) -> bool:
    """Whether the YAML has a suite section or an `api` block."""
    keys = top_keys(text)
    if keys & SECTIONS.keys():
        return True
    return "api" in keys and "collection" in text.lower()


def resembles_suite(text: str) -> bool:
    """Whether a top-level key of the YAML may be a misspelt suite section."""
    keys = top_keys(text)
    return len(keys) < 20 and any(misspelling_of(key, SECTIONS) for key in keys)


def is_config(path: Path) -> bool:
    """Whether this is a YAML file that sets `driver_sources`."""
    try:
        if path.suffix.lower() not in YAML_SUFFIXES or not path.is_file():
            return False
        return "driversources" in top_keys(ascii_preview(path))
    except OSError:
        return False


def root_config(root: Path, problems: list[Problem]) -> str | None:
    """Return the name of the config directly in the root, preferring `config.yaml`. Only `is_config` files count."""
    for name in CONFIG_NAMES:
        if is_config(root / name):
            return name
    names = sorted(path.name for path in root.iterdir() if not path.name.startswith("."))
    return choose_config([name for name in names if is_config(root / name)], problems)


def choose_config(names: list[str], problems: list[Problem]) -> str | None:
    """Return the first of the configs, with a warning if there are others."""
    if len(names) > 1:
        message = f"this config is used, and {', '.join(names[1:])} not. Put the right one at the root as config.yaml."
        problems.append(Problem(message, Source(names[0]), warning=True))
    return names[0] if names else None


def find_files(root: Path, outputs: Collection[Path], problems: list[Problem], *, skip_projects: bool) -> list[str]:
    """Suite-like files, workbooks and images, relative to the root, in sorted order."""
    files = every_file(root, outputs, problems, skip_projects=skip_projects)
    names = (path.relative_to(root).as_posix() for path in files if _is_wanted(path))
    # A download may be left in a folder that an earlier run's --output named.
    return sorted(name for name in names if not is_baseline(name) and not _DOWNLOAD.fullmatch(name))


def every_file(
    root: Path, outputs: Collection[Path], problems: list[Problem], *, skip_projects: bool
) -> Iterator[Path]:
    """Yield the files under the root, except in hidden folders, virtual environments and the output folders.

    With `skip_projects`, a folder that has a config of its own is skipped too.
    """

    def unreadable(error: OSError) -> None:
        name = Path(error.filename).relative_to(root).as_posix()
        problems.append(Problem(f"this folder is skipped: {error.strerror}.", Source(name), Code.MISSING, warning=True))

    seen = {output.resolve() for output in outputs} - {root}
    for name, folders, files in os.walk(root, onerror=unreadable, followlinks=True):
        folder = Path(name)
        real = folder.resolve()
        is_foreign = folder != root and (
            _is_link_to_same_files(folder, real, root)
            or _is_virtual_environment(folders + files)
            or (skip_projects and _holds_config(folder, files))
        )
        if is_foreign or real in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(filter(_is_searched_folder, folders))
        for file in files:
            yield folder / file


def _is_link_to_same_files(folder: Path, real: Path, root: Path) -> bool:
    """Whether the folder links to one inside the project or above it, which would give the same files twice."""
    return folder.is_symlink() and (real.is_relative_to(root) or root.is_relative_to(real))


def _is_virtual_environment(names_inside: list[str]) -> bool:
    return not _ENVIRONMENT_MARKS.isdisjoint(names_inside)


def _holds_config(folder: Path, files: list[str]) -> bool:
    return any(is_config(folder / file) for file in files)


def _is_searched_folder(name: str) -> bool:
    return not name.startswith(".") and name not in _SKIPPED_FOLDERS


def _is_wanted(path: Path) -> bool:
    suffixes = (*CSV_SUFFIXES, *YAML_SUFFIXES, *IMAGE_SUFFIXES, *WORKBOOK_SUFFIXES)
    if path.suffix.lower() not in suffixes:
        return False
    # Office leaves `~$name` beside an open file.
    if path.name.startswith((".", "~$")):
        return False
    return os.path.isfile(path)  # noqa: PTH113
