"""The prompt, for a person at a terminal."""

import contextlib
import signal
import traceback
from collections.abc import Iterable

from prompt_toolkit import PromptSession, prompt
from prompt_toolkit.buffer import CompletionState
from prompt_toolkit.completion import CompleteEvent, ThreadedCompleter
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from optics.errors import Exit
from optics.live.completion import LineCompleter, hint_for
from optics.live.session import LiveSession
from optics.live.shell import Shell
from optics.report.lines import printable
from optics.storage import STATE_FOLDER, local_folder
from optics.words import plural

_LINES_RECALLED = 1000


class Terminal:
    def __init__(self, live: LiveSession) -> None:
        self._live = live
        self._view = live.view
        self._shell = Shell(live, self._confirm, self._ask)
        self._completer = LineCompleter(self._shell)
        self._history_file = FileHistory(live.project.root / STATE_FOLDER / "local" / "live_history")
        self._carried = ""  # What was typed when the mode was switched.
        keys = KeyBindings()
        keys.add("c-n")(self._switch_mode)
        keys.add("tab")(self._complete)
        self._prompt: PromptSession[str] = PromptSession(
            self._message,
            completer=ThreadedCompleter(self._completer),
            history=InMemoryHistory(self._earlier_lines()),
            key_bindings=keys,
            bottom_toolbar=self._toolbar,
            reserve_space_for_menu=6,
            # Erase the typed line. The step's result line replaces it, with any password masked.
            erase_when_done=True,
        )

    def run(self) -> int:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            while not self._shell.has_quit:
                with contextlib.suppress(KeyboardInterrupt):
                    self._prompt_and_run()
        except EOFError:
            pass
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            self._save_history(self._shell.history())
        unsaved = len(self._live.recording.unsaved)
        if unsaved and not self._live.pause:
            self._view.say(f"{plural(unsaved, 'unsaved step')} will be here when you next run 'optics live'.")
        return Exit.PASSED

    def _prompt_and_run(self) -> None:
        carried = self._carried
        self._carried = ""
        self._completer.forget_screen()
        typed = self._prompt.prompt(default=carried)
        try:
            # A paste may hold several lines, and the later ones depend on the earlier.
            for line in typed.splitlines():
                if not self._execute(line):
                    break
        except KeyboardInterrupt:
            self._view.say(("Stopped. The session goes on.", "magenta"))
        except EOFError:
            self._view.say("Cancelled.")
        except Exception as error:  # noqa: BLE001 - The outer edge: a fault of ours must not cost the user's session.
            mask = self._live.session.secrets.mask
            self._live.session.run_context.log.error(mask(traceback.format_exc()))
            self._view.say(("Optics itself failed: ", "red"), mask(f"{type(error).__name__}: {error}"))

    def _execute(self, line: str) -> bool:
        if line.startswith("/") and not line.startswith(("/ai", "/name")):
            self._view.say(("> ", "dim"), (self._live.session.secrets.mask(line), "dim"))
        return self._shell.execute(line)

    def _complete(self, event: KeyPressEvent) -> None:
        """Handle Tab. prompt_toolkit's own handler ignores a Tab that is pressed while it is gathering completions."""
        buffer = event.current_buffer
        if not (buffer.complete_state and buffer.complete_state.completions):
            offers = list(self._completer.get_completions(buffer.document, CompleteEvent(completion_requested=True)))
            buffer.complete_state = CompletionState(buffer.document, offers) if offers else None
        buffer.complete_next()

    def _switch_mode(self, event: KeyPressEvent) -> None:
        self._carried = event.current_buffer.text
        event.app.exit(result="/ai")

    def _message(self) -> StyleAndTextTuples:
        if self._shell.in_english:
            return [("bold ansicyan", "english> ")]
        return [("bold", "debug> " if self._live.pause else "optics> ")]

    def _toolbar(self) -> StyleAndTextTuples:
        line = self._prompt.default_buffer.document.text_before_cursor.lstrip()
        hint = None
        if line.startswith("/") or not self._shell.in_english:
            hint = hint_for(line)
        other_mode = "keywords" if self._shell.in_english else "plain English"
        unsaved = plural(len(self._live.recording.unsaved), "unsaved step")
        state = "/retry   /continue   /quit" if self._live.pause else unsaved
        return hint or [("", f" {state}   Tab completes   Ctrl-N {other_mode}   /help")]

    def _confirm(self, question: str) -> bool:
        self._view.stop_spinner()
        self._view.say((question, "yellow"))
        return prompt("[y/N] ").strip().lower() in ("y", "yes")

    def _ask(self, question: str, default: str) -> str:
        self._view.stop_spinner()
        return prompt(printable(f"{question} [{default}]: ")).strip() or default

    def _earlier_lines(self) -> list[str]:
        with contextlib.suppress(OSError):
            newest_first = list(self._history_file.load_history_strings())
            return list(reversed(newest_first[:_LINES_RECALLED]))
        return []

    def _save_history(self, lines: Iterable[str]) -> None:
        with contextlib.suppress(OSError):
            for line in lines:
                if line in ("/ai", "/quit"):
                    continue
                local_folder(self._live.project.root)
                self._history_file.store_string(line)
