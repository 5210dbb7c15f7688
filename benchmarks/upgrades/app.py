"""Starting, resetting and stopping one release."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import httpx

from benchmarks.upgrades.model import Pair, Site, UnsoundError

_START_SECONDS = 180


class App:
    def __init__(self, pair: Pair, site: Site) -> None:
        self.site = site
        self._pair = pair
        self._process: subprocess.Popen[bytes] | None = None

    def refresh(self) -> None:
        """Have the app running, with fresh data."""
        if not (self._process and self._pair.reset):
            self.stop()
            self._start()
        if self._pair.reset:
            self._pair.reset(self.site)

    def stop(self) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._process = None
            shutil.rmtree(self.site.data.parent, ignore_errors=True)

    def _start(self) -> None:
        folder = Path(tempfile.mkdtemp(prefix="upgrades-app-"))
        self.site = replace(self.site, data=folder / "data", port=_free_port())
        self.site.data.mkdir()
        command = self._pair.start(self.site)
        log = folder / "log.txt"
        with log.open("wb") as output:
            self._process = subprocess.Popen(
                [str(argument) for argument in command.arguments],
                cwd=self.site.data,
                env={**os.environ, "HOME": str(self.site.data), "PYTHONPATH": "", **command.environment},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        deadline = time.monotonic() + _START_SECONDS
        while not self._answers():
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise UnsoundError(f"The {self.site.age} release did not start:\n{log.read_text()[-3000:]}")
            time.sleep(0.1)

    def _answers(self) -> bool:
        with suppress(httpx.TransportError):
            address = f"http://127.0.0.1:{self.site.port}{self._pair.ready_path}"
            return httpx.get(address, timeout=30, trust_env=False).status_code < 500
        return False


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])
