"""A live session from start to end: the browser, the logs, and the terminal or the pipe."""

import sys
from contextlib import ExitStack

from optics.errors import Interrupted
from optics.live.pipe import Pipe
from optics.live.recording import Draft
from optics.live.view import LiveView
from optics.live.workbench import Workbench
from optics.project.settings import ELEMENT_SOURCES, Engine
from optics.report.logs import Logs
from optics.runner.environment import Environment
from optics.runner.session import Session
from optics.runner.signals import catching_signals
from optics.words import plural


def run_live(environment: Environment) -> int:
    """The exit code. Raises OpticsError when no driver starts."""
    project, settings = environment.project, environment.project.settings
    if not settings.driver_sources:
        settings.driver_sources = [Engine(name="playwright")]
        settings.elements_sources += [Engine(name=f"playwright_{kind}") for kind in ELEMENT_SOURCES]
    at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    view, draft = LiveView(environment.output_folder), Draft(project.root, environment.warn, piped=not at_terminal)
    environment.listener.listeners.append(view)
    with catching_signals() as signals, ExitStack() as ending:
        try:
            ending.callback(Logs(environment).close)
            ending.callback(view.rest)
            for problem in project.problems:
                environment.warn(str(problem))
            view.busy("Starting")
            bench = Workbench(ending.enter_context(Session(environment)), view, draft)
            view.rest()
            bench.recover()
            _greet(bench, at_terminal)
            return _terminal(bench) if at_terminal else Pipe(bench).run()
        except Interrupted as stop:
            return stop.exit_code
        finally:
            signals.hold()


def _terminal(bench: Workbench) -> int:
    from optics.live.terminal import Terminal

    return Terminal(bench).run()


def _greet(bench: Workbench, at_terminal: bool) -> None:
    project, driver, say = bench.project, bench.session.driver, bench.view.say
    if at_terminal:
        about = (
            f"{project.root.name}: {plural(len(project.tests), 'test')}" if project.config_file else "No project yet"
        )
        say(("Optics live  ", "bold"), f"{about}, on {driver.engine.name}")
        start = "Launch App example.com" if driver.platform == "browser" else "Launch App"
        say("Type a step such as ", (start, "cyan"), ". Those that pass are kept for /save.")
    if bench.is_recovered:
        say((f"Recovered {plural(len(bench.recording.unsaved), 'unsaved step')} from an earlier session.", "yellow"))
        say("/steps shows them, /replay carries on from them, /save or /clear ends them.")
