"""Waiting for the one download that a press begins, in the same way for every browser driver."""

import contextlib
import time
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from optics.drivers.protocol import Download, NotDelivered
from optics.drivers.web.evaluation import PageEvaluation
from optics.errors import Code, Evidence, OpticsError
from optics.words import shorten

# A page takes itself to be leaving when a link turns out to be a download.
MARK_AS_STAYING = "void (window.__opticsRecord && (window.__opticsRecord.leftAt = -Infinity))"
_PAUSE = 0.03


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
        self._await_earlier_downloads(timeout)
        earlier = set(self._transfers())
        pressed_at = time.time()
        start()
        end = time.monotonic() + timeout
        while True:
            transfer = next((each for each in self._transfers() if each not in earlier), None)
            if transfer and transfer.failure:
                raise _failure(f"the download of '{shorten(transfer.name)}' failed: {transfer.failure}.", "a failure")
            if transfer and transfer.read:
                return Download(transfer.name, _read(transfer.read))
            if not transfer and (error := self._error_page_since(pressed_at)):
                raise _failure(f"no download began: {error}.", error)
            if time.monotonic() >= end:
                raise _too_late(transfer, timeout)
            time.sleep(_PAUSE)

    def _await_earlier_downloads(self, timeout: float) -> None:
        """Wait until the downloads that the page has already asked for have begun, so that none is taken for ours."""
        asked: list[float] = []
        with contextlib.suppress(NotDelivered):
            moments = self._evaluate("window.__opticsAsked?.splice(0)") or []
            asked = [self.network.our_time(moment) for moment in moments]
        if not asked:
            return
        # The page's clock is coarser than ours.
        since = asked[0] - 0.05
        while time.time() < asked[-1] + timeout:
            if sum(transfer.began_at >= since for transfer in self._transfers()) >= len(asked):
                return
            time.sleep(_PAUSE)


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
