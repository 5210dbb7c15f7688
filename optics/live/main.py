"""A live session from start to end: the browser, the logs, and the terminal or the pipe."""

import sys
from contextlib import ExitStack

from optics.errors import Interrupted
from optics.live.pipe import Pipe
from optics.live.recording import RecordingFile
from optics.live.session import LiveSession
from optics.live.view import LiveView
from optics.project.settings import ELEMENT_SOURCES, Engine, Settings
from optics.report.logs import Logs
from optics.runner.run_context import RunContext
from optics.runner.session import Session
from optics.runner.signals import catching_signals
from optics.words import plural


def run_live(run_context: RunContext) -> int:
    """Run a live session, and return the exit code. Raises OpticsError when no driver starts."""
    project = run_context.project
    settings = project.settings
    if not settings.driver_sources:
        use_playwright(settings)
    at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    view = LiveView(run_context.output_folder)
    recording_file = RecordingFile(project.root, run_context.warn, piped=not at_terminal)
    with catching_signals() as signals, ExitStack() as cleanup:
        try:
            open_view_and_logs(run_context, view, cleanup)
            session = cleanup.enter_context(Session(run_context))
            session.begin_test()
            live = LiveSession(session, view, recording_file)
            view.stop_spinner()
            live.recover()
            if at_terminal:
                _greet(live)
            if live.is_recovered:
                _announce_recovery(live)
            if at_terminal:
                return _run_terminal(live)
            exit_code = Pipe(live).run()
            session.finish_last_step()
            return exit_code
        except Interrupted as stop:
            return stop.exit_code
        finally:
            signals.hold()


def open_view_and_logs(run_context: RunContext, view: LiveView, cleanup: ExitStack) -> None:
    run_context.listener.listeners.append(view)
    cleanup.callback(Logs(run_context).close)
    cleanup.callback(view.stop_spinner)
    for problem in run_context.project.problems:
        run_context.warn(str(problem))
    view.busy("Starting")


def use_playwright(settings: Settings) -> Engine:
    """Enable Playwright with its defaults, for a project that has not."""
    settings.driver_sources.append(Engine(name="playwright"))
    settings.elements_sources += [Engine(name=f"playwright_{kind}") for kind in ELEMENT_SOURCES]
    return settings.driver_sources[-1]


def _run_terminal(live: LiveSession) -> int:
    from optics.live.terminal import Terminal

    return Terminal(live).run()


def _greet(live: LiveSession) -> None:
    project = live.project
    driver = live.session.driver
    if project.config_file:
        about = f"{project.root.name}: {plural(len(project.tests), 'test')}"
    else:
        about = "No project yet"
    live.view.say(("Optics live  ", "bold"), f"{about}, on {driver.engine.name}")
    example = "Launch App example.com" if driver.platform == "browser" else "Launch App"
    live.view.say("Type a step such as ", (example, "cyan"), ". Those that pass are kept for /save.")


def _announce_recovery(live: LiveSession) -> None:
    unsaved = plural(len(live.recording.unsaved), "unsaved step")
    live.view.say((f"Recovered {unsaved} from an earlier session.", "yellow"))
    live.view.say("/steps shows them, /replay carries on from them, /save or /clear ends them.")
