"""Running `optics live` on lines from a pipe or a file."""

import io
import sys
from functools import cache
from typing import TextIO

from optics.errors import Exit
from optics.live.session import LiveSession
from optics.live.shell import Shell

_ANSWERS = {"y": True, "yes": True, "n": False, "no": False}


@cache
def _standard_input() -> TextIO:
    """One reader for the process, since it reads ahead and `--debug` may open several prompts."""
    return io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig", errors="replace")


class Pipe:
    def __init__(self, live: LiveSession) -> None:
        self._view = live.view
        self._shell = Shell(live, self._confirm, lambda _, default: default)
        self._lines = _standard_input()
        self._read_ahead = ""

    def run(self) -> int:
        all_passed = True
        while not self._shell.has_quit:
            line = self._next_line()
            if not line:
                break
            if not self._shell.execute(line):
                all_passed = False
        return Exit.PASSED if all_passed else Exit.FAILED

    def _next_line(self) -> str:
        line = self._read_ahead or self._lines.readline()
        self._read_ahead = ""
        return line

    def _confirm(self, question: str) -> bool:
        """Take the next line as the answer if it is yes or no. Otherwise answer no, and keep that line to run next."""
        self._view.say(question, " [y/N]")
        line = self._next_line()
        answer = line.strip().lower()
        if answer not in _ANSWERS:
            self._read_ahead = line
            self._view.say("Taken as no. To agree, put a line that says yes after this one.")
        return _ANSWERS.get(answer, False)
