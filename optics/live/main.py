"""A live session from start to end: the browser, the logs, and the terminal or the pipe."""

import sys
from contextlib import ExitStack

from optics.errors import Interrupted
from optics.live.pipe import Pipe
from optics.live.recording import RecordingFile
from optics.live.session import LiveSession
from optics.live.view import LiveView
from optics.project.settings import ELEMENT_SOURCES, Engine
from optics.report.logs import Logs
from optics.runner.run_context import RunContext
from optics.runner.session import Session
from optics.runner.signals import catching_signals
from optics.words import plural


def run_live(run_context: RunContext) -> int:
    """The exit code. Raises OpticsError when no driver starts."""
    project, settings = run_context.project, run_context.project.settings
    if not settings.driver_sources:
        settings.driver_sources = [Engine(name="playwright")]
        settings.elements_sources += [Engine(name=f"playwright_{kind}") for kind in ELEMENT_SOURCES]
    at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    view, draft = (
        LiveView(run_context.output_folder),
        RecordingFile(project.root, run_context.warn, piped=not at_terminal),
    )
    run_context.listener.listeners.append(view)
    with catching_signals() as signals, ExitStack() as ending:
        try:
            ending.callback(Logs(run_context).close)
            ending.callback(view.rest)
            for problem in project.problems:
                run_context.warn(str(problem))
            view.busy("Starting")
            session = ending.enter_context(Session(run_context))
            session.begin_test()
            live = LiveSession(session, view, draft)
            view.rest()
            live.recover()
            _greet(live, at_terminal)
            return _terminal(live) if at_terminal else Pipe(live).run()
        except Interrupted as stop:
            return stop.exit_code
        finally:
            signals.hold()


def _terminal(live: LiveSession) -> int:
    from optics.live.terminal import Terminal

    return Terminal(live).run()


def _greet(live: LiveSession, at_terminal: bool) -> None:
    project, driver, say = live.project, live.session.driver, live.view.say
    if at_terminal:
        about = (
            f"{project.root.name}: {plural(len(project.tests), 'test')}" if project.config_file else "No project yet"
        )
        say(("Optics live  ", "bold"), f"{about}, on {driver.engine.name}")
        start = "Launch App example.com" if driver.platform == "browser" else "Launch App"
        say("Type a step such as ", (start, "cyan"), ". Those that pass are kept for /save.")
    if live.is_recovered:
        say((f"Recovered {plural(len(live.recording.unsaved), 'unsaved step')} from an earlier session.", "yellow"))
        say("/steps shows them, /replay carries on from them, /save or /clear ends them.")
