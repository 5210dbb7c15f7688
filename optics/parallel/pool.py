"""Where workers come from: this machine here, and Dask in `dask_pool.py`."""

import threading
from collections.abc import Callable
from typing import Protocol

from optics.errors import Code, OpticsError
from optics.parallel.channel import WorkerProcess

# Gets each message of a worker, and at the end a text: what went wrong with it, or nothing.
Hear = Callable[[bytes | str], None]


class WorkerLink(Protocol):
    def send(self, message: bytes) -> None: ...

    def hang_up(self) -> None:
        """The worker stops as it would on SIGTERM."""

    def kill(self) -> None: ...


class LocalPool:
    is_remote = False

    def __init__(self, size: int) -> None:
        self.size = size

    def hire(self, hear: Hear) -> WorkerLink:
        try:
            process = WorkerProcess()
        except OSError as error:
            message = f"a worker could not be started: {error.strerror}. Lower --workers."
            raise OpticsError(Code.DRIVER_DID_NOT_START, message) from error
        threading.Thread(target=listen, args=(process, hear), daemon=True).start()
        return process

    def close(self) -> None: ...


def listen(process: WorkerProcess, hear: Hear) -> None:
    for message in process.received():
        hear(message)
    hear(process.ending())
