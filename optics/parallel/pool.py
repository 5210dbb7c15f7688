"""The pool that starts workers on this machine. `dask_pool.py` has the one for a cluster."""

import threading
from collections.abc import Callable
from typing import Protocol

from optics.errors import Code, OpticsError
from optics.parallel.channel import WorkerProcess

# A callback that gets each message of a worker as bytes. When the worker exits, it gets a str: what went wrong, or ""
# after a clean exit.
Receiver = Callable[[bytes | str], None]


class WorkerLink(Protocol):
    def send(self, message: bytes) -> None: ...

    def disconnect(self) -> None:
        """Make the worker stop as it would on SIGTERM."""

    def kill(self) -> None: ...


class LocalPool:
    is_remote = False

    def __init__(self, size: int) -> None:
        self.size = size

    def start_worker(self, receive: Receiver) -> WorkerLink:
        try:
            process = WorkerProcess()
        except OSError as error:
            message = f"a worker could not be started: {error.strerror}. Lower --workers."
            raise OpticsError(Code.DRIVER_DID_NOT_START, message) from error
        threading.Thread(target=forward_messages, args=(process, receive), daemon=True).start()
        return process

    def close(self) -> None: ...


def forward_messages(process: WorkerProcess, receive: Receiver) -> None:
    for message in process.received():
        receive(message)
    receive(process.wait_for_exit())
