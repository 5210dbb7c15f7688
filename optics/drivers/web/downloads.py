"""Waiting for the one download that a press begins, in the same way for every browser driver."""

import contextlib
import time
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from optics.drivers.protocol import Download, NotDelivered
from optics.drivers.web.evaluation import PageEvaluation
from optics.errors import Code, Evidence, OpticsError
from optics.words import shorten

# A page takes itself to be leaving when a link turns out to be a download.
MARK_AS_STAYING = "void (window.__opticsRecord && (window.__opticsRecord.leftAt = -Infinity))"
_PAUSE = 0.03
_CLOCK_ERROR = 0.05  # Between the page's clock and ours, in seconds.


@dataclass(eq=False)
class Transfer:
    """One download, as the browser reports it. Another thread may end it."""

    name: str
    began_at: float = field(default_factory=time.time)
    failure: str = ""
    read: Callable[[], bytes] | None = None  # Set once the file is complete.


class PageDownloads(PageEvaluation):
    @abstractmethod
    def _transfers(self) -> Sequence[Transfer]:
        """The browser's downloads so far, oldest first."""

    @abstractmethod
    def _error_page_since(self, moment: float) -> str:
        """What went wrong with a page that a tab was sent to after the moment, such as its status. Empty if nothing."""

    def download(self, start: Callable[[], None], timeout: float) -> Download:
        self.finish_last_action()
        self._await_earlier_links(timeout)
        others = set(self._transfers())
        pressed_at = time.time()
        pressed_in_page = self._evaluate("Date.now()") or 0
        start()
        end = time.monotonic() + timeout
        transfer = None
        while True:
            transfer = transfer or self._own_transfer(others, pressed_in_page)
            if transfer and transfer.failure:
                raise _failure(f"the download of '{shorten(transfer.name)}' failed: {transfer.failure}.", "a failure")
            if transfer and transfer.read:
                return Download(transfer.name, _read(transfer.read))
            if not transfer and (error := self._error_page_since(pressed_at)):
                raise _failure(f"no download began: {error}.", error)
            if time.monotonic() >= end:
                raise _too_late(transfer, timeout)
            time.sleep(_PAUSE)

    def _await_earlier_links(self, timeout: float) -> None:
        """Wait until the links that were followed have begun their downloads, which takes the server's answer."""
        asked = [self.network.our_time(ask["at"]) for ask in self._asks("splice(0)") if ask["isLink"]]
        while asked and time.time() < asked[-1] + timeout:
            if sum(transfer.began_at >= asked[0] - _CLOCK_ERROR for transfer in self._transfers()) >= len(asked):
                return
            time.sleep(_PAUSE)

    def _own_transfer(self, others: set[Transfer], pressed_in_page: float) -> Transfer | None:
        """The first new download, apart from those that an earlier input has led to only now, as through a timer."""
        new = [transfer for transfer in self._transfers() if transfer not in others]
        if not new:
            return None
        for ask in self._asks("slice()"):
            if ask["inputAt"] and ask["inputAt"] < pressed_in_page:
                asked_at = self.network.our_time(ask["at"]) - _CLOCK_ERROR
                late = next((transfer for transfer in new if transfer.began_at >= asked_at), None)
                new = [transfer for transfer in new if transfer is not late]
        return next(iter(new), None)

    def _asks(self, method: str) -> list[dict[str, Any]]:
        """What `downloads.js` has noted in the current page."""
        # The press may have closed its own tab.
        with contextlib.suppress(NotDelivered, OpticsError):
            return list(self._evaluate(f"window.__opticsAsked?.{method}") or [])
        return []


def _read(read: Callable[[], bytes]) -> bytes:
    try:
        return read()
    except OSError as error:
        raise _failure(f"the downloaded file cannot be read: {error.strerror}.", "no file") from error


def _too_late(transfer: Transfer | None, timeout: float) -> OpticsError:
    if transfer:
        message = f"the download of '{shorten(transfer.name)}' did not finish within {timeout:g} s. Raise timeout."
        return _failure(message, "an unfinished download")
    message = f"no download began within {timeout:g} s of the press. Check the element, or raise timeout."
    return _failure(message, "no download")


def _failure(message: str, actual: str) -> OpticsError:
    return OpticsError(Code.FAILED, message, evidence=Evidence("a complete file", actual))
