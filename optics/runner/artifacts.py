"""The pictures, captures, traces, videos and downloads in an output folder, and the list of those that a run wrote."""

import re
import uuid
from collections.abc import Callable
from pathlib import Path

from optics.errors import Code, OpticsError
from optics.project.discovery import DOWNLOAD_FOLDER

TRACES = "traces"
VIDEOS = "videos"
_FLAT_FOLDERS = ("screenshots", "captures", TRACES, VIDEOS)
FOLDERS = (*_FLAT_FOLDERS, "downloads")
# Each download has a folder of its own, so that it can keep its name.
GLOBS = (*(f"{folder}/*" for folder in _FLAT_FOLDERS), "downloads/*/*")
FILE_LIST = ".optics-files"
_FORMAT_LINE = "format 1"
_FILE_NAME = re.compile(rf"(?:{'|'.join(_FLAT_FOLDERS)})/[\w-]*-[0-9a-f]{{8}}\.\w+")
_DOWNLOAD_NAME = re.compile(rf"{DOWNLOAD_FOLDER}/[\w(+)-][\w .()+-]*")


class ArtifactStore:
    """Keeps files for the user, as in a live session. Nothing removes them later."""

    def __init__(self, output_folder: Path, warn: Callable[[str], None]) -> None:
        self._output_folder = output_folder
        self._warn = warn

    def keep(self, folder: str, label: str, suffix: str, data: bytes) -> str | None:
        """Save a file. Returns its path relative to the output folder, or None when it could not be written."""
        stem = "-".join(re.findall(r"[a-z0-9]+", label.lower()))[:60]
        name = f"{folder}/{stem}-{uuid.uuid4().hex[:8]}{suffix}"
        return name if self.put(name, data) else None

    def keep_download(self, file_name: str, data: bytes) -> tuple[str, str]:
        """Save a download. Returns its path relative to the output folder, and the path for later steps."""
        name = download_name(file_name)
        if not self.put(name, data):
            message = f"cannot save the download in {self._output_folder}. Choose another folder with --output."
            raise OpticsError(Code.FAILED, message)
        return name, str(self._output_folder.absolute() / name)

    def put(self, name: str, data: bytes) -> bool:
        path = self._output_folder / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._record(name)
            path.write_bytes(data)
        except OSError as error:
            self._warn(f"Cannot write into {path.parent}: {error.strerror}.")
            return False
        return True

    def _record(self, name: str) -> None:
        """Does nothing here. `RunArtifactStore` overrides it to list the file."""


class RunArtifactStore(ArtifactStore):
    """Lists each file before it is written, so that the next run removes it even if this one is killed."""

    def _record(self, name: str) -> None:
        # One short write in append mode, which workers can do side by side.
        with (self._output_folder / FILE_LIST).open("a", encoding="utf-8") as file:
            heading = "" if file.tell() else f"{_FORMAT_LINE}\n"
            file.write(f"{heading}{name}\n")


def is_artifact_name(name: str) -> bool:
    """Whether Optics could have written a file of this name. Stops a foreign file list from naming other files."""
    return _FILE_NAME.fullmatch(name) is not None or is_download(name)


def download_name(file_name: str) -> str:
    return f"downloads/{uuid.uuid4().hex[:8]}/{file_name}"


def is_download(name: str) -> bool:
    return _DOWNLOAD_NAME.fullmatch(name) is not None


def listed_files(output_folder: Path) -> list[str]:
    try:
        lines = (output_folder / FILE_LIST).read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        return []
    return lines[1:] if lines[:1] == [_FORMAT_LINE] else []
