"""`optics record` from start to end: the browser, the project's hooks, and the recording between them."""

from contextlib import ExitStack

from optics.drivers.playwright.driver import PlaywrightDriver
from optics.drivers.playwright.launching import NO_DISPLAY
from optics.errors import Code, Interrupted, OpticsError
from optics.live.main import open_view_and_logs, use_playwright
from optics.live.recording import RecordingFile
from optics.live.session import LiveSession
from optics.record.session import RecordingSession
from optics.record.view import RecordingView
from optics.runner.run_context import RunContext
from optics.runner.session import Session
from optics.runner.signals import catching_signals

_OTHER_BROWSERS = ("firefox", "webkit")
_OF_ONE_BROWSER = ("browser", "executable_path", "args")


def run_record(run_context: RunContext, address: str | None, test: str | None) -> int:
    """Return the exit code. Raises OpticsError when no browser starts, or the app cannot be opened."""
    project = run_context.project
    view = RecordingView(run_context.output_folder)
    with catching_signals() as signals, ExitStack() as cleanup:
        try:
            open_view_and_logs(run_context, view, cleanup)
            session = _session_in_chromium(run_context)
            cleanup.callback(session.close)
            _start(session)
            session.begin_test()
            view.stop_spinner()
            live = LiveSession(session, view, RecordingFile(project.root, run_context.warn, piped=False))
            return _record(live, address, test)
        except Interrupted as stop:
            return stop.exit_code
        finally:
            signals.hold()


def _start(session: Session) -> None:
    try:
        session.start()
    except OpticsError as error:
        if not error.message.startswith(NO_DISPLAY):
            raise
        fix = "Run it on a desktop, or write the steps here with 'optics live'."
        raise OpticsError(error.code, f"record opens a window, and this machine has no display. {fix}") from error
    assert isinstance(session.driver, PlaywrightDriver)
    session.driver.fit_to_screen()


def _record(live: LiveSession, address: str | None, test: str | None) -> int:
    driver = live.session.driver
    try:
        if not live.set_up():
            raise OpticsError(Code.FAILED, "the project's setup failed, so the recorded test could not run either.")
        if not address and not driver.has_app:
            if not live.project.settings.base_url:
                raise OpticsError(Code.BAD_PARAMETER, "give the app's address, as in: optics record localhost:3000")
            address = "/"
        return RecordingSession(live, test).run(address or "")
    finally:
        if live.session.is_running:
            live.tear_down()


def _session_in_chromium(run_context: RunContext) -> Session:
    """The steps run in any browser, so a project that tests another is recorded in Chromium too."""
    settings = run_context.project.settings
    own = [engine for engine in settings.driver_sources if engine.name == "playwright"]
    if not own and any(engine.name == "appium" for engine in settings.driver_sources):
        raise OpticsError(Code.NOT_ON_THIS_PLATFORM, "record needs a browser. For a phone, use 'optics live'.")
    engine = own[0] if own else use_playwright(settings)
    is_other = str(engine.capabilities.get("browser", "")).lower() in _OTHER_BROWSERS
    if is_other:
        capabilities = {name: value for name, value in engine.capabilities.items() if name not in _OF_ONE_BROWSER}
        engine = engine.model_copy(update={"capabilities": capabilities, "url": None})
    return Session(run_context, drivers=[engine])
