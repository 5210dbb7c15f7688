"""Starting the first enabled driver that will start."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from optics.drivers.access import HomeSite
from optics.drivers.protocol import Driver
from optics.errors import Code, OpticsError
from optics.plugins import DRIVERS, load_plugin
from optics.project.settings import Engine


def start_driver(
    engines: Sequence[Engine],
    overrides: Mapping[str, Any],
    root: Path,
    warn: Callable[[str], None],
    ignored_requests: Sequence[str] = (),
    home: HomeSite | None = None,
) -> Driver:
    """Return the first driver that starts. `overrides` replace each engine's capabilities, key by key."""
    errors: list[OpticsError] = []
    for engine in engines:
        configured = engine.model_copy(update={"capabilities": {**engine.capabilities, **overrides}})
        try:
            driver = _started(configured, root, ignored_requests, home or HomeSite())
        except OpticsError as error:
            errors.append(error)
            continue
        for earlier in errors:
            warn(f"Using {engine.name}, because an earlier driver did not start: {earlier.message}")
        return driver
    if not errors:
        raise OpticsError(Code.NO_DRIVER, "no driver is enabled. Add `driver_sources: [playwright]` to config.yaml.")
    raise OpticsError(errors[0].code, " Then: ".join(error.message for error in errors))


def _started(engine: Engine, root: Path, ignored_requests: Sequence[str], home: HomeSite) -> Driver:
    driver: Driver = load_plugin(DRIVERS, engine.name)(engine, root)
    driver.ignored_requests = ignored_requests
    driver.home_site = home
    try:
        driver.start()
    except BaseException:
        driver.stop()
        raise
    return driver
