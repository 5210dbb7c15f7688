"""A round of monitoring: take the lock, run, compare, tell, and tidy up."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout

from optics.errors import Code, Exit, Interrupted, OpticsError
from optics.keywords.registry import keywords
from optics.monitor import runs
from optics.monitor.configuration import environment_of, read_project
from optics.monitor.delivery import beat, deliver
from optics.monitor.message import compose
from optics.monitor.state import MonitorState, read_state, write_state
from optics.monitor.transitions import Transition, note_changes, note_gone
from optics.project.load import load_project
from optics.project.model import Project
from optics.report.clearing import clear_last_run
from optics.report.lines import printable
from optics.report.ownership import make_room
from optics.results import Failure, RunResult, Status
from optics.secrets import Secrets
from optics.storage import STATE_FOLDER, local_folder, write_atomically

Say = Callable[[str], None]


def monitor_once(folder: Path, say: Say, complain: Say) -> int:
    """The exit code."""
    with environment_of(os.environ):
        project, obstacle = read_project(folder)
        if obstacle and not project.config_file and not (project.root / STATE_FOLDER).is_dir():
            raise OpticsError(Code(obstacle.code), str(obstacle))
        try:
            # The system drops this lock when its holder dies, so it is never stale.
            lock = FileLock(local_folder(project.root) / "monitor.lock").acquire(blocking=False)
        except Timeout:
            complain(f"The previous run of {project.root.name} is still going, so this one is left out.")
            return Exit.BUSY
        except OSError as error:
            message = f"the monitor keeps its state in {project.root / STATE_FOLDER}: {error.strerror}."
            raise OpticsError(Code.MISSING, f"{message} Let this user write there.") from error
        with lock:
            return _Cycle(project, say, complain).play(obstacle)


def monitor_every(seconds: float, folder: Path, say: Say, complain: Say) -> None:
    """Rounds start that far apart, or at once after one that took longer. Only a signal ends this."""
    began = time.monotonic()
    monitor_once(folder, say, complain)
    while True:
        time.sleep(max(0, began + seconds - time.monotonic()))
        began = time.monotonic()
        try:
            monitor_once(folder, say, complain)
        except OpticsError as error:
            # A deployment may have taken the folder away for a moment.
            complain(f"{error.code} {error}")


class _Cycle:
    def __init__(self, project: Project, say: Say, complain: Say) -> None:
        self._project, self._settings = project, project.settings.monitor
        self._say, self._complain = say, complain
        self._secrets = Secrets(project.secrets)
        self._state_file = local_folder(project.root) / "monitor.json"
        self._warnings = [str(problem) for problem in project.problems if problem.warning]
        self._warn = self._warnings.append

    def play(self, obstacle: Failure | None) -> int:
        project = self._project
        clear_last_run(project)
        state = read_state(self._state_file, self._warn)
        if self._settings.metrics_file or not obstacle:
            state.metrics_file = self._settings.metrics_file
        if obstacle:
            run, gone = runs.Run(runs.not_run(project, obstacle), Exit.NOTHING_DONE), []
        else:
            run = self._perform(state)
            gone = self._check_suite(state)
        self._tell(run, gone, state)
        if self._settings.heartbeat_url and run.code in (Exit.PASSED, Exit.FAILED):
            beat(self._settings.heartbeat_url, self._warn)
        self._write_metrics(run.result, state)
        if run.folder:
            runs.publish(run.folder, project, self._warn)
            runs.prune(project, {run.folder.name, *state.runs_in_use()})
        self._save(state)
        return run.code

    def _check_suite(self, state: MonitorState) -> list[Transition]:
        """Pass on its warnings, and tell which tests it has lost."""
        suite = load_project(self._project.root, keywords())
        warnings = [str(problem) for problem in suite.problems if problem.warning]
        self._warnings += warnings
        # A file that does not parse has its own alert, and its tests will be back.
        if suite.errors:
            return []
        return note_gone(state.standings, suite.cases, [f"Warning: {warning}" for warning in warnings])

    def _perform(self, state: MonitorState) -> runs.Run:
        folder = runs.new_folder(self._project.root)
        try:
            return runs.perform(self._project, folder, self._warn)
        except Interrupted:
            # Somebody asked for this, so it is no alert. It is no pass either.
            self._write_metrics(RunResult(status=Status.INTERRUPTED, project=self._project.root.name), state)
            runs.publish(folder, self._project, self._warn)
            raise

    def _tell(self, run: runs.Run, gone: list[Transition], state: MonitorState) -> None:
        name = run.folder.name if run.folder else ""
        if changes := [*gone, *note_changes(state.standings, run.result, name, self._settings, time.time())]:
            state.outbox.append(compose(changes, run, self._project.root))
        news = state.outbox[-1] if changes else None
        # Saved on both sides of sending, so that a kill in between repeats an alert and never loses one.
        if state.outbox:
            write_state(self._state_file, state, self._warn)
        state.outbox = deliver(state.outbox, self._settings.alerts, self._warn)
        write_state(self._state_file, state, self._warn)
        if news:
            self._say(str(news))
        elif run.result.error and sys.stderr.isatty():
            self._complain(printable(f"{run.result.error.code} {run.result.error}"))

    def _write_metrics(self, result: RunResult, state: MonitorState) -> None:
        if not state.metrics_file:
            return
        from optics.monitor.metrics import metrics

        path = self._project.root / Path(state.metrics_file).expanduser()
        try:
            make_room(path, self._warn)
            write_atomically(path, metrics(result, len(state.outbox)))
        except OSError as error:
            self._warn(f"Cannot write {path}: {error.strerror}. Change monitor.metrics_file.")

    def _save(self, state: MonitorState) -> None:
        """Cron mails whatever is printed, so a warning is printed when it first appears."""
        warnings = list(dict.fromkeys(printable(self._secrets.mask(warning)) for warning in self._warnings))
        for warning in warnings:
            if warning not in state.warnings:
                self._complain(f"Warning: {warning}")
        if warnings != state.warnings:
            state.warnings = warnings
            write_state(self._state_file, state, self._warn)
