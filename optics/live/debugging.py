"""`optics execute --debug`: at a failing step, the live prompt gets the test's browser."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from optics.errors import OpticsError
from optics.live.pipe import Pipe
from optics.live.recording import RecordingFile
from optics.live.session import LiveSession, Pause
from optics.live.view import LiveView
from optics.project.model import Step
from optics.results import StepResult
from optics.runner.run_context import RunContext
from optics.runner.session import Session


class LiveDebugger:
    def __init__(self, run_context: RunContext) -> None:
        self._run_context = run_context
        self._view = LiveView(run_context.output_folder)
        self._at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
        self._has_quit = False

    def stop_at(self, step: Step, record: StepResult, error: OpticsError, session: Session) -> Step | None:
        if self._has_quit:
            raise error
        self._announce(session.secrets.scrub(record))
        pause = Pause()
        recording_file = RecordingFile(session.project.root, self._run_context.warn, piped=not self._at_terminal)
        live = LiveSession(session, self._view, recording_file, pause)
        with self._showing_steps():
            self._prompt(live)
        if not pause.choice:
            self._has_quit = True
            raise error
        return _as_now_written(step, record.module, session) if pause.choice == "retry" else None

    def _announce(self, record: StepResult) -> None:
        view = self._view
        view.say(("Stopped at ", "bold magenta"), (record.source, "cyan"))
        view.step_finished(replace(record, depth=0))
        view.say("The app is as that step left it. Type steps, or /elements. The test fails whatever you do.")
        view.say(
            ("/retry", "bold"),
            " runs the step again, ",
            ("/continue", "bold"),
            " goes on after it, ",
            ("/quit", "bold"),
            " stops debugging.",
        )

    def _prompt(self, live: LiveSession) -> None:
        if not self._at_terminal:
            Pipe(live).run()
            return
        from optics.live.terminal import Terminal

        # The prompt takes Ctrl-C for itself.
        stop_run = signal.getsignal(signal.SIGINT)
        try:
            Terminal(live).run()
        finally:
            signal.signal(signal.SIGINT, stop_run)

    @contextmanager
    def _showing_steps(self) -> Iterator[None]:
        """The prompt's steps are shown by its own view, and are no part of the run's logs."""
        broadcast = self._run_context.listener
        listeners, broadcast.listeners = broadcast.listeners, [self._view]
        try:
            yield
        finally:
            broadcast.listeners = listeners


def _as_now_written(step: Step, module: str, session: Session) -> Step:
    """The step on the same line of its file, which `/retry` has read again."""
    steps = session.project.modules[module].steps if module in session.project.modules else []
    return next((each for each in steps if each.source == step.source), step)
