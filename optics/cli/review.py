"""`optics review`: decide on heals, drafts and baselines in a browser."""

import contextlib
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from optics.cli.heals import FromFolder
from optics.cli.options import Env, ProjectArgument, readable_project
from optics.errors import Interrupted

if TYPE_CHECKING:
    from optics.report.console import ConsoleView
    from optics.review.server import ReviewServer
    from optics.review.session import DecisionOutcome


def review(
    project: ProjectArgument = Path(),
    from_: FromFolder = None,
    env: Env = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port.", show_default="any free one")] = 0,
    open_browser: Annotated[bool, typer.Option("--open/--no-open", help="Open the page in your browser.")] = True,
) -> None:
    """Decide on heals, proposals, drafts and baselines in a local page that shows each change first."""
    from optics.report.console import ConsoleView
    from optics.review.pages import waiting_line
    from optics.review.server import ReviewServer
    from optics.review.session import ReviewSession
    from optics.runner.signals import catching_signals
    from optics.words import plural

    root = readable_project(project, env=env).root
    view = ConsoleView(None)
    session = ReviewSession(root, env, from_, lambda outcome: _show_outcome(view, outcome))
    waiting = waiting_line(session.listing()) or "nothing needs a decision"
    with ReviewServer(session, port) as server, contextlib.suppress(Interrupted), catching_signals():
        view.say(("Review  ", "bold"), f"{root.name}: {waiting}")
        # Not through the view, which would break a long address into lines.
        typer.echo(f"{typer.style('Page', bold=True)}    {server.url}")
        view.say(("Anyone on this machine who has that address can decide. Press Ctrl-C to stop.", "dim"))
        view.say()
        if open_browser:
            # A browser that runs in the terminal returns only when it is closed.
            threading.Thread(target=_open_page, args=(view, server), daemon=True).start()
        server.serve_forever()
    # A decision that is being written is finished first, and no other begins.
    server.session_lock.acquire()
    view.console.print()
    view.say(f"Stopped after {plural(session.decisions, 'decision')}.")


def _open_page(view: "ConsoleView", server: "ReviewServer") -> None:
    import webbrowser

    if not webbrowser.open(server.url):
        view.say("No browser could be opened, so open that address yourself.")


def _show_outcome(view: "ConsoleView", outcome: "DecisionOutcome") -> None:
    label = ("Done    ", "green") if outcome.is_done else ("Refused ", "yellow")
    for index, line in enumerate(outcome.lines):
        view.say(" " * len(label[0]) if index else label, line)
