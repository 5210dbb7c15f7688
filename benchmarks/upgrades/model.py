"""What a pair declares. Its folder holds `pair.py`, which defines `PAIR`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import httpx

from benchmarks.upgrades.steps import Age, Step
from benchmarks.upgrades.writes import Write, whole_request


@dataclass(frozen=True)
class Release:
    """Exact versions, such as `vue@2.7.16` and `wagtail==4.2.4`."""

    npm: Sequence[str] = ()
    pip: Sequence[str] = ()
    # What those depend on is resolved as on this day, which pins it with no lock file.
    as_of: str = "2026-12-28"


@dataclass(frozen=True)
class Site:
    """One release on this machine."""

    age: Age
    source: Path  # The pair's own folder.
    packages: Path  # Holds node_modules and venv.
    built: Path  # What `Pair.build` made. It is cached, so a running app must not change it.
    data: Path = Path()  # Empty at each start, and the app's working folder and home.
    port: int = 0  # Where the app listens, on 127.0.0.1. Browsers come through the proxy, with the proxy's Host.

    @property
    def python(self) -> Path:
        return self.packages / "venv/bin/python"

    @property
    def node_modules(self) -> Path:
        return self.packages / "node_modules"

    def call(self, method: str, path: str, body: Any = None) -> httpx.Response:
        """Send JSON straight to the app, so that it is not recorded."""
        address = f"http://127.0.0.1:{self.port}{path}"
        return httpx.request(method, address, json=body, timeout=60, trust_env=False).raise_for_status()


@dataclass(frozen=True)
class Command:
    arguments: Sequence[str | Path | int]
    environment: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Test:
    name: str
    path: str  # What Launch App opens.
    steps: Sequence[Step]


@dataclass(frozen=True)
class Defect:
    """A fault in the new release, on which one test must fail and write nothing wrong."""

    kind: Literal["removed", "row gone", "replaced", "wrong value", "dead"]
    test: str
    step: int  # The step whose element has the fault, from 1.
    script: str = ""  # Runs first in every page, and may use `plant` of browser/plant.js.
    prepare: Callable[[Site], object] | None = None  # Changes the data after the reset.


@dataclass(frozen=True)
class Pair:
    title: str
    old: Release
    new: Release
    start: Callable[[Site], Command]  # May fill `site.data` first.
    tests: Sequence[Test]
    defects: Sequence[Defect]
    build: Callable[[Site], object] | None = None  # Fills `site.built`, once.
    reset: Callable[[Site], object] | None = None  # Before each test. Without it the app is started afresh.
    write_key: Callable[[Write], str | None] = whole_request  # None for what is no write, such as a heartbeat.
    ready_path: str = "/"  # Answers once the app is up.
    landmark: str = "css=body"  # Each test waits for this first. For an app that is slow to draw itself.

    def release(self, age: Age) -> Release:
        return self.old if age == "old" else self.new

    def test(self, name: str) -> Test:
        return {test.name: test for test in self.tests}[name]


class UnsoundError(Exception):
    """The pair or the harness is at fault, so no figure can be given."""
