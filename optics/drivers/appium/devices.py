"""What `optics doctor` finds out about the Appium server and the devices on this machine."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from optics.drivers.appium.capabilities import capability
from optics.drivers.webdriver.session import WebDriverSession
from optics.errors import OpticsError
from optics.findings import Finding, Health

_TOOL_SECONDS = 15
_ADB_FIXES = {"unauthorized": "Accept the USB debugging prompt on it.", "offline": "Reconnect or restart it."}


def examine(session: WebDriverSession, capabilities: dict[str, Any]) -> Iterator[Finding]:
    """Check the server and the local devices.

    No session is started, since that installs and resets apps, and costs money on a cloud grid.
    """
    platform = str(capability(capabilities, "platformName") or "").lower()
    try:
        yield session.examine()
    except OpticsError as error:
        yield Finding("Driver", Health.PROBLEM, str(error))
    if not platform:
        yield Finding("Driver", Health.PROBLEM, "appium needs the capability platformName. Set it to Android or iOS.")
    if session.is_local and platform == "android":
        yield from _android_devices()
    if session.is_local and platform == "ios":
        yield from _ios_devices()


def adb(*arguments: str) -> str | None:
    """What adb prints, or None when it is missing or fails."""
    return _output_of(_adb_program(), *arguments)


def _adb_program() -> str:
    """The path of adb: the Android SDK's copy if there is one, or else the copy on the PATH."""
    for variable in ("ANDROID_HOME", "ANDROID_SDK_ROOT"):
        home = os.environ.get(variable)
        if home and (program := shutil.which(str(Path(home, "platform-tools", "adb")))):
            return program
    return shutil.which("adb") or "adb"


def _android_devices() -> Iterator[Finding]:
    listing = adb("devices")
    if listing is None:
        yield _warning("adb does not run here. Install Android's platform tools, and set ANDROID_HOME.")
        return
    devices = [line.split("\t", 1) for line in listing.splitlines() if "\t" in line]
    for serial, state in devices:
        if state == "device":
            yield Finding("Device", Health.OK, serial)
        else:
            yield _warning(f"{serial} is {state}. {_ADB_FIXES.get(state, 'See: adb devices')}")
    if not devices:
        yield _warning("adb lists no device. Start an emulator, or connect a phone with USB debugging on.")


def _ios_devices() -> Iterator[Finding]:
    listing = _output_of("xcrun", "simctl", "list", "devices", "available", "--json")
    if listing is None:
        yield _warning("xcrun does not run here. iOS needs a Mac with Xcode, or the url of a server on one.")
        return
    simulators = []
    for of_one_runtime in json.loads(listing)["devices"].values():
        simulators += of_one_runtime
    booted = [each for each in simulators if each["state"] == "Booted"]
    for each in booted or simulators:
        yield Finding("Device", Health.OK, f"{each['name']}, {each['udid']}, {each['state'].lower()}")
    if not simulators:
        yield _warning("Xcode has no simulator. Add one, or name a phone from: xcrun devicectl list devices")


def _warning(message: str) -> Finding:
    """A finding about devices. It is only a warning, since the server may run in a container with its own devices."""
    return Finding("Device", Health.WARNING, message)


def _output_of(*command: str) -> str | None:
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_TOOL_SECONDS,
            check=True,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return None
