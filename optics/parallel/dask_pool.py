"""The pool that starts workers on a Dask cluster. `dask_task.py` is what runs there."""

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
from optics.parallel.dask_task import DISCONNECT, ENDED, HEARTBEAT, HELLO, relay
from optics.parallel.pool import LocalPool, Receiver, WorkerLink
from optics.version import __version__

_CONNECT_SECONDS = 10
_POLL_SECONDS = 1
_HEARTBEAT_SECONDS = 3
_INSTALL_ADVICE = f"Install Optics {__version__} with its cluster extra on the scheduler and every Dask worker"


class DaskPool(LocalPool):
    is_remote = True

    def __init__(self, address: str, size: int | None) -> None:
        """Connect to the scheduler.

        `size` is the number of Optics workers: by default one for each Dask worker, and at most the cluster's number of
        threads.
        """
        # We report each problem in one line, so Dask's tracebacks and tables of versions are silenced.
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
        wanted = size or len(threads)
        super().__init__(min(wanted, sum(threads.values())))

    def start_worker(self, receive: Receiver) -> WorkerLink:
        return _RemoteWorker(self, receive)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self.client.close(timeout=1)

    def reserve_host(self) -> str | None:
        """Reserve and return the Dask worker that runs the fewest of our workers, among those with a free thread."""
        threads = self.client.nthreads()
        with self._lock:
            free = [host for host in sorted(threads) if self._in_use[host] < threads[host]]
            if not free:
                return None
            host: str = min(free, key=lambda name: self._in_use[name])
            self._in_use[host] += 1
            return host

    def release_host(self, host: str) -> None:
        with self._lock:
            self._in_use[host] -= 1


class _RemoteWorker:
    """The link to one relay task. One thread receives from the task, and another sends once the task says HELLO."""

    def __init__(self, pool: DaskPool, receive: Receiver) -> None:
        self._pool = pool
        self._client = pool.client
        self._receive = receive
        self._outbox: queue.SimpleQueue[bytes | list[str]] = queue.SimpleQueue()
        self._is_disconnected = False
        self._got_hello = False
        threading.Thread(target=self._run, daemon=True).start()

    def send(self, message: bytes) -> None:
        self._outbox.put(message)

    def disconnect(self) -> None:
        self._is_disconnected = True
        self._outbox.put([DISCONNECT])

    def kill(self) -> None:
        """Do nothing: the relay task kills its worker soon after a disconnect."""

    def _run(self) -> None:
        problem = "was lost with the connection to the Dask scheduler"
        try:
            with contextlib.suppress(OSError, CancelledError):
                problem = self._run_relay_task()
        finally:
            self._receive(problem)

    def _run_relay_task(self) -> str:
        """Run the task to its end. Return what went wrong, or an empty text."""
        # Dask's nanny takes a moment to start a worker in place of one that died.
        deadline = time.monotonic() + _CONNECT_SECONDS
        while (host := self._pool.reserve_host()) is None:
            if self._is_disconnected:
                return ""
            if time.monotonic() > deadline:
                return "found no free Dask worker"
            time.sleep(0.2)
        name = f"optics-{uuid.uuid4().hex}"
        incoming = Queue(name, self._client)
        task = self._client.submit(relay, name, key=f"{name}-relay", workers=[host], retries=0, pure=False)
        try:
            return self._receive_until_end(incoming, task, host)
        finally:
            self._pool.release_host(host)
            task.release()
            incoming.close()

    def _receive_until_end(self, incoming: Queue, task: Future[None], host: str) -> str:
        while True:
            try:
                message = incoming.get(_POLL_SECONDS)
            except TimeoutError:
                ending = self._check_silent_task(task, host)
            else:
                ending = self._handle(message, host)
            if ending is not None:
                return ending

    def _check_silent_task(self, task: Future[None], host: str) -> str | None:
        """Return how the worker ended, or None if it may still be running."""
        if self._is_disconnected and not self._got_hello:
            return ""
        if host not in self._client.nthreads() or (task.done() and self._got_hello):
            return _died_at(host)
        if task.done():
            return f"did not start on the Dask worker at {host}. {_INSTALL_ADVICE}"
        return None

    def _handle(self, message: object, host: str) -> str | None:
        """Handle a message from the task. Return how the worker ended, or None if it goes on."""
        match message:
            case bytes():
                self._receive(message)
            case [kind, problem] if kind == ENDED:
                return str(problem)
            case [kind, version, queue_name]:
                outgoing = Queue(queue_name, self._client)
                if kind == HELLO and version == __version__ and not self._got_hello:
                    self._got_hello = True
                    threading.Thread(target=self._send_until_end, args=(outgoing,), daemon=True).start()
                    return None
                outgoing.put([DISCONNECT])
                # A second HELLO means that Dask has run the task again, because the first one died.
                if self._got_hello:
                    return _died_at(host)
                return f"has Optics {version}. {_INSTALL_ADVICE}"
        return None

    def _send_until_end(self, outgoing: Queue) -> None:
        message: bytes | list[str] = []
        with contextlib.suppress(OSError, CancelledError, RuntimeError):
            while message != [DISCONNECT]:
                try:
                    message = self._outbox.get(timeout=_HEARTBEAT_SECONDS)
                except queue.Empty:
                    message = [HEARTBEAT]
                outgoing.put(message)
            outgoing.close()


def _died_at(host: str) -> str:
    return f"died with the Dask worker at {host}"
