"""A pair of pipes that carries whole messages, and a worker process at its far end."""

import contextlib
import struct
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO

_LENGTH = struct.Struct("!Q")


class Channel:
    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        # On a thread of its own, a write is never cut by a signal, and a stuck reader holds nobody up.
        self._writer = ThreadPoolExecutor(1)

    def send(self, message: bytes) -> None:
        """A far end that has gone shows when `received` ends, so nothing is raised here."""
        with contextlib.suppress(RuntimeError):
            self._writer.submit(self._write, message)

    def received(self) -> Iterator[bytes]:
        while len(head := self._incoming.read(_LENGTH.size)) == _LENGTH.size:
            [length] = _LENGTH.unpack(head)
            if len(message := self._incoming.read(length)) == length:
                yield message

    def hang_up(self) -> None:
        """After what has been sent. The far end can still be heard."""
        with contextlib.suppress(RuntimeError):
            self._writer.submit(self._outgoing.close)
        self._writer.shutdown(wait=False)

    def _write(self, message: bytes) -> None:
        self._outgoing.write(_LENGTH.pack(len(message)) + message)
        self._outgoing.flush()


class WorkerProcess(Channel):
    """The worker stops when the line is hung up, which also happens when this process is killed."""

    def __init__(self, folder: str | None = None, *, quiet: bool = False) -> None:
        # In a session of its own, so that Ctrl-C reaches the run alone, which then stops its workers in order.
        self._process = process = subprocess.Popen(
            [sys.executable, "-P", "-m", "optics.parallel.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else None,
            cwd=folder,
            start_new_session=True,
        )
        assert process.stdin
        assert process.stdout
        super().__init__(process.stdout, process.stdin)

    def kill(self) -> None:
        self._process.kill()
        self.hang_up()

    def ending(self) -> str:
        """Waits for the process, and says what went wrong, if anything did."""
        code = self._process.wait()
        return f"was killed by signal {-code}" if code < 0 else f"ended with exit code {code}" if code else ""
