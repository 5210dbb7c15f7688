"""Turning Ctrl-C and SIGTERM into an exception, once, so that the run can still write its reports."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from optics.errors import Interrupted

_STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Signals:
    def __init__(self) -> None:
        self.received: Interrupted | None = None
        self._is_held = False

    def hold(self) -> None:
        """Record later signals without raising, because the remaining work is short and must not be interrupted."""
        self._is_held = True

    def raise_if_received(self) -> None:
        if self.received and not self._is_held:
            raise self.received

    def _handle(self, number: int, _: object) -> None:
        if self.received is None:
            self.received = Interrupted(number)
            self.raise_if_received()


_current: ContextVar[Signals | None] = ContextVar("signals", default=None)


@contextmanager
def catching_signals() -> Iterator[Signals]:
    signals = Signals()
    # Under nohup SIGHUP is ignored, and should stay so.
    caught = [stop for stop in _STOPS if stop.name != "SIGHUP" or signal.getsignal(stop) is not signal.SIG_IGN]
    in_main_thread = threading.current_thread() is threading.main_thread()
    before = {stop: signal.signal(stop, signals._handle) for stop in caught} if in_main_thread else {}
    token = _current.set(signals)
    try:
        yield signals
    finally:
        _current.reset(token)
        for stop, handler in before.items():
            signal.signal(stop, handler)


@contextmanager
def raising_lost_signals() -> Iterator[None]:
    """Raise a signal's exception again if the code that it landed in swallowed it or turned it into another.

    Pydantic does both while it builds a schema, and so may a user's keyword.
    """
    signals = _current.get()
    # The exception is not lost while it is on its way out, and a keyword's `finally` may still run steps.
    if signals is None or isinstance(sys.exception(), Interrupted):
        yield
        return
    signals.raise_if_received()
    try:
        yield
    finally:
        signals.raise_if_received()


def stop_this_process() -> None:
    """From another thread, stop the main one as SIGTERM would, also while it waits."""
    if sys.platform != "win32":
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
    elif signal.getsignal(signal.SIGTERM) is signal.SIG_DFL:
        # No run is under way, and SIGINT would print a traceback.
        os._exit(128 + signal.SIGTERM)
    else:
        # On Windows, no other signal ends a sleep.
        signal.raise_signal(signal.SIGINT)


def take_standard_input() -> int:
    """Return a descriptor for the input, and leave an empty input to all other code and to children.

    On Windows, a child or a library that so much as looks at a pipe hangs while a thread is reading it.
    """
    taken = os.dup(0)
    empty = os.open(os.devnull, os.O_RDONLY)
    os.dup2(empty, 0)
    os.close(empty)
    return taken


def stop_when_input_ends() -> None:
    """For a child whose parent closes its input to stop it, or dies. Windows has no SIGTERM that a parent can send."""
    descriptor = take_standard_input()

    def watch() -> None:
        os.read(descriptor, 1)
        stop_this_process()

    threading.Thread(target=watch, name="optics-parent", daemon=True).start()
