"""Running the Optics command that is being measured, and reading what it did."""

import json
import shlex
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from benchmarks.upgrades.model import Test, UnsoundError
from benchmarks.upgrades.project import OPENING_ROWS, row_owners
from benchmarks.upgrades.stage import Record, Stage, Touch


@dataclass(frozen=True)
class StepRun:
    number: int
    has_acted: bool  # A read has acted once it has a text, though that may be the wrong one.
    has_passed: bool
    seconds: float
    heal: dict[str, Any] | None
    error: dict[str, Any] | None
    touches: list[Touch]


@dataclass(frozen=True)
class TestRun:
    has_passed: bool
    steps: list[StepRun]
    writes: list[str]


class Product:
    def __init__(self, command: str, stage: Stage) -> None:
        self._command = shlex.split(command)
        self._stage = stage

    def can_repair(self) -> bool:
        return self._call("repair", "--help").returncode == 0

    def repair(self, project: Path) -> dict[str, list[str]]:
        """Gives each test's writes."""
        self._run("repair", project)
        return {name: record.writes for name, record in self._stage.records.items()}

    def execute(self, project: Path, tests: Iterable[str] = (), *flags: str) -> dict[str, TestRun]:
        self._run("execute", project, *flags, *(f"--include={name}" for name in tests))
        output = project / "execution_output"
        ends = _step_ends(json.loads((output / "logs.json").read_text()))
        runs = {}
        for result in json.loads((output / "results.json").read_text())["tests"]:
            name = result["name"]
            if [step["status"] for step in result["steps"][:OPENING_ROWS]] != ["passed"] * OPENING_ROWS:
                raise UnsoundError(f"{name} did not start: {result['error']}")
            record = self._stage.records[name]
            steps = _steps(self._stage.pair.test(name), result["steps"], ends[name], record)
            runs[name] = TestRun(result["status"] == "passed", steps, record.writes)
        return runs

    def apply_heals(self, project: Path) -> str:
        """Apply every listed heal by its element's name, which leaves out stopped trials. Gives any complaint."""
        listed = json.loads(self._call("heals", "list", "--json", "--project", project).stdout)
        names = sorted({heal["element"] for heal in listed if not heal.get("stopped")})
        if not names:
            return ""
        done = self._call("heals", "apply", *names, "--project", project)
        return done.stdout + done.stderr if done.returncode else ""

    def _run(self, verb: str, project: Path, *flags: str) -> None:
        self._stage.records.clear()
        done = self._call(verb, project, *flags)
        (project / f"{verb}.txt").write_text(done.stdout + done.stderr)
        if done.returncode not in (0, 1):
            raise UnsoundError(f"optics {verb} exited with {done.returncode}:\n{done.stdout}{done.stderr}")

    def _call(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        command = [*self._command, *map(str, arguments)]
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)


def _step_ends(events: list[dict[str, Any]]) -> dict[str, list[float]]:
    """When each row of each test ended. A test has one module, of its own name."""
    ends: dict[str, list[float]] = {}
    for event in events:
        if event["event"] == "step":
            ends.setdefault(event["module"], []).append(datetime.fromisoformat(event["time"]).timestamp())
    return ends


def _steps(test: Test, rows: list[dict[str, Any]], ends: list[float], record: Record) -> list[StepRun]:
    places: dict[int, list[int]] = {}
    for place, number in zip(range(OPENING_ROWS, len(rows)), row_owners(test), strict=False):
        if rows[place]["status"] in ("passed", "failed"):
            places.setdefault(number, []).append(place)
    steps = []
    for number, own in places.items():
        first, last = rows[own[0]], rows[own[-1]]
        touches = [touch for touch in record.touches if ends[own[0] - 1] < touch.time <= ends[own[0]]]
        steps.append(
            StepRun(
                number=number,
                has_acted=first["status"] == "passed",
                has_passed=last["status"] == "passed",
                seconds=first["seconds"],
                heal=first["heal"],
                error=last["error"],
                touches=sorted(touches, key=lambda touch: touch.time),
            )
        )
    return steps
