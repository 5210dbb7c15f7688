"""The Dask task: it starts a worker process, and passes messages between that and two queues on the scheduler.

Dask logs a failed task's arguments, and runs a task again when its worker dies. So the task gets nothing but a
queue's name, and never holds a test: a second greeting from it only tells the run that the first one died.
"""

import contextlib
import tempfile
import threading
import uuid

from distributed import Queue, get_client

from optics.parallel.channel import WorkerProcess
from optics.parallel.pool import listen
from optics.version import __version__

# Besides a worker's own messages, which are bytes, the queues carry lists that begin with one of these.
HELLO, ENDED, STILL_HERE, HANG_UP = "hello", "ended", "still here", "hang up"
# The run speaks every few seconds, so this much silence means that it was killed.
_SILENCE_SECONDS = 20
_STOP_SECONDS = 5


def relay(name: str) -> None:
    client = get_client()
    to_run, from_run = Queue(name, client), Queue(f"{name}-{uuid.uuid4().hex}", client)

    def pass_on(heard: bytes | str) -> None:
        with contextlib.suppress(OSError, KeyError):
            to_run.put(heard if isinstance(heard, bytes) else [ENDED, heard])

    with tempfile.TemporaryDirectory(prefix="optics-", ignore_cleanup_errors=True) as folder:
        to_run.put([HELLO, __version__, from_run.name])
        process = WorkerProcess(folder, quiet=True)
        listener = threading.Thread(target=listen, args=(process, pass_on), daemon=True)
        listener.start()
        try:
            with contextlib.suppress(OSError):
                while isinstance(message := from_run.get(_SILENCE_SECONDS), bytes) or message[0] != HANG_UP:
                    if isinstance(message, bytes):
                        process.send(message)
        finally:
            process.hang_up()
            listener.join(_STOP_SECONDS)
            process.kill()
            to_run.close()
            from_run.close()
