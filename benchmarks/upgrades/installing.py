"""Installing a release from the registries, and building its app."""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from benchmarks.upgrades.cache import cached, digest
from benchmarks.upgrades.catalog import Entry
from benchmarks.upgrades.model import Release, Site, UnsoundError
from benchmarks.upgrades.steps import Age


def run(*arguments: str | Path, folder: Path | None = None, environment: Mapping[str, str] | None = None) -> None:
    """Run a command of an install or a build, and show its output only if it fails."""
    command = [str(argument) for argument in arguments]
    variables = {**os.environ, **(environment or {})}
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True, check=False)
    if done.returncode:
        raise UnsoundError(f"{' '.join(command)} failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")


def installed(entry: Entry, age: Age) -> Site:
    pair = entry.load()
    release = pair.release(age)
    packages = cached("packages/release", repr(release), lambda folder: _install(release, folder))

    def build(folder: Path) -> None:
        if pair.build:
            pair.build(Site(age, entry.folder, packages, folder))

    built = cached(f"built/{entry.half}/{entry.name}-{age}", digest([entry.folder]), build)
    return Site(age, entry.folder, packages, built)


def _install(release: Release, folder: Path) -> None:
    if release.npm:
        (folder / "package.json").write_text('{"private": true}')
        quiet = ("--no-audit", "--no-fund", "--no-update-notifier", "--ignore-scripts")
        run("npm", "install", "--save-exact", f"--before={release.as_of}", *quiet, *release.npm, folder=folder)
    if release.pip:
        uv = (sys.executable, "-m", "uv", "--no-config")
        run(*uv, "venv", "--python", sys.executable, folder / "venv")
        into = ("--python", folder / "venv/bin/python")
        run(*uv, "pip", "install", *into, "--compile-bytecode", f"--exclude-newer={release.as_of}", *release.pip)
