"""Installing extras and the browser into the environment that Optics runs from."""

import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from optics.errors import Code, OpticsError

# -P keeps a pip.py or playwright.py in the current folder from standing in for the real one.
_RUN_MODULE = (sys.executable, "-P", "-m")


def install_packages(requirements: list[str]) -> None:
    installer, command = _installer()
    if not _succeeds(*command, *requirements):
        message = f"{installer} could not install {', '.join(requirements)} into {sys.prefix}. Its reason is above."
        raise OpticsError(Code.UNKNOWN_ENGINE, message)


def download_browser() -> bool:
    """Download Playwright's Chromium, and return whether that worked. It is quick if Chromium is already installed."""
    return _succeeds(*_RUN_MODULE, "playwright", "install", "chromium")


def _installer() -> tuple[str, tuple[str, ...]]:
    """Return the installer's name and its command. pipx's environments can use pip, and uv's have none."""
    if not importlib.util.find_spec("pip"):
        if uv := _find_uv():
            return "uv", (uv, "pip", "install", "--python", sys.executable)
        if not _succeeds(*_RUN_MODULE, "ensurepip"):
            raise OpticsError(Code.MISSING, f"{sys.prefix} has no pip. Put uv on the PATH, and run this again.")
    return "pip", (*_RUN_MODULE, "pip", "install")


def _find_uv() -> str | None:
    folders = (sysconfig.get_path("scripts"), Path.home() / ".local/bin", Path.home() / ".cargo/bin")
    candidates = (os.environ.get("UV", "uv"), "uv", *(str(Path(folder, "uv")) for folder in folders))
    for candidate in candidates:
        if found := shutil.which(candidate):
            return found
    return None


def _succeeds(*command: str) -> bool:
    sys.stdout.flush()
    return subprocess.run(command, check=False).returncode == 0
