"""Turning Ctrl-C and SIGTERM into an exception, once, so that the run can still write its reports."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from optics.errors import Interrupted

_STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Signals:
    def __init__(self) -> None:
        self.received: Interrupted | None = None
        self._armed = True

    def hold(self) -> None:
        """Record later signals without raising, because the remaining work is short and must not be interrupted."""
        self._armed = False

    def _handle(self, number: int, _: object) -> None:
        self.received = self.received or Interrupted(number)
        if self._armed:
            self.hold()
            raise self.received


@contextmanager
def catching_signals() -> Iterator[Signals]:
    signals = Signals()
    # Under nohup SIGHUP is ignored, and should stay so.
    caught = [stop for stop in _STOPS if stop.name != "SIGHUP" or signal.getsignal(stop) is not signal.SIG_IGN]
    in_main_thread = threading.current_thread() is threading.main_thread()
    before = {stop: signal.signal(stop, signals._handle) for stop in caught} if in_main_thread else {}
    try:
        yield signals
    finally:
        for stop, handler in before.items():
            signal.signal(stop, handler)
