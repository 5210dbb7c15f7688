"""Finding an ffmpeg that can write WebM."""

import contextlib
import os
import shutil
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from optics.extras import install_command

NO_FFMPEG = f"No video is kept, because no ffmpeg with WebM was found. Run: {install_command('video')}"


@cache
def find_ffmpeg() -> str | None:
    """The system's, or else the one that came with Playwright's browser, or else that of the `video` extra."""
    return next(filter(_writes_webm, _candidates()), None)


def _candidates() -> Iterator[str]:
    if on_path := shutil.which("ffmpeg"):
        yield on_path
    usual = user_cache_path("ms-playwright", appauthor=False, opinion=False)
    browsers = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or usual)
    yield from map(str, sorted(browsers.glob("ffmpeg-*/ffmpeg-*"), reverse=True))
    with contextlib.suppress(ImportError, RuntimeError):
        from imageio_ffmpeg import get_ffmpeg_exe  # type: ignore[import-untyped, import-not-found, unused-ignore]

        yield get_ffmpeg_exe()


def _writes_webm(program: str) -> bool:
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        listed = subprocess.run([program, "-encoders"], stdin=subprocess.DEVNULL, capture_output=True, timeout=10)
        return b"libvpx" in listed.stdout
    return False
