"""The viewer's actions, which are our steps, and the sources that it shows for them."""

import hashlib
from collections.abc import Iterator
from typing import Any

from optics.results import CaseResult, Failure, Status, StepResult
from optics.traces.masking import TraceMasker
from optics.traces.timeline import Timeline, TracedStep


class ActionWriter:
    def __init__(self, timeline: Timeline, masker: TraceMasker) -> None:
        self._timeline = timeline
        self._masker = masker
        self._views = {(view.step.id, view.is_after): view.name for view in timeline.views}
        self._tabs = {view.step.id: view.copy.tab for view in timeline.views}

    def events(self, result: CaseResult) -> Iterator[dict[str, Any]]:
        steps = self._timeline.steps
        for step in steps:
            yield from self._events_of(step)
        if result.error and not any(step.record.error and not step.record.tried for step in steps):
            # It failed in no step, as on an error screen.
            record = StepResult("", "End of the test", status=Status.FAILED, error=result.error)
            record.source = result.error.source
            ending = TracedStep("ending", record, None)
            ending.ended = ending.began
            yield from self._events_of(ending)

    def sources(self) -> dict[str, bytes]:
        """A stand-in for each of the user's files, with only the steps that ran, masked, each on its own line."""
        lines_by_file: dict[str, dict[int, str]] = {}
        for step in self._timeline.steps:
            for place in _stack_of(step.record):
                lines_by_file.setdefault(place["file"], {})[place["line"]] = self._title(step.record)
        sources = {}
        for file, lines in lines_by_file.items():
            name = hashlib.sha1(file.encode(errors="replace"), usedforsecurity=False).hexdigest()
            text = "\n".join(lines.get(number, "") for number in range(1, max(lines) + 1))
            sources[f"src@{name}.txt"] = text.encode(errors="replace")
        return sources

    def _events_of(self, step: TracedStep) -> Iterator[dict[str, Any]]:
        record = step.record
        yield {
            "type": "before",
            "callId": step.id,
            "parentId": step.parent and step.parent.id,
            "pageId": self._tabs.get(step.id),
            "startTime": step.began * 1000,
            "title": self._title(record),
            "class": "Test",
            "method": "step",
            # The viewer puts a parameter's value for its name in a title's braces, and no variable has such a name.
            "params": {"in module": record.module} if record.module else {},
            "stack": _stack_of(record),
        }
        if name := self._views.get((step.id, False)):
            point = step.point and {"x": step.point.x, "y": step.point.y}
            yield {"type": "input", "callId": step.id, "inputSnapshot": name, "point": point}
        for line in _log_of(record):
            yield {"type": "log", "callId": step.id, "time": -1, "message": self._masker.text(line)}
        yield {
            "type": "after",
            "callId": step.id,
            "endTime": step.ended * 1000,
            "afterSnapshot": self._views.get((step.id, True)),
            "error": self._error(record),
        }

    def _title(self, record: StepResult) -> str:
        cells = [self._masker.text(cell).replace("\n", " ") for cell in record.params if cell]
        return " | ".join([record.keyword, *cells])

    def _error(self, record: StepResult) -> dict[str, str] | None:
        if record.status is Status.INTERRUPTED:
            return {"name": "Interrupted", "message": "The run was stopped during this step."}
        if record.error is None or record.tried:
            return None
        return {"name": record.error.code, "message": "\n".join(map(self._masker.text, _lines_of(record.error)))}


def _stack_of(record: StepResult) -> list[dict[str, Any]]:
    file, _, line = record.source.rpartition(":")
    if not line.isdigit():
        return []
    return [{"file": file, "line": int(line), "column": 0, "function": record.module}]


def _log_of(record: StepResult) -> Iterator[str]:
    if record.matched:
        yield f"Found {record.matched}"
    if record.heal:
        yield f"Healed '{record.heal.from_}' to '{record.heal.to}' by {record.heal.by}"
    if record.error and record.tried:
        yield f"As a condition, it did not hold: {record.error.message}"
    yield from record.notes


def _lines_of(failure: Failure) -> Iterator[str]:
    yield failure.message
    if failure.expected is not None:
        yield f"Expected: {failure.expected}"
    if failure.actual is not None:
        yield f"Actual: {failure.actual}"
    yield from (f"Closest: {closest}" for closest in failure.closest)
    yield from failure.notes
