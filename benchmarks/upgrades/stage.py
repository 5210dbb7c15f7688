"""One address at which either release is served, and the record of what each test did there."""

from dataclasses import dataclass, field
from typing import Self

from benchmarks.upgrades.app import App
from benchmarks.upgrades.catalog import ROOT, Entry
from benchmarks.upgrades.installing import installed
from benchmarks.upgrades.model import Defect
from benchmarks.upgrades.proxy import Proxy
from benchmarks.upgrades.steps import Age
from benchmarks.upgrades.writes import Write

_LISTENER = (ROOT / "browser/addresses.js").read_text() + (ROOT / "browser/listener.js").read_text()
_PLANT = (ROOT / "browser/plant.js").read_text()


@dataclass(frozen=True)
class Touch:
    """An input event, as the page reported it."""

    time: float
    kind: str
    addresses: list[str]
    html: str


@dataclass
class Record:
    writes: list[str] = field(default_factory=list)
    touches: list[Touch] = field(default_factory=list)


class Stage:
    def __init__(self, entry: Entry, port: int = 0) -> None:
        self.entry = entry
        self.pair = entry.load()
        self.records: dict[str, Record] = {}
        self._app: App | None = None
        self._defects: dict[str, Defect] = {}
        self._test = ""
        self._proxy = Proxy(self, port)
        self.address = f"http://127.0.0.1:{self._proxy.server_port}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._proxy.shutdown()
        self._proxy.server_close()
        if self._app:
            self._app.stop()

    def show(self, age: Age, *defects: Defect) -> None:
        """Serve this release from now on. Each defect is planted while its own test runs."""
        self._defects = {defect.test: defect for defect in defects}
        if self._app and self._app.site.age == age:
            return
        if self._app:
            self._app.stop()
        self._app = App(self.pair, installed(self.entry, age))
        self._app.refresh()

    def begin(self, test: str) -> None:
        assert self._app
        self._app.refresh()
        defect = self._defects.get(test)
        if defect and defect.prepare:
            defect.prepare(self._app.site)
        self._test = test
        self.records[test] = Record()

    @property
    def app_port(self) -> int:
        assert self._app
        return self._app.site.port

    @property
    def script(self) -> str:
        defect = self._defects.get(self._test)
        planted = _PLANT + defect.script if defect else ""
        return f"(() => {{\n{_LISTENER}{planted}\n}})()"

    def wrote(self, write: Write) -> None:
        if key := self.pair.write_key(write):
            self.records[self._test].writes.append(key)

    def told(self, subject: str, values: dict[str, str]) -> None:
        if subject == "begin":
            self.begin(self.pair.tests[int(values["test"])].name)
        else:
            touch = Touch(int(values["time"]) / 1000, values["kind"], values["addresses"].split(), values["html"])
            self.records[self._test].touches.append(touch)
