"""Masking secrets in the files that a run has downloaded, once its steps no longer need them."""

import contextlib
from dataclasses import replace
from pathlib import Path

from optics.errors import OpticsError
from optics.project.encoding import LARGEST_DATA_FILE, Decoder, read_bytes
from optics.report.pictures import file_in
from optics.runner.artifacts import is_download, listed_files
from optics.secrets import Secrets
from optics.storage import write_atomically


def mask_downloads(folder: Path, secrets: Secrets, encoding: str | None) -> None:
    """Only text can be masked. Any other file stays as it came."""
    if not secrets.values:
        return
    for name in filter(is_download, listed_files(folder)):
        path = file_in(folder, name)
        if path is None:
            continue
        with contextlib.suppress(OSError, OpticsError):
            file = Decoder(encoding).decode(read_bytes(path, name, LARGEST_DATA_FILE), name)
            masked = secrets.mask_markup(file.text)
            if masked != file.text:
                write_atomically(path, replace(file, text=masked).encode())
