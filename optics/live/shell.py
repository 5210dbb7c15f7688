"""Running a typed line as a step, a slash command or a plain-English sentence."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from optics.errors import Code, OpticsError
from optics.keywords.declaration import Trait
from optics.keywords.registry import find_keyword, keywords
from optics.live.commands import COMMANDS, Commands
from optics.live.session import LiveSession
from optics.project.model import Step
from optics.project.steps import join_step, split_step
from optics.secrets import MARK, MASK
from optics.variables import as_text
from optics.words import did_you_mean, shorten

if TYPE_CHECKING:
    from optics.live.natural_language import SentenceRunner

_ALIASES = {"exit": "quit", "q": "quit", "c": "continue", "?": "help"}
_TWO_BARE_WORDS = re.compile(r"(^| )[^\W\d]+ [^\W\d]+( |$)")


class Shell:
    def __init__(self, live: LiveSession, confirm: Callable[[str], bool], ask: Callable[[str, str], str]) -> None:
        self.live = live
        self.in_english = False
        self.has_quit = False
        self._view = live.view
        self._secrets = live.session.secrets
        self._confirm = confirm
        self._commands = Commands(live, confirm, ask)
        self._sentence_runner: SentenceRunner | None = None
        self._history: list[str] = []

    def execute(self, line: str) -> bool:
        """Run a line, and return whether it succeeded. An error is shown, not raised."""
        line = line.strip()
        if not line or line.startswith("#"):
            return True
        try:
            with self.live.driver_lock:
                return self._dispatch(line)
        except OpticsError as error:
            self._view.error(OpticsError(error.code, self._secrets.mask(error.message), error.source))
            return False
        finally:
            self._view.stop_spinner()

    def history(self) -> list[str]:
        """Return the typed lines, without those that hold anything that is by now known to be a secret."""
        return [line for line in self._history if not self._may_hold_secret(line)]

    def _may_hold_secret(self, line: str) -> bool:
        words = re.split(r"""[\s"']+""", line)
        if any(map(self._secrets.held_by, words)):
            return True
        return MARK in line or MASK in line or bool(self._secrets.held_by(line))

    def _dispatch(self, line: str) -> bool:
        if line in ("help", "quit", "exit", "?"):
            line = f"/{line}"
        if self.in_english and not line.startswith("/"):
            line = f"/ai {line}"
        if not line.startswith("/"):
            return self._step(line)
        return self._command(line)

    def _command(self, line: str) -> bool:
        typed, _, rest = line[1:].partition(" ")
        name = _ALIASES.get(typed.lower(), typed.lower())
        if name not in COMMANDS:
            fix = did_you_mean(f"/{name}", (f"/{known}" for known in COMMANDS)) or " /help lists them."
            raise OpticsError(Code.UNKNOWN_KEYWORD, f"unknown command '/{shorten(typed)}'.{fix}")
        self._history.append(line)
        if name == "quit":
            self.has_quit = True
            return True
        if name in ("retry", "continue"):
            return self._resume(name)
        if name == "ai":
            return self._ai(rest.strip())
        command: Callable[[str], bool] = getattr(self._commands, name)
        return command(rest.strip())

    def _resume(self, choice: str) -> bool:
        if self.live.pause is None:
            raise OpticsError(Code.BAD_PARAMETER, f"/{choice} is for a test that 'optics execute --debug' has stopped.")
        if choice == "retry":
            self.live.read_project()
        self.live.pause.choice = choice
        self.has_quit = True
        return True

    def _ai(self, sentence: str) -> bool:
        """Carry out a sentence. Without one, switch plain English on or off."""
        if self._sentence_runner is None:
            from optics.live.natural_language import SentenceRunner

            self._sentence_runner = SentenceRunner(self.live, self._confirm)
        if sentence:
            return self._sentence_runner.carry_out(sentence)
        if not self.in_english:
            self._view.say((f"Plain English, with {self._sentence_runner.model().name}. Ctrl-N switches back.", "dim"))
        self.in_english = not self.in_english
        return True

    def _step(self, line: str) -> bool:
        keyword, cells = split_step(line, keywords())
        outcome = self.live.try_step(Step(keyword, cells))
        record = outcome.records[0]
        if outcome.error:
            self._history.append(join_step(record.keyword, record.params))
            if outcome.error.code is Code.BAD_PARAMETER and _TWO_BARE_WORDS.search(" ".join(cells)):
                self._view.detail('Put quotes around a value that holds spaces, as in "Sign in".', "Note")
            return False
        kept = self.live.recording.steps[-1]
        self._history.append(join_step(kept.keyword, kept.cells))
        is_picture = Trait.RETURNS_PICTURE in find_keyword(record.keyword).traits
        # True adds nothing to "passed", but a check that returns False without failing must be seen.
        if outcome.value is not None and outcome.value is not True and not is_picture:
            text = as_text(self._secrets.scrub(outcome.value))
            self._view.detail(shorten(text, 400) or "(empty)", "Result")
        return True
