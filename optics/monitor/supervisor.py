"""Running a command under a deadline, so that nothing it started outlives it.

A browser leads its own process group and its crash handler leaves the family altogether, so a signal to one group
is not enough. Descendants are noted as the command runs, and on Linux orphans are handed to this process.
"""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

# Time for a run to write its reports: after the deadline, and when the monitor is itself being stopped.
_GRACE_SECONDS = 15
_HURRIED_SECONDS = 4
_LOOK_SECONDS = 1
_REAP_SECONDS = 1
_SWEEPS = 3
_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36


class ExitInfo(NamedTuple):
    code: int
    overdue: bool
    printed: str


def supervise(command: Sequence[str], deadline: float) -> ExitInfo:
    family = _ProcessTree()
    # A browser that is killed leaves its profile behind, so its temporary files go where they can be removed.
    with tempfile.TemporaryDirectory(prefix="optics-", ignore_cleanup_errors=True) as scratch:
        log = Path(scratch, "printed")
        environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), scratch) | {"PYTHONIOENCODING": "utf-8"}
        environment.pop("FORCE_COLOR", None)
        with log.open("wb") as file:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                env=environment,
                start_new_session=True,
                preexec_fn=_tie_to_this_process(),
            )
        try:
            overdue = not family.watch(process, deadline)
            process.terminate()
            family.watch(process, _GRACE_SECONDS)
        finally:
            process.terminate()
            family.watch(process, _HURRIED_SECONDS)
            process.kill()
            process.wait()
            family.end()
        return ExitInfo(process.returncode, overdue, log.read_text(encoding="utf-8", errors="replace"))


def _tie_to_this_process() -> Callable[[], object] | None:
    """Adopt the command's orphans. The result, called in the child, has it stopped if this process is killed."""
    if sys.platform != "linux":
        return None
    prctl = ctypes.CDLL(None).prctl
    prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
    prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    return lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGTERM, 0, 0, 0)


class _ProcessTree:
    """psutil knows a process by its id and its start, so one that has taken over an id is never signalled."""

    def __init__(self) -> None:
        # A shell may have left us children of its own, such as the `tee` that takes our output.
        self._outsiders = set(psutil.Process().children())
        self._members: set[psutil.Process] = set()

    def watch(self, process: subprocess.Popen[bytes], seconds: float) -> bool:
        """Whether the process ended in time."""
        end = time.monotonic() + seconds
        while process.poll() is None and (left := end - time.monotonic()) > 0:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(min(left, _LOOK_SECONDS))
            self._look()
        return process.poll() is not None

    def end(self) -> None:
        for _ in range(_SWEEPS):
            self._look()
            for member in self._members:
                with contextlib.suppress(psutil.Error):
                    member.kill()
            psutil.wait_procs(self._members, timeout=_REAP_SECONDS)

    def _look(self) -> None:
        self._members = {member for member in self._members if member.is_running()}
        for child in set(psutil.Process().children()) - self._outsiders:
            with contextlib.suppress(psutil.Error):
                self._members |= {child, *child.children(recursive=True)}
