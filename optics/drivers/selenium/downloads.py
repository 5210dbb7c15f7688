"""Following the downloads of a browser behind WebDriver, which has no command for them."""

import base64
import contextlib
import io
import tempfile
import time
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from selenium.webdriver.remote.command import Command

from optics.drivers.web.downloads import Transfer
from optics.drivers.webdriver.bidi import BidiError, BidiSocket, Message
from optics.drivers.webdriver.network import WebDriverNetwork
from optics.drivers.webdriver.session import WebDriverSession
from optics.errors import Code, OpticsError

_GRID_PAUSE = 0.2
_CUT_OFF = "the server refused it, or it was cut off"
_BEGAN = "browsingContext.downloadWillBegin"
_ENDED = "browsingContext.downloadEnd"
# How browsers name a file that is still arriving.
_UNFINISHED_ENDS = (".crdownload", ".part", ".tmp")
_UNFINISHED_STARTS = (".com.google.", ".org.chromium.", ".com.microsoft.")


class DownloadSource(ABC):
    @abstractmethod
    def transfers(self) -> list[Transfer]: ...

    @abstractmethod
    def receiving(self, timeout: float) -> contextlib.AbstractContextManager[None]:
        """Wrap the press and the wait for its file."""


def download_source(session: WebDriverSession, network: WebDriverNetwork, *, is_local: bool) -> DownloadSource | None:
    """None when the session's downloads cannot be followed."""
    granted = session.capabilities
    if not is_local:
        return GridDownloads(session) if granted.get("se:downloadsEnabled") else None
    with contextlib.suppress(BidiError):
        if network.devtools:
            return ChromiumDownloads(network.devtools)
        if network.socket:
            return BidiDownloads(network.socket)
    return None


class _LocalDownloads(DownloadSource):
    """The browser tells of each download. Only while a step waits for one does it save into a folder of ours."""

    def __init__(self) -> None:
        self._transfers: dict[str, Transfer] = {}

    @abstractmethod
    def _save_into(self, folder: str | None) -> None:
        """None means where the browser would save by itself."""

    def transfers(self) -> list[Transfer]:
        return list(self._transfers.copy().values())

    @contextlib.contextmanager
    def receiving(self, timeout: float) -> Iterator[None]:
        with tempfile.TemporaryDirectory(prefix="optics-download-", ignore_cleanup_errors=True) as folder:
            # A browser that refuses still tells where it has put the file.
            with contextlib.suppress(BidiError):
                self._save_into(folder)
            try:
                yield
            finally:
                with contextlib.suppress(BidiError):
                    self._save_into(None)

    def _end(self, key: str, path: str | Path | None) -> None:
        transfer = self._transfers.get(key)
        if transfer and path:
            transfer.read = Path(path).read_bytes
        elif transfer:
            transfer.failure = _CUT_OFF


class ChromiumDownloads(_LocalDownloads):
    """Through the DevTools protocol, whose messages have the same form as BiDi's."""

    def __init__(self, socket: BidiSocket) -> None:
        super().__init__()
        self._socket = socket
        self._folder = Path()
        socket.listeners.append(self._take_event)
        self._save_into(None)

    def _save_into(self, folder: str | None) -> None:
        behaviour: Message = {"behavior": "default"}
        if folder:
            self._folder = Path(folder)
            behaviour = {"behavior": "allowAndName", "downloadPath": folder}
        self._socket.call("Browser.setDownloadBehavior", eventsEnabled=True, **behaviour)

    def _take_event(self, name: str, event: Message) -> None:
        if name == "Browser.downloadWillBegin":
            self._transfers.setdefault(event["guid"], Transfer(event["suggestedFilename"]))
        elif name == "Browser.downloadProgress" and event["state"] == "completed":
            self._end(event["guid"], self._folder / event["guid"])
        elif name == "Browser.downloadProgress" and event["state"] == "canceled":
            self._end(event["guid"], None)


class BidiDownloads(_LocalDownloads):
    def __init__(self, socket: BidiSocket) -> None:
        super().__init__()
        self._socket = socket
        socket.call("session.subscribe", events=[_BEGAN, _ENDED])
        socket.listeners.append(self._take_event)

    def _save_into(self, folder: str | None) -> None:
        behaviour = {"type": "allowed", "destinationFolder": folder} if folder else None
        self._socket.call("browser.setDownloadBehavior", downloadBehavior=behaviour)

    def _take_event(self, name: str, event: Message) -> None:
        if name == _BEGAN:
            self._transfers[_key_of(event)] = Transfer(event["suggestedFilename"])
        elif name == _ENDED:
            self._end(_key_of(event), event.get("filepath") if event["status"] == "complete" else None)


def _key_of(event: Message) -> str:
    """Earlier versions of BiDi give a download no id."""
    return str(event.get("download") or event.get("navigation") or event["url"])


class GridDownloads(DownloadSource):
    """Selenium Grid's managed downloads, which tell only the names of the files in the browser's folder."""

    def __init__(self, session: WebDriverSession) -> None:
        self._session = session
        self._transfers: dict[str, Transfer] = {}

    @contextlib.contextmanager
    def receiving(self, timeout: float) -> Iterator[None]:
        """An earlier download must end first, since its file would look as new as ours."""
        end = time.monotonic() + timeout
        while not self._look():
            if time.monotonic() > end:
                raise OpticsError(Code.FAILED, f"an earlier download did not finish within {timeout:g} s.")
        yield

    def transfers(self) -> list[Transfer]:
        self._look()
        return list(self._transfers.values())

    def _look(self) -> bool:
        """Take note of the complete files. False while one is arriving."""
        names = self._names()
        if new := [name for name in names if name not in self._transfers]:
            # Firefox makes an empty file under the final name as the download begins, so one look is not enough.
            time.sleep(_GRID_PAUSE)
            if any(map(_is_unfinished, names)) or self._names() != names:
                return False
            self._transfers |= {name: Transfer(name, read=partial(self._fetch, name)) for name in new}
        return True

    def _names(self) -> list[str]:
        return sorted(self._session.send(Command.GET_DOWNLOADABLE_FILES)["names"])

    def _fetch(self, name: str) -> bytes:
        packed = base64.b64decode(self._session.send(Command.DOWNLOAD_FILE, name=name)["contents"])
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            return archive.read(archive.namelist()[0])


def _is_unfinished(name: str) -> bool:
    return name.endswith(_UNFINISHED_ENDS) or name.startswith(_UNFINISHED_STARTS)
