"""The log files: `internal_logs.log`, `execution_logs.log` and `logs.json`."""

import contextlib
import json
import logging
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TextIO

from optics.report import lines
from optics.report.ownership import make_room
from optics.results import CaseResult, Status, StepResult, as_data
from optics.runner.events import Listener
from optics.runner.run_context import RunContext
from optics.storage import write_atomically

INTERNAL_LOG, EXECUTION_LOG, JSON_LOG = LOGS = ("internal_logs.log", "execution_logs.log", "logs.json")


class _LogFile:
    """Written as things happen, so that a killed run leaves its log."""

    def __init__(self, path: Path, run_context: RunContext) -> None:
        self._path, self._run_context = path, run_context
        self._secrets_at_start = len(run_context.secrets.values)
        self._file: TextIO | None = None
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            _make_room(path, run_context)
            self._file = path.open("w", encoding="utf-8", buffering=1)
        except OSError as error:
            self._give_up(error)

    def write(self, level: str, message: str) -> None:
        if self._file:
            line = lines.printable(self._run_context.secrets.mask(message))
            try:
                self._file.write(f"{datetime.now().isoformat(' ', 'milliseconds')} {level:<7} {line}\n")
            except OSError as error:
                self._give_up(error)

    def close(self) -> None:
        file, self._file = self._file, None
        with contextlib.suppress(OSError):
            if file:
                file.close()
            # A value can be written before a later step shows it to be a password.
            if file and len(self._run_context.secrets.values) > self._secrets_at_start and self._path.is_file():
                masked = map(self._run_context.secrets.mask, self._path.read_text(encoding="utf-8").split("\n"))
                write_atomically(self._path, "\n".join(masked))

    def _give_up(self, error: OSError) -> None:
        self.close()
        self._run_context.warn(f"Cannot write {self._path}: {error.strerror}. The run goes on without that log.")


class _Handler(logging.Handler):
    def __init__(self, file: _LogFile) -> None:
        super().__init__()
        self._file = file

    def emit(self, record: logging.LogRecord) -> None:
        self._file.write(record.levelname, record.getMessage())


class Logs(Listener):
    """Joins the environment's listeners and its logger until it is closed."""

    def __init__(self, run_context: RunContext) -> None:
        self._run_context = run_context
        settings, root, output = run_context.project.settings, run_context.project.root, run_context.output_folder
        self._files: list[_LogFile] = []
        if settings.file_log:
            internal = _file_at(root, settings.log_path, output, INTERNAL_LOG)
            self._files = [_LogFile(path, run_context) for path in (internal, internal.with_name(EXECUTION_LOG))]
            run_context.log.addHandler(_Handler(self._files[0]))
        self._json_path = _file_at(root, settings.json_path, output, JSON_LOG) if settings.json_log else None
        self._events: list[dict[str, Any]] = []
        self._worker = 0
        run_context.listener.listeners.append(self)

    def worker_speaks(self, number: int) -> None:
        self._worker = number

    def warning(self, message: str) -> None:
        self._event("warning", message=message)

    def case_started(self, case: CaseResult) -> None:
        self._line("INFO", f"Started '{case.title}'")
        self._event("test_started", name=case.name, configuration=case.configuration, attempt=case.attempts)

    def step_finished(self, step: StepResult) -> None:
        outcome = "healed" if step.healed and step.status is Status.PASSED else step.status.value
        said = f"{'  ' * step.depth}{outcome} {lines.step_line(step)} ({step.source}, {step.seconds:.3f} s)"
        self._line("ERROR" if step.error else "INFO", said + (f": {step.error.message}" if step.error else ""))
        self._run_context.log.debug("%s matched %s", lines.step_line(step), step.matched or "nothing")
        if self._json_path:
            self._event("step", **as_data(step))

    def attempt_failed(self, case: CaseResult) -> None:
        self._line("ERROR", f"Attempt {case.attempts} of '{case.title}' failed: {case.error}")
        self._event("attempt_failed", name=case.name, attempt=case.attempts, message=str(case.error))

    def case_finished(self, case: CaseResult) -> None:
        said = f"Finished '{case.title}': {case.status}" + (f": {case.error}" if case.error else "")
        self._line("ERROR" if case.error else "INFO", said)
        self._run_context.log.info(said)
        self._event("test_finished", name=case.name, status=case.status.value, seconds=case.seconds, healed=case.healed)

    def close(self) -> None:
        for file in self._files:
            file.close()
        if self._json_path:
            events = (self._masked(event) for event in self._events)
            try:
                _make_room(self._json_path, self._run_context)
                write_atomically(self._json_path, "[\n" + ",\n".join(map(json.dumps, events)) + "\n]\n")
            except OSError as error:
                self._run_context.warn(f"Cannot write {self._json_path}: {error.strerror}.")

    def _masked(self, event: dict[str, Any]) -> dict[str, Any]:
        own_words = {name: event[name] for name in ("time", "event", "status", "keyword", "source") if name in event}
        return self._run_context.secrets.scrub(event) | own_words

    def _line(self, level: str, message: str) -> None:
        if self._files:
            self._files[1].write(level, f"[worker {self._worker}] {message}" if self._worker else message)

    def _event(self, kind: str, /, **details: Any) -> None:
        if self._json_path:
            details["event_name"] = details.pop("event", "")
            details |= {"worker": self._worker} if self._worker else {}
            self._events.append(
                {"time": datetime.now(UTC).isoformat(timespec="milliseconds"), "event": kind, **details}
            )


def _make_room(path: Path, run_context: RunContext) -> None:
    # A link, such as /dev/stdout, is there to be written through.
    if not path.is_symlink():
        make_room(path, run_context.warn)


def _file_at(root: Path, setting: str | None, output: Path, name: str) -> Path:
    """A setting names the file, or a folder for it."""
    path = root / Path(setting).expanduser() if setting else output
    return path if setting and path.suffix and not path.is_dir() else path / name
