"""Deciding which worker runs which test, and on which device."""

import contextlib
from collections import deque
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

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


class _WorkerSession(NamedTuple):
    configuration: str
    device: Device | None  # None for a browser.
    test: str | None = None  # The name of its one test, when each runs alone.


class Scheduler:
    def __init__(self, project: Project, units: Sequence[Unit], *, each_alone: bool = False) -> None:
        """`each_alone` is as in `RunOptions`."""
        self._settings = project.settings
        self._each_alone = each_alone
        self._waiting: dict[str, deque[Unit]] = {result.configuration: deque() for _, result in units}
        for case, result in _longest_first(project, units):
            self._waiting[result.configuration].append((case, result))
        self._sessions: dict[int, _WorkerSession] = {}  # By worker.
        # Pairs (configuration, device) where that device gets no more tests of that configuration. For a browser, the
        # worker's number takes the place of the device.
        self._barred: set[tuple[str, Device | int]] = set()

    def begin_session(self, worker: int) -> SessionAssignment | None:
        """Give the worker a configuration that has tests left, and a free device if it needs one."""
        self.end_session(worker)
        devices_in_use = {session.device for session in self._sessions.values() if session.device}
        for configuration in self._waiting:
            if self._next_unit(configuration) is None:
                continue
            for device, drivers in _drivers_by_device(self._settings, configuration).items():
                is_barred = (configuration, device or worker) in self._barred
                if device not in devices_in_use and not is_barred:
                    self._sessions[worker] = _WorkerSession(configuration, device)
                    return SessionAssignment(configuration, drivers)
        return None

    def end_session(self, worker: int) -> None:
        self._sessions.pop(worker, None)

    def bar(self, worker: int) -> str:
        """Stop giving tests of the worker's current configuration to its device, and return the configuration's name.

        If the worker has no device, as with a browser, the worker itself is barred.
        """
        session = self._sessions[worker]
        self._barred.add((session.configuration, session.device or worker))
        return session.configuration

    def take(self, worker: int) -> Unit | None:
        session = self._sessions[worker]
        place = self._next_unit(session.configuration)
        if place is None or session.test is not None:
            return None
        waiting = self._waiting[session.configuration]
        test, result = waiting[place]
        del waiting[place]
        if self._each_alone:
            self._sessions[worker] = session._replace(test=test.name)
        return test, result

    def _next_unit(self, configuration: str) -> int | None:
        """The place of the first waiting unit that may start. Two runs of one test would write the same records."""
        running = {session.test for session in self._sessions.values()}
        places = (place for place, (test, _) in enumerate(self._waiting[configuration]) if test.name not in running)
        return next(places, None)

    def has_waiting_units(self) -> bool:
        return any(self._waiting.values())

    def waiting_units(self) -> Iterator[Unit]:
        for units in self._waiting.values():
            yield from units


def require_devices(settings: Settings, configurations: Sequence[str], workers: int) -> None:
    """Raise if the workers all need a device, and there are too few."""
    devices: set[Device | None] = set()
    for configuration in configurations:
        devices.update(_drivers_by_device(settings, configuration))
    if None not in devices and len(devices) < workers:
        raise OpticsError(
            Code.BAD_PARAMETER,
            f"{workers} Appium workers need a device each, and the config has {plural(len(devices), 'device')}. "
            "Give each its own udid, in an appium entry of driver_sources or in a configuration, or lower --workers.",
        )


def _drivers_by_device(settings: Settings, configuration: str) -> dict[Device | None, list[Engine]]:
    """Return the drivers for each Appium device: its own Appium entries, plus all the browser drivers.

    Browsers need no device, so without Appium all drivers are under None.
    """
    overrides = settings.configurations.get(configuration, {})
    drivers_with_devices: list[tuple[Engine, Device | None]] = []
    for driver in settings.driver_sources:
        device = None
        if driver.name == "appium":
            device = device_of(driver.url, driver.capabilities | overrides)
        drivers_with_devices.append((driver, device))

    devices: list[Device | None] = [device for _, device in drivers_with_devices if device]
    by_device = {}
    for wanted in devices or [None]:
        by_device[wanted] = [driver for driver, device in drivers_with_devices if device in (wanted, None)]
    return by_device


def _longest_first(project: Project, units: Sequence[Unit]) -> list[Unit]:
    """Sort the units by median duration, longest first. A unit with no history goes first, as it may be the longest."""
    records_by_test: RecordsByTest = {}
    with contextlib.suppress(OpticsError):
        records_by_test = History(project.root, project.environment).by_test(_RUNS_FOR_DURATIONS)
    medians = {test: median(record.seconds for record in records) for test, records in records_by_test.items()}

    def usual_seconds(unit: Unit) -> float:
        _, result = unit
        return medians.get((result.name, result.configuration), float("inf"))

    return sorted(units, key=usual_seconds, reverse=True)
