"""The pictures that the page may load: those that an item has shown, each under the digest of its bytes."""

from pathlib import Path

from optics.project.encoding import digest
from optics.report.pictures import Picture

_PNG_START = b"\x89PNG\r\n\x1a\n"
_LARGEST = 50_000_000


def read_png(path: Path | None) -> bytes | None:
    try:
        data = path.read_bytes() if path and path.is_file() and path.stat().st_size <= _LARGEST else b""
    except OSError:
        return None
    return data if data.startswith(_PNG_START) else None


class ServedPictures:
    def __init__(self) -> None:
        self.by_name: dict[str, Picture] = {}  # For the report's templates.
        self._paths: dict[str, Path] = {}

    def add(self, path: Path | None) -> str | None:
        """The picture's name for the templates, or None if the file is no picture."""
        data = read_png(path)
        if path is None or data is None:
            return None
        name = digest(data)
        self._paths[name] = path
        self.by_name[name] = Picture(name, f"pictures/{name}", embedded=False)
        return name

    def read(self, name: str) -> bytes | None:
        """None too if the file has changed since it was added."""
        data = read_png(self._paths.get(name))
        return data if data and digest(data) == name else None
