"""Workers on a Dask cluster. `dask_task.py` is the other end."""

import contextlib
import logging
import queue
import threading
import time
import uuid
import warnings
from collections import Counter
from concurrent.futures import CancelledError

from distributed import Client, Future, Queue

from optics.errors import Code, OpticsError
from optics.parallel.dask_task import ENDED, HANG_UP, HELLO, STILL_HERE, relay
from optics.parallel.pool import Hear, LocalPool, WorkerLink
from optics.version import __version__

_CONNECT_SECONDS = 10
_LOOK_SECONDS = 1
_STILL_HERE_SECONDS = 3
_SAME_OPTICS = f"Install Optics {__version__} with its cluster extra on the scheduler and every Dask worker."


class DaskPool(LocalPool):
    is_remote = True

    def __init__(self, address: str, size: int | None) -> None:
        """By default there is one worker for each of Dask's, and never more than it has threads."""
        # Each trouble gets one line of ours, in place of Dask's tracebacks and tables of versions.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        warnings.filterwarnings("ignore", module="distributed")
        try:
            self.client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            message = f"cannot reach a Dask scheduler at {address}. Start one with 'dask scheduler', or correct it."
            raise OpticsError(Code.DRIVER_DID_NOT_START, message) from error
        self._in_use: Counter[str] = Counter()
        self._lock = threading.Lock()
        threads = self.client.nthreads()
        if not threads:
            self.close()
            message = f"the Dask scheduler at {address} has no workers. Start some with: dask worker {address}"
            raise OpticsError(Code.DRIVER_DID_NOT_START, message)
        super().__init__(min(size or len(threads), sum(threads.values())))

    def hire(self, hear: Hear) -> WorkerLink:
        return _RemoteWorker(self, hear)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self.client.close(timeout=1)

    def take_host(self) -> str | None:
        """The Dask worker that has the fewest of ours, among those with a thread to spare."""
        threads = self.client.nthreads()
        with self._lock:
            free = [host for host in sorted(threads) if self._in_use[host] < threads[host]]
            host: str | None = min(free, key=self._in_use.__getitem__, default=None)
            self._in_use.update([host] if host else [])
            return host

    def give_back(self, host: str) -> None:
        with self._lock:
            self._in_use[host] -= 1


class _RemoteWorker:
    """One relay task. A thread listens to it, and a second speaks to it once it has said hello."""

    def __init__(self, cluster: DaskPool, hear: Hear) -> None:
        self._cluster, self._client, self._hear = cluster, cluster.client, hear
        self._outbox: queue.SimpleQueue[bytes | list[str]] = queue.SimpleQueue()
        self._has_hung_up = self._was_greeted = False
        threading.Thread(target=self._attend, daemon=True).start()

    def send(self, message: bytes) -> None:
        self._outbox.put(message)

    def hang_up(self) -> None:
        self._has_hung_up = True
        self._outbox.put([HANG_UP])

    def kill(self) -> None:
        """The relay does that itself, soon after a hang-up."""

    def _attend(self) -> None:
        trouble = "was lost with the connection to the Dask scheduler"
        try:
            with contextlib.suppress(OSError, CancelledError):
                trouble = self._use_a_host()
        finally:
            self._hear(trouble)

    def _use_a_host(self) -> str:
        # Dask's nanny takes a moment to start a worker in place of one that died.
        end = time.monotonic() + _CONNECT_SECONDS
        while (host := self._cluster.take_host()) is None:
            if self._has_hung_up or time.monotonic() > end:
                return "" if self._has_hung_up else "found no free Dask worker"
            time.sleep(0.2)
        name = f"optics-{uuid.uuid4().hex}"
        incoming = Queue(name, self._client)
        task = self._client.submit(relay, name, key=f"{name}-relay", workers=[host], retries=0, pure=False)
        try:
            return self._listen(incoming, task, host)
        finally:
            self._cluster.give_back(host)
            task.release()
            incoming.close()

    def _listen(self, incoming: Queue, task: Future[None], host: str) -> str:
        died = f"died with the Dask worker at {host}"
        while True:
            try:
                message = incoming.get(_LOOK_SECONDS)
            except TimeoutError:
                if self._has_hung_up and not self._was_greeted:
                    return ""
                if host not in self._client.nthreads() or (task.done() and self._was_greeted):
                    return died
                if task.done():
                    return f"did not start on the Dask worker at {host}. {_SAME_OPTICS.rstrip('.')}"
                continue
            match message:
                case bytes():
                    self._hear(message)
                case [kind, trouble] if kind == ENDED:
                    return str(trouble)
                case [kind, version, name] if kind == HELLO and version == __version__ and not self._was_greeted:
                    self._was_greeted = True
                    threading.Thread(target=self._speak, args=(Queue(name, self._client),), daemon=True).start()
                case [_, version, name]:
                    Queue(name, self._client).put([HANG_UP])
                    return died if self._was_greeted else f"has Optics {version}. {_SAME_OPTICS.rstrip('.')}"

    def _speak(self, outgoing: Queue) -> None:
        message: bytes | list[str] = []
        with contextlib.suppress(OSError, CancelledError, RuntimeError):
            while message != [HANG_UP]:
                try:
                    message = self._outbox.get(timeout=_STILL_HERE_SECONDS)
                except queue.Empty:
                    message = [STILL_HERE]
                outgoing.put(message)
            outgoing.close()
