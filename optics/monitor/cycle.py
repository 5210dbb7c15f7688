"""One cycle of monitoring: take the lock, run the tests, compare with the last state, send alerts, and clean up."""

import os
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from optics.errors import Code, Exit, Interrupted, OpticsError
from optics.history.uptime import Uptime
from optics.keywords.registry import keywords
from optics.monitor import runs
from optics.monitor.configuration import environment_of, read_project
from optics.monitor.delivery import deliver, send_heartbeat
from optics.monitor.message import compose
from optics.monitor.silence import Silence, quiet_at, silence_since
from optics.monitor.state import MonitorState, read_state, write_state
from optics.monitor.status.record import StatusRecorder
from optics.monitor.transitions import Transition, forget_unwatched, note_changes, note_gone
from optics.monitor.watch import Watch
from optics.planning.data_tests import DataTests
from optics.project.load import load_project
from optics.project.model import Project
from optics.report.clearing import clear_last_run
from optics.report.lines import printable
from optics.report.ownership import make_room
from optics.results import Failure, RunResult, Status
from optics.secrets import Secrets
from optics.storage import STATE_FOLDER, environment_folder, local_folder, write_atomically

Say = Callable[[str], None]


def monitor_once(watch: Watch, say: Say, complain: Say) -> int:
    """Run one cycle and return its exit code. `say` prints alerts, and `complain` prints warnings and errors."""
    with environment_of(os.environ):
        project, config_error = read_project(watch)
        if config_error and not project.config_file and not (project.root / STATE_FOLDER).is_dir():
            raise OpticsError(Code(config_error.code), str(config_error))
        try:
            local_folder(project.root)
            # The system drops this lock when its holder dies, so it is never stale.
            lock = FileLock(environment_folder(project.root, project.environment) / "monitor.lock").acquire(
                blocking=False
            )
        except Timeout:
            complain(f"The previous run of {project.root.name} is still going, so this one is left out.")
            return Exit.BUSY
        except OSError as error:
            message = f"the monitor keeps its state in {project.root / STATE_FOLDER}: {error.strerror}."
            raise OpticsError(Code.MISSING, f"{message} Let this user write there.") from error
        with lock:
            return _Cycle(watch, project, say, complain).run(config_error)


def monitor_every(seconds: float, watch: Watch, say: Say, complain: Say) -> None:
    """Start a cycle every `seconds`, or at once after one that took longer. Only a signal ends this."""
    watch = replace(watch, every=seconds)
    began = time.monotonic()
    monitor_once(watch, say, complain)
    while True:
        time.sleep(max(0, began + seconds - time.monotonic()))
        began = time.monotonic()
        try:
            monitor_once(watch, say, complain)
        except OpticsError as error:
            # A deployment may have taken the folder away for a moment.
            complain(f"{error.code} {error}")


class _DefinedTests(NamedTuple):
    names: set[str]
    hints: list[str]  # What may explain why another is gone.


