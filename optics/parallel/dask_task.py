"""The Dask task: it starts a worker process, and passes messages between that and two queues on the scheduler.

Dask logs a failed task's arguments, and runs a task again when its worker dies. So the task gets nothing but a
queue's name, and never holds a test: a second HELLO from it only tells the coordinator that the first one died.
"""

import contextlib
import tempfile
import threading
import uuid

from distributed import Queue, get_client

from optics.parallel.channel import WorkerProcess
from optics.parallel.pool import forward_messages
from optics.version import __version__

# Control messages are lists that begin with one of these words. A worker's own messages are bytes.
HELLO = "hello"
ENDED = "ended"
HEARTBEAT = "still here"
DISCONNECT = "hang up"
# The coordinator sends something every few seconds, so this much silence means that it was killed.
_SILENCE_SECONDS = 20
_STOP_SECONDS = 5


def relay(name: str) -> None:
    client = get_client()
    to_coordinator = Queue(name, client)
    from_coordinator = Queue(f"{name}-{uuid.uuid4().hex}", client)

    def send_to_coordinator(received: bytes | str) -> None:
        with contextlib.suppress(OSError, KeyError):
            if isinstance(received, bytes):
                to_coordinator.put(received)
            else:
                to_coordinator.put([ENDED, received])

    with tempfile.TemporaryDirectory(prefix="optics-", ignore_cleanup_errors=True) as folder:
        to_coordinator.put([HELLO, __version__, from_coordinator.name])
        process = WorkerProcess(folder, quiet=True)
        reader = threading.Thread(target=forward_messages, args=(process, send_to_coordinator), daemon=True)
        reader.start()
        try:
            with contextlib.suppress(OSError):
                _forward_to_worker(from_coordinator, process)
        finally:
            process.disconnect()
            reader.join(_STOP_SECONDS)
            process.kill()
            to_coordinator.close()
            from_coordinator.close()


def _forward_to_worker(from_coordinator: Queue, process: WorkerProcess) -> None:
    """Pass messages on until a DISCONNECT. Raises TimeoutError if the coordinator goes silent."""
    while True:
        message = from_coordinator.get(_SILENCE_SECONDS)
        if isinstance(message, bytes):
            process.send(message)
        elif message[0] == DISCONNECT:
            return
