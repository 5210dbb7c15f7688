"""Which worker takes which test, and on which device."""

import contextlib
from collections import deque
from collections.abc import Iterator, Sequence
from statistics import median

from optics.drivers.appium.capabilities import device_of
from optics.errors import Code, OpticsError
from optics.history.database import History, RecordsByTest
from optics.parallel.messages import SessionAssignment
from optics.project.model import Project
from optics.project.settings import Engine, Settings
from optics.runner.run import Unit
from optics.words import plural

_RUNS_FOR_DURATIONS = 10

Device = tuple[str, ...]


class Scheduler:
    def __init__(self, project: Project, units: Sequence[Unit]) -> None:
        self._settings = project.settings
        self._waiting: dict[str, deque[Unit]] = {result.configuration: deque() for _, result in units}
        for unit in _longest_first(project, units):
            self._waiting[unit[1].configuration].append(unit)
        self._shifts: dict[int, tuple[str, Device | None]] = {}  # By worker.
        self._barred: set[tuple[str, Device | int]] = set()

    def begin_session(self, worker: int) -> SessionAssignment | None:
        self.end_session(worker)
        in_use = {device for _, device in self._shifts.values() if device}
        for name in (name for name, units in self._waiting.items() if units):
            for device, drivers in _drivers_by_device(self._settings, name).items():
                if device not in in_use and (name, device or worker) not in self._barred:
                    self._shifts[worker] = name, device
                    return SessionAssignment(name, drivers)
        return None

    def end_session(self, worker: int) -> None:
        self._shifts.pop(worker, None)

    def bar(self, worker: int) -> str:
        """The worker, or else its device, gets no more tests of this configuration, which is returned."""
        name, device = self._shifts[worker]
        self._barred.add((name, device or worker))
        return name

    def take(self, worker: int) -> Unit | None:
        waiting = self._waiting[self._shifts[worker][0]]
        return waiting.popleft() if waiting else None

    def left(self) -> Iterator[Unit]:
        return (unit for units in self._waiting.values() for unit in units)


def require_devices(settings: Settings, configurations: Sequence[str], workers: int) -> None:
    devices = {device for name in configurations for device in _drivers_by_device(settings, name)}
    if None not in devices and len(devices) < workers:
        raise OpticsError(
            Code.BAD_PARAMETER,
            f"{workers} Appium workers need a device each, and the config has {plural(len(devices), 'device')}. "
            "Give each its own udid, in an appium entry of driver_sources or in a configuration, or lower --workers.",
        )


def _drivers_by_device(settings: Settings, configuration: str) -> dict[Device | None, list[Engine]]:
    """With Appium, each device has the drivers that reach no other. Browsers need no device."""
    overrides = settings.configurations.get(configuration, {})
    drivers = [
        (device_of(driver.url, driver.capabilities | overrides) if driver.name == "appium" else None, driver)
        for driver in settings.driver_sources
    ]
    devices: list[Device | None] = [device for device, _ in drivers if device]
    return {device: [driver for own, driver in drivers if own in (device, None)] for device in devices or [None]}


def _longest_first(project: Project, units: Sequence[Unit]) -> list[Unit]:
    """A test that history does not know may be the longest of all."""
    records: RecordsByTest = {}
    with contextlib.suppress(OpticsError):
        records = History(project.root).by_test(_RUNS_FOR_DURATIONS)
    usual = {key: median(record.seconds for record in each) for key, each in records.items()}
    return sorted(units, key=lambda unit: -usual.get((unit[1].name, unit[1].configuration), float("inf")))