class _Cycle:
    def __init__(self, watch: Watch, project: Project, say: Say, complain: Say) -> None:
        self._watch = watch
        self._project = project
        self._settings = project.settings.monitor
        self._say = say
        self._complain = complain
        self._secrets = Secrets(project.secrets)
        self._state_file = environment_folder(project.root, project.environment) / "monitor.json"
        self._warnings = [str(problem) for problem in project.problems if problem.warning]
        self._warn = self._warnings.append
        self._began = time.time()

    def run(self, config_error: Failure | None) -> int:
        project = self._project
        clear_last_run(project)
        state = read_state(self._state_file, self._warn)
        # A broken config may not name the metrics file. In that case, keep the file that the previous cycle used.
        if self._settings.metrics_file or not config_error:
            state.metrics_file = self._settings.metrics_file
        if config_error:
            run = runs.Run(runs.not_run(project, config_error), Exit.NOTHING_DONE)
            suite = None
        else:
            run = self._run_tests(state)
            suite = self._check_suite()
        # Read only now, since a mute may have been set while the tests ran.
        silence = silence_since(self._began, project, self._warn)
        # A test that goes missing in a silence is remembered, so that it is announced afterwards.
        gone = note_gone(state.standings, suite.names, suite.hints) if suite and not silence else []
        if silence:
            self._hold_alerts(run, state, silence)
        else:
            self._send_alerts(run, gone, state)
        if self._settings.heartbeat_url and run.code in (Exit.PASSED, Exit.FAILED):
            send_heartbeat(self._settings.heartbeat_url, self._warn)
        self._write_metrics(run.result, state)
        if run.folder:
            runs.publish(run.folder, project, self._warn)
            runs.prune(project, {run.folder.name, *state.runs_in_use()})
        self._update_status(run, gone, state)
        self._print_new_warnings(state)
        return run.code

    def _check_suite(self) -> _DefinedTests | None:
        """Collect the suite's warnings and secrets, and return the tests that it defines, if that is known."""
        suite = load_project(self._project.root, keywords(), environment=self._watch.environment)
        data_tests = DataTests(suite, {})
        cases = [each for case in suite.cases.values() for each in data_tests.of(case)]
        warnings = [str(problem) for problem in suite.problems if problem.warning]
        self._warnings += warnings
        self._secrets = Secrets(self._project.secrets | suite.secrets)
        # A file that does not parse has its own alert, and its tests will be back.
        if suite.errors or any(case.data and case.data.problem for case in cases):
            return None
        defined = {*suite.cases, *(name for case in cases for name in case.names)}
        return _DefinedTests(defined, [f"Warning: {warning}" for warning in warnings])

    def _run_tests(self, state: MonitorState) -> runs.Run:
        folder = runs.new_folder(self._project)
        try:
            return runs.perform(self._project, self._watch.flags, folder, self._warn)
        except Interrupted:
            # Somebody stopped the monitor on purpose, so send no alert. But the metrics must not show a pass.
            self._write_metrics(
                RunResult(
                    status=Status.INTERRUPTED, project=self._project.root.name, environment=self._project.environment
                ),
                state,
            )
            runs.publish(folder, self._project, self._warn)
            raise

    def _hold_alerts(self, run: runs.Run, state: MonitorState, silence: Silence) -> None:
        """Count the run, and neither send nor print an alert."""
        note_changes(state.standings, run.result, run.folder_name, self._settings, time.time(), is_held=True)
        write_state(self._state_file, state, self._warn)
        if sys.stderr.isatty():
            self._complain(silence.in_words())

    def _send_alerts(self, run: runs.Run, gone: list[Transition], state: MonitorState) -> None:
        """Add an alert for what has changed to the outbox, deliver all that is waiting there, and save the state."""
        changes = gone + note_changes(state.standings, run.result, run.folder_name, self._settings, time.time())
        # Another monitor of the project may watch the tests that this one's tags leave out.
        if not self._watch.is_filtered:
            forget_unwatched(state.standings, run.result)
        new_alert = None
        if changes:
            new_alert = compose(changes, run, self._project.root)
            state.outbox.append(new_alert)
        # Saved before and after sending, so that a kill in between repeats an alert and never loses one.
        if state.outbox:
            write_state(self._state_file, state, self._warn)
        state.outbox = deliver(state.outbox, self._settings.alerts, self._warn)
        write_state(self._state_file, state, self._warn)
        if new_alert:
            self._say(str(new_alert))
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

    def _update_status(self, run: runs.Run, gone: list[Transition], state: MonitorState) -> None:
        """Runs are counted with no status page too, so that a new page has its 30 days."""
        uptime = Uptime(self._project.root, self._project.environment)
        recorder = StatusRecorder(uptime, self._watch, self._secrets, self._warn)
        try:
            recorder.add(run, self._began, state, [each.subject for each in gone])
            # A broken config may name no page, or not this environment's.
            last_page = uptime.page().path if self._project.errors else None
            page = last_page or self._settings.status_page
            quiet = quiet_at(time.time(), self._settings.quiet_hours)
            uptime.set_page(page, quiet.until if quiet else 0)
        except OpticsError as error:
            self._warn(f"This run is not on the status page: {error}")
            return
        if page:
            from optics.monitor.status.page import write_status_page

            write_status_page(self._project, page, self._secrets, self._warn)

    def _print_new_warnings(self, state: MonitorState) -> None:
        """Print the warnings that the last cycle did not have, and save them all. Cron mails whatever is printed."""
        masked = [printable(self._secrets.mask(warning)) for warning in self._warnings]
        warnings = list(dict.fromkeys(masked))
        for warning in warnings:
            if warning not in state.warnings:
                self._complain(f"Warning: {warning}")
        if warnings != state.warnings:
            state.warnings = warnings
            write_state(self._state_file, state, self._warn)
