"""`optics live` on a real pseudo-terminal of 80 by 24, read as a person would see it."""

import signal
import subprocess
import time

import pexpect
import pyte
from rig.project import OPTICS, Outcome

PATIENCE = 120


def _stop_ignoring_hangups():
    """Tests that run under nohup would pass its ignored SIGHUP on, which a new terminal does not."""
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


class Terminal:
    def __init__(self, project, *arguments, command="live", has_prompt=True):
        env = {name: value for name, value in project.env.items() if name != "COLUMNS"} | {"TERM": "xterm"}
        self.process = pexpect.spawn(
            OPTICS,
            [command, *arguments],
            cwd=project.folder,
            env=env,
            dimensions=(24, 80),
            preexec_fn=_stop_ignoring_hangups,
        )
        self.screen = pyte.Screen(80, 24)
        self.screen.write_process_input = self.process.send
        self._stream = pyte.ByteStream(self.screen)
        if has_prompt:
            self.await_prompt()

    @property
    def text(self):
        return " ".join(" ".join(self.screen.display).split())

    @property
    def line(self):
        return self.screen.display[self.screen.cursor.y].rstrip()

    def until(self, condition):
        end = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < end, "\n".join(self.screen.display)
            try:
                self._stream.feed(self.process.read_nonblocking(65536, 0.1))
            except pexpect.TIMEOUT:
                continue
            except pexpect.EOF:
                raise AssertionError("It ended at:\n" + "\n".join(self.screen.display)) from None

    def see(self, words):
        self.until(lambda: words in self.text)

    def await_prompt(self):
        self.until(lambda: self.line in ("optics>", "english>", "debug>"))

    def press(self, keys):
        self.process.send(keys)

    def enter(self, line, answer):
        """Type a line, and wait for the answer and then for the next prompt."""
        self.press(line + "\r")
        self.see(answer)
        self.await_prompt()

    def exit_code(self):
        self.process.expect(pexpect.EOF, PATIENCE)
        return self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.close(force=True)


def pipe(project, *lines, arguments=(), exits=0):
    with project.start("live", *arguments, stdin=subprocess.PIPE) as process:
        try:
            outcome = Outcome(exits, *process.communicate("\n".join(lines), timeout=300))
        finally:
            process.kill()
    assert process.returncode == exits, outcome.printed
    assert "Traceback" not in outcome.printed, outcome.printed
    return outcome.stdout
