"""A recording from its first step until it is saved."""

import signal
import sys
import traceback
from itertools import count

import typer

from optics.drivers.playwright.person import PageMessage
from optics.errors import Exit, Interrupted, OpticsError
from optics.live.saving import save
from optics.live.session import FailedReplay, LiveSession
from optics.record import advice
from optics.record.actions import ActionKind
from optics.record.commands import BarCommands, SaveRequest
from optics.record.learning import learn
from optics.record.recorder import Recorder
from optics.record.view import StepListing
from optics.runner.signals import catching_signals
from optics.words import plural

_SECONDS_BETWEEN_LOOKS = 0.4
_CTRL_C = Interrupted(signal.SIGINT).exit_code
_DEFAULT_NAME = "Recorded test"


class RecordingSession:
    def __init__(self, live: LiveSession, test: str | None) -> None:
        self._live = live
        self._view = live.view
        self._recorder = Recorder(live)
        self._actions = self._recorder.transcript.actions
        self._commands = BarCommands(self._recorder, test or self._free_name(_DEFAULT_NAME))
        self._listing = StepListing(self._recorder)
        self._has_failed_replay = False
        self._stop_signal: Interrupted | None = None

    def run(self, address: str) -> int:
        """Return the exit code."""
        if address:
            self._recorder.launch(address)
        self._view.say(("Recording. ", "bold"), "Use the app, add a check with the bar in the page, and press Save.")
        self._view.say(("Closing the window or Ctrl-C also ends it.", "dim"))
        try:
            while request := self._follow_person():
                if self._save_from_bar(request):
                    return self._exit_code()
            return self._end_at_terminal()
        except (typer.Abort, Interrupted):
            unsaved = plural(len(self._live.recording.unsaved), "step")
            self._view.say(f"Nothing was saved. 'optics live' will offer you the {unsaved}, to /save or /clear.")
            return Exit.FAILED
        finally:
            self._listing.erase()
            self._recorder.take_back()
            self._tidy_uploads()

    def _follow_person(self) -> SaveRequest | None:
        """Record until the person asks to save. None if they close the window, or a signal comes."""
        person = self._recorder.person
        self._refresh()
        with catching_signals() as signals:
            # An input that is half recorded would be lost.
            signals.hold()
            while not person.has_left:
                self._stop_signal = signals.received
                message = person.next_message(_SECONDS_BETWEEN_LOOKS)
                if message is None and self._stop_signal:
                    break
                if message and (request := self._take(message)):
                    return request
        return None

    def _take(self, message: PageMessage) -> SaveRequest | None:
        session = self._live.session
        try:
            for_bar = self._recorder.take(message)
            if for_bar and (request := self._commands.run(for_bar)):
                return request
        except OpticsError as error:
            self._recorder.transcript.warnings.append(session.secrets.mask(str(error)))
        except Exception as error:  # noqa: BLE001 - The outer edge: a fault of ours must not cost the whole recording.
            # The error's own words may hold what was typed.
            session.run_context.log.error("".join(traceback.format_tb(error.__traceback__)))
            self._recorder.transcript.warnings.append(f"Optics failed to record that ({type(error).__name__}).")
        if not message.screen:
            self._refresh()
        return None

    def _refresh(self) -> None:
        self._recorder.refresh()
        self._listing.redraw()

    def _save_from_bar(self, request: SaveRequest) -> bool:
        self._stop_recording(request.test)
        failure = self._replay() if request.replays else None
        if failure:
            self._live.session.end_test(passed=False)
            self._live.session.begin_test(isolate=False)
        # With no page to ask in, the steps are saved, and the exit code tells of the replay.
        if failure and self._live.session.driver.has_app:
            self._recorder.hand_over()
            self._commands.show_failed_replay(failure.position, failure.message)
            return False
        try:
            self._save(request.test)
        except OpticsError as error:
            self._view.error(error)
            if request.replays:
                self._recorder.hand_over()
            self._commands.show_failed_save(str(error))
            return False
        return True

    def _end_at_terminal(self) -> int:
        self._stop_recording(self._commands.test)
        if not advice.has_something_to_save(self._actions):
            self._live.start_over()
            self._view.say("Nothing was recorded.")
            return Exit.PASSED
        is_by_person = self._stop_signal is None or self._stop_signal.exit_code == _CTRL_C
        if is_by_person and sys.stdin.isatty() and sys.stdout.isatty():
            self._ask_and_save()
        else:
            # With nobody to ask, the steps are saved where they replace nothing.
            self._save(self._free_name(self._commands.test))
        return self._exit_code()

    def _ask_and_save(self) -> None:
        self._listing.print()
        self._warn_about_checks()
        self._view.say((advice.ABOUT_REPLAY, "dim"))
        if typer.confirm("Replay it first?", default=True) and self._replay():
            typer.confirm("The replay failed. Save anyway?", default=True, abort=True)
        while True:
            name = typer.prompt("Name of the test", default=self._commands.test).strip()
            clash = advice.clash_of(name, self._live, self._actions)
            if name and (not clash or typer.confirm(f"{clash} Replace it?")):
                break
        save(self._live, name, self._last_module_name(name), lambda _: True)

    def _stop_recording(self, test: str) -> None:
        self._listing.erase()
        self._recorder.end_last_action()
        learn(self._live, self._recorder.writer.written, test)
        self._live.session.end_test(passed=True)

    def _replay(self) -> FailedReplay | None:
        self._view.say(("Replaying", "bold"))
        self._recorder.take_back()
        self._live.tear_down()
        failure = self._live.replay_until_failure(may_heal=False)
        self._has_failed_replay = failure is not None
        if not failure:
            self._view.say(("The replay passed.", "green"))
        return failure

    def _save(self, test: str) -> None:
        self._listing.print()
        # Saving warns of a test with no check at all.
        if any(action.kind is ActionKind.CHECK for action in self._actions):
            self._warn_about_checks()
        save(self._live, test, self._last_module_name(test), lambda _: True)

    def _warn_about_checks(self) -> None:
        for warning in advice.warnings_about_checks(self._actions):
            self._view.warning(warning)

    def _last_module_name(self, test: str) -> str:
        """The steps after the last named module are called after the test."""
        named = {action.module for action in self._actions}
        return self._free_name(f"{test} (end)") if test in named else test

    def _free_name(self, stem: str) -> str:
        project = self._live.read_project()
        names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
        return next(name for name in names if name not in project.cases and name not in project.modules)

    def _tidy_uploads(self) -> None:
        used = [action.cells[0] for action in self._actions if action.kind is ActionKind.UPLOAD]
        for path in self._recorder.uploads.remove_copies_except(used):
            self._view.say(f"The file that you uploaded was copied to {path}.")
        for path in used:
            if not (self._live.project.root / path).exists():
                self._view.warning(f"The file that you uploaded could not be copied. Put it at {path}.")

    def _exit_code(self) -> int:
        return Exit.FAILED if self._has_failed_replay else Exit.PASSED
